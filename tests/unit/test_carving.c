/* Each rule of the carving, on rivers simple enough to work out by hand. */
#include "support/audit.h"
#include "support/channels.h"
#include "support/terrains.h"

/* A level river at height 100 runs east along y = 0. North of it is a hill, and south a hollow. */
static double hill_and_hollow(double x, double y)
{
    (void)x;
    return y > 0 ? 160 : 40;
}

static double at_100(double x, double y)
{
    (void)x, (void)y;
    return 100;
}

static carved straight_river(double width_m, double depth_m, const tw_carving *carving)
{
    tw_job job = tw_job_begin(NULL);
    tw_scene land = plain_land(&job, hill_and_hollow);
    /* So that the terrain is plainly above the cut, or below the levee, right up to the banks. */
    for (uint32_t column = 0; column < 128; column++) {
        *height_of(&land.terrain, column, 63) = 400;
        *height_of(&land.terrain, column, 64) = -200;
    }
    DRAW_REACH(&job, &land, {-500, 0, 100, width_m, depth_m}, {0, 0, 100, width_m, depth_m},
               {500, 0, 100, width_m, depth_m});
    return carve(&job, &land, carving);
}

TEST(the_bed_and_the_bank_follow_the_table)
{
    carved c = straight_river(4, 0.5, NULL);
    const double surface_m = 99.7;
    const double top_y = 2 + 0.8 + 1.2 * 0.5;
    for (int x = -300; x <= 300; x += 75) {
        tw_levels levels = {.size = sizeof levels};
        tw_levels_at(c.ground, x, 0, &levels);
        assert_near(levels.level_m, surface_m, 1e-4);
        assert_near(levels.ground_m, surface_m - 0.5, 1e-4);
        assert_near(levels.depth_m, 0.5, 1e-4);
        assert_near(tw_height_at(c.ground, x, 2), surface_m, 1e-4);
        assert_near(tw_height_at(c.ground, x, top_y), surface_m + 0.35, 1e-3);
        assert_near(tw_height_at(c.ground, x, -top_y), surface_m + 0.35, 1e-3);
        assert_near(tw_height_at(c.ground, x, top_y + 10), surface_m + 0.35 + 6, 0.05);
        assert_near(tw_height_at(c.ground, x, -top_y - 10), surface_m + 0.35 - 5, 0.05);
        tw_levels_at(c.ground, x, 2.01, &levels);
        assert_true(isnan(levels.level_m) && levels.depth_m == 0);
    }
    close_carved(&c);
}

static bool is_carved(const carved *c, double y)
{
    return tw_height_at(c->ground, 30, y) != tw_uncarved_height_at(c->area, 30, y);
}

TEST(it_reaches_26_m_and_more_for_a_wider_river)
{
    carved creek = straight_river(1, 0.1, NULL);
    carved river = straight_river(40, 3, NULL);
    assert_true(is_carved(&creek, 24) && is_carved(&creek, -24));
    assert_false(is_carved(&creek, 26) || is_carved(&creek, -26));
    assert_true(is_carved(&river, 20 + 4.4 + 26));
    assert_false(is_carved(&river, 80));
    close_carved(&creek);
    close_carved(&river);
}

TEST(each_number_is_a_setting)
{
    tw_carving carving;
    tw_carving_init(&carving, sizeof carving);
    carving.surface_drop_m = 1;
    carving.freeboard_m = 2;
    carving.bank_m = 3;
    carving.bank_per_depth = 0;
    carving.cut_slope = 1;
    carving.levee_slope = 0.1;
    carving.reach_m = 50;
    carved c = straight_river(4, 0.5, &carving);
    assert_near(tw_height_at(c.ground, 7, 0), 98.5, 1e-4);
    assert_near(tw_height_at(c.ground, 7, 25), 99 + 2 + 20, 0.05);
    assert_near(tw_height_at(c.ground, 7, -25), 99 + 2 - 2, 0.05);
    tw_error error;
    carving.spacing_m = NAN;
    assert_null(tw_ground_open(c.area, &carving, &error));
    assert_error(error, TW_ERROR_ARGUMENT, "spacing_m");
    close_carved(&c);
}

TEST(a_lake_is_level_and_its_inflow_meets_it)
{
    tw_job job = tw_job_begin(NULL);
    tw_scene land = plain_land(&job, at_100);
    DRAW_REACH(&job, &land, {-400, 0, 104, 3, 0.4}, {-40, 0, 99, 3, 0.4}, {5, 0, 99, 3, 0.4});
    end_in_lake(&job, &land, 0, (tw_box){{0, -200}, {400, 200}}, 99);
    carved c = carve(&job, &land, NULL);
    tw_levels levels = {.size = sizeof levels};
    double before_m = INFINITY;
    for (int x = -390; x < 400; x++) {
        tw_levels_at(c.ground, x, 0, &levels);
        assert_true(levels.level_m <= before_m && levels.depth_m > 0);
        before_m = levels.level_m;
        if (x >= -30)
            assert_near(levels.level_m, 99, 0.021);
    }
    tw_levels_at(c.ground, 200, 100, &levels);
    assert_near(levels.level_m, 99, 0);
    assert_near(levels.depth_m, 2, 1e-6);
    assert_near(tw_height_at(c.ground, 200, 202), 99.35, 1e-3);
    close_carved(&c);
}

TEST(the_water_is_where_the_queries_say_and_the_ground_has_no_steps)
{
    tw_job job = tw_job_begin(NULL);
    tw_terrain terrain = random_terrain(&job, ISLAND, 3, (tw_grid){96, 96, 10});
    tw_area *area = trace_area(&terrain, NULL);
    tw_ground *ground = tw_ground_open(area, NULL, NULL);
    dice d = {5};
    size_t wet = 0;
    for (int i = 0; i < 40000; i++) {
        tw_vec p = {roll(&d, -470, 470), roll(&d, -470, 470)};
        tw_levels levels = {.size = sizeof levels};
        tw_levels_at(ground, p.x, p.y, &levels);
        assert_int_equal(levels.depth_m > 0, tw_is_water(area, p.x, p.y));
        assert_near(tw_height_at(ground, p.x + 0.01, p.y + 0.01), levels.ground_m, 0.1);
        wet += levels.depth_m > 0;
    }
    assert_in_range(wet, 4000, 36000);
    assert_true(isnan(tw_height_at(ground, 481, 0)) && isnan(tw_height_at(ground, NAN, 0)));
    tw_ground_close(ground);
    tw_area_close(area);
    tw_job_end(&job, NULL);
}

TEST(an_area_with_no_heights_has_no_ground)
{
    tw_job job = tw_job_begin(NULL);
    tw_scene land = plain_land(&job, at_100);
    land.terrain.heights = NULL;
    tw_bytes bytes = bake_land(&job, &land, 1);
    tw_area *area = tw_area_open_memory(bytes.data, bytes.size, NULL, NULL);
    tw_error error;
    assert_null(tw_ground_open(area, NULL, &error));
    assert_error(error, TW_ERROR_NO_DATA, "no heights");
    assert_true(isnan(tw_uncarved_height_at(area, 0, 0)));
    tw_area_close(area);
    tw_job_end(&job, NULL);
}

TEST(water_sits_in_random_ground)
{
    for (uint32_t i = 0; i < case_count(2 * TERRAIN_SORTS, 20 * TERRAIN_SORTS); i++) {
        tw_job job = tw_job_begin(NULL);
        tw_terrain terrain = random_terrain(&job, i / 2 % TERRAIN_SORTS, i, (tw_grid){96, 96, 10});
        tw_trace_rules rules = TW_TRACE_RULES;
        rules.stream_area_km2 = 0.01;
        rules.area_scale = i % 2 ? 600 : 1;
        tw_area *area = trace_area(&terrain, &rules);
        audit found = audit_area(area, case_count(4, 20));
        assert_sound(tw_format(&job, "map %u", i), &found);
        tw_area_close(area);
        tw_job_end(&job, NULL);
    }
}

static double at_210(double x, double y)
{
    (void)x, (void)y;
    return 210;
}

/* A creek doubles back, and a fall crosses its first arm to land in the second. */
TEST(an_edge_turns_down_where_a_narrow_fall_lands_beside_it)
{
    tw_job job = tw_job_begin(NULL);
    tw_scene land = plain_land(&job, at_210);
    DRAW_REACH(&job, &land, {418.603, 172.957, 203.032, 0.8, 0.112},
               {438.61, 153.273, 202.19, 0.8, 0.115}, {466.119, 128.668, 202.19, 0.8, 0.115},
               {453.344, 146.25, 202.19, 0.8, 0.144});
    DRAW_REACH(&job, &land, {438.531, 127.51, 249.91, 0.8, 0.155},
               {453.344, 146.25, 202.19, 0.8, 0.155});
    DRAW_REACH(&job, &land, {453.344, 146.25, 202.19, 0.859, 0.182},
               {464.667, 165, 202.173, 0.859, 0.182});
    join_reaches(&job, &land, 0, 2);
    join_reaches(&job, &land, 1, 2);
    carved c = carve(&job, &land, NULL);
    audit found = {0};
    audit_square(c.area, c.ground, (tw_vec){453, 146}, &found);
    assert_sound("a fall across a creek", &found);
    close_carved(&c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bed_and_the_bank_follow_the_table),
        cmocka_unit_test(it_reaches_26_m_and_more_for_a_wider_river),
        cmocka_unit_test(each_number_is_a_setting),
        cmocka_unit_test(a_lake_is_level_and_its_inflow_meets_it),
        cmocka_unit_test(the_water_is_where_the_queries_say_and_the_ground_has_no_steps),
        cmocka_unit_test(an_area_with_no_heights_has_no_ground),
        cmocka_unit_test(water_sits_in_random_ground),
        cmocka_unit_test(an_edge_turns_down_where_a_narrow_fall_lands_beside_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
