/* Where lines cross water, against dense sampling of tw_bank_distance. */
#include "support/scenes.h"

enum {
    MOST = 200,
    SAMPLES = 4000,
};

typedef struct {
    double enter_m[MOST], leave_m[MOST];
    size_t count;
} stretches;

static stretches cross(const scene *s, tw_vec from, tw_vec to, double margin_m)
{
    stretches found;
    found.count = tw_line_crossings(s->area, from.x, from.y, to.x, to.y, margin_m, found.enter_m,
                                    found.leave_m, MOST);
    assert_true(found.count <= MOST);
    return found;
}

/* How far it is from the nearest end of a stretch: negative within one. */
static double clearance_m(const stretches *found, double along_m)
{
    double least_m = INFINITY;
    for (size_t i = 0; i < found->count; i++)
        least_m = tw_min(least_m, tw_max(found->enter_m[i] - along_m, along_m - found->leave_m[i]));
    return least_m;
}

typedef struct {
    const scene *scene;
    tw_vec from, to;
    double margin_m;
} line;

static bool is_wet(const line *l, double along_m)
{
    tw_vec p = tw_lerp(l->from, l->to, along_m / tw_distance(l->from, l->to));
    return tw_bank_distance(l->scene->area, p.x, p.y) < l->margin_m;
}

/* It may be wrong only within 10 micrometres of a change. */
static void assert_right_at(const line *l, const stretches *found, double along_m)
{
    bool said_wet = clearance_m(found, along_m) < 0;
    bool right = along_m < 0 || along_m > tw_distance(l->from, l->to);
    for (int i = -8; i <= 8 && !right; i++)
        right = is_wet(l, along_m + 1e-5 * i / 8) == said_wet;
    assert_that(right, "it is wrongly %s %g m along", said_wet ? "wet" : "dry", along_m);
}

static void check_line(const scene *s, dice *d)
{
    double texel_m = s->grid.texel_m;
    tw_vec middle = awkward_point(s, d);
    tw_vec half = random_point(d, (tw_box){{-1, -1}, {1, 1}});
    half = tw_scale(roll_below(d, 4) ? half : (tw_vec){0, 1}, texel_m * pow(10, roll(d, -1, 2.3)));
    line l = {s, tw_sub(middle, half), tw_add(middle, half), roll_below(d, 2) * texel_m};
    l.margin_m *= roll(d, -1, 3) * (roll_below(d, 4) ? 1 : 30);
    stretches found = cross(s, l.from, l.to, l.margin_m);
    for (int i = 0; i < SAMPLES; i++)
        assert_right_at(&l, &found, 2 * tw_length(half) * (i + 0.5) / SAMPLES);
    for (size_t i = 0; i < found.count; i++) {
        assert_true(found.enter_m[i] < found.leave_m[i]);
        assert_true(found.enter_m[i] >= (i ? found.leave_m[i - 1] : 0));
        for (int side = -1; side <= 1; side += 2) {
            assert_right_at(&l, &found, found.enter_m[i] + side * 2e-5);
            assert_right_at(&l, &found, found.leave_m[i] + side * 2e-5);
        }
    }
}

TEST(crossings_agree_with_dense_sampling)
{
    check_random_scenes(case_count(30, 1000), 40, check_line);
}

/* A river 400 m wide at x = -2000, and a creek 0.1 m wide at x = 3000. */
static scene two_rivers(void)
{
    scene s = {.job = tw_job_begin(NULL), .grid = {256, 256, 50}};
    add_straight_river(&s.job, &s.network, (tw_vec){-2000, 7000}, (tw_vec){-2000, -7000}, 400);
    add_straight_river(&s.job, &s.network, (tw_vec){3000, 7000}, (tw_vec){3000, -7000}, 0.1);
    bake_scene(&s);
    return s;
}

TEST(a_river_and_a_creek_are_found_from_however_far)
{
    scene s = two_rivers();
    for (int power = 4; power <= 11; power++) {
        double far_m = pow(10, power);
        stretches found = cross(&s, (tw_vec){-far_m, 10}, (tw_vec){far_m, 10}, 0);
        assert_int_equal(found.count, 2);
        assert_near(found.enter_m[0] - far_m, -2200, 0.1);
        assert_near(found.leave_m[0] - far_m, -1800, 0.1);
        assert_near(found.enter_m[1] - far_m, 3000, 0.1);
    }
    close_scene(&s);
}

TEST(a_line_may_run_along_a_bank_or_down_a_river)
{
    scene s = two_rivers();
    assert_int_equal(cross(&s, (tw_vec){3000.051, 6e3}, (tw_vec){3000.052, -6e3}, 0).count, 0);
    stretches found = cross(&s, (tw_vec){-2000, 9000}, (tw_vec){-2000, 0}, 0);
    assert_int_equal(found.count, 1);
    assert_near(found.enter_m[0], 2600, 1e-9);
    assert_near(found.leave_m[0], 9000, 1e-9);
    close_scene(&s);
}

TEST(it_counts_past_its_capacity_and_finds_nothing_in_nonsense)
{
    scene s = two_rivers();
    double ends_m[] = {0, 0, 77};
    assert_int_equal(tw_line_crossings(s.area, 4e3, 0, -4e3, 0, 0, ends_m, ends_m + 1, 1), 2);
    assert_true(ends_m[1] < 1001 && ends_m[2] == 77);
    const tw_vec ends[] = {{NAN, 0}, {0, INFINITY}, {1e300, 0}};
    for (size_t i = 0; i < TW_COUNT(ends); i++)
        assert_int_equal(cross(&s, (tw_vec){-2000, 0}, ends[i], 0).count, 0);
    assert_int_equal(cross(&s, (tw_vec){-4e3, 0}, (tw_vec){0, 0}, NAN).count, 0);
    assert_int_equal(cross(&s, (tw_vec){-2e3, 0}, (tw_vec){-2e3, 0}, 0).count, 0);
    assert_int_equal(cross(&s, (tw_vec){-4e3, 6500}, (tw_vec){0, 6500}, 0).count, 0);
    close_scene(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crossings_agree_with_dense_sampling),
        cmocka_unit_test(a_river_and_a_creek_are_found_from_however_far),
        cmocka_unit_test(a_line_may_run_along_a_bank_or_down_a_river),
        cmocka_unit_test(it_counts_past_its_capacity_and_finds_nothing_in_nonsense),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
