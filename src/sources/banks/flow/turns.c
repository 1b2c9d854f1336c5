#include "sources/banks/flow/turns.h"

/* Up to 25 degrees, the banks lead the water round by themselves. */
static const double GENTLE_COSINE = 0.9;

/* The water makes for the middle of a fork whose arms lie within 60 degrees of that, and for the
 * largest arm of a wider one. */
static const double FORK_COSINE = 0.5;

/* A point this near to where the turn begins will do, as a share of the turn's length. */
static const double NEAR_SHARE = 0.25;

typedef struct {
    tw_vec heading;  /* to end on */
    double length_m; /* before the end, where it begins; 0 if there is no turn */
} turn;

static tw_vec flow_of(const tw_point *point)
{
    return (tw_vec){point->flow_x_mps, point->flow_y_mps};
}

static turn turn_of(const tw_network *network, uint32_t reach)
{
    tw_links links = tw_network_links_from(network, reach);
    const tw_point *tail = tw_reach_tail(network, reach);
    const tw_point *largest = NULL;
    tw_vec sum = {0};
    double total = 0;
    for (size_t i = 0; i < links.count; i++) {
        const tw_point *head = tw_reach_head(network, links.items[i].to);
        double weight = head->width_m * head->depth_m * tw_length(flow_of(head));
        sum = tw_add(sum, tw_scale(tw_unit(flow_of(head)), weight));
        total += weight;
        if (!largest || head->discharge_m3s > largest->discharge_m3s)
            largest = head;
    }
    if (!largest)
        return (turn){0};
    tw_vec heading = tw_unit(tw_length(sum) > FORK_COSINE * total ? sum : flow_of(largest));
    if (tw_dot(tw_unit(flow_of(tail)), heading) > GENTLE_COSINE)
        return (turn){0};
    return (turn){heading, tw_max(tail->width_m, largest->width_m) / 2};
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

/* Turns a point's flow that share of the way to a heading, at the same speed. */
static tw_point turned(tw_point point, tw_vec heading, double share)
{
    tw_vec between = tw_unit(tw_lerp(tw_unit(flow_of(&point)), heading, share));
    tw_vec flow_mps =
        tw_scale(tw_length(between) > 0 ? between : heading, tw_length(flow_of(&point)));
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
    turn t = turn_of(network, index);
    double left_m = tw_points_length_m(points, reach->count);
    t.length_m = tw_min(t.length_m, left_m); /* the head leads out of its own junction */
    double near_m = tw_max(NEAR_SHARE * t.length_m, 0.01);
    for (uint32_t i = 0; i < reach->count; i++) {
        moved_to[reach->first + i] = (uint32_t)made->points.count;
        bool is_turning = t.length_m > 0 && left_m < t.length_m;
        made->points.items[made->points.count++] =
            is_turning ? turned(points[i], t.heading, 1 - left_m / t.length_m) : points[i];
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
