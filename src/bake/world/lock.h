/* Keeps runs that would bake different worlds out of one folder, and lets the others take turns at
 * its index. These are the system's locks on a hidden file, so a run that is killed holds none. */
#pragma once

#include "runtime/base/job.h"

typedef struct {
    const char *path;
    int descriptor;
} tw_world_lock;

/* Joins the runs at work in the folder, or fails if they have another key. */
bool tw_lock_join(tw_job *job, const char *folder, uint64_t key, tw_world_lock *lock);

/* One run at a time has the turn. Meanwhile no other can join. */
void tw_lock_take_turn(const tw_world_lock *lock);
void tw_lock_end_turn(const tw_world_lock *lock);

/* During a turn: true if no other run is at work. */
bool tw_lock_is_alone(const tw_world_lock *lock);

/* Call once for each successful join. The last to leave removes the file. */
void tw_lock_leave(const tw_world_lock *lock);
