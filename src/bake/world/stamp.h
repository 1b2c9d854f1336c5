/* A stamp says what a cell was baked from. It is written after the area, so a run that is killed
 * leaves at worst an area to bake again. Stamps are a cache: one that can't be read is no stamp. */
#pragma once

#include "bake/world/origin.h"
#include "bake/world/thumbnail.h"
#include "runtime/area/index.h"

#define TW_STAMPS_NAME "stamps"

/* It grows only at its end, where an older stamp reads as zeros. */
typedef struct {
    tw_cell_record record;
    uint64_t settings, inputs, file; /* hashes; the last is of the area's bytes */
    double size_m;
    uint32_t resolution, reserved;
} tw_stamp;

/* XXH3, seeded by the size too, so that hashes can be chained. */
uint64_t tw_hash_bytes(uint64_t seed, const void *data, size_t size);

/* Of what sways every area of a run alike. */
uint64_t tw_hash_settings(const tw_world_header *header, const tw_origin *origin);

/* Of what was read for one area. Far parts of the files don't sway it. */
uint64_t tw_hash_inputs(const tw_draft *draft);

/* Where a cell's stamp lies, or would. */
const char *tw_stamp_path(tw_job *job, const char *folder, const tw_cells *cells, tw_cell cell);

/* The rest of what a stamp says of its inputs. */
typedef struct {
    tw_origin origin;
    const char *paths; /* as tw_origin_paths gave them; "" in an older stamp */
} tw_stamp_inputs;

/* Give it a scratch job, whose memory then holds the inputs. Those and `thumbnail` may be NULL. */
bool tw_stamp_read(tw_job *job, const char *path, tw_stamp *stamp, tw_stamp_inputs *inputs,
                   tw_thumbnail *thumbnail);

/* `thumbnail` is NULL for open sea. */
bool tw_stamp_write(tw_job *job, const char *path, const tw_stamp *stamp, tw_stamp_inputs inputs,
                    const tw_thumbnail *thumbnail);
