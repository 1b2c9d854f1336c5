/* Disjoint sets of the numbers below a count: a union-find. Each number has a parent, and a set is
 * named by the one that is its own. To unite two sets, make one's name the other's parent. */
#pragma once

#include "runtime/base/job.h"

/* The parents of `count` numbers that are each alone. */
static inline uint32_t *tw_sets_new(tw_job *job, size_t count)
{
    uint32_t *parents = TW_NEW(job, uint32_t, count);
    for (uint32_t i = 0; parents && i < count; i++)
        parents[i] = i;
    return parents;
}

/* The name of a number's set. It halves the path there, for the next time. */
static inline uint32_t tw_set_of(uint32_t *parents, uint32_t number)
{
    while (parents[number] != number) {
        parents[number] = parents[parents[number]];
        number = parents[number];
    }
    return number;
}

/* Unites the sets of two numbers, under the lesser of their names. */
static inline void tw_sets_join(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = tw_set_of(parents, a);
    b = tw_set_of(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}
