/* A window on an endless lattice of hexagons. Odd rows lie half a step east. A lattice of a third
 * the spacing holds all the nodes of this one. */
#pragma once

#include "runtime/base/noise.h"
#include "runtime/geo/vec.h"

#define TW_HEX_ROW_SHARE 0.8660254037844386 /* of the spacing, between rows */

enum {
    TW_HEX_SIDES = 6
};

/* Its first row is even, so a node's neighbours depend only on its row within the window. */
typedef struct {
    double spacing_m;
    int64_t first_column, first_row;
    uint32_t columns, rows;
} tw_hex;

/* A window that holds the box, with a margin. */
static inline tw_hex tw_hex_over(tw_box box, double spacing_m)
{
    double row_m = spacing_m * TW_HEX_ROW_SHARE;
    tw_vec first = {floor(box.min.x / spacing_m) - 2, 2 * floor(box.min.y / row_m / 2) - 2};
    return (tw_hex){spacing_m, (int64_t)first.x, (int64_t)first.y,
                    (uint32_t)(box.max.x / spacing_m - first.x + 4),
                    (uint32_t)(box.max.y / row_m - first.y + 4)};
}

/* Of its nodes. */
static inline uint32_t tw_hex_count(const tw_hex *hex)
{
    return hex->columns * hex->rows;
}

/* A node's column in the endless lattice. */
static inline int64_t tw_hex_column(const tw_hex *hex, uint32_t node)
{
    return hex->first_column + node % hex->columns;
}

/* And its row. */
static inline int64_t tw_hex_row(const tw_hex *hex, uint32_t node)
{
    return hex->first_row + node / hex->columns;
}

/* A node's place in metres, by its column and row in the window. */
static inline tw_vec tw_hex_place_at(const tw_hex *hex, uint32_t column, uint32_t row)
{
    return (tw_vec){((double)(hex->first_column + column) + (row % 2 ? 0.5 : 0)) * hex->spacing_m,
                    (double)(hex->first_row + row) * hex->spacing_m * TW_HEX_ROW_SHARE};
}

/* The same, by its index. */
static inline tw_vec tw_hex_place(const tw_hex *hex, uint32_t node)
{
    return tw_hex_place_at(hex, node % hex->columns, node / hex->columns);
}

/* False, with nothing written, on the window's border. */
static inline bool tw_hex_neighbours(const tw_hex *hex, uint32_t node,
                                     uint32_t around[TW_HEX_SIDES])
{
    uint32_t row = node / hex->columns;
    uint32_t column = node % hex->columns;
    if (row - 1 >= hex->rows - 2 || column - 1 >= hex->columns - 2)
        return false;
    uint32_t west = node - 1 + row % 2;
    around[0] = node + 1;
    around[1] = west + 1 + hex->columns;
    around[2] = west + hex->columns;
    around[3] = node - 1;
    around[4] = west - hex->columns;
    around[5] = west + 1 - hex->columns;
    return true;
}

/* The nodes of a box, as columns and rows of the window. It may be empty. */
typedef struct {
    uint32_t column, row, end_column, end_row;
} tw_hex_block;

/* Clipped to the window. */
static inline tw_hex_block tw_hex_block_of(const tw_hex *hex, tw_box box)
{
    tw_vec step = {hex->spacing_m, hex->spacing_m * TW_HEX_ROW_SHARE};
    tw_vec first = {(double)hex->first_column, (double)hex->first_row};
    tw_vec low = tw_sub(tw_div(box.min, step), first);
    tw_vec high = tw_sub(tw_div(box.max, step), first);
    return (tw_hex_block){(uint32_t)tw_clamp(low.x, 0, hex->columns),
                          (uint32_t)tw_clamp(low.y, 0, hex->rows),
                          (uint32_t)tw_clamp(high.x + 1, 0, hex->columns),
                          (uint32_t)tw_clamp(high.y + 1, 0, hex->rows)};
}

/* Over the triangle of nodes round the place, and 0 beyond them. The sums are the same from any
 * window that holds it.
 */
static inline double tw_hex_sample(const tw_hex *hex, const float *values, tw_vec at)
{
    double y = at.y * (1 / (hex->spacing_m * TW_HEX_ROW_SHARE));
    int64_t south = tw_floor(y);
    double up = y - (double)south;
    int64_t odd = south & 1;
    double x = at.x * (1 / hex->spacing_m) - ((double)odd + up) / 2;
    int64_t west = tw_floor(x);
    double east = x - (double)west;
    int64_t column = west - hex->first_column;
    int64_t row = south - hex->first_row;
    if (column < 0 || row < 0 || column + 2 >= hex->columns || row + 1 >= hex->rows)
        return 0;
    const float *low = values + row * hex->columns + column;
    const float *high = low + hex->columns + odd;
    if (east + up < 1)
        return low[0] * (1 - east - up) + low[1] * east + high[0] * up;
    return high[1] * (east + up - 1) + high[0] * (1 - east) + low[1] * (1 - up);
}

/* The mean of three samples that many spacings round the place, which rounds off the triangles. */
static inline double tw_hex_blur(const tw_hex *hex, const float *values, tw_vec at, double radius)
{
    static const tw_vec around[] = {{0, 1}, {-TW_HEX_ROW_SHARE, -0.5}, {TW_HEX_ROW_SHARE, -0.5}};
    double sum = 0;
    for (size_t k = 0; k < TW_COUNT(around); k++)
        sum += tw_hex_sample(hex, values, tw_add(at, tw_scale(around[k], radius * hex->spacing_m)));
    return sum / 3;
}
