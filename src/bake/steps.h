/* The steps of a bake, in order: read, shape, fill the field, pack. One area takes them once, and a
 * world for each of its own, from the same sources. */
#pragma once

#include "bake/kernel/fill.h"
#include "io/raster/geo_picture.h"
#include "runtime/area/map_features.h"
#include "sources/drape/drape.h"
#include "sources/rivers/import.h"

/* What is read once. Any number of threads may draft from it. */
typedef struct {
    const tw_bake_options *options;
    bool for_world; /* then an area may lie beyond the rivers or the picture */
    tw_grid grid;
    tw_import import;
    tw_catalogue catalogue;
    tw_geo_picture ground;
    const char *credits;
    tw_strings warnings; /* of opening these, which every area repeats */
} tw_sources;

/* The heights under the rivers. */
typedef struct {
    const char *path;
    tw_terrain terrain; /* its heights are NULL if none were given */
    uint32_t margin;    /* texels past the area on each side */
    double corridor_m;
    tw_draped draped;
} tw_drape_input;

/* One area on its way. */
typedef struct {
    tw_import import;
    tw_imported imported;
    tw_map_features map_features;
    tw_drape_input drape_input;
    tw_network network;
} tw_draft;

/* `cover` is the degrees of a world; NULL for the one area of the options. Close the
 * sources even if opening failed; the grid and the credits outlast that. */
bool tw_sources_open(tw_job *job, const tw_bake_options *options, const tw_box *cover,
                     tw_sources *sources);
void tw_sources_close(tw_job *job, tw_sources *sources);

bool tw_draft_read(tw_job *job, const tw_sources *sources, tw_vec center, tw_draft *draft);
bool tw_draft_shape(tw_job *job, tw_draft *draft);

/* Fills in the bytes, the report and the times of the field and the packing. */
bool tw_draft_bake(tw_job *job, const tw_sources *sources, const tw_draft *draft, tw_filler *filler,
                   int threads, tw_baked_info *info);
