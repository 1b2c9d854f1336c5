/* A grid of square texels, centred on the frame's origin, with row 0 in the north.
 * In grid coordinates, whole numbers are the centres of texels. */
#pragma once

#include "runtime/geo/vec.h"

typedef struct {
    uint32_t columns, rows;
    double texel_m;
} tw_grid;

/* In metres, out to the edges of the outermost texels. */
static inline tw_box tw_grid_box(const tw_grid *grid)
{
    tw_vec half = {grid->columns * grid->texel_m / 2, grid->rows * grid->texel_m / 2};
    return (tw_box){{-half.x, -half.y}, half};
}

/* The grid coordinates of a position. */
static inline tw_vec tw_grid_from_metres(const tw_grid *grid, tw_vec metres)
{
    assert(grid->texel_m > 0);
    return (tw_vec){(grid->columns - 1) * 0.5 + metres.x / grid->texel_m,
                    (grid->rows - 1) * 0.5 - metres.y / grid->texel_m};
}

/* The position of grid coordinates. */
static inline tw_vec tw_grid_to_metres(const tw_grid *grid, tw_vec at)
{
    return (tw_vec){(at.x - (grid->columns - 1) * 0.5) * grid->texel_m,
                    ((grid->rows - 1) * 0.5 - at.y) * grid->texel_m};
}
