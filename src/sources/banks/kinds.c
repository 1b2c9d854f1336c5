/* Three steps. First, how wide may a river be at each node? That comes of the drawn rivers, and of
 * long stretches of even width. Second, what is wider is still water, and so is what opens on to
 * that. Third, each part that is left is judged whole: it is a river, or an arm of the still water.
 */
#include "sources/banks/kinds.h"

#include "runtime/base/heap.h"
#include "runtime/base/sets.h"
#include "runtime/geo/polyline.h"

/* Times a drawn river's width: water is a lake above the first, or above the second if it is long
 * and even. An estuary is sea above the third. */
static const double LAKE_WIDTHS = 3, LONG_LAKE_WIDTHS = 6, ESTUARY_WIDTHS = 8;

/* The same, for the width of an even stretch. */
static const double EVEN_WIDTHS = 2.5;

/* Away from a river, the radius that is allowed falls by this much a metre. So a basin on its bank
 * is a dock, and the same one far up a canal is a pond. */
static const double LIMIT_SLOPE = 0.15;

/* An even inlet of the coast that is wider than this, with no river to match, is a fjord. */
static const double FJORD_RADIUS_M = 250;

/* Water opens out where its radius grows by half within a radius and a half. */
static const double OPENING = 1.5;

/* Slenderness is the square of a part's extent over its area, or for a straight one its length in
 * widths. These are the least for: a stretch to be even; one that runs out of the survey both ways;
 * a channel whose end is cut square; an arm of still water to be a river; and a lone channel. */
static const double EVEN = 6, PASSING = 2.5, CUT_OFF = 9, ARM = 18, LONE = 30;

/* Shorter water is no river on its shape alone. */
static const double LEAST_CHANNEL_M = 700;

/* A drawn river claims a part that it follows for so many widths, or for half its extent and so
 * many. */
static const double CLAIM_WIDTHS = 10, SHORT_CLAIM_WIDTHS = 3;

/* An estuary is this many times as long as its mouth is wide. */
static const double ESTUARY_SLENDERNESS = 4;

/* A line passes over water that is narrower than this share of its width, on its way to its own. */
static const double LEAST_MATCH = 0.2;

static const double VOTE_STEP_M = 100;

typedef struct {
    float length_m;      /* its share of its links */
    float drawn_m;       /* the width of the widest drawn river near it */
    float claim_m;       /* of the widest that takes it for its own water */
    float votes_m;       /* the length of line that does */
    float lake_radius_m; /* above which it is too wide for a river */
    float sea_radius_m;
    bool is_still;
} facts;

/* Sums over some connected nodes. */
typedef struct {
    tw_box box, claimed_box;
    double length_m, area_m2, most_radius_m;
    double claimed_m, claimed_area_m2, votes_m, claim_m;
    double near_m, too_wide_m, coastal_m;
    uint32_t open_count, shore_count; /* of open nodes, and of links to still water */
    uint8_t marks;
    bool holds_sea; /* some of it is wider than any river */
} part;

typedef struct {
    tw_job *job;
    tw_axis *axis;
    tw_axis_node *nodes;
    uint32_t count;
    const uint8_t *marks;
    facts *facts;
    uint32_t *group;   /* by node: linked nodes of one group make a part, unless it is 0 */
    uint32_t *part_of; /* by node that has a group */
    TW_LIST(part) parts;
    tw_heap heap;
} teller;

#define FOR_NEIGHBOURS(next, t, node)                                                              \
    for (uint32_t next, link_ = (t)->axis->links.starts[node];                                     \
         link_ < (t)->axis->links.starts[(node) + 1] &&                                            \
         ((next) = (t)->axis->links.members[link_], true);                                         \
         link_++)

static bool is_coastal(const teller *t, uint32_t n)
{
    return t->marks[n] & TW_MARKS_OF_SEA;
}

/* No survey of inland water shows it. */
static bool is_only_coast(const teller *t, uint32_t n)
{
    return !(t->marks[n] & (TW_MARK_UNTAGGED | TW_MARK_RIVER | TW_MARKS_OF_LAKE));
}

static double link_m(const teller *t, uint32_t a, uint32_t b)
{
    return tw_distance(t->nodes[a].at, t->nodes[b].at);
}

static bool is_too_wide(const teller *t, uint32_t n)
{
    double radius_m = t->nodes[n].radius_m;
    const facts *f = &t->facts[n];
    if (is_coastal(t, n))
        return radius_m > f->sea_radius_m && (f->drawn_m > 0 || radius_m > FJORD_RADIUS_M);
    return f->drawn_m > 0 && radius_m > LONG_LAKE_WIDTHS * f->drawn_m / 2;
}

static void add_to_part(const teller *t, uint32_t n, part *p)
{
    const tw_axis_node *node = &t->nodes[n];
    const facts *f = &t->facts[n];
    tw_box circle = tw_box_grow((tw_box){node->at, node->at}, node->radius_m / 3);
    double area_m2 = 2.0 * node->radius_m * f->length_m;
    p->box = tw_box_join(p->box, circle);
    p->length_m += f->length_m;
    p->area_m2 += area_m2;
    p->most_radius_m = tw_max(p->most_radius_m, node->radius_m);
    p->near_m += f->drawn_m > 0 ? f->length_m : 0;
    p->too_wide_m += is_too_wide(t, n) ? f->length_m : 0;
    p->coastal_m += is_coastal(t, n) ? f->length_m : 0;
    p->open_count += node->is_open && tw_axis_degree(t->axis, n) == 1;
    p->marks |= t->marks[n];
    p->holds_sea |= is_coastal(t, n) && node->radius_m > f->sea_radius_m;
    if (f->votes_m > 0) {
        p->claimed_box = tw_box_join(p->claimed_box, circle);
        p->claimed_m += f->length_m;
        p->claimed_area_m2 += area_m2;
        p->votes_m += f->votes_m;
        p->claim_m = tw_max(p->claim_m, f->claim_m);
    }
    FOR_NEIGHBOURS(next, t, n)
    p->shore_count += t->facts[next].is_still;
}

/* Finds the parts that the groups make, and sums them. */
static bool find_parts(teller *t)
{
    uint32_t *sets = t->part_of;
    for (uint32_t n = 0; n < t->count; n++) {
        sets[n] = n;
        if (t->group[n])
            FOR_NEIGHBOURS(next, t, n)
        if (next < n && t->group[next] == t->group[n])
            tw_sets_join(sets, n, next);
    }
    /* A parent is a lesser number, so it has its part by the time its children ask. */
    t->parts.count = 0;
    for (uint32_t n = 0; n < t->count; n++) {
        if (!t->group[n])
            continue;
        bool is_new = sets[n] == n;
        t->part_of[n] = is_new ? (uint32_t)t->parts.count : t->part_of[sets[n]];
        if (is_new &&
            !TW_PUSH(t->job, &t->parts, (part){.box = TW_EMPTY_BOX, .claimed_box = TW_EMPTY_BOX}))
            return false;
        add_to_part(t, n, &t->parts.items[t->part_of[n]]);
    }
    return true;
}

static const part *part_at(const teller *t, uint32_t n)
{
    return t->group[n] ? &t->parts.items[t->part_of[n]] : NULL;
}

static double extent_m(tw_box box)
{
    return tw_box_is_empty(box) ? 0 : tw_distance(box.min, box.max);
}

static double slenderness(const part *p)
{
    return p->area_m2 > 0 ? extent_m(p->box) * extent_m(p->box) / p->area_m2 : 0;
}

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
            best->claim_m = fmaxf(best->claim_m, segment->width_m);
        }
    }
}

static void weigh_drawn_rivers(teller *t, const tw_drawn_rivers *drawn)
{
    for (size_t i = 0; i < drawn->segments.count; i++)
        vote(t, &drawn->segments.items[i]);
    for (uint32_t n = 0; n < t->count; n++) {
        const tw_axis_node *node = &t->nodes[n];
        facts *f = &t->facts[n];
        FOR_NEIGHBOURS(next, t, n)
        f->length_m += (float)link_m(t, n, next) / 2;
        tw_box_search search;
        tw_box_search_begin(&search, &drawn->tree, (tw_box){node->at, node->at}, node->radius_m);
        for (uint32_t i; tw_box_search_next(&search, &i);) {
            const tw_drawn_segment *s = &drawn->segments.items[i];
            if (s->width_m > f->drawn_m &&
                tw_segment_distance(s->from, s->to, node->at) <= node->radius_m + s->stray_m)
                f->drawn_m = s->width_m;
        }
        f->lake_radius_m = (float)(LAKE_WIDTHS * f->drawn_m / 2);
        f->sea_radius_m = (float)(ESTUARY_WIDTHS * f->drawn_m / 2);
    }
}

static float *limit_of(teller *t, uint32_t n, tw_kind kind)
{
    return kind == TW_SEA ? &t->facts[n].sea_radius_m : &t->facts[n].lake_radius_m;
}

/* Carries the greater limits along the axis, as far as the water stays within them. An estuary's
 * doesn't fall, since a river's line may end at its head. */
static bool spread_limits(teller *t, tw_kind kind)
{
    double slope = kind == TW_SEA ? 0 : LIMIT_SLOPE;
    for (uint32_t n = 0; n < t->count; n++) {
        float limit_m = *limit_of(t, n, kind);
        bool has_lesser = false;
        FOR_NEIGHBOURS(next, t, n)
        has_lesser |= *limit_of(t, next, kind) < limit_m;
        if (has_lesser && !tw_heap_push(t->job, &t->heap, tw_key_of_float(-limit_m), n))
            return false;
    }
    for (uint32_t key; t->heap.count > 0;) {
        uint32_t n = tw_heap_pop(&t->heap, &key);
        float limit_m = *limit_of(t, n, kind);
        if (key != tw_key_of_float(-limit_m) || t->nodes[n].radius_m > limit_m)
            continue;
        FOR_NEIGHBOURS(next, t, n)
        {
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
    return is_long && p->too_wide_m <= tw_max(p->near_m, p->length_m / 2) / 2;
}

/* An even stretch is a part whose radii lie within a factor of three. Three sets of such bands, a
 * third of a band apart, make sure that one has the stretch near its middle. */
static bool heed_even_stretches(teller *t)
{
    float *even_m = TW_NEW(t->job, float, t->count);
    uint32_t *thirds = TW_NEW(t->job, uint32_t, t->count);
    if (!even_m || !thirds)
        return false;
    for (uint32_t n = 0; n < t->count; n++)
        thirds[n] = 3 + (uint32_t)(3 * log(tw_max(t->nodes[n].radius_m, 1)) / log(3));
    for (uint32_t shift = 0; shift < 3; shift++) {
        for (uint32_t n = 0; n < t->count; n++)
            t->group[n] =
                is_only_coast(t, n) || t->marks[n] & TW_MARK_LAKE ? 0 : (thirds[n] + shift) / 3;
        if (!find_parts(t))
            return false;
        for (uint32_t n = 0; n < t->count; n++) {
            const part *p = part_at(t, n);
            if (p && is_even_channel(p))
                even_m[n] = fmaxf(even_m[n], (float)(p->area_m2 / p->length_m / 2));
        }
    }
    for (uint32_t n = 0; n < t->count; n++) {
        facts *f = &t->facts[n];
        float limit_m = (float)EVEN_WIDTHS * even_m[n];
        if (t->marks[n] & TW_MARK_RIVER && !is_coastal(t, n))
            limit_m = fmaxf(limit_m, (float)OPENING * t->nodes[n].radius_m);
        f->lake_radius_m = fmaxf(f->lake_radius_m, limit_m);
    }
    if (!spread_limits(t, TW_LAKE))
        return false;
    for (uint32_t n = 0; n < t->count; n++)
        t->facts[n].sea_radius_m = fmaxf(t->facts[n].sea_radius_m, t->facts[n].lake_radius_m);
    return true;
}

/* Whether the water soon widens from a node, going the way that it widens most. */
static bool opens_out(const teller *t, uint32_t node)
{
    double goal_m = OPENING * t->nodes[node].radius_m;
    for (double left_m = goal_m;;) {
        uint32_t widest = node;
        FOR_NEIGHBOURS(next, t, node)
        if (t->nodes[next].radius_m > t->nodes[widest].radius_m)
            widest = next;
        if (widest == node)
            return false;
        double step_m = link_m(t, node, widest);
        double share = left_m < step_m ? left_m / step_m : 1;
        if (tw_mix(t->nodes[node].radius_m, t->nodes[widest].radius_m, share) >= goal_m)
            return true;
        if (share < 1)
            return false;
        left_m -= step_m;
        node = widest;
    }
}

static bool is_tagged_river(const teller *t, uint32_t n)
{
    return t->marks[n] & TW_MARK_RIVER && !is_coastal(t, n);
}

static bool find_still_water(teller *t)
{
    for (uint32_t n = 0; n < t->count; n++)
        t->group[n] = t->nodes[n].radius_m > t->facts[n].lake_radius_m;
    if (!find_parts(t))
        return false;
    tw_indices stack = {0};
    for (uint32_t n = 0; n < t->count; n++) {
        const part *wide = part_at(t, n);
        facts *f = &t->facts[n];
        bool is_estuary = wide && wide->coastal_m > 0 && t->nodes[n].radius_m <= f->sea_radius_m;
        f->is_still =
            (wide && !is_estuary) || (t->marks[n] & TW_MARK_LAKE && !(t->marks[n] & TW_MARK_RIVER));
        if (f->is_still && !TW_PUSH(t->job, &stack, n))
            return false;
    }
    while (stack.count > 0) {
        uint32_t n = stack.items[--stack.count];
        FOR_NEIGHBOURS(next, t, n)
        {
            if (t->facts[next].is_still || is_tagged_river(t, next) ||
                t->nodes[next].radius_m > t->nodes[n].radius_m || !opens_out(t, next))
                continue;
            t->facts[next].is_still = true;
            if (!TW_PUSH(t->job, &stack, next))
                return false;
        }
    }
    return true;
}

static bool is_estuary(const part *p, double river_m)
{
    double length_m = extent_m(p->box);
    return river_m >= TW_LEAST_ESTUARY_RIVER_M && length_m >= TW_LEAST_ESTUARY_M &&
           length_m >= ESTUARY_SLENDERNESS * 2 * p->most_radius_m;
}

static bool is_claimed(const part *p)
{
    if (p->claimed_m == 0)
        return false;
    double width_m = p->claimed_area_m2 / p->claimed_m;
    double followed_m = tw_min(extent_m(p->claimed_box), p->votes_m);
    if (followed_m >= CLAIM_WIDTHS * width_m)
        return true;
    if (!(p->marks & TW_MARK_UNTAGGED))
        return false;
    bool leads_on = p->shore_count >= 2 && p->coastal_m < p->length_m / 2;
    return leads_on || (followed_m >= extent_m(p->box) / 2 &&
                        followed_m >= (p->shore_count ? 1 : SHORT_CLAIM_WIDTHS) * width_m);
}

static bool has_river_shape(const part *p)
{
    if (!(p->marks & TW_MARK_UNTAGGED) || extent_m(p->box) < LEAST_CHANNEL_M ||
        p->coastal_m > 0.9 * p->length_m)
        return false;
    double least = p->shore_count ? ARM : LONE;
    if (p->open_count || p->marks & TW_MARK_BLUNT_END || p->shore_count >= 2)
        least = CUT_OFF;
    if (p->open_count && p->open_count + p->shore_count >= 2)
        least = PASSING;
    return slenderness(p) >= least;
}

/* A file of lakes is believed, but for a body in which a drawn river mostly has a river's width. */
static bool believe_lakes(teller *t)
{
    uint32_t bodies = 0;
    for (uint32_t n = 0; n < t->count; n++)
        bodies = t->nodes[n].body < bodies ? bodies : t->nodes[n].body + 1;
    double *balance_m = TW_NEW(t->job, double, bodies);
    if (!balance_m)
        return false;
    for (uint32_t n = 0; n < t->count; n++)
        if (t->marks[n] & TW_MARK_FILE_OF_LAKES && !is_coastal(t, n))
            balance_m[t->nodes[n].body] +=
                (t->facts[n].is_still ? -1.0 : 1.0) * t->facts[n].votes_m;
    for (uint32_t n = 0; n < t->count; n++)
        if (t->marks[n] & TW_MARK_FILE_OF_LAKES && !(t->marks[n] & TW_MARK_RIVER) &&
            balance_m[t->nodes[n].body] <= 0)
            t->facts[n].is_still = true;
    return true;
}

static bool judge_channels(teller *t)
{
    for (uint32_t n = 0; n < t->count; n++)
        t->group[n] = t->facts[n].is_still ? 0 : 1U + is_only_coast(t, n);
    if (!find_parts(t))
        return false;
    /* An inlet of the coast is fed by the lines in it, and by any that reach it from upstream. */
    for (uint32_t n = 0; n < t->count; n++) {
        if (!t->group[n] || !is_only_coast(t, n))
            continue;
        part *p = &t->parts.items[t->part_of[n]];
        p->claim_m = tw_max(p->claim_m, t->facts[n].drawn_m);
    }
    for (uint32_t n = 0; n < t->count; n++) {
        const part *p = part_at(t, n);
        bool is_river = p && (is_only_coast(t, n) ? is_estuary(p, p->claim_m)
                                                  : p->marks & TW_MARK_RIVER || is_claimed(p) ||
                                                        has_river_shape(p));
        t->nodes[n].kind = is_river ? TW_RIVER : TW_LAKE;
    }
    return true;
}

/* Still water is sea if the coast shows any of it. But a little of it that a river surrounds is
 * only a wide reach, or a place where the coarse coast strays over the river's bank. */
static bool find_sea(teller *t)
{
    for (uint32_t n = 0; n < t->count; n++) {
        bool is_tagged_lake = t->marks[n] & TW_MARK_LAKE && !is_coastal(t, n);
        t->group[n] = t->nodes[n].kind != TW_RIVER && !is_tagged_lake;
        t->facts[n].is_still =
            t->nodes[n].kind == TW_RIVER; /* for the parts to count links to it */
    }
    if (!find_parts(t))
        return false;
    uint32_t bodies = 0;
    for (uint32_t n = 0; n < t->count; n++)
        bodies = t->nodes[n].body < bodies ? bodies : t->nodes[n].body + 1;
    double *widest_m = TW_NEW(t->job, double, bodies);
    bool *is_open_sea = TW_NEW(t->job, bool, t->parts.count);
    if (!widest_m || !is_open_sea)
        return false;
    for (uint32_t n = 0; n < t->count; n++)
        if (t->group[n] && is_coastal(t, n))
            widest_m[t->nodes[n].body] = tw_max(widest_m[t->nodes[n].body], t->nodes[n].radius_m);
    for (uint32_t n = 0; n < t->count; n++)
        if (t->group[n])
            is_open_sea[t->part_of[n]] |= t->nodes[n].radius_m > 1.5 * t->facts[n].sea_radius_m ||
                                          t->nodes[n].radius_m >= widest_m[t->nodes[n].body];
    for (uint32_t n = 0; n < t->count; n++) {
        const part *p = part_at(t, n);
        if (p && p->marks & TW_MARKS_OF_SEA)
            t->nodes[n].kind = is_open_sea[t->part_of[n]] || !p->shore_count ? TW_SEA : TW_RIVER;
    }
    return true;
}

static bool measure_to_sea(teller *t)
{
    for (uint32_t n = 0; n < t->count; n++) {
        if (t->nodes[n].kind != TW_SEA)
            continue;
        t->nodes[n].to_sea_m = 0;
        if (!tw_heap_push(t->job, &t->heap, tw_key_of_float(0), n))
            return false;
    }
    for (uint32_t key; t->heap.count > 0;) {
        uint32_t n = tw_heap_pop(&t->heap, &key);
        FOR_NEIGHBOURS(next, t, n)
        {
            float to_sea_m = t->nodes[n].to_sea_m + (float)link_m(t, n, next);
            if (to_sea_m >= t->nodes[next].to_sea_m)
                continue;
            t->nodes[next].to_sea_m = to_sea_m;
            if (!tw_heap_push(t->job, &t->heap, tw_key_of_float(to_sea_m), next))
                return false;
        }
    }
    return true;
}

bool tw_axis_tell_kinds(tw_job *job, const uint8_t *marks, const tw_drawn_rivers *drawn,
                        tw_axis *axis)
{
    tw_job scratch = tw_job_child(job);
    uint32_t count = (uint32_t)axis->nodes.count;
    teller t = {.job = &scratch,
                .axis = axis,
                .nodes = axis->nodes.items,
                .count = count,
                .marks = marks,
                .facts = TW_NEW(&scratch, facts, count),
                .group = TW_NEW(&scratch, uint32_t, count),
                .part_of = TW_NEW(&scratch, uint32_t, count)};
    bool ok = t.facts && t.group && t.part_of;
    if (ok)
        weigh_drawn_rivers(&t, drawn);
    ok = ok && spread_limits(&t, TW_SEA) && heed_even_stretches(&t) && find_still_water(&t) &&
         believe_lakes(&t) && judge_channels(&t) && find_sea(&t) && measure_to_sea(&t);
    return tw_job_end_child(&scratch, job) && ok;
}
