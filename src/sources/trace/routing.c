#include "sources/trace/routing.h"

static void mark_border(const tw_routing *r)
{
    uint32_t columns = r->site->columns;
    for (size_t x = 0; x < columns; x++)
        r->marks[x] = r->marks[r->count - 1 - x] = TW_IS_BORDER;
    for (size_t first = 0; first < r->count; first += columns)
        r->marks[first] = r->marks[first + columns - 1] = TW_IS_BORDER;
}

uint8_t tw_way_out(const tw_routing *routing, uint32_t cell)
{
    assert(routing->marks[cell] & TW_IS_BORDER);
    int direction = 0;
    while (tw_has_neighbour(routing, cell, direction))
        direction += 2;
    return (uint8_t)direction;
}

/* Steepest descent, one direction at a time along the row, so that the compiler can take many cells
 * at once. */
static void d8_row(const tw_routing *r, uint32_t row)
{
    enum {
        RUN = 256
    };
    uint32_t columns = r->site->columns;
    tw_vec side = r->site->cell_m[row];
    for (size_t x = 1; x + 1 < columns; x += RUN) {
        size_t first = (size_t)row * columns + x;
        size_t count = columns - 1 - x < RUN ? columns - 1 - x : RUN;
        float steepest[RUN];
        int ways[RUN];
        for (size_t i = 0; i < count; i++) {
            steepest[i] = 0;
            ways[i] = TW_NO_WAY;
        }
        for (int d = 0; d < TW_DIRECTIONS; d++) {
            float per_m =
                (float)(1 / tw_length(tw_mul(side, (tw_vec){TW_STEP_X[d], TW_STEP_Y[d]})));
            const float *here = r->filled + first;
            const float *there = here + r->offsets[d];
#pragma omp simd
            for (size_t i = 0; i < count; i++) {
                /* No branch: a hillside's would be guessed wrong half the time. */
                float slope = (here[i] - there[i]) * per_m;
                ways[i] ^= (ways[i] ^ d) & -(((slope > steepest[i]) | (ways[i] == TW_NO_WAY)) &
                                             (here[i] > there[i]));
                steepest[i] = slope > steepest[i] ? slope : steepest[i];
            }
        }
        for (size_t i = 0; i < count; i++)
            r->directions[first + i] = (uint8_t)ways[i];
    }
}

static bool find_d8_directions(tw_routing *r)
{
    const tw_site *site = r->site;
    r->directions = TW_NEW(r->job, uint8_t, r->count);
    if (!r->directions)
        return false;
#pragma omp parallel for num_threads(r->threads)
    for (uint32_t row = 0; row < site->rows; row++) {
        if (row > 0 && row + 1 < site->rows)
            d8_row(r, row);
        for (uint32_t cell = row * site->columns; cell < (row + 1) * site->columns; cell++)
            if (!tw_flows_on(r, cell))
                r->directions[cell] =
                    r->marks[cell] & (TW_IS_SEA | TW_IS_VOID) ? TW_NO_WAY : tw_way_out(r, cell);
    }
    return true;
}

/* Flow accumulation. Each walk goes down from a cell that nothing flows into, until it meets water
 * yet to come. */
bool tw_route_accumulate(const tw_routing *routing, float *amounts)
{
    const uint8_t passed = UINT8_MAX;
    uint8_t *awaited = TW_NEW(routing->job, uint8_t, routing->count);
    if (!awaited)
        return false;
    const tw_routing r = *routing; /* or every byte stored would have it read again */
    for (uint32_t cell = 0; cell < r.count; cell++)
        if (tw_flows_on(&r, cell))
            awaited[tw_downstream(&r, cell)]++;
    for (uint32_t start = 0; start < r.count; start++) {
        for (uint32_t cell = start; awaited[cell] == 0 && tw_flows_on(&r, cell);) {
            uint32_t next = tw_downstream(&r, cell);
            amounts[next] += amounts[cell];
            awaited[cell] = passed;
            awaited[next]--;
            cell = next;
        }
    }
    tw_release(routing->job, awaited);
    return true;
}

static bool measure_catchments(tw_routing *r)
{
    const tw_site *site = r->site;
    r->catchments_m2 = TW_NEW(r->job, float, r->count);
    if (!r->catchments_m2)
        return false;
#pragma omp parallel for num_threads(r->threads)
    for (size_t row = 0; row < site->rows; row++)
        for (size_t x = 0; x < site->columns; x++)
            r->catchments_m2[row * site->columns + x] =
                (float)(site->cell_m[row].x * site->cell_m[row].y);
    return tw_route_accumulate(r, r->catchments_m2);
}

static bool begin(tw_routing *routing, float *heights)
{
    const tw_site *site = routing->site;
    assert((uint64_t)site->columns * site->rows <= INT32_MAX); /* filling borrows the top bit */
    routing->count = (size_t)site->columns * site->rows;
    routing->heights = heights;
    routing->marks = TW_NEW(routing->job, uint8_t, routing->count);
    if (!routing->marks)
        return false;
    for (int d = 0; d < TW_DIRECTIONS; d++)
        routing->offsets[d] = (ptrdiff_t)TW_STEP_Y[d] * site->columns + TW_STEP_X[d];
    mark_border(routing);
    return tw_route_sea_level(routing) && tw_route_voids(routing);
}

bool tw_fill_voids(tw_job *job, const tw_site *site, double sea_level_m, float *heights)
{
    const tw_trace_rules rules = {.sea_level_m = sea_level_m, .no_sea = isnan(sea_level_m)};
    tw_routing routing = {job, site, &rules, .threads = 1};
    bool ok = begin(&routing, heights);
    tw_release(job, routing.marks);
    return ok;
}

bool tw_route_begin(tw_job *job, const tw_site *site, float *heights, const tw_trace_rules *rules,
                    int threads, tw_routing *routing)
{
    *routing = (tw_routing){job, site, rules, .threads = threads};
    return begin(routing, heights) && tw_route_sea(routing) && tw_route_surface(routing);
}

bool tw_route(tw_job *job, const tw_site *site, float *heights, const tw_trace_rules *rules,
              int threads, tw_routing *routing)
{
    return tw_route_begin(job, site, heights, rules, threads, routing) && tw_route_fill(routing) &&
           find_d8_directions(routing) && tw_route_flats(routing) && measure_catchments(routing);
}

bool tw_route_measured(tw_job *job, const tw_site *site, float *heights,
                       const tw_trace_rules *rules, int threads, tw_routing *routing)
{
    if (!tw_route_begin(job, site, heights, rules, threads, routing) ||
        !tw_route_level_ripples(routing) || !tw_route_fill(routing) ||
        !find_d8_directions(routing) || !tw_route_find_surfaces(routing) ||
        !tw_route_gauge_noise(routing) || !tw_route_flats(routing))
        return false;
    tw_route_sink_surfaces(routing);
    return measure_catchments(routing);
}

size_t tw_route_sort_upstream(const tw_routing *routing, uint32_t *order)
{
    const tw_routing *r = routing;
    size_t count = 0;
    for (uint32_t cell = 0; cell < r->count; cell++)
        if (tw_flows_on(r, cell) && !tw_flows_on(r, tw_downstream(r, cell)))
            order[count++] = cell;
    for (size_t i = 0; i < count; i++) {
        for (int d = 0; d < TW_DIRECTIONS; d++) {
            uint32_t above = tw_neighbour(r, order[i], d);
            if (r->directions[above] == tw_opposite(d) && tw_flows_on(r, above))
                order[count++] = above;
        }
    }
    return count;
}

void tw_routing_release(tw_routing *routing)
{
    void *const grids[] = {routing->marks, routing->filled, routing->directions,
                           routing->catchments_m2, routing->lake_cells.items};
    for (size_t i = 0; i < TW_COUNT(grids); i++)
        tw_release(routing->job, grids[i]);
}

void tw_route_forget_surveyed(const tw_routing *routing, const tw_indices *cells)
{
    for (size_t i = 0; i < cells->count; i++)
        routing->marks[cells->items[i]] &= (uint8_t)~TW_IS_SURVEYED;
    tw_release(routing->job, cells->items);
}
