/* Level surfaces. A survey can't see into a lake, so most heightmaps show one as cells of a single
 * height. Plains, plateaus and the terraces of rounded heights are level too, but have no banks. */
#include "sources/trace/routing.h"

/* Cells whose neighbours are all of the surface. Whole metres of SRTM on a flood plain make up to
 * 17 by chance. */
static const double LEAST_INNER_CELLS = 20;

/* Its rim holds it if the ground rises by this much within this many cells more. The cells next to
 * it may be a little lower, where resampling has overshot. */
static const float LEAST_RISE_M = 0.05F;
enum {
    RIM_CELLS = 2
};

/* Of its rim, the most that may lead lower, and that or off the map. */
static const double MOST_OUTLET_SHARE = 0.15, MOST_OPEN_SHARE = 0.45;

/* Of the rest, the least that is more than a step of this height on to the next terrace. */
static const double LEAST_BANK_SHARE = 1.0 / 3, TERRACE_M = 1;

/* Resampling rings: round a surface it leaves ripples, which begin very small and of either sign.
 * They are levelled this far out, and within these heights of it. */
static const double FIRST_RIPPLE_M = 0.15, LEAST_RIPPLED_SHARE = 0.15;
static const float RIPPLE_UNDER_M = 1.5F, RIPPLE_OVER_M = 1;
enum {
    RIPPLE_CELLS = 12,
    LEAST_RIPPLED_CELLS = 500,
};

/* A lake that lies this deep in its depression, and deeper than a cell is wide, has no outlet that
 * the heights could have missed. */
static const double CLOSED_DEPTH_M = 30;

static bool is_inner(const tw_routing *r, uint32_t cell)
{
    for (int d = 0; d < TW_DIRECTIONS; d++)
        if (r->heights[tw_neighbour(r, cell, d)] != r->heights[cell])
            return false;
    return true;
}

/* Lists the surface round `start` in `cells`, and with it any ripples that are levelled. */
static bool level_ripples(const tw_routing *r, uint32_t start, tw_indices *cells)
{
    float level_m = r->heights[start];
    size_t first = cells->count;
    double rim = 0;
    double ripples[2] = {0, 0}; /* under it, and over */
    bool ok = tw_route_mark(r, start, TW_IS_SURVEYED, cells);
    tw_flood flood = tw_route_flood(r, cells, first);
    for (uint32_t next; ok && tw_flood_next(&flood, &next);) {
        float over_m = r->heights[next] - level_m;
        if (over_m == 0) {
            ok = (r->marks[next] & TW_IS_SURVEYED) || tw_route_mark(r, next, TW_IS_SURVEYED, cells);
        } else {
            rim++;
            ripples[over_m > 0] += fabsf(over_m) < FIRST_RIPPLE_M;
        }
    }
    if (cells->count - first < LEAST_RIPPLED_CELLS ||
        tw_min(ripples[0], ripples[1]) <= LEAST_RIPPLED_SHARE * rim)
        return ok;
    for (int ring = 0; ok && ring < RIPPLE_CELLS; ring++) {
        size_t past = cells->count;
        flood = tw_route_flood(r, cells, first);
        for (uint32_t next; ok && tw_flood_next(&flood, &next) && flood.begun <= past;) {
            if ((r->marks[next] & ~TW_IS_BORDER) || r->heights[next] < level_m - RIPPLE_UNDER_M ||
                r->heights[next] > level_m + RIPPLE_OVER_M)
                continue;
            r->heights[next] = r->filled[next] = level_m;
            ok = tw_route_mark(r, next, TW_IS_SURVEYED, cells);
        }
        first = past;
    }
    return ok;
}

bool tw_route_level_ripples(const tw_routing *routing)
{
    tw_indices cells = {0};
    bool ok = true;
    for (uint32_t cell = 0; ok && cell < routing->count; cell++)
        if (routing->marks[cell] == 0 && is_inner(routing, cell))
            ok = level_ripples(routing, cell, &cells);
    tw_route_forget_surveyed(routing, &cells);
    return ok;
}

static bool is_undrained(const tw_routing *r, uint32_t cell)
{
    return r->directions[cell] == TW_NO_WAY && tw_flows_on(r, cell);
}

/* Lists the surface round `start` in `cells`, and marks it if it is a lake's. */
static bool survey_surface(const tw_routing *r, uint32_t start, tw_indices *cells)
{
    float level_m = r->heights[start];
    size_t first = cells->count;
    double outlet = 0; /* these count the steps from it to its rim */
    double off_map = 0;
    double held = 0;
    double bank = 0;
    bool touches_lake = false;
    bool ok = tw_route_mark(r, start, TW_IS_SURVEYED, cells);
    tw_flood flood = tw_route_flood(r, cells, first);
    for (uint32_t next; ok && tw_flood_next(&flood, &next);) {
        float height_m = r->heights[next];
        touches_lake |= (r->marks[next] & TW_IS_LEVEL) != 0;
        if (height_m == level_m && is_undrained(r, next)) {
            ok = (r->marks[next] & TW_IS_SURVEYED) || tw_route_mark(r, next, TW_IS_SURVEYED, cells);
        } else if (tw_highest_ahead_m(r, next, flood.direction, RIM_CELLS) >
                   level_m + LEAST_RISE_M) {
            held++;
            bank += height_m > level_m + TERRACE_M || !tw_flows_on(r, next) ||
                    r->heights[tw_neighbour(r, next, flood.direction)] != height_m;
        } else if (!tw_flows_on(r, next) ||
                   (!is_undrained(r, next) && (r->marks[tw_downstream(r, next)] & TW_IS_VOID))) {
            off_map++;
        } else {
            outlet++;
        }
    }
    double inner = 0;
    double area_m2 = 0;
    for (size_t i = first; i < cells->count; i++) {
        inner += is_inner(r, cells->items[i]);
        area_m2 += tw_cell_area_m2(r, cells->items[i]);
    }
    double rim = outlet + off_map + held;
    bool is_lake = !touches_lake && inner >= LEAST_INNER_CELLS && tw_is_lake_sized(r, area_m2) &&
                   outlet <= MOST_OUTLET_SHARE * rim && outlet + off_map <= MOST_OPEN_SHARE * rim &&
                   bank >= LEAST_BANK_SHARE * held;
    for (size_t i = first; is_lake && i < cells->count; i++)
        r->marks[cells->items[i]] |= TW_IS_LEVEL;
    return ok;
}

bool tw_route_find_surfaces(const tw_routing *routing)
{
    const tw_routing *r = routing;
    tw_indices cells = {0};
    bool ok = true;
    for (uint32_t cell = 0; ok && cell < r->count; cell++)
        if (r->directions[cell] == TW_NO_WAY && r->marks[cell] == 0 && is_inner(r, cell))
            ok = survey_surface(r, cell, &cells);
    tw_route_forget_surveyed(r, &cells);
    return ok;
}

bool tw_route_drain_surface(tw_routing *routing, uint32_t exit, tw_indices *drained)
{
    const tw_routing *r = routing;
    tw_indices *cells = &routing->lake_cells;
    tw_basin basin = {exit, (uint32_t)cells->count, .level_m = r->heights[exit]};
    assert(r->marks[exit] & TW_IS_LEVEL);
    bool ok = tw_route_mark(r, exit, TW_IS_LAKE, cells);
    tw_flood flood = tw_route_flood(r, cells, basin.first);
    for (uint32_t next; ok && tw_flood_next(&flood, &next);) {
        if ((r->marks[next] & (TW_IS_LEVEL | TW_IS_LAKE)) != TW_IS_LEVEL)
            continue;
        r->directions[next] = tw_opposite(flood.direction);
        ok = tw_route_mark(r, next, TW_IS_LAKE, cells);
    }
    for (; ok && basin.first + basin.count < cells->count; basin.count++) {
        uint32_t cell = cells->items[basin.first + basin.count];
        r->marks[cell] &= (uint8_t)~TW_IS_LEVEL;
        basin.area_m2 += tw_cell_area_m2(r, cell);
        ok = TW_PUSH(r->job, drained, cell);
    }
    return ok && TW_PUSH(r->job, &routing->lakes, basin);
}

/* Its water would have to climb over a high rim, or up into other still water. */
static bool is_closed(const tw_routing *r, const tw_basin *lake)
{
    double highest_m = lake->level_m + tw_max(CLOSED_DEPTH_M, tw_site_cell_m(r->site));
    for (uint32_t cell = lake->exit; tw_flows_on(r, cell);) {
        cell = tw_downstream(r, cell);
        if (r->filled[cell] <= lake->level_m)
            return false;
        if (r->filled[cell] > highest_m || (r->marks[cell] & (TW_IS_LAKE | TW_IS_SEA)))
            return true;
    }
    return false;
}

void tw_route_sink_surfaces(const tw_routing *routing)
{
    const tw_routing *r = routing;
    const tw_basin *past = r->lakes.items + r->lakes.count;
    for (const tw_basin *lake = r->lakes.items; lake < past; lake++)
        for (uint32_t i = 0; i < lake->count; i++)
            r->filled[r->lake_cells.items[lake->first + i]] = lake->level_m;
    for (const tw_basin *lake = r->lakes.items; lake < past; lake++) {
        if (is_closed(r, lake)) {
            r->marks[lake->exit] |= TW_IS_SINK;
            r->directions[lake->exit] = TW_NO_WAY;
        }
    }
}
