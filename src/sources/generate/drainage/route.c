/* Growing a level's streams out from the water that it inherited, cheapest node first.
 *
 * Steepest descent would send them side by side down any flank. Here a stream is drawn to the
 * nearest valley whichever way that lies, at a cost that is mottled, and only prefers to run
 * downhill; the ground is then made to agree. No way may cost more than a limit, so none depends on
 * what lies far off. */
#include "sources/generate/drainage/drainage.h"

/* A step costs 1, and up to this much more where the mottle is rough, and this for running the
 * wrong way. */
static const double MOTTLE_COST = 3.4, UPHILL_COST = 2.6;

enum {
    UNIT = 32,
    MOST_COST = UNIT * TW_LONGEST_STREAM,
};

typedef struct {
    tw_job *job;
    tw_level *level;
    uint32_t most_cost;
    uint32_t *costs;
    uint8_t *steps;      /* the cost of entering a node, downhill */
    float *tops_m;       /* the highest ground on the way down from a node */
    tw_indices *buckets; /* of nodes, by cost */
} router;

static void mottle(const tw_level *level, uint8_t *steps)
{
    uint32_t seed = level->seed + (uint32_t)level->index;
#pragma omp parallel for num_threads(level->threads)
    for (uint32_t node = 0; node < tw_hex_count(&level->hex); node++) {
        int64_t column = tw_hex_column(&level->hex, node);
        int64_t row = tw_hex_row(&level->hex, node);
        double roughness =
            ((double)tw_hash_cell(seed, column, row) + tw_hash_cell(~seed, column >> 1, row >> 1)) *
            0x1p-33;
        steps[node] = (uint8_t)(UNIT * (1 + MOTTLE_COST * roughness * roughness));
    }
}

/* Of ways that cost the same, that from the earlier node wins, whichever was found first. */
static bool relax(router *r, uint32_t node, uint32_t receiver, uint32_t cost)
{
    uint32_t *receivers = r->level->receivers;
    if (cost == r->costs[node] && receiver < receivers[node])
        receivers[node] = receiver;
    if (cost >= r->costs[node] || cost > r->most_cost)
        return true;
    r->costs[node] = cost;
    receivers[node] = receiver;
    return TW_PUSH(r->job, &r->buckets[cost], node);
}

static bool expand(router *r, uint32_t node)
{
    const tw_level *level = r->level;
    const float *heights = level->heights;
    uint32_t around[TW_HEX_SIDES];
    if (!tw_hex_neighbours(&level->hex, node, around))
        return true;
    float top_m = r->tops_m[node] =
        r->costs[node] ? fmaxf(heights[node], r->tops_m[level->receivers[node]]) : heights[node];
    double steepest_m = 0.01 * level->hex.spacing_m;
    for (int k = 0; k < TW_HEX_SIDES; k++)
        steepest_m = tw_max(steepest_m, fabsf(heights[around[k]] - heights[node]));
    double per_m = 0.5 / steepest_m;
    /* Beside a river, a stream joins it. One that ran alongside would cross it once both were bent.
     */
    double dearest = r->costs[node] ? MOST_COST : 1.9 * UNIT;
    for (int k = 0; k < TW_HEX_SIDES; k++) {
        if (r->costs[around[k]] < r->costs[node] + UNIT)
            continue;
        double uphill = 0.5 - (heights[around[k]] - top_m) * per_m;
        double step = tw_min(r->steps[around[k]] + UNIT * UPHILL_COST * uphill * uphill, dearest);
        if (!relax(r, around[k], node, r->costs[node] + (uint32_t)step))
            return false;
    }
    return true;
}

static bool grow(router *r)
{
    tw_level *level = r->level;
    bool ok = true;
    for (uint32_t node = 0; ok && node < tw_hex_count(&level->hex); node++)
        ok = r->costs[node] != 0 || expand(r, node);
    for (uint32_t cost = 1; ok && cost <= r->most_cost; cost++) {
        const tw_indices *bucket = &r->buckets[cost];
        for (size_t i = 0; ok && i < bucket->count; i++)
            ok = r->costs[bucket->items[i]] != cost ||
                 (TW_PUSH(level->job, &level->order, bucket->items[i]) &&
                  expand(r, bucket->items[i]));
        tw_release(r->job, bucket->items);
    }
    return ok;
}

bool tw_level_route(tw_level *level)
{
    uint32_t count = tw_hex_count(&level->hex);
    tw_job job = tw_job_child(level->job);
    router r = {&job,
                level,
                UNIT * tw_longest_stream(level->index),
                TW_NEW(&job, uint32_t, count),
                TW_NEW(&job, uint8_t, count),
                TW_NEW(&job, float, count),
                TW_NEW(&job, tw_indices, MOST_COST + 1)};
    bool ok = job.error.status == TW_OK && TW_RESERVE(level->job, &level->order, count);
    for (uint32_t node = 0; ok && node < count; node++)
        r.costs[node] = level->outlets[node] == TW_NONE ? UINT32_MAX : 0;
    if (ok)
        mottle(level, r.steps);
    ok = ok && grow(&r);
    return tw_job_end_child(&job, level->job) && ok;
}
