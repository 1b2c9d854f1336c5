/* Which water is too wide to be a river, and whether it is lake or sea. */
#include "sources/kinds/teller.h"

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

/* Water that is too wide for an inland river may still be an estuary, if it leads to the coast. */
static bool find_wide_water(teller *t)
{
    for (uint32_t n = 0; n < t->count; n++)
        t->group[n] = t->nodes[n].radius_m > t->facts[n].lake_radius_m;
    if (!tw_parts_find(t))
        return false;
    for (uint32_t n = 0; n < t->count; n++) {
        facts *f = &t->facts[n];
        const part *wide = part_at(t, n);
        bool is_estuary = wide && wide->coastal_m > 0 && t->nodes[n].radius_m <= f->sea_radius_m;
        f->is_still =
            (wide && !is_estuary) || (t->marks[n] & TW_MARK_LAKE && !(t->marks[n] & TW_MARK_RIVER));
    }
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

bool tw_still_water_find(teller *t)
{
    return find_wide_water(t) && find_openings(t) && believe_lakes(t);
}

/* Still water is sea if the coast shows any of it. But what a river leads into, and is only a
 * little too wide, is a wide reach of it; unless that is all the sea that there is. */
bool tw_still_water_name(teller *t)
{
    for (uint32_t n = 0; n < t->count; n++) {
        bool is_tagged_lake = t->marks[n] & TW_MARK_LAKE && !is_coastal(t, n);
        t->group[n] = t->nodes[n].kind != TW_RIVER && !is_tagged_lake;
        t->facts[n].is_beyond = t->nodes[n].kind == TW_RIVER;
    }
    double *widest_sea_m = TW_NEW(t->job, double, t->body_count);
    if (!widest_sea_m || !tw_parts_find(t))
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
