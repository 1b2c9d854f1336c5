/* Which channels stand for a guide: the cheapest way from its head to its tail, through a graph of
 * both its own vertices and the axis. A metre of the guide costs 1, and a metre of a channel less,
 * the nearer that is and the better its width agrees. Crossing between them costs the distance. */
#include "runtime/geo/polyline.h"
#include "sources/banks/channels/matcher.h"

/* What a perfect match costs, and what is added at the corridor's edge. */
static const double BEST_PRICE = 0.05, FAR_PRICE = 0.6;

/* A channel this many times narrower or wider than the guide is no better than a ribbon. The rule
 * for widths is often out by a factor of 2, and seldom by 4. */
static const double NARROW_RATIO = 5, WIDE_RATIO = 6;

/* One this many times narrower is not even looked at. */
static const double LEAST_RATIO = 8;

/* A rough line that lies in the water is likely to be that water's, however wide. */
static const double MOST_WIDE_PRICE_WITHIN = 0.5;

/* A lake's width says nothing, and a line has none. */
static const double BLIND_PRICE = 0.3;

/* So a lake must lie within this many of the guide's steps, and somewhere all but touch it. */
static const double LAKE_STRAYS = 2, LAKE_ENTRY_STRAYS = 0.25;

/* An exact line keeps its own way through a lake this many times as wide as itself. */
static const double OPEN_LAKE_RATIO = 8;

/* A metre across open water, from the guide to the axis. */
static const double WATER_CROSSING_PRICE = 0.3;

/* A rough guide must gain this much by a channel, so that a pond can't draw it aside. */
static const double ENTRY_WIDTHS = 2, ENTRY_STRAYS = 0.5;

/* A bridge or a dam may part a channel. The way hops such a gap without going back to the guide. */
static const double HOP_WIDTHS = 3, HOP_PRICE = 1.5;

/* The guide is searched a stretch at a time, each as long as its corridor is wide, or this. */
static const double LEAST_STRETCH_M = 300;

typedef struct {
    tw_matcher *m;
    tw_indices matches;
    uint32_t *first_beside; /* by segment of the guide: the first match there, plus one */
    tw_box_tree tips;
} chart;

static double misfit(double ratio, double worst)
{
    double share = ratio > 1 ? log(ratio) / log(worst) : 0;
    return share * share * share;
}

/* 0 if it is no match. */
static double price_of(tw_matcher *m, uint32_t index)
{
    const tw_axis_node *node = &m->axis->nodes.items[index];
    const tw_abreast *seen = tw_abreast_of(m, index);
    bool is_rough = !seen->is_exact;
    double beyond_m = tw_max(seen->off_m - node->radius_m, 0);
    double corridor_m = seen->corridor_m;
    double ratio = tw_across_m(m, index) / seen->expected_m;
    bool is_lake = node->kind == TW_LAKE;
    if (is_lake && is_rough)
        corridor_m = LAKE_STRAYS * m->stem->stray_m;
    if (beyond_m > corridor_m || tw_is_outside_banks(m, index) ||
        (is_lake && !is_rough && ratio > OPEN_LAKE_RATIO))
        return 0;
    if (!is_rough && beyond_m == 0)
        return BEST_PRICE + WATER_CROSSING_PRICE * seen->off_m / tw_max(node->radius_m, 1e-3);
    double wide = is_lake || !m->waters ? BLIND_PRICE : misfit(ratio, WIDE_RATIO);
    double far = beyond_m / corridor_m;
    return BEST_PRICE + (is_rough ? 0 : WATER_CROSSING_PRICE) + FAR_PRICE * far * far +
           misfit(1 / ratio, NARROW_RATIO) +
           (beyond_m > 0 ? wide : tw_min(wide, MOST_WIDE_PRICE_WITHIN));
}

static bool is_match(const tw_matcher *m, uint32_t node)
{
    return m->sightings[node].turn == m->turn && m->sightings[node].price > 0;
}

/* A stretch of the guide, and what might match it. */
typedef struct {
    tw_box box;
    double corridor_m, least_radius_m;
} stretch;

static bool is_near(const stretch *s, tw_box box, double radius_m)
{
    tw_box shared = tw_box_overlap(s->box, box);
    tw_vec apart = {tw_max(shared.min.x - shared.max.x, 0), tw_max(shared.min.y - shared.max.y, 0)};
    double most_m = s->corridor_m + radius_m;
    return radius_m >= s->least_radius_m && tw_dot(apart, apart) <= most_m * most_m;
}

/* A branch's margin is its greatest radius, so a large river never looks among the ditches. */
/* NOLINTNEXTLINE(misc-no-recursion): it goes TW_BOX_TREE_DEPTH deep at most */
static bool look_in(chart *c, const stretch *s, const tw_box_node *branch)
{
    tw_matcher *m = c->m;
    if (!is_near(s, branch->box, branch->margin))
        return true;
    const tw_box_node *children = &m->axis->tree.items[branch->count ? 0 : branch->first];
    if (branch->count == 0)
        return look_in(c, s, &children[0]) && look_in(c, s, &children[1]);
    m->stem->is_near_water |= m->waters != NULL;
    for (uint32_t i = branch->first; i < branch->first + branch->count; i++) {
        const tw_axis_node *node = &m->axis->nodes.items[i];
        if (!is_near(s, (tw_box){node->at, node->at}, node->radius_m) || node->kind == TW_SEA ||
            m->sightings[i].turn == m->turn || m->owner[i] != TW_NO_STEM)
            continue;
        if (!tw_stem_index(m->job, m->stem))
            return false;
        float price = (float)price_of(m, i);
        m->sightings[i].price = price;
        if (price > 0 && !TW_PUSH(m->job, &c->matches, i))
            return false;
    }
    return true;
}

static bool find_matches(chart *c)
{
    tw_matcher *m = c->m;
    const tw_stem_points *guide = &m->stem->line;
    const double *down_m = m->down_m.items;
    for (size_t first = 0, last; first + 1 < guide->count; first = last) {
        const tw_stem_point *vertex = &guide->items[first];
        stretch s = {{vertex->at, vertex->at}, tw_corridor_m(m, vertex), 0};
        double least_m = vertex->width_m;
        for (last = first; last + 1 < guide->count &&
                           down_m[last] - down_m[first] < tw_max(s.corridor_m, LEAST_STRETCH_M);) {
            vertex = &guide->items[++last];
            s.box = tw_box_add(s.box, vertex->at);
            s.corridor_m = tw_max(s.corridor_m, tw_corridor_m(m, vertex));
            least_m = tw_min(least_m, vertex->width_m);
        }
        if (tw_stem_is_rough(m->stem))
            s.least_radius_m =
                tw_min(least_m / LEAST_RATIO, m->waters ? INFINITY : TW_LEAST_RIVER_M) / 2;
        if (m->axis->tree.count > 0 && !look_in(c, &s, m->axis->tree.items))
            return false;
    }
    return true;
}

static uint32_t segment_beside(const tw_matcher *m, uint32_t node)
{
    return (uint32_t)tw_min(m->sightings[node].place, (double)m->stem->line.count - 2);
}

static bool file_matches(chart *c)
{
    tw_matcher *m = c->m;
    c->first_beside = TW_NEW(m->job, uint32_t, m->stem->line.count);
    if (!c->first_beside)
        return false;
    for (size_t i = 0; i < c->matches.count; i++) {
        uint32_t index = c->matches.items[i];
        const tw_axis_node *node = &m->axis->nodes.items[index];
        tw_abreast *seen = &m->sightings[index];
        if (node->kind != TW_LAKE || seen->is_exact ||
            seen->off_m - node->radius_m <= LAKE_ENTRY_STRAYS * m->stem->stray_m) {
            seen->next = c->first_beside[segment_beside(m, index)];
            c->first_beside[segment_beside(m, index)] = index + 1;
        }
        uint32_t ways = 0;
        for (uint32_t k = 0; k < tw_axis_degree(m->axis, index); k++)
            ways += is_match(m, tw_axis_neighbours(m->axis, index)[k]);
        seen->is_tip = ways < 2 && tw_is_channel(m, index) && !seen->is_exact;
        if (seen->is_tip &&
            !TW_PUSH(m->job, &c->tips, (tw_box_node){{node->at, node->at}, 0, index, 1}))
            return false;
    }
    return tw_box_tree_build(m->job, &c->tips);
}

static double crossing_cost(const tw_matcher *m, uint32_t node)
{
    double off_m = m->sightings[node].off_m;
    double wet_m = tw_min(off_m, m->axis->nodes.items[node].radius_m);
    return off_m - wet_m + WATER_CROSSING_PRICE * wet_m;
}

static bool leave_vertex(const chart *c, uint32_t step)
{
    tw_matcher *m = c->m;
    uint32_t i = step - (uint32_t)m->axis->nodes.count;
    const double *down_m = &m->down_m.items[i];
    double fee = tw_stem_is_rough(m->stem) ? ENTRY_WIDTHS * m->stem->line.items[i].width_m +
                                                 ENTRY_STRAYS * m->stem->stray_m
                                           : 0;
    bool ok = tw_search_offer(m, step, step + 1, down_m[1] - down_m[0]);
    for (uint32_t node = c->first_beside[i]; ok && node--; node = m->sightings[node].next) {
        double cost = tw_max(m->sightings[node].down_m - down_m[0], 0) + crossing_cost(m, node);
        ok = tw_search_offer(m, step, node, cost + fee);
    }
    return ok;
}

static bool leave_node(const chart *c, uint32_t node)
{
    tw_matcher *m = c->m;
    const tw_axis_node *nodes = m->axis->nodes.items;
    const tw_abreast *seen = &m->sightings[node];
    uint32_t ahead = segment_beside(m, node) + 1;
    bool ok =
        tw_search_offer(m, node, (uint32_t)m->axis->nodes.count + ahead,
                        tw_max(m->down_m.items[ahead] - seen->down_m, 0) + crossing_cost(m, node));
    for (uint32_t k = 0; ok && k < tw_axis_degree(m->axis, node); k++) {
        uint32_t to = tw_axis_neighbours(m->axis, node)[k];
        if (is_match(m, to))
            ok = tw_search_offer(m, node, to,
                                 tw_distance(nodes[node].at, nodes[to].at) *
                                     (seen->price + m->sightings[to].price) / 2);
    }
    if (!seen->is_tip)
        return ok;
    tw_box_search search;
    tw_box_search_begin(&search, &c->tips, (tw_box){nodes[node].at, nodes[node].at},
                        tw_max(HOP_WIDTHS * seen->expected_m, seen->off_m));
    for (uint32_t to; ok && tw_box_search_next(&search, &to);)
        ok = tw_search_offer(
            m, node, to, HOP_PRICE * tw_distance(nodes[node].at, nodes[to].at) + seen->expected_m);
    return ok;
}

static bool are_linked(const tw_axis *axis, uint32_t a, uint32_t b)
{
    for (uint32_t k = 0; k < tw_axis_degree(axis, a); k++)
        if (tw_axis_neighbours(axis, a)[k] == b)
            return true;
    return false;
}

static bool search(const chart *c)
{
    tw_matcher *m = c->m;
    uint32_t head = (uint32_t)m->axis->nodes.count;
    uint32_t tail = head + (uint32_t)m->stem->line.count - 1;
    bool ok = tw_search_begin(m, head);
    for (uint32_t step; ok && (step = tw_search_next(m)) != tail;)
        ok = step < head ? leave_node(c, step) : leave_vertex(c, step);
    tw_indices steps = {0};
    ok = ok && tw_search_trace(m, tail, &steps);
    for (size_t i = 0; ok && i < steps.count; i++) {
        if (steps.items[i] >= head)
            continue;
        bool begins_run =
            m->path.count > 0 && (steps.items[i - 1] >= head ||
                                  !are_linked(m->axis, steps.items[i - 1], steps.items[i]));
        ok = (!begins_run || TW_PUSH(m->job, &m->path, TW_NO_NODE)) &&
             TW_PUSH(m->job, &m->path, steps.items[i]);
    }
    tw_release(m->job, steps.items);
    return ok;
}

/* A mouth was carried only to the nearest water that leads to the sea. If that is a river's, the
 * path ends there whatever it costs, and is then followed down. */
static bool add_estuary(tw_matcher *m)
{
    m->ends_in_estuary = false;
    if (!m->waters || !tw_stem_is_rough(m->stem) || m->stem->end != TW_END_SEA)
        return true;
    const tw_stem_point *tail = tw_stem_tail(m->stem);
    uint32_t node = tw_axis_nearest(m->axis, tail->at, tail->width_m);
    if (node == TW_NO_NODE || m->owner[node] != TW_NO_STEM ||
        m->axis->nodes.items[node].kind != TW_RIVER || isinf(m->axis->nodes.items[node].to_sea_m))
        return true;
    m->ends_in_estuary = true;
    uint32_t last = m->path.count > 0 ? m->path.items[m->path.count - 1] : TW_NO_NODE;
    if (last != TW_NO_NODE && m->axis->nodes.items[last].body == m->axis->nodes.items[node].body)
        return true;
    return tw_stem_index(m->job, m->stem) &&
           (last == TW_NO_NODE || TW_PUSH(m->job, &m->path, TW_NO_NODE)) &&
           TW_PUSH(m->job, &m->path, node);
}

bool tw_match_path(tw_matcher *m)
{
    chart c = {.m = m};
    bool ok = find_matches(&c) && (c.matches.count == 0 || (file_matches(&c) && search(&c))) &&
              add_estuary(m);
    tw_release(m->job, c.matches.items);
    tw_release(m->job, c.first_beside);
    tw_release(m->job, c.tips.items);
    return ok;
}
