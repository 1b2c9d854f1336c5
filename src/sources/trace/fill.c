/* Raising each depression to the level at which it overflows.
 *
 * This is a priority flood over basins and not over cells. Every cell runs down to some pit; the
 * lowest pass between each pair of those basins is found in one sweep; and the flood then takes the
 * passes from the lowest up. The surface is the same, and memory is read in order. */
#include "runtime/base/heap.h"
#include "sources/trace/routing.h"

/* Below any height, yet no slope down to it overflows a float. */
static const float VOID_M = -1e30F;

static const uint32_t IS_BASIN = 1U << 31; /* a label that is no longer a cell */

enum {
    OUTSIDE = 0, /* the basin of the sea, the voids and the border */
    RECENT_BITS = 14,
    RADIX_BITS = 11,
};

typedef struct {
    uint32_t basins[2];
    float height_m;
} pass;

typedef TW_LIST(pass) pass_list;

/* Of equal heights, the earlier cell counts as the lower, so that a flat isn't all pits. */
static void point_row_downhill(const float *heights, uint32_t first, uint32_t columns,
                               uint32_t *labels)
{
    const ptrdiff_t row = columns;
    const ptrdiff_t around[] = {row + 1, row, row - 1, 1, 0, -1, 1 - row, -row, -1 - row};
#pragma omp simd
    for (size_t cell = (size_t)first + 1; cell < (size_t)first + columns - 1; cell++) {
        uint32_t step = 0;
        float least_m = INFINITY;
#pragma GCC unroll 9
        for (size_t i = 0; i < TW_COUNT(around); i++) {
            float height_m = (heights + cell)[around[i]];
            step ^= (step ^ (uint32_t)around[i]) & (0U - (height_m <= least_m));
            least_m = height_m < least_m ? height_m : least_m;
        }
        labels[cell] = (uint32_t)cell + step;
    }
}

static void point_downhill(const tw_routing *r, uint32_t *labels)
{
    uint32_t columns = r->site->columns;
#pragma omp parallel for num_threads(r->threads)
    for (uint32_t row = 0; row < r->site->rows; row++) {
        if (row > 0 && row + 1 < r->site->rows)
            point_row_downhill(r->filled, row * columns, columns, labels);
        for (uint32_t cell = row * columns; cell < (row + 1) * columns; cell++)
            if (!tw_flows_on(r, cell))
                labels[cell] = IS_BASIN | OUTSIDE;
    }
}

/* Returns how many basins there are. */
static uint32_t label_basins(size_t count, uint32_t *labels)
{
    uint32_t basins = OUTSIDE + 1;
    for (uint32_t start = 0; start < count; start++) {
        uint32_t end = start;
        while (!(labels[end] & IS_BASIN) && labels[end] != end)
            end = labels[end];
        if (labels[end] == end)
            labels[end] = IS_BASIN | basins++;
        for (uint32_t cell = start, next; cell != end; cell = next) {
            next = labels[cell];
            labels[cell] = labels[end];
        }
    }
    return basins;
}

/* `recent` finds the pair again while the sweep is near it. A pair that it forgets is listed twice.
 */
static bool note_pass(tw_job *job, uint32_t a, uint32_t b, float height_m, uint32_t *recent,
                      pass_list *passes)
{
    pass found = {{(a < b ? a : b) & ~IS_BASIN, (a < b ? b : a) & ~IS_BASIN}, height_m};
    uint32_t *slot = &recent[(found.basins[0] * 0x9E3779B1U + found.basins[1]) * 0x85EBCA6BU >>
                             (32 - RECENT_BITS)];
    pass *known = &passes->items[*slot];
    if (known->basins[0] == found.basins[0] && known->basins[1] == found.basins[1]) {
        known->height_m = height_m < known->height_m ? height_m : known->height_m;
        return true;
    }
    *slot = (uint32_t)passes->count;
    return TW_PUSH(job, passes, found);
}

/* Where a step wraps round to the next row, both cells are on the border, and so in one basin. */
static bool find_passes(const tw_routing *r, const uint32_t *labels, pass_list *passes)
{
    uint32_t columns = r->site->columns;
    const uint32_t steps[] = {1, columns - 1, columns, columns + 1};
    uint32_t *recent = TW_NEW(r->job, uint32_t, 1 << RECENT_BITS);
    if (!recent || !TW_PUSH(r->job, passes, (pass){{OUTSIDE, OUTSIDE}, 0}))
        return false;
    for (uint32_t cell = 0; cell + columns + 1 < r->count; cell++) {
        for (size_t i = 0; i < TW_COUNT(steps); i++) {
            uint32_t other = cell + steps[i];
            if (labels[cell] != labels[other] &&
                !note_pass(r->job, labels[cell], labels[other],
                           (float)tw_max(r->filled[cell], r->filled[other]), recent, passes))
                return false;
        }
    }
    return true;
}

static size_t digit_of(const pass *p, int shift)
{
    return tw_key_of_float(p->height_m) >> shift & ((1U << RADIX_BITS) - 1);
}

static bool sort_passes(tw_job *job, pass_list *passes)
{
    pass *spare = TW_NEW(job, pass, passes->count);
    for (int shift = 0; spare && shift < 32; shift += RADIX_BITS) {
        size_t starts[(1 << RADIX_BITS) + 1] = {0};
        for (size_t i = 0; i < passes->count; i++)
            starts[digit_of(&passes->items[i], shift) + 1]++;
        for (size_t i = 1; i < TW_COUNT(starts); i++)
            starts[i] += starts[i - 1];
        for (size_t i = 0; i < passes->count; i++)
            spare[starts[digit_of(&passes->items[i], shift)]++] = passes->items[i];
        pass *sorted = spare;
        spare = passes->items;
        passes->items = sorted;
    }
    tw_release(job, spare);
    return spare != NULL;
}

typedef struct {
    uint32_t parent;
    float level_m; /* NaN until it overflows to the outside */
} pool;

static pool *root_of(pool *pools, uint32_t basin)
{
    while (pools[basin].parent != basin)
        basin = pools[basin].parent = pools[pools[basin].parent].parent;
    return &pools[basin];
}

/* Basins that meet before either overflows become one pool. */
static void priority_flood(const pass_list *passes, pool *pools, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        pools[i] = (pool){i, i == OUTSIDE ? VOID_M : NAN};
    for (const pass *p = passes->items; p < passes->items + passes->count; p++) {
        pool *a = root_of(pools, p->basins[0]);
        pool *b = root_of(pools, p->basins[1]);
        if (isnan(a->level_m) && isnan(b->level_m))
            b->parent = a->parent;
        else if (isnan(a->level_m) || isnan(b->level_m))
            (isnan(a->level_m) ? a : b)->level_m = p->height_m;
    }
    for (uint32_t i = 0; i < count; i++)
        pools[i].level_m = root_of(pools, i)->level_m;
}

bool tw_route_surface(tw_routing *routing)
{
    const tw_routing *r = routing;
    routing->filled = TW_NEW(r->job, float, r->count);
    if (!r->filled)
        return false;
#pragma omp parallel for num_threads(r->threads)
    for (size_t cell = 0; cell < r->count; cell++) {
        float still_m = r->marks[cell] & TW_IS_SEA ? (float)r->sea_level_m : VOID_M;
        r->filled[cell] = r->marks[cell] & (TW_IS_SEA | TW_IS_VOID) ? still_m : r->heights[cell];
    }
    return true;
}

bool tw_route_fill(tw_routing *routing)
{
    tw_job *job = routing->job;
    float *filled = routing->filled;
    uint32_t *labels = TW_NEW(job, uint32_t, routing->count);
    if (!labels)
        return false;

    point_downhill(routing, labels);
    uint32_t basin_count = label_basins(routing->count, labels);
    pool *pools = TW_NEW(job, pool, basin_count);
    pass_list passes = {0};
    if (!pools || !find_passes(routing, labels, &passes) || !sort_passes(job, &passes))
        return false;
    priority_flood(&passes, pools, basin_count);
#pragma omp parallel for num_threads(routing->threads)
    for (size_t cell = 0; cell < routing->count; cell++)
        filled[cell] = (float)tw_max(pools[labels[cell] & ~IS_BASIN].level_m, filled[cell]);
    tw_release(job, passes.items);
    tw_release(job, pools);
    tw_release(job, labels);
    return true;
}
