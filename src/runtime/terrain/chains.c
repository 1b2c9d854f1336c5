/* Linking reaches into chains, which follow the wider branch at each junction. */
#include "runtime/terrain/ground.h"

#include <string.h>

/* Points nearer than this give no direction. */
static const double LEAST_STEP_M = 0.05;

typedef struct {
    uint32_t below;   /* the widest reach that it flows into */
    uint32_t above;   /* the widest of those whose `below` it is */
    uint32_t sibling; /* the next of those, counting from the `above` of the reach below */
    bool has_source;  /* it begins in other water */
} kin;

/* A chain to be made, by its last reach. */
typedef struct {
    uint32_t reach, host, junction;
} errand;

typedef struct {
    tw_job *job;
    tw_ground *ground;
    const tw_network *network;
    kin *kin;
    TW_LIST(errand) errands;
    tw_indices stem; /* the reaches of the chain in hand, from its last */
    tw_nodes line;
} linker;

static float width_at_end(const tw_network *network, uint32_t index, bool at_head)
{
    const tw_reach *reach = &network->reaches.items[index];
    return network->points.items[reach->first + (at_head ? 0 : reach->count - 1)].width_m;
}

static void add_branch(const linker *l, uint32_t index)
{
    uint32_t *link = &l->kin[l->kin[index].below].above;
    if (*link != TW_NO_REACH &&
        width_at_end(l->network, *link, false) >= width_at_end(l->network, index, false))
        link = &l->kin[*link].sibling;
    l->kin[index].sibling = *link;
    *link = index;
}

static void find_kin(const linker *l)
{
    const tw_network *network = l->network;
    for (size_t i = 0; i < network->reaches.count; i++)
        l->kin[i] = (kin){TW_NO_REACH, TW_NO_REACH, TW_NO_REACH, false};
    for (size_t i = 0; i < network->links.count; i++) {
        tw_link link = network->links.items[i];
        uint32_t *below = &l->kin[link.from].below;
        l->kin[link.to].has_source = true;
        if (*below == TW_NO_REACH ||
            width_at_end(network, link.to, true) > width_at_end(network, *below, true))
            *below = link.to;
    }
    for (uint32_t i = 0; i < network->reaches.count; i++)
        if (l->kin[i].below != TW_NO_REACH)
            add_branch(l, i);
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
    for (uint32_t i = last; i != TW_NO_REACH; i = l->kin[i].above)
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
        tw_vec at = l->network->points.items[l->network->reaches.items[l->stem.items[i]].first].at;
        while (junction + 1 < chain->first + chain->count &&
               tw_distance(nodes[junction].at, at) >= LEAST_STEP_M)
            junction++;
        for (uint32_t k = l->kin[l->stem.items[i + 1]].sibling; k != TW_NO_REACH;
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
        !tw_chain_settle(ground, l->job, &l->network->reaches.items[e.reach],
                         l->kin[l->stem.items[l->stem.count - 1]].has_source, e.junction, &l->line,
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
    linker l = {&scratch, ground, network, .kin = TW_NEW(&scratch, kin, network->reaches.count)};
    bool ok = l.kin && TW_RESERVE(&ground->job, &ground->nodes,
                                  network->points.count + 8 * network->reaches.count);
    if (ok)
        find_kin(&l);
    for (uint32_t i = 0; ok && i < network->reaches.count; i++) {
        ok = l.kin[i].below != TW_NO_REACH || make_chain(&l, (errand){i, TW_NO_CHAIN, 0});
        while (ok && l.errands.count > 0)
            ok = make_chain(&l, l.errands.items[--l.errands.count]);
    }
    return tw_job_end_child(&scratch, &ground->job) && ok;
}
