/* Finding the waterfalls of a network from any source. */
#pragma once

#include "runtime/network/network.h"
#include "sources/rules.h"

/* For a network whose lines, links and lakes stand. `near_m` is how close a fall must lie to a sea,
 * a lake or a larger river to be put down to it. */
bool tw_network_find_falls(tw_job *job, tw_network *network, const tw_trace_rules *rules,
                           double near_m);

/* The usual `near_m` on a grid: two cells, or 12 m if that is more. */
static inline double tw_fall_near_m(double cell_m)
{
    return tw_max(2 * cell_m, 12);
}
