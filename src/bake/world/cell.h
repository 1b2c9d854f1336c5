/* Bringing one cell of a world up to date. */
#pragma once

#include "bake/kernel/fill.h"
#include "bake/world/folder.h"
#include "sources/region/region.h"

/* What all the threads of a run share. */
typedef struct {
    tw_region region;
    tw_filler *filler;
    tw_world_folder folder;
} tw_world_run;

typedef struct {
    tw_cell_state state;
    bool unchanged;
    bool has_stranded_mouth;
    size_t bytes;
    double read_ms, shape_ms, field_ms, write_ms;
} tw_cell_result;

/* A cell that fails loses its stamp, and is missing from the world until a later run bakes it. */
bool tw_cell_bake(tw_job *job, const tw_world_run *run, tw_cell cell, tw_cell_result *result);
