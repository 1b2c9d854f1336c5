/* The renderer's one background thread, which loads a world's areas and builds tiles. One lock
 * guards all that it shares with the thread that draws. */
#pragma once

#include "runtime/base/job.h"

typedef struct tw_loader tw_loader;

/* Does one piece of work, or returns false if there is none. It is called with the lock held, and
 * lets go of it for the slow part. */
typedef bool tw_chore(void *context);

/* Starts the thread. The job owns the struct. */
tw_loader *tw_loader_open(tw_job *job);

/* Waits for the piece of work in hand, and ends the thread. NULL is allowed. */
void tw_loader_close(tw_loader *loader);

/* Gives the thread a chore, which it does before those that it has. */
void tw_loader_add(tw_loader *loader, tw_chore *chore, void *context);

/* Letting go of the lock wakes all who wait, to look for work or for what they wait on. */
void tw_loader_lock(tw_loader *loader);
void tw_loader_unlock(tw_loader *loader);

/* With the lock held: sleeps until something may have changed. */
void tw_loader_wait(tw_loader *loader);

/* With the lock held: does a chore on every core until none of it is left to begin. The background
 * thread begins nothing meanwhile, but may not have finished what it had in hand. */
void tw_loader_hurry(tw_loader *loader, tw_chore *chore, void *context);
