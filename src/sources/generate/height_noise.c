#include "sources/generate/height_noise.h"

#include "runtime/base/noise.h"

#include <string.h>

bool tw_terrain_new(tw_job *job, tw_grid grid, tw_terrain *terrain)
{
    *terrain = (tw_terrain){grid, TW_NEW(job, float, (size_t)grid.columns *grid.rows)};
    return terrain->heights != NULL;
}

void tw_terrain_fill(const tw_terrain *terrain, tw_height_rule *rule, const void *context,
                     int threads)
{
#pragma omp parallel for schedule(dynamic, 4096) num_threads(threads)
    for (size_t cell = 0; cell < tw_terrain_count(terrain); cell++)
        terrain->heights[cell] = (float)rule(context, tw_terrain_place(terrain, cell));
}

bool tw_terrain_soften(tw_job *job, const tw_terrain *terrain, double share, int passes)
{
    size_t columns = terrain->grid.columns;
    float *old = TW_NEW(job, float, tw_terrain_count(terrain));
    for (int pass = 0; old && pass < passes; pass++) {
        memcpy(old, terrain->heights, tw_terrain_count(terrain) * sizeof *old);
        for (size_t row = 1; row + 1 < terrain->grid.rows; row++) {
            for (size_t i = row * columns + 1; i + 1 < (row + 1) * columns; i++) {
                float sides = old[i - 1] + old[i + 1] + old[i - columns] + old[i + columns];
                float corners = old[i - columns - 1] + old[i - columns + 1] + old[i + columns - 1] +
                                old[i + columns + 1];
                terrain->heights[i] += (float)share * (0.2F * sides + 0.05F * corners - old[i]);
            }
        }
    }
    tw_release(job, old);
    return old != NULL;
}

double tw_noise_at(uint32_t seed, tw_vec at, double size_m, int octaves, double gain)
{
    return tw_fractal_noise(seed, at.x / size_m, at.y / size_m, 0, octaves, gain);
}

/* Each octave is turned from the last, and is strongest where that one was high. */
double tw_ridges_at(uint32_t seed, tw_vec at, double size_m, int octaves)
{
    at = tw_scale(at, 1 / size_m);
    double sum = 0;
    double strength = 0.55;
    for (int i = 0; i < octaves; i++) {
        double crest =
            1 - tw_min(fabs(tw_noise(tw_hash(seed, (uint32_t)i), at.x, at.y, 0)) * 1.4, 1);
        sum += strength * crest * crest;
        strength *= 0.25 + 0.35 * crest;
        at = tw_add(tw_turn(at, (tw_vec){1.6, 1.2}), (tw_vec){0.37, 0.61});
    }
    return sum;
}

tw_vec tw_warp_at(uint32_t seed, tw_vec at, double size_m, double by_m)
{
    return tw_add(at, tw_scale((tw_vec){tw_noise_at(seed, at, size_m, 2, 0.5),
                                        tw_noise_at(~seed, at, size_m, 2, 0.5)},
                               by_m));
}
