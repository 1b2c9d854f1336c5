/* D8 flow routing: where the water of each cell of a heightmap goes. A cell is named by its index,
 * row by row. */
#pragma once

#include "runtime/geo/flood.h"
#include "sources/trace/site.h"

enum {
    TW_NO_WAY = TW_DIRECTIONS /* of the sea and of voids; and of a flat, until it is drained */
};

/* What is known of a cell. */
enum {
    TW_IS_SEA = 1,
    TW_IS_VOID = 2,
    TW_IS_BORDER = 4, /* its water leaves the map, and it lacks some neighbours */
    TW_IS_LAKE = 8,
    TW_IS_SURVEYED = 16, /* its depression has been measured */
    TW_IS_STREAM = 32,
    TW_IS_OUTLINED = 64, /* an outline has been traced along its western side */
};

/* A depression that is large and deep enough. */
typedef struct {
    uint32_t exit;         /* the one cell of it whose water leaves it */
    uint32_t first, count; /* its cells, in `lake_cells` */
    float level_m, max_depth_m;
    double area_m2;
} tw_basin;

typedef struct {
    tw_job *job;
    const tw_site *site;
    const tw_trace_rules *rules;
    int threads;
    size_t count;
    ptrdiff_t offsets[TW_DIRECTIONS];

    float *heights;
    uint8_t *marks;
    float *filled; /* the sea is at its level, and voids lie far below all else */
    uint8_t *directions;
    float *catchments_m2;
    TW_LIST(tw_basin) lakes;
    tw_indices lake_cells;
    double sea_level_m; /* NaN for no sea */
} tw_routing;

/* Fills the inner voids of `heights`, and works out all the rest. */
bool tw_route(tw_job *job, const tw_site *site, float *heights, const tw_trace_rules *rules,
              int threads, tw_routing *routing);

/* Frees its grids, but not the heights. */
void tw_routing_release(tw_routing *routing);

/* Goes only as far as the sea, and `filled` before it is filled, for a caller that finds its own
 * ways. */
bool tw_route_begin(tw_job *job, const tw_site *site, float *heights, const tw_trace_rules *rules,
                    int threads, tw_routing *routing);

/* The direction in which a cell of the border leaves the map. */
uint8_t tw_way_out(const tw_routing *routing, uint32_t cell);

/* Only the first of those, for heights that are kept but not routed. NaN is no sea. */
bool tw_fill_voids(tw_job *job, const tw_site *site, double sea_level_m, float *heights);

/* Its steps, in order. */
bool tw_route_sea_level(tw_routing *routing);
bool tw_route_voids(tw_routing *routing);
bool tw_route_sea(tw_routing *routing);
bool tw_route_surface(tw_routing *routing);
bool tw_route_fill(tw_routing *routing);
bool tw_route_flats(tw_routing *routing);

/* Adds to each cell's amount those of all the cells that drain through it. */
bool tw_route_accumulate(const tw_routing *routing, float *amounts);

/* Lists the cells that flow on, each after the one that it drains into. Returns how many there are.
 */
size_t tw_route_sort_upstream(const tw_routing *routing, uint32_t *order);

/* Measures the depression that holds `exit`, and marks it if it is a lake. */
bool tw_route_survey(tw_routing *routing, uint32_t exit);

/* Meaningless where there is none. */
static inline uint32_t tw_neighbour(const tw_routing *routing, uint32_t cell, int direction)
{
    return (uint32_t)(cell + routing->offsets[direction]);
}

/* Any cell may be asked this, on the border or not. */
static inline bool tw_has_neighbour(const tw_routing *routing, uint32_t cell, int direction)
{
    const tw_site *site = routing->site;
    return !(routing->marks[cell] & TW_IS_BORDER) ||
           (cell % site->columns + (uint32_t)TW_STEP_X[direction] < site->columns &&
            cell / site->columns + (uint32_t)TW_STEP_Y[direction] < site->rows);
}

/* A flood fill from `cells->items[first]` on, through sides and corners as water goes. */
static inline tw_flood tw_route_flood(const tw_routing *routing, const tw_indices *cells,
                                      size_t first)
{
    return tw_flood_begin(routing->site->columns, routing->site->rows, TW_BY_SIDES_AND_CORNERS,
                          cells, first);
}

/* Adds marks to a cell, and the cell to a list. */
static inline bool tw_route_mark(const tw_routing *routing, uint32_t cell, uint8_t marks,
                                 tw_indices *cells)
{
    routing->marks[cell] |= marks;
    return TW_PUSH(routing->job, cells, cell);
}

/* Its column and row. */
static inline tw_vec tw_cell_position(const tw_routing *routing, uint32_t cell)
{
    uint32_t row = cell / routing->site->columns;
    return (tw_vec){cell % routing->site->columns, row};
}

/* False where the water leaves the map, or has arrived. */
static inline bool tw_flows_on(const tw_routing *routing, uint32_t cell)
{
    return !(routing->marks[cell] & (TW_IS_SEA | TW_IS_VOID | TW_IS_BORDER));
}

/* The cell into which one drains, if it flows on. */
static inline uint32_t tw_downstream(const tw_routing *routing, uint32_t cell)
{
    assert(routing->directions[cell] < TW_DIRECTIONS);
    return tw_neighbour(routing, cell, routing->directions[cell]);
}
