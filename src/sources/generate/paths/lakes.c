/* Laying a route down. Where it stopped going downhill, the search spread out to find a way on;
 * those cells are flooded from the lowest up, and become a lake if they are enough. */
#include "sources/generate/paths/paths.h"

enum {
    LEAST_LAKE_CELLS = 50,
    MOST_LAKE_SHARE = 400, /* of the map's cells, one in this many */
};

/* A ribbon has more shore squared than this to its area (a disc of cells has 20), and is on average
 * narrower than this. */
static const double RIBBON_SHAPE = 48, RIBBON_WIDTH_CELLS = 5;

typedef struct {
    tw_pathfinder *finder;
    size_t laid; /* how much of the path has its directions */
} layer;

static uint8_t direction_between(const tw_routing *r, uint32_t from, uint32_t to)
{
    uint8_t d = 0;
    while (tw_neighbour(r, from, d) != to)
        d++;
    return d;
}

static void lay_until(layer *l, size_t end)
{
    tw_routing *r = &l->finder->routing;
    const uint32_t *path = l->finder->path.items;
    for (; l->laid < end; l->laid++) {
        r->marks[path[l->laid]] |= TW_IS_STREAM;
        r->directions[path[l->laid]] = direction_between(r, path[l->laid], path[l->laid + 1]);
    }
}

/* A lake keeps clear of all other water, of its silt, and of the edge. */
static bool may_flood(const tw_pathfinder *f, uint32_t cell)
{
    const tw_routing *r = &f->routing;
    if (f->visits[cell] != 2 * f->search + 1 || f->is_silt[cell])
        return false;
    for (int d = 0; d < TW_DIRECTIONS; d++)
        if (r->marks[tw_neighbour(r, cell, d)] & ~TW_IS_SURVEYED)
            return false;
    return true;
}

/* The highest that the path climbs before it is lower again than it is at `start`. */
static float sill_after(const tw_pathfinder *f, size_t *start)
{
    const float *heights = f->routing.filled;
    float floor_m = heights[f->path.items[*start]];
    float sill_m = floor_m;
    while (*start + 2 < f->path.count && heights[f->path.items[*start + 1]] >= floor_m)
        sill_m = fmaxf(sill_m, heights[f->path.items[++*start]]);
    return sill_m;
}

static bool queue_sides(tw_pathfinder *f, uint32_t cell)
{
    tw_routing *r = &f->routing;
    for (int d = 0; d < TW_DIRECTIONS; d += 2) {
        uint32_t next = tw_neighbour(r, cell, d);
        if (!(r->marks[next] & TW_IS_SURVEYED) &&
            !tw_heap_push(r->job, &f->heap, tw_key_of_float(r->filled[next]), next))
            return false;
    }
    return true;
}

static void drain_after(tw_routing *r, tw_basin *basin, uint32_t count)
{
    for (; basin->count > count; basin->count--)
        r->marks[r->lake_cells.items[--r->lake_cells.count]] = 0;
}

/* In a basin the water stops rising at the first cell that it may not have, so that its shore is a
 * contour. On a flat it goes round such cells. */
static bool priority_flood(tw_pathfinder *f, uint32_t start, float sill_m, tw_basin *basin)
{
    tw_routing *r = &f->routing;
    bool is_flat = sill_m == r->filled[start];
    *basin = (tw_basin){.first = (uint32_t)r->lake_cells.count, .level_m = r->filled[start]};
    float lowest_m = 2 * r->filled[start] - sill_m; /* anything lower lies over the rim */
    uint32_t held = 0;
    f->heap.count = 0;
    bool ok = tw_heap_push(r->job, &f->heap, 0, start);
    while (ok && f->heap.count > 0) {
        uint32_t key;
        uint32_t cell = tw_heap_pop(&f->heap, &key);
        float height_m = r->filled[cell];
        if ((r->marks[cell] & TW_IS_SURVEYED) ||
            (is_flat && (height_m != sill_m || !may_flood(f, cell))))
            continue;
        if (basin->count >= r->count / MOST_LAKE_SHARE + LEAST_LAKE_CELLS ||
            (!is_flat && (height_m < lowest_m || height_m >= sill_m || !may_flood(f, cell)))) {
            /* If it was still running down into something, all since it last rose was a leak. */
            drain_after(r, basin, height_m < basin->level_m ? held : basin->count);
            break;
        }
        held = height_m >= basin->level_m ? basin->count : held;
        r->marks[cell] |= TW_IS_SURVEYED;
        basin->count++;
        basin->level_m = fmaxf(basin->level_m, height_m);
        ok = TW_PUSH(r->job, &r->lake_cells, cell) && queue_sides(f, cell);
    }
    return ok;
}

/* Every cell of it is pointed at its exit. They are listed anew, in the order of that spread. */
static void drain_to_exit(tw_routing *r, const tw_basin *basin)
{
    tw_indices cells = {r->lake_cells.items + basin->first, 1, basin->count};
    cells.items[0] = basin->exit;
    r->marks[basin->exit] = TW_IS_LAKE | TW_IS_STREAM;
    tw_flood flood = tw_route_flood(r, &cells, 0);
    for (uint32_t next; tw_flood_next(&flood, &next);) {
        if (r->marks[next] != TW_IS_SURVEYED)
            continue;
        r->marks[next] = TW_IS_LAKE;
        r->directions[next] = tw_opposite(flood.direction);
        cells.items[cells.count++] = next;
    }
    assert(cells.count == basin->count);
}

/* The river runs into it where it first meets it, and out where it last leaves. */
static bool make_lake(layer *l, tw_basin basin)
{
    tw_routing *r = &l->finder->routing;
    const tw_indices *path = &l->finder->path;
    size_t entry = l->laid;
    size_t exit = path->count - 1;
    while (!(r->marks[path->items[entry]] & TW_IS_SURVEYED))
        entry++;
    while (!(r->marks[path->items[exit]] & TW_IS_SURVEYED))
        exit--;
    lay_until(l, entry);
    basin.exit = path->items[exit];
    drain_to_exit(r, &basin);
    r->directions[basin.exit] = direction_between(r, basin.exit, path->items[exit + 1]);
    for (uint32_t i = 0; i < basin.count; i++)
        r->filled[r->lake_cells.items[basin.first + i]] = basin.level_m;
    l->laid = exit + 1;
    return TW_PUSH(r->job, &r->lakes, basin);
}

static bool is_ribbon(const tw_routing *r, const tw_basin *basin)
{
    double shore = 0;
    for (uint32_t i = 0; i < basin->count; i++)
        for (int d = 0; d < TW_DIRECTIONS; d += 2)
            shore += !(r->marks[tw_neighbour(r, r->lake_cells.items[basin->first + i], d)] &
                       TW_IS_SURVEYED);
    return shore * shore > RIBBON_SHAPE * basin->count &&
           2 * basin->count < RIBBON_WIDTH_CELLS * shore;
}

/* Too small or too narrow for a lake, it silts up, and the river has that much less to cut. */
static void silt_up(tw_pathfinder *f, tw_basin *basin)
{
    tw_routing *r = &f->routing;
    for (uint32_t i = 0; i < basin->count; i++) {
        uint32_t cell = r->lake_cells.items[basin->first + i];
        f->is_silt[cell] |= r->filled[cell] < basin->level_m;
        r->heights[cell] = r->filled[cell] = basin->level_m;
    }
    drain_after(r, basin, 0);
}

bool tw_paths_lay(tw_pathfinder *finder)
{
    layer l = {finder, 0};
    for (size_t i = 0; i + 1 < finder->path.count; i = i + 1 > l.laid ? i + 1 : l.laid) {
        uint32_t cell = finder->path.items[i];
        size_t start = i;
        float sill_m = sill_after(finder, &i);
        tw_basin basin;
        if (i == start)
            continue;
        if (!priority_flood(finder, cell, sill_m, &basin))
            return false;
        /* A flat in a real heightmap is most often a lake already, whatever its shape. */
        bool is_flat = sill_m == finder->routing.filled[cell];
        if (basin.count < LEAST_LAKE_CELLS || (!is_flat && is_ribbon(&finder->routing, &basin)))
            silt_up(finder, &basin);
        else if (!make_lake(&l, basin))
            return false;
    }
    lay_until(&l, finder->path.count - (finder->path.count > 0));
    return true;
}
