/* A world's folder. Each run writes only its own cells, and makes the index and the overview anew
 * from all that it finds there, so shards need no word with each other. */
#pragma once

#include "bake/world/lock.h"
#include "bake/world/origin.h"
#include "runtime/area/index.h"

/* The folder, and what one run means to put in it. */
typedef struct {
    const char *path;
    tw_world_header header;
    const char *gpu_name; /* "" for the CPU */
    tw_cells cells;
    tw_cell_list planned; /* by all the shards together, in order */
    tw_origin origin;
    const char *paths; /* of its files */
    uint64_t settings; /* a hash of those that sway an area's bytes */
    uint64_t key;      /* runs that agree in this would bake any cell alike */
    tw_world_lock lock;
    bool takes_away; /* it is an update, and was found to remove something */
} tw_world_folder;

/* Refuses a folder that holds something other than a world. One that doesn't exist will do. */
bool tw_folder_check(tw_job *job, const char *path);

/* Makes the folder if need be, and joins the runs at work in it, which must have the same `key`.
 * After a success, leave it: the last run to do so sweeps up what any killed one left behind. */
bool tw_folder_join(tw_job *job, tw_world_folder *folder);
void tw_folder_leave(tw_job *job, const tw_world_folder *folder);

/* Whether this very update was let through before, and hasn't reached every cell yet. What is left
 * of it may hold most of what it takes away, and so can't be judged again by itself. */
bool tw_folder_resumes_update(const tw_job *job, const tw_world_folder *folder);

/* Adds the planned cells to the index. Nothing leaves it. */
bool tw_folder_begin(tw_job *job, const tw_world_folder *folder);

/* Brings the index and the overview up to date, and counts the cells that have no area. An index of
 * another size or resolution stays as it is until every planned cell is baked. */
bool tw_folder_finish(tw_job *job, const tw_world_folder *folder, const tw_cell_list *share,
                      size_t *missing);
