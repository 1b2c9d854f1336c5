/* What water.h answers, at any point, against brute force. */
#include "support/oracle.h"
#include "support/scenes.h"

static void check_random_points(double thinnest_texels, scene_check *check)
{
    for (uint32_t seed = 0; seed < case_count(30, 600); seed++) {
        dice d = {seed};
        scene s = {.job = tw_job_begin(NULL), .grid = random_grid(&d, 200)};
        s.network = random_network(&s.job, &d, &s.grid, thinnest_texels);
        bake_scene(&s);
        for (int i = 0; i < 2000; i++)
            check(&s, &d);
        close_scene(&s);
    }
}

static double exact_bank(const scene *s, tw_vec p)
{
    return tw_clamp(true_water_at(&s->network, p, 0).bank_m, -s->info.clamp_m, s->info.clamp_m);
}

/* Between the exact distances at the four nearest centres of texels. */
static double bilinear_bank(const scene *s, tw_vec p)
{
    double size = s->grid.texel_m;
    tw_vec first = tw_add(tw_grid_box(&s->grid).min, (tw_vec){size / 2, size / 2});
    double x = first.x + floor((p.x - first.x) / size) * size;
    double y = first.y + floor((p.y - first.y) / size) * size;
    double along[2];
    for (int k = 0; k < 2; k++)
        along[k] = tw_mix(exact_bank(s, (tw_vec){x, y + k * size}),
                          exact_bank(s, (tw_vec){x + size, y + k * size}), (p.x - x) / size);
    return tw_mix(along[0], along[1], (p.y - y) / size);
}

static tw_vec inner_point(const scene *s, dice *d)
{
    return random_point(d, tw_box_grow(tw_grid_box(&s->grid), -s->grid.texel_m / 2));
}

static void check_bilinear(const scene *s, dice *d)
{
    tw_vec p = inner_point(s, d);
    assert_near(tw_bank_at(s->area, p.x, p.y), bilinear_bank(s, p), s->info.step_m);
}

TEST(wide_rivers_are_read_from_the_field_bilinearly)
{
    check_random_points(1.2, check_bilinear);
}

static void check_true_width(const scene *s, dice *d)
{
    tw_vec p = inner_point(s, d);
    true_water truth = true_water_at(&s->network, p, 0);
    double bank_m = tw_bank_at(s->area, p.x, p.y);
    bool by_thin_river = truth.kind == TW_RIVER && truth.width_m < 1.2 * s->grid.texel_m &&
                         truth.bank_m < s->info.clamp_m;
    if (by_thin_river || fabs(bank_m - bilinear_bank(s, p)) > s->info.step_m)
        assert_near(bank_m, exact_bank(s, p), 1e-6);
}

TEST(thin_rivers_keep_their_true_width)
{
    check_random_points(0.1, check_true_width);
}

static void check_rim(const scene *s, dice *d)
{
    tw_box box = tw_grid_box(&s->grid);
    tw_vec p = random_point(d, box);
    double inset_m = roll_below(d, 4) ? roll(d, 0, 0.499) * s->grid.texel_m : 0;
    if (roll_below(d, 2))
        p.x = copysign(box.max.x - inset_m, p.x);
    else
        p.y = copysign(box.max.y - inset_m, p.y);
    assert_near(tw_bank_at(s->area, p.x, p.y), exact_bank(s, p), 1e-6);
}

TEST(the_outermost_half_texel_is_exact)
{
    check_random_points(0.5, check_rim);
}

static void check_kind(const scene *s, dice *d)
{
    tw_vec p = random_point(d, tw_grid_box(&s->grid));
    tw_water water = {.size = sizeof water};
    tw_kind kind = tw_water_at(s->area, p.x, p.y, &water);
    assert_int_equal(tw_kind_at(s->area, p.x, p.y), kind);
    assert_near(tw_bank_at(s->area, p.x, p.y), water.bank_m, 0);
    assert_int_equal(kind, water.bank_m < 0 ? true_water_at(&s->network, p, 0).kind : TW_LAND);
}

TEST(the_three_calls_agree_and_name_the_nearest_water)
{
    check_random_points(0.5, check_kind);
}

static void check_river(const scene *s, dice *d)
{
    tw_vec p = random_point(d, tw_grid_box(&s->grid));
    true_water truth = true_water_at(&s->network, p, 0);
    tw_water water = {.size = sizeof water};
    tw_kind kind = tw_water_at(s->area, p.x, p.y, &water);
    if (truth.bank_m > s->info.clamp_m)
        assert_int_equal(water.reach, -1);
    if (truth.kind == TW_RIVER && truth.bank_m < s->info.clamp_m && truth.river_margin_m > 1e-6) {
        assert_int_equal(water.reach, truth.reach);
        assert_int_equal(water.reach_id, 100 + truth.reach);
        assert_near(water.width_m, truth.width_m, 1e-6);
    }
    if (kind == TW_RIVER && truth.river_margin_m < 1e-6)
        return;
    assert_near(water.flow_x_mps, kind == TW_RIVER ? truth.flow_x_mps : 0, 1e-6);
    assert_near(water.flow_y_mps, kind == TW_RIVER ? truth.flow_y_mps : 0, 1e-6);
    assert_near(water.blend, kind == TW_RIVER ? truth.blend : kind == TW_SEA, 1e-6);
}

TEST(reach_flow_and_blend_are_the_nearest_rivers)
{
    check_random_points(0.5, check_river);
}

static void assert_bank_lies(const scene *s, tw_vec from, tw_vec direction)
{
    tw_water water = {.size = sizeof water};
    tw_water_at(s->area, from.x, from.y, &water);
    assert_near(water.bank_x, direction.x, 1e-9);
    assert_near(water.bank_y, direction.y, 1e-9);
}

TEST(the_direction_to_the_bank_holds_from_both_sides)
{
    scene s = {.job = tw_job_begin(NULL), .grid = {400, 400, 50}};
    add_straight_river(&s.job, &s.network, (tw_vec){0, 9000}, (tw_vec){0, 0}, 400);
    add_box_of_water(&s.job, &s.network, (tw_box){{-2e4, -2e4}, {0, -5000}}, TW_SEA);
    bake_scene(&s);
    assert_bank_lies(&s, (tw_vec){100, 4000}, (tw_vec){1, 0});
    assert_bank_lies(&s, (tw_vec){900, 4000}, (tw_vec){-1, 0});
    assert_bank_lies(&s, (tw_vec){-4000, -5500}, (tw_vec){0, 1});
    assert_bank_lies(&s, (tw_vec){300, -4600}, (tw_vec){-0.6, -0.8});
    assert_bank_lies(&s, (tw_vec){2300, 4000}, (tw_vec){0, 0});
    assert_bank_lies(&s, (tw_vec){-4000, -7100}, (tw_vec){0, 0});
    close_scene(&s);
}

static double sample_texture(const int16_t *steps, const tw_grid *grid, tw_vec p)
{
    double x = p.x / grid->texel_m + (grid->columns - 1) / 2.0;
    double y = (grid->rows - 1) / 2.0 - p.y / grid->texel_m;
    const int16_t *at = &steps[(size_t)y * grid->columns + (size_t)x];
    return tw_mix(tw_mix(at[0], at[1], x - floor(x)),
                  tw_mix(at[grid->columns], at[grid->columns + 1], x - floor(x)), y - floor(y));
}

static void assert_unbroken(double width_m, double angle, double offset_m)
{
    scene s = {.job = tw_job_begin(NULL), .grid = {32, 32, DEFAULT_TEXEL_M}};
    tw_vec ahead = {700 * cos(angle), 700 * sin(angle)};
    tw_vec middle = {-offset_m * sin(angle), offset_m * cos(angle)};
    add_straight_river(&s.job, &s.network, tw_sub(middle, ahead), tw_add(middle, ahead), width_m);
    bake_scene(&s);
    const int16_t *steps = read_field(&s.job, s.area);
    for (int i = -300; i <= 300; i++) {
        tw_vec p = tw_add(middle, tw_scale(ahead, i / 320.0));
        assert_that(tw_kind_at(s.area, p.x, p.y) == TW_RIVER &&
                        sample_texture(steps, &s.grid, p) < 0,
                    "a %g m river at %g radians, %g m aside, is broken", width_m, angle, offset_m);
    }
    close_scene(&s);
}

static void assert_always_unbroken(double width_m)
{
    uint32_t angles = case_count(72, 720);
    uint32_t offsets = case_count(8, 32);
    for (uint32_t a = 0; a < angles; a++)
        for (uint32_t o = 0; o < offsets; o++)
            assert_unbroken(width_m, M_PI * a / angles, DEFAULT_TEXEL_M * o / offsets);
}

TEST(a_60_m_river_is_unbroken_at_every_angle_and_offset)
{
    assert_always_unbroken(60);
}

TEST(so_is_a_river_a_tenth_of_a_texel_wide)
{
    assert_always_unbroken(5);
}

TEST(nothing_is_known_outside_the_area)
{
    scene s = {.job = tw_job_begin(NULL), .grid = {20, 30, 10}};
    add_box_of_water(&s.job, &s.network, (tw_box){{-1e4, -1e4}, {1e4, 1e4}}, TW_SEA);
    bake_scene(&s);
    const tw_vec outside[] = {{100.001, 0}, {0, -150.001}, {NAN, 0}, {0, INFINITY}, {-1e300, 0}};
    for (size_t i = 0; i < TW_COUNT(outside); i++) {
        tw_water water = {.size = sizeof water};
        assert_int_equal(tw_kind_at(s.area, outside[i].x, outside[i].y), TW_OUTSIDE);
        assert_int_equal(tw_water_at(s.area, outside[i].x, outside[i].y, &water), TW_OUTSIDE);
        assert_true(isnan(tw_bank_at(s.area, outside[i].x, outside[i].y)));
        assert_true(isnan(water.bank_m) && water.reach == -1);
    }
    assert_int_equal(tw_kind_at(s.area, 100, -150), TW_SEA);
    assert_false(tw_area_read_field(s.area, 29, 2, NULL));
    assert_false(tw_area_read_field(s.area, 2, UINT32_MAX, NULL));
    assert_false(tw_area_reach(s.area, 0, &(tw_reach_info){.size = sizeof(tw_reach_info)}));
    close_scene(&s);
}

TEST(a_reach_lists_its_links_upstream_and_down)
{
    tw_job job = tw_job_begin(NULL);
    tw_network network = {0};
    const tw_vec ends[][2] = {
        {{-50, 90}, {0, 0}}, {{50, 90}, {0, 0}}, {{0, 0}, {-50, -90}}, {{0, 0}, {50, -90}}};
    for (size_t i = 0; i < TW_COUNT(ends); i++)
        add_straight_river(&job, &network, ends[i][0], ends[i][1], 20);
    for (uint32_t i = 0; i < 4; i++)
        join_rivers(&job, &network, i / 2, 3 - i % 2);
    tw_area *area = bake_area(&network, &(tw_grid){32, 32, 10}, TW_BACKEND_CPU);
    const int64_t down[] = {3, 2, -1};
    const int64_t up[] = {0, 1, -1};
    for (size_t reach = 0; reach < 5; reach++) {
        for (size_t i = 0; i < 3; i++) {
            assert_int_equal(tw_area_reach_downstream(area, reach, i), reach < 2 ? down[i] : -1);
            assert_int_equal(tw_area_reach_upstream(area, reach, i), reach / 2 == 1 ? up[i] : -1);
        }
    }
    tw_area_close(area);
    tw_job_end(&job, NULL);
}

TEST(an_older_callers_struct_is_filled_only_to_its_size)
{
    scene s = {.job = tw_job_begin(NULL), .grid = {20, 20, 10}};
    add_straight_river(&s.job, &s.network, (tw_vec){0, 90}, (tw_vec){0, -90}, 40);
    bake_scene(&s);
    tw_water water = {.size = offsetof(tw_water, bank_x), .bank_x = 7};
    tw_water_at(s.area, 5, 5, &water);
    assert_int_equal(water.size, offsetof(tw_water, bank_x));
    assert_near(water.bank_m, -15, s.info.step_m);
    assert_near(water.bank_x, 7, 0);
    close_scene(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_rivers_are_read_from_the_field_bilinearly),
        cmocka_unit_test(thin_rivers_keep_their_true_width),
        cmocka_unit_test(the_outermost_half_texel_is_exact),
        cmocka_unit_test(the_three_calls_agree_and_name_the_nearest_water),
        cmocka_unit_test(reach_flow_and_blend_are_the_nearest_rivers),
        cmocka_unit_test(the_direction_to_the_bank_holds_from_both_sides),
        cmocka_unit_test(a_60_m_river_is_unbroken_at_every_angle_and_offset),
        cmocka_unit_test(so_is_a_river_a_tenth_of_a_texel_wide),
        cmocka_unit_test(nothing_is_known_outside_the_area),
        cmocka_unit_test(a_reach_lists_its_links_upstream_and_down),
        cmocka_unit_test(an_older_callers_struct_is_filled_only_to_its_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
