/* The terrain between its texels: a Catmull-Rom surface, which has no creases and keeps a valley's
 * floor, held within what its four nearest texels allow so that a cliff doesn't ring. */
#include "runtime/area/terrain.h"

/* A round summit or hollow may pass the nearest texels by this share of their spread. */
static const double OVERSHOOT = 0.125;

static inline double cubic(double before, double from, double to, double after, double t)
{
    double bend = 2 * before - 5 * from + 4 * to - after;
    double twist = 3 * (from - to) + after - before;
    double value = from + 0.5 * t * (to - before + t * (bend + t * twist));
    double slack = OVERSHOOT * fabs(to - from);
    return tw_clamp(value, tw_min(from, to) - slack, tw_max(from, to) + slack);
}

/* Where the data ends, the last height carries on. */
static double cubic_with_gaps(double p[4], double t)
{
    p[1] = isnan(p[1]) ? p[2] : p[1];
    p[2] = isnan(p[2]) ? p[1] : p[2];
    p[0] = isnan(p[0]) ? p[1] : p[0];
    p[3] = isnan(p[3]) ? p[2] : p[3];
    return isnan(p[1]) ? NAN : cubic(p[0], p[1], p[2], p[3], t);
}

static size_t held_within(double index, uint32_t count)
{
    return (size_t)tw_clamp(index, 0, count - 1);
}

/* The usual case, with the four rows side by side so that the compiler takes them at once. It is
 * NaN if any of the sixteen texels is. */
static double sample_within(const tw_terrain *terrain, tw_vec at)
{
    ptrdiff_t stride = (ptrdiff_t)terrain->grid.columns;
    int column = (int)at.x;
    int row = (int)at.y;
    const float *first = terrain->heights + (row - 1) * stride + column - 1;
    double p[4][4];
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            p[x][y] = first[y * stride + x];
    double rows[4];
    double sums[4];

    for (int y = 0; y < 4; y++) {
        rows[y] = cubic(p[0][y], p[1][y], p[2][y], p[3][y], at.x - column);
        sums[y] = p[0][y] + p[1][y] + p[2][y] + p[3][y];
    }
    return isnan(sums[0] + sums[1] + sums[2] + sums[3])
               ? NAN
               : cubic(rows[0], rows[1], rows[2], rows[3], at.y - row);
}

double tw_terrain_sample(const tw_terrain *terrain, tw_vec at)
{
    assert(terrain->heights);
    const tw_grid *grid = &terrain->grid;
    if (at.x >= 1 && at.y >= 1 && at.x < grid->columns - 2.0 && at.y < grid->rows - 2.0) {
        double height_m = sample_within(terrain, at);
        if (!isnan(height_m))
            return height_m;
    }
    if (!tw_box_holds((tw_box){{-1, -1}, {grid->columns, grid->rows}}, at))
        return NAN;
    tw_vec first = {floor(at.x), floor(at.y)};
    size_t columns[4];
    for (int x = 0; x < 4; x++)
        columns[x] = held_within(first.x + x - 1, grid->columns);
    double rows[4];
    for (int y = 0; y < 4; y++) {
        const float *row =
            terrain->heights + held_within(first.y + y - 1, grid->rows) * grid->columns;
        double heights[4] = {row[columns[0]], row[columns[1]], row[columns[2]], row[columns[3]]};
        rows[y] = cubic_with_gaps(heights, at.x - first.x);
    }
    return cubic_with_gaps(rows, at.y - first.y);
}
