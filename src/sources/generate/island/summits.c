/* Named summits, as the least height that erosion must leave: a peak whose faces fall from it and
 * from its ridges, easing to scree lower down, and cut by buttresses and gullies. */
#include "runtime/base/noise.h"
#include "sources/generate/island/island.h"
#include "sources/trace/trace.h"

static const double NO_SUMMIT_M = -1000;

/* At a roughness of 1: how far apart buttresses are and how far they stand out, how far a ridge
 * wanders and rises over that length, the size and height of crags, and the depth of a gully for
 * each e-fold of its catchment. */
static const double BUTTRESS_M = 330, BUTTRESS_OUT_M = 115;
static const double WANDER_M = 80, UNDULATION_M = 22, WANDER_LENGTH_M = 480;
static const double CRAG_M = 110, CRAG_HEIGHT_M = 7;
static const double GULLY_M = 9, GULLY_CATCHMENT_M2 = 1500;

/* A buttress runs down the face, so its noise is drawn out this many times along the way down. */
static const double BUTTRESS_STRETCH = 3;

/* Scree buries the crags and gullies, all but this share of them. */
static const double SCREE_WEATHERING = 0.3;

/* Roughness and a crest's width grow from nothing over this distance, so that the peak keeps its
 * height. */
static const double CALM_M = 90;

static double slope_of(double degrees)
{
    return tan(degrees * TW_RADIANS_PER_DEGREE);
}

/* The nearest way up: how high its crest is, and how far off. */
typedef struct {
    double crest_m, aside_m;
    tw_vec from; /* the point of the crest */
} approach;

static approach approach_ridge(const tw_summit *s, uint32_t seed, double bearing_deg, tw_vec offset)
{
    tw_vec way = {sin(bearing_deg * TW_RADIANS_PER_DEGREE),
                  cos(bearing_deg * TW_RADIANS_PER_DEGREE)};
    double along_m = tw_max(tw_dot(offset, way), 0);
    double unrest = s->roughness * tw_smoothstep(0, 4 * CALM_M, along_m);
    double wander_m = unrest * WANDER_M * tw_noise(seed, along_m / WANDER_LENGTH_M, 0.5, 0);
    double rise_m = unrest * UNDULATION_M * tw_noise(seed, 2 * along_m / WANDER_LENGTH_M, 7.5, 0);
    tw_vec crest = tw_add(tw_scale(way, along_m), tw_scale(tw_left(way), wander_m));
    double half_m = s->crest_m / 2 * tw_min(along_m / CALM_M, 1);
    return (approach){s->peak_m - slope_of(s->ridge_deg) * along_m + rise_m,
                      tw_max(tw_distance(offset, crest) - half_m, 0), crest};
}

/* How much farther from the crest the ground acts as if it were: less on a buttress. */
static double setback_m(const tw_summit *s, uint32_t seed, approach a, tw_vec offset)
{
    tw_vec away = tw_sub(offset, a.from);
    double out_m =
        tw_length(away) / BUTTRESS_STRETCH + BUTTRESS_M * tw_smoothstep(0, CALM_M, a.aside_m) / 2;
    tw_vec at = tw_add(a.from, tw_scale(tw_unit(away), out_m));
    return tw_clamp(s->roughness * (0.45 - tw_ridges_at(seed, at, BUTTRESS_M, 3)), -1, 1) *
           BUTTRESS_OUT_M * a.aside_m / (a.aside_m + 1.2 * BUTTRESS_OUT_M);
}

static double fall_from(const tw_summit *s, uint32_t seed, approach a, tw_vec offset)
{
    double run_m = a.aside_m + setback_m(s, seed, a, offset);
    double face_run_m = tw_clamp((a.crest_m - s->hold_above_m) / slope_of(s->face_deg), 0, run_m);
    return a.crest_m - slope_of(s->face_deg) * face_run_m -
           slope_of(s->scree_deg) * (run_m - face_run_m);
}

/* Its name seeds it, so the others may come and go. */
static uint32_t seed_of(const tw_island_maker *m, const tw_summit *s)
{
    uint32_t seed = tw_hash(m->seed, TW_SEED_SUMMITS);
    for (const char *c = s->name; *c; c++)
        seed = tw_hash(seed, (uint8_t)*c);
    return seed;
}

typedef struct {
    double height_m;
    double weathering; /* 0 on a crest, and the summit's roughness on a face */
} flank;

static flank flank_of(const tw_island_maker *m, const tw_summit *s, tw_vec at)
{
    tw_vec offset = tw_sub(at, s->at);
    double gentlest = slope_of(tw_min(tw_min(s->ridge_deg, s->scree_deg), s->face_deg));
    if (tw_length(offset) * gentlest > 1.6 * s->peak_m + s->crest_m)
        return (flank){NO_SUMMIT_M, 0};
    uint32_t seed = seed_of(m, s);
    approach peak = {s->peak_m, tw_length(offset), {0, 0}};
    flank best = {fall_from(s, seed, peak, offset), peak.aside_m};
    for (size_t i = 0; i < s->ridge_count; i++) {
        approach ridge = approach_ridge(s, seed + (uint32_t)i + 1, s->bearings_deg[i], offset);
        best = (flank){tw_max(best.height_m, fall_from(s, seed, ridge, offset)),
                       tw_min(best.weathering, ridge.aside_m)};
    }
    double bare = tw_smoothstep(0.6 * s->hold_above_m, s->hold_above_m + 1, best.height_m);
    return (flank){best.height_m, tw_mix(SCREE_WEATHERING, 1, bare) * s->roughness *
                                      tw_smoothstep(0, CALM_M / 2, best.weathering)};
}

static flank highest_at(const tw_island_maker *m, tw_vec at)
{
    flank highest = {NO_SUMMIT_M, 0};
    for (size_t i = 0; i < m->recipe->summits.count; i++) {
        flank one = flank_of(m, &m->recipe->summits.items[i], at);
        highest = one.height_m > highest.height_m ? one : highest;
    }
    return highest;
}

static double summits_at(const void *context, tw_vec at)
{
    const tw_island_maker *m = context;
    flank s = highest_at(m, at);
    return s.weathering > 0 ? s.height_m + CRAG_HEIGHT_M * s.weathering *
                                               tw_noise_at(tw_hash(m->seed, TW_SEED_SUMMITS), at,
                                                           CRAG_M, 3, 0.45)
                            : s.height_m;
}

/* Water runs down the bare shape, and cuts deepest where most of it gathers. */
static bool cut_gullies(const tw_island_maker *m)
{
    const tw_terrain *summits = &m->summits;
    tw_trace_rules rules = TW_TRACE_RULES;
    rules.sea_level_m = 0;
    tw_site site;
    tw_routing routing;
    if (!tw_site_of_grid(m->job, &summits->grid, &site) ||
        !tw_route(m->job, &site, summits->heights, &rules, m->threads, &routing))
        return false;
    tw_terrain cuts = {summits->grid, routing.catchments_m2};
    for (size_t cell = 0; cell < routing.count; cell++)
        cuts.heights[cell] = summits->heights[cell] > 0
                                 ? (float)(GULLY_M * log1p(cuts.heights[cell] / GULLY_CATCHMENT_M2))
                                 : 0;
    if (!tw_terrain_soften(m->job, &cuts, 0.8, 7))
        return false;
#pragma omp parallel for schedule(dynamic, 4096) num_threads(m->threads)
    for (size_t cell = 0; cell < routing.count; cell++)
        if (cuts.heights[cell] > 0)
            summits->heights[cell] -=
                (float)(cuts.heights[cell] *
                        highest_at(m, tw_terrain_place(summits, cell)).weathering);
    tw_routing_release(&routing);
    return true;
}

/* No cell lies on the very peak, so the nearest is given its height. */
static void crown(const tw_terrain *summits, const tw_summit *s)
{
    const tw_grid *grid = &summits->grid;
    tw_vec at = tw_box_nearest((tw_box){{0, 0}, {grid->columns - 1, grid->rows - 1}},
                               tw_grid_from_metres(grid, s->at));
    float *height_m =
        &summits->heights[(size_t)lround(at.y) * grid->columns + (size_t)lround(at.x)];
    *height_m = fmaxf(*height_m, (float)s->peak_m);
}

bool tw_island_summits(tw_island_maker *maker, tw_grid grid)
{
    if (!tw_terrain_new(maker->job, grid, &maker->summits))
        return false;
    tw_terrain_fill(&maker->summits, summits_at, maker, maker->threads);
    if (!cut_gullies(maker))
        return false;
    for (size_t i = 0; i < maker->recipe->summits.count; i++)
        crown(&maker->summits, &maker->recipe->summits.items[i]);
    return true;
}
