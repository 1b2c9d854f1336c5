/* Cells with no data. Those that connect to the map's edge lie outside it, or in the sea. The rest
 * are holes, and are filled smoothly. */
#include "sources/trace/routing.h"

enum {
    SMOOTHINGS = 40, /* enough to take the creases out of a hole a dozen cells wide */
};

/* A void that is mostly ringed by coast is lowered to be sea, which is found later, from the
 * heights alone. */
static bool mark_outer_voids(const tw_routing *r)
{
    double coast_m = r->sea_level_m + tw_coast_m(r->site);
    tw_indices cells = {0};
    bool ok = true;
    for (uint32_t start = 0; ok && start < r->count; start++) {
        if (r->marks[start] != TW_IS_BORDER || !isnan(r->heights[start]))
            continue;
        size_t rim = 0;
        size_t coast = 0;
        cells.count = 0;
        ok = tw_route_mark(r, start, TW_IS_VOID, &cells);
        tw_flood flood = tw_route_flood(r, &cells, 0);
        for (uint32_t next; ok && tw_flood_next(&flood, &next);) {
            rim += isnan(r->heights[next]) ? 0 : 1;
            coast += r->heights[next] <= coast_m;
            if (isnan(r->heights[next]) && !(r->marks[next] & TW_IS_VOID))
                ok = tw_route_mark(r, next, TW_IS_VOID, &cells);
        }
        for (size_t i = 0; 2 * coast > rim && i < cells.count; i++) {
            r->heights[cells.items[i]] = nextafterf((float)r->sea_level_m, -INFINITY);
            r->marks[cells.items[i]] &= (uint8_t)~TW_IS_VOID;
        }
    }
    tw_release(r->job, cells.items);
    return ok;
}

/* NaN if no neighbour has a height. */
static float mean_around(const tw_routing *r, uint32_t cell)
{
    double sum = 0;
    double count = 0;
    for (int d = 0; d < TW_DIRECTIONS; d++) {
        float height_m = r->heights[tw_neighbour(r, cell, d)];
        sum += isnan(height_m) ? 0 : height_m;
        count += isnan(height_m) ? 0 : 1;
    }
    return count > 0 ? (float)(sum / count) : NAN;
}

static bool is_unlisted_hole(const tw_routing *r, uint32_t cell)
{
    return isnan(r->heights[cell]) && r->marks[cell] == 0;
}

/* From the rim inward, and then over and over. */
static bool fill_holes(const tw_routing *r)
{
    tw_indices holes = {0};
    bool ok = true;
    for (uint32_t cell = 0; ok && cell < r->count; cell++)
        if (is_unlisted_hole(r, cell) && !isnan(mean_around(r, cell)))
            ok = tw_route_mark(r, cell, TW_IS_SURVEYED, &holes);
    tw_flood flood = tw_route_flood(r, &holes, 0);
    for (uint32_t next; ok && tw_flood_next(&flood, &next);)
        ok = !is_unlisted_hole(r, next) || tw_route_mark(r, next, TW_IS_SURVEYED, &holes);
    for (int pass = 0; pass <= SMOOTHINGS; pass++)
        for (size_t i = 0; i < holes.count; i++)
            r->heights[holes.items[i]] = mean_around(r, holes.items[i]);
    for (size_t i = 0; i < holes.count; i++)
        r->marks[holes.items[i]] = 0;
    tw_release(r->job, holes.items);
    return ok;
}

bool tw_route_voids(tw_routing *routing)
{
    return mark_outer_voids(routing) && fill_holes(routing);
}
