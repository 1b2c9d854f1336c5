#include "runtime/geo/edge_tree.h"

/* A search looks this much farther than it must, so that no tie is lost to rounding. */
static const double SLACK = 1e-3;

bool tw_edge_tree_build(tw_job *job, const tw_rings *rings, tw_box_tree *tree)
{
    *tree = (tw_box_tree){0};
    for (size_t r = 0; r < rings->rings.count; r++) {
        const tw_ring *ring = &rings->rings.items[r];
        for (uint32_t i = ring->first, last = i + ring->count - 1; i < last;
             i += TW_SEGMENTS_A_LEAF) {
            tw_box_node leaf = tw_leaf_of_line(i, last);
            leaf.box = tw_box_of(&rings->points.items[i], leaf.count + 1);
            if (!TW_PUSH(job, tree, leaf))
                return false;
        }
    }
    return tw_box_tree_build(job, tree);
}

tw_nearest_edge tw_edge_tree_nearest(const tw_box_tree *tree, const tw_rings *rings, tw_vec p,
                                     double reach)
{
    tw_nearest_edge nearest = {.rank = INFINITY};
    tw_box_search search;
    tw_box_search_begin(&search, tree, (tw_box){p, p}, reach);
    for (uint32_t i; tw_box_search_next(&search, &i);) {
        double rank = nearest.rank;
        tw_try_edge(&nearest, rings->points.items, i, p);
        if (nearest.rank < rank)
            search.reach = tw_min(search.reach, tw_length(nearest.away) + SLACK);
    }
    if (tw_length(nearest.away) >= reach)
        nearest.rank = INFINITY;
    return nearest;
}

/* Whether c and d are not both on one side of the line through a and b. */
static bool spans_line(tw_vec a, tw_vec b, tw_vec c, tw_vec d)
{
    tw_vec span = tw_sub(b, a);
    return tw_cross(span, tw_sub(c, a)) * tw_cross(span, tw_sub(d, a)) <= 0;
}

bool tw_edge_tree_meets(const tw_box_tree *tree, const tw_rings *rings, tw_vec a, tw_vec b)
{
    tw_box_search search;
    tw_box_search_begin(&search, tree, tw_segment_box(a, b), 0);
    for (uint32_t i; tw_box_search_next(&search, &i);) {
        const tw_vec *ends = &rings->points.items[i];
        if (tw_boxes_meet(search.box, tw_segment_box(ends[0], ends[1])) &&
            spans_line(a, b, ends[0], ends[1]) && spans_line(ends[0], ends[1], a, b))
            return true;
    }
    return false;
}
