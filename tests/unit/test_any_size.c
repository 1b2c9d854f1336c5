/* The true distance against brute force, and all that goes by it at any size and resolution. */
#include "runtime/area/area.h"
#include "support/generated.h"
#include "support/oracle.h"
#include "support/scenes.h"
#include "support/things.h"

static void check_distance(const scene *s, dice *d)
{
    tw_vec p = awkward_point(s, d);
    double bank_m = true_water_at(&s->network, p, 0).bank_m;
    assert_near(tw_bank_distance(s->area, p.x, p.y), bank_m, 1e-6);
    assert_int_equal(tw_nearness_of(s->area, p, 0, bank_m - 1e-6), TW_CLEAR);
    assert_int_equal(tw_nearness_of(s->area, p, 0, bank_m + 1e-6), TW_WITHIN);
}

TEST(the_distance_is_that_of_brute_force)
{
    check_random_scenes(case_count(30, 1000), 300, check_distance);
}

/* A tile that is about a clamp from the lake lists only some of its edges. */
TEST(a_lake_just_past_the_clamp_claims_no_river)
{
    for (int east_m = 4000; east_m < 6000; east_m += 250) {
        scene s = {.job = tw_job_begin(NULL), .grid = {256, 256, 117.1875}};
        add_straight_river(&s.job, &s.network, (tw_vec){0, 2e4}, (tw_vec){0, -2e4}, 400);
        add_box_of_water(&s.job, &s.network, (tw_box){{east_m, 5e3}, {east_m + 2e3, 7e3}}, TW_LAKE);
        bake_scene(&s);
        for (int y_m = 0; y_m < 12000; y_m += 100)
            for (int x_m = -150; x_m <= 150; x_m += 50)
                assert_int_equal(tw_kind_at(s.area, x_m, y_m), TW_RIVER);
        close_scene(&s);
    }
}

TEST(with_no_bank_it_is_infinite_and_outside_it_is_unknown)
{
    tw_area *area = bake_area(&(tw_network){0}, &(tw_grid){16, 16, 10}, TW_BACKEND_CPU);
    tw_footprint wide_berth = TW_INIT_WITH(tw_footprint, .radius_m = 5, .margin_m = 1e6);
    assert_true(tw_bank_distance(area, 0, 0) == INFINITY && tw_is_dry(area, &wide_berth));
    assert_true(isnan(tw_bank_distance(area, 81, 0)) && isnan(tw_bank_distance(area, NAN, 0)));
    tw_area_close(area);
}

enum {
    MOST = 64
};

/* Each has the same water in its middle kilometre. Their clamps run from 41 m to 330 km. */
static const tw_grid GRIDS[] = {{128, 128, 40}, {1100, 1100, 1}, {64, 64, 8000}, {16, 300, 90}};

typedef struct {
    double numbers[5 * MOST];
    tw_things things;
} answers;

static answers ask(tw_job *job, const tw_area *area, dice d)
{
    const tw_box middle = box_round((tw_vec){0, 0}, 300);
    answers a = {0};
    for (double *n = a.numbers; n < a.numbers + TW_COUNT(a.numbers); n += 5) {
        tw_vec at = random_point(&d, middle);
        tw_vec to = random_point(&d, middle);
        double margin_m = roll(&d, -60, 200);
        tw_footprint house = TW_INIT_WITH(tw_footprint, .x_m = at.x, .y_m = at.y, .length_m = 12,
                                          .width_m = 8, .margin_m = margin_m);
        tw_scattering trees =
            TW_INIT_WITH(tw_scattering, at.x, at.y, at.x + 150, at.y + 150, .per_hectare = 50,
                         .min_bank_m = margin_m, .max_bank_m = margin_m + 35);
        tw_nearest_dry_site(area, &house, 100, 0.5, &n[0], &n[1]);
        tw_line_crossings(area, at.x, at.y, to.x, to.y, margin_m, &n[2], &n[3], 1);
        n[4] = (double)tw_scatter(area, &trees) + 0.5 * tw_is_dry(area, &house);
    }
    tw_scenery *scenery = tw_scenery_open(area, 0, NULL);
    a.things = things_in(job, scenery, box_round((tw_vec){0, 0}, 450), 0, 0);
    tw_scenery_close(scenery);
    return a;
}

TEST(placing_and_scenery_are_the_same_on_any_grid)
{
    for (uint32_t seed = 0; seed < case_count(2, 30); seed++) {
        tw_job job = tw_job_begin(NULL);
        dice d = {seed};
        tw_network network = random_network(&job, &d, &(tw_grid){100, 100, 25}, 0.2);
        tw_map_features town = {.towns = {&(tw_town){{900, 600}, 1e5}, 1, 1}};
        answers first;
        for (size_t i = 0; i < TW_COUNT(GRIDS); i++) {
            tw_area *area = bake_with_features(&network, &GRIDS[i], &town);
            answers here = ask(&job, area, d);
            first = i ? first : here;
            for (size_t k = 0; k < TW_COUNT(here.numbers); k++)
                assert_near(here.numbers[k], first.numbers[k], 0);
            assert_same_things(&here.things, &first.things);
            tw_area_close(area);
        }
        assert_true(first.things.count > 0);
        tw_job_end(&job, NULL);
    }
}

static tw_area *bake_sample(tw_job *job, tw_vec center, double size_m, uint32_t resolution)
{
    tw_bake_options options = sample_options(job, resolution);
    options.center_lat = center.y;
    options.center_lon = center.x;
    options.size_m = size_m;
    tw_error error;
    return open_baked(job, tw_bake(&options, &error), &error);
}

/* The first place is 1.8 km from any water, and the second is far out at sea. */
TEST(the_clamp_is_not_taken_for_a_bank)
{
    tw_job job = tw_job_begin(NULL);
    for (int at_sea = 0; at_sea < 2; at_sea++) {
        tw_area *area =
            bake_sample(&job, at_sea ? (tw_vec){100.6, 13.3} : (tw_vec){100.52, 13.75}, 500, 1024);
        assert_near(fabs(tw_bank_at(area, 0, 0)), 20.5, 0.1);
        assert_true(fabs(tw_bank_distance(area, 0, 0)) > 1500);
        tw_scattering strewn = TW_INIT_WITH(tw_scattering, -200, -200, 200, 200, .per_hectare = 25,
                                            .min_bank_m = 5, .max_bank_m = 40);
        assert_int_equal(tw_scatter(area, &strewn), 0);
        strewn.min_bank_m = -INFINITY;
        strewn.max_bank_m = -30;
        assert_int_equal(tw_scatter(area, &strewn), at_sea * 16 * 25);
        tw_footprint house =
            TW_INIT_WITH(tw_footprint, .length_m = 12, .width_m = 8, .margin_m = 25);
        assert_int_equal(tw_is_dry(area, &house), !at_sea);
        assert_int_equal(tw_line_crossings(area, -100, 0, 100, 0, 25, NULL, NULL, 0), at_sea);
        tw_area_close(area);
    }
    tw_job_end(&job, NULL);
}

/* The small area's rivers are cut from the same file, and most of those that count lie outside
 * it. */
TEST(a_place_has_the_same_scenery_whatever_size_it_is_baked_at)
{
    tw_job job = tw_job_begin(NULL);
    const double sizes_m[] = {200e3, 20e3, 3e3, 600e3};
    const tw_vec centers[] = {{100.25, 14.2}, {100.5, 13.95}};
    for (size_t c = 0; c < TW_COUNT(centers); c++) {
        tw_things first;
        for (size_t i = 0; i < TW_COUNT(sizes_m); i++) {
            tw_area *area = bake_sample(&job, centers[c], sizes_m[i], 256);
            tw_scenery *scenery = tw_scenery_open(area, 0, NULL);
            tw_things things = things_in(&job, scenery, box_round((tw_vec){0, 0}, 1000), 0, 0);
            first = i ? first : things;
            assert_true(things.count > 100);
            assert_same_things(&things, &first);
            tw_scenery_close(scenery);
            tw_area_close(area);
        }
    }
    tw_job_end(&job, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_distance_is_that_of_brute_force),
        cmocka_unit_test(a_lake_just_past_the_clamp_claims_no_river),
        cmocka_unit_test(with_no_bank_it_is_infinite_and_outside_it_is_unknown),
        cmocka_unit_test(placing_and_scenery_are_the_same_on_any_grid),
        cmocka_unit_test(the_clamp_is_not_taken_for_a_bank),
        cmocka_unit_test(a_place_has_the_same_scenery_whatever_size_it_is_baked_at),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
