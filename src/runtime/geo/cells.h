/* The fixed grid that a world is cut on: bands of latitude from the equator to 84 degrees, each cut
 * evenly in longitude from the 180th meridian. It depends on the size of an area and nothing else.
 */
#pragma once

#include "runtime/geo/vec.h"

/* Where UTM ends too. Nearer the pole, an area's surroundings would hold the pole itself. */
#define TW_POLAR_LIMIT_DEG 84.0

/* Smaller areas would number over six million. Larger ones would reach the pole. */
#define TW_MIN_WORLD_AREA_M 10e3
#define TW_MAX_WORLD_AREA_M 1000e3

enum {
    TW_CELL_NAME_ROOM = 24
};

typedef struct {
    double pitch_m; /* no cell is taller or wider */
    int32_t rows;   /* in each hemisphere */
} tw_cells;

typedef struct {
    int32_t row; /* 0 is the first north of the equator */
    uint32_t column;
} tw_cell;

typedef TW_LIST(tw_cell) tw_cell_list;

/* The grid of a world whose areas are this wide. */
tw_cells tw_cells_for(double area_size_m);

/* How many cells a row has. */
uint32_t tw_cells_across(const tw_cells *cells, int32_t row);

/* True if the grid has such a cell. */
bool tw_cells_hold(const tw_cells *cells, tw_cell cell);

/* False beyond the polar limit. */
bool tw_cell_at(const tw_cells *cells, tw_vec degrees, tw_cell *cell);

/* Appends, in order, the cells that share some ground with a window of degrees. */
bool tw_cells_within(tw_job *job, const tw_cells *cells, tw_box window, tw_cell_list *list);

/* In degrees. */
tw_box tw_cell_box(const tw_cells *cells, tw_cell cell);

/* Of its area. It has four decimals, so that the name gives it exactly. */
tw_vec tw_cell_center(const tw_cells *cells, tw_cell cell);

/* Such as N41.2075_E000.8380. */
void tw_cell_name(const tw_cells *cells, tw_cell cell, char name[TW_CELL_NAME_ROOM]);

/* The cell that holds the centre which a name begins with. False if it begins with none. */
bool tw_cell_of_name(const tw_cells *cells, const char *name, tw_cell *cell);

/* The list must be in order. */
bool tw_cell_list_has(const tw_cell_list *list, tw_cell cell);

/* For qsort and bsearch, on anything that begins with a tw_cell: by row, and then by column. */
int tw_cell_compare(const void *a, const void *b);
