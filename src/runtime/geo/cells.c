#include "runtime/geo/cells.h"

#include "runtime/base/sort.h"
#include "runtime/geo/frame.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A cell's side, as a share of its area's. Towards the pole a cell bends, by a 32nd of its side at
 * most, so the area always overhangs it by 2% of its own side: twice the field's default clamp. */
static const double PITCH = 0.9;

enum {
    CENTER_STEPS = 10000 /* to a degree */
};

tw_cells tw_cells_for(double area_size_m)
{
    double pitch_m = PITCH * area_size_m;
    double longest_degree_m = tw_metres_per_degree(90).y;
    return (tw_cells){pitch_m, (int32_t)ceil(TW_POLAR_LIMIT_DEG * longest_degree_m / pitch_m)};
}

static double south_of(const tw_cells *cells, int32_t row)
{
    return TW_POLAR_LIMIT_DEG * row / cells->rows;
}

uint32_t tw_cells_across(const tw_cells *cells, int32_t row)
{
    assert(row >= -cells->rows && row < cells->rows);
    double widest_lat = south_of(cells, row < 0 ? -1 - row : row);
    return (uint32_t)ceil(360 * tw_metres_per_degree(widest_lat).x / cells->pitch_m);
}

bool tw_cells_hold(const tw_cells *cells, tw_cell cell)
{
    return cell.row >= -cells->rows && cell.row < cells->rows &&
           cell.column < tw_cells_across(cells, cell.row);
}

bool tw_cell_at(const tw_cells *cells, tw_vec degrees, tw_cell *cell)
{
    if (!(fabs(degrees.y) <= TW_POLAR_LIMIT_DEG) || !tw_is_position(degrees))
        return false;
    double row = floor(degrees.y / TW_POLAR_LIMIT_DEG * cells->rows);
    cell->row = (int32_t)tw_min(row, cells->rows - 1);
    uint32_t across = tw_cells_across(cells, cell->row);
    cell->column = (uint32_t)((tw_longitude_near(degrees.x, 0) + 180) / 360 * across) % across;
    return true;
}

static tw_box box_in_row(const tw_cells *cells, tw_cell cell, uint32_t across)
{
    return (tw_box){{360.0 * cell.column / across - 180, south_of(cells, cell.row)},
                    {360.0 * (cell.column + 1) / across - 180, south_of(cells, cell.row + 1)}};
}

tw_box tw_cell_box(const tw_cells *cells, tw_cell cell)
{
    return box_in_row(cells, cell, tw_cells_across(cells, cell.row));
}

/* A stretch that only touches the cell's doesn't count, unless it is a single point. */
static bool overlaps(double low, double high, double cell_low, double cell_high)
{
    return low < cell_high && (high > cell_low || low == cell_low);
}

static bool overlaps_in_longitude(tw_box window, tw_box box)
{
    for (int turn = -360; turn <= 360; turn += 360)
        if (overlaps(window.min.x + turn, window.max.x + turn, box.min.x, box.max.x))
            return true;
    return false;
}

bool tw_cells_within(tw_job *job, const tw_cells *cells, tw_box window, tw_cell_list *list)
{
    for (int32_t row = -cells->rows; row < cells->rows; row++) {
        if (!overlaps(window.min.y, window.max.y, south_of(cells, row), south_of(cells, row + 1)))
            continue;
        uint32_t across = tw_cells_across(cells, row);
        for (tw_cell cell = {row, 0}; cell.column < across; cell.column++)
            if (overlaps_in_longitude(window, box_in_row(cells, cell, across)) &&
                !TW_PUSH(job, list, cell))
                return false;
    }
    return true;
}

/* Whole numbers, since a middle that falls on a half step must round alike everywhere. */
static int32_t steps_to_middle(int64_t degrees, int64_t index, int64_t count)
{
    return (int32_t)((degrees * CENTER_STEPS * (2 * index + 1) + count) / (2 * count));
}

static int32_t steps_north(const tw_cells *cells, tw_cell cell)
{
    int32_t steps = steps_to_middle((int64_t)TW_POLAR_LIMIT_DEG,
                                    cell.row < 0 ? -1 - cell.row : cell.row, cells->rows);
    return cell.row < 0 ? -steps : steps;
}

static int32_t steps_east(const tw_cells *cells, tw_cell cell)
{
    return steps_to_middle(360, cell.column, tw_cells_across(cells, cell.row)) - 180 * CENTER_STEPS;
}

tw_vec tw_cell_center(const tw_cells *cells, tw_cell cell)
{
    return (tw_vec){(double)steps_east(cells, cell) / CENTER_STEPS,
                    (double)steps_north(cells, cell) / CENTER_STEPS};
}

void tw_cell_name(const tw_cells *cells, tw_cell cell, char name[TW_CELL_NAME_ROOM])
{
    int32_t north = steps_north(cells, cell);
    int32_t east = steps_east(cells, cell);
    div_t lat = div(abs(north), CENTER_STEPS);
    div_t lon = div(abs(east), CENTER_STEPS);
    snprintf(name, TW_CELL_NAME_ROOM, "%c%02hhu.%04hu_%c%03hhu.%04hu", north < 0 ? 'S' : 'N',
             (uint8_t)lat.quot, (uint16_t)lat.rem, east < 0 ? 'W' : 'E', (uint8_t)lon.quot,
             (uint16_t)lon.rem);
}

/* The digits of "41.2075", whatever the locale. */
static double degrees_in(const char *text, size_t length)
{
    double steps = 0;
    for (size_t i = 0; i < length; i++)
        steps = text[i] == '.' ? steps : steps * 10 + (text[i] - '0');
    return steps / CENTER_STEPS;
}

bool tw_cell_of_name(const tw_cells *cells, const char *name, tw_cell *cell)
{
    if (strlen(name) < strlen("N41.2075_E000.8380"))
        return false;
    tw_vec center = {degrees_in(name + 10, 8), degrees_in(name + 1, 7)};
    tw_vec sign = {name[9] == 'W' ? -1 : 1, name[0] == 'S' ? -1 : 1};
    return tw_cell_at(cells, tw_mul(center, sign), cell);
}

bool tw_cell_list_has(const tw_cell_list *list, tw_cell cell)
{
    return list->count > 0 &&
           bsearch(&cell, list->items, list->count, sizeof cell, tw_cell_compare);
}

int tw_cell_compare(const void *a, const void *b)
{
    const tw_cell *first = a;
    const tw_cell *second = b;
    if (first->row != second->row)
        return TW_COMPARE(first->row, second->row);
    return TW_COMPARE(first->column, second->column);
}
