/* Areas with surveyed banks: the queries and both kernels against brute force, and an estuary by
 * hand. */
#include "support/estuary.h"
#include "support/oracle.h"
#include "support/scenes.h"

static const double STEPS_PER_TEXEL = 781.25, SKIRT_TEXELS = 3;

/* Two features this nearly as near as each other may be told apart either way. */
static const double TIE_TEXELS = 2e-3;

static scene random_scene(uint32_t seed, uint32_t longest_side, double thinnest_texels)
{
    dice d = {seed};
    scene s = {.job = tw_job_begin(NULL), .grid = random_grid(&d, longest_side)};
    while (s.network.shores.rings.count == 0)
        s.network = random_network(&s.job, &d, &s.grid, thinnest_texels);
    add_random_banks(&s.job, &d, &s.network, seed % 4 ? 1 : 12);
    return s;
}

static scene estuary(tw_grid grid)
{
    scene s = {.job = tw_job_begin(NULL), .grid = grid};
    s.network = estuary_network(&s.job, 0);
    return s;
}

static tw_water water_at(const scene *s, double x_m, double y_m)
{
    tw_water water = {.size = sizeof water};
    tw_water_at(s->area, x_m, y_m, &water);
    return water;
}

static void check_point(const scene *s, tw_vec p)
{
    true_water truth = true_water_at(&s->network, p, 0);
    tw_water water = water_at(s, p.x, p.y);
    if (fabs(truth.bank_m) < SKIRT_TEXELS * s->grid.texel_m)
        assert_near(water.bank_m, truth.bank_m, 1e-6);
    bool in_batch;
    tw_water_batch(s->area, &(tw_batch){sizeof(tw_batch), 1, &p.x, &p.y, .is_water = &in_batch});
    assert_int_equal(tw_is_water(s->area, p.x, p.y), water.bank_m < 0);
    assert_int_equal(in_batch, water.bank_m < 0);
    assert_int_equal(tw_kind_at(s->area, p.x, p.y), water.kind);
    /* Past the clamp, a tile may miss the tip of another water. */
    if (truth.kind_margin_m < 1e-6 || (truth.bank_m < -s->info.clamp_m && water.kind != TW_RIVER))
        return;
    assert_int_equal(water.kind, truth.bank_m < 0 ? truth.kind : TW_LAND);
    if (water.kind != TW_RIVER) {
        assert_true(water.flow_x_mps == 0 && water.blend == (water.kind == TW_SEA));
    } else if (truth.river_margin_m > 1e-6 && truth.ribbon_m < s->info.clamp_m) {
        assert_near(water.flow_x_mps, truth.flow_x_mps, 1e-5);
        assert_near(water.flow_y_mps, truth.flow_y_mps, 1e-5);
        assert_near(water.blend, truth.blend, 1e-5);
        assert_true(water.reach == truth.reach || truth.is_off_corner);
    }
}

TEST(queries_match_brute_force)
{
    for (uint32_t seed = 0; seed < case_count(12, 600); seed++) {
        scene s = random_scene(seed, 300, seed % 2 ? 0.05 : 1.2);
        bake_scene(&s);
        dice d = {seed};
        for (int i = 0; i < 1000; i++)
            check_point(&s, awkward_point(&s, &d));
        close_scene(&s);
    }
}

/* The estuary's shores run through the middles and the corners of these grids' cells. */
TEST(points_on_a_bank_get_one_answer)
{
    const tw_grid grids[] = {{160, 40, 50}, {161, 41, 50}, {81, 20, 100}};
    for (size_t i = 0; i < TW_COUNT(grids); i++) {
        scene s = estuary(grids[i]);
        bake_scene(&s);
        for (int y = -450; y <= 450; y += 10)
            for (int x = -2700; x <= 2700; x += 25)
                assert_that(tw_is_water(s.area, x, y) == (tw_bank_at(s.area, x, y) < 0),
                            "they differ at %d, %d, %g m from the bank", x, y,
                            tw_bank_at(s.area, x, y));
        close_scene(&s);
    }
}

/* The scene has no river that the field widens, unless within its banks. */
static void check_texels(scene *s, tw_backend backend, uint32_t stride)
{
    tw_area *area = bake_area(&s->network, &s->grid, backend);
    tw_area_info info = {.size = sizeof info};
    tw_area_describe(area, &info);
    const int16_t *steps = read_field(&s->job, area);
    const tw_texel *texels = read_surface(&s->job, area);
    double tie_m = TIE_TEXELS * info.texel_m;
    for (uint32_t i = 0; i < info.columns * info.rows; i += stride) {
        uint32_t row = i / info.columns;
        tw_vec at = tw_grid_to_metres(&s->grid, (tw_vec){i % info.columns, row});
        true_water truth = true_water_at(&s->network, at, 0);
        double true_steps = truth.bank_m / info.texel_m * STEPS_PER_TEXEL;
        assert_near(steps[i], tw_clamp(true_steps, -INT16_MAX, INT16_MAX), 1);
        if (truth.bank_m > SKIRT_TEXELS * info.texel_m - tie_m || truth.kind_margin_m < tie_m ||
            (truth.bank_m < -info.clamp_m && texels[i].kind != TW_RIVER))
            continue;
        assert_int_equal(texels[i].kind, truth.kind);
        if (truth.kind == TW_RIVER && truth.river_margin_m > tie_m &&
            truth.ribbon_m < info.clamp_m - tie_m) {
            assert_near(texels[i].flow_x, truth.flow_x_mps / info.flow_step_mps, 0.7);
            assert_near(texels[i].flow_y, truth.flow_y_mps / info.flow_step_mps, 0.7);
            assert_near(texels[i].blend, truth.blend * 255, 0.9);
        }
    }
    tw_area_close(area);
}

TEST(both_kernels_match_brute_force)
{
    for (uint32_t seed = 0; seed < case_count(5, 300); seed++) {
        scene s = random_scene(seed, seed % 3 ? 100 : 300, 1.2);
        check_texels(&s, TW_BACKEND_CPU, 7);
        if (seed % 5 == 0)
            check_texels(&s, TW_BACKEND_GPU, 7);
        tw_job_end(&s.job, NULL);
    }
}

TEST(the_field_widens_no_surveyed_channel)
{
    scene s = estuary(ESTUARY_GRID);
    for (uint32_t i = 0; i < s.network.reaches.items[ESTUARY_BROOK].count; i++)
        tw_reach_head(&s.network, ESTUARY_BROOK)[i].width_m = 60;
    check_texels(&s, TW_BACKEND_CPU, 3);
    tw_job_end(&s.job, NULL);
}

/* At this texel the clamp is 84 m, so the middle of the river is past it. Off each headland, its
 * two edges tie. */
TEST(the_surface_and_the_queries_agree_past_the_clamp)
{
    scene s = estuary((tw_grid){3200, 160, 2});
    bake_scene(&s);
    const tw_texel *texels = read_surface(&s.job, s.area);
    for (uint32_t row = 31; row < 130; row += 3) {
        for (uint32_t column = 0; column < s.grid.columns; column += 7) {
            tw_vec at = tw_grid_to_metres(&s.grid, (tw_vec){column, row});
            tw_kind kind = tw_kind_at(s.area, at.x, at.y);
            tw_kind aside = tw_kind_at(s.area, at.x + 3, at.y);
            if (kind != TW_LAND && kind == aside && kind == tw_kind_at(s.area, at.x - 3, at.y))
                assert_int_equal(texels[row * s.grid.columns + column].kind, kind);
        }
    }
    assert_int_equal(tw_kind_at(s.area, -3000, 0), TW_RIVER);
    assert_int_equal(tw_kind_at(s.area, -2100, 0), TW_LAKE);
    assert_int_equal(tw_kind_at(s.area, 2400, 0), TW_RIVER);
    assert_int_equal(tw_kind_at(s.area, 2650, 0), TW_SEA);
    assert_near(water_at(&s, -3000, 5).flow_x_mps, 1, 1e-6);
    close_scene(&s);
}

static void assert_outline_is_kept(const scene *s, tw_box box, bool is_water)
{
    tw_vec middle = tw_box_middle(box);
    for (int side = -1; side <= 1; side += 2) {
        double x_m = side < 0 ? box.min.x : box.max.x;
        assert_near(tw_bank_at(s->area, x_m + side * 0.5, middle.y), is_water ? 0.5 : -0.5, 1e-9);
        assert_int_equal(tw_is_water(s->area, x_m - side * 0.01, middle.y), is_water);
        assert_int_equal(tw_is_water(s->area, x_m + side * 0.01, middle.y), !is_water);
    }
    tw_footprint post = {sizeof post, .x_m = middle.x, .y_m = middle.y};
    post.radius_m = (box.max.x - box.min.x) / 2 - 0.01;
    assert_int_equal(tw_is_dry(s->area, &post), !is_water);
    post.radius_m += 0.02;
    assert_false(tw_is_dry(s->area, &post));
}

TEST(detail_is_kept_at_the_default_texel)
{
    scene s = estuary(ESTUARY_GRID);
    bake_scene(&s);
    assert_outline_is_kept(&s, ESTUARY_CANAL, true);
    assert_outline_is_kept(&s, ESTUARY_PIER, false);
    assert_outline_is_kept(&s, ESTUARY_ISLET, false);

    double enter_m[2];
    double leave_m[2];
    assert_int_equal(tw_line_crossings(s.area, 1000, -300, 1000, 300, 0, enter_m, leave_m, 2), 1);
    assert_near(enter_m[0], 200, 1e-6);
    assert_near(leave_m[0], 400, 1e-6);

    tw_water dock = water_at(&s, 740, 350);
    assert_true(dock.kind == TW_RIVER && dock.reach == ESTUARY_MIDDLE && dock.flow_x_mps == 0);
    assert_int_equal(water_at(&s, -200, 140).reach, ESTUARY_NORTH_ARM);
    assert_near(water_at(&s, 1000, 90).blend, 0.4, 1e-6);
    close_scene(&s);
}

TEST(a_shore_tells_its_waters_apart)
{
    scene s = estuary(ESTUARY_GRID);
    bake_scene(&s);
    tw_shore_info shore = {.size = sizeof shore};
    assert_true(tw_area_shore(s.area, 0, &shore) && shore.kind == TW_SEA);
    double lengths_m[TW_OUTSIDE] = {0};
    for (size_t i = 0; i + 1 < shore.point_count; i++) {
        const double *p = shore.points + 2 * i;
        lengths_m[tw_area_shore_kind(s.area, 0, i)] += hypot(p[2] - p[0], p[3] - p[1]);
    }
    assert_near(lengths_m[TW_LAKE], 2 * 1000 + 4 * 300, 1e-6);
    assert_near(lengths_m[TW_SEA], 2 * (6500 + 12000) - 200, 1e-6);
    assert_int_equal(tw_area_shore_kind(s.area, 0, shore.point_count - 1), TW_OUTSIDE);
    assert_int_equal(tw_area_shore_kind(s.area, s.info.shore_count, 0), TW_OUTSIDE);
    close_scene(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_match_brute_force),
        cmocka_unit_test(points_on_a_bank_get_one_answer),
        cmocka_unit_test(both_kernels_match_brute_force),
        cmocka_unit_test(the_field_widens_no_surveyed_channel),
        cmocka_unit_test(the_surface_and_the_queries_agree_past_the_clamp),
        cmocka_unit_test(detail_is_kept_at_the_default_texel),
        cmocka_unit_test(a_shore_tells_its_waters_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
