/* Reading the field. Every answer goes through these, so that all agree to the last bit. */
#pragma once

#include "runtime/area/area.h"

/* In grid coordinates. Beyond, in the outermost half texel, there is nothing to interpolate. */
static inline tw_box tw_between_texels(const tw_grid *grid)
{
    return (tw_box){{0, 0}, {grid->columns - 1, grid->rows - 1}};
}

/* Of the tile that holds a texel. */
static inline uint32_t tw_tile_index(uint32_t tiles_across, uint32_t column, uint32_t row)
{
    return row / TW_TILE * tiles_across + column / TW_TILE;
}

/* The tile that holds a texel of the area. */
static inline const tw_tile_entry *tw_tile_of(const tw_area *area, uint32_t column, uint32_t row)
{
    assert(column < area->header.grid.columns && row < area->header.grid.rows);
    return &area->tiles[tw_tile_index(area->tiles_across, column, row)];
}

/* A cell is the square between four texels' centres. This finds its north-west one in a tile. */
static inline uint32_t tw_cell_index(uint32_t column, uint32_t row)
{
    return row % TW_TILE * TW_FIELD_TILE + column % TW_TILE;
}

/* In steps, between two pairs of texels. `east` and `south` run from 0 to 1. */
static inline double tw_bilinear(const int16_t *north_row, const int16_t *south_row, double east,
                                 double south)
{
    return tw_mix(tw_mix(north_row[0], north_row[1], east),
                  tw_mix(south_row[0], south_row[1], east), south);
}
