#include "sources/banks/flow/drawn.h"

#include "runtime/network/topology.h"

/* A line that stops short in water that is somewhere this many times as wide has to drain into it.
 * So it is lifted, by this much for each time that the water is as wide again; and once at least
 * if it only runs into the side of that water. */
static const double MINOR_WIDTHS = 3, LIFT_M = 500e3;

/* For the last point of a reach that flows into no other. `widest_m` is by body, of its rivers. */
static void measure_end(const tw_axis *axis, const float *widest_m, const tw_reach *reach,
                        tw_drawn_flow *drawn)
{
    uint32_t tail = reach->first + reach->count - 1;
    const tw_point *end = &drawn->network->points.items[tail];
    uint32_t index = tw_axis_nearest(axis, end->at, 0);
    const tw_axis_node *node = index == TW_NO_NODE ? NULL : &axis->nodes.items[index];
    bool is_in_river = node && node->kind == TW_RIVER;
    if (reach->end == TW_END_SEA && (end->blend == 1 || !is_in_river))
        return;
    drawn->potential_m[tail] =
        node && isfinite(node->to_sea_m) ? node->to_sea_m : TW_FAR_FROM_SEA_M;
    drawn->wants[tail] =
        reach->end == TW_END_LAKE && !is_in_river ? TW_WANTS_NOTHING : TW_WANTS_OUTLET;
    if (is_in_river && !node->is_open && reach->end != TW_END_EDGE) {
        double times = widest_m[node->body] / (MINOR_WIDTHS * tw_max(reach->width_m, 1));
        bool is_beside_axis = drawn->point_of[index] == TW_NO_POINT;
        drawn->potential_m[tail] += LIFT_M * tw_max(times - 1, is_beside_axis);
    }
}

static bool measure_points(tw_job *job, const tw_axis *axis, const float *widest_m,
                           tw_drawn_flow *drawn)
{
    const tw_network *network = drawn->network;
    tw_indices sorted;
    if (!tw_network_sort_downstream(job, network, &sorted))
        return false;
    const tw_reach *reaches = network->reaches.items;
    const tw_point *points = network->points.items;
    double *potential_m = drawn->potential_m;
    for (size_t i = sorted.count; i-- > 0;) {
        const tw_reach *reach = &reaches[sorted.items[i]];
        uint32_t tail = reach->first + reach->count - 1;
        tw_links links = tw_network_links_from(network, sorted.items[i]);
        for (size_t k = 0; k < links.count; k++)
            potential_m[tail] =
                tw_max(potential_m[tail], potential_m[reaches[links.items[k].to].first]);
        for (size_t k = 0; k < links.count; k++) {
            potential_m[reaches[links.items[k].to].first] = potential_m[tail];
            drawn->wants[reaches[links.items[k].to].first] = TW_WANTS_NOTHING;
        }
        if (links.count == 0)
            measure_end(axis, widest_m, reach, drawn);
        for (uint32_t p = tail; p-- > reach->first;)
            potential_m[p] =
                potential_m[p + 1] +
                (points[p].blend < 1 ? tw_distance(points[p].at, points[p + 1].at) : 0);
        drawn->wants[reach->first] = TW_WANTS_SOURCE;
    }
    return true;
}

/* A line's loose end may lie a little past the point at its last node. What carries the line on
 * must begin at the very end, or it would leave a stub. */
static uint32_t point_or_loose_end(const tw_drawn_flow *drawn, const tw_axis_node *node,
                                   uint32_t point)
{
    const tw_point *points = drawn->network->points.items;
    const tw_reach *reach = &drawn->network->reaches.items[points[point].reach];
    uint32_t tail = reach->first + reach->count - 1;
    bool is_at_end = drawn->wants[tail] == TW_WANTS_OUTLET &&
                     drawn->potential_m[point] - drawn->potential_m[tail] < node->radius_m &&
                     tw_distance(node->at, points[tail].at) < node->radius_m;
    return is_at_end ? tail : point;
}

bool tw_drawn_flow_measure(tw_job *job, const tw_waters *waters, const tw_network *network,
                           const uint32_t *point_of, tw_drawn_flow *drawn)
{
    const tw_axis *axis = &waters->axis;
    const tw_axis_node *nodes = axis->nodes.items;
    *drawn = (tw_drawn_flow){.network = network,
                             .point_of = TW_NEW(job, uint32_t, axis->nodes.count),
                             .potential_m = TW_NEW(job, double, network->points.count),
                             .wants = TW_NEW(job, uint8_t, network->points.count),
                             .is_on_axis = TW_NEW(job, bool, network->points.count)};
    float *widest_m = TW_NEW(job, float, waters->shores.rings.count);
    if (!drawn->point_of || !drawn->potential_m || !drawn->wants || !drawn->is_on_axis || !widest_m)
        return false;
    for (size_t i = 0; i < axis->nodes.count; i++) {
        drawn->point_of[i] = point_of[i];
        if (nodes[i].kind == TW_RIVER)
            widest_m[nodes[i].body] = fmaxf(widest_m[nodes[i].body], 2 * nodes[i].radius_m);
    }
    if (!measure_points(job, axis, widest_m, drawn))
        return false;
    for (size_t i = 0; i < axis->nodes.count; i++) {
        if (point_of[i] == TW_NO_POINT)
            continue;
        drawn->point_of[i] = point_or_loose_end(drawn, &nodes[i], point_of[i]);
        drawn->is_on_axis[drawn->point_of[i]] = true;
    }
    return true;
}
