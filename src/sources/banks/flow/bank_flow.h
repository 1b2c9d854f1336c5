/* The flow along each bank of a surveyed river. */
#pragma once

#include "sources/banks/flow/arms.h"

/* Fills in the flow, blend and segment of the network's banks, whose shores must still be those of
 * `waters`. It adds points to them beside sharp corners. `nodes` is by node of the axis. */
bool tw_banks_set_flow(tw_job *job, const tw_waters *waters, const tw_flow_node *nodes,
                       tw_network *network);
