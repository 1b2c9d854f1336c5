#include "sources/banks/flow/turns.h"

/* Up to 25 degrees, the banks lead the water round by themselves. */
static const double GENTLE_COSINE = 0.9;

/* The water makes for the middle of a fork whose arms lie within 60 degrees of that, and for the
 * largest arm of a wider one. */
static const double FORK_COSINE = 0.5;

/* The way that water takes from a junction is judged over this many widths. */
static const double DRIFT_WIDTHS = 1;

/* A reach that is shorter than it is wide only crosses open water, as between two rows of islands.
 * Its turn has begun this many widths before its end, so that little of its own heading is left,
 * and it is as quick as the water that passes through it. */
static const double CROSS_LINK_WIDTHS = 2;

enum {
    MOST_PARCELS = 16
};

/* A point this near to where the turn begins will do, as a share of the turn's length. */
static const double NEAR_SHARE = 0.25;

typedef struct {
    tw_vec heading;   /* to end on */
    double length_m;  /* before the end, where it begins; 0 if there is no turn */
    double least_mps; /* of the flow in the turn */
} turn;

static tw_vec flow_of(const tw_point *point)
{
    return (tw_vec){point->flow_x_mps, point->flow_y_mps};
}

static double carried_m3s(const tw_point *point)
{
    return (double)point->width_m * point->depth_m * tw_length(flow_of(point));
}

/* The head of the largest reach that one feeds, or NULL. */
static const tw_point *largest_below(const tw_network *network, uint32_t reach)
{
    tw_links links = tw_network_links_from(network, reach);
    const tw_point *largest = NULL;
    for (size_t i = 0; i < links.count; i++) {
        const tw_point *head = tw_reach_head(network, links.items[i].to);
        if (!largest || carried_m3s(head) > carried_m3s(largest))
            largest = head;
    }
    return largest;
}

/* Some of the water that leaves a reach. */
typedef struct {
    uint32_t reach; /* whose end it has come to */
    double share, left_m;
} parcel;

/* How the water that leaves a reach has moved, on average, when it has gone some way farther. */
static tw_vec drift_from(const tw_network *network, uint32_t reach, double length_m)
{
    parcel parcels[MOST_PARCELS] = {{reach, 1, length_m}};
    tw_vec moved = {0};
    for (size_t i = 0, count = 1; i < count; i++) {
        tw_links links = tw_network_links_from(network, parcels[i].reach);
        double total_m3s = 0;
        for (size_t k = 0; k < links.count; k++)
            total_m3s += carried_m3s(tw_reach_head(network, links.items[k].to));
        for (size_t k = 0; k < links.count && total_m3s > 0; k++) {
            const tw_point *p = tw_reach_head(network, links.items[k].to);
            parcel next = {p->reach, parcels[i].share * carried_m3s(p) / total_m3s,
                           parcels[i].left_m};
            for (; p < tw_reach_tail(network, next.reach) && next.left_m > 0; p++) {
                tw_vec step = tw_sub(p[1].at, p[0].at);
                double step_m = tw_min(tw_length(step), next.left_m);
                moved = tw_add(moved, tw_scale(tw_unit(step), next.share * step_m));
                next.left_m -= step_m;
            }
            if (next.left_m > 0 && count < MOST_PARCELS)
                parcels[count++] = next;
        }
    }
    return moved;
}

static turn turn_of(const tw_network *network, uint32_t reach, double reach_m)
{
    const tw_point *tail = tw_reach_tail(network, reach);
    const tw_point *below = largest_below(network, reach);
    if (!below)
        return (turn){0};
    double width_m = tw_max(tail->width_m, below->width_m);
    tw_vec moved = drift_from(network, reach, DRIFT_WIDTHS * width_m);
    tw_vec heading =
        tw_unit(tw_length(moved) > FORK_COSINE * DRIFT_WIDTHS * width_m ? moved : flow_of(below));
    if (tw_dot(tw_unit(flow_of(tail)), heading) > GENTLE_COSINE)
        return (turn){0};
    double own_m = tw_min(tail->width_m, tw_reach_head(network, reach)->width_m);
    if (reach_m < own_m)
        return (turn){heading, CROSS_LINK_WIDTHS * own_m, tw_length(flow_of(below))};
    return (turn){heading, tw_min(width_m / 2, reach_m), 0};
}

static tw_point point_between(const tw_point *a, double along)
{
    tw_point point = *a;
    point.at = tw_network_round(tw_lerp(a[0].at, a[1].at, along));
    point.width_m = (float)tw_mix(a[0].width_m, a[1].width_m, along);
    point.depth_m = (float)tw_mix(a[0].depth_m, a[1].depth_m, along);
    point.discharge_m3s = (float)tw_mix(a[0].discharge_m3s, a[1].discharge_m3s, along);
    point.flow_x_mps = (float)tw_mix(a[0].flow_x_mps, a[1].flow_x_mps, along);
    point.flow_y_mps = (float)tw_mix(a[0].flow_y_mps, a[1].flow_y_mps, along);
    point.blend = (float)tw_mix(a[0].blend, a[1].blend, along);
    return point;
}

/* A point that is `left_m` from the end of its reach, with the flow that a turn gives it. */
static tw_point turned(tw_point point, turn t, double left_m)
{
    if (t.length_m == 0 || left_m >= t.length_m)
        return point;
    tw_vec between = tw_unit(tw_lerp(t.heading, tw_unit(flow_of(&point)), left_m / t.length_m));
    tw_vec flow_mps = tw_scale(tw_length(between) > 0 ? between : t.heading,
                               tw_max(tw_length(flow_of(&point)), t.least_mps));
    point.flow_x_mps = (float)flow_mps.x;
    point.flow_y_mps = (float)flow_mps.y;
    return point;
}

/* Copies a reach's points to the end of `made`, and notes where each went. */
static void copy_reach(const tw_network *network, uint32_t index, tw_network *made,
                       uint32_t *moved_to)
{
    const tw_reach *reach = &network->reaches.items[index];
    const tw_point *points = tw_reach_head(network, index);
    double left_m = tw_points_length_m(points, reach->count);
    turn t = turn_of(network, index, left_m);
    assert(made->points.items);
    double near_m = tw_max(NEAR_SHARE * t.length_m, 0.01);
    for (uint32_t i = 0; i < reach->count; i++) {
        moved_to[reach->first + i] = (uint32_t)made->points.count;
        made->points.items[made->points.count++] = turned(points[i], t, left_m);
        double step_m = i + 1 < reach->count ? tw_distance(points[i].at, points[i + 1].at) : 0;
        double ahead_m = left_m - t.length_m;
        if (ahead_m > near_m && ahead_m < step_m - near_m)
            made->points.items[made->points.count++] = point_between(&points[i], ahead_m / step_m);
        left_m -= step_m;
    }
}

bool tw_turn_into_junctions(tw_job *job, tw_network *network, tw_flow_node *nodes,
                            size_t node_count)
{
    tw_network made = {0};
    uint32_t *moved_to = TW_NEW(job, uint32_t, network->points.count);
    if (!moved_to || !TW_RESERVE(job, &made.points, network->points.count + network->reaches.count))
        return false;
    for (uint32_t i = 0; i < network->reaches.count; i++)
        copy_reach(network, i, &made, moved_to);
    for (size_t i = 0; i < network->reaches.count; i++) {
        tw_reach *reach = &network->reaches.items[i];
        uint32_t last = moved_to[reach->first + reach->count - 1];
        reach->first = moved_to[reach->first];
        reach->count = last - reach->first + 1;
    }
    for (size_t i = 0; i < node_count; i++)
        if (nodes[i].point != TW_NO_POINT)
            nodes[i].point = moved_to[nodes[i].point];
    tw_release(job, network->points.items);
    tw_release(job, moved_to);
    network->points = made.points;
    return true;
}
