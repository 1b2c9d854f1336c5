/* Reading the field. Every answer goes through these, so that all agree to the last bit. */
#pragma once

#include "area/area.h"

static inline const tw_tile *tw_tile_of(const tw_area *area, uint32_t column, uint32_t row)
{
    return &area->tiles[row / TW_TILE * area->tiles_across + column / TW_TILE];
}

/* A cell is the square between four texels' centres, and is named by its north-west one. */
static inline const int16_t *tw_cell_of(const tw_area *area, const tw_tile *tile, uint32_t column,
                                        uint32_t row)
{
    return &area->patches[tile->patch].steps[row % TW_TILE * TW_PATCH + column % TW_TILE];
}

/* In steps. `east` and `south` run from 0 to 1. */
static inline double tw_cell_sample(const int16_t *cell, double east, double south)
{
    return tw_mix(tw_mix(cell[0], cell[1], east), tw_mix(cell[TW_PATCH], cell[TW_PATCH + 1], east),
                  south);
}

/* `at` is in grid coordinates, and in that cell. */
static inline double tw_cell_bank_m(const tw_area *area, const int16_t *cell, tw_vec at)
{
    return tw_cell_sample(cell, at.x - (int32_t)at.x, at.y - (int32_t)at.y) * area->step_m;
}

/* False in the area's outermost half texel, where there is nothing to interpolate towards. */
static inline bool tw_is_between_texels(const tw_grid *grid, tw_vec at)
{
    return tw_box_holds((tw_box){{0, 0}, {grid->columns - 1, grid->rows - 1}}, at);
}
