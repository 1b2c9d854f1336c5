/* Cells with no data. Those that connect to the map's edge lie outside it, or in the sea. The rest
 * are holes, and are filled smoothly. */
#include "sources/trace/routing.h"

enum {
    SMOOTHINGS = 40, /* enough to take the creases out of a hole a dozen cells wide */
};

/* Land this near to the sea's level is its coast. A void that is mostly ringed by coast is sea. */
static const double COAST_M = 5, COAST_SLOPE = 0.2;

typedef struct {
    tw_routing *routing;
    tw_indices cells;
    size_t rim, coast;
} flood;

static bool take_void(flood *f, uint32_t cell)
{
    f->routing->marks[cell] |= TW_IS_VOID;
    return TW_PUSH(f->routing->job, &f->cells, cell);
}

static bool flood_void(flood *f, uint32_t start)
{
    tw_routing *r = f->routing;
    double coast_m = r->sea_level_m + tw_max(COAST_M, COAST_SLOPE * tw_site_cell_m(r->site));
    f->cells.count = f->rim = f->coast = 0;
    bool ok = take_void(f, start);
    for (size_t i = 0; ok && i < f->cells.count; i++) {
        for (int d = 0; ok && d < TW_DIRECTIONS; d++) {
            uint32_t next = tw_neighbour(r, f->cells.items[i], d);
            if (!tw_has_neighbour(r, f->cells.items[i], d) || (r->marks[next] & TW_IS_VOID))
                continue;
            f->rim += isnan(r->heights[next]) ? 0 : 1;
            f->coast += r->heights[next] <= coast_m;
            ok = !isnan(r->heights[next]) || take_void(f, next);
        }
    }
    return ok;
}

/* The sea is found later, from the heights alone. */
static bool settle_outer_voids(tw_routing *r)
{
    flood f = {.routing = r};
    for (uint32_t cell = 0; cell < r->count; cell++) {
        if (r->marks[cell] != TW_IS_BORDER || !isnan(r->heights[cell]))
            continue;
        if (!flood_void(&f, cell))
            return false;
        for (size_t i = 0; 2 * f.coast > f.rim && i < f.cells.count; i++) {
            r->heights[f.cells.items[i]] = nextafterf((float)r->sea_level_m, -INFINITY);
            r->marks[f.cells.items[i]] &= (uint8_t)~TW_IS_VOID;
        }
    }
    tw_release(r->job, f.cells.items);
    return true;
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

static bool list_hole(const tw_routing *r, uint32_t cell, tw_indices *holes)
{
    r->marks[cell] = TW_IS_SURVEYED;
    return TW_PUSH(r->job, holes, cell);
}

/* From the rim inward, and then over and over. */
static bool fill_holes(const tw_routing *r)
{
    tw_indices holes = {0};
    bool ok = true;
    for (uint32_t cell = 0; ok && cell < r->count; cell++)
        if (is_unlisted_hole(r, cell) && !isnan(mean_around(r, cell)))
            ok = list_hole(r, cell, &holes);
    for (size_t i = 0; ok && i < holes.count; i++)
        for (int d = 0; ok && d < TW_DIRECTIONS; d++)
            if (is_unlisted_hole(r, tw_neighbour(r, holes.items[i], d)))
                ok = list_hole(r, tw_neighbour(r, holes.items[i], d), &holes);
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
    return settle_outer_voids(routing) && fill_holes(routing);
}
