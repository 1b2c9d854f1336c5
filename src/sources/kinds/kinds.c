/* Four steps. First, how wide may a river be at each node? Second, what is wider is still water,
 * and so is what opens on to that. Third, each part that is left is judged whole: it is a river, or
 * an arm of the still water. Last, still water is lake or sea. */
#include "sources/kinds/teller.h"

/* A mask breaks a river at each bridge, for no more than this. */
static const double BRIDGE_M = 70;

static bool points_at(const tw_axis *axis, uint32_t tip, uint32_t other)
{
    const tw_axis_node *nodes = axis->nodes.items;
    tw_vec heading = tw_sub(nodes[tip].at, nodes[*tw_axis_neighbours(axis, tip)].at);
    return tw_dot(tw_unit(heading), tw_unit(tw_sub(nodes[other].at, nodes[tip].at))) > 0.7;
}

uint32_t tw_axis_across_bridge(const tw_axis *axis, uint32_t node)
{
    const tw_axis_node *tip = &axis->nodes.items[node];
    if (tw_axis_degree(axis, node) != 1)
        return node;
    double reach_m = 1.5 * tip->radius_m + BRIDGE_M;
    tw_box_search search;
    tw_axis_search(axis, tip->at, reach_m, &search);
    for (uint32_t k; tw_box_search_next(&search, &k);) {
        const tw_axis_node *other = &axis->nodes.items[k];
        if (k != node && tw_axis_degree(axis, k) == 1 && other->radius_m < 1.6 * tip->radius_m &&
            tip->radius_m < 1.6 * other->radius_m &&
            tw_distance(tip->at, other->at) - other->radius_m <= reach_m &&
            points_at(axis, node, k) && points_at(axis, k, node))
            return k;
    }
    return node;
}

static bool measure_to_sea(teller *t)
{
    for (uint32_t n = 0; n < t->count; n++) {
        if (t->nodes[n].kind != TW_SEA)
            continue;
        t->nodes[n].to_sea_m = 0;
        if (!tw_heap_push(t->job, &t->heap, tw_key_of_float(0), n))
            return false;
    }
    for (uint32_t key; t->heap.count > 0;) {
        uint32_t n = tw_heap_pop(&t->heap, &key);
        FOR_NEIGHBOURS (next, t, n) {
            float to_sea_m = t->nodes[n].to_sea_m + (float)link_m(t, n, next);
            if (to_sea_m >= t->nodes[next].to_sea_m)
                continue;
            t->nodes[next].to_sea_m = to_sea_m;
            if (!tw_heap_push(t->job, &t->heap, tw_key_of_float(to_sea_m), next))
                return false;
        }
    }
    return true;
}

bool tw_axis_tell_kinds(tw_job *job, const tw_kind_evidence *evidence, tw_axis *axis)
{
    tw_job scratch = tw_job_child(job);
    uint32_t count = (uint32_t)axis->nodes.count;
    teller t = {.job = &scratch,
                .axis = axis,
                .nodes = axis->nodes.items,
                .count = count,
                .marks = evidence->marks,
                .is_surveyed = evidence->is_surveyed,
                .facts = TW_NEW(&scratch, facts, count),
                .group = TW_NEW(&scratch, uint32_t, count),
                .part_of = TW_NEW(&scratch, uint32_t, count)};
    bool ok = t.facts && t.group && t.part_of;
    for (uint32_t n = 0; ok && n < count; n++) {
        t.body_count = (uint32_t)tw_max(t.body_count, t.nodes[n].body + 1);
        t.facts[n].across = tw_axis_across_bridge(axis, n);
    }
    ok = ok && tw_limits_find(&t, evidence->drawn) && tw_still_water_find(&t) &&
         tw_channels_judge(&t) && tw_still_water_name(&t) && measure_to_sea(&t);
    return tw_job_end_child(&scratch, job) && ok;
}
