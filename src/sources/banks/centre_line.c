#include "sources/banks/centre_line.h"

#include "runtime/geo/polyline.h"

/* Points are this share of the radius apart, so that all sizes of river are smoothed alike. */
static const double STEP_RADII = 0.5, LEAST_STEP_M = 2;

/* Four passes of 1/4 1/2 1/4 are a Gaussian of 0.7 radii. More would cut the bends. */
enum {
    SMOOTHING_PASSES = 4
};

/* A point is left out if the line and the banks are the same without it, to this share of the
 * width. Segments are kept as short as a ribbon's, since heights are found at their ends. */
static const double THINNING_WIDTHS = 0.02, LONGEST_THINNED_M = 115;

/* A ribbon keeps this far from the bank, for rounding; and the network allows none of no width. */
static const double SPARE_M = 0.01, LEAST_WIDTH_M = 0.01;

static double steps_between(const tw_axis_node *a, const tw_axis_node *b)
{
    double step_m = tw_max(STEP_RADII * (a->radius_m + b->radius_m) / 2, LEAST_STEP_M);
    return tw_distance(a->at, b->at) / step_m;
}

static bool resample(tw_job *job, const tw_axis_node *nodes, const uint32_t *path, size_t count,
                     tw_axis_points *line)
{
    double total = 0;
    for (size_t i = 1; i < count; i++)
        total += steps_between(&nodes[path[i - 1]], &nodes[path[i]]);
    size_t pieces = (size_t)tw_max(ceil(total), 1);
    line->count = 0;
    if (!TW_RESERVE(job, line, pieces + 1))
        return false;
    double passed = 0;
    for (size_t i = 1; i < count; i++) {
        const tw_axis_node *a = &nodes[path[i - 1]];
        const tw_axis_node *b = &nodes[path[i]];
        double steps = steps_between(a, b);
        while (line->count < pieces) {
            double t = (total * (double)line->count / (double)pieces - passed) / steps;
            if (!(t < 1))
                break;
            line->items[line->count++] =
                (tw_axis_point){.at = tw_lerp(a->at, b->at, t),
                                .across_m = (float)(2 * tw_mix(a->radius_m, b->radius_m, t)),
                                .first = (uint32_t)(t > 0 ? i : i - 1)};
        }
        passed += steps;
    }
    const tw_axis_node *last = &nodes[path[count - 1]];
    do
        line->items[line->count++] = (tw_axis_point){
            .at = last->at, .across_m = 2 * last->radius_m, .first = (uint32_t)count - 1};
    while (line->count < 2);
    line->items[0].first = 0;
    return true;
}

static void smooth(tw_axis_point *points, size_t count)
{
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++) {
        tw_vec before = points[0].at;
        for (size_t i = 1; i + 1 < count; i++) {
            tw_vec between = tw_lerp(before, points[i + 1].at, 0.5);
            before = points[i].at;
            points[i].at = tw_lerp(before, between, 0.5);
        }
    }
}

/* Whether one segment does for all the points from `a` to `b`. */
static bool is_one_segment(const tw_axis_point *a, const tw_axis_point *b)
{
    if (tw_distance(a->at, b->at) > LONGEST_THINNED_M)
        return false;
    for (const tw_axis_point *p = a + 1; p < b; p++) {
        double tolerance_m = THINNING_WIDTHS * p->across_m;
        if (tw_segment_distance(a->at, b->at, p->at) > tolerance_m ||
            fabsf(p->across_m - a->across_m) > 4 * tolerance_m)
            return false;
    }
    return true;
}

static void thin(tw_axis_points *line)
{
    tw_axis_point *points = line->items;
    size_t kept = 1;
    for (size_t from = 0, to; from + 1 < line->count; from = to) {
        to = from + 1;
        while (to + 1 < line->count && is_one_segment(&points[from], &points[to + 1]))
            to++;
        points[kept++] = points[to];
    }
    line->count = kept;
}

static double squared_gap(tw_vec a, tw_vec b, tw_vec p)
{
    tw_vec gap = tw_from_segment(a, b, p);
    return tw_dot(gap, gap);
}

static bool is_astride(tw_vec a, tw_vec b, tw_vec c, tw_vec d)
{
    tw_vec span = tw_sub(b, a);
    return tw_cross(span, tw_sub(c, a)) * tw_cross(span, tw_sub(d, a)) < 0;
}

double tw_inscribed_width_m(const tw_waters *waters, tw_vec a, tw_vec b, double most_m)
{
    tw_box_search search;
    tw_box_search_begin(&search, &waters->edges, tw_segment_box(a, b), most_m / 2 + SPARE_M);
    for (uint32_t edge; tw_box_search_next(&search, &edge);) {
        tw_vec c = waters->shores.points.items[edge];
        tw_vec d = waters->shores.points.items[edge + 1];
        if (is_astride(a, b, c, d) && is_astride(c, d, a, b))
            return LEAST_WIDTH_M;
        double squared = tw_min(tw_min(squared_gap(a, b, c), squared_gap(a, b, d)),
                                tw_min(squared_gap(c, d, a), squared_gap(c, d, b)));
        if (squared < search.reach * search.reach)
            search.reach = sqrt(squared);
    }
    return tw_max(2 * (search.reach - SPARE_M), LEAST_WIDTH_M);
}

bool tw_axis_line(tw_job *job, const tw_waters *waters, const uint32_t *path, size_t count,
                  const tw_vec *head, const tw_vec *tail, tw_axis_points *line)
{
    assert(count > 0);
    if (!resample(job, waters->axis.nodes.items, path, count, line))
        return false;
    tw_axis_point *points = line->items;
    if (head)
        points[0].at = *head;
    if (tail)
        points[line->count - 1].at = *tail;
    smooth(points, line->count);
    thin(line);
    for (size_t i = 0; i < line->count; i++) {
        points[i].at = tw_network_round(points[i].at);
        points[i].width_m = points[i].across_m;
    }
    for (size_t i = 1; i < line->count; i++) {
        tw_axis_point *a = &points[i - 1];
        tw_axis_point *b = &points[i];
        double most_m = tw_max(a->width_m, b->width_m);
        double width_m = tw_inscribed_width_m(waters, a->at, b->at, most_m);
        a->width_m = (float)tw_clamp(a->width_m, LEAST_WIDTH_M, width_m);
        b->width_m = (float)tw_clamp(b->width_m, LEAST_WIDTH_M, width_m);
    }
    return true;
}
