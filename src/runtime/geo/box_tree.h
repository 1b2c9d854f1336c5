/* A bounding volume hierarchy, for finding what is near a place with no allocation. */
#pragma once

#include "runtime/geo/vec.h"

enum {
    TW_BOX_TREE_DEPTH = 64,
    TW_SEGMENTS_A_LEAF = 8, /* of a line: fewer make the tree larger, and no quicker */
};

/* A leaf stands for `count` of its owner's items, from `first`. Any other node has a count of 0,
 * and its two children begin at `first`. */
typedef struct {
    tw_box box;
    double margin; /* its items reach no farther than this from the box */
    uint32_t first, count;
} tw_box_node;

typedef TW_LIST(tw_box_node) tw_box_tree;

/* The leaf that begins at a point, on a line that ends at `last`. It has no box yet. */
static inline tw_box_node tw_leaf_of_line(uint32_t first, uint32_t last)
{
    return (tw_box_node){TW_EMPTY_BOX, 0, first,
                         last - first < TW_SEGMENTS_A_LEAF ? last - first : TW_SEGMENTS_A_LEAF};
}

/* Adds the next item to a list of leaves. It shares the last leaf if that stays small, which makes
 * the tree several times quicker to build. */
bool tw_leaves_add(tw_job *job, tw_box_tree *leaves, uint32_t item, tw_box box, double margin_m);

/* Makes a list of leaves into a tree, whose root comes first. */
bool tw_box_tree_build(tw_job *job, tw_box_tree *tree);

/* A walk over the items that may be within `reach` of a box, the nearer ones mostly first. */
typedef struct {
    const tw_box_node *nodes;
    tw_box box;
    double reach;       /* may be negative, and may be lowered on the way */
    const tw_vec *line; /* if it is set, they must be that near to this segment too */
    uint32_t next, end, depth;
    struct tw_box_branch {
        const tw_box_node *node;
        double gap;
    } stack[TW_BOX_TREE_DEPTH + 1];
} tw_box_search;

/* Begins a walk, with no line. */
void tw_box_search_begin(tw_box_search *search, const tw_box_tree *tree, tw_box box, double reach);

/* For tw_box_search_next: moves on to the next leaf. */
bool tw_box_search_descend(tw_box_search *search);

/* Gives the next item. False once there are no more. */
static inline bool tw_box_search_next(tw_box_search *search, uint32_t *item)
{
    if (search->next == search->end && !tw_box_search_descend(search))
        return false;
    *item = search->next++;
    return true;
}
