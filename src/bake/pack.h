/* Putting a baked field and its network into the bytes of an area file. */
#pragma once

#include "bake/kernel/fill.h"
#include "io/write/container_writer.h"
#include "runtime/area/map_features.h"
#include "runtime/area/terrain.h"

typedef struct {
    const tw_vec *center; /* in degrees; NULL for no place on Earth */
    const char *credits, *report;
    const tw_map_features *map_features; /* NULL for none */
    const tw_terrain *terrain;           /* likewise */
} tw_labels;

/* The field is spent: its tiles, lists and segments go back to the job. */
bool tw_pack_area(tw_job *job, tw_field *field, const tw_labels *labels, int threads,
                  tw_bytes *file);

/* The same in two steps, so that the heights needn't be held while the field is filled. The second
 * ignores the labels' terrain. */
bool tw_pack_terrain(tw_job *job, const tw_terrain *terrain, int threads,
                     tw_container_writer *writer);
bool tw_pack_rest(tw_job *job, tw_field *field, const tw_labels *labels, int threads,
                  tw_container_writer *writer, tw_bytes *file);
