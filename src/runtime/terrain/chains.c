/* Linking reaches into chains, which follow the wider branch at each junction. */
#include "runtime/network/topology.h"
#include "runtime/terrain/ground.h"

#include <string.h>

/* Points nearer than this give no direction. */
static const double LEAST_STEP_M = 0.05;

/* A chain to be made, by its last reach. */
typedef struct {
    uint32_t reach, host, junction;
} errand;

typedef struct {
    tw_job *job;
    tw_ground *ground;
    const tw_network *network;
    const tw_kin *kin;
    TW_LIST(errand) errands;
    tw_indices stem; /* the reaches of the chain in hand, from its last */
    tw_nodes line;
} linker;

static bool begins_wider(const void *network, uint32_t a, uint32_t b)
{
    return tw_reach_head(network, a)->width_m > tw_reach_head(network, b)->width_m;
}

static bool ends_wider(const void *network, uint32_t a, uint32_t b)
{
    return tw_reach_tail(network, a)->width_m > tw_reach_tail(network, b)->width_m;
}

static bool add_point(linker *l, const tw_point *point)
{
    tw_node node = {.at = point->at,
                    .surface_m = point->height_m - (float)l->ground->rules.surface_drop_m,
                    .half_m = point->width_m / 2,
                    .depth_m = point->depth_m,
                    .role = TW_CHANNEL};
    if (!TW_RESERVE(l->job, &l->line, 1) || !l->line.items)
        return false;
    tw_node *last = l->line.count ? &l->line.items[l->line.count - 1] : NULL;
    double step_m = last ? tw_distance(last->at, node.at) : 0;
    if (last && step_m < LEAST_STEP_M) {
        last->gained_m += fmaxf(node.half_m - last->half_m, 0);
        last->half_m = fmaxf(last->half_m, node.half_m);
        last->lost_m = last->half_m - node.half_m;
        last->depth_m = fmaxf(last->depth_m, node.depth_m);
        return true;
    }
    node.along_m = last ? last->along_m + step_m : 0;
    l->line.items[l->line.count++] = node;
    return true;
}

static bool draw_stem(linker *l, uint32_t last)
{
    l->stem.count = l->line.count = 0;
    for (uint32_t i = last; i != TW_NO_REACH; i = l->kin[i].main)
        if (!TW_PUSH(l->job, &l->stem, i))
            return false;
    tw_point point = {0};
    for (size_t i = l->stem.count; i-- > 0;) {
        const tw_reach *reach = &l->network->reaches.items[l->stem.items[i]];
        for (uint32_t k = 0; k < reach->count; k++) {
            point = l->network->points.items[reach->first + k];
            if (!add_point(l, &point))
                return false;
        }
    }
    /* A reach with no length is a round pool. */
    point.at.x += 3 * LEAST_STEP_M;
    return l->line.count > 1 || add_point(l, &point);
}

/* Junctions come in order, and each is one of the chain's nodes, or very near one. */
static bool send_for_tributaries(linker *l, uint32_t host)
{
    const tw_chain *chain = &l->ground->chains.items[host];
    const tw_node *nodes = l->ground->nodes.items;
    uint32_t junction = chain->first;
    for (size_t i = l->stem.count - 1; i-- > 0;) {
        tw_vec at = tw_reach_head(l->network, l->stem.items[i])->at;
        while (junction + 1 < chain->first + chain->count &&
               tw_distance(nodes[junction].at, at) >= LEAST_STEP_M)
            junction++;
        for (uint32_t k = l->kin[l->stem.items[i]].tributary; k != TW_NO_REACH;
             k = l->kin[k].sibling)
            if (!TW_PUSH(l->job, &l->errands, (errand){k, host, junction}))
                return false;
    }
    return true;
}

static bool make_chain(linker *l, errand e)
{
    tw_ground *ground = l->ground;
    tw_chain chain = {.first = (uint32_t)ground->nodes.count, .host = e.host};
    if (!draw_stem(l, e.reach) ||
        !tw_chain_fit_ends(ground, l->job, &l->network->reaches.items[e.reach],
                           l->kin[l->stem.items[l->stem.count - 1]].is_fed, e.junction, &l->line,
                           &chain) ||
        !tw_chain_cross(ground, l->job, &l->line) ||
        !TW_RESERVE(&ground->job, &ground->nodes, l->line.count))
        return false;
    chain.count = (uint32_t)l->line.count;
    memcpy(ground->nodes.items + chain.first, l->line.items, chain.count * sizeof(tw_node));
    ground->nodes.count += chain.count;
    return TW_PUSH(&ground->job, &ground->chains, chain) &&
           send_for_tributaries(l, (uint32_t)ground->chains.count - 1);
}

bool tw_ground_link_chains(tw_ground *ground)
{
    const tw_network *network = &ground->area->network;
    tw_job scratch = tw_job_child(&ground->job);
    linker l = {&scratch, ground, network,
                .kin = tw_network_kin(&scratch, network, begins_wider, ends_wider)};
    bool ok = l.kin && TW_RESERVE(&ground->job, &ground->nodes,
                                  network->points.count + 8 * network->reaches.count);
    for (uint32_t i = 0; ok && i < network->reaches.count; i++) {
        ok = l.kin[i].next != TW_NO_REACH || make_chain(&l, (errand){i, TW_NO_CHAIN, 0});
        while (ok && l.errands.count > 0)
            ok = make_chain(&l, l.errands.items[--l.errands.count]);
    }
    return tw_job_end_child(&scratch, &ground->job) && ok;
}
