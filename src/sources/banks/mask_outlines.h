/* Smooth polygons from a grid of cells that are each in or out.
 *
 * An outline strays at most about half a cell from the cells' own, keeps their area, and leaves no
 * staircase along a straight or gently curved side. Cells that touch at a corner are joined, so a
 * channel one cell wide stays whole at any angle. A point depends only on the cells near it, and on
 * where they lie in their whole raster, so grids that overlap give the same lines. */
#pragma once

#include "runtime/geo/rings.h"

typedef struct {
    const uint8_t *cells; /* not 0 is in; none on the border may be */
    uint32_t columns, rows;
    tw_vec origin; /* where the first cell lies in the whole raster, in whole cells */
} tw_cell_mask;

/* Appends rings in the whole raster's cells, where the middle of the first is (0.5, 0.5). A polygon
 * and its holes follow each other, with a tag that no earlier ring has. Lone cells are left out. */
bool tw_mask_outlines(tw_job *job, const tw_cell_mask *mask, tw_rings *rings);
