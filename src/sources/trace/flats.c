/* Draining flats, filled depressions among them.
 *
 * A tree grows into each flat from its outlets, cheapest cell first. Shortest ways over an even
 * flat run side by side, so this one isn't even: it is cheap far from higher ground, cheap where it
 * was deep before it was filled, and mottled at several scales. Ways then gather into branches. */
#include "runtime/base/heap.h"
#include "runtime/base/noise.h"
#include "sources/trace/routing.h"

/* Until a cell of the flat has its direction, that holds its distance from higher ground. */
enum {
    BESIDE_HIGHER = 16,
    FAR_FROM_HIGHER = UINT8_MAX,
};

/* Beside higher ground, a step costs 1 + this times what it does far from it. */
static const double HIGHER_COST = 6;

/* The dearest mottle costs 1 + this times the cheapest. */
static const double MOTTLE_COST = 12;

/* A filled hollow this deep halves the cost. */
static const double HALVING_DEPTH_M = 0.1;

/* Of the cheapest step; a way across the largest flat still adds up within 32 bits. */
static const double UNIT_COST = 16;

typedef struct {
    tw_routing *routing;
    tw_indices cells, by_distance;
    tw_indices drained; /* all at once, by a breach or as a level lake */
    tw_heap front;
} drainer;

static bool is_waiting(const tw_routing *r, uint32_t cell)
{
    return r->directions[cell] >= BESIDE_HIGHER;
}

static bool enlist(drainer *d, uint32_t cell)
{
    d->routing->directions[cell] = FAR_FROM_HIGHER;
    return TW_PUSH(d->routing->job, &d->cells, cell);
}

/* Enlists the cell's flat neighbours, and notes those through which it could drain. */
static bool survey_neighbours(drainer *d, uint32_t cell)
{
    tw_routing *r = d->routing;
    assert(tw_flows_on(r, cell)); /* so it has all its neighbours */
    bool beside_higher = false;
    for (int k = 0; k < TW_DIRECTIONS; k++) {
        uint32_t next = tw_neighbour(r, cell, k);
        if (r->filled[next] > r->filled[cell])
            beside_higher = true;
        else if (r->directions[next] == TW_NO_WAY
                     ? !enlist(d, next)
                     : !is_waiting(r, next) && !tw_heap_push(r->job, &d->front, 0, next))
            return false;
    }
    if (beside_higher)
        r->directions[cell] = BESIDE_HIGHER;
    return !beside_higher || TW_PUSH(r->job, &d->by_distance, cell);
}

static bool measure_from_higher(drainer *d)
{
    tw_routing *r = d->routing;
    for (size_t i = 0; i < d->by_distance.count && d->by_distance.count < d->cells.count; i++) {
        uint32_t cell = d->by_distance.items[i];
        for (int k = 0; k < TW_DIRECTIONS && r->directions[cell] + 1 < FAR_FROM_HIGHER; k++) {
            uint32_t next = tw_neighbour(r, cell, k);
            if (r->directions[next] != FAR_FROM_HIGHER)
                continue;
            r->directions[next] = (uint8_t)(r->directions[cell] + 1);
            if (!TW_PUSH(r->job, &d->by_distance, next))
                return false;
        }
    }
    return true;
}

/* From 0 to 1, and mostly low. Its blocks are sheared, so that none lines up with the grid. */
static double mottle(uint32_t x, uint32_t y)
{
    static const uint32_t sides[] = {3, 11, 37, 131};
    double sum = 0;
    for (size_t i = 0; i < TW_COUNT(sides); i++)
        sum += tw_hash_cell(sides[i], (2 * x + y) / sides[i], (2 * y - x + (1U << 20)) / sides[i]);
    double mean = sum * 0x1p-32 * 0.25;
    return tw_smoothstep(0.3, 0.8, mean);
}

static uint32_t cost_of(const tw_routing *r, uint32_t cell, int direction, uint8_t from_higher)
{
    double step = direction % 2 ? UNIT_COST * M_SQRT2 : UNIT_COST;
    if (r->marks[cell] & TW_IS_LAKE)
        return (uint32_t)step;
    uint32_t columns = r->site->columns;
    double higher = 1 + HIGHER_COST * 2 / (2 + from_higher - BESIDE_HIGHER);
    double uneven = higher * (1 + MOTTLE_COST * mottle(cell % columns, cell / columns));
    double depth_m = r->filled[cell] - r->heights[cell];
    return (uint32_t)(step * tw_max(uneven / (1 + depth_m / HALVING_DEPTH_M), 1));
}

/* A lake is entered once, where the tree first meets it, and so has one outlet. */
static bool branch_from(drainer *d, uint32_t cell, uint32_t cost)
{
    tw_routing *r = d->routing;
    for (int k = 0; k < TW_DIRECTIONS; k++) {
        uint32_t next = tw_neighbour(r, cell, k);
        if (!tw_has_neighbour(r, cell, k) || !is_waiting(r, next) ||
            (r->marks[next] & ~r->marks[cell] & TW_IS_LAKE))
            continue;
        uint8_t from_higher = r->directions[next];
        r->directions[next] = tw_opposite(k);
        d->drained.count = 0;
        bool ok = true;
        if (r->filled[next] > r->heights[next])
            ok = (r->marks[next] & TW_IS_SURVEYED) || tw_route_survey(r, next, &d->drained);
        else if (r->marks[next] & TW_IS_LEVEL)
            ok = tw_route_drain_surface(r, next, &d->drained);
        uint32_t next_cost = cost + cost_of(r, next, k, from_higher);
        for (size_t i = 1; ok && i < d->drained.count; i++)
            ok = tw_heap_push(r->job, &d->front, next_cost, d->drained.items[i]);
        if (!ok || !tw_heap_push(r->job, &d->front, next_cost, next))
            return false;
    }
    return true;
}

static bool drain_flat(drainer *d, uint32_t start)
{
    d->cells.count = d->by_distance.count = 0;
    bool ok = enlist(d, start);
    for (size_t i = 0; ok && i < d->cells.count; i++)
        ok = survey_neighbours(d, d->cells.items[i]);
    ok = ok && measure_from_higher(d);
    while (ok && d->front.count > 0) {
        uint32_t cost;
        uint32_t cell = tw_heap_pop(&d->front, &cost);
        ok = branch_from(d, cell, cost);
    }
    return ok;
}

bool tw_route_flats(tw_routing *routing)
{
    drainer d = {.routing = routing};
    for (uint32_t cell = 0; cell < routing->count; cell++)
        if (routing->directions[cell] == TW_NO_WAY && tw_flows_on(routing, cell) &&
            !drain_flat(&d, cell))
            return false;
    tw_release(routing->job, d.cells.items);
    tw_release(routing->job, d.by_distance.items);
    tw_release(routing->job, d.drained.items);
    return true;
}
