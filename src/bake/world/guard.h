/* Looks, before anything is written, at what a run would take away from a world. */
#pragma once

#include "bake/world/cell.h"

/* Fails, saying what would be lost, unless the loss is that of an update to the same inputs. It
 * looks at the whole plan and not one share, so that all shards decide alike. Fills in
 * `run->current`. */
bool tw_guard_world(tw_job *job, tw_world_run *run, int threads);
