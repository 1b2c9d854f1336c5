/* The network's invariants: water is unbroken, leads somewhere, and never runs uphill. */
#include "network/network.h"

#include <inttypes.h>

/* A mouth may end on the shore itself, and the two are projected and rounded separately. */
static const double SHORE_TOLERANCE_M = 5;

typedef struct {
    tw_job *job;
    const tw_network *network;
    const char *source;
    tw_ring_index shores;
} checker;

static bool broken(const checker *c, const char *fault)
{
    return tw_fail(c->job, TW_ERROR_DAMAGED, "%s: the network is broken: %s.", c->source, fault);
}

static bool broken_reach(const checker *c, const tw_reach *reach, const char *fault)
{
    return tw_fail(c->job, TW_ERROR_DAMAGED, "%s: the network is broken: reach %" PRId64 " %s.",
                   c->source, reach->id, fault);
}

static bool is_amount(float value)
{
    return value >= 0 && isfinite(value);
}

static bool is_sound(const tw_point *p)
{
    return tw_is_position(p->at) && isfinite(p->height_m) && is_amount(p->width_m) &&
           p->width_m > 0 && is_amount(p->depth_m) && is_amount(p->discharge_m3s) &&
           isfinite(p->flow_x_mps) && isfinite(p->flow_y_mps) && p->blend >= 0 && p->blend <= 1;
}

static const tw_point *last_point(const tw_network *network, const tw_reach *reach)
{
    return &network->points.items[reach->first + reach->count - 1];
}

static bool check_line(const checker *c, uint32_t index)
{
    const tw_reach *reach = &c->network->reaches.items[index];
    const tw_point *points = &c->network->points.items[reach->first];
    if (!is_amount(reach->width_m) || !is_amount(reach->discharge_m3s))
        return broken_reach(c, reach, "has an impossible width or discharge");
    for (uint32_t i = 0; i < reach->count; i++) {
        if (points[i].reach != index || !is_sound(&points[i]))
            return broken_reach(c, reach, "has a point with an impossible value");
        if (i > 0 && points[i].height_m > points[i - 1].height_m)
            return broken_reach(c, reach, "runs uphill");
    }
    return true;
}

static bool check_lines(const checker *c)
{
    size_t next = 0;
    for (uint32_t i = 0; i < c->network->reaches.count; i++) {
        const tw_reach *reach = &c->network->reaches.items[i];
        if (reach->first != next || reach->count < 2 ||
            reach->count > c->network->points.count - next)
            return broken_reach(c, reach, "has no line of its own");
        if (!check_line(c, i))
            return false;
        next += reach->count;
    }
    return next == c->network->points.count || broken(c, "some points belong to no reach");
}

static bool check_shores(const checker *c)
{
    const tw_rings *shores = &c->network->shores;
    for (size_t i = 0; i < shores->rings.count; i++)
        if (shores->rings.items[i].tag != TW_SEA && shores->rings.items[i].tag != TW_LAKE)
            return broken(c, "a shore is of neither sea nor lake");
    return tw_rings_are_sound(shores) || broken(c, "a shore isn't a closed ring of real points");
}

static bool check_links(const checker *c)
{
    const tw_network *network = c->network;
    for (size_t i = 0; i < network->links.count; i++) {
        tw_link link = network->links.items[i];
        if (link.from >= network->reaches.count || link.to >= network->reaches.count ||
            (i > 0 && link.from < network->links.items[i - 1].from))
            return broken(c, "a link is out of order or names no reach");
        const tw_reach *from = &network->reaches.items[link.from];
        const tw_point *start = &network->points.items[network->reaches.items[link.to].first];
        if (!tw_equal(last_point(network, from)->at, start->at))
            return broken_reach(c, from, "ends short of the reach that it joins");
        if (start->height_m > last_point(network, from)->height_m)
            return broken_reach(c, from, "ends below the reach that it joins");
    }
    return true;
}

static bool touches(const checker *c, tw_vec p, tw_kind kind)
{
    const tw_rings *shores = &c->network->shores;
    const tw_ring *around = tw_ring_index_find(&c->shores, p);
    if (around && around->tag == kind)
        return true;
    for (size_t r = 0; r < shores->rings.count; r++) {
        tw_ring ring = shores->rings.items[r];
        const tw_vec *at = &shores->points.items[ring.first];
        for (uint32_t i = 1; ring.tag == kind && i < ring.count; i++)
            if (tw_distance(p, tw_lerp(at[i - 1], at[i], tw_nearest_along(at[i - 1], at[i], p))) <=
                SHORE_TOLERANCE_M)
                return true;
    }
    return false;
}

static bool check_ends(const checker *c)
{
    for (uint32_t i = 0; i < c->network->reaches.count; i++) {
        const tw_reach *reach = &c->network->reaches.items[i];
        tw_vec end = last_point(c->network, reach)->at;
        bool linked = tw_network_link_from(c->network, i) != NULL;
        if (reach->end > TW_END_STRANDED || linked != (reach->end == TW_END_JOIN))
            return broken_reach(c, reach, "must either join another or say how it ends");
        if (reach->end == TW_END_SEA && !touches(c, end, TW_SEA))
            return broken_reach(c, reach, "ends short of the sea");
        if (reach->end == TW_END_LAKE && !touches(c, end, TW_LAKE))
            return broken_reach(c, reach, "ends short of its lake");
    }
    return true;
}

/* Takes away reaches that nothing flows into, until none is left or only cycles are. */
static bool check_no_cycle(const checker *c)
{
    const tw_network *network = c->network;
    uint32_t *inflows = TW_NEW(c->job, uint32_t, network->reaches.count);
    uint32_t *free_reaches = TW_NEW(c->job, uint32_t, network->reaches.count);
    if (!inflows || !free_reaches)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < network->links.count; i++)
        inflows[network->links.items[i].to]++;
    for (uint32_t i = 0; i < network->reaches.count; i++)
        if (inflows[i] == 0)
            free_reaches[count++] = i;
    while (count > 0) {
        uint32_t reach = free_reaches[--count];
        for (const tw_link *link = tw_network_link_from(network, reach);
             link && link < network->links.items + network->links.count && link->from == reach;
             link++)
            if (--inflows[link->to] == 0)
                free_reaches[count++] = link->to;
    }
    for (uint32_t i = 0; i < network->reaches.count; i++)
        if (inflows[i] > 0)
            return broken_reach(c, &network->reaches.items[i], "is in or below a cycle");
    return true;
}

static bool check_mouths(const checker *c)
{
    for (size_t i = 0; i < c->network->mouths.count; i++) {
        const tw_mouth *mouth = &c->network->mouths.items[i];
        if (mouth->reach >= c->network->reaches.count || !tw_is_position(mouth->at) ||
            c->network->reaches.items[mouth->reach].end !=
                (mouth->reaches_sea ? TW_END_SEA : TW_END_STRANDED))
            return broken(c, "a mouth disagrees with its reach");
    }
    return true;
}

bool tw_network_check(tw_job *job, const tw_network *network, const char *source)
{
    tw_job scratch = tw_job_child(job);
    checker c = {.job = &scratch, .network = network, .source = source};
    bool ok = check_lines(&c) && check_shores(&c) && check_links(&c) &&
              tw_ring_index_build(&scratch, &network->shores, &c.shores) && check_ends(&c) &&
              check_no_cycle(&c) && check_mouths(&c);
    return tw_job_end_child(&scratch, job) && ok;
}
