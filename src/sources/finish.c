#include "sources/finish.h"

#include "sources/hydraulics.h"

/* A river takes on the sea's look over this many of its own widths. */
static const double BLEND_WIDTHS = 8;

/* In a network with no discharge anywhere, 0 means that it isn't known, and not that it is dry. */
static void set_flow(tw_point *points, uint32_t count, bool has_discharge)
{
    for (uint32_t i = 0; i < count; i++) {
        const tw_point *p = &points[i];
        double section_m2 = tw_max((double)p->width_m * p->depth_m, 1e-6);
        double speed_mps = has_discharge ? p->discharge_m3s / section_m2
                                         : tw_usual_speed_mps(tw_usual_discharge_m3s(p->width_m));
        tw_points_set_flow(points, count, i,
                           tw_clamp(speed_mps, TW_MIN_SPEED_MPS, TW_MAX_SPEED_MPS));
    }
}

/* The last point lies offshore, and the one before it on the shore. */
static void blend_into_sea(tw_point *points, uint32_t count)
{
    double to_sea_m = 0;
    points[count - 1].blend = 1;
    for (uint32_t i = count - 1; i-- > 0;) {
        points[i].blend = (float)tw_max(1 - to_sea_m / (BLEND_WIDTHS * points[i].width_m), 0);
        to_sea_m += tw_distance(points[i].at, points[i - (i > 0)].at);
    }
}

/* Rounding leaves some zeros negative. A table can't say so, and must give back the same bytes. */
static void unsign_zeros(tw_network *network)
{
    for (size_t i = 0; i < network->points.count; i++) {
        tw_point *p = &network->points.items[i];
        p->at = tw_add(p->at, (tw_vec){0, 0});
        p->height_m += 0.0F;
    }
    for (size_t i = 0; i < network->shores.points.count; i++)
        network->shores.points.items[i] = tw_add(network->shores.points.items[i], (tw_vec){0, 0});
    for (size_t i = 0; i < network->lakes.count; i++)
        network->lakes.items[i].level_m += 0.0F;
    network->sea_level_m += 0.0F;
}

/* Its one outline decides a lake's area too. */
static void measure_lake(const tw_rings *shores, tw_lake *lake)
{
    double area_m2 = 0;
    for (uint32_t i = 0; i < lake->ring_count; i++)
        area_m2 += tw_ring_area_m2(shores, shores->rings.items[lake->first_ring + i]);
    lake->area_m2 = round(area_m2 * 100) / 100;
}

bool tw_network_finish(tw_job *job, tw_network *network)
{
    unsign_zeros(network);
    for (size_t i = 0; i < network->lakes.count; i++)
        measure_lake(&network->shores, &network->lakes.items[i]);
    bool has_discharge = false;
    for (size_t i = 0; i < network->points.count && !has_discharge; i++)
        has_discharge = network->points.items[i].discharge_m3s > 0;
    network->mouths.count = 0;
    for (uint32_t i = 0; i < network->reaches.count; i++) {
        tw_reach *reach = &network->reaches.items[i];
        tw_point *points = &network->points.items[reach->first];
        const tw_point *end = &points[reach->count - 1];
        reach->width_m = end->width_m;
        reach->discharge_m3s = end->discharge_m3s;
        reach->in_area = true;
        set_flow(points, reach->count, has_discharge);
        bool reaches_sea = reach->end == TW_END_SEA;
        if (reaches_sea)
            blend_into_sea(points, reach->count);
        if ((reaches_sea || reach->end == TW_END_STRANDED) &&
            !TW_PUSH(job, &network->mouths, (tw_mouth){end->at, 0, i, reaches_sea}))
            return false;
    }
    return true;
}
