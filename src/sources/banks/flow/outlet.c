#include "sources/banks/flow/outlet.h"

/* Each of these counts as much as heading straight for the sea. Heights err by a few metres, and a
 * river may be twice as wide at one place as at the next. */
static const double TELLING_DROP_M = 3, TELLING_WIDENING = 3;

/* Branches are half believed once their water would fill this many widths of the channel. */
static const double TELLING_BRANCH_WIDTHS = 5;

static bool is_coast(const tw_waters *waters, size_t edge)
{
    return waters->kinds[edge] == TW_SEA && !waters->is_cut[edge];
}

bool tw_evidence_gather(tw_job *job, const tw_waters *waters, const tw_terrain *terrain,
                        tw_evidence *evidence)
{
    *evidence = (tw_evidence){.axis = &waters->axis, .terrain = terrain};
    size_t total = 0;
    for (size_t i = 0; i < waters->shores.points.count; i++)
        total += is_coast(waters, i);
    size_t stride = total / TW_SEA_MARKS + 1;
    for (size_t i = 0, seen = 0; i < waters->shores.points.count; i++)
        if (is_coast(waters, i) && seen++ % stride == 0)
            evidence->coast[evidence->coast_count++] = waters->shores.points.items[i];
    evidence->is_seen = TW_NEW(job, bool, waters->axis.nodes.count);
    return evidence->is_seen != NULL;
}

static double to_coast_m(const tw_evidence *evidence, tw_vec p)
{
    double least_m = INFINITY;
    for (size_t i = 0; i < evidence->coast_count; i++)
        least_m = tw_min(least_m, tw_distance(p, evidence->coast[i]));
    return least_m;
}

/* Sums for the least-squares line through some values along a path. */
typedef struct {
    double weight, x, y, xx, xy;
    double first_x, last_x;
} trend;

static void trend_add(trend *t, double x, double y, double weight)
{
    t->first_x = t->weight > 0 ? t->first_x : x;
    t->last_x = x;
    t->weight += weight;
    t->x += weight * x;
    t->y += weight * y;
    t->xx += weight * x * x;
    t->xy += weight * x * y;
}

/* How far that line rises from the first value to the last. */
static double trend_rise(const trend *t)
{
    if (t->last_x <= t->first_x)
        return 0;
    double slope = (t->weight * t->xy - t->x * t->y) / (t->weight * t->xx - t->x * t->x);
    return slope * (t->last_x - t->first_x);
}

/* Along a path, over a few widths either side of one of its nodes. */
static tw_vec heading_at(const tw_axis_node *nodes, const uint32_t *path, size_t count, size_t at)
{
    const tw_axis_node *node = &nodes[path[at]];
    size_t from = at;
    size_t to = at;
    while (from > 0 && tw_distance(nodes[path[from]].at, node->at) < 10 * node->radius_m)
        from--;
    while (to + 1 < count && tw_distance(nodes[path[to]].at, node->at) < 10 * node->radius_m)
        to++;
    return tw_unit(tw_sub(nodes[path[to]].at, nodes[path[from]].at));
}

/* A tributary comes from upstream of where it joins. `score` is up to 1 if the path's branches
 * trail behind it, and down to -1 if they lie ahead. */
static bool weigh_branches(tw_job *job, tw_evidence *evidence, const uint32_t *path, size_t count,
                           double *score)
{
    const tw_axis *axis = evidence->axis;
    const tw_axis_node *nodes = axis->nodes.items;
    double width_m = 0;
    for (size_t i = 0; i < count; i++) {
        evidence->is_seen[path[i]] = true;
        width_m += 2.0 * nodes[path[i]].radius_m / (double)count;
    }
    /* Breadth first from all of the path, so that the two halves of a side arm cancel. */
    typedef struct {
        uint32_t node, fork; /* the fork is a place on the path */
        tw_vec heading;
    } visit;
    TW_LIST(visit) queue = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++)
        if (tw_axis_degree(axis, path[i]) > 2)
            ok = TW_PUSH(job, &queue, (visit){path[i], i, heading_at(nodes, path, count, i)});
    double behind_m2 = 0;
    double all_m2 = TELLING_BRANCH_WIDTHS * width_m * width_m + 1;
    for (size_t i = 0; ok && i < queue.count; i++) {
        visit from = queue.items[i];
        for (uint32_t k = 0; ok && k < tw_axis_degree(axis, from.node); k++) {
            uint32_t next = tw_axis_neighbours(axis, from.node)[k];
            if (evidence->is_seen[next] || nodes[next].kind != TW_RIVER)
                continue;
            evidence->is_seen[next] = true;
            double area_m2 =
                2 * nodes[next].radius_m * tw_distance(nodes[next].at, nodes[from.node].at);
            tw_vec to_fork = tw_unit(tw_sub(nodes[path[from.fork]].at, nodes[next].at));
            behind_m2 += area_m2 * tw_dot(to_fork, from.heading);
            all_m2 += area_m2;
            ok = TW_PUSH(job, &queue, (visit){next, from.fork, from.heading});
        }
    }
    tw_release(job, queue.items);
    *score = behind_m2 / all_m2;
    return ok;
}

bool tw_guess_way(tw_job *job, tw_evidence *evidence, const uint32_t *path, size_t count,
                  bool *is_forward)
{
    double score;
    if (!weigh_branches(job, evidence, path, count, &score))
        return false;
    const tw_axis_node *nodes = evidence->axis->nodes.items;
    const tw_terrain *terrain = evidence->terrain;
    trend heights = {0};
    trend widths = {0};
    double length_m = 0;
    for (size_t i = 1; i < count; i++) {
        const tw_axis_node *node = &nodes[path[i]];
        double step_m = tw_distance(nodes[path[i - 1]].at, node->at);
        length_m += step_m;
        trend_add(&widths, length_m, log(node->radius_m + 1.0), step_m);
        double height_m =
            terrain->heights
                ? tw_terrain_sample(terrain, tw_grid_from_metres(&terrain->grid, node->at))
                : NAN;
        if (!isnan(height_m))
            trend_add(&heights, length_m, height_m, step_m);
    }
    score += trend_rise(&widths) / log(TELLING_WIDENING) - trend_rise(&heights) / TELLING_DROP_M;
    if (evidence->coast_count > 0)
        score += (to_coast_m(evidence, nodes[path[0]].at) -
                  to_coast_m(evidence, nodes[path[count - 1]].at)) /
                 length_m;
    *is_forward = score >= 0;
    return true;
}
