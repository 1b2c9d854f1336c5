/* Bringing one cell of a world up to date. */
#pragma once

#include "bake/kernel/fill.h"
#include "bake/world/folder.h"
#include "bake/world/loss.h"
#include "sources/region/region.h"

/* What all the threads of a run share. */
typedef struct {
    tw_region region;
    tw_filler *filler;
    tw_world_folder folder;
    tw_cell_list current; /* in order: those whose stamps are known to match the inputs */
} tw_world_run;

typedef struct {
    tw_cell_state state;
    bool unchanged;
    bool has_stranded_mouth;
    size_t bytes;
    double read_ms, shape_ms, field_ms, write_ms;
} tw_cell_result;

/* A cell that fails keeps whatever area it had, and the next run tries it again. */
bool tw_cell_bake(tw_job *job, const tw_world_run *run, tw_cell cell, tw_cell_result *result);

/* What baking a cell would do to it. */
typedef struct {
    bool is_current;  /* nothing: its stamp matches the inputs */
    bool is_compared; /* this: */
    tw_loss loss;
    tw_kinship by_paths[TW_HELD_KINDS];
} tw_cell_preview;

/* Drafts the cell and compares that with what `held` lists for it. It writes nothing. */
void tw_cell_foresee(tw_job *job, const tw_world_run *run, tw_cell_record held,
                     tw_cell_preview *preview);

/* What the cell would lose to a scene. With NULL for that, only what it holds. */
bool tw_cell_loss(tw_job *job, const tw_world_folder *folder, tw_cell_record held,
                  const tw_scene *scene, tw_loss *loss);
