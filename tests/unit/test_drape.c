/* Draping on random ground: the network stays sound, and its water sits in the carved ground. */
#include "sources/drape/drape.h"
#include "support/areas.h"
#include "support/audit.h"
#include "support/networks.h"
#include "support/terrains.h"

#include <stdlib.h>

/* Anywhere, whatever the ground and the rivers do there. */
static void add_lake(tw_job *job, tw_network *network, uint32_t seed)
{
    dice d = {seed};
    tw_vec middle = {roll(&d, -600, 600), roll(&d, -600, 600)};
    double radius_m = roll(&d, 60, 300);
    for (int i = 0; i < 12; i++) {
        tw_vec out = {cos(i * M_PI / 6), sin(i * M_PI / 6)};
        assert_true(TW_PUSH(job, &network->shores.points, tw_add(middle, tw_scale(out, radius_m))));
    }
    assert_true(tw_rings_close(job, &network->shores, TW_LAKE));
}

/* The rivers of one terrain are poor lines for any other. */
static tw_scene drape_strangers(tw_job *job, terrain_sort sort, uint32_t seed, double corridor_m)
{
    tw_grid grid = {64, 64, 30};
    tw_terrain own = random_terrain(job, MOUNTAINS, seed + 1000, grid);
    tw_trace_rules rules = TW_TRACE_RULES;
    rules.lake_area_ha = 1e6;
    rules.stream_cells = 150;
    rules.step_m = 20;
    tw_scene land = trace_terrain(job, &own, &rules, 1);
    land.terrain = random_terrain(job, sort, seed, grid);
    add_lake(job, &land.network, seed);
    double drawn_m = 0;
    for (size_t i = 0; i < land.network.reaches.count; i++) {
        const tw_reach *reach = &land.network.reaches.items[i];
        drawn_m += tw_points_length_m(&land.network.points.items[reach->first], reach->count);
    }
    tw_draped draped;
    assert_ok(tw_network_drape(job, &land.network, &land.terrain, tw_grid_box(&grid), corridor_m,
                               &draped) &&
                  tw_network_check(job, &land.network, "draped"),
              job->error);
    assert_that(draped.length_m > tw_max(drawn_m / 2, 1000),
                "seed %u: %.0f m of rivers became %.0f m", seed, drawn_m, draped.length_m);
    assert_true(draped.moved.most_m <= 2 * corridor_m);
    return land;
}

TEST(any_lines_on_any_ground_stay_joined_and_run_downhill)
{
    static const double corridors_m[] = {0, 25, 100, 400, 2000};
    for (uint32_t seed = 0; seed < case_count(30, 3000); seed++) {
        tw_job job = tw_job_begin(NULL);
        drape_strangers(&job, seed % TERRAIN_SORTS, seed, corridors_m[seed % 5]);
        tw_job_end(&job, NULL);
    }
}

/* Each of these has a hollow to which both ends of a long river could move. */
TEST(no_river_shrinks_into_a_hollow)
{
    static const uint32_t seeds[] = {264, 349, 1494};
    for (size_t i = 0; i < TW_COUNT(seeds); i++) {
        tw_job job = tw_job_begin(NULL);
        drape_strangers(&job, seeds[i] % TERRAIN_SORTS, seeds[i], 2000);
        tw_job_end(&job, NULL);
    }
}

static void assert_sits_in_ground(const char *name, tw_area *area, size_t places)
{
    audit found = audit_area(area, places);
    size_t faults = audit_faults(&found);
    if (faults > 0)
        print_audit(name, &found);
    tw_area_close(area);
    assert_true(found.pokes.tried > 100);
    assert_int_equal(faults, 0);
}

static void assert_strangers_sit_in_ground(uint32_t seed)
{
    tw_job job = tw_job_begin(NULL);
    tw_scene land = drape_strangers(&job, seed % TERRAIN_SORTS, seed, 300);
    assert_sits_in_ground("draped", open_bytes(bake_land(&job, &land, 1)), 6);
    tw_job_end(&job, NULL);
}

TEST(draped_rivers_sit_in_the_carved_ground)
{
    for (uint32_t seed = 0; seed < case_count(3, 300); seed++)
        assert_strangers_sit_in_ground(seed);
}

TEST(rivers_that_double_back_under_a_cliff_sit_in_it_too)
{
    assert_strangers_sit_in_ground(65);
    assert_strangers_sit_in_ground(390);
}

TEST(the_rhine_sits_in_the_carved_ground)
{
    tw_job job = tw_job_begin(NULL);
    tw_heightmap map = {.size = sizeof map, .path = real_data(&job, "elevation/rhine_elv0.tif")};
    tw_bake_options options = tw_bake_defaults();
    options.rivers = real_data(&job, "riveratlas/north_europe.zip");
    options.heightmap = &map;
    options.center_lat = 50.7;
    options.center_lon = 7.2;
    options.resolution = 256;
    tw_error error;
    tw_baked *baked = tw_bake(&options, &error);
    assert_ok(baked, error);
    tw_baked_info info = {.size = sizeof info};
    tw_baked_describe(baked, &info);
    assert_sits_in_ground("Rhine", open_bytes((tw_bytes){info.bytes, info.byte_count}),
                          case_count(20, 200));
    tw_baked_free(baked);
    tw_job_end(&job, NULL);
}

static void *allocate_little(void *user, size_t bytes)
{
    (void)user;
    return bytes < 4 << 20 ? malloc(bytes) : NULL;
}

static void release(void *user, void *block)
{
    (void)user;
    free(block);
}

/* A corridor beside all 400 km would have 500,000 squares, of 60 bytes each. */
TEST(a_river_costs_little_where_it_runs_far_past_the_heights)
{
    tw_job job =
        tw_job_begin(&(tw_allocator){sizeof(tw_allocator), allocate_little, release, NULL});
    tw_grid grid = {64, 64, 50};
    tw_terrain terrain = random_terrain(&job, MOUNTAINS, 1, grid);
    tw_network network = {0};
    add_straight_river(&job, &network, (tw_vec){-200e3, 0}, (tw_vec){200e3, 0}, 30);
    tw_draped draped;
    assert_ok(tw_network_drape(&job, &network, &terrain, tw_grid_box(&grid), 2000, &draped) &&
                  tw_network_check(&job, &network, "draped"),
              job.error);
    assert_true(draped.moved.most_m > 100);
    tw_job_end(&job, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_lines_on_any_ground_stay_joined_and_run_downhill),
        cmocka_unit_test(no_river_shrinks_into_a_hollow),
        cmocka_unit_test(draped_rivers_sit_in_the_carved_ground),
        cmocka_unit_test(rivers_that_double_back_under_a_cliff_sit_in_it_too),
        cmocka_unit_test(the_rhine_sits_in_the_carved_ground),
        cmocka_unit_test(a_river_costs_little_where_it_runs_far_past_the_heights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
