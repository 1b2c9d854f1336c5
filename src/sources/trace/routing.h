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
    TW_IS_OUTLINED = 64,          /* an outline has been traced along its western side */
    TW_IS_LEVEL = TW_IS_OUTLINED, /* long before that: of a lake's surface, yet to be drained */
    TW_IS_SINK = 128,             /* the exit of a lake that has no outlet */
};

/* A lake: a depression that is full, or a level surface. */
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
    float *filled; /* still water is at its level, and voids lie far below all else */
    uint8_t *directions;
    float *catchments_m2;
    TW_LIST(tw_basin) lakes;
    tw_indices lake_cells;
    double sea_level_m; /* NaN for no sea */

    double least_clarity;  /* of a lake, as depressions.c has it; 0 where the heights are exact */
    size_t breached_count; /* of depressions that would otherwise be lakes */
} tw_routing;

/* Fills the inner voids of `heights`, and works out all the rest. */
bool tw_route(tw_job *job, const tw_site *site, float *heights, const tw_trace_rules *rules,
              int threads, tw_routing *routing);

/* The same for heights that may have been measured: level surfaces are lakes, and the depressions
 * that noise and narrow gorges make are not. */
bool tw_route_measured(tw_job *job, const tw_site *site, float *heights,
                       const tw_trace_rules *rules, int threads, tw_routing *routing);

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

/* For measured heights, before they are filled: levels the ripples that resampling leaves round a
 * large level surface. */
bool tw_route_level_ripples(const tw_routing *routing);

/* Then, before the flats are drained: marks the level surfaces that are lakes, and
 * sets `least_clarity`. */
bool tw_route_find_surfaces(const tw_routing *routing);
bool tw_route_gauge_noise(tw_routing *routing);

/* And after: lowers `filled` to each lake's level, and closes those whose water can't get out. */
void tw_route_sink_surfaces(const tw_routing *routing);

/* Adds to each cell's amount those of all the cells that drain through it. */
bool tw_route_accumulate(const tw_routing *routing, float *amounts);

/* Lists the cells that flow on, each after the one that it drains into. Returns how many there are.
 */
size_t tw_route_sort_upstream(const tw_routing *routing, uint32_t *order);

/* Measures the depression that holds `exit`, which has its direction. A lake is only marked. One
 * that is breached has all its cells given directions, and added to `drained`. */
bool tw_route_survey(tw_routing *routing, uint32_t exit, tw_indices *drained);

/* Takes TW_IS_SURVEYED off the cells of a list, and frees it. */
void tw_route_forget_surveyed(const tw_routing *routing, const tw_indices *cells);

/* Makes a lake of the level surface that holds `exit`, and drains its cells likewise. */
bool tw_route_drain_surface(tw_routing *routing, uint32_t exit, tw_indices *drained);

/* On the ground. */
static inline double tw_cell_area_m2(const tw_routing *routing, uint32_t cell)
{
    tw_vec side = routing->site->cell_m[cell / routing->site->columns];
    return side.x * side.y;
}

/* A hectare of 10 m cells is a hectare, however its sum was rounded. */
static inline bool tw_is_lake_sized(const tw_routing *routing, double area_m2)
{
    return area_m2 * (1 + 1e-9) >= routing->rules->lake_area_ha * 1e4;
}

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

/* The greatest height within `steps` of a cell in one direction, as far as the map goes. */
static inline float tw_highest_ahead_m(const tw_routing *routing, uint32_t cell, int direction,
                                       int steps)
{
    float highest_m = routing->heights[cell];
    for (; steps > 0 && tw_has_neighbour(routing, cell, direction); steps--) {
        cell = tw_neighbour(routing, cell, direction);
        highest_m = fmaxf(highest_m, routing->heights[cell]);
    }
    return highest_m;
}

/* Land this near to the sea's level is its coast. */
static inline double tw_coast_m(const tw_site *site)
{
    return tw_max(5, 0.2 * tw_site_cell_m(site));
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
    return !(routing->marks[cell] & (TW_IS_SEA | TW_IS_VOID | TW_IS_BORDER | TW_IS_SINK));
}

/* The cell into which one drains, if it flows on. */
static inline uint32_t tw_downstream(const tw_routing *routing, uint32_t cell)
{
    assert(routing->directions[cell] < TW_DIRECTIONS);
    return tw_neighbour(routing, cell, routing->directions[cell]);
}
