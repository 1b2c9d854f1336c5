/* Whether a point is wet, exactly and in a few nanoseconds, in an area with surveyed banks. There
 * the field can't say, since a pier or a canal is finer than a texel, and a tile's list is long.
 *
 * A cell is the square between four texels' centres. Two bits tell most cells: all wet, or all dry.
 * One that a bank crosses lists the few edges and river segments that do, and its other bit says
 * whether its middle is inside the shores. */
#pragma once

#include "runtime/field/field.h"

/* One row of a tile's cells, a bit for each. */
typedef struct {
    uint16_t wet, crossed;
    uint32_t first; /* how many cells are crossed in all the rows before it */
} tw_cell_row;

/* Marks a member as a river's segment. Any other is an edge of the shores. */
#define TW_RIVER_MEMBER 0x80000000U

typedef struct {
    uint32_t *first_rows; /* by tile; NULL in an area that has no surveyed banks */
    tw_cell_row *rows;
    tw_indices starts; /* by crossed cell, and one more */
    tw_indices members;
} tw_wet_cells;

/* Fills in the area's, once all else is loaded. */
bool tw_area_index_cells(tw_area *area);

/* Of the cell whose north-west texel that is. `tile` is the one that holds it. */
static inline tw_cell_row tw_cell_row_at(const tw_wet_cells *cells, uint32_t tile, uint32_t row)
{
    return cells->rows[cells->first_rows[tile] + row % TW_TILE];
}

/* A crossed cell's place among them all. */
static inline uint32_t tw_crossed_index(tw_cell_row row, uint32_t column)
{
    /* Not every x86-64 has an instruction that counts bits, and the compiler's is a call. */
    uint32_t bits = row.crossed & ((1U << column % TW_TILE) - 1);
    bits -= bits >> 1 & 0x5555;
    bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
    bits = (bits + (bits >> 4)) & 0x0F0F;
    return row.first + ((bits + (bits >> 8)) & 0x1F);
}

/* For a point of a crossed cell. It is true just where the distance from the vectors is negative.
 */
bool tw_crossed_cell_is_wet(const tw_area *area, tw_cell_row cells, uint32_t column, uint32_t row,
                            tw_vec metres);
