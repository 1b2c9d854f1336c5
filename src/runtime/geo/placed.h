/* Sorting things by their places, which brings together those that share one. */
#pragma once

#include "runtime/base/sort.h"
#include "runtime/geo/vec.h"

typedef struct {
    tw_vec at;
    uint32_t index;
} tw_placed;

/* For qsort: by x, then y, then index. */
static inline int tw_placed_compare(const void *first, const void *second)
{
    const tw_placed *a = first;
    const tw_placed *b = second;
    if (a->at.x != b->at.x)
        return TW_COMPARE(a->at.x, b->at.x);
    return a->at.y != b->at.y ? TW_COMPARE(a->at.y, b->at.y) : TW_COMPARE(a->index, b->index);
}
