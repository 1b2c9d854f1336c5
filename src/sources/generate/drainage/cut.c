/* Cutting a level's new streams into its ground, and keeping the larger ones as rivers. From the
 * outlets up, each node comes down towards the one that it drains to, by a share that grows with
 * its catchment and with nothing else. It is never left lower than that one. */
#include "sources/generate/drainage/drainage.h"

/* By level. The finest are weak, since soil creeps into their gullies. */
static const double INCISION[] = {0.22, 0.45, 0.55, 0.5, 0.32, 0.12, 0.03};
static const double SHARPNESS[] = {1, 1.5, 1.7, 1.6, 1.1, 0.45, 0.05};

/* The least slope of a stream that drains a square kilometre, on a plain and what high mountains
 * add. It goes as the root of the catchment, up to that of a hillside. This raises the ridges
 * between valleys. */
static const double PLAIN_GRADE = 0.011, MOUNTAIN_GRADE = 0.11;
static const double PLAIN_HILLSIDE = 0.13, MOUNTAIN_HILLSIDE = 0.6;

/* Of the spacing: how far a river's point lies from its node, which hides the lattice. */
static const double JITTER = 0.17;

/* A stream that ends in a lake carries on this many cells, past where any finer shore can lie. */
static const double OVERRUN_CELLS = 1.5;

/* By level: of the hollows on its rivers, the share that hold a lake. */
static const double LAKE_SHARE[] = {0.3, 0.3, 0.16, 0.03, 0, 0, 0};

/* A lake's outflow is no steeper than this. */
static const double STEEPEST_OUTFLOW = 0.12;

enum {
    RIVER_CELLS = 4 /* the least catchment that the next level inherits */
};

static uint32_t seed_of(const tw_level *level, uint32_t node)
{
    return tw_hash_cell(tw_hash(level->seed, (uint32_t)level->index),
                        tw_hex_column(&level->hex, node), tw_hex_row(&level->hex, node));
}

static double least_slope(const tw_level *level, uint32_t node)
{
    double ruggedness = level->ruggedness[node];
    double root_km = sqrt(level->cells[node] * TW_HEX_ROW_SHARE) * level->hex.spacing_m / 1000;
    return 1 /
           (root_km / (PLAIN_GRADE + MOUNTAIN_GRADE * ruggedness) +
            1 / (PLAIN_HILLSIDE + MOUNTAIN_HILLSIDE * ruggedness)) *
           SHARPNESS[level->index];
}

static void incise(const tw_level *level)
{
    for (size_t i = 0; i < level->order.count; i++)
        level->cells[level->order.items[i]] = 1;
    for (size_t i = level->order.count; i-- > 0;)
        level->cells[level->receivers[level->order.items[i]]] +=
            level->cells[level->order.items[i]];
    for (size_t i = 0; i < level->order.count; i++) {
        uint32_t node = level->order.items[i];
        double below_m = level->heights[level->receivers[node]];
        double power = INCISION[level->index] * (sqrt(level->cells[node]) - 1);
        level->heights[node] =
            (float)tw_max(below_m + (level->heights[node] - below_m) / (1 + power),
                          below_m + least_slope(level, node) * level->hex.spacing_m);
    }
}

static bool is_new_river(const tw_level *level, uint32_t node)
{
    double cell_m2 = level->hex.spacing_m * level->hex.spacing_m * TW_HEX_ROW_SHARE;
    /* No level comes after the finest, so it needs only those that carry water. */
    return level->receivers[node] != TW_NONE && level->cells[node] >= RIVER_CELLS &&
           (level->index < TW_FINEST_LEVEL || level->cells[node] * cell_m2 >= TW_LEAST_WET_M2);
}

static bool add_point(tw_level *level, uint32_t node)
{
    const tw_hex *hex = &level->hex;
    uint32_t seed = seed_of(level, node);
    tw_vec jitter = {tw_random(seed, 0) - 0.5, tw_random(seed, 1) - 0.5};
    tw_river_point point = {
        tw_add(tw_hex_place(hex, node), tw_scale(jitter, 2 * JITTER * hex->spacing_m)),
        level->heights[node],
        (float)(level->cells[node] * hex->spacing_m * hex->spacing_m * TW_HEX_ROW_SHARE),
        TW_NONE,
        TW_NONE,
        TW_NONE,
        .level = (uint8_t)level->index};
    level->outlets[node] = (uint32_t)level->rivers.count;
    return TW_PUSH(level->job, &level->rivers, point);
}

static bool lead_into_lake(tw_level *level, uint32_t from, uint32_t node)
{
    tw_river_points *rivers = &level->rivers;
    tw_river_point shore = rivers->items[from];
    shore.at = tw_hex_place(&level->hex, node);
    shore.lake = level->outlets[node] & ~TW_IN_LAKE;
    tw_river_point end = shore;
    tw_vec middle = level->lakes.items[shore.lake].at;
    end.at = tw_lerp(
        shore.at, middle,
        tw_min(OVERRUN_CELLS * level->hex.spacing_m / (tw_distance(shore.at, middle) + 1), 0.9));
    rivers->items[from].next = (uint32_t)rivers->count;
    shore.next = (uint32_t)rivers->count + 1;
    return TW_PUSH(level->job, rivers, shore) && TW_PUSH(level->job, rivers, end);
}

static bool link_point(tw_level *level, uint32_t node)
{
    uint32_t below = level->outlets[level->receivers[node]];
    if (below & TW_IN_LAKE)
        return lead_into_lake(level, level->outlets[node], level->receivers[node]);
    /* It meets an older river as squarely as it can, or the two would tangle once they were bent.
     */
    tw_river_point *points = level->rivers.items;
    tw_river_point *point = &points[level->outlets[node]];
    while (points[below].level < level->index && points[below].next != TW_NONE &&
           points[below].lake == TW_NONE &&
           tw_distance(point->at, points[points[below].next].at) <
               tw_distance(point->at, points[below].at))
        below = points[below].next;
    point->next = below;
    return true;
}

/* Its lot, if it lies in a hollow of the level's own height noise, with room round it; otherwise 0.
 */
static uint32_t claim_to_lake(const tw_level *level, uint32_t node)
{
    if (!is_new_river(level, node) || level->near_lake[node] ||
        level->receivers[level->receivers[node]] == TW_NONE)
        return 0;
    uint32_t lot = tw_hash(seed_of(level, node), 2);
    double slope =
        (level->heights[node] - level->heights[level->receivers[node]]) / level->hex.spacing_m;
    return lot * 0x1p-32 < LAKE_SHARE[level->index] && slope < STEEPEST_OUTFLOW &&
                   tw_level_noise(level->seed, level->index, tw_hex_place(&level->hex, node)) <
                       -0.15
               ? lot
               : 0;
}

static bool add_lake(tw_level *level, uint32_t node)
{
    uint32_t claim = claim_to_lake(level, node);
    uint32_t around[TW_HEX_SIDES];
    if (claim == 0 || !tw_hex_neighbours(&level->hex, node, around))
        return true;
    for (int k = 0; k < TW_HEX_SIDES; k++)
        if (claim_to_lake(level, around[k]) >= claim)
            return true;
    tw_river_point *point = &level->rivers.items[level->outlets[node]];
    const tw_river_point *below = &level->rivers.items[point->next];
    point->lake = (uint32_t)level->lakes.count;
    point->is_outflow = true;
    return TW_PUSH(level->job, &level->lakes,
                   tw_pool_at(level, point->at, below->at, point->bed_m, below->bed_m, claim));
}

/* Nodes are taken by their place and not as they were routed, so that the order is any window's. */
bool tw_level_cut(tw_level *level)
{
    static bool (*const passes[])(tw_level *, uint32_t) = {add_point, link_point, add_lake};
    incise(level);
    for (size_t i = 0; i < TW_COUNT(passes); i++)
        for (uint32_t node = 0; node < tw_hex_count(&level->hex); node++)
            if (is_new_river(level, node) && !passes[i](level, node))
                return false;
    return true;
}
