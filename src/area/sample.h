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
