/* The island's outline, and the order of its making. */
#include "sources/generate/island/island.h"

#include "runtime/base/noise.h"
#include "sources/trace/trace.h"

#include <float.h>

/* Of the map's side: the largest bays, and the band round the edge that is always sea. */
static const double BAY_SHARE = 0.2, OFFING_SHARE = 0.05;

enum {
    LEVEL_HALVINGS = 24
};

static double inland_at(const void *context, tw_vec at)
{
    const tw_island_maker *m = context;
    const tw_recipe *r = m->recipe;
    uint32_t seed = tw_hash(m->seed, TW_SEED_COAST);
    double bay_m = BAY_SHARE * r->size_m;
    tw_vec warped = tw_warp_at(seed, at, bay_m, 0.4 * r->coast_roughness * bay_m);
    double inland = -INFINITY;
    for (size_t i = 0; i < r->lobes.count; i++) {
        const tw_stroke_of_land *lobe = &r->lobes.items[i];
        inland = tw_max(inland, tw_within_stroke(lobe, warped) * lobe->radius_m / (r->size_m / 4));
    }
    inland += 0.6 * r->coast_roughness * tw_noise_at(seed + 1, at, 0.7 * bay_m, 6, 0.52);
    double from_edge = 0.5 - tw_max(fabs(at.x), fabs(at.y)) / r->size_m;
    return inland - 4 * pow(tw_smoothstep(3 * OFFING_SHARE, 0, from_edge), 3);
}

/* The level above which lies that share of the values. */
static float level_for_share(const tw_terrain *values, double share)
{
    float low = -4;
    float high = 4;
    for (int i = 0; i < LEVEL_HALVINGS; i++) {
        float level = (low + high) / 2;
        size_t above = 0;
        for (size_t cell = 0; cell < tw_terrain_count(values); cell++)
            above += values->heights[cell] > level;
        if ((double)above > share * (double)tw_terrain_count(values))
            low = level;
        else
            high = level;
    }
    return high;
}

/* Low places that the sea can't reach would be shafts in the hills. */
static bool close_ponds(const tw_island_maker *m)
{
    tw_trace_rules rules = TW_TRACE_RULES;
    rules.sea_level_m = 0;
    tw_site site;
    tw_routing routing;
    if (!tw_site_of_grid(m->job, &m->inland.grid, &site) ||
        !tw_route_begin(m->job, &site, m->inland.heights, &rules, m->threads, &routing))
        return false;
    for (size_t cell = 0; cell < routing.count; cell++)
        if (!(routing.marks[cell] & TW_IS_SEA))
            m->inland.heights[cell] = fabsf(m->inland.heights[cell]) + FLT_MIN;
    tw_routing_release(&routing);
    return true;
}

bool tw_island_coast(tw_island_maker *maker, tw_grid grid)
{
    if (!tw_terrain_new(maker->job, grid, &maker->inland))
        return false;
    tw_terrain_fill(&maker->inland, inland_at, maker, maker->threads);
    float level = level_for_share(&maker->inland, maker->recipe->land_share);
    for (size_t cell = 0; cell < tw_terrain_count(&maker->inland); cell++)
        maker->inland.heights[cell] -= level;
    return close_ponds(maker);
}

/* Summits are in metres, so a map can be made too small for them. */
static bool check_fit(const tw_island_maker *m)
{
    size_t side = m->summits.grid.columns;
    const float *heights = m->summits.heights;
    for (size_t i = 0; i < side; i++)
        if (heights[i] > 0 || heights[(side - 1) * side + i] > 0 || heights[i * side] > 0 ||
            heights[i * side + side - 1] > 0)
            return tw_warn(m->job,
                           "a summit runs off the map; lower its peak_m, or raise map.size_m");
    return true;
}

bool tw_island_heights(tw_job *job, const tw_recipe *recipe, uint32_t seed, int threads,
                       tw_terrain *terrain)
{
    tw_island_maker maker = {job, recipe, seed, .threads = threads};
    tw_grid grid = {(uint32_t)recipe->cells, (uint32_t)recipe->cells,
                    recipe->size_m / recipe->cells};
    bool ok = tw_island_coast(&maker, grid) && tw_island_summits(&maker, grid) &&
              check_fit(&maker) && tw_island_erode(&maker, terrain) &&
              tw_island_lakes(&maker, terrain);
    tw_release(job, maker.inland.heights);
    tw_release(job, maker.summits.heights);
    return ok;
}
