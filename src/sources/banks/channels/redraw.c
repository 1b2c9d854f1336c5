/* A stem's new line: along the axis in each run, and as a ribbon between them, which leaves the
 * channel at its heading and width and eases back to the guide's. */
#include "runtime/base/search.h"
#include "runtime/geo/polyline.h"
#include "sources/banks/centre_line.h"
#include "sources/banks/channels/matcher.h"

/* A survey's end is often cut on the slant. The ribbon takes over where the channel still has this
 * share of the width of its last stretch, which is this many widths long. */
static const double BLUNT_SHARE = 0.8, LAST_STRETCH_WIDTHS = 6;

/* A channel's heading is taken over this many widths, and a line's over this many metres. */
static const double HEADING_WIDTHS = 1, LEAST_HEADING_M = 10;

/* A ribbon is back on the guide after this many times its distance from it. It doesn't go back at
 * all in a gap that is little longer than the two ways there. */
static const double RETURN_OFFSETS = 2.5, SHORT_GAP_RETURNS = 1.5;

/* Its width eases over this many widths; but straight across a gap that is no longer than this. */
static const double EASING_WIDTHS = 15, EVEN_GAP_WIDTHS = 60;

/* A channel is still opening out where one vertex has less than this share of the next's width. */
static const double FLARING_SHARE = 0.85;

/* The face of that end turns by under 30 degrees, and spans between these shares of the channel. */
static const double FACE_COSINE = 0.866, LEAST_FACE_SHARE = 0.8, MOST_FACE_SHARE = 1.6;

/* A river's line with under half its measured width had only a guess. The measure is carried a few
 * times as far as it was seen to hold, but not out of sight of the next area. */
static const double GUESSED_RATIO = 2, CARRIED_LENGTHS = 4, MOST_EASING_WIDTHS = 200,
                    MOST_EASING_M = 40e3;

/* A ditch that leaves a dock does not take the dock's width. */
static const double MOST_MINOR_EASING = 4;

/* Where a ribbon meets a run. */
typedef struct {
    tw_stem_point vertex;
    tw_vec heading;   /* downstream */
    double down_m;    /* on the guide */
    double return_m;  /* how far along the guide from there the ribbon is on it */
    double easing_m;  /* how far the width is carried; 0 if it isn't */
    float expected_m; /* the guide's width */
    bool is_on_face;  /* of the channel's end, so that it is no vertex of the run */
} port;

typedef struct {
    tw_matcher *m;
    tw_stem_points line;
    tw_stem_points run; /* the one in hand */
    tw_axis_points points;
} drawing;

static const tw_axis_node *node_at(const tw_matcher *m, const tw_run *run, size_t i)
{
    return &m->axis->nodes.items[run->nodes.items[i]];
}

/* How many nodes at one end of a run lie where it tapers. `step` leads inward. */
static size_t count_tapering(tw_matcher *m, const tw_run *run, size_t end, ptrdiff_t step)
{
    size_t most = (run->nodes.count - 1) / 3;
    double area_m2 = 0;
    double length_m = 0;
    double widest_m = 0;
    for (size_t k = 0, i = end; k + 1 < run->nodes.count; k++, i += (size_t)step) {
        const tw_axis_node *node = node_at(m, run, i);
        widest_m = tw_max(widest_m, 2 * node->radius_m);
        if (!tw_is_channel(m, run->nodes.items[i]) || length_m > LAST_STRETCH_WIDTHS * widest_m)
            break;
        double step_m = tw_distance(node->at, node_at(m, run, i + (size_t)step)->at);
        area_m2 += node->radius_m * step_m;
        length_m += step_m;
    }
    size_t count = 0;
    for (size_t i = end; count < most; i += (size_t)step, count++) {
        const tw_axis_node *node = node_at(m, run, i);
        if (node->radius_m * length_m >= BLUNT_SHARE * area_m2 &&
            !tw_tapers(node_at(m, run, i + (size_t)step), node))
            break;
    }
    return count;
}

static tw_stem_point vertex_of(tw_matcher *m, uint32_t node, tw_vec at)
{
    const tw_abreast *seen = tw_abreast_of(m, node);
    tw_stem_point vertex = tw_stem_point_at(&m->stem->line, seen->place);
    return (tw_stem_point){at, vertex.along_m, vertex.width_m,
                           .moved_m = fmaxf(vertex.moved_m, seen->off_m), .point = TW_NO_POINT};
}

/* Where a channel opens into far wider water, the river keeps the width that it had at the bank.
 * `step` leads inward from the end. */
static void keep_from_flaring(tw_stem_point *end, size_t count, ptrdiff_t step)
{
    tw_stem_point *mouth = end;
    for (size_t k = 1; k < count && tw_distance(mouth->at, end->at) < end->across_m / 2; k++)
        mouth += step;
    for (size_t k = (size_t)((mouth - end) * step) + 1;
         k < count && mouth[step].across_m < FLARING_SHARE * mouth->across_m; k++)
        mouth += step;
    if (mouth->across_m > end->across_m / 2)
        return;
    for (tw_stem_point *v = end; v != mouth; v += step) {
        v->width_m = fminf(v->width_m, mouth->width_m);
        v->across_m = fminf(v->across_m, mouth->across_m);
    }
}

/* Fills `d->run` with the line of a run's nodes from `first` to before `end`. All its nodes are
 * claimed, so that none is taken for a side arm. */
static bool draw_run(drawing *d, const tw_run *run, size_t first, size_t end)
{
    tw_matcher *m = d->m;
    const uint32_t *nodes = run->nodes.items;
    d->run.count = 0;
    if (!m->waters) {
        for (size_t i = first; i < end; i++) {
            tw_stem_point vertex = vertex_of(m, nodes[i], node_at(m, run, i)->at);
            vertex.is_exact = true;
            if (!TW_PUSH(m->job, &d->run, vertex))
                return false;
        }
        return true;
    }
    tw_indices *claims = &m->stems->claims;
    if (!tw_axis_line(m->job, m->waters, nodes + first, end - first, NULL, NULL, &d->points) ||
        !TW_RESERVE(m->job, &d->run, d->points.count) ||
        !TW_RESERVE(m->job, claims, run->nodes.count))
        return false;
    for (size_t i = 0; i < d->points.count; i++) {
        const tw_axis_point *point = &d->points.items[i];
        size_t own = first + point->first;
        tw_stem_point vertex = vertex_of(m, nodes[own], point->at);
        /* In a lake or the sea it is still only the river. */
        float most_m = node_at(m, run, own)->kind == TW_RIVER ? INFINITY : vertex.width_m;
        vertex.width_m = fminf(point->width_m, most_m);
        vertex.across_m = fmaxf(fminf(point->across_m, most_m), vertex.width_m);
        vertex.first_claim = (uint32_t)(claims->count + (i > 0 ? own : 0));
        vertex.end_claim =
            (uint32_t)(claims->count +
                       (i + 1 < d->points.count ? first + point[1].first : run->nodes.count));
        d->run.items[d->run.count++] = vertex;
    }
    for (size_t i = 0; i < run->nodes.count; i++)
        claims->items[claims->count++] = nodes[i];
    keep_from_flaring(d->run.items, d->run.count, 1);
    keep_from_flaring(d->run.items + d->run.count - 1, d->run.count, -1);
    return true;
}

static tw_place place_down(const tw_matcher *m, double down_m)
{
    const double *all = m->down_m.items;
    size_t i;
    TW_SEARCH(i, m->down_m.count - 1, all[i] < down_m);
    return (double)i;
}

static tw_vec guide_heading(const tw_matcher *m, size_t i)
{
    const tw_stem_points *guide = &m->stem->line;
    return tw_unit(
        tw_sub(guide->items[i + (i + 1 < guide->count)].at, guide->items[i - (i > 0)].at));
}

/* The first edge of the shores that a way out of the water crosses, or TW_NO_POINT. */
static uint32_t edge_ahead(const tw_waters *waters, tw_vec from, tw_vec way)
{
    const tw_vec *corners = waters->shores.points.items;
    uint32_t first = TW_NO_POINT;
    double least = 1;
    tw_box_search search;
    tw_box_search_begin(&search, &waters->edges, tw_segment_box(from, tw_add(from, way)), 0);
    for (uint32_t edge; tw_box_search_next(&search, &edge);) {
        tw_vec a = tw_sub(corners[edge], from);
        tw_vec b = tw_sub(corners[edge + 1], from);
        if (tw_cross(way, a) > 0 || tw_cross(way, b) <= 0)
            continue;
        double share = tw_cross(a, b) / tw_cross(way, tw_sub(b, a));
        if (share > 0 && share < least) {
            least = share;
            first = edge;
        }
    }
    return first;
}

/* The corner at which the shore turns from an edge's heading: going on, or with a `step` of -1,
 * going back. */
static tw_vec corner_of(const tw_rings *shores, uint32_t edge, int step)
{
    const tw_ring *ring = tw_rings_find(shores, edge);
    const tw_vec *corners = &shores->points.items[ring->first];
    uint32_t count = ring->count - 1;
    uint32_t i = edge - ring->first;
    tw_vec heading = tw_unit(tw_sub(corners[i + 1], corners[i]));
    for (;;) {
        uint32_t next = step > 0 ? (i + 1) % count : (i + count - 1) % count;
        if (tw_dot(heading, tw_unit(tw_sub(corners[next + 1], corners[next]))) < FACE_COSINE)
            return corners[i + (step > 0)];
        i = next;
    }
}

/* If the channel ends in a straight face within `reach_m`, moves the port to the middle of that,
 * and widens it until the ribbon's banks run through its corners. */
static void move_to_face(const tw_waters *waters, port *p, tw_vec outward, double reach_m)
{
    uint32_t edge = edge_ahead(waters, p->vertex.at, tw_scale(outward, reach_m));
    if (edge == TW_NO_POINT)
        return;
    tw_vec right = corner_of(&waters->shores, edge, -1);
    tw_vec left = corner_of(&waters->shores, edge, 1);
    tw_vec middle = tw_lerp(right, left, 0.5);
    double width_m = tw_cross(outward, tw_sub(left, right));
    tw_vec ahead = tw_sub(middle, p->vertex.at);
    if (width_m < LEAST_FACE_SHARE * p->vertex.width_m ||
        width_m > MOST_FACE_SHARE * p->vertex.width_m ||
        tw_dot(tw_unit(ahead), outward) < FACE_COSINE)
        return;
    p->is_on_face = true;
    p->vertex = (tw_stem_point){tw_network_round(middle), p->vertex.along_m, (float)width_m,
                                .point = TW_NO_POINT};
}

/* A face is no bank once a ribbon runs through it, so it must not pinch the line before it. */
static void open_to_face(const drawing *d, const port *p, bool is_tail)
{
    ptrdiff_t step = is_tail ? -1 : 1;
    tw_stem_point *end = &d->run.items[is_tail ? d->run.count - 1 : 0];
    tw_stem_point *inner = end;
    for (size_t k = 1; k < d->run.count && tw_distance(inner->at, p->vertex.at) < p->vertex.width_m;
         k++)
        inner += step;
    for (tw_stem_point *v = end; v != inner; v += step) {
        v->width_m = fmaxf(v->width_m, fminf(inner->width_m, p->vertex.width_m));
        v->across_m = fmaxf(v->across_m, v->width_m);
    }
}

/* How far up or down from a place the guide is still a ribbon. */
static double ribbon_left_m(const tw_matcher *m, double down_m, bool is_down)
{
    const tw_stem_point *guide = m->stem->line.items;
    size_t i = (size_t)place_down(m, down_m);
    while (is_down ? i + 1 < m->down_m.count && guide[i + 1].across_m == 0
                   : i > 0 && guide[i - 1].across_m == 0)
        i = is_down ? i + 1 : i - 1;
    return tw_max((m->down_m.items[i] - down_m) * (is_down ? 1 : -1), 0);
}

/* At the head of the run in hand, or at its tail. `node` is the last that was drawn there. */
static port port_of(const drawing *d, const tw_run *run, bool is_tail, uint32_t node)
{
    uint32_t tip = run->nodes.items[is_tail ? run->nodes.count - 1 : 0];
    tw_matcher *m = d->m;
    assert(d->run.items && d->run.count > 0);
    const tw_stem_point *end = &d->run.items[is_tail ? d->run.count - 1 : 0];
    const tw_stem_point *inner = end;
    double heading_m = tw_max(HEADING_WIDTHS * end->width_m, LEAST_HEADING_M);
    for (size_t k = 1; k < d->run.count && tw_distance(inner->at, end->at) < heading_m; k++)
        inner += is_tail ? -1 : 1;
    tw_vec outward = tw_unit(tw_sub(end->at, inner->at));
    const tw_abreast *seen = tw_abreast_of(m, node);
    port p = {*end, tw_scale(outward, is_tail ? 1 : -1), seen->down_m,
              .expected_m = seen->expected_m};

    const tw_axis_node *last = &m->axis->nodes.items[tip];
    double reach_m = tw_distance(end->at, last->at) + end->width_m;
    bool ends_here = m->waters && tw_is_channel(m, tip);
    if (ends_here && !seen->is_exact)
        ends_here = !run->goes_on[is_tail];
    else if (ends_here)
        ends_here = tw_axis_degree(m->axis, tip) < 2 ||
                    edge_ahead(m->waters, end->at, tw_scale(outward, reach_m)) != TW_NO_POINT;
    if (ends_here && !(m->stem->is_minor && end->width_m > MOST_MINOR_EASING * p.expected_m)) {
        p.easing_m = EASING_WIDTHS * tw_min(end->width_m, 2 * p.expected_m) + 3 * end->width_m;
        if (!m->stem->is_minor && end->width_m > GUESSED_RATIO * p.expected_m &&
            !tw_stem_is_rough(m->stem))
            p.easing_m = tw_clamp(tw_min(CARRIED_LENGTHS * tw_run_length_m(m, run), MOST_EASING_M),
                                  p.easing_m, MOST_EASING_WIDTHS * end->width_m);
        move_to_face(m->waters, &p, outward, reach_m + end->width_m);
        p.down_m += tw_dot(tw_sub(p.vertex.at, end->at), p.heading);
    }

    double turn = 1 - tw_dot(p.heading, guide_heading(m, (size_t)seen->place));
    if (!seen->is_exact)
        p.return_m = (run->is_bend ? TW_BEND_RETURN_OFFSETS : RETURN_OFFSETS) * seen->off_m +
                     end->width_m * (1 + 2 * turn);
    else
        p.return_m = end->width_m / 2 + (p.easing_m > 0 ? 2 * RETURN_OFFSETS * seen->off_m : 0);
    if (run->is_bend)
        p.return_m = tw_min(p.return_m, ribbon_left_m(m, p.down_m, is_tail));
    return p;
}

/* Of the ribbon from vertex `first` on. Either port may be NULL. */
static void ease_widths(tw_stem_points *line, size_t first, const port *from, const port *to)
{
    double length_m = 0;
    for (size_t i = first + !from; i < line->count; i++)
        length_m += tw_distance(line->items[i - 1].at, line->items[i].at);
    if (to && line->count > 0)
        length_m += tw_distance(line->items[line->count - 1].at, to->vertex.at);
    double from_m = from ? from->easing_m : 0;
    double to_m = to ? to->easing_m : 0;
    if (from && to && from_m > 0 && to_m > 0 &&
        length_m <= tw_max(from_m + to_m,
                           EVEN_GAP_WIDTHS * tw_min(from->vertex.width_m, to->vertex.width_m)))
        from_m = to_m = length_m;
    if (from && to) {
        from_m = tw_min(from_m, length_m);
        to_m = tw_min(to_m, length_m);
    }
    double passed_m = 0;
    for (size_t i = first; i < line->count; i++) {
        tw_stem_point *vertex = &line->items[i];
        passed_m += i > 0 ? tw_distance(vertex[-1].at, vertex->at) : 0;
        double a = from_m > 0 ? tw_smoothstep(from_m, 0, passed_m) : 0;
        double b = to_m > 0 ? tw_smoothstep(to_m, 0, length_m - passed_m) : 0;
        if (a + b == 0 || vertex->across_m > 0)
            continue;
        vertex->width_m =
            (float)(tw_max(1 - a - b, 0) * vertex->width_m + (from ? a * from->vertex.width_m : 0) +
                    (to ? b * to->vertex.width_m : 0));
        vertex->point = TW_NO_POINT;
    }
}

static tw_stem_point as_ribbon(const port *p)
{
    tw_stem_point vertex = p->vertex;
    vertex.width_m = p->expected_m;
    return vertex;
}

/* Appends the ribbon between two ports; or from the guide's head, or to its tail. */
static bool add_ribbon(drawing *d, const port *from, const port *to)
{
    tw_matcher *m = d->m;
    const tw_stem_points *guide = &m->stem->line;
    size_t first = from ? (size_t)place_down(m, from->down_m + from->return_m) : 0;
    size_t last = to ? (size_t)place_down(m, to->down_m - to->return_m) : guide->count - 1;
    last -= to && last > 0;
    size_t begun = d->line.count;
    if (from && from->is_on_face && !TW_PUSH(m->job, &d->line, from->vertex))
        return false;
    bool ok;
    if (from && to &&
        (first > last ||
         to->down_m - from->down_m < SHORT_GAP_RETURNS * (from->return_m + to->return_m))) {
        ok = tw_stem_add_curve(m->job, &d->line, as_ribbon(from), from->heading, as_ribbon(to),
                               to->heading);
    } else {
        ok = !from || tw_stem_add_curve(m->job, &d->line, as_ribbon(from), from->heading,
                                        guide->items[first], guide_heading(m, first));
        for (size_t i = first; ok && i <= last; i++)
            ok = TW_PUSH(m->job, &d->line, guide->items[i]);
        ok = ok && (!to || tw_stem_add_curve(m->job, &d->line, guide->items[last],
                                             guide_heading(m, last), as_ribbon(to), to->heading));
    }
    if (!ok)
        return false;
    ease_widths(&d->line, begun + (from && from->is_on_face), from, to);
    if (to && to->is_on_face && !TW_PUSH(m->job, &d->line, to->vertex))
        return false;
    for (size_t i = begun; from && to && i < d->line.count; i++)
        d->line.items[i].is_bridge = true;
    return true;
}

/* Whether what the guide has beyond the outermost run would be only a stub beside the channel. */
static bool is_stub(tw_matcher *m, const tw_run *run, bool is_tail)
{
    uint32_t node = run->nodes.items[is_tail ? run->nodes.count - 1 : 0];
    const tw_abreast *seen = tw_abreast_of(m, node);
    double left_m = is_tail ? m->down_m.items[m->down_m.count - 1] - seen->down_m : seen->down_m;
    double radius_m = m->axis->nodes.items[node].radius_m;
    if (is_tail && m->is_complete)
        return true;
    if (run->goes_on[is_tail])
        return left_m <= 2 * (seen->off_m + tw_across_m(m, node)) &&
               !(is_tail && m->stem->end == TW_END_SEA &&
                 m->axis->nodes.items[node].kind == TW_LAKE);
    return left_m <= radius_m && !(is_tail && m->stem->end == TW_END_SEA);
}

/* Half way between the highest so far and the lowest to come, so that a loop which strays beside
 * another part of the guide takes no reach far from its place. */
static void keep_along_rising(tw_stem_points *line, double *least_m)
{
    assert(line->items && line->count > 0);
    least_m[line->count - 1] = line->items[line->count - 1].along_m;
    for (size_t i = line->count - 1; i-- > 0;)
        least_m[i] = tw_min(least_m[i + 1], line->items[i].along_m);
    double most_m = -INFINITY;
    for (size_t i = 0; i < line->count; i++) {
        most_m = tw_max(most_m, line->items[i].along_m);
        line->items[i].along_m = (most_m + least_m[i]) / 2;
    }
}

/* Adds run `r`, and the ribbon that leads to it from the port `above`, which then becomes its own
 * tail's. The last run gets a ribbon after it too. */
static bool add_run(drawing *d, size_t r, port *above)
{
    tw_matcher *m = d->m;
    const tw_run *run = &m->runs.items[r];
    const uint32_t *nodes = run->nodes.items;
    size_t tip = run->nodes.count - 1;
    bool is_last = r + 1 == m->runs.count;
    bool has_above = r > 0 || !is_stub(m, run, false);
    bool has_below = !is_last || !is_stub(m, run, true);
    size_t first = has_above && m->waters ? count_tapering(m, run, 0, 1) : 0;
    size_t last = tip - (has_below && m->waters ? count_tapering(m, run, tip, -1) : 0);
    if (!draw_run(d, run, first, last + 1))
        return false;
    port head = port_of(d, run, false, nodes[first]);
    port tail = port_of(d, run, true, nodes[last]);
    if (has_above && head.is_on_face)
        open_to_face(d, &head, false);
    if (has_below && tail.is_on_face)
        open_to_face(d, &tail, true);
    if ((has_above && !add_ribbon(d, r > 0 ? above : NULL, &head)) ||
        !TW_RESERVE(m->job, &d->line, d->run.count))
        return false;
    for (size_t i = 0; i < d->run.count; i++)
        d->line.items[d->line.count++] = d->run.items[i];
    *above = tail;
    return !is_last || !has_below || add_ribbon(d, above, NULL);
}

bool tw_match_redraw(tw_matcher *m)
{
    drawing d = {.m = m};
    port above;
    for (size_t r = 0; r < m->runs.count; r++) {
        if (!add_run(&d, r, &above))
            return false;
        tw_release(m->job, m->runs.items[r].nodes.items);
    }
    if (!TW_RESERVE(m->job, &m->down_m, d.line.count))
        return false;
    keep_along_rising(&d.line, m->down_m.items);
    tw_release(m->job, d.run.items);
    tw_release(m->job, d.points.items);
    tw_release(m->job, m->stem->line.items);
    m->stem->line = d.line;
    tw_stem_changed(m->job, m->stem);
    return true;
}
