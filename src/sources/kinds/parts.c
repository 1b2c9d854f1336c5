/* Sums over connected nodes, by which a stretch of water is judged whole. */
#include "runtime/base/sets.h"
#include "sources/kinds/teller.h"

/* Water beside a river that is nowhere this many times too wide is only a wide reach. */
static const double WIDE_REACH = 1.4;

/* An even inlet of the coast that is wider than this, with no river to match, is a fjord. */
static const double FJORD_RADIUS_M = 250;

/* How much a node says that its stretch is a fjord, or a lake that a small river runs through. */
static double too_wide_m(const teller *t, uint32_t n)
{
    double radius_m = t->nodes[n].radius_m;
    const facts *f = &t->facts[n];
    if (is_coastal(t, n) && radius_m > tw_max(f->sea_radius_m, FJORD_RADIUS_M))
        return f->length_m;
    return f->is_gauged && radius_m > LONG_LAKE_WIDTHS * f->drawn_m / 2 ? f->votes_m : 0;
}

static void add_to_part(const teller *t, uint32_t n, part *p)
{
    const tw_axis_node *node = &t->nodes[n];
    const facts *f = &t->facts[n];
    tw_box circle = tw_box_grow((tw_box){node->at, node->at}, node->radius_m / 3);
    double area_m2 = 2.0 * node->radius_m * f->length_m;
    p->box = tw_box_join(p->box, circle);
    p->node_count++;
    p->braided_m += f->is_braided ? f->length_m : 0;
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
        p->link_count += next < n && t->group[next] == t->group[n];
        p->wider_count += t->group[next] > t->group[n];
    }
}

bool tw_parts_find(teller *t)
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
