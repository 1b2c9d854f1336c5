/* The medial axis of water: the centres of the circles that touch its shores in two places or more,
 * as a graph. It has a cycle round each island, and a branch into each arm or dock that is longer
 * than it is wide, but none into a corner or a shallow bay. All is in metres. */
#pragma once

#include "runtime/geo/box_tree.h"
#include "sources/shapes/water_mesh.h"

#define TW_NO_NODE UINT32_MAX

typedef struct {
    tw_vec at;
    float radius_m; /* to the nearest shore */
    float to_sea_m; /* along the axis to the nearest mouth: 0 in the sea, infinite with no way there
                     */
    uint32_t body;  /* the outer ring of its water, in the shores */
    uint8_t kind;   /* a tw_kind */
    bool is_open;   /* the water goes on from here, past the edge of the data */
} tw_axis_node;

/* Linked nodes lie about a radius apart or less, or 15 m in a ditch, and the line between them is
 * in the water. */
typedef struct {
    TW_LIST(tw_axis_node) nodes;
    tw_buckets links;    /* by node: its neighbours. Each link is listed from both ends */
    uint32_t *node_of;   /* by point of the shores: the node that the edge from there faces, or
                            TW_NO_NODE in water that has no axis */
    uint32_t *widest_of; /* likewise: the widest that the point itself faces */
    tw_box_tree tree;    /* of the nodes, with their radii as margins */
} tw_axis;

/* Finds the axis of a mesh's water, all of whose nodes are still to be given their kinds. */
bool tw_axis_build(tw_job *job, const tw_water_mesh *mesh, tw_axis *axis);

/* How many neighbours a node has: 1 at a tip, 2 along a channel, and more at a fork. */
static inline uint32_t tw_axis_degree(const tw_axis *axis, uint32_t node)
{
    return axis->links.starts[node + 1] - axis->links.starts[node];
}

/* Those neighbours. */
static inline const uint32_t *tw_axis_neighbours(const tw_axis *axis, uint32_t node)
{
    return &axis->links.members[axis->links.starts[node]];
}

/* Begins a walk over the nodes whose circles may come within `reach_m` of p. */
static inline void tw_axis_search(const tw_axis *axis, tw_vec p, double reach_m,
                                  tw_box_search *search)
{
    tw_box_search_begin(search, &axis->tree, (tw_box){p, p}, reach_m);
}

/* The node whose circle p is deepest in, or else nearest to; TW_NO_NODE if no circle comes within
 * `reach_m`. */
uint32_t tw_axis_nearest(const tw_axis *axis, tw_vec p, double reach_m);
