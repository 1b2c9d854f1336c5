/* The edges of rings in a tree of boxes, for finding the nearest. Each is named by its first point.
 */
#pragma once

#include "runtime/geo/box_tree.h"
#include "runtime/geo/polyline.h"
#include "runtime/geo/rings.h"

/* The tree holds only indices into the rings' points. */
bool tw_edge_tree_build(tw_job *job, const tw_rings *rings, tw_box_tree *tree);

/* Its rank is infinite if no edge is nearer than `reach`, which may be infinite too. */
tw_nearest_edge tw_edge_tree_nearest(const tw_box_tree *tree, const tw_rings *rings, tw_vec p,
                                     double reach);

/* Whether any edge crosses or touches a-b. */
bool tw_edge_tree_meets(const tw_box_tree *tree, const tw_rings *rings, tw_vec a, tw_vec b);
