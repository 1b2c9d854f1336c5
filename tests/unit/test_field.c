/* The baked field and surface, texel by texel against brute force, on both back ends. */
#include "support/areas.h"
#include "support/oracle.h"

/* The format's numbers, stated again so that a change to them fails here. */
static const double STEPS_PER_TEXEL = 781.25, CLAMP_STEPS = 32767;
static const double MIN_WIDTH_TEXELS = 1.2, SKIRT_TEXELS = 3;

/* Two features this nearly as near as each other may be told apart either way in floats. */
static const double TIE_TEXELS = 1e-3;

static void assert_texel(tw_texel texel, const true_water *truth, const tw_area_info *info)
{
    double tie_m = TIE_TEXELS * info->texel_m;
    double past_skirt_m = truth->bank_m - SKIRT_TEXELS * info->texel_m;
    if (past_skirt_m > tie_m)
        assert_memory_equal(&texel, &(tw_texel){0}, sizeof texel);
    if (past_skirt_m > -tie_m || truth->kind_margin_m < tie_m)
        return;
    assert_int_equal(texel.kind, truth->kind);
    if (truth->kind != TW_RIVER) {
        assert_true(texel.flow_x == 0 && texel.flow_y == 0);
        assert_int_equal(texel.blend, truth->kind == TW_SEA ? 255 : 0);
    } else if (truth->river_margin_m > tie_m) {
        assert_near(texel.flow_x, truth->flow_x_mps / info->flow_step_mps, 0.6);
        assert_near(texel.flow_y, truth->flow_y_mps / info->flow_step_mps, 0.6);
        assert_near(texel.blend, truth->blend * 255, 0.6);
    }
}

static void assert_matches_brute_force(const tw_network *network, const tw_grid *grid,
                                       tw_backend backend)
{
    tw_job job = tw_job_begin(NULL);
    tw_area *area = bake_area(network, grid, backend);
    tw_area_info info = {.size = sizeof info};
    tw_area_describe(area, &info);
    const int16_t *steps = read_field(&job, area);
    const tw_texel *texels = read_surface(&job, area);
    for (uint32_t row = 0; row < grid->rows; row++) {
        for (uint32_t column = 0; column < grid->columns; column++) {
            tw_vec at = {(column + 0.5 - grid->columns / 2.0) * grid->texel_m,
                         (grid->rows / 2.0 - row - 0.5) * grid->texel_m};
            true_water truth = true_water_at(network, at, MIN_WIDTH_TEXELS * grid->texel_m);
            double true_steps = truth.bank_m / grid->texel_m * STEPS_PER_TEXEL;
            assert_near(*steps++, tw_clamp(true_steps, -CLAMP_STEPS, CLAMP_STEPS), 1);
            assert_texel(*texels++, &truth, &info);
        }
    }
    tw_area_close(area);
    tw_job_end(&job, NULL);
}

static void assert_on_both_back_ends(const tw_network *network, tw_grid grid)
{
    assert_matches_brute_force(network, &grid, TW_BACKEND_CPU);
    assert_matches_brute_force(network, &grid, TW_BACKEND_GPU);
}

TEST(random_networks_match_brute_force)
{
    for (uint32_t seed = 0; seed < case_count(16, 600); seed++) {
        tw_job job = tw_job_begin(NULL);
        dice d = {seed};
        tw_grid grid = random_grid(&d, seed % 8 ? 120 : 330);
        tw_network network = random_network(&job, &d, &grid, 0.2);
        assert_on_both_back_ends(&network, grid);
        tw_job_end(&job, NULL);
    }
}

TEST(grids_of_any_shape_match_brute_force)
{
    const tw_grid grids[] = {{16, 16, 50},  {17, 31, 50},  {255, 18, 50},
                             {18, 257, 50}, {16384, 3, 5}, {2, 2, 50}};
    for (size_t i = 0; i < TW_COUNT(grids); i++) {
        tw_job job = tw_job_begin(NULL);
        tw_network network = random_network(&job, &(dice){i}, &grids[i], 0.5);
        assert_on_both_back_ends(&network, grids[i]);
        tw_job_end(&job, NULL);
    }
}

TEST(water_just_outside_counts_at_the_edge)
{
    tw_job job = tw_job_begin(NULL);
    tw_network network = {0};
    add_straight_river(&job, &network, (tw_vec){5500, -9000}, (tw_vec){5100, 9000}, 400);
    add_straight_river(&job, &network, (tw_vec){-9000, 10000}, (tw_vec){0, 10000}, 8000);
    add_box_of_water(&job, &network, (tw_box){{-9000, -9000}, {0, -6900}}, TW_SEA);
    assert_on_both_back_ends(&network, (tw_grid){200, 200, 50});
    tw_job_end(&job, NULL);
}

TEST(an_area_may_be_all_land_or_all_sea)
{
    tw_job job = tw_job_begin(NULL);
    tw_network network = {0};
    assert_on_both_back_ends(&network, (tw_grid){40, 40, 50});
    add_box_of_water(&job, &network, (tw_box){{-1e5, -1e5}, {1e5, 1e5}}, TW_SEA);
    assert_on_both_back_ends(&network, (tw_grid){40, 40, 50});
    tw_job_end(&job, NULL);
}

TEST(shores_may_run_through_the_centres_of_texels)
{
    tw_job job = tw_job_begin(NULL);
    tw_network network = {0};
    const tw_vec diamond[] = {{0, -320}, {320, 0}, {0, 320}, {-320, 0}};
    add_shore(&job, &network, diamond, 4, TW_LAKE);
    add_box_of_water(&job, &network, (tw_box){{-1600, -1600}, {1600, -480}}, TW_SEA);
    assert_on_both_back_ends(&network, (tw_grid){161, 161, 10});
    tw_job_end(&job, NULL);
}

TEST(a_segment_far_longer_than_the_area_keeps_its_precision)
{
    tw_job job = tw_job_begin(NULL);
    tw_network network = {0};
    add_straight_river(&job, &network, (tw_vec){-7e5, -3e5}, (tw_vec){7e5, 3e5 + 9}, 12);
    assert_on_both_back_ends(&network, (tw_grid){90, 70, 1});
    tw_job_end(&job, NULL);
}

/* More tiles than one of the GPU's batches holds. */
TEST(the_gpu_is_within_a_step_of_the_cpu_on_a_large_area)
{
    tw_job job = tw_job_begin(NULL);
    tw_grid grid = {2200, 2200, 10};
    tw_network network = {0};
    for (int y = -11000; y <= 11000; y += 500)
        add_straight_river(&job, &network, (tw_vec){-11000, y}, (tw_vec){11000, y + 300}, 40);
    tw_area *on_cpu = bake_area(&network, &grid, TW_BACKEND_CPU);
    tw_area *on_gpu = bake_area(&network, &grid, TW_BACKEND_GPU);
    const int16_t *steps[] = {read_field(&job, on_cpu), read_field(&job, on_gpu)};
    const tw_texel *texels[] = {read_surface(&job, on_cpu), read_surface(&job, on_gpu)};
    for (size_t i = 0; i < (size_t)grid.columns * grid.rows; i++) {
        assert_near(steps[1][i], steps[0][i], 1);
        assert_that(steps[0][i] > 0 || texels[1][i].kind == TW_RIVER, "texel %zu is no river", i);
    }
    tw_area_close(on_cpu);
    tw_area_close(on_gpu);
    tw_job_end(&job, NULL);
}

static void assert_same_bytes(tw_bytes a, tw_bytes b)
{
    assert_int_equal(a.size, b.size);
    assert_memory_equal(a.data, b.data, a.size);
}

TEST(the_bytes_depend_on_neither_threads_nor_avx2)
{
    for (uint32_t seed = 0; seed < case_count(6, 200); seed++) {
        tw_job job = tw_job_begin(NULL);
        dice d = {seed};
        tw_grid grid = random_grid(&d, 1100);
        tw_network network = random_network(&job, &d, &grid, 0.2);
        tw_bytes alone = bake_bytes(&job, &network, &grid, TW_BACKEND_CPU, 1);
        assert_same_bytes(alone, bake_bytes(&job, &network, &grid, TW_BACKEND_CPU, 2));
        assert_same_bytes(alone, bake_bytes(&job, &network, &grid, TW_BACKEND_CPU, 7));
        assert_same_bytes(alone, bake_bytes(&job, &network, &grid, TW_BACKEND_CPU_PORTABLE, 2));
        tw_job_end(&job, NULL);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_networks_match_brute_force),
        cmocka_unit_test(grids_of_any_shape_match_brute_force),
        cmocka_unit_test(water_just_outside_counts_at_the_edge),
        cmocka_unit_test(an_area_may_be_all_land_or_all_sea),
        cmocka_unit_test(shores_may_run_through_the_centres_of_texels),
        cmocka_unit_test(a_segment_far_longer_than_the_area_keeps_its_precision),
        cmocka_unit_test(the_gpu_is_within_a_step_of_the_cpu_on_a_large_area),
        cmocka_unit_test(the_bytes_depend_on_neither_threads_nor_avx2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
