/* A world's folder. Each run writes only its own cells, and the index and the overview are always
 * made anew from all the stamps, so runs need no lock and no word with each other. */
#pragma once

#include "runtime/area/index.h"

typedef struct {
    const char *path;
    tw_world_index index; /* less its records */
    uint64_t settings;    /* areas whose stamps have others aren't part of this world */
    tw_cell_list planned; /* by all the shards together, in order */
} tw_world_folder;

/* Refuses a folder that holds something other than a world. One that doesn't exist will do. */
bool tw_folder_check(tw_job *job, const char *path);

/* Makes the folder if need be, and writes an index of what is there so far. With no other run at
 * work, `alone`, all that a killed one left behind can go. */
bool tw_folder_begin(tw_job *job, const tw_world_folder *folder, bool alone);

/* Brings the index and the overview up to date, and counts the planned cells that have no area. */
bool tw_folder_finish(tw_job *job, const tw_world_folder *folder, size_t *missing);
