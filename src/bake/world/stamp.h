/* A stamp says what a cell was baked from. It is written after the area, so a run that is killed
 * leaves at worst an area to bake again. Stamps are a cache: one that can't be read is no stamp. */
#pragma once

#include "bake/world/thumbnail.h"
#include "runtime/area/index.h"
#include "sources/region/region.h"

#define TW_STAMPS_NAME "stamps"

/* Besides the record, three hashes. */
typedef struct {
    tw_cell_record record;
    uint64_t settings; /* the same for all the areas of one world */
    uint64_t inputs;
    uint64_t file; /* of the area's bytes */
} tw_stamp;

uint64_t tw_hash_bytes(uint64_t seed, const void *data, size_t size);
uint64_t tw_hash_settings(const tw_region *region, bool on_gpu);

/* Of what was read for one area. Neither the files' names nor their far parts sway it. */
uint64_t tw_hash_inputs(const tw_draft *draft);

const char *tw_stamp_path(tw_job *job, const char *folder, const tw_cells *cells, tw_cell cell);

/* `thumbnail` may be NULL in both. */
bool tw_stamp_read(const char *path, tw_stamp *stamp, tw_thumbnail *thumbnail);
bool tw_stamp_write(tw_job *job, const char *path, const tw_stamp *stamp,
                    const tw_thumbnail *thumbnail);
