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

/* The same, for the width of an even stretch: a lake's, and the sea's. */
static const double EVEN_WIDTHS = 2.5, EVEN_ESTUARY_WIDTHS = 5;

/* A small-scale map draws an estuary wider than it is, by up to twice this. */
static const double COAST_SLACK_M = 1000;

/* Water beside a river that is nowhere this many times too wide is only a wide reach. */
static const double WIDE_REACH = 1.4;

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

/* Shorter water is no river on its shape alone: if it leads somewhere, and if it lies alone, as the
 * strips of a fish farm do. */
static const double LEAST_ARM_M = 700, LEAST_LONE_M = 2000;

/* An oxbow is this many times as long as its extent, at least. */
static const double BENT = 1.25;

/* A drawn river claims a part that it follows for so many widths, or for half its extent and so
 * many. */
static const double CLAIM_WIDTHS = 10, SHORT_CLAIM_WIDTHS = 3;

/* Banks in a file of lakes are a drawn river's only if they are within so many times its width: if
 * they are very long, and if they are a short piece with a square end. */
static const double TRUE_BANKS_WIDTHS = 2, PIECE_WIDTHS = 1.5;

/* An estuary is so many times as long as its mouth is wide: if it runs on out of sight; if it is in
 * scale with its river; and if it is only within the map's slack. */
static const double OPEN_ESTUARY = 2.5, ESTUARY = 4, WIDE_ESTUARY = 7;

enum {
    MOST_ESTUARY_MOUTHS = 2
};

/* A channel runs for more than so many widths between its ways out to wider water. */
static const double FRINGE_WIDTHS = 4;

/* A mask breaks a river at each bridge, for no more than this. */
static const double BRIDGE_M = 70;

/* A line passes over water that is narrower than this share of its width, on its way to its own. */
static const double LEAST_MATCH = 0.2;

static const double VOTE_STEP_M = 100;

typedef struct {
    float length_m;      /* its share of its links, less what only leads into a corner */
    float drawn_m;       /* the width of the widest drawn river near it */
    float claim_m;       /* of the widest that takes it for its own water */
    float votes_m;       /* the length of line that does */
    float lake_radius_m; /* above which it is too wide for a river */
    float sea_radius_m;
    uint32_t across; /* the tip that carries its channel on past a bridge, or itself */
    bool is_still;
    bool is_beyond; /* parts count their links to it */
} facts;

/* Sums over some connected nodes. */
typedef struct {
    tw_box box, claimed_box;
    double length_m, area_m2, most_radius_m;
    double claimed_m, claimed_area_m2, votes_m, claim_m;
    double near_width_m, too_wide_m, coastal_m;
    uint32_t open_count, shore_count; /* of open nodes, and of links to the water beyond */
    uint32_t wider_count;             /* of links to a greater group */
    uint8_t marks;
    bool is_coast; /* no survey shows it */
    bool is_wide;  /* some of it is far too wide for a river */
    bool is_river;
} part;

typedef struct {
    tw_job *job;
    tw_axis *axis;
    tw_axis_node *nodes;
    uint32_t count, body_count;
    const uint8_t *marks;
    double least_estuary_m;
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

static bool points_at(const teller *t, uint32_t tip, uint32_t other)
{
    tw_vec at = t->nodes[tip].at;
    tw_vec heading = tw_sub(at, t->nodes[*tw_axis_neighbours(t->axis, tip)].at);
    return tw_dot(tw_unit(heading), tw_unit(tw_sub(t->nodes[other].at, at))) > 0.7;
}

/* The tip of like width that faces this one across a short gap; or else the node itself. */
static uint32_t across_bridge(const teller *t, uint32_t n)
{
    const tw_axis_node *tip = &t->nodes[n];
    if (tw_axis_degree(t->axis, n) != 1)
        return n;
    double reach_m = 1.5 * tip->radius_m + BRIDGE_M;
    tw_box_search search;
    tw_axis_search(t->axis, tip->at, reach_m, &search);
    for (uint32_t k; tw_box_search_next(&search, &k);) {
        const tw_axis_node *other = &t->nodes[k];
        if (other->body != tip->body && tw_axis_degree(t->axis, k) == 1 &&
            other->radius_m < 1.6 * tip->radius_m && tip->radius_m < 1.6 * other->radius_m &&
            link_m(t, n, k) - other->radius_m <= reach_m && points_at(t, n, k) &&
            points_at(t, k, n))
            return k;
    }
    return n;
}

/* How much a node says that its stretch is a fjord, or a lake that a small river runs through. */
static double too_wide_m(const teller *t, uint32_t n)
{
    double radius_m = t->nodes[n].radius_m;
    const facts *f = &t->facts[n];
    if (is_coastal(t, n) && radius_m > tw_max(f->sea_radius_m, FJORD_RADIUS_M))
        return f->length_m;
    return radius_m > LONG_LAKE_WIDTHS * f->drawn_m / 2 ? f->votes_m : 0;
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
    p->too_wide_m += too_wide_m(t, n);
    p->coastal_m += is_coastal(t, n) ? f->length_m : 0;
    p->open_count += node->is_open && tw_axis_degree(t->axis, n) == 1;
    p->marks |= t->marks[n];
    p->is_coast = is_only_coast(t, n);
    p->is_wide |=
        node->radius_m > WIDE_REACH * (is_coastal(t, n) ? f->sea_radius_m : f->lake_radius_m);
    p->near_width_m = tw_max(p->near_width_m, f->drawn_m);
    if (f->votes_m > 0) {
        p->claimed_box = tw_box_join(p->claimed_box, circle);
        p->claimed_m += f->length_m;
        p->claimed_area_m2 += area_m2;
        p->votes_m += f->votes_m;
        p->claim_m = tw_max(p->claim_m, f->claim_m);
    }
    FOR_NEIGHBOURS (next, t, n) {
        p->shore_count += t->facts[next].is_beyond;
        p->wider_count += t->group[next] > t->group[n];
    }
}

/* Finds the parts that the groups make, and sums them. */
static bool find_parts(teller *t)
{
    uint32_t *sets = t->part_of;
    for (uint32_t n = 0; n < t->count; n++) {
        sets[n] = n;
        uint32_t across = t->facts[n].across;
        if (across < n && t->group[n] && t->group[across] == t->group[n])
            tw_sets_join(sets, n, across);
        if (t->group[n])
            FOR_NEIGHBOURS (next, t, n)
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

/* Carries the greater limits along the axis, as far as the water stays within them. An estuary's
 * doesn't fall, since a river's line may end at its head. */
static bool spread_limits(teller *t, tw_kind kind)
{
    double slope = kind == TW_SEA ? 0 : LIMIT_SLOPE;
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
        f->sea_radius_m = fmaxf(f->sea_radius_m, (float)EVEN_ESTUARY_WIDTHS * even_m[n]);
    }
    if (!spread_limits(t, TW_LAKE) || !spread_limits(t, TW_SEA))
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
        FOR_NEIGHBOURS (next, t, node)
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

/* Water that is too wide for an inland river may still be an estuary, if it leads to the coast. But
 * a surveyed stretch that meets the open sea in many places is a delta's front, behind a few
 * islets. */
static bool find_wide_water(teller *t)
{
    for (uint32_t n = 0; n < t->count; n++)
        t->group[n] = t->nodes[n].radius_m > t->facts[n].lake_radius_m;
    if (!find_parts(t))
        return false;
    for (uint32_t n = 0; n < t->count; n++) {
        facts *f = &t->facts[n];
        const part *wide = part_at(t, n);
        bool is_estuary = wide && wide->coastal_m > 0 && t->nodes[n].radius_m <= f->sea_radius_m;
        f->is_beyond = wide && !is_estuary;
        f->is_still =
            f->is_beyond || (t->marks[n] & TW_MARK_LAKE && !(t->marks[n] & TW_MARK_RIVER));
        t->group[n] = is_estuary && !is_only_coast(t, n);
    }
    if (!find_parts(t))
        return false;
    for (uint32_t n = 0; n < t->count; n++)
        t->facts[n].is_still |= t->group[n] && part_at(t, n)->shore_count > MOST_ESTUARY_MOUTHS;
    return true;
}

/* Still water reaches up each of its arms for as long as that opens on to it. */
static bool find_openings(teller *t)
{
    tw_indices stack = {0};
    for (uint32_t n = 0; n < t->count; n++)
        if (t->facts[n].is_still && !TW_PUSH(t->job, &stack, n))
            return false;
    while (stack.count > 0) {
        uint32_t n = stack.items[--stack.count];
        FOR_NEIGHBOURS (next, t, n) {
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

static bool is_estuary(const teller *t, const part *p)
{
    double width_m = 2 * p->most_radius_m;
    double least = width_m <= ESTUARY_WIDTHS * p->near_width_m ? ESTUARY : WIDE_ESTUARY;
    return p->near_width_m >= TW_LEAST_ESTUARY_RIVER_M &&
           extent_m(p->box) >=
               tw_max(t->least_estuary_m, (p->open_count ? OPEN_ESTUARY : least) * width_m);
}

static bool is_cut_off(const part *p)
{
    return p->open_count > 0 || p->marks & TW_MARK_BLUNT_END;
}

static bool is_claimed(const part *p)
{
    if (p->claimed_m == 0)
        return false;
    double width_m = p->claimed_area_m2 / p->claimed_m;
    if (!(p->marks & TW_MARK_UNTAGGED)) {
        bool is_piece =
            is_cut_off(p) && p->shore_count == 0 && width_m <= PIECE_WIDTHS * p->claim_m;
        return width_m <= TRUE_BANKS_WIDTHS * p->claim_m && extent_m(p->box) >= LEAST_LONE_M &&
               slenderness(p) >= (is_piece ? CUT_OFF : LONE);
    }
    double followed_m = tw_min(extent_m(p->claimed_box), p->votes_m);
    bool leads_on = p->shore_count >= 2 && p->coastal_m < p->length_m / 2;
    bool is_followed = followed_m >= extent_m(p->box) / 2 &&
                       followed_m >= (p->shore_count ? 1 : SHORT_CLAIM_WIDTHS) * width_m;
    return leads_on || (is_followed && width_m <= LAKE_WIDTHS * p->claim_m) ||
           (followed_m >= CLAIM_WIDTHS * width_m && width_m <= LONG_LAKE_WIDTHS * p->claim_m);
}

/* A bend that no line follows, beside a longer channel that is about as wide. */
static bool is_oxbow(const teller *t, const part *p)
{
    if (p->votes_m > 0 || p->open_count > 0 || p->shore_count > 0 || slenderness(p) > 2 * LONE ||
        p->length_m < BENT * extent_m(p->box))
        return false;
    tw_box_search search;
    tw_box_search_begin(&search, &t->axis->tree, p->box, extent_m(p->box));
    for (uint32_t n; tw_box_search_next(&search, &n);)
        if (t->group[n] && part_at(t, n)->length_m > 2 * p->length_m &&
            t->nodes[n].radius_m > p->area_m2 / p->length_m / 3)
            return true;
    return false;
}

static bool has_river_shape(const part *p)
{
    bool is_alone = p->open_count + p->shore_count == 0;
    if (!(p->marks & TW_MARK_UNTAGGED) || p->coastal_m > 0.9 * p->length_m ||
        extent_m(p->box) < (is_alone ? LEAST_LONE_M : LEAST_ARM_M))
        return false;
    double least = p->shore_count ? ARM : LONE;
    if (is_cut_off(p) || p->shore_count >= 2)
        least = CUT_OFF;
    if (p->open_count && p->open_count + p->shore_count >= 2)
        least = PASSING;
    return slenderness(p) >= least;
}

/* A file of lakes is believed, but for a body in which a drawn river has a river's width for four
 * fifths of its way. */
static bool believe_lakes(teller *t)
{
    double *balance_m = TW_NEW(t->job, double, t->body_count);
    if (!balance_m)
        return false;
    for (uint32_t n = 0; n < t->count; n++)
        if (t->marks[n] & TW_MARK_FILE_OF_LAKES && !is_coastal(t, n))
            balance_m[t->nodes[n].body] +=
                (t->facts[n].is_still ? -4.0 : 1.0) * t->facts[n].votes_m;
    for (uint32_t n = 0; n < t->count; n++)
        if (t->marks[n] & TW_MARK_FILE_OF_LAKES && !(t->marks[n] & TW_MARK_RIVER) &&
            balance_m[t->nodes[n].body] <= 0)
            t->facts[n].is_still = true;
    return true;
}

static bool judge_channels(teller *t)
{
    for (uint32_t n = 0; n < t->count; n++) {
        t->group[n] = t->facts[n].is_still ? 0 : 1U + is_only_coast(t, n);
        t->facts[n].is_beyond = t->facts[n].is_still || is_only_coast(t, n);
    }
    if (!find_parts(t))
        return false;
    for (part *p = t->parts.items; p < t->parts.items + t->parts.count; p++)
        p->is_river = p->is_coast ? is_estuary(t, p)
                                  : p->marks & TW_MARK_RIVER || is_claimed(p) ||
                                        (has_river_shape(p) && !is_oxbow(t, p));
    for (uint32_t n = 0; n < t->count; n++)
        t->nodes[n].kind = t->group[n] && part_at(t, n)->is_river ? TW_RIVER : TW_LAKE;
    return true;
}

/* Still water is sea if the coast shows any of it. But what a river leads into, and is only a
 * little too wide, is a wide reach of it; unless that is all the sea that there is. */
static bool name_still_water(teller *t)
{
    for (uint32_t n = 0; n < t->count; n++) {
        bool is_tagged_lake = t->marks[n] & TW_MARK_LAKE && !is_coastal(t, n);
        t->group[n] = t->nodes[n].kind != TW_RIVER && !is_tagged_lake;
        t->facts[n].is_beyond = t->nodes[n].kind == TW_RIVER;
    }
    double *widest_sea_m = TW_NEW(t->job, double, t->body_count);
    if (!widest_sea_m || !find_parts(t))
        return false;
    for (uint32_t n = 0; n < t->count; n++)
        if (t->group[n] && part_at(t, n)->marks & TW_MARKS_OF_SEA)
            widest_sea_m[t->nodes[n].body] =
                tw_max(widest_sea_m[t->nodes[n].body], t->nodes[n].radius_m);
    for (uint32_t n = 0; n < t->count; n++) {
        const part *p = part_at(t, n);
        if (!p)
            continue;
        bool is_sea = p->marks & TW_MARKS_OF_SEA;
        bool is_all_sea = is_sea && p->most_radius_m >= widest_sea_m[t->nodes[n].body];
        if (p->shore_count > 0 && !p->is_wide && !is_all_sea && !(p->marks & TW_MARKS_OF_LAKE))
            t->nodes[n].kind = TW_RIVER;
        else if (is_sea)
            t->nodes[n].kind = TW_SEA;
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
        FOR_NEIGHBOURS (next, t, n) {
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

bool tw_axis_tell_kinds(tw_job *job, const uint8_t *marks, const tw_drawn_segments *drawn,
                        tw_axis *axis)
{
    tw_job scratch = tw_job_child(job);
    uint32_t count = (uint32_t)axis->nodes.count;
    teller t = {.job = &scratch,
                .axis = axis,
                .nodes = axis->nodes.items,
                .count = count,
                .marks = marks,
                .least_estuary_m = TW_LEAST_ESTUARY_M,
                .facts = TW_NEW(&scratch, facts, count),
                .group = TW_NEW(&scratch, uint32_t, count),
                .part_of = TW_NEW(&scratch, uint32_t, count)};
    bool ok = t.facts && t.group && t.part_of;
    for (uint32_t n = 0; ok && n < count; n++) {
        t.body_count = (uint32_t)tw_max(t.body_count, t.nodes[n].body + 1);
        t.facts[n].across = across_bridge(&t, n);
        /* Beside a survey, the coast's least inlets would stand out as sea. */
        if (marks[n] & (TW_MARK_UNTAGGED | TW_MARK_RIVER))
            t.least_estuary_m = TW_LEAST_ESTUARY_M / 2;
    }
    if (ok)
        weigh_drawn_rivers(&t, drawn);
    ok = ok && spread_limits(&t, TW_SEA) && heed_even_stretches(&t) && find_wide_water(&t) &&
         find_openings(&t) && believe_lakes(&t) && judge_channels(&t) && name_still_water(&t) &&
         measure_to_sea(&t);
    return tw_job_end_child(&scratch, job) && ok;
}
