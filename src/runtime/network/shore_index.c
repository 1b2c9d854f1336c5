#include "runtime/network/shore_index.h"

bool tw_shore_index_build(tw_job *job, const tw_network *network, tw_shore_index *index)
{
    *index = (tw_shore_index){.network = network};
    return tw_ring_index_build(job, &network->shores, &index->rings) &&
           (network->banks.count == 0 || tw_edge_tree_build(job, &network->shores, &index->edges));
}

tw_nearest_edge tw_shore_index_nearest(const tw_shore_index *index, tw_vec p)
{
    assert(index->edges.count > 0);
    return tw_edge_tree_nearest(&index->edges, &index->network->shores, p, INFINITY);
}

tw_kind tw_shore_index_kind(const tw_shore_index *index, tw_vec p)
{
    const tw_ring *ring = tw_ring_index_find(&index->rings, p);
    if (!ring || index->network->banks.count == 0)
        return ring ? (tw_kind)ring->tag : TW_LAND;
    return tw_shore_kind(index->network, tw_shore_index_nearest(index, p).edge);
}
