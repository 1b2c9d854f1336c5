/* Whether each part that is narrow enough for a river is one, or only an arm of still water. */
#include "sources/kinds/teller.h"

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

/* An estuary is so many times as long as its mouth is wide: if it runs on out of sight, and if not.
 */
static const double OPEN_ESTUARY = 2.5, ESTUARY = 4;

/* It is enough that a river's line runs down it for so many of its mean widths: a great river's,
 * and another's. */
static const double FOLLOWED_ESTUARY = 4, LONG_FOLLOWED_ESTUARY = 8;

/* A narrower river whose line stops at the head of an inlet has come to a fjord or a bay,
 * unless that is within so many times its own width. */
static const double GREAT_RIVER_M = 300, NARROW_ESTUARY_WIDTHS = 5;

/* Lone strips that are shorter than this are ponds if they lie side by side. */
static const double LONGEST_POND_M = 5000;

static bool is_estuary(const teller *t, const part *p)
{
    /* Beside a survey, the coast's least inlets would stand out as sea. */
    double least_m = t->is_surveyed ? TW_LEAST_ESTUARY_M / 2 : TW_LEAST_ESTUARY_M;
    if (p->near_width_m < TW_LEAST_ESTUARY_RIVER_M || extent_m(p->box) < least_m)
        return false;
    double width_m = p->area_m2 / p->length_m;
    bool is_great = p->near_width_m >= GREAT_RIVER_M;
    double followed_m = tw_min(p->votes_m, extent_m(p->claimed_box));
    if (followed_m >=
        tw_max(least_m, (is_great ? FOLLOWED_ESTUARY : LONG_FOLLOWED_ESTUARY) * width_m))
        return true;
    return width_m <= (is_great ? ESTUARY_WIDTHS : NARROW_ESTUARY_WIDTHS) * p->near_width_m &&
           extent_m(p->box) >= (p->open_count ? OPEN_ESTUARY : ESTUARY) * 2 * p->most_radius_m;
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
        least = p->braided_m > p->length_m / 2 ? EVEN : CUT_OFF;
    if (p->open_count && p->open_count + p->shore_count >= 2)
        least = PASSING;
    return slenderness(p) >= least;
}

/* Whether other water, about as wide, lies within a width of a node's banks. */
static bool is_crowded(const teller *t, uint32_t n)
{
    const tw_axis_node *node = &t->nodes[n];
    tw_box_search search;
    tw_axis_search(t->axis, node->at, 3 * node->radius_m, &search);
    for (uint32_t k; tw_box_search_next(&search, &k);)
        if (t->nodes[k].body != node->body && 3 * t->nodes[k].radius_m > node->radius_m)
            return true;
    return false;
}

/* A river on its shape alone, which the strips of a fish farm have too. */
static bool may_be_pond(const part *p)
{
    return p->is_river && !p->is_coast && p->open_count + p->shore_count == 0 &&
           !(p->marks & TW_MARK_RIVER) && extent_m(p->box) < LONGEST_POND_M && !is_claimed(p);
}

bool tw_channels_judge(teller *t)
{
    for (uint32_t n = 0; n < t->count; n++) {
        t->group[n] = t->facts[n].is_still ? 0 : 1U + is_only_coast(t, n);
        t->facts[n].is_beyond = t->facts[n].is_still || is_only_coast(t, n);
    }
    if (!tw_parts_find(t))
        return false;
    for (part *p = t->parts.items; p < t->parts.items + t->parts.count; p++)
        p->is_river = p->is_coast ? is_estuary(t, p)
                                  : p->marks & TW_MARK_RIVER || is_claimed(p) ||
                                        (has_river_shape(p) && !is_oxbow(t, p));
    for (uint32_t n = 0; n < t->count; n++)
        if (t->group[n] && may_be_pond(part_at(t, n)) && is_crowded(t, n))
            t->parts.items[t->part_of[n]].crowded_m += t->facts[n].length_m;
    for (uint32_t n = 0; n < t->count; n++) {
        const part *p = part_at(t, n);
        t->nodes[n].kind = p && p->is_river && p->crowded_m <= p->length_m / 2 ? TW_RIVER : TW_LAKE;
    }
    return true;
}
