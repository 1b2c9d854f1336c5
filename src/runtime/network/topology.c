#include "runtime/network/topology.h"

#include <assert.h>

bool tw_reach_carries_more(const void *network, uint32_t a, uint32_t b)
{
    const tw_reach *reaches = ((const tw_network *)network)->reaches.items;
    if (reaches[a].discharge_m3s == reaches[b].discharge_m3s)
        return reaches[a].width_m > reaches[b].width_m;
    return reaches[a].discharge_m3s > reaches[b].discharge_m3s;
}

tw_kin *tw_network_kin(tw_job *job, const tw_network *network, tw_is_larger *by_head,
                       tw_is_larger *by_tail)
{
    tw_kin *kin = TW_NEW(job, tw_kin, network->reaches.count);
    if (!kin)
        return NULL;
    for (size_t i = 0; i < network->reaches.count; i++)
        kin[i] = (tw_kin){TW_NO_REACH, TW_NO_REACH, TW_NO_REACH, TW_NO_REACH, false};
    for (size_t i = 0; i < network->links.count; i++) {
        tw_link link = network->links.items[i];
        kin[link.to].is_fed = true;
        tw_main_stem_add(&kin[link.from].next, link.to, by_head, network);
    }
    for (uint32_t i = 0; i < network->reaches.count; i++) {
        if (kin[i].next == TW_NO_REACH)
            continue;
        tw_kin *below = &kin[kin[i].next];
        uint32_t lesser = tw_main_stem_add(&below->main, i, by_tail, network);
        if (lesser != TW_NO_REACH) {
            kin[lesser].sibling = below->tributary;
            below->tributary = lesser;
        }
    }
    return kin;
}

bool tw_network_inflows(tw_job *job, const tw_network *network, tw_buckets *inflows)
{
    *inflows = (tw_buckets){.count = network->reaches.count};
    while (tw_buckets_next_pass(job, inflows))
        for (size_t i = network->links.count; i-- > 0;)
            tw_buckets_add(inflows, network->links.items[i].to, network->links.items[i].from);
    return inflows->members != NULL;
}

/* The links from a reach; or, made in `spare`, one to the outflow of the lake that it ends in. */
static tw_links ways_down(const tw_network *network, uint32_t reach, tw_link *spare)
{
    const tw_lake *lake = tw_network_lake_below(network, reach);
    if (!lake || lake->outflow == TW_NO_REACH)
        return tw_network_links_from(network, reach);
    *spare = (tw_link){reach, lake->outflow};
    return (tw_links){spare, 1};
}

/* Kahn's algorithm: takes away reaches that nothing flows into, until none is left. */
bool tw_network_sort_downstream(tw_job *job, const tw_network *network, tw_indices *sorted)
{
    size_t count = network->reaches.count;
    uint32_t *waiting = TW_NEW(job, uint32_t, count); /* inflows that are yet to be listed */
    uint32_t *ready = TW_NEW(job, uint32_t, count);
    *sorted = (tw_indices){TW_NEW(job, uint32_t, count), 0, count};
    if (!waiting || !ready || !sorted->items)
        return false;
    tw_link spare;
    for (uint32_t i = 0; i < count; i++) {
        tw_links ways = ways_down(network, i, &spare);
        for (size_t k = 0; k < ways.count; k++)
            waiting[ways.items[k].to]++;
    }
    size_t ready_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (waiting[i] == 0)
            ready[ready_count++] = i;
    while (ready_count > 0) {
        uint32_t reach = sorted->items[sorted->count++] = ready[--ready_count];
        tw_links ways = ways_down(network, reach, &spare);
        for (size_t k = 0; k < ways.count; k++)
            if (--waiting[ways.items[k].to] == 0)
                ready[ready_count++] = ways.items[k].to;
    }
    return true;
}

const uint32_t *tw_network_orders(tw_job *job, const tw_network *network)
{
    typedef struct {
        uint32_t origin; /* names the river that first had the highest order among its inflows */
        uint32_t rival;  /* an inflow of that order and of another origin, plus one */
    } lineage;

    uint32_t *orders = TW_NEW(job, uint32_t, network->reaches.count);
    lineage *lines = TW_NEW(job, lineage, network->reaches.count);
    tw_indices sorted;
    if (!orders || !lines || !tw_network_sort_downstream(job, network, &sorted))
        return NULL;
    assert(sorted.count == network->reaches.count);
    for (size_t i = 0; i < sorted.count; i++) {
        uint32_t reach = sorted.items[i];
        if (orders[reach] == 0 || lines[reach].rival) {
            lines[reach].origin = lines[reach].rival ? lines[reach].rival - 1 : reach;
            orders[reach]++;
        }
        tw_link spare;
        tw_links ways = ways_down(network, reach, &spare);
        for (size_t k = 0; k < ways.count; k++) {
            uint32_t to = ways.items[k].to;
            if (orders[reach] > orders[to]) {
                orders[to] = orders[reach];
                lines[to] = (lineage){lines[reach].origin, 0};
            } else if (orders[reach] == orders[to] && lines[reach].origin != lines[to].origin) {
                lines[to].rival = reach + 1;
            }
        }
    }
    return orders;
}
