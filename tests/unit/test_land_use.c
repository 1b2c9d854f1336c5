/* The index of parcels, against trying every edge of every one. */
#include "runtime/area/land_use.h"
#include "support/testing.h"

/* A star, so that a line across it goes in and out many times. */
static void add_star(tw_job *job, dice *d, tw_vec middle, double radius_m, tw_rings *outlines)
{
    uint32_t corners = 3 + roll_below(d, 60);
    for (uint32_t i = 0; i < corners; i++) {
        double angle = 2 * M_PI * i / corners;
        tw_vec out = tw_scale((tw_vec){cos(angle), sin(angle)}, radius_m * roll(d, 0.5, 1));
        assert_true(TW_PUSH(job, &outlines->points, tw_add(middle, out)));
    }
    assert_true(tw_rings_close(job, outlines, 0));
}

/* By the angle that the ring turns through, as the point sees it. */
static bool surrounds(const tw_rings *outlines, tw_ring ring, tw_vec at)
{
    double turned = 0;
    for (uint32_t i = ring.first; i + 1 < ring.first + ring.count; i++) {
        tw_vec from = tw_sub(outlines->points.items[i], at);
        tw_vec to = tw_sub(outlines->points.items[i + 1], at);
        turned += atan2(tw_cross(from, to), tw_dot(from, to));
    }
    return fabs(turned) > M_PI;
}

TEST(the_last_parcel_that_holds_a_point_gives_its_use)
{
    tw_job job = tw_job_begin(NULL);
    dice d = {19};
    tw_land_use_map map = {0};
    for (int i = 0; i < 40; i++) {
        tw_vec middle = {roll(&d, -900, 900), roll(&d, -900, 900)};
        tw_parcel parcel = {(uint32_t)map.outlines.rings.count, 1 + roll_below(&d, 2),
                            1 + roll_below(&d, TW_USE_COUNT - 1)};
        for (uint32_t k = 0; k < parcel.ring_count; k++)
            add_star(&job, &d, middle, k ? 80 : roll(&d, 200, 400), &map.outlines);
        assert_true(TW_PUSH(&job, &map.parcels, parcel));
    }
    tw_parcel_index index;
    assert_true(tw_parcel_index_build(&job, &map, &index));

    int known = 0;
    for (int i = 0; i < 2000; i++) {
        tw_vec at = {roll(&d, -1400, 1400), roll(&d, -1400, 1400)};
        uint32_t use = TW_USE_UNKNOWN;
        for (size_t p = 0; p < map.parcels.count; p++) {
            tw_parcel parcel = map.parcels.items[p];
            bool is_inside = false;
            for (uint32_t k = 0; k < parcel.ring_count; k++)
                is_inside ^=
                    surrounds(&map.outlines, map.outlines.rings.items[parcel.first_ring + k], at);
            use = is_inside ? parcel.use : use;
        }
        assert_int_equal(tw_parcel_use_at(&index, at), use);
        known += use != TW_USE_UNKNOWN;
    }
    assert_in_range(known, 500, 1500);
    tw_job_end(&job, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_parcel_that_holds_a_point_gives_its_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
