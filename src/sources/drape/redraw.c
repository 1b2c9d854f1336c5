/* Giving the network its new lines. A point takes its width, depth and blend from as far along the
 * drawn reach as it lies along the new one, counting from the points that are pinned. */
#include "sources/drape/draper.h"

/* Points lie about as close as the heights do, so that falls show, but no closer than this. */
static const double LEAST_STEP_CELLS = 0.25, LEAST_STEP_M = 10;

typedef TW_LIST(tw_point) point_list;

/* A new point that is one of the drawn ones. Each is counted from its reach's first. */
typedef struct {
    uint32_t point, drawn;
} anchor;

typedef struct {
    tw_draper *d;
    tw_job *keeper;
    point_list points;
    TW_LIST(anchor) anchors; /* of the reach in hand, between its ends */
} redrawer;

static bool add_point(redrawer *r, tw_vec at, double drawn_m)
{
    return TW_PUSH(r->keeper, &r->points, (tw_point){.at = tw_network_round(at)}) &&
           TW_PUSH(r->d->job, &r->d->drawn_m, (float)drawn_m);
}

static bool add_points(redrawer *r, const tw_waypoint *a, double head_m)
{
    const tw_draper *d = r->d;
    double step_m =
        tw_max(d->terrain->grid.texel_m, tw_max(LEAST_STEP_CELLS * d->cell_m, LEAST_STEP_M));
    double length_m = tw_distance(a[0].at, a[1].at);
    if (tw_box_holds(d->area, a->at))
        tw_length_stat_add(&d->draped->moved, a->moved_m, length_m);
    int pieces = (int)tw_max(round(length_m / step_m), 1);
    for (int i = 0; i < pieces; i++) {
        double t = (double)i / pieces;
        if (!add_point(r, tw_lerp(a[0].at, a[1].at, t),
                       tw_mix(a[0].drawn_m, a[1].drawn_m, t) - head_m))
            return false;
    }
    return true;
}

static bool add_line(redrawer *r, const tw_stem_reach *member)
{
    const tw_draper *d = r->d;
    const tw_stem *stem = &d->stems.items[member->stem];
    const tw_reach *reach = &d->network->reaches.items[member->reach];
    bool is_last = member == &d->members.items[stem->first + stem->count - 1];
    uint32_t last = is_last ? stem->end : member[1].waypoint;
    size_t first = r->points.count;
    r->anchors.count = 0;
    for (uint32_t i = member->waypoint; i < last; i++) {
        const tw_waypoint *a = &d->waypoints.items[i];
        bool is_anchor = i > member->waypoint && a->pin > reach->first &&
                         a->pin < reach->first + reach->count - 1;
        anchor here = {(uint32_t)(r->points.count - first), a->pin - reach->first};
        if ((is_anchor && !TW_PUSH(d->job, &r->anchors, here)) ||
            !add_points(r, a, member->drawn_m))
            return false;
    }
    const tw_waypoint *end = &d->waypoints.items[last];
    return add_point(r, end->at, end->drawn_m - member->drawn_m);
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

static void finish_reach(const redrawer *r, tw_reach *reach, tw_point *points, uint32_t count)
{
    const tw_draper *d = r->d;
    const tw_point *drawn = &d->network->points.items[reach->first];
    anchor from = {0, 0};
    for (size_t i = 0; i <= r->anchors.count; i++) {
        anchor to =
            i < r->anchors.count ? r->anchors.items[i] : (anchor){count - 1, reach->count - 1};
        copy_drawn_values(drawn + from.drawn, to.drawn - from.drawn + 1, points + from.point,
                          to.point - from.point + 1);
        from = to;
    }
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
    redrawer r = {d, .keeper = keeper};
    for (size_t i = 0; i < network->reaches.count; i++) {
        const tw_stem_reach *member = &d->members.items[d->member_of[i]];
        uint32_t first = (uint32_t)r.points.count;
        if (!add_line(&r, member))
            return false;
        uint32_t count = (uint32_t)r.points.count - first;
        if (member->twin != TW_NO_REACH) {
            uint32_t head = d->members.items[d->member_of[member->twin]].waypoint;
            follow_twin(tw_network_round(d->waypoints.items[head].at), &r.points.items[first],
                        count);
        }
        finish_reach(&r, &network->reaches.items[i], &r.points.items[first], count);
        network->reaches.items[i].first = first;
        network->reaches.items[i].count = count;
    }
    tw_release(keeper, network->points.items);
    network->points.items = r.points.items;
    network->points.count = r.points.count;
    network->points.capacity = r.points.capacity;
    return true;
}
