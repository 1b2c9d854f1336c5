/* The terrain between its texels: a Catmull-Rom surface, which has no creases and keeps a valley's
 * floor, held within what its four nearest texels allow so that a cliff doesn't ring. */
#include "runtime/area/terrain.h"

/* A round summit or hollow may pass the nearest texels by this share of their spread. */
static const double OVERSHOOT = 0.125;

static double cubic(const double p[4], double t)
{
    double bend = 2 * p[0] - 5 * p[1] + 4 * p[2] - p[3];
    double twist = 3 * (p[1] - p[2]) + p[3] - p[0];
    double value = p[1] + 0.5 * t * (p[2] - p[0] + t * (bend + t * twist));
    double slack = OVERSHOOT * fabs(p[2] - p[1]);
    return tw_clamp(value, tw_min(p[1], p[2]) - slack, tw_max(p[1], p[2]) + slack);
}

/* Where the data ends, the last height carries on. */
static double cubic_with_gaps(double p[4], double t)
{
    p[1] = isnan(p[1]) ? p[2] : p[1];
    p[2] = isnan(p[2]) ? p[1] : p[2];
    p[0] = isnan(p[0]) ? p[1] : p[0];
    p[3] = isnan(p[3]) ? p[2] : p[3];
    return isnan(p[1]) ? NAN : cubic(p, t);
}

static size_t held_within(double index, uint32_t count)
{
    return (size_t)tw_clamp(index, 0, count - 1);
}

double tw_terrain_sample(const tw_terrain *terrain, tw_vec at)
{
    assert(terrain->heights);
    const tw_grid *grid = &terrain->grid;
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
