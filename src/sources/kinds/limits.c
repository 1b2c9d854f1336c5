/* How wide a river may be at each node: by the drawn rivers, and by long stretches of even width.
 */
#include "sources/kinds/teller.h"

/* The same, for the width of an even stretch: a lake's, and the sea's. */
static const double EVEN_WIDTHS = 2.5, EVEN_ESTUARY_WIDTHS = 5;

/* A small-scale map draws an estuary wider than it is, by up to twice this. */
static const double COAST_SLACK_M = 1000;

/* Away from a river, the radius that is allowed falls by this much a metre. So a basin on its bank
 * is a dock, and the same one far up a canal is a pond. */
static const double LIMIT_SLOPE = 0.15;

/* A channel runs for more than so many widths between its ways out to wider water. */
static const double FRINGE_WIDTHS = 4;

/* A braided river has at least so many islands, and no thread of a greater radius than this. */
static const double LEAST_BRAID_ISLANDS = 6, BRAID_RADIUS_M = 600;

/* A line passes over water that is narrower than this share of its width, on its way to its own. */
static const double LEAST_MATCH = 0.2;

static const double VOTE_STEP_M = 100;

/* Each short length of a line votes for the nearest water that is wide enough to be its own. */
static void vote(teller *t, const tw_drawn_segment *segment)
{
    double length_m = tw_distance(segment->from, segment->to);
    int steps = (int)ceil(length_m / VOTE_STEP_M);
    for (int i = 0; i < steps; i++) {
        tw_vec at = tw_lerp(segment->from, segment->to, (i + 0.5) / steps);
        facts *best = NULL;
        tw_box_search search;
        tw_axis_search(t->axis, at, segment->stray_m, &search);
        for (uint32_t n; tw_box_search_next(&search, &n);) {
            double gap_m = tw_distance(at, t->nodes[n].at) - t->nodes[n].radius_m;
            if (gap_m <= search.reach &&
                2 * t->nodes[n].radius_m >= LEAST_MATCH * segment->width_m) {
                search.reach = gap_m;
                best = &t->facts[n];
            }
        }
        if (best) {
            best->votes_m += (float)(length_m / steps);
            best->is_gauged |= segment->is_gauged;
            best->claim_m = fmaxf(best->claim_m, segment->width_m);
        }
    }
}

/* Tells the nodes near a line of its width. False if there are none. */
static bool reach_nodes(teller *t, const tw_drawn_segment *segment)
{
    bool any = false;
    const tw_vec line[] = {segment->from, segment->to};
    tw_box_search search;
    tw_box_search_begin(&search, &t->axis->tree, tw_segment_box(line[0], line[1]),
                        segment->stray_m);
    search.line = line;
    for (uint32_t n; tw_box_search_next(&search, &n);) {
        if (tw_segment_distance(line[0], line[1], t->nodes[n].at) >
            t->nodes[n].radius_m + segment->stray_m)
            continue;
        t->facts[n].drawn_m = fmaxf(t->facts[n].drawn_m, segment->width_m);
        any = true;
    }
    return any;
}

static void weigh_drawn_rivers(teller *t, const tw_drawn_segments *drawn)
{
    for (size_t i = 0; i < drawn->count; i++)
        if (reach_nodes(t, &drawn->items[i]))
            vote(t, &drawn->items[i]);
    for (uint32_t n = 0; n < t->count; n++) {
        facts *f = &t->facts[n];
        FOR_NEIGHBOURS (next, t, n) {
            double rise_m = t->nodes[next].radius_m - t->nodes[n].radius_m;
            double run_m = link_m(t, n, next);
            f->length_m += (float)sqrt(tw_max(run_m * run_m - rise_m * rise_m, 1e-6)) / 2;
        }
        f->lake_radius_m = (float)(LAKE_WIDTHS * f->drawn_m / 2);
        bool has_slack = is_only_coast(t, n) && f->drawn_m >= TW_LEAST_ESTUARY_RIVER_M;
        f->sea_radius_m =
            (float)(ESTUARY_WIDTHS * f->drawn_m / 2 + (has_slack ? COAST_SLACK_M : 0));
    }
}

static float *limit_of(teller *t, uint32_t n, tw_kind kind)
{
    return kind == TW_SEA ? &t->facts[n].sea_radius_m : &t->facts[n].lake_radius_m;
}

/* Carries the greater limits along the axis, as far as the water stays within them. Along a mere
 * coast an estuary's doesn't fall, since a river's line may end at its head. */
static bool spread_limits(teller *t, tw_kind kind)
{
    for (uint32_t n = 0; n < t->count; n++) {
        float limit_m = *limit_of(t, n, kind);
        bool has_lesser = false;
        FOR_NEIGHBOURS (next, t, n)
            has_lesser |= *limit_of(t, next, kind) < limit_m;
        if (has_lesser && !tw_heap_push(t->job, &t->heap, tw_key_of_float(-limit_m), n))
            return false;
    }
    for (uint32_t key; t->heap.count > 0;) {
        uint32_t n = tw_heap_pop(&t->heap, &key);
        float limit_m = *limit_of(t, n, kind);
        if (key != tw_key_of_float(-limit_m) || t->nodes[n].radius_m > limit_m)
            continue;
        FOR_NEIGHBOURS (next, t, n) {
            double slope = kind == TW_SEA && is_only_coast(t, next) ? 0 : LIMIT_SLOPE;
            float carried_m = limit_m - (float)(slope * link_m(t, n, next));
            if (carried_m <= *limit_of(t, next, kind))
                continue;
            *limit_of(t, next, kind) = carried_m;
            if (!tw_heap_push(t->job, &t->heap, tw_key_of_float(-carried_m), next))
                return false;
        }
    }
    return true;
}

static bool is_even_channel(const part *p)
{
    bool is_long = slenderness(p) >= (p->open_count >= 2 ? PASSING : EVEN);
    /* The shallows along a coast are even too, but wider water is never far. */
    bool is_fringe = p->wider_count > MOST_ESTUARY_MOUTHS &&
                     p->length_m * p->length_m < FRINGE_WIDTHS * p->wider_count * p->area_m2;
    return is_long && !is_fringe &&
           (p->too_wide_m <= p->length_m / 2 || slenderness(p) >= 2 * LONE);
}

static bool is_among_islands(const teller *t, uint32_t n)
{
    uint8_t marks = t->marks[n];
    FOR_NEIGHBOURS (next, t, n)
        marks |= t->marks[next];
    return marks & TW_MARK_ISLAND && !is_only_coast(t, n) && !(t->marks[n] & TW_MARK_LAKE);
}

/* The threads of a braided river are anything but even. Together they make a slender belt, with an
 * island in every other width of its way, and that counts as one even stretch. */
static bool find_braids(teller *t, float *even_m)
{
    for (uint32_t n = 0; n < t->count; n++)
        t->group[n] = t->nodes[n].radius_m > BRAID_RADIUS_M ? 2 : is_among_islands(t, n);
    if (!tw_parts_find(t))
        return false;
    for (uint32_t n = 0; n < t->count; n++) {
        if (t->group[n] != 1)
            continue;
        const part *p = part_at(t, n);
        double widths = slenderness(p);
        double islands = 1.0 + p->link_count - p->node_count;
        t->facts[n].is_braided = widths >= EVEN &&
                                 islands >= tw_max(LEAST_BRAID_ISLANDS, widths / 2) &&
                                 FRINGE_WIDTHS * p->wider_count <= widths;
        if (t->facts[n].is_braided)
            even_m[n] = (float)(p->area_m2 / extent_m(p->box) / 2);
    }
    return true;
}

/* An even stretch is a part whose radii lie within a factor of three. Three sets of such bands, a
 * third of a band apart, make sure that one has the stretch near its middle. */
static bool heed_even_stretches(teller *t)
{
    float *even_m = TW_NEW(t->job, float, t->count);
    uint32_t *thirds = TW_NEW(t->job, uint32_t, t->count);
    if (!even_m || !thirds || !find_braids(t, even_m))
        return false;
    for (uint32_t n = 0; n < t->count; n++)
        thirds[n] = 3 + (uint32_t)(3 * log(tw_max(t->nodes[n].radius_m, 1)) / log(3));
    for (uint32_t shift = 0; shift < 3; shift++) {
        for (uint32_t n = 0; n < t->count; n++)
            t->group[n] =
                is_only_coast(t, n) || t->marks[n] & TW_MARK_LAKE ? 0 : (thirds[n] + shift) / 3;
        if (!tw_parts_find(t))
            return false;
        for (uint32_t n = 0; n < t->count; n++) {
            const part *p = part_at(t, n);
            if (p && is_even_channel(p))
                even_m[n] = fmaxf(even_m[n], (float)(p->area_m2 / p->length_m / 2));
        }
    }
    for (uint32_t n = 0; n < t->count; n++) {
        facts *f = &t->facts[n];
        float tagged_m = is_tagged_river(t, n) ? t->nodes[n].radius_m : 0;
        f->lake_radius_m =
            (float)tw_max(f->lake_radius_m, tw_max(EVEN_WIDTHS * even_m[n], OPENING * tagged_m));
        f->sea_radius_m =
            (float)tw_max(f->sea_radius_m, EVEN_ESTUARY_WIDTHS * tw_max(even_m[n], tagged_m));
    }
    if (!spread_limits(t, TW_LAKE) || !spread_limits(t, TW_SEA))
        return false;
    for (uint32_t n = 0; n < t->count; n++)
        t->facts[n].sea_radius_m = fmaxf(t->facts[n].sea_radius_m, t->facts[n].lake_radius_m);
    return true;
}

bool tw_limits_find(teller *t, const tw_drawn_segments *drawn)
{
    weigh_drawn_rivers(t, drawn);
    return spread_limits(t, TW_SEA) && heed_even_stretches(t);
}
