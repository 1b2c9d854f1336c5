/* The sea is what lies at or below its level, and connects to the edge of the data. */
#include "sources/trace/routing.h"

/* Land never lies at exactly 0 along this share of a map's edge. Most heightmaps' seas do. */
static const double SEA_SHARE_OF_EDGE = 0.05;

static bool edge_is_at_zero(const tw_routing *r)
{
    size_t edge = 0;
    size_t at_zero = 0;
    for (size_t cell = 0; cell < r->count; cell++) {
        if (r->marks[cell] & TW_IS_BORDER) {
            edge++;
            at_zero += r->heights[cell] == 0;
        }
    }
    return (double)at_zero >= SEA_SHARE_OF_EDGE * (double)edge;
}

bool tw_route_sea_level(tw_routing *routing)
{
    const tw_trace_rules *rules = routing->rules;
    routing->sea_level_m = rules->no_sea ? NAN : (float)rules->sea_level_m; /* as heights are */
    if (rules->no_sea || !isnan(rules->sea_level_m) || !edge_is_at_zero(routing))
        return true;
    routing->sea_level_m = 0;
    return tw_warn(routing->job,
                   "much of the map's edge is at height 0, which is taken for the sea; give "
                   "`sea_level_m` or `no_sea` to choose");
}

static bool is_on_edge(const tw_routing *r, uint32_t cell)
{
    for (int d = 0; d < TW_DIRECTIONS; d++)
        if (!tw_has_neighbour(r, cell, d) || (r->marks[tw_neighbour(r, cell, d)] & TW_IS_VOID))
            return true;
    return false;
}

static bool is_unflooded(const tw_routing *r, uint32_t cell)
{
    return r->heights[cell] <= r->sea_level_m && !(r->marks[cell] & TW_IS_SEA);
}

/* A ring at a time, since a list of the whole sea could be as large as the map. */
bool tw_route_sea(tw_routing *routing)
{
    const tw_routing r = *routing; /* or every mark stored would have it read again */
    tw_indices rings[2] = {{0}};
    bool ok = true;
    for (uint32_t cell = 0; ok && !isnan(r.sea_level_m) && cell < r.count; cell++) {
        if (!is_unflooded(&r, cell) || !is_on_edge(&r, cell))
            continue;
        ok = tw_route_mark(&r, cell, TW_IS_SEA, &rings[0]);
        for (int now = 0; ok && rings[now].count > 0; now = !now) {
            tw_flood flood = tw_route_flood(&r, &rings[now], 0);
            for (uint32_t next; ok && tw_flood_next(&flood, &next);)
                ok = !is_unflooded(&r, next) || tw_route_mark(&r, next, TW_IS_SEA, &rings[!now]);
            rings[now].count = 0;
        }
    }
    return ok;
}
