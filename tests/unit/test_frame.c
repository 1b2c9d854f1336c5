/* The area's frame and our lengths on the ground, against PROJ. */
#include "runtime/geo/frame.h"
#include "support/networks.h"

#include <geodesic.h>
#include <proj.h>
#include <stdio.h>

static PJ *transverse_mercator_at(tw_vec center)
{
    char definition[200];
    snprintf(definition, sizeof definition,
             "+proj=tmerc +algo=poder_engsager +ellps=WGS84 +lon_0=%.17g +lat_0=%.17g", center.x,
             center.y);
    PJ *projection = proj_create(NULL, definition);
    assert_non_null(projection);
    return projection;
}

static double geodesic_m(tw_vec a, tw_vec b)
{
    struct geod_geodesic earth;
    geod_init(&earth, 6378137, 1 / 298.257223563);
    double length_m;
    geod_inverse(&earth, a.y, a.x, b.y, b.x, &length_m, NULL, NULL);
    return length_m;
}

static tw_box square(double half_side)
{
    return (tw_box){{-half_side, -half_side}, {half_side, half_side}};
}

static void assert_agrees_with_proj(dice *d, tw_vec center, double half_side_m)
{
    tw_frame frame = tw_frame_at(center);
    PJ *projection = transverse_mercator_at(center);
    tw_box window;
    assert_true(tw_frame_window(&frame, half_side_m, &window));
    for (int i = 0; i < 100; i++) {
        tw_vec metres = random_point(d, square(half_side_m));
        PJ_LP angles = proj_trans(projection, PJ_INV, proj_coord(metres.x, metres.y, 0, 0)).lp;
        tw_vec degrees = {proj_todeg(angles.lam), proj_todeg(angles.phi)};
        assert_near(tw_distance(tw_frame_project(&frame, degrees), metres), 0, 1e-3);
        assert_near(geodesic_m(tw_frame_unproject(&frame, metres), degrees), 0, 1e-3);
        assert_true(tw_box_holds(window, tw_frame_unproject(&frame, metres)));
    }
    proj_destroy(projection);
}

TEST(the_largest_areas_agree_to_a_millimetre)
{
    dice d = {1};
    for (uint32_t i = 0; i < case_count(50, 3000); i++)
        assert_agrees_with_proj(&d, random_point(&d, (tw_box){{-180, -78}, {180, 78}}), 1000e3);
}

TEST(so_do_areas_on_the_180th_meridian_and_near_the_poles)
{
    const tw_vec centers[] = {{180, 0}, {-180, -17}, {179.9, 66}, {0, 88}, {45, -88}};
    for (size_t i = 0; i < TW_COUNT(centers); i++)
        assert_agrees_with_proj(&(dice){i}, centers[i], 150e3);
}

TEST(there_is_no_answer_on_the_far_side_or_past_a_pole)
{
    tw_frame frame = tw_frame_at((tw_vec){100, 14});
    assert_true(isnan(tw_frame_project(&frame, (tw_vec){-80, -14}).x));
    assert_true(isnan(tw_frame_project(&frame, (tw_vec){100, 91}).x));
    assert_true(isnan(tw_frame_project(&frame, (tw_vec){NAN, 14}).y));
    tw_frame polar = tw_frame_at((tw_vec){0, 89});
    assert_false(tw_frame_window(&polar, 100e3, &(tw_box){0}));
}

TEST(short_lengths_are_the_geodesics)
{
    dice d = {2};
    for (int i = 0; i < 1000; i++) {
        tw_vec a = random_point(&d, (tw_box){{-180, -80}, {180, 80}});
        tw_vec b = tw_add(a, random_point(&d, square(0.3)));
        assert_near(tw_earth_distance(a, b) / geodesic_m(a, b), 1, 1e-5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_largest_areas_agree_to_a_millimetre),
        cmocka_unit_test(so_do_areas_on_the_180th_meridian_and_near_the_poles),
        cmocka_unit_test(there_is_no_answer_on_the_far_side_or_past_a_pole),
        cmocka_unit_test(short_lengths_are_the_geodesics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
