/* Marching squares: the outlines of the parts of a grid of values that are above zero. */
#pragma once

#include "runtime/geo/rings.h"

typedef struct {
    int x, y; /* east and south */
} tw_grid_node;

/* Two neighbours that an outline passes between. */
typedef struct {
    tw_grid_node in, out;
    double along; /* the share of the way from `in` to `out` at which the value is zero */
} tw_crossing;

typedef struct {
    double (*value_at)(const void *grid, tw_grid_node node);
    const void *grid;
    /* Whether inner nodes that touch at a corner are joined if the bilinear surface joins them. */
    bool joins_saddles;
    TW_LIST(tw_crossing) crossings;
} tw_contour;

/* Replaces the crossings with those of the outline between two nodes, inside on its left. */
bool tw_contour_follow(tw_job *job, tw_contour *contour, tw_grid_node in, tw_grid_node out);

/* Appends every outline, smoothed, as a ring of tag 0 in which whole numbers are the nodes. No
 * value on the grid's border may be above zero. Rings round less than `least_area` are left out. */
bool tw_contour_trace(tw_job *job, const float *values, int columns, int rows, double least_area,
                      tw_rings *rings);
