#include "sources/banks/flow/outlet.h"

/* Each of these counts as much as heading straight for the sea. Heights err by a few metres, and a
 * river may be twice as wide at one place as at the next. */
static const double TELLING_DROP_M = 3, TELLING_WIDENING = 3;

static bool is_coast(const tw_waters *waters, size_t edge)
{
    return waters->kinds[edge] == TW_SEA && !waters->is_cut[edge];
}

void tw_evidence_gather(const tw_waters *waters, const tw_terrain *terrain, tw_evidence *evidence)
{
    *evidence = (tw_evidence){.axis = &waters->axis, .terrain = terrain};
    size_t total = 0;
    for (size_t i = 0; i < waters->shores.points.count; i++)
        total += is_coast(waters, i);
    size_t stride = total / TW_SEA_MARKS + 1;
    for (size_t i = 0, seen = 0; i < waters->shores.points.count; i++)
        if (is_coast(waters, i) && seen++ % stride == 0)
            evidence->coast[evidence->coast_count++] = waters->shores.points.items[i];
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

bool tw_runs_forward(const tw_evidence *evidence, const uint32_t *path, size_t count)
{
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
    double score =
        trend_rise(&widths) / log(TELLING_WIDENING) - trend_rise(&heights) / TELLING_DROP_M;
    if (evidence->coast_count > 0)
        score += (to_coast_m(evidence, nodes[path[0]].at) -
                  to_coast_m(evidence, nodes[path[count - 1]].at)) /
                 length_m;
    return score >= 0;
}
