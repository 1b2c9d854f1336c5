/* Searching by halves. Macros let the test be an expression in the caller's own terms. */
#pragma once

#include <math.h>
#include <stddef.h>

/* Binary search. `is_before` is an expression in `index`, a size_t, that holds for the first few of
 * `count` items and for no others. Leaves `index` at the first of the others, or at `count`. */
#define TW_SEARCH(index, count, is_before)                                                         \
    for (size_t low_ = 0, high_ = (count); (index) = (low_ + high_) / 2, low_ < high_;)            \
        if (is_before)                                                                             \
            low_ = (index) + 1;                                                                    \
        else                                                                                       \
            high_ = (index)

/* Bisection. `is_past` is an expression in `middle`, a double, that is false at `from` and true at
 * `to`, which may be the lesser. Moves those two together until they are within `tolerance`. */
#define TW_BISECT(middle, from, to, tolerance, is_past)                                            \
    while ((middle) = ((from) + (to)) / 2, fabs((to) - (from)) > (tolerance))                      \
        if (is_past)                                                                               \
            (to) = (middle);                                                                       \
        else                                                                                       \
            (from) = (middle)
