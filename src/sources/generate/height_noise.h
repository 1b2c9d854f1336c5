/* What the generators share for shaping heights. */
#pragma once

#include "runtime/area/terrain.h"

/* All its heights are 0. */
bool tw_terrain_new(tw_job *job, tw_grid grid, tw_terrain *terrain);

/* Of its cells. */
static inline size_t tw_terrain_count(const tw_terrain *terrain)
{
    return (size_t)terrain->grid.columns * terrain->grid.rows;
}

/* The middle of a cell, in metres. */
static inline tw_vec tw_terrain_place(const tw_terrain *terrain, size_t cell)
{
    size_t row = cell / terrain->grid.columns;
    return tw_grid_to_metres(&terrain->grid,
                             (tw_vec){(double)(cell % terrain->grid.columns), (double)row});
}

/* Beyond the edge, it is the height at the edge. */
static inline double tw_terrain_at(const tw_terrain *terrain, tw_vec metres)
{
    const tw_grid *grid = &terrain->grid;
    tw_box between = {{0, 0}, {grid->columns - 1, grid->rows - 1}};
    return tw_terrain_sample(terrain, tw_box_nearest(between, tw_grid_from_metres(grid, metres)));
}

/* Sets each height to a function of its place, on all threads. */
typedef double tw_height_rule(const void *context, tw_vec at);
void tw_terrain_fill(const tw_terrain *terrain, tw_height_rule *rule, const void *context,
                     int threads);

/* Moves each inner height a share of the way to the mean of its neighbours, `passes` times. */
bool tw_terrain_soften(tw_job *job, const tw_terrain *terrain, double share, int passes);

/* Fractal noise with features `size_m` across. */
double tw_noise_at(uint32_t seed, tw_vec at, double size_m, int octaves, double gain);

/* From 0 to about 1, with sharp crests where the other has its zeros. */
double tw_ridges_at(uint32_t seed, tw_vec at, double size_m, int octaves);

/* The place, pushed about by up to roughly `by_m`. */
tw_vec tw_warp_at(uint32_t seed, tw_vec at, double size_m, double by_m);
