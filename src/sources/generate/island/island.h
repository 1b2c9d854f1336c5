/* An island's heights, from its recipe. The sea is at 0. */
#pragma once

#include "runtime/geo/polyline.h"
#include "sources/generate/height_noise.h"
#include "sources/generate/island/recipe.h"

typedef struct {
    tw_job *job;
    const tw_recipe *recipe;
    uint32_t seed;
    int threads;
    tw_terrain inland;  /* positive on land, rising to about 1 in its middle; as fine as the map */
    tw_terrain summits; /* the least height that they ask for; far below the sea elsewhere */
} tw_island_maker;

/* Makes the whole terrain. */
bool tw_island_heights(tw_job *job, const tw_recipe *recipe, uint32_t seed, int threads,
                       tw_terrain *terrain);

/* Its steps, in order. */
bool tw_island_coast(tw_island_maker *maker, tw_grid grid);
bool tw_island_summits(tw_island_maker *maker, tw_grid grid);
bool tw_island_erode(const tw_island_maker *maker, tw_terrain *terrain);
bool tw_island_lakes(const tw_island_maker *maker, const tw_terrain *terrain);

/* Seeds of the parts, so that a change to one leaves the others' noise alone. */
enum {
    TW_SEED_COAST,
    TW_SEED_UPLIFT,
    TW_SEED_ROCK,
    TW_SEED_DETAIL,
    TW_SEED_SUMMITS,
    TW_SEED_LAKES,
};

/* 1 on a stroke's line, 0 at its radius, and less beyond. */
static inline double tw_within_stroke(const tw_stroke_of_land *stroke, tw_vec at)
{
    return 1 - tw_segment_distance(stroke->from, stroke->to, at) / stroke->radius_m;
}
