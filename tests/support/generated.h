/* What the tests of the island and of path-finding share. Any failure fails the test. */
#pragma once

#include "runtime/area/area.h"
#include "support/testing.h"
#include "thalweg/bake.h"

/* Opens a copy, which is in the job's memory, and frees `baked`. Opening runs the checker. The
 * caller closes the area. */
tw_area *open_baked(tw_job *job, tw_baked *baked, const tw_error *error);

/* Frees both. */
bool same_bytes(tw_baked *a, tw_baked *b);

/* Follows each reach through junctions and lakes to an end of that sort. Its water never rises. */
void assert_all_runs_down_to(const tw_network *network, tw_end end);
