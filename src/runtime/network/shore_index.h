/* Which water of a network's shores is at a point, for those who have no open area to ask. */
#pragma once

#include "runtime/geo/edge_tree.h"
#include "runtime/network/network.h"

typedef struct {
    const tw_network *network;
    tw_ring_index rings;
    tw_box_tree edges; /* only if the network has banks */
} tw_shore_index;

/* The index points into the network, which must outlive it. */
bool tw_shore_index_build(tw_job *job, const tw_network *network, tw_shore_index *index);

/* For a network that has banks. */
tw_nearest_edge tw_shore_index_nearest(const tw_shore_index *index, tw_vec p);

/* TW_LAND outside the shores, whatever ribbon may lie there. */
tw_kind tw_shore_index_kind(const tw_shore_index *index, tw_vec p);
