/* Noise, with just enough of valleys pressed into it to read as land. It still has basins and
 * flats. */
#include "runtime/base/noise.h"
#include "sources/generate/paths/paths.h"

/* Heights are for a map of this side, and grow with the root of it. */
static const double USUAL_SIDE_M = 50e3;
static const double PLAIN_M = 520, MOUNTAINS_M = 1350, SWELLS_M = 110, HILLS_M = 70, HOLLOWS_M = 65;

/* In places the ground is stepped, by treads this high, each with its rise in this share of it. */
static const double TREAD_M = 260, RISER_SHARE = 0.2;

/* In each pressing, a basin loses this share of its depth, and ground with a large catchment comes
 * this share of the way down to the next that it drains to. */
static const double SILTING = 0.6, SINKING = 0.8;

enum {
    COARSE_CELLS = 256,
    PRESSINGS = 10,
};

typedef struct {
    uint32_t seed;
    double side_m;
    tw_terrain coarse;
} maker;

static double coarse_at(const void *context, tw_vec at)
{
    const maker *m = context;
    tw_vec p = tw_scale(at, 1 / m->side_m);
    double inland = 1 - tw_length(tw_warp_at(m->seed, p, 0.45, 0.06)) / 0.42 +
                    0.24 * tw_noise_at(m->seed + 1, p, 0.24, 5, 0.55) -
                    pow(tw_smoothstep(0.08, 0, 0.5 - tw_max(fabs(p.x), fabs(p.y))), 2);
    double rugged = tw_smoothstep(-0.7, 0.5, tw_noise_at(m->seed + 2, p, 0.33, 1, 0)) *
                    tw_smoothstep(0, 0.7, inland);
    double swell = tw_smoothstep(-0.1, 0.5, inland) * tw_noise_at(m->seed + 8, p, 0.075, 3, 0.55);
    return PLAIN_M * inland + SWELLS_M * swell +
           MOUNTAINS_M * rugged * (0.25 + tw_ridges_at(m->seed + 3, p, 0.26, 4));
}

static double stepped(double height_m, double strength)
{
    double treads = height_m / TREAD_M;
    double riser =
        tw_smoothstep(0.5 - RISER_SHARE / 2, 0.5 + RISER_SHARE / 2, treads - floor(treads));
    return tw_mix(height_m, (floor(treads) + riser) * TREAD_M, strength);
}

static double fine_at(const void *context, tw_vec at)
{
    const maker *m = context;
    tw_vec p = tw_scale(at, 1 / m->side_m);
    /* The coarse grid's valleys run along its own lines, until they are bent. */
    tw_vec bent = tw_warp_at(m->seed + 4, tw_warp_at(m->seed + 9, p, 0.085, 0.016), 0.022, 0.005);
    double height_m = tw_terrain_at(&m->coarse, tw_scale(bent, m->side_m));
    double hills = tw_smoothstep(-60, 900, height_m) + 0.2;
    double hollow = tw_smoothstep(0.3, 0.85, tw_noise_at(m->seed + 7, p, 0.055, 1, 0));
    height_m += HILLS_M * hills * (1 - 0.3 * hollow) *
                    (2.4 * tw_ridges_at(m->seed + 5, p, 0.045, 5) - 0.9) -
                HOLLOWS_M * hollow * tw_smoothstep(0, 4 * HOLLOWS_M, height_m);
    double cliffs = 0.35 * tw_smoothstep(0, 0.5, tw_noise_at(m->seed + 6, p, 0.15, 1, 0)) *
                    tw_smoothstep(0, TREAD_M, height_m);
    double dip_m = TREAD_M * tw_noise_at(m->seed + 10, p, 0.05, 2, 0.5);
    return (stepped(height_m + dip_m, cliffs) - dip_m) * sqrt(m->side_m / USUAL_SIDE_M);
}

static bool press_valleys(tw_job *job, const tw_site *site, const tw_terrain *coarse, int threads)
{
    tw_trace_rules rules = TW_TRACE_RULES;
    rules.sea_level_m = 0;
    tw_routing r;
    uint32_t *order = TW_NEW(job, uint32_t, tw_terrain_count(coarse));
    if (!order || !tw_route(job, site, coarse->heights, &rules, threads, &r))
        return false;
    double cell_m2 = coarse->grid.texel_m * coarse->grid.texel_m;
    for (size_t i = 0, count = tw_route_sort_upstream(&r, order); i < count; i++) {
        float *height_m = &coarse->heights[order[i]];
        double below_m = tw_max(coarse->heights[tw_downstream(&r, order[i])], 0);
        double root = sqrt(r.catchments_m2[order[i]] / cell_m2) - 1;
        double sunk_m = tw_mix(*height_m, below_m, SINKING * root / (root + 14));
        *height_m =
            (float)(r.filled[order[i]] > *height_m ? tw_mix(*height_m, r.filled[order[i]], SILTING)
                                                   : sunk_m);
    }
    tw_routing_release(&r);
    tw_release(job, order);
    return tw_terrain_soften(job, coarse, 0.25, 1);
}

bool tw_paths_terrain(tw_job *job, uint32_t seed, tw_grid grid, int threads, tw_terrain *terrain)
{
    maker m = {tw_hash(seed, 0), .side_m = grid.columns * grid.texel_m};
    tw_site site;
    if (!tw_terrain_new(job, grid, terrain) ||
        !tw_terrain_new(job, (tw_grid){COARSE_CELLS, COARSE_CELLS, m.side_m / COARSE_CELLS},
                        &m.coarse) ||
        !tw_site_of_grid(job, &m.coarse.grid, &site))
        return false;
    tw_terrain_fill(&m.coarse, coarse_at, &m, threads);
    for (int i = 0; i < PRESSINGS; i++)
        if (!press_valleys(job, &site, &m.coarse, threads))
            return false;
    tw_terrain_fill(terrain, fine_at, &m, threads);
    return true;
}
