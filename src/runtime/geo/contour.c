#include "runtime/geo/contour.h"

#include "runtime/geo/polyline.h"

#include <string.h>

bool tw_contour_follow(tw_job *job, tw_contour *contour, tw_grid_node in, tw_grid_node out)
{
    const tw_grid_node first[] = {in, out};
    contour->crossings.count = 0;
    do {
        double at_in = contour->value_at(contour->grid, in);
        double at_out = contour->value_at(contour->grid, out);
        assert(at_in > 0 && !(at_out > 0));
        if (!TW_PUSH(job, &contour->crossings, (tw_crossing){in, out, at_in / (at_in - at_out)}))
            return false;

        /* The pair moves across the square ahead of it. */
        tw_grid_node ahead = {out.y - in.y, in.x - out.x};
        tw_grid_node left = {in.x + ahead.x, in.y + ahead.y};
        tw_grid_node right = {out.x + ahead.x, out.y + ahead.y};
        double at_left = contour->value_at(contour->grid, left);
        double at_right = contour->value_at(contour->grid, right);
        bool joined = contour->joins_saddles && at_in * at_right > at_out * at_left;
        if (at_right > 0 && (at_left > 0 || joined)) {
            in = right;
        } else if (at_left > 0) {
            in = left;
            out = right;
        } else {
            out = left;
        }
    } while (memcmp(first, (tw_grid_node[]){in, out}, sizeof first) != 0);
    return true;
}

typedef struct {
    const float *values;
    size_t columns;
} float_grid;

static double float_at(const void *grid, tw_grid_node node)
{
    const float_grid *floats = grid;
    return floats->values[(size_t)node.y * floats->columns + (size_t)node.x];
}

bool tw_contour_trace(tw_job *job, const float *values, int columns, int rows, double least_area,
                      tw_rings *rings)
{
    float_grid grid = {values, (size_t)columns};
    tw_contour contour = {.value_at = float_at, .grid = &grid};
    tw_line line = {0};
    /* By node: an outline has been traced between it and its western neighbour. */
    bool *passed = TW_NEW(job, bool, grid.columns *(size_t)rows);
    bool ok = passed != NULL;
    for (size_t i = 1; ok && i < grid.columns * (size_t)rows; i++) {
        if (!(values[i] > 0) || values[i - 1] > 0 || passed[i])
            continue;
        tw_grid_node in = {(int)(i % grid.columns), (int)(i / grid.columns)};
        line.count = 0;
        ok = tw_contour_follow(job, &contour, in, (tw_grid_node){in.x - 1, in.y});
        /* Backward, since to the caller y is up and the inside is still to be on the left. */
        for (size_t k = contour.crossings.count; ok && k > 0; k--) {
            tw_crossing c = contour.crossings.items[k % contour.crossings.count];
            passed[(size_t)c.in.y * grid.columns + (size_t)c.in.x] |= c.out.x < c.in.x;
            ok = TW_PUSH(job, &line,
                         tw_lerp((tw_vec){c.in.x, c.in.y}, (tw_vec){c.out.x, c.out.y}, c.along));
        }
        tw_ring whole = {.count = (uint32_t)line.count};
        if (ok && fabs(tw_ring_area_m2(&(tw_rings){.points = line}, whole)) >= least_area)
            ok = tw_line_round_corners(job, &line) &&
                 tw_rings_add(job, rings, line.items, line.count, 0);
    }
    tw_release(job, contour.crossings.items);
    tw_release(job, line.items);
    tw_release(job, passed);
    return ok;
}
