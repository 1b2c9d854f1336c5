/* Which depressions are lakes, and breaching those that aren't.
 *
 * Where the heights are exact, any that is large and deep enough is one. Measured heights err by
 * about as much as a cell differs from its neighbours: by noise on a plain, and in a gorge by walls
 * that are too close to resolve. So there a depression must also be deeper than its ground is
 * rough.
 */
#include "runtime/base/heap.h"
#include "runtime/base/noise.h"
#include "sources/trace/routing.h"

/* A depression's clarity is its mean depth over its mean roughness. Under the first of these it is
 * an error. On a map of many errors, some reach the second by chance. */
static const double LEAST_CLARITY = 1, LEAST_CLARITY_IN_NOISE = 4;

/* A map is noisy if over half its depressions are errors, and this many. The first so many tell. */
static const size_t LEAST_ERRORS = 20, MOST_SAMPLED = 2000;

/* On a noisy map, an outlet with walls this many cells to either side, as high as the depression is
 * deep on average, is a gorge. */
enum {
    GORGE_CELLS = 5
};

/* A bridge or an embankment is a wall: this few steps lead over it, from ground that lies this
 * share of the greatest depth down to ground that is as low. */
static const double WALL_SHARE = 0.7;
enum {
    STEPS_OVER_WALL = 4
};

/* A level floor with sheer walls was dug to be filled. SRTM raises a lake's shore by a metre or
 * two.
 */
static const double LEAST_TANK_CELLS = 9, LEAST_TANK_DEPTH_M = 2;

/* A level surface is the water itself if it is this share of its depression, or this large.
 * Otherwise it may be the bottom of a bowl. */
static const double SURFACE_SHARE = 0.5, SURFACE_CELLS = 1000;

/* Only so that the ways over equal heights don't run straight. */
static const double JITTER_M = 0.01;

typedef struct {
    tw_basin basin;
    double mean_depth_m, clarity;
    uint32_t level_cells;
    bool is_tank, touches_lake;
} depression;

/* The greater second difference of the heights, east to west or north to south. */
static double roughness_m(const tw_routing *r, uint32_t cell)
{
    const float *here = &r->heights[cell];
    ptrdiff_t row = r->site->columns;
    return fmaxf(fabsf(here[-1] + here[1] - 2 * *here), fabsf(here[-row] + here[row] - 2 * *here));
}

/* Adds its cells to the list, and marks them as surveyed. */
static bool measure(const tw_routing *r, uint32_t exit, tw_indices *cells, depression *found)
{
    *found = (depression){.basin = {exit, (uint32_t)cells->count, .level_m = r->filled[exit]}};
    tw_basin *basin = &found->basin;
    bool ok = tw_route_mark(r, exit, TW_IS_SURVEYED, cells);
    tw_flood flood = tw_route_flood(r, cells, basin->first);
    for (uint32_t next; ok && tw_flood_next(&flood, &next);) {
        if (!(r->filled[next] > r->heights[next]))
            found->touches_lake |= (r->marks[next] & (TW_IS_LEVEL | TW_IS_LAKE)) != 0;
        else if (!(r->marks[next] & TW_IS_SURVEYED))
            ok = tw_route_mark(r, next, TW_IS_SURVEYED, cells);
    }
    double depths_m = 0;
    double roughnesses_m = 0;
    bool is_level = true;
    for (; basin->first + basin->count < cells->count; basin->count++) {
        uint32_t cell = cells->items[basin->first + basin->count];
        assert(r->filled[cell] == basin->level_m && tw_flows_on(r, cell));
        float depth_m = r->filled[cell] - r->heights[cell];
        basin->area_m2 += tw_cell_area_m2(r, cell);
        basin->max_depth_m = fmaxf(basin->max_depth_m, depth_m);
        depths_m += depth_m;
        roughnesses_m += roughness_m(r, cell);
        is_level &= r->heights[cell] == r->heights[exit];
        found->level_cells += (r->marks[cell] & TW_IS_LEVEL) != 0;
    }
    found->mean_depth_m = depths_m / basin->count;
    found->clarity = depths_m / tw_max(roughnesses_m, 1e-9);
    found->is_tank =
        is_level && basin->count >= LEAST_TANK_CELLS && basin->max_depth_m > LEAST_TANK_DEPTH_M;
    return ok;
}

static bool is_deep(const tw_routing *r, const tw_basin *basin)
{
    return basin->max_depth_m >= (float)r->rules->lake_depth_m;
}

bool tw_route_gauge_noise(tw_routing *routing)
{
    const tw_routing *r = routing;
    tw_indices cells = {0};
    size_t sampled = 0;
    size_t errors = 0;
    for (uint32_t cell = 0; cell < r->count && sampled < MOST_SAMPLED; cell++) {
        if (!(r->filled[cell] > r->heights[cell]) ||
            (r->marks[cell] & (TW_IS_SEA | TW_IS_SURVEYED)))
            continue;
        depression found;
        if (!measure(r, cell, &cells, &found))
            return false;
        sampled += is_deep(r, &found.basin);
        errors += is_deep(r, &found.basin) && found.clarity < LEAST_CLARITY;
    }
    bool is_noisy = errors >= LEAST_ERRORS && 2 * errors > sampled;
    routing->least_clarity = is_noisy ? LEAST_CLARITY_IN_NOISE : LEAST_CLARITY;
    tw_route_forget_surveyed(r, &cells);
    return true;
}

/* A priority flood from the exit over the true heights, so that the water follows the valley's
 * floor and crosses the dam where that is lowest. `drained` gets each cell, once it has its
 * direction. */
static bool breach(tw_routing *r, uint32_t exit, tw_indices *drained)
{
    tw_heap heap = {0};
    size_t queued = drained->count;
    bool ok = r->marks[exit] & TW_IS_LEVEL ? tw_route_drain_surface(r, exit, drained)
                                           : TW_PUSH(r->job, drained, exit);
    while (ok && (queued < drained->count || heap.count > 0)) {
        for (; ok && queued < drained->count; queued++) {
            uint32_t cell = drained->items[queued];
            double height_m = r->heights[cell] + JITTER_M * tw_random(0, cell);
            ok = tw_heap_push(r->job, &heap, tw_key_of_float((float)height_m), cell);
        }
        uint32_t key;
        uint32_t cell = ok ? tw_heap_pop(&heap, &key) : exit;
        for (int d = 0; ok && d < TW_DIRECTIONS; d++) {
            uint32_t next = tw_neighbour(r, cell, d);
            if (r->directions[next] < TW_DIRECTIONS || !(r->filled[next] > r->heights[next]))
                continue;
            r->directions[next] = tw_opposite(d);
            ok = r->marks[next] & TW_IS_LEVEL ? tw_route_drain_surface(r, next, drained)
                                              : TW_PUSH(r->job, drained, next);
        }
    }
    tw_release(r->job, heap.items);
    return ok;
}

static bool spills_through_gorge(const tw_routing *r, const depression *d)
{
    uint32_t sill = tw_downstream(r, d->basin.exit);
    for (int k = 0; k < TW_DIRECTIONS / 2; k++)
        if (fminf(tw_highest_ahead_m(r, sill, k, GORGE_CELLS),
                  tw_highest_ahead_m(r, sill, tw_opposite(k), GORGE_CELLS)) >
            d->basin.level_m + d->mean_depth_m)
            return true;
    return false;
}

static bool is_behind_wall(const tw_routing *r, const tw_basin *basin)
{
    double foot_m = basin->level_m - WALL_SHARE * basin->max_depth_m;
    for (uint32_t i = 0; i < basin->count; i++) {
        uint32_t start = r->lake_cells.items[basin->first + i];
        for (int d = 0; r->heights[start] <= foot_m && d < TW_DIRECTIONS; d++) {
            uint32_t cell = start;
            for (int k = 0; k < STEPS_OVER_WALL && tw_flows_on(r, cell); k++) {
                cell = tw_neighbour(r, cell, d);
                if (r->filled[cell] <= foot_m && !(r->marks[cell] & TW_IS_VOID))
                    return true;
            }
        }
    }
    return false;
}

static bool fills_to_brim(const tw_routing *r, const depression *d)
{
    if (r->least_clarity == 0 || d->touches_lake || d->is_tank)
        return !d->touches_lake;
    bool shows_surface = d->level_cells >= tw_min(SURFACE_SHARE * d->basin.count, SURFACE_CELLS);
    bool is_noisy = r->least_clarity == LEAST_CLARITY_IN_NOISE;
    return d->clarity >= r->least_clarity && !shows_surface && !is_behind_wall(r, &d->basin) &&
           !(is_noisy && spills_through_gorge(r, d));
}

bool tw_route_survey(tw_routing *routing, uint32_t exit, tw_indices *drained)
{
    tw_indices *cells = &routing->lake_cells;
    depression found;
    if (!measure(routing, exit, cells, &found))
        return false;
    const tw_basin *basin = &found.basin;
    bool is_large = tw_is_lake_sized(routing, basin->area_m2) && is_deep(routing, basin);
    if (is_large && fills_to_brim(routing, &found)) {
        for (size_t i = basin->first; i < cells->count; i++)
            routing->marks[cells->items[i]] = TW_IS_SURVEYED | TW_IS_LAKE;
        return TW_PUSH(routing->job, &routing->lakes, *basin);
    }
    cells->count = basin->first;
    routing->breached_count += is_large && found.level_cells == 0;
    return (!is_large && found.level_cells == 0) || breach(routing, exit, drained);
}
