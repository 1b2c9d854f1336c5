/* Where water runs on the parts of the axis that no drawn river took, and which way. */
#pragma once

#include "runtime/area/terrain.h"
#include "sources/banks/flow/drawn.h"

/* What the flow makes of one node of the axis. */
typedef struct {
    uint32_t point;  /* of the network's line over it, or TW_NO_POINT */
    uint32_t root;   /* itself if water runs there, as it does in the sea; else the running node
                        that it is a backwater of, or TW_NO_NODE */
    uint32_t toward; /* in a backwater, the next node on the way out */
    float backwater; /* how far up that it lies, in its own widths */
    bool is_open;    /* a line that ends here is cut off by the edge of the data */
    bool is_inflow;  /* the point is only the end of a line that runs into an arm here */
} tw_flow_node;

/* A path along the axis from one junction to the next, or from a tip or to one. */
typedef struct {
    uint32_t first, count; /* its nodes, downstream */
    double current_m3s;    /* its usual discharge, times its slope beside that of a drawn river */
    bool is_stem;          /* it brings water of its own, and is no mere way round */
    bool is_blind;         /* it begins at a dead end, and gathers that water on its way */
} tw_arm;

typedef struct {
    tw_flow_node *nodes;
    TW_LIST(tw_arm) arms;
    tw_indices paths;
    tw_indices guessed; /* outlets that are guesses, of rivers that meet no line and no sea */
} tw_arms;

/* Finds side arms, ways round islands, canals and tributaries. With the network's own reaches they
 * make no cycle. `point_of` is by node; `terrain` may have no heights. */
bool tw_arms_find(tw_job *job, const tw_waters *waters, const tw_network *network,
                  const uint32_t *point_of, const tw_terrain *terrain, tw_arms *arms);
