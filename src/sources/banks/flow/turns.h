/* The flow where reaches meet at an angle. */
#pragma once

#include "sources/banks/flow/arms.h"

/* Turns the flow at the end of each reach into those that it feeds. The water would otherwise
 * run straight across the junction, at the far bank or into a dead end. It may add a point where
 * the turn begins, so `nodes` are pointed at their lines afresh. */
bool tw_turn_into_junctions(tw_job *job, tw_network *network, tw_flow_node *nodes,
                            size_t node_count);
