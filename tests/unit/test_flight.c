/* Flying, landing and touring over Bangkok, with nothing drawn. */
#include "app/fly/pilot.h"
#include "support/areas.h"

static const double FRAME_S = 0.05;

static tw_job job;
static tw_area *bangkok;
static tw_tour tour;

static int set_up(void **state __attribute__((unused)))
{
    job = tw_job_begin(NULL);
    bangkok = open_bangkok();
    return !tw_tour_plan(&job, bangkok, &tour);
}

static int tear_down(void **state __attribute__((unused)))
{
    tw_area_close(bangkok);
    return !tw_job_end(&job, NULL);
}

static tw_pilot pilot_at(tw_vec at, double altitude_m)
{
    return tw_pilot_of(bangkok, &tour, &(tw_shot){.camera = {at, altitude_m, 0, -30}});
}

static void hold(tw_pilot *pilot, tw_controls controls, double seconds)
{
    for (long i = lround(seconds / FRAME_S); i > 0; i--)
        tw_pilot_step(pilot, &(tw_user_input){.controls = controls}, FRAME_S);
}

static void press(tw_pilot *pilot, tw_action action)
{
    tw_pilot_step(pilot, &(tw_user_input){.actions = 1U << action}, FRAME_S);
}

static tw_water water_under(tw_vec at)
{
    tw_water water = {.size = sizeof water};
    tw_water_at(bangkok, at.x, at.y, &water);
    return water;
}

/* That far inland from the Chao Phraya's bank in the city; in the river, if it is negative. */
static tw_vec by_the_river(double inland_m)
{
    tw_vec at = place_of(bangkok, 13.73, 100.51);
    for (int i = 0; i < 4; i++) {
        tw_water water = water_under(at);
        double move_m = water.bank_m < 0 ? inland_m - water.bank_m : water.bank_m - inland_m;
        at = tw_add(at, tw_scale((tw_vec){water.bank_x, water.bank_y}, move_m));
    }
    assert_near(water_under(at).bank_m, inland_m, 1);
    assert_true(water_under(at).discharge_m3s > 500);
    return at;
}

static tw_pilot try_to_land(tw_vec at)
{
    tw_pilot pilot = pilot_at(at, 500);
    press(&pilot, TW_ACTION_LAND);
    hold(&pilot, (tw_controls){0}, 10);
    return pilot;
}

static void assert_refused(tw_vec at, const char *notice)
{
    tw_pilot pilot = try_to_land(at);
    assert_int_equal(pilot.flight.state, TW_FLYING);
    assert_near(pilot.flight.camera.altitude_m, 500, 0);
    assert_string_equal(pilot.notice, notice);
}

TEST(landing_is_refused_on_water_and_at_its_very_edge)
{
    assert_refused(by_the_river(-100), "Can't land on the river");
    assert_refused(by_the_river(3), "Can't land on the river");
    assert_refused(place_of(bangkok, 13.2, 100.6), "Can't land on the sea");
    assert_refused((tw_vec){101e3, 0}, "Can't land outside the area");
}

TEST(the_craft_lands_beside_the_river_stays_there_and_takes_off)
{
    tw_vec spot = by_the_river(15);
    tw_pilot pilot = try_to_land(spot);
    hold(&pilot, (tw_controls){.forward = 1}, 1);
    assert_int_equal(pilot.flight.state, TW_LANDED);
    assert_near(pilot.flight.camera.altitude_m, TW_LANDED_M, 0);
    assert_true(tw_equal(pilot.flight.camera.at, spot));
    hold(&pilot, (tw_controls){.upward = 1}, 2);
    assert_true(pilot.flight.state == TW_FLYING && pilot.flight.camera.altitude_m > 20);
}

TEST(sinking_lands_on_land_and_hovers_over_water)
{
    tw_pilot dry = pilot_at(by_the_river(15), 100);
    tw_pilot wet = pilot_at(by_the_river(-100), 100);
    hold(&dry, (tw_controls){.upward = -1}, 20);
    hold(&wet, (tw_controls){.upward = -1}, 20);
    assert_int_equal(dry.flight.state, TW_LANDED);
    assert_true(wet.flight.state == TW_FLYING && wet.flight.camera.altitude_m > 2 * TW_LANDED_M);
    assert_string_equal(wet.notice, "Can't land on the river");
}

static tw_vec flown(double altitude_m, tw_controls controls)
{
    tw_pilot pilot = pilot_at((tw_vec){0, 0}, altitude_m);
    hold(&pilot, controls, 2);
    return pilot.flight.camera.at;
}

TEST(speed_scales_with_height)
{
    double low_m = flown(100, (tw_controls){.forward = 1}).y;
    assert_true(low_m > 50);
    assert_near(flown(10e3, (tw_controls){.forward = 1}).y, 100 * low_m, 1e-6);
    assert_near(flown(100, (tw_controls){.rightward = 1}).x, low_m, 1e-6);
    assert_true(flown(100, (tw_controls){.forward = 1, .fast = true}).y > 2 * low_m);
}

TEST(the_craft_banks_into_a_turn_but_not_when_it_hovers)
{
    for (int turn = -1; turn <= 1; turn += 2) {
        tw_pilot pilot = pilot_at((tw_vec){0, 0}, 100);
        hold(&pilot, (tw_controls){.turn = turn}, 2);
        assert_true(pilot.roll_deg == 0 && pilot.rested_s == 0);
        hold(&pilot, (tw_controls){.forward = 1, .turn = turn}, 3);
        assert_near(pilot.roll_deg, 24 * turn, 1);
        hold(&pilot, (tw_controls){.forward = 1}, 4);
        assert_near(pilot.roll_deg, 0, 0.1);
        assert_near(pilot.speed_mps, 90, 0.1); /* 0.9 heights a second */
        hold(&pilot, (tw_controls){0}, 3);
        assert_true(pilot.rested_s > 1 && pilot.speed_mps < 0.01);
    }
}

TEST(banking_to_the_right_lifts_the_right_of_the_horizon)
{
    tw_lens lens = tw_lens_of(&(tw_camera){{0, 0}, 10, 0, 0}, 200, 100);
    tw_lens_zoom(&lens, 90);
    tw_lens_roll(&lens, 30);
    tw_vec seen = tw_lens_project(&lens, (tw_vec){100, 100}, 10);
    assert_near(seen.x, 100 + 50 * sqrt(3) / 2, 0.01);
    assert_near(seen.y, 50 - 25, 0.01);
}

TEST(the_craft_stays_near_the_area)
{
    tw_pilot pilot = pilot_at((tw_vec){0, 0}, 1000);
    hold(&pilot, (tw_controls){.forward = 1, .upward = 1, .tilt = 1, .fast = true}, 60);
    assert_near(pilot.flight.camera.altitude_m, TW_CEILING_M, 0);
    assert_near(pilot.flight.camera.pitch_deg, 90, 0);
    assert_in_range(pilot.flight.camera.at.y, 100e3, 200e3);
}

TEST(the_tour_follows_the_chao_phraya_to_the_sea)
{
    tw_pilot pilot = pilot_at((tw_vec){0, 0}, 1000);
    press(&pilot, TW_ACTION_TOUR);
    assert_true(pilot.flight.camera.at.y > place_of(bangkok, 13.65, 100.5).y);
    while (pilot.tour_s >= 0) {
        tw_vec before = pilot.flight.camera.at;
        hold(&pilot, (tw_controls){0}, FRAME_S);
        assert_true(water_under(pilot.flight.camera.at).discharge_m3s > 500);
        assert_true(tw_distance(pilot.flight.camera.at, before) < 1000 * FRAME_S);
    }
    const tw_camera *last = &pilot.flight.camera;
    tw_vec ahead = tw_add(last->at, tw_scale(tw_heading_vector(last->heading_deg), 3000));
    assert_int_equal(water_under(ahead).kind, TW_SEA);
}

TEST(any_control_takes_over_from_the_tour)
{
    tw_pilot pilot = pilot_at((tw_vec){0, 0}, 1000);
    press(&pilot, TW_ACTION_TOUR);
    hold(&pilot, (tw_controls){.turn = 1}, FRAME_S);
    tw_vec at = pilot.flight.camera.at;
    hold(&pilot, (tw_controls){0}, 5);
    assert_true(tw_equal(pilot.flight.camera.at, at));
}

static tw_tour tour_of(const tw_network *network)
{
    tw_area *area = bake_area(network, &(tw_grid){200, 200, 50}, TW_BACKEND_CPU);
    tw_tour planned;
    assert_ok(tw_tour_plan(&job, area, &planned), job.error);
    tw_area_close(area);
    return planned;
}

TEST(the_tour_takes_the_larger_branch_of_the_larger_river)
{
    tw_network n = {0};
    add_straight_river(&job, &n, (tw_vec){-4000, 4000}, (tw_vec){-4000, -4000}, 250);
    uint32_t lesser = add_straight_river(&job, &n, (tw_vec){-2000, 3000}, (tw_vec){0, 0}, 100);
    uint32_t greater = add_straight_river(&job, &n, (tw_vec){2000, 3000}, (tw_vec){0, 0}, 200);
    uint32_t stem = add_straight_river(&job, &n, (tw_vec){0, 0}, (tw_vec){0, -4000}, 300);
    join_rivers(&job, &n, lesser, stem);
    join_rivers(&job, &n, greater, stem);
    tw_tour planned = tour_of(&n);
    assert_near(tw_distance(tw_tour_camera(&planned, 0).at, (tw_vec){2000, 3000}), 0, 500);
    assert_near(tw_distance(tw_tour_camera(&planned, TW_TOUR_S).at, (tw_vec){0, -4000}), 0, 500);
}

TEST(with_no_river_the_tour_crosses_the_middle)
{
    tw_tour planned = tour_of(&(tw_network){0});
    assert_near(tw_length(tw_tour_camera(&planned, TW_TOUR_S / 2).at), 0, 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(landing_is_refused_on_water_and_at_its_very_edge),
        cmocka_unit_test(the_craft_lands_beside_the_river_stays_there_and_takes_off),
        cmocka_unit_test(sinking_lands_on_land_and_hovers_over_water),
        cmocka_unit_test(speed_scales_with_height),
        cmocka_unit_test(the_craft_banks_into_a_turn_but_not_when_it_hovers),
        cmocka_unit_test(banking_to_the_right_lifts_the_right_of_the_horizon),
        cmocka_unit_test(the_craft_stays_near_the_area),
        cmocka_unit_test(the_tour_follows_the_chao_phraya_to_the_sea),
        cmocka_unit_test(any_control_takes_over_from_the_tour),
        cmocka_unit_test(the_tour_takes_the_larger_branch_of_the_larger_river),
        cmocka_unit_test(with_no_river_the_tour_crosses_the_middle),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
