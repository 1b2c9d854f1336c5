/* A* from a spring to the sea, or to any water that is already on its way there. */
#include "sources/generate/paths/paths.h"

/* Of a straight step and a diagonal one, down the steepest slope there is. */
static const uint32_t STEP_COSTS[2] = {10, 14};

/* A step that goes down less than it could costs up to this many more, which keeps rivers in
 * valleys. */
static const double SHALLOW_STEPS = 8;

/* Climbing costs as much as going this many times as far on the level. Within a basin it is far
 * cheaper, or rivers would cling to the rim and never go down into it. */
static const double CLIMB_FACTOR = 2000, BASIN_CLIMB_FACTOR = 60;

/* Noise leans the steepest way to one side, by up to about this share, so that a river wanders even
 * on an even slope. */
static const double SWERVE = 2.5;

/* No one step costs more, so that no way's sum overflows. */
static const double DEAREST_STEP = 1e5;

static bool is_passable(const tw_pathfinder *f, uint32_t cell)
{
    return tw_flows_on(&f->routing, cell) || tw_paths_ends_at(f, cell);
}

/* Breadth first, with every step at the least cost, so that it never overestimates. */
bool tw_paths_measure_to_sea(tw_pathfinder *finder)
{
    const tw_routing *r = &finder->routing;
    bool ok = true;
    for (uint32_t cell = 0; ok && cell < r->count; cell++) {
        finder->to_sea[cell] = tw_paths_ends_at(finder, cell) ? 0 : UINT32_MAX;
        ok = finder->to_sea[cell] > 0 || TW_PUSH(r->job, &finder->path, cell);
    }
    tw_flood flood = tw_route_flood(r, &finder->path, 0);
    for (uint32_t next; ok && tw_flood_next(&flood, &next);) {
        if (finder->to_sea[next] != UINT32_MAX || !tw_flows_on(r, next))
            continue;
        finder->to_sea[next] =
            finder->to_sea[tw_neighbour(r, next, tw_opposite(flood.direction))] + STEP_COSTS[0];
        ok = TW_PUSH(r->job, &finder->path, next);
    }
    return ok;
}

/* A diagonal step between two waters, or past one, would cross it. */
static bool may_step(const tw_pathfinder *f, uint32_t cell, int d)
{
    const tw_routing *r = &f->routing;
    return is_passable(f, tw_neighbour(r, cell, d)) &&
           (d % 2 == 0 || !(tw_paths_ends_at(f, tw_neighbour(r, cell, d - 1)) ||
                            tw_paths_ends_at(f, tw_neighbour(r, cell, (d + 1) % TW_DIRECTIONS))));
}

/* How much the water likes each way down, from 0 to 1. */
static void weigh_ways(const tw_pathfinder *f, uint32_t cell, double appeals[TW_DIRECTIONS])
{
    static const double sines[TW_DIRECTIONS] = {0, M_SQRT1_2,  1,  M_SQRT1_2,
                                                0, -M_SQRT1_2, -1, -M_SQRT1_2};
    const tw_routing *r = &f->routing;
    int steepest = 0;
    for (int d = 0; d < TW_DIRECTIONS; d++) {
        double drop_m = r->filled[cell] - r->filled[tw_neighbour(r, cell, d)];
        appeals[d] = tw_clamp(drop_m, 0, TW_MAX_HEIGHT_M) * (d % 2 ? M_SQRT1_2 : 1);
        steepest = appeals[d] > appeals[steepest] ? d : steepest;
    }
    double best = 1e-9;
    for (int d = 0; d < TW_DIRECTIONS; d++) {
        double aside = sines[(d - steepest + TW_DIRECTIONS) % TW_DIRECTIONS];
        appeals[d] *= tw_max(1 + SWERVE * f->noise[cell] * aside, 0);
        best = tw_max(best, appeals[d]);
    }
    for (int d = 0; d < TW_DIRECTIONS; d++)
        appeals[d] /= best;
}

static double climb_cost_m(const tw_pathfinder *f, uint32_t cell, uint32_t next)
{
    return CLIMB_FACTOR * tw_max(f->brimful[next] - f->brimful[cell], 0) +
           BASIN_CLIMB_FACTOR * tw_max(f->routing.filled[next] - f->routing.filled[cell], 0);
}

static bool expand(tw_pathfinder *f, uint32_t cell, double cell_m)
{
    const tw_routing *r = &f->routing;
    double appeals[TW_DIRECTIONS];
    weigh_ways(f, cell, appeals);
    for (int d = 0; d < TW_DIRECTIONS; d++) {
        uint32_t next = tw_neighbour(r, cell, d);
        if (f->visits[next] == 2 * f->search + 1 || !may_step(f, cell, d))
            continue;
        double mottle = 1 + 0.9 * f->noise[next];
        double steps = 1 + SHALLOW_STEPS * (1 - appeals[d]) * (0.2 + mottle * mottle) +
                       climb_cost_m(f, cell, next) / (d % 2 ? cell_m * M_SQRT2 : cell_m);
        uint32_t cost = f->costs[cell] + (uint32_t)tw_min(steps * STEP_COSTS[d % 2], DEAREST_STEP);
        if (f->visits[next] == 2 * f->search && cost >= f->costs[next])
            continue;
        f->visits[next] = 2 * f->search;
        f->costs[next] = cost;
        f->came_by[next] = (uint8_t)d;
        if (!tw_heap_push(r->job, &f->heap, cost + f->to_sea[next], next))
            return false;
    }
    return true;
}

static bool retrace(tw_pathfinder *f, uint32_t spring, uint32_t end)
{
    const tw_routing *r = &f->routing;
    for (uint32_t cell = end;; cell = (uint32_t)(cell - r->offsets[f->came_by[cell]])) {
        if (!TW_PUSH(r->job, &f->path, cell))
            return false;
        if (cell == spring)
            break;
    }
    for (size_t i = 0, k = f->path.count - 1; i < k; i++, k--) {
        uint32_t first = f->path.items[i];
        f->path.items[i] = f->path.items[k];
        f->path.items[k] = first;
    }
    return true;
}

bool tw_paths_search(tw_pathfinder *finder, uint32_t spring)
{
    double cell_m = tw_site_cell_m(finder->routing.site);
    finder->search++;
    finder->heap.count = finder->path.count = 0;
    finder->costs[spring] = 0;
    bool ok = tw_heap_push(finder->routing.job, &finder->heap, 0, spring);
    while (ok && finder->heap.count > 0) {
        uint32_t key;
        uint32_t cell = tw_heap_pop(&finder->heap, &key);
        if (tw_paths_ends_at(finder, cell))
            return retrace(finder, spring, cell);
        if (finder->visits[cell] == 2 * finder->search + 1)
            continue;
        finder->visits[cell] = 2 * finder->search + 1;
        ok = expand(finder, cell, cell_m);
    }
    return ok;
}
