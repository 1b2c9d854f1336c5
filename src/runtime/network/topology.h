/* Who flows into whom: main stems, an order from the springs down, and Strahler's orders. */
#pragma once

#include "runtime/base/buckets.h"
#include "runtime/network/network.h"

/* Whether, of some `lines`, the one at index `a` is larger than the one at `b`. */
typedef bool tw_is_larger(const void *lines, uint32_t a, uint32_t b);

/* One for the reaches of a network: by their discharges, and then by their widths. */
bool tw_reach_carries_more(const void *network, uint32_t a, uint32_t b);

/* Brings one more line to a junction whose main stem so far is `*main`, or TW_NO_REACH. The main
 * stem is the largest, or the first of equals. Returns whichever of the two is not. */
static inline uint32_t tw_main_stem_add(uint32_t *main, uint32_t line, tw_is_larger *is_larger,
                                        const void *lines)
{
    uint32_t held = *main;
    if (held != TW_NO_REACH && !is_larger(lines, line, held))
        return line;
    *main = line;
    return held;
}

/* A reach's place in the tree that is left when each split follows only its largest branch. */
typedef struct {
    uint32_t next;      /* the largest reach that it flows into */
    uint32_t main;      /* the largest of those whose `next` it is */
    uint32_t tributary; /* the first of the others, which are chained by `sibling` */
    uint32_t sibling;
    bool is_fed; /* some link leads to it */
} tw_kin;

/* The kin of each reach, with TW_NO_REACH for none. `by_head` ranks a split's branches, and
 * `by_tail` a junction's inflows. Both are given the network. */
tw_kin *tw_network_kin(tw_job *job, const tw_network *network, tw_is_larger *by_head,
                       tw_is_larger *by_tail);

/* Fills a bucket for each reach of a checked network with those that are linked to it, in order. */
bool tw_network_inflows(tw_job *job, const tw_network *network, tw_buckets *inflows);

/* Lists the reaches, each after all that feed it by a link or through a lake. Those in or below a
 * cycle are left out. */
bool tw_network_sort_downstream(tw_job *job, const tw_network *network, tw_indices *sorted);

/* Strahler's order of each reach of a checked network. A lake is a junction like any other, and
 * the arms of a river that split don't raise its order when they meet again. */
const uint32_t *tw_network_orders(tw_job *job, const tw_network *network);
