/* The invariants of endless drainage, each on several seeds. */
#include "runtime/area/area.h"
#include "runtime/base/heap.h"
#include "sources/generate/drainage/drainage.h"
#include "sources/generate/height_noise.h"
#include "support/audit.h"
#include "support/terrains.h"

#include <stdio.h>

#define SEEDS(sample) case_count(sample, 20)

typedef struct {
    tw_drainage_request request;
    tw_scene land;
} window;

static tw_drainage_request request_round(uint32_t seed, int level, tw_vec middle, uint32_t cells)
{
    double cell_m = tw_level_spacing_m(level);
    tw_vec at = {round(middle.x / cell_m) * cell_m, round(middle.y / cell_m) * cell_m};
    return (tw_drainage_request){seed, level, tw_box_grow((tw_box){at, at}, cells * cell_m / 2),
                                 1,    1,     2};
}

static window make(tw_job *job, tw_drainage_request request)
{
    double cell_m = tw_level_spacing_m(request.level);
    uint32_t side = (uint32_t)lround((request.window.max.x - request.window.min.x) / cell_m);
    window w = {.request = request};
    assert_ok(tw_drainage_make(job, &request, &(tw_grid){side, side, cell_m}, &w.land), job->error);
    assert_ok(tw_network_check(job, &w.land.network, "the window"), job->error);
    return w;
}

static tw_level level_of(tw_job *job, tw_drainage_request request)
{
    tw_level level;
    assert_ok(tw_drainage_levels(job, &request, &level), job->error);
    return level;
}

/* The most rugged place near the origin that is a flank and not a crest, or the least rugged. */
static tw_vec find_country(uint32_t seed, bool mountains)
{
    tw_vec best = {0, 0};
    double least = INFINITY;
    for (int i = 0; i < 900; i++) {
        div_t step = div(i, 30);
        tw_vec at = {step.rem * 4e3, step.quot * 4e3};
        double miss = fabs(tw_crust_at(tw_hash(seed, 0), at).ruggedness - (mountains ? 0.6 : 0.03));
        best = miss < least ? at : best;
        least = tw_min(least, miss);
    }
    return best;
}

/* A lake of that level with an outflow, near the origin. */
static tw_pool find_lake(tw_job *job, uint32_t seed, int birth)
{
    tw_drainage_request request = request_round(seed, birth, (tw_vec){0, 0}, 80);
    tw_level level = level_of(job, request);
    for (size_t i = 0; i < level.lakes.count; i++) {
        tw_pool lake = level.lakes.items[i];
        if (lake.level == birth && lake.lowest_m < lake.highest_m - 0.5 &&
            tw_box_holds(request.window, lake.at))
            return lake;
    }
    fail_at(__FILE__, __LINE__, "seed %u has no lake of level %d", seed, birth);
}

TEST(no_bed_rises_at_any_level)
{
    for (uint32_t seed = 0; seed < SEEDS(1); seed++) {
        for (int index = 0; index <= TW_FINEST_LEVEL; index++) {
            tw_job job = tw_job_begin(NULL);
            tw_drainage_request request =
                request_round(seed, index, find_country(seed, seed % 2 == 0), 128);
            tw_level level = level_of(&job, request);
            size_t edges = 0;
            for (const tw_river_point *p = level.rivers.items;
                 p < level.rivers.items + level.rivers.count; p++) {
                if (p->next == TW_NONE || !tw_box_holds(request.window, p->at))
                    continue;
                edges++;
                assert_true(tw_river_height_m(&level, &level.rivers.items[p->next]) <=
                            tw_river_height_m(&level, p));
                assert_true(p->catchment_m2 < 4 * pow(TW_PLATE_CELLS * tw_level_spacing_m(0), 2));
            }
            assert_true(edges > 100);
            /* A far view makes nothing finer than itself. */
            assert_near(level.hex.spacing_m, 4 * pow(3, TW_FINEST_LEVEL - index), 0);
            make(&job, request);
            tw_job_end(&job, NULL);
        }
    }
}

static size_t tile_at(const tw_grid *grid, tw_vec at)
{
    tw_vec cell = tw_grid_from_metres(grid, at);
    return (size_t)lround(cell.y) * grid->columns + (size_t)lround(cell.x);
}

/* Raises water in the tiles from a place until it runs out to ground lower than `below_m`, and
 * gives the highest tile that it passed. */
static size_t find_sill(tw_job *job, const tw_terrain *terrain, tw_vec from, double below_m,
                        double beyond_m)
{
    uint32_t columns = terrain->grid.columns;
    bool *seen = TW_NEW(job, bool, tw_terrain_count(terrain));
    tw_heap heap = {0};
    size_t sill = tile_at(&terrain->grid, from);
    assert_true(tw_heap_push(job, &heap, 0, (uint32_t)sill));
    for (uint32_t key;;) {
        uint32_t tile = tw_heap_pop(&heap, &key);
        double away_m = tw_distance(tw_terrain_place(terrain, tile), from);
        sill = terrain->heights[tile] > terrain->heights[sill] ? tile : sill;
        if (away_m > beyond_m && terrain->heights[tile] < below_m)
            return sill;
        assert_true(away_m < (columns / 2.0 - 2) * terrain->grid.texel_m);
        for (int d = 0; d < TW_DIRECTIONS; d++) {
            uint32_t next = (uint32_t)((int)tile + TW_STEP_Y[d] * (int)columns + TW_STEP_X[d]);
            assert_true(seen[next] ||
                        tw_heap_push(job, &heap, tw_key_of_float(terrain->heights[next]), next));
            seen[next] = true;
        }
    }
}

static const tw_lake *lake_like(const tw_network *network, const tw_pool *pool)
{
    for (size_t i = 0; i < network->lakes.count; i++)
        if (network->lakes.items[i].id == (int64_t)pool->seed + 1)
            return &network->lakes.items[i];
    fail_at(__FILE__, __LINE__, "the lake is gone");
}

static double distance_to_reach(const tw_network *network, uint32_t index, tw_vec at)
{
    const tw_reach *reach = &network->reaches.items[index];
    double least_m = INFINITY;
    for (const tw_point *p = network->points.items + reach->first;
         p + 1 < network->points.items + reach->first + reach->count; p++)
        least_m = tw_min(least_m, tw_distance(at, tw_lerp(p[0].at, p[1].at,
                                                          tw_nearest_along(p[0].at, p[1].at, at))));
    return least_m;
}

TEST(a_lake_overflows_at_the_lowest_point_of_its_rim)
{
    for (uint32_t seed = 0; seed < SEEDS(2); seed++) {
        tw_job job = tw_job_begin(NULL);
        tw_pool pool = find_lake(&job, seed, 2);
        window w = make(&job, request_round(seed, TW_FINEST_LEVEL, pool.at, 256));
        const tw_network *network = &w.land.network;
        const tw_lake *lake = lake_like(network, &pool);
        tw_vec middle = tw_sub(pool.at, tw_box_middle(w.request.window));
        size_t sill =
            find_sill(&job, &w.land.terrain, middle, lake->level_m - 0.01, tw_pool_reach_m(&pool));
        assert_near(w.land.terrain.heights[sill], lake->level_m, 0.05);
        assert_int_not_equal(lake->outflow, TW_NO_REACH);
        /* The river that leaves it is the only way down. Every other reach near the sill is level.
         */
        const tw_reach *outflow = &network->reaches.items[lake->outflow];
        assert_true(
            distance_to_reach(network, lake->outflow, tw_terrain_place(&w.land.terrain, sill)) <
            2.5 * pool.radius_m);
        assert_near(network->points.items[outflow->first].height_m, lake->level_m, 0);
        tw_job_end(&job, NULL);
    }
}

TEST(a_wide_lake_lasts_to_the_finest_level_and_drains_where_its_sill_is_breached)
{
    size_t breaches = 0;
    for (uint32_t seed = 0; seed < SEEDS(2); seed++) {
        tw_job job = tw_job_begin(NULL);
        tw_pool pool = find_lake(&job, seed, 0);
        tw_lake before = {.level_m = pool.level_m};
        for (int level = 1; level <= TW_FINEST_LEVEL; level++) {
            window w = make(&job, request_round(seed, level, pool.at, 32));
            const tw_lake *lake = lake_like(&w.land.network, &pool);
            bool has_valley = tw_level_noise(tw_hash(seed, 0), level, pool.outlet) < -0.01;
            assert_true(has_valley ? lake->level_m < before.level_m
                                   : lake->level_m <= before.level_m);
            assert_true(lake->area_m2 != before.area_m2 &&
                        lake->area_m2 > pool.radius_m * pool.radius_m);
            breaches += has_valley;
            before = *lake;
        }
        tw_job_end(&job, NULL);
    }
    assert_true(breaches > 0);
}

static double length_of_rivers(const tw_level *level, tw_box box, int oldest)
{
    double length_m = 0;
    for (const tw_river_point *p = level->rivers.items;
         p < level->rivers.items + level->rivers.count; p++)
        if (p->next != TW_NONE && p->level == oldest && tw_box_holds(box, p->at))
            length_m += tw_distance(p->at, level->rivers.items[p->next].at);
    return length_m;
}

/* The parent's edge is there, as three. */
static bool has_edge(const tw_level *level, const tw_river_point *from, tw_vec to)
{
    const tw_river_point *points = level->rivers.items;
    for (const tw_river_point *p = points; p < points + level->rivers.count; p++)
        if (tw_equal(p->at, from->at) && p->bed_m == from->bed_m &&
            p->catchment_m2 == from->catchment_m2 && p->next != TW_NONE &&
            tw_equal(points[points[points[p->next].next].next].at, to))
            return true;
    return false;
}

/* How far the new points lie from the edges that they divide, as a share of those. */
static double mean_swing(const tw_level *level, const tw_level *parent, tw_box box)
{
    double sum = 0;
    double count = 0;
    const tw_river_point *points = level->rivers.items;
    for (size_t i = 0; i < parent->rivers.count && i < level->rivers.count; i++) {
        if (points[i].next == TW_NONE || points[i].level >= level->index ||
            !tw_box_holds(box, points[i].at) || points[points[i].next].next != points[i].next + 1 ||
            tw_floor_m(&points[i]) > 0.3 * level->hex.spacing_m)
            continue;
        const tw_river_point *first = &points[points[i].next];
        tw_vec span = tw_sub(points[first[1].next].at, points[i].at);
        /* A stream may begin on the very point of the river that it joins. */
        if (tw_dot(span, span) == 0)
            continue;
        sum += fabs(tw_cross(span, tw_sub(first->at, points[i].at))) / tw_dot(span, span);
        count++;
    }
    assert_true(count > 20);
    return sum / count;
}

TEST(each_level_keeps_its_parents_lines_and_bends_them)
{
    for (uint32_t seed = 0; seed < SEEDS(1); seed++) {
        for (int index = 1; index <= TW_FINEST_LEVEL; index++) {
            tw_job job = tw_job_begin(NULL);
            tw_drainage_request request = request_round(seed, index, (tw_vec){0, 0}, 96);
            tw_level level = level_of(&job, request);
            request.level--;
            tw_level parent = level_of(&job, request);
            const tw_river_point *points = parent.rivers.items;
            for (size_t i = 0; i < parent.rivers.count; i += 7)
                assert_true(points[i].next == TW_NONE ||
                            !tw_box_holds(request.window, points[i].at) ||
                            has_edge(&level, &points[i], points[points[i].next].at));
            assert_true(mean_swing(&level, &parent, request.window) >
                        (index < TW_FINEST_LEVEL ? 0.04 : 0.02));
            assert_true(index == TW_FINEST_LEVEL ||
                        length_of_rivers(&level, request.window, index) > 0);
            tw_job_end(&job, NULL);
        }
    }
}

typedef struct {
    tw_vec at, way;
    uint32_t reach;
} stretch;

/* Of 120 m stretches of stream, the share whose nearest on another reach runs within 10 degrees. */
static double share_parallel(tw_job *job, const tw_network *network)
{
    TW_LIST(stretch) all = {0};
    const tw_point *start = network->points.items;
    for (const tw_point *p = start; p < network->points.items + network->points.count; p++) {
        start = p->reach == start->reach ? start : p;
        if (tw_distance(start->at, p->at) < 120)
            continue;
        assert_true(TW_PUSH(job, &all,
                            (stretch){tw_lerp(start->at, p->at, 0.5),
                                      tw_unit(tw_sub(p->at, start->at)), p->reach}));
        start = p;
    }
    size_t pairs = 0;
    size_t parallel = 0;
    for (const stretch *a = all.items; a < all.items + all.count; a++) {
        const stretch *nearest = NULL;
        for (const stretch *b = all.items; b < all.items + all.count; b++) {
            tw_vec offset = tw_sub(b->at, a->at);
            bool is_beside = b->reach != a->reach &&
                             fabs(tw_cross(a->way, offset)) > fabs(tw_dot(a->way, offset));
            nearest = is_beside && (!nearest || tw_length(offset) < tw_distance(nearest->at, a->at))
                          ? b
                          : nearest;
        }
        pairs += nearest != NULL;
        parallel += nearest && tw_dot(a->way, nearest->way) > cos(10 * TW_RADIANS_PER_DEGREE);
    }
    assert_true(pairs > 100);
    return (double)parallel / (double)pairs;
}

/* The same flank with every level's relief, and no river's work. */
static double untouched(const void *context, tw_vec at)
{
    const tw_drainage_request *request = context;
    uint32_t seed = tw_hash(request->seed, 0);
    at = tw_add(at, tw_box_middle(request->window));
    tw_crust crust = tw_crust_at(seed, at);
    for (int level = 1; level <= request->level; level++)
        crust.height_m +=
            tw_level_amplitude_m(level, crust.ruggedness) * tw_level_noise(seed, level, at);
    return crust.height_m;
}

TEST(streams_on_a_flank_are_half_as_parallel_as_steepest_descent_makes_them)
{
    double ours = 0;
    double plain = 0;
    for (uint32_t seed = 0; seed < SEEDS(3); seed++) {
        tw_job job = tw_job_begin(NULL);
        window w = make(&job, request_round(seed, 4, find_country(seed, true), 160));
        ours += share_parallel(&job, &w.land.network);
        tw_terrain_fill(&w.land.terrain, untouched, &w.request, 2);
        tw_trace_rules rules = TW_TRACE_RULES;
        rules.stream_area_km2 = TW_LEAST_WET_M2 / 1e6;
        rules.stream_cells = 2;
        rules.lake_area_ha = 1e9;
        tw_scene descent = trace_terrain(&job, &w.land.terrain, &rules, 2);
        plain += share_parallel(&job, &descent.network);
        tw_job_end(&job, NULL);
    }
    printf("parallel: %.3f, beside %.3f\n", ours / SEEDS(3), plain / SEEDS(3));
    assert_true(ours < plain / 2);
}

TEST(lowland_streams_merge_and_dry_gentle_country_has_the_same_valleys)
{
    for (uint32_t seed = 0; seed < SEEDS(1); seed++) {
        tw_job job = tw_job_begin(NULL);
        tw_drainage_request request = request_round(seed, 5, find_country(seed, false), 256);
        window wet = make(&job, request);
        request.rain = 0.1;
        window dry = make(&job, request);
        const tw_network *network = &dry.land.network;
        assert_true((double)network->links.count > 0.75 * (double)network->reaches.count &&
                    network->reaches.count > 100);
        assert_memory_equal(wet.land.terrain.heights, dry.land.terrain.heights,
                            tw_terrain_count(&dry.land.terrain) * sizeof(float));
        assert_int_equal(wet.land.network.points.count, network->points.count);
        for (size_t i = 0; i < network->points.count; i++)
            assert_near(network->points.items[i].width_m / wet.land.network.points.items[i].width_m,
                        sqrt(0.1), 0.01);

        /* Ground that valleys have shaped drains: it has none of the hollows that noise leaves. */
        tw_routing routing = route_terrain(&job, &dry.land.terrain, NULL, 2);
        size_t shaped = 0;
        for (uint32_t cell = 0; cell < routing.count; cell++) {
            uint32_t end = cell;
            while (tw_flows_on(&routing, end) && routing.filled[end] == routing.heights[end] &&
                   routing.catchments_m2[end] < TW_LEAST_WET_M2)
                end = tw_downstream(&routing, end);
            shaped += routing.catchments_m2[end] >= TW_LEAST_WET_M2 &&
                      routing.heights[cell] > routing.heights[end] + 0.5;
        }
        assert_that((double)shaped > 0.6 * (double)routing.count, "seed %u: only %.2f is shaped",
                    seed, (double)shaped / (double)routing.count);
        tw_job_end(&job, NULL);
    }
}

static const tw_lake *nearest_lake(const tw_network *network, tw_vec at)
{
    const tw_vec *shore = network->shores.points.items;
    uint32_t nearest = 0;
    for (uint32_t i = 0; i < network->shores.points.count; i++)
        nearest = tw_distance(shore[i], at) < tw_distance(shore[nearest], at) ? i : nearest;
    return &network->lakes
                .items[tw_rings_find(&network->shores, nearest) - network->shores.rings.items];
}

/* A dry tile beside a wet one is no lower than the surface of the water nearest to it. */
static size_t assert_contained(const tw_area *area, const tw_terrain *terrain)
{
    size_t banks = 0;
    for (size_t tile = 0; tile < tw_terrain_count(terrain); tile++) {
        tw_vec at = tw_terrain_place(terrain, tile);
        tw_nearest nearest = tw_area_nearest(area, tw_area_tile_at(area, at), at);
        if (nearest.bank_m <= 0 || nearest.bank_m > terrain->grid.texel_m)
            continue;
        const tw_point *a = nearest.segment;
        double surface_m = nearest.kind == TW_LAKE
                               ? nearest_lake(&area->network, at)->level_m
                               : tw_mix(a[0].height_m, a[1].height_m, nearest.along) - 0.3;
        banks++;
        assert_that(terrain->heights[tile] >= surface_m - 1e-3,
                    "the ground at %.0f,%.0f is %.2f m too low", at.x, at.y,
                    surface_m - terrain->heights[tile]);
    }
    return banks;
}

TEST(the_ground_holds_its_water_and_falls_are_real)
{
    size_t falls = 0;
    for (uint32_t seed = 0; seed < SEEDS(2); seed++) {
        tw_job job = tw_job_begin(NULL);
        tw_vec middle = seed % 2 ? find_lake(&job, seed, 1).at : find_country(seed, true);
        window w = make(&job, request_round(seed, TW_FINEST_LEVEL, middle, 320));
        tw_bytes bytes = bake_land(&job, &w.land, 2);
        tw_area *area = tw_area_open_memory(bytes.data, bytes.size, NULL, NULL);

        assert_true(assert_contained(area, &w.land.terrain) > 500);
        tw_fall_info fall = {.size = sizeof fall};
        for (size_t i = 0; tw_area_fall(area, i, &fall); i++, falls++) {
            double drop_m = tw_uncarved_height_at(area, fall.lip[0], fall.lip[1]) -
                            tw_uncarved_height_at(area, fall.foot[0], fall.foot[1]);
            assert_that(!(drop_m < fall.drop_m / 2), "seed %u: a fall of %.1f m on %.1f m", seed,
                        fall.drop_m, drop_m);
        }
        audit found = audit_area(area, 4);
        assert_sound(tw_format(&job, "seed %u", seed), &found);

        tw_area_close(area);
        tw_job_end(&job, NULL);
    }
    assert_true(falls > 0);
}

static int by_place(const void *a, const void *b)
{
    return memcmp(a, b, offsetof(tw_point, flow_x_mps));
}

/* In the world's metres, and in an order that no window sways. */
static tw_point *points_within(tw_job *job, const window *w, tw_box box, size_t *count)
{
    tw_point *points = TW_NEW(job, tw_point, w->land.network.points.count);
    *count = 0;
    for (size_t i = 0; i < w->land.network.points.count; i++) {
        points[*count] = w->land.network.points.items[i];
        points[*count].at = tw_add(points[*count].at, tw_box_middle(w->request.window));
        *count += tw_box_holds(box, points[*count].at);
    }
    qsort(points, *count, sizeof *points, by_place);
    return points;
}

static void assert_same_where_they_overlap(tw_job *job, const window *a, const window *b)
{
    tw_box both = tw_box_overlap(a->request.window, b->request.window);
    tw_vec shift = tw_sub(tw_box_middle(a->request.window), tw_box_middle(b->request.window));
    size_t shared = 0;
    for (size_t tile = 0; tile < tw_terrain_count(&a->land.terrain); tile++) {
        tw_vec at = tw_terrain_place(&a->land.terrain, tile);
        if (!tw_box_holds(both, tw_add(at, tw_box_middle(a->request.window))))
            continue;
        shared++;
        assert_near(a->land.terrain.heights[tile],
                    b->land.terrain.heights[tile_at(&b->land.grid, tw_add(at, shift))], 0);
    }
    size_t counts[2];
    const tw_point *first = points_within(job, a, both, &counts[0]);
    const tw_point *second = points_within(job, b, both, &counts[1]);
    assert_true(shared > 1000 && counts[0] > 0);
    assert_int_equal(counts[0], counts[1]);
    for (size_t i = 0; i < counts[0]; i++)
        assert_int_equal(by_place(&first[i], &second[i]), 0);
}

TEST(overlapping_windows_are_exactly_the_same)
{
    for (uint32_t seed = 0; seed < SEEDS(3); seed++) {
        tw_job job = tw_job_begin(NULL);
        int level = seed % 3 == 2 ? (int)seed / 3 % TW_FINEST_LEVEL : TW_FINEST_LEVEL;
        tw_vec middle = seed % 3 ? (tw_vec){4e6 * seed, -4e6} : find_lake(&job, seed, 1).outlet;
        window a = make(&job, request_round(seed, level, middle, 256));
        tw_vec shift = tw_scale((tw_vec){131, -77}, tw_level_spacing_m(level));
        tw_drainage_request other = request_round(seed, level, tw_add(middle, shift), 330);
        other.threads = 3;
        window b = make(&job, other);
        assert_same_where_they_overlap(&job, &a, &b);
        tw_job_end(&job, NULL);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_bed_rises_at_any_level),
        cmocka_unit_test(a_lake_overflows_at_the_lowest_point_of_its_rim),
        cmocka_unit_test(
            a_wide_lake_lasts_to_the_finest_level_and_drains_where_its_sill_is_breached),
        cmocka_unit_test(each_level_keeps_its_parents_lines_and_bends_them),
        cmocka_unit_test(streams_on_a_flank_are_half_as_parallel_as_steepest_descent_makes_them),
        cmocka_unit_test(lowland_streams_merge_and_dry_gentle_country_has_the_same_valleys),
        cmocka_unit_test(the_ground_holds_its_water_and_falls_are_real),
        cmocka_unit_test(overlapping_windows_are_exactly_the_same),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
