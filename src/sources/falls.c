/* A fall is an unbroken run of steep segments that drops far enough. */
#include "sources/falls.h"

typedef struct {
    tw_job *job;
    tw_network *network;
    double least_slope, least_drop_m, near_m;
    bool *leaves_lake; /* by reach */
} finder;

static double length_between(const tw_point *points, uint32_t from, uint32_t to, double limit_m)
{
    double length_m = 0;
    for (uint32_t i = from; i < to && length_m <= limit_m; i++)
        length_m += tw_distance(points[i].at, points[i + 1].at);
    return length_m;
}

/* It hangs if the river that it joins is more than twice its size. */
static bool is_tributary(const tw_network *network, uint32_t index, const tw_point *end)
{
    tw_links links = tw_network_links_from(network, index);
    if (links.count == 0)
        return false;
    const tw_point *host = tw_reach_head(network, links.items->to);
    return host->discharge_m3s > 0 ? host->discharge_m3s > 2 * end->discharge_m3s
                                   : host->width_m > M_SQRT2 * end->width_m;
}

static tw_fall_cause cause_of(const finder *f, const tw_fall *fall)
{
    const tw_reach *reach = &f->network->reaches.items[fall->reach];
    const tw_point *points = &f->network->points.items[reach->first];
    bool near_end = length_between(points, fall->foot, reach->count - 1, f->near_m) <= f->near_m;
    if (near_end && reach->end == TW_END_SEA)
        return TW_FALL_SEA_CLIFF;
    if (f->leaves_lake[fall->reach] && length_between(points, 0, fall->lip, f->near_m) <= f->near_m)
        return TW_FALL_LAKE_OUTLET;
    if (near_end && is_tributary(f->network, fall->reach, &points[reach->count - 1]))
        return TW_FALL_HANGING_TRIBUTARY;
    return TW_FALL_STEP;
}

static bool is_steep(const finder *f, const tw_point *a)
{
    return a[0].height_m - a[1].height_m > f->least_slope * tw_distance(a[0].at, a[1].at);
}

static bool find_in_reach(const finder *f, uint32_t index)
{
    const tw_reach *reach = &f->network->reaches.items[index];
    const tw_point *points = &f->network->points.items[reach->first];
    for (tw_fall fall = {index, 0, 0, 0}; fall.lip + 1 < reach->count; fall.lip = fall.foot + 1) {
        for (fall.foot = fall.lip; fall.foot + 1 < reach->count && is_steep(f, &points[fall.foot]);)
            fall.foot++;
        if (fall.foot == fall.lip ||
            points[fall.lip].height_m - points[fall.foot].height_m < f->least_drop_m)
            continue;
        fall.cause = cause_of(f, &fall);
        if (!TW_PUSH(f->job, &f->network->falls, fall))
            return false;
    }
    return true;
}

bool tw_network_find_falls(tw_job *job, tw_network *network, const tw_trace_rules *rules,
                           double near_m)
{
    finder f = {job,
                network,
                tan(rules->fall_slope_deg * TW_RADIANS_PER_DEGREE),
                rules->fall_drop_m,
                near_m,
                TW_NEW(job, bool, network->reaches.count)};
    bool ok = f.leaves_lake != NULL;
    for (size_t i = 0; ok && i < network->lakes.count; i++)
        if (network->lakes.items[i].outflow != TW_NO_REACH)
            f.leaves_lake[network->lakes.items[i].outflow] = true;
    network->falls.count = 0;
    for (uint32_t i = 0; ok && i < network->reaches.count; i++)
        ok = find_in_reach(&f, i);
    return ok;
}
