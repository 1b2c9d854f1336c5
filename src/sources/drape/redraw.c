/* Giving the network its new lines. A point takes its width, depth and blend from as far along the
 * drawn reach as it lies along the new one. */
#include "sources/drape/draper.h"

/* Points lie about as close as the heights do, so that falls show, but no closer than this. */
static const double LEAST_STEP_CELLS = 0.25, LEAST_STEP_M = 10;

typedef TW_LIST(tw_point) point_list;

static bool add_points(const tw_draper *d, tw_job *keeper, const tw_waypoint *a, point_list *points)
{
    double step_m =
        tw_max(d->terrain->grid.texel_m, tw_max(LEAST_STEP_CELLS * d->cell_m, LEAST_STEP_M));
    double length_m = tw_distance(a[0].at, a[1].at);
    if (tw_box_holds(d->area, a->at))
        tw_length_stat_add(&d->draped->moved, a->moved_m, length_m);
    int pieces = (int)tw_max(round(length_m / step_m), 1);
    for (int i = 0; i < pieces; i++) {
        tw_vec at = tw_lerp(a[0].at, a[1].at, (double)i / pieces);
        if (!TW_PUSH(keeper, points, (tw_point){.at = tw_network_round(at)}))
            return false;
    }
    return true;
}

static bool add_line(const tw_draper *d, tw_job *keeper, const tw_stem_reach *member,
                     point_list *points)
{
    const tw_stem *stem = &d->stems.items[member->stem];
    bool is_last = member == &d->members.items[stem->first + stem->count - 1];
    uint32_t last = is_last ? stem->end : member[1].waypoint;
    for (uint32_t i = member->waypoint; i < last; i++)
        if (!add_points(d, keeper, &d->waypoints.items[i], points))
            return false;
    return TW_PUSH(keeper, points, (tw_point){.at = tw_network_round(d->waypoints.items[last].at)});
}

/* The head that a branch leaves from has moved. Its first reach bends to follow. */
static void follow_twin(tw_vec head, tw_point *points, uint32_t count)
{
    tw_vec shift = tw_sub(head, points->at);
    for (uint32_t i = 0; i + 1 < count; i++)
        points[i].at =
            tw_network_round(tw_add(points[i].at, tw_scale(shift, tw_smoothstep(count - 1, 0, i))));
}

static void copy_drawn_values(const tw_point *drawn, uint32_t drawn_count, tw_point *points,
                              uint32_t count)
{
    double scale = tw_points_length_m(drawn, drawn_count) / tw_points_length_m(points, count);
    double along_m = 0;
    const tw_point *a = drawn;
    for (uint32_t i = 0; i < count; i++) {
        along_m += i > 0 ? scale * tw_distance(points[i - 1].at, points[i].at) : 0;
        for (; a + 2 < drawn + drawn_count && along_m > tw_distance(a[0].at, a[1].at); a++)
            along_m -= tw_distance(a[0].at, a[1].at);
        double t = fmin(along_m / tw_distance(a[0].at, a[1].at), 1);
        tw_vec at = points[i].at;
        points[i] = *a;
        points[i].at = at;
        points[i].width_m = (float)tw_mix(a[0].width_m, a[1].width_m, t);
        points[i].blend = (float)tw_mix(a[0].blend, a[1].blend, t);
    }
}

static void finish_reach(const tw_draper *d, tw_reach *reach, tw_point *points, uint32_t count)
{
    copy_drawn_values(&d->network->points.items[reach->first], reach->count, points, count);
    for (uint32_t i = 0; i < count; i++) {
        tw_vec drawn_flow = {points[i].flow_x_mps, points[i].flow_y_mps};
        tw_points_set_flow(points, count, i, tw_length(drawn_flow));
        reach->in_area |= tw_box_holds(d->area, points[i].at);
        if (tw_draper_water_at(d, points[i].at) == TW_IN_SEA)
            points[i].blend = 1;
    }
}

bool tw_draper_redraw(tw_draper *d, tw_job *keeper)
{
    tw_network *network = d->network;
    point_list points = {0};
    for (size_t i = 0; i < network->reaches.count; i++) {
        const tw_stem_reach *member = &d->members.items[d->member_of[i]];
        uint32_t first = (uint32_t)points.count;
        if (!add_line(d, keeper, member, &points))
            return false;
        uint32_t count = (uint32_t)points.count - first;
        if (member->twin != TW_NO_REACH) {
            uint32_t head = d->members.items[d->member_of[member->twin]].waypoint;
            follow_twin(tw_network_round(d->waypoints.items[head].at), &points.items[first], count);
        }
        finish_reach(d, &network->reaches.items[i], &points.items[first], count);
        network->reaches.items[i].first = first;
        network->reaches.items[i].count = count;
    }
    tw_release(keeper, network->points.items);
    network->points.items = points.items;
    network->points.count = points.count;
    network->points.capacity = points.capacity;
    return true;
}
