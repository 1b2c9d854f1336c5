#include "support/terrains.h"

#include "runtime/base/noise.h"
#include "support/areas.h"

static const double HILL_CELLS = 40;

static double hills(uint32_t seed, tw_vec cell)
{
    return tw_fractal_noise(seed, cell.x / HILL_CELLS + 0.3, cell.y / HILL_CELLS + 0.7, 0, 5, 0.45);
}

/* Ridges on a slope, with a cliff at every tenth cell of height. */
static double mountains(uint32_t seed, tw_vec cell)
{
    double smooth = 14 * (1 - fabs(hills(seed, cell))) + 0.3 * cell.y;
    return smooth + 3 * floor(smooth / 10);
}

static double island(uint32_t seed, tw_vec cell, const tw_grid *grid)
{
    double out = tw_length((tw_vec){2 * cell.x / grid->columns - 1, 2 * cell.y / grid->rows - 1});
    return tw_max(6 * (0.75 - out) + 3 * hills(seed, cell), 0);
}

static double height_m_at(terrain_sort sort, uint32_t seed, tw_vec cell, const tw_grid *grid)
{
    switch (sort) {
    case MOUNTAINS:
        return 500 + grid->texel_m * mountains(seed, cell);
    case ISLAND:
        return grid->texel_m * island(seed, cell, grid);
    case TERRACES:
        return round(100 + 8 * hills(seed, cell));
    case WHITE_NOISE:
        return 100 + grid->texel_m * tw_hash_cell(seed, (int)cell.x, (int)cell.y) * 0x1p-32;
    default:
        if (sort == WITH_VOIDS && tw_noise(seed + 1, cell.x / 9 + 0.5, cell.y / 9 + 0.5, 0) > 0.4)
            return NAN;
        return 200 + grid->texel_m * 4 * hills(seed, cell);
    }
}

tw_terrain level_terrain(tw_job *job, tw_grid grid, float height_m)
{
    size_t count = (size_t)grid.columns * grid.rows;
    tw_terrain terrain = {grid, TW_NEW(job, float, count)};
    assert_ok(terrain.heights, job->error);
    for (size_t i = 0; i < count; i++)
        terrain.heights[i] = height_m;
    return terrain;
}

tw_terrain random_terrain(tw_job *job, terrain_sort sort, uint32_t seed, tw_grid grid)
{
    tw_terrain terrain = level_terrain(job, grid, 0);
    for (uint32_t y = 0; y < grid.rows; y++)
        for (uint32_t x = 0; x < grid.columns; x++)
            *height_of(&terrain, x, y) = (float)height_m_at(sort, seed, (tw_vec){x, y}, &grid);
    return terrain;
}

tw_routing route_terrain(tw_job *job, const tw_terrain *terrain, const tw_trace_rules *rules,
                         int threads)
{
    size_t count = (size_t)terrain->grid.columns * terrain->grid.rows;
    float *heights = TW_NEW(job, float, count);
    tw_site *site = TW_NEW(job, tw_site, 1);
    tw_routing routing;
    assert_ok(heights && site && tw_site_of_grid(job, &terrain->grid, site), job->error);
    memcpy(heights, terrain->heights, count * sizeof *heights);
    assert_ok(tw_route(job, site, heights, rules ? rules : &TW_TRACE_RULES, threads, &routing),
              job->error);
    return routing;
}

tw_scene trace_terrain(tw_job *job, const tw_terrain *terrain, const tw_trace_rules *rules,
                       int threads)
{
    tw_routing routing = route_terrain(job, terrain, rules, threads);
    tw_scene land = {.grid = terrain->grid, .terrain = {terrain->grid, routing.heights}};
    assert_ok(tw_trace_network(&routing, &land.network), job->error);
    assert_ok(tw_network_check(job, &land.network, "the traced network"), job->error);
    return land;
}

tw_bytes bake_land(tw_job *job, const tw_scene *land, int threads)
{
    return bytes_of_scene(job, *land, TW_BACKEND_CPU, threads);
}

tw_area *trace_area(const tw_terrain *terrain, const tw_trace_rules *rules)
{
    tw_job job = tw_job_begin(NULL);
    tw_scene land = trace_terrain(&job, terrain, rules, 1);
    tw_area *area = open_bytes(bake_land(&job, &land, 1));
    tw_job_end(&job, NULL);
    return area;
}
