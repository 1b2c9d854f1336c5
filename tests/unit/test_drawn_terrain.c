/* Pictures of a valley with a cliff across it, and moving about in it. */
#include "app/fly/pilot.h"
#include "render/water/sheets.h"
#include "runtime/area/area.h"
#include "support/photos.h"
#include "support/terrains.h"
#include "support/things.h"

static const double FRAME_S = 0.05, CLIFF_M = 60;

static stage *valley;
static tw_area_view hills;
static tw_tour tour;
static tw_fall_info fall = {.size = sizeof fall};

/* It runs south for 1.6 km, drops at the middle, and has a lake below that. */
static tw_area *make_valley(void)
{
    tw_job job = tw_job_begin(NULL);
    tw_terrain terrain = level_terrain(&job, (tw_grid){41, 160, 10}, 0);
    for (uint32_t row = 0; row < 160; row++)
        for (uint32_t column = 0; column < 41; column++) {
            double aside = fabs(column - 20.0);
            double basin_m = 12 * tw_smoothstep(10, 5, hypot(aside, row - 125.0));
            *height_of(&terrain, column, row) =
                (float)(300 - 0.3 * row + 2 * aside + (row < 80 ? CLIFF_M : 0) - basin_m);
        }
    tw_trace_rules rules = TW_TRACE_RULES;
    rules.area_scale = 150;
    tw_area *area = trace_area(&terrain, &rules);
    tw_job_end(&job, NULL);
    return area;
}

static int set_up(void **state __attribute__((unused)))
{
    valley = open_stage(make_valley());
    hills.area = valley->area;
    bool ok = tw_area_view_open(&valley->job, 0, &hills) &&
              tw_tour_plan(&valley->job, valley->area, &tour) &&
              tw_area_fall(valley->area, 0, &fall);
    tour.ground = hills.ground;
    return !ok;
}

static int tear_down(void **state __attribute__((unused)))
{
    tw_area_view_close(&hills);
    close_stage(valley);
    return 0;
}

static double surface_at(tw_vec at)
{
    tw_levels levels = {.size = sizeof levels};
    tw_levels_at(hills.ground, at.x, at.y, &levels);
    return fmax(levels.ground_m, levels.level_m);
}

static tw_shot bare_shot(tw_vec at, double height_m, double heading_deg, double pitch_deg)
{
    tw_shot shot = from_above(at, surface_at(at) + height_m, 128);
    shot.camera.heading_deg = heading_deg;
    shot.camera.pitch_deg = pitch_deg;
    shot.style.without_models = true;
    return shot;
}

static photo fall_at(double time_s)
{
    tw_shot shot = bare_shot((tw_vec){fall.foot[0], fall.foot[1] - 22}, 25, 0, 0);
    shot.time_s = time_s;
    return take(valley, shot);
}

/* The mean change from a pixel of water to one that is `step` further on in the picture. */
static double roughness(const photo *p, size_t step)
{
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i + step < (size_t)p->water.width * p->water.height; i++)
        if (p->water.pixels[i] == 255 && p->water.pixels[i + step] == 255) {
            sum += abs(p->color.pixels[3 * i] - p->color.pixels[3 * (i + step)]);
            count++;
        }
    assert_true(count > 1000);
    return sum / count;
}

TEST(a_falls_pattern_has_the_same_scale_after_an_hour)
{
    photo first = fall_at(0);
    photo later = fall_at(3600);
    assert_true(mean_difference(&first.color, &later.color) > 0.5);
    const size_t steps[] = {1, 128, (size_t)4 * 128};
    for (size_t i = 0; i < TW_COUNT(steps); i++) {
        assert_true(roughness(&first, steps[i]) > 1);
        assert_near(roughness(&later, steps[i]) / roughness(&first, steps[i]), 1, 0.2);
    }
    /* Foam and mist move, and are no part of the water's share. */
    assert_near(mean_difference(&first.water, &later.water), 0, 0);
}

static double change_across(double time_s, double span_s)
{
    photo before = fall_at(time_s - span_s / 2);
    photo after = fall_at(time_s + span_s / 2);
    return mean_difference(&before.color, &after.color);
}

TEST(nothing_jumps_when_the_clock_wraps)
{
    double usual = change_across(100, 0.01);
    assert_true(usual > 0 && 3 * usual < change_across(100, 1));
    assert_near(change_across(TW_SHEET_PERIOD_S, 0.01) / usual, 1, 0.4);
    assert_near(change_across(14 * TW_SHEET_PERIOD_S, 0.01) / usual, 1, 0.4);
}

static void check_against_queries(tw_vec middle)
{
    photo p = take(valley, bare_shot(middle, 40, 0, -90));
    int counts[2] = {0};
    for (int i = 0; i < 31 * 31; i++) {
        tw_vec offset = {i % 31 - 15, floor(i / 31.0) - 15};
        tw_vec at = tw_add(middle, offset);
        double bank_m = tw_bank_at(valley->area, at.x, at.y);
        tw_vec pixel = tw_scale(offset, 128 / (p.shot.camera.altitude_m - surface_at(at)));
        if (fabs(bank_m) < 1 || tw_max(fabs(pixel.x), fabs(pixel.y)) > 63)
            continue;
        int share = p.water.pixels[(int)(64 - pixel.y) * 128 + (int)(64 + pixel.x)];
        assert_that(share == (bank_m < 0 ? 255 : 0), "%d at %g, %g", share, at.x, at.y);
        counts[bank_m < 0]++;
    }
    assert_that(counts[0] > 50 && counts[1] > 50, "%d dry and %d wet", counts[0], counts[1]);
}

TEST(from_overhead_the_water_is_where_the_queries_have_it)
{
    check_against_queries((tw_vec){0, -150});
    tw_reach_info reach = {.size = sizeof reach};
    tw_reach_point inflow = {.size = sizeof inflow};
    for (size_t i = 0; tw_area_reach(valley->area, i, &reach); i++)
        if (reach.end == TW_END_LAKE)
            tw_area_reach_point(valley->area, i, reach.point_count - 1, &inflow);
    assert_true(inflow.width_m > 0);
    check_against_queries((tw_vec){inflow.x_m, inflow.y_m});
}

TEST(beyond_the_sheets_a_creek_is_drawn_at_its_true_width)
{
    const double height_m = 1280;
    tw_vec at = {0, -150};
    tw_water water = {.size = sizeof water};
    assert_int_equal(tw_water_at(valley->area, at.x, at.y, &water), TW_RIVER);
    photo p = take(valley, bare_shot(at, height_m, 0, -90));
    double pixels = 0;
    for (int column = 54; column < 74; column++)
        pixels += p.water.pixels[64 * 128 + column] / 255.0;
    assert_true(water.width_m < height_m / 128);
    assert_near(pixels * height_m / 128, water.width_m, 0.2 * water.width_m);
}

/* The mask's ground is black or white, and the sky is neither. */
TEST(no_sky_shows_between_tiles)
{
    for (int i = 0; i < 4; i++) {
        tw_shot shot = bare_shot((tw_vec){9 * i - 14, 50 * i - 90}, 12 + 18 * i, 180 * i + 7, -48);
        shot.style.overlay = TW_OVERLAY_MASK;
        photo p = take(valley, shot);
        for (size_t k = 0; k < (size_t)128 * 128; k++)
            assert_int_equal(p.color.pixels[3 * k], p.color.pixels[3 * k + 2]);
    }
}

/* `place` opens its scenery in this way. */
TEST(the_things_drawn_are_the_librarys_and_none_in_sight_is_missing)
{
    tw_shot shot = bare_shot((tw_vec){60, 300}, 260, 0, -90);
    shot.style.without_models = false;
    take(valley, shot);
    tw_things drawn = things_drawn(&valley->job, valley->studio.renderer);
    tw_scenery_options options = {sizeof options, .ground = hills.ground};
    tw_scenery *scenery = tw_scenery_open_with(valley->area, &options, NULL);
    tw_things all = things_in(&valley->job, scenery, box_round(shot.camera.at, 300), MODELS, 0);
    tw_things near = things_in(&valley->job, scenery, box_round(shot.camera.at, 80), MODELS, 7);
    assert_true(near.count > 20);
    for (size_t i = 0; i < drawn.count; i++)
        assert_true(has_thing(&all, &drawn.items[i]));
    for (size_t i = 0; i < near.count; i++)
        assert_true(has_thing(&drawn, &near.items[i]));
    tw_scenery_close(scenery);
}

static size_t count_loaded(const tw_loaded_sheets *rivers)
{
    size_t count = 0;
    for (size_t i = 0; i < rivers->chunks.count; i++)
        count += rivers->chunks.items[i].is_loaded;
    return count;
}

static size_t stream(tw_loaded_sheets *rivers, double y_m, double until_ms)
{
    assert_true(tw_loaded_sheets_update(&valley->job, rivers, &hills, (tw_vec){0, y_m},
                                        (tw_vec3){0, 0, 1}, until_ms));
    return count_loaded(rivers);
}

TEST(sheets_load_at_520_m_and_stay_until_660_m)
{
    tw_loaded_sheets rivers = {0};
    size_t near = tw_sheets_near(hills.ground, 0, -700, 520, NULL, 0);
    assert_true(near > 2 && near < tw_sheets_near(hills.ground, 0, -700, 660, NULL, 0));
    /* With no time to spare, they come one a frame, and the field draws the rest meanwhile. */
    for (size_t frame = 1; frame <= near; frame++) {
        assert_int_equal(stream(&rivers, -700, 0), frame);
        assert_int_equal(rivers.whole_m == 520, frame == near);
    }
    assert_int_equal(stream(&rivers, -700, INFINITY), near);
    assert_int_equal(stream(&rivers, -839, INFINITY), near);
    size_t left = tw_sheets_near(hills.ground, 0, -1200, 660, NULL, 0);
    assert_true(left < near);
    assert_int_equal(stream(&rivers, -1200, INFINITY), left);
    tw_loaded_sheets_close(&rivers);
}

static tw_pilot pilot_below_the_cliff(void)
{
    return tw_pilot_of(valley->area, &tour,
                       &(tw_shot){.camera = bare_shot((tw_vec){30, -30}, 10, 0, 0).camera});
}

static double height_of_eye(const tw_pilot *pilot)
{
    return pilot->flight.camera.altitude_m - surface_at(pilot->flight.camera.at);
}

TEST(flight_into_a_cliff_stays_above_the_ground)
{
    tw_pilot pilot = pilot_below_the_cliff();
    while (pilot.flight.camera.at.y < 60) {
        tw_pilot_step(&pilot, &(tw_user_input){.controls = {.forward = 1, .fast = true}}, FRAME_S);
        assert_true(height_of_eye(&pilot) > 7.99);
    }
    for (int i = 0; i <= 80; i++) {
        tw_camera camera = tw_tour_camera(&tour, i);
        assert_true(camera.altitude_m > tw_surface_m(valley->area, hills.ground, camera.at) + 10);
    }
}

TEST(a_walkers_eye_stays_at_1_7_m_and_within_the_area)
{
    tw_pilot pilot = pilot_below_the_cliff();
    tw_pilot_step(&pilot, &(tw_user_input){.actions = 1U << TW_ACTION_WALK}, FRAME_S);
    for (int i = 0; i < 500; i++) {
        tw_controls controls = {.forward = 1, .rightward = 1, .fast = true};
        tw_pilot_step(&pilot, &(tw_user_input){.controls = controls}, FRAME_S);
        assert_near(height_of_eye(&pilot), 1.7, 1e-9);
    }
    assert_near(pilot.flight.camera.at.x, 205, 1e-3);
    tw_pilot_step(&pilot, &(tw_user_input){.actions = 1U << TW_ACTION_WALK}, FRAME_S);
    assert_int_equal(pilot.flight.state, TW_FLYING);
}

TEST(every_named_view_shows_water_from_above_the_ground)
{
    for (tw_view view = TW_VIEW_CITY; view <= TW_VIEW_FALL; view++) {
        tw_shot shot = bare_shot((tw_vec){0, 0}, 0, 0, 0);
        shot.camera = tw_view_camera(valley->area, &tour, view);
        assert_true(shot.camera.altitude_m >
                    tw_surface_m(valley->area, hills.ground, shot.camera.at) + 2);
        photo p = take(valley, shot);
        double pixels = 0;
        for (size_t i = 0; i < (size_t)128 * 128; i++)
            pixels += p.water.pixels[i] / 255.0;
        assert_that(pixels > 20, "%s shows %g", TW_VIEW_NAMES[view], pixels);
    }
}

/* The mean colour of a hillside, in an area that has this climate. */
static size_t look_at_climate(tw_stored_climate climate, double color[3])
{
    tw_area *area = make_valley();
    area->climate = climate;
    stage *s = open_stage(area);
    photo p =
        take(s, from_above((tw_vec){110, 300}, tw_uncarved_height_at(area, 110, 300) + 120, 32));
    for (int i = 0; i < 32 * 32 * 3; i++)
        color[i % 3] += p.color.pixels[i] / 1024.0;
    tw_things drawn = things_drawn(&s->job, s->studio.renderer);
    size_t trees = count_of(&drawn, TW_THING_TREE);
    close_stage(s);
    return trees;
}

TEST(the_climate_chooses_snow_and_desert)
{
    double green[3] = {0};
    double white[3] = {0};
    double sandy[3] = {0};
    assert_true(look_at_climate((tw_stored_climate){.is_wild = 1}, green) > 0);
    assert_int_equal(
        look_at_climate((tw_stored_climate){.has_snow_line = 1, .snow_line_m = 200, .is_wild = 1},
                        white),
        0);
    assert_int_equal(look_at_climate((tw_stored_climate){.is_dry = 1, .is_wild = 1}, sandy), 0);
    assert_true(green[1] > green[0] && green[1] > green[2] && green[1] < 140);
    assert_true(white[0] > 190 && white[2] > 190);
    assert_true(sandy[0] > sandy[1] && sandy[1] > sandy[2]);
}

TEST(a_step_in_the_sea_bed_casts_no_shadow_on_the_sea)
{
    tw_job job = tw_job_begin(NULL);
    tw_terrain terrain = level_terrain(&job, (tw_grid){64, 64, 10}, -1);
    for (uint32_t row = 0; row < 64; row++)
        for (uint32_t column = 0; column < 32; column++)
            *height_of(&terrain, column, row) = column < 4 ? 20 : -80;
    tw_trace_rules rules = TW_TRACE_RULES;
    rules.sea_level_m = 0;
    tw_area *area = trace_area(&terrain, &rules);
    tw_area_view view = {.area = area};
    assert_true(tw_area_view_open(&job, 0, &view));
    const tw_vec3 east = {0.8, 0, 0.6};
    const tw_vec3 west = {-0.8, 0, 0.6};
    assert_near(tw_land_sunshine(&view, (tw_vec){-30, 0}, east, 1), 1, 0);
    /* The land is 20 m high, so its shadow reaches 27 m out. */
    assert_near(tw_land_sunshine(&view, (tw_vec){-272, 0}, west, 1), 0, 0);
    tw_area_view_close(&view);
    tw_area_close(area);
    tw_job_end(&job, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_falls_pattern_has_the_same_scale_after_an_hour),
        cmocka_unit_test(nothing_jumps_when_the_clock_wraps),
        cmocka_unit_test(from_overhead_the_water_is_where_the_queries_have_it),
        cmocka_unit_test(beyond_the_sheets_a_creek_is_drawn_at_its_true_width),
        cmocka_unit_test(no_sky_shows_between_tiles),
        cmocka_unit_test(the_things_drawn_are_the_librarys_and_none_in_sight_is_missing),
        cmocka_unit_test(sheets_load_at_520_m_and_stay_until_660_m),
        cmocka_unit_test(flight_into_a_cliff_stays_above_the_ground),
        cmocka_unit_test(a_walkers_eye_stays_at_1_7_m_and_within_the_area),
        cmocka_unit_test(every_named_view_shows_water_from_above_the_ground),
    };
    /* A thread has one OpenGL context at a time, so this waits for the valley's to close. */
    const struct CMUnitTest climates[] = {
        cmocka_unit_test(the_climate_chooses_snow_and_desert),
        cmocka_unit_test(a_step_in_the_sea_bed_casts_no_shadow_on_the_sea),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down) +
           cmocka_run_group_tests(climates, NULL, NULL);
}
