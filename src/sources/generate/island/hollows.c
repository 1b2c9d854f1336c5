/* Running water leaves no lakes, so some are scooped out of the valleys' floors, as ice would. */
#include "runtime/base/noise.h"
#include "sources/generate/island/island.h"
#include "sources/trace/trace.h"

enum {
    TRIES_A_LAKE = 4000
};

/* In a lake's own radii: the least catchment, squared; and how far it keeps from others and the
 * sea. */
static const double LEAST_CATCHMENT = 8, APART = 5, FROM_SEA = 2.4;

/* The valley may fall this many times the lake's depth across it. */
static const double MOST_FALL = 1.6;

/* Ground this many depths over the lake's level is left alone, so that it takes its valley's shape.
 */
static const double HIGHEST_SCOOPED = 2.6;

typedef struct {
    const tw_island_maker *maker;
    const tw_terrain *terrain;
    const tw_routing *routing;
    tw_line sites;
} digger;

typedef struct {
    tw_vec at;
    double radius_m, level_m;
    uint32_t seed;
} hollow;

/* The height of the stream where it has run that far; NaN if it has met the sea by then. */
static double height_downstream(const digger *d, uint32_t cell, double distance_m)
{
    tw_vec from = tw_terrain_place(d->terrain, cell);
    for (; tw_flows_on(d->routing, cell); cell = tw_downstream(d->routing, cell))
        if (tw_distance(from, tw_terrain_place(d->terrain, cell)) >= distance_m)
            return d->terrain->heights[cell];
    return NAN;
}

static bool suits(const digger *d, uint32_t cell, hollow *h)
{
    const tw_recipe *r = d->maker->recipe;
    if (!tw_flows_on(d->routing, cell) ||
        d->routing->catchments_m2[cell] < LEAST_CATCHMENT * h->radius_m * h->radius_m)
        return false;
    h->at = tw_terrain_place(d->terrain, cell);
    h->level_m = height_downstream(d, cell, 1.2 * h->radius_m);
    for (size_t i = 0; i < d->sites.count; i++)
        if (tw_distance(d->sites.items[i], h->at) < APART * r->lake_radius_m)
            return false;
    return height_downstream(d, cell, FROM_SEA * h->radius_m) > 1 &&
           d->terrain->heights[cell] - h->level_m < MOST_FALL * r->lake_depth_m &&
           d->maker->summits.heights[cell] < h->level_m - 2 * r->lake_depth_m;
}

static void scoop_cell(const digger *d, const hollow *h, size_t cell)
{
    double depth_m = d->maker->recipe->lake_depth_m;
    float *height_m = &d->terrain->heights[cell];
    tw_vec at =
        tw_warp_at(h->seed, tw_terrain_place(d->terrain, cell), h->radius_m, 0.3 * h->radius_m);
    double within = tw_smoothstep(1.5, 0.45, tw_distance(at, h->at) / h->radius_m);
    double low = tw_smoothstep(2 * HIGHEST_SCOOPED * depth_m, 0, *height_m - h->level_m);
    double scooped_m = tw_mix(*height_m, tw_min(*height_m, h->level_m - depth_m), within * low);
    /* It may not open on the sea, nor take from a summit. */
    if (*height_m > 0)
        *height_m = (float)tw_max(tw_max(scooped_m, tw_min(*height_m, 0.3)),
                                  d->maker->summits.heights[cell]);
}

static void scoop(const digger *d, const hollow *h)
{
    const tw_grid *grid = &d->terrain->grid;
    tw_vec middle = tw_grid_from_metres(grid, h->at);
    tw_box box =
        tw_box_overlap(tw_box_grow((tw_box){middle, middle}, 2 * h->radius_m / grid->texel_m),
                       (tw_box){{0, 0}, {grid->columns - 1, grid->rows - 1}});
    for (size_t row = (size_t)box.min.y; row <= (size_t)box.max.y; row++)
        for (size_t column = (size_t)box.min.x; column <= (size_t)box.max.x; column++)
            scoop_cell(d, h, row * grid->columns + column);
}

bool tw_island_lakes(const tw_island_maker *maker, const tw_terrain *terrain)
{
    const tw_recipe *r = maker->recipe;
    tw_site site;
    tw_routing routing;
    if (!tw_site_of_grid(maker->job, &terrain->grid, &site) ||
        !tw_route(maker->job, &site, terrain->heights, &r->water, maker->threads, &routing))
        return false;
    digger d = {maker, terrain, &routing, {0}};
    for (uint32_t i = 0; i < TRIES_A_LAKE * r->lake_count && (double)d.sites.count < r->lake_count;
         i++) {
        hollow h = {.seed = tw_hash(tw_hash(maker->seed, TW_SEED_LAKES), i)};
        h.radius_m = r->lake_radius_m * tw_mix(0.7, 1.4, tw_random(h.seed, 0));
        if (!suits(&d, (uint32_t)(tw_random(h.seed, 1) * (double)routing.count), &h))
            continue;
        scoop(&d, &h);
        if (!TW_PUSH(maker->job, &d.sites, h.at))
            return false;
    }
    tw_routing_release(&routing);
    return (double)d.sites.count >= r->lake_count ||
           tw_warn(maker->job, "the valleys have room for only %zu of the lakes", d.sites.count);
}
