#pragma once

#include "runtime/network/network.h"

/* Strahler's order of each reach of a checked network. A lake is a junction like any other, and
 * the arms of a river that split don't raise its order when they meet again. */
const uint32_t *tw_network_orders(tw_job *job, const tw_network *network);
