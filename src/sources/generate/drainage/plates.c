/* The top level. Each plate sags in its middle, and rises into mountains where it drives against
 * another. It is one closed basin, flooded from its lowest point, so no catchment outgrows it. */
#include "runtime/base/heap.h"
#include "sources/generate/drainage/drainage.h"
#include "sources/generate/height_noise.h"

static const double FLOOR_M = 180, SAG_M = 900, HILLS_M = 130;
static const double RANGE_M = 2700, RANGE_HALF_WIDTH_M = 10000;

/* Of the distance between plates: how far a middle strays, and how far their borders wander. */
static const double STRAY = 0.72, WANDER = 0.17;

typedef struct {
    uint32_t id;
    tw_vec middle, drift;
} plate;

static double pitch_m(void)
{
    return TW_PLATE_CELLS * tw_level_spacing_m(0);
}

static plate plate_near(uint32_t seed, tw_vec at, int which)
{
    int across = which % 3 - 1;
    int up = which / 3 - 1;
    tw_vec square = {round(at.x / pitch_m()) + across, round(at.y / pitch_m()) + up};
    uint32_t id = tw_hash_cell(seed, (int64_t)square.x, (int64_t)square.y);
    tw_vec stray = {tw_random(id, 0) - 0.5, tw_random(id, 1) - 0.5};
    tw_vec drift = {tw_random(id, 2) - 0.5, tw_random(id, 3) - 0.5};
    /* The origin lies between plates, where there is most to see. */
    tw_vec middle = tw_add(tw_add(square, tw_scale(stray, STRAY)), (tw_vec){0.2, 0.15});
    return (plate){id, tw_scale(middle, pitch_m()), tw_unit(drift)};
}

tw_crust tw_crust_at(uint32_t seed, tw_vec at)
{
    tw_vec warped = tw_warp_at(seed, at, pitch_m() / 2, WANDER * pitch_m());
    plate plates[9];
    const plate *own = plates;
    for (int i = 0; i < 9; i++) {
        plates[i] = plate_near(seed, warped, i);
        own = tw_distance(warped, plates[i].middle) < tw_distance(warped, own->middle) ? &plates[i]
                                                                                       : own;
    }
    double collision = 0;
    for (const plate *other = plates; other < plates + 9; other++) {
        tw_vec toward = tw_unit(tw_sub(other->middle, own->middle));
        double to_border_m =
            tw_dot(tw_sub(tw_lerp(own->middle, other->middle, 0.5), warped), toward);
        double closing =
            tw_clamp(0.3 + tw_dot(tw_sub(own->drift, other->drift), toward) / 2, 0.08, 1);
        double near = tw_max(1 - to_border_m / (1.6 * RANGE_HALF_WIDTH_M), 0);
        collision = other == own ? collision : tw_max(collision, closing * near * near);
    }
    double height_m =
        FLOOR_M + SAG_M * tw_distance(warped, own->middle) / pitch_m() +
        HILLS_M * tw_noise_at(seed + 1, at, pitch_m() / 4, 2, 0.6) +
        RANGE_M * collision * (0.55 + 0.6 * tw_ridges_at(seed + 2, at, pitch_m() / 3, 2));
    return (tw_crust){
        height_m,
        tw_clamp(1.6 * collision + 0.06 + 0.14 * tw_noise_at(seed + 3, at, pitch_m() / 3, 1, 0), 0,
                 1),
        own->id, own->middle};
}

/* Each plate's lowest node near its middle. All those lie within the plate, and so agree. */
static bool is_sink(const tw_level *level, const tw_crust *crusts, uint32_t node)
{
    const tw_hex *hex = &level->hex;
    tw_box core = tw_box_grow((tw_box){crusts[node].middle, crusts[node].middle}, pitch_m() / 6);
    if (!tw_box_holds(core, tw_hex_place(hex, node)))
        return false;
    tw_hex_block b = tw_hex_block_of(hex, core);
    for (uint32_t row = b.row; row < b.end_row; row++)
        for (uint32_t i = row * hex->columns + b.column; i < row * hex->columns + b.end_column; i++)
            if (crusts[i].plate == crusts[node].plate && level->heights[i] < level->heights[node] &&
                tw_box_holds(core, tw_hex_place(hex, i)))
                return false;
    return true;
}

/* A priority flood: each depression is entered, and so is left, by the lowest point of its rim. */
static bool priority_flood(tw_level *level, const tw_crust *crusts, tw_heap *heap)
{
    bool ok = true;
    while (ok && heap->count > 0) {
        uint32_t key;
        uint32_t node = tw_heap_pop(heap, &key);
        uint32_t around[TW_HEX_SIDES];
        for (int k = tw_hex_neighbours(&level->hex, node, around) ? 0 : TW_HEX_SIDES;
             ok && k < TW_HEX_SIDES; k++) {
            uint32_t next = around[k];
            if (crusts[next].plate != crusts[node].plate || level->receivers[next] != TW_NONE ||
                level->outlets[next] != TW_NONE)
                continue;
            level->receivers[next] = node;
            ok = TW_PUSH(level->job, &level->order, next) &&
                 tw_heap_push(level->job, heap, tw_key_of_float(level->heights[next]), next);
        }
    }
    return ok;
}

static bool add_sink(tw_level *level, uint32_t node, tw_heap *heap)
{
    tw_vec at = tw_hex_place(&level->hex, node);
    float height_m = level->heights[node];
    uint32_t seed =
        tw_hash_cell(level->seed, tw_hex_column(&level->hex, node), tw_hex_row(&level->hex, node));
    tw_river_point end = {at,      height_m, TW_LEAST_WET_M2,
                          TW_NONE, TW_NONE,  .lake = (uint32_t)level->lakes.count};
    level->outlets[node] = (uint32_t)level->rivers.count;
    uint32_t around[TW_HEX_SIDES];
    for (int k = tw_hex_neighbours(&level->hex, node, around) ? 0 : TW_HEX_SIDES; k < TW_HEX_SIDES;
         k++)
        level->near_lake[around[k]] = true;
    return TW_PUSH(level->job, &level->rivers, end) &&
           TW_PUSH(level->job, &level->lakes,
                   tw_pool_at(level, at, at, height_m, height_m, seed)) &&
           tw_heap_push(level->job, heap, tw_key_of_float(height_m), node);
}

bool tw_level_from_plates(tw_level *level)
{
    uint32_t count = tw_hex_count(&level->hex);
    tw_crust *crusts = TW_NEW(level->job, tw_crust, count);
    if (!crusts)
        return false;
#pragma omp parallel for num_threads(level->threads)
    for (uint32_t node = 0; node < count; node++) {
        crusts[node] = tw_crust_at(level->seed, tw_hex_place(&level->hex, node));
        level->heights[node] = (float)crusts[node].height_m;
        level->ruggedness[node] = (float)crusts[node].ruggedness;
    }
    tw_heap heap = {0};
    bool ok = true;
    for (uint32_t node = 0; ok && node < count; node++)
        ok = !is_sink(level, crusts, node) || add_sink(level, node, &heap);
    ok = ok && priority_flood(level, crusts, &heap);
    tw_release(level->job, crusts);
    return ok;
}
