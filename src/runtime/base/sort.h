/* What callers of qsort share. */
#pragma once

#include <stdlib.h>

/* -1, 0 or 1, as a is less than b, equal to it or greater. */
#define TW_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Sorts a TW_LIST. An empty one may have no items, which qsort doesn't allow. */
#define TW_SORT(list, compare)                                                                     \
    ((list)->count ? qsort((list)->items, (list)->count, sizeof *(list)->items, compare) : (void)0)

/* Rising order, of doubles or of anything that begins with one. */
static inline int tw_double_compare(const void *a, const void *b)
{
    return TW_COMPARE(*(const double *)a, *(const double *)b);
}

/* The same for floats. */
static inline int tw_float_compare(const void *a, const void *b)
{
    return TW_COMPARE(*(const float *)a, *(const float *)b);
}
