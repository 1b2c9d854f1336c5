/* A lake is a shore round a point of a river, which any window can draw whole. Each finer level
 * adds its own bays to the shore, and may let the lake down through its sill, both by less than a
 * cell of its parent. So a lake always outlasts them, and the streams that were led to it still
 * find it. */
#include "sources/generate/drainage/drainage.h"

/* Of the spacing of the level that makes it, at the least and the most. */
static const double LEAST_RADIUS = 0.17, MOST_RADIUS = 0.27;

/* It is longer along its river by this share, and lobed by this one. */
static const double STRETCH = 0.45, LOBES = 0.22;

/* A level's bays are this share of its spacing deep. */
static const double BAYS = 0.24;

static const double DEPTH_A_RADIUS = 0.035, LEAST_DEPTH_M = 2;

/* It can lose this share of its depth, and this of its radius with that. */
static const double DRAINABLE = 0.35, SHRINKAGE = 0.14;

/* Its shore stands this far over it for this width; beyond, the ground may rise and fall by these.
 */
static const double FREEBOARD_M = 0.4, RIM_M = 3 * TW_USUAL_TILE_M, BANK_SLOPE = 0.45,
                    DAM_SLOPE = 0.25;

tw_pool tw_pool_at(const tw_level *level, tw_vec at, tw_vec below, float level_m, float below_m,
                   uint32_t seed)
{
    bool is_closed = tw_equal(at, below);
    double radius_m = level->hex.spacing_m *
                      tw_mix(LEAST_RADIUS, MOST_RADIUS, is_closed ? 1 : tw_random(seed, 0));
    double depth_m = LEAST_DEPTH_M + DEPTH_A_RADIUS * radius_m;
    tw_vec axis = tw_unit(is_closed ? (tw_vec){tw_random(seed, 1) - 0.5, 0.3} : tw_sub(below, at));
    float drop_m = (float)tw_min(DRAINABLE * depth_m, ((double)level_m - below_m) / 2);
    return (tw_pool){at,
                     axis,
                     tw_add(at, tw_scale(axis, radius_m * (1 + STRETCH))),
                     radius_m,
                     depth_m,
                     level_m,
                     level_m,
                     level_m - drop_m,
                     seed,
                     level->index};
}

void tw_pool_breach(tw_pool *pool, uint32_t seed, int level)
{
    double valley = tw_clamp(-3 * tw_level_noise(seed, level, pool->outlet), 0, 1);
    double share = 2 * tw_level_spacing_m(level) / tw_level_spacing_m(pool->level);
    pool->level_m =
        fmaxf(pool->level_m - (float)(valley * share) * (pool->highest_m - pool->lowest_m),
              pool->lowest_m);
}

double tw_pool_radius_m(const tw_pool *pool, int level, tw_vec way)
{
    double along = tw_dot(way, pool->axis);
    double lobes = tw_clamp(tw_noise(pool->seed, 1.1 * way.x + 0.3, 1.1 * way.y + 0.4, 0), -1, 1);
    double plain_m =
        pool->radius_m * (1 - STRETCH / 2 + STRETCH * along * along) * (1 + LOBES * lobes);
    double drained = pool->highest_m > pool->lowest_m
                         ? (pool->highest_m - pool->level_m) / (pool->highest_m - pool->lowest_m)
                         : 0;
    double radius_m = plain_m * (1 - SHRINKAGE * drained);
    for (int finer = pool->level + 1; finer <= level; finer++) {
        double spacing_m = tw_min(tw_level_spacing_m(finer), pool->radius_m);
        tw_vec at = tw_scale(way, plain_m / (1.3 * spacing_m));
        radius_m += BAYS * spacing_m *
                    tw_clamp(tw_noise(pool->seed + (uint32_t)finer, at.x, at.y, 0), -1, 1);
    }
    return tw_max(radius_m, pool->radius_m / 4);
}

double tw_pool_reach_m(const tw_pool *pool)
{
    return pool->radius_m * ((1 + STRETCH / 2) * (1 + LOBES) + 2 * BAYS);
}

double tw_pool_beyond_m(const tw_pool *pool, int level, tw_vec at)
{
    tw_vec offset = tw_sub(at, pool->at);
    double distance_m = tw_length(offset);
    return distance_m -
           tw_pool_radius_m(pool, level, distance_m > 0 ? tw_unit(offset) : pool->axis);
}

double tw_pool_height_m(const tw_pool *pool, int level, tw_vec at, double height_m)
{
    double distance_m = tw_distance(at, pool->at);
    double reach_m = tw_pool_reach_m(pool);
    if (distance_m >= 1.6 * reach_m + RIM_M)
        return height_m;
    double beyond_m = tw_pool_beyond_m(pool, level, at);
    /* The shore is drawn by chords, so ground just within it may be dry. */
    if (beyond_m < -0.1 * tw_min(tw_level_spacing_m(level), pool->radius_m)) {
        double out = distance_m / (distance_m - beyond_m);
        return tw_mix(pool->highest_m - pool->depth_m, pool->level_m - FREEBOARD_M,
                      out * out * out);
    }
    double top_m = pool->level_m + FREEBOARD_M;
    double held_m = tw_clamp(height_m, top_m - DAM_SLOPE * tw_max(beyond_m - RIM_M, 0),
                             top_m + BANK_SLOPE * tw_max(beyond_m, 0));
    return tw_mix(held_m, height_m,
                  tw_smoothstep(reach_m + RIM_M, 1.6 * reach_m + RIM_M, distance_m));
}
