/* Push and pull: a void takes the heights of a copy at half the size, which is filled in the same
 * way, and is then relaxed to meet its rim. */
#include "runtime/terrain/voids.h"

enum {
    RELAXATIONS = 4
};

bool tw_terrain_has_voids(const tw_terrain *terrain)
{
    for (size_t i = 0; i < (size_t)terrain->grid.columns * terrain->grid.rows; i++)
        if (isnan(terrain->heights[i]))
            return true;
    return false;
}

/* Past the grid's edge, its last texel repeats. */
static float height_at(const tw_terrain *terrain, ptrdiff_t x, ptrdiff_t y)
{
    ptrdiff_t columns = (ptrdiff_t)terrain->grid.columns;
    ptrdiff_t rows = (ptrdiff_t)terrain->grid.rows;
    x = x < 0 ? 0 : x < columns ? x : columns - 1;
    y = y < 0 ? 0 : y < rows ? y : rows - 1;
    return terrain->heights[y * columns + x];
}

/* Of the four texels under one of the half. NaN if all are void. */
static float mean_of_block(const tw_terrain *terrain, ptrdiff_t x, ptrdiff_t y)
{
    float sum_m = 0;
    float count = 0;
    for (int k = 0; k < 4; k++) {
        float height_m = height_at(terrain, 2 * x + k % 2, 2 * y + k / 2);
        sum_m += isnan(height_m) ? 0 : height_m;
        count += isnan(height_m) ? 0 : 1;
    }
    return count > 0 ? sum_m / count : NAN;
}

static float from_half(const tw_terrain *half, ptrdiff_t x, ptrdiff_t y)
{
    ptrdiff_t other_x = x / 2 + (x % 2 ? 1 : -1);
    ptrdiff_t other_y = y / 2 + (y % 2 ? 1 : -1);
    return (9 * height_at(half, x / 2, y / 2) + 3 * height_at(half, other_x, y / 2) +
            3 * height_at(half, x / 2, other_y) + height_at(half, other_x, other_y)) /
           16;
}

static float mean_around(const tw_terrain *terrain, ptrdiff_t x, ptrdiff_t y)
{
    return (height_at(terrain, x - 1, y) + height_at(terrain, x + 1, y) +
            height_at(terrain, x, y - 1) + height_at(terrain, x, y + 1)) /
           4;
}

/* NOLINTNEXTLINE(misc-no-recursion): it halves, so it goes 16 deep at most */
bool tw_terrain_fill_voids(tw_job *job, const tw_terrain *terrain, float level_m)
{
    ptrdiff_t columns = (ptrdiff_t)terrain->grid.columns;
    ptrdiff_t rows = (ptrdiff_t)terrain->grid.rows;
    if (!tw_terrain_has_voids(terrain))
        return true;
    if (columns * rows == 1) {
        *terrain->heights = level_m;
        return true;
    }
    tw_terrain half = {.grid = {(terrain->grid.columns + 1) / 2, (terrain->grid.rows + 1) / 2,
                                2 * terrain->grid.texel_m}};
    float *mean_m = half.heights = TW_NEW(job, float, (size_t)half.grid.columns *half.grid.rows);
    bool *is_void = TW_NEW(job, bool, (size_t)(columns * rows));
    if (!half.heights || !is_void)
        return false;
    for (ptrdiff_t y = 0; 2 * y < rows; y++)
        for (ptrdiff_t x = 0; 2 * x < columns; x++)
            *mean_m++ = mean_of_block(terrain, x, y);
    if (!tw_terrain_fill_voids(job, &half, level_m))
        return false;
    for (int pass = 0; pass <= RELAXATIONS; pass++) {
        for (ptrdiff_t y = 0, i = 0; y < rows; y++) {
            for (ptrdiff_t x = 0; x < columns; x++, i++) {
                is_void[i] |= isnan(terrain->heights[i]) != 0;
                if (is_void[i])
                    terrain->heights[i] =
                        pass ? mean_around(terrain, x, y) : from_half(&half, x, y);
            }
        }
    }
    tw_release(job, half.heights);
    tw_release(job, is_void);
    return true;
}
