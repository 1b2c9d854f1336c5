/* A survey may show a loop, and not the river that leads to it. No cheap way passes through that,
 * since the rough line goes straight by. But a bend of the river's own width, which no other line
 * has taken and whose ends both turn back to it, can only be that river's. */
#include "sources/banks/channels/matcher.h"

/* A bend is this many widths long at least, and this many times as long as its ends are apart. */
static const double LEAST_WIDTHS = 8, LEAST_WINDING = 1.25;

/* It is followed while it has this share of its greatest width. */
static const double LEAST_SHARE = 0.35;

/* Its width is the river's to within this ratio. */
static const double MOST_RATIO = 2;

/* Its nearer end is within this share of the corridor. */
static const double NEAR_SHARE = 0.5;

/* Going on from an end for as far as the line is, leads no farther from it than this many times. */
static const double MOST_DEPARTURE = 1.1;

/* An end's heading is taken over this many widths. */
static const double HEADING_WIDTHS = 2;

typedef struct {
    tw_run run;
    double width_m;
    tw_vec ends[2], outward[2];
} bend;

/* How well a stem would do for a bend. */
typedef struct {
    double off_m; /* of both ends together; infinite if it won't do */
    bool is_reversed;
} fit;

/* Replaces `run` with the way from a node to the far end of its channel. */
static bool find_far_end(tw_matcher *m, uint32_t start, double least_radius_m, tw_run *run)
{
    const tw_axis_node *nodes = m->axis->nodes.items;
    uint32_t farthest = start;
    bool ok = tw_search_begin(m, start);
    for (uint32_t node; ok && (node = tw_search_next(m)) != TW_NO_NODE;) {
        farthest = node;
        for (uint32_t k = 0; ok && k < tw_axis_degree(m->axis, node); k++) {
            uint32_t next = tw_axis_neighbours(m->axis, node)[k];
            if (nodes[next].kind == TW_RIVER && nodes[next].radius_m >= least_radius_m &&
                m->owner[next] == TW_NO_STEM)
                ok = tw_search_offer(m, node, next, tw_distance(nodes[node].at, nodes[next].at));
        }
    }
    run->nodes.count = 0;
    return ok && TW_PUSH(m->job, &run->nodes, start) && tw_search_trace(m, farthest, &run->nodes);
}

/* Measures a run. False if it is no bend. */
static bool measure(const tw_matcher *m, bend *b)
{
    const tw_axis_node *nodes = m->axis->nodes.items;
    const uint32_t *path = b->run.nodes.items;
    size_t last = b->run.nodes.count - 1;
    double length_m = tw_run_length_m(m, &b->run);
    double area_m2 = 0;
    for (size_t i = 1; i <= last; i++)
        area_m2 +=
            2 * nodes[path[i]].radius_m * tw_distance(nodes[path[i - 1]].at, nodes[path[i]].at);
    if (area_m2 == 0)
        return false;
    b->width_m = area_m2 / length_m;
    for (int end = 0; end < 2; end++) {
        tw_vec inner = b->ends[end] = nodes[path[end ? last : 0]].at;
        for (size_t i = 1;
             i <= last && tw_distance(inner, b->ends[end]) < HEADING_WIDTHS * b->width_m; i++)
            inner = nodes[path[end ? last - i : i]].at;
        b->outward[end] = tw_unit(tw_sub(b->ends[end], inner));
    }
    return length_m >= LEAST_WIDTHS * b->width_m &&
           length_m >= LEAST_WINDING * tw_distance(b->ends[0], b->ends[1]);
}

/* The bend runs from the end that points further up the stem. */
static fit fit_of(tw_matcher *m, const bend *b)
{
    const fit none = {INFINITY, false};
    const tw_stem_points *line = &m->stem->line;
    double off_m[2];
    tw_place beside[2] = {0, 0};
    tw_place ahead[2] = {0, 0};
    bool is_near = false;
    for (int end = 0; end < 2; end++) {
        off_m[end] = tw_stem_nearest(m->stem, b->ends[end], INFINITY, &beside[end]);
        const tw_stem_point *vertex = &line->items[(size_t)beside[end]];
        double corridor_m = tw_corridor_m(m, vertex);
        tw_vec beyond = tw_add(b->ends[end], tw_scale(b->outward[end], off_m[end]));
        if (off_m[end] > corridor_m || b->width_m > MOST_RATIO * vertex->width_m ||
            vertex->width_m > MOST_RATIO * b->width_m ||
            tw_stem_nearest(m->stem, beyond, INFINITY, &ahead[end]) >
                MOST_DEPARTURE * off_m[end] + b->width_m)
            return none;
        is_near |= off_m[end] <= NEAR_SHARE * corridor_m;
    }
    size_t first = (size_t)tw_min(beside[0], beside[1]);
    size_t last = (size_t)ceil(tw_max(beside[0], beside[1]));
    if (!is_near || first == 0 || last + 1 == line->count)
        return none;
    for (size_t i = first; i <= last; i++)
        if (line->items[i].across_m > 0 || line->items[i].is_exact)
            return none;
    fit found = {off_m[0] + off_m[1], beside[0] + ahead[0] > beside[1] + ahead[1]};
    bool goes_back = found.is_reversed != (beside[0] > beside[1]) &&
                     line->items[last].along_m - line->items[first].along_m >
                         TW_BEND_RETURN_OFFSETS * found.off_m;
    return goes_back ? none : found;
}

/* Gives the channel that a node is in to the stem that fits it best, if any does. */
static bool offer(tw_matcher *m, uint32_t widest)
{
    double least_radius_m = LEAST_SHARE * m->axis->nodes.items[widest].radius_m;
    bend b = {.run.is_bend = true};
    tw_indices *nodes = &b.run.nodes;
    if (!find_far_end(m, widest, least_radius_m, &b.run) ||
        !find_far_end(m, nodes->items[nodes->count - 1], least_radius_m, &b.run))
        return false;
    fit best = {INFINITY, false};
    uint32_t taker = TW_NO_STEM;
    const tw_indices *order = &m->stems->order;
    for (size_t i = 0, count = measure(m, &b) ? order->count : 0; i < count; i++) {
        m->stem = &m->stems->all.items[order->items[i]];
        if (!tw_stem_is_rough(m->stem) || !m->stem->is_near_water)
            continue;
        if (!tw_stem_index(m->job, m->stem))
            return false;
        fit own = fit_of(m, &b);
        if (own.off_m < best.off_m) {
            best = own;
            taker = order->items[i];
        }
    }
    if (taker == TW_NO_STEM) {
        tw_release(m->job, nodes->items);
        return true;
    }
    if (best.is_reversed)
        tw_indices_reverse(nodes);
    for (size_t i = 0; i < nodes->count; i++)
        m->owner[nodes->items[i]] = taker;
    return tw_matcher_take(m, taker) && TW_PUSH(m->job, &m->runs, b.run) && tw_match_redraw(m);
}

bool tw_stems_adopt_bends(tw_stems *stems, uint32_t *owner)
{
    const tw_waters *waters = stems->input->waters;
    const tw_axis_node *nodes = waters->axis.nodes.items;
    struct {
        float radius_m; /* of its widest node that is a river's */
        uint32_t widest;
        bool has_river; /* a stem that is no canal or stream runs in it */
    } *bodies = tw_alloc(stems->job, waters->shores.rings.count, sizeof *bodies);
    if (!bodies)
        return false;
    for (uint32_t i = 0; i < waters->axis.nodes.count; i++) {
        uint32_t body = nodes[i].body;
        bodies[body].has_river |= owner[i] != TW_NO_STEM && !stems->all.items[owner[i]].is_minor;
        if (nodes[i].kind == TW_RIVER && owner[i] == TW_NO_STEM &&
            nodes[i].radius_m > bodies[body].radius_m) {
            bodies[body].radius_m = nodes[i].radius_m;
            bodies[body].widest = i;
        }
    }
    tw_matcher m;
    bool ok = tw_matcher_begin(stems, waters, &waters->axis, owner, &m);
    for (size_t i = 0; ok && i < waters->shores.rings.count; i++)
        if (!bodies[i].has_river && 2 * bodies[i].radius_m >= TW_LEAST_RIVER_M)
            ok = offer(&m, bodies[i].widest);
    tw_matcher_end(&m);
    return ok;
}
