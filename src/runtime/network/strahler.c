#include "runtime/network/strahler.h"

typedef struct {
    uint32_t waiting;       /* inflows that are yet to arrive */
    uint32_t order, origin; /* the highest so far, and a name for the river that first had it */
    uint32_t rival;         /* an inflow of that order and of another origin, plus one */
} node;

typedef struct {
    node *nodes;
    uint32_t *ready;
    size_t ready_count;
} walk;

typedef void visitor(walk *w, uint32_t from, uint32_t to);

static void visit_below(const tw_network *network, walk *w, uint32_t reach, visitor *visit)
{
    const tw_lake *lake = tw_network_lake_below(network, reach);
    if (lake && lake->outflow != TW_NO_REACH)
        visit(w, reach, lake->outflow);
    for (const tw_link *link = tw_network_link_from(network, reach);
         link && link < network->links.items + network->links.count && link->from == reach; link++)
        visit(w, reach, link->to);
}

static void expect(walk *w, uint32_t from, uint32_t to)
{
    (void)from;
    w->nodes[to].waiting++;
}

static void arrive(walk *w, uint32_t from, uint32_t to)
{
    const node *above = &w->nodes[from];
    node *below = &w->nodes[to];
    if (above->order > below->order)
        *below = (node){below->waiting, above->order, above->origin, 0};
    else if (above->order == below->order && above->origin != below->origin)
        below->rival = from + 1;
    if (--below->waiting > 0)
        return;
    if (below->rival)
        *below = (node){.order = below->order + 1, .origin = below->rival - 1};
    w->ready[w->ready_count++] = to;
}

const uint32_t *tw_network_orders(tw_job *job, const tw_network *network)
{
    size_t count = network->reaches.count;
    walk w = {TW_NEW(job, node, count), TW_NEW(job, uint32_t, count), 0};
    uint32_t *orders = TW_NEW(job, uint32_t, count);
    if (!w.nodes || !w.ready || !orders)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        visit_below(network, &w, i, expect);
    for (uint32_t i = 0; i < count; i++) {
        if (w.nodes[i].waiting == 0) {
            w.nodes[i] = (node){.order = 1, .origin = i};
            w.ready[w.ready_count++] = i;
        }
    }
    while (w.ready_count > 0) {
        uint32_t reach = w.ready[--w.ready_count];
        orders[reach] = w.nodes[reach].order;
        visit_below(network, &w, reach, arrive);
    }
    return orders;
}
