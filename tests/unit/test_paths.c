/* Rivers by path-finding, on noise and on terrain of every awkward sort. */
#include "sources/generate/paths/paths.h"
#include "support/audit.h"
#include "support/case_job.h"
#include "support/generated.h"
#include "support/terrains.h"

#include <stdio.h>

static const double SPRING_M3S = 4;

static tw_baked *generate(tw_paths paths, uint32_t seed, uint32_t threads, tw_error *error)
{
    paths.size = sizeof paths;
    tw_generate_options options = {sizeof options, seed, TW_BACKEND_CPU, .threads = threads};
    return tw_generate_paths(&options, &paths, error);
}

/* A later route may end on a spring, so a reach can gain water with no junction. */
static void assert_flows_add_up(const tw_network *n, size_t springs)
{
    double *fed_m3s = TW_NEW(&job, double, n->reaches.count);
    double out_m3s = 0;
    for (uint32_t i = 0; i < n->reaches.count; i++) {
        tw_links links = tw_network_links_from(n, i);
        const tw_lake *lake = tw_network_lake_below(n, i);
        if (links.count > 0 || lake)
            fed_m3s[lake ? lake->outflow : links.items->to] += n->reaches.items[i].discharge_m3s;
        else
            out_m3s += n->reaches.items[i].discharge_m3s;
    }
    for (uint32_t i = 0; i < n->reaches.count; i++) {
        double own = (n->reaches.items[i].discharge_m3s - fed_m3s[i]) / SPRING_M3S;
        assert_that(own > -1e-4 && fabs(own - round(own)) < 1e-4, "reach %u adds %g springs", i,
                    own);
    }
    assert_near(out_m3s, SPRING_M3S * (double)springs, 0.01);
}

/* How many bands of 100 m have a lake. */
static int lake_bands(const tw_network *n)
{
    uint64_t bands = 0;
    for (size_t i = 0; i < n->lakes.count; i++)
        bands |= UINT64_C(1) << (int)(n->lakes.items[i].level_m / 100);
    return __builtin_popcountll(bands);
}

static double deepest_cut_m(const tw_terrain *land, uint32_t seed)
{
    tw_terrain before;
    assert_true(tw_paths_terrain(&job, seed, land->grid, 2, &before));
    double deepest_m = 0;
    for (size_t cell = 0; cell < tw_terrain_count(land); cell++)
        deepest_m = tw_max(deepest_m, before.heights[cell] - land->heights[cell]);
    return deepest_m;
}

TEST(every_seed_is_sound_and_has_lakes_at_many_heights_and_falls)
{
    for (uint32_t seed = 1; seed <= case_count(1, 20); seed++) {
        tw_error error;
        tw_area *area = open_baked(
            &job, generate((tw_paths){.resolution = case_count(640, 0)}, seed, 0, &error), &error);
        const tw_network *n = &area->network;
        double cut_m = deepest_cut_m(&area->terrain, seed);
        printf("seed %u: %zu reaches, %zu lakes in %d bands, %zu falls, cut to %.0f m\n", seed,
               n->reaches.count, n->lakes.count, lake_bands(n), n->falls.count, cut_m);
        assert_all_runs_down_to(n, TW_END_SEA);
        assert_flows_add_up(n, 200);
        assert_true(lake_bands(n) >= 5 && n->falls.count > 0 && cut_m < 200);
        audit found = audit_area(area, case_count(3, 10));
        assert_sound("paths", &found);
        tw_area_close(area);
        tw_job_end(&job, NULL);
    }
}

static tw_network find(const tw_terrain *land, double sea_level_m, uint32_t sources,
                       size_t *springs)
{
    tw_trace_rules rules = TW_TRACE_RULES;
    rules.sea_level_m = sea_level_m;
    rules.no_sea = isnan(sea_level_m);
    tw_site site;
    tw_network network = {0};
    assert_ok(tw_site_of_grid(&job, &land->grid, &site) &&
                  tw_paths_find(&job, &site, land->heights,
                                &(tw_paths_rules){1, sources, SPRING_M3S}, &rules, &network,
                                springs) &&
                  tw_network_check(&job, &network, "paths"),
              job.error);
    return network;
}

TEST(any_terrain_gives_a_sound_network)
{
    size_t lakes = 0;
    for (uint32_t seed = 0; seed < case_count(120, 6000); seed++) {
        dice d = {seed};
        tw_grid grid = {2 + roll_below(&d, 120), 2 + roll_below(&d, 120), exp(roll(&d, -1, 7))};
        tw_terrain land = random_terrain(&job, seed % TERRAIN_SORTS, seed, grid);
        double sea_level_m = roll_below(&d, 2) ? NAN : land.heights[0];
        size_t springs;
        tw_network n = find(&land, sea_level_m, 1 + roll_below(&d, 60), &springs);
        assert_flows_add_up(&n, springs);
        if (springs > 0)
            assert_all_runs_down_to(&n, isnan(sea_level_m) ? TW_END_EDGE : TW_END_SEA);
        lakes += n.lakes.count;
        tw_job_end(&job, NULL);
    }
    assert_true(lakes > 10);
}

/* A valley that falls to a sea in the south, by 1 m a cell. */
static tw_terrain valley(void)
{
    tw_terrain land = level_terrain(&job, (tw_grid){201, 200, 20}, 0);
    for (uint32_t row = 0; row < 199; row++)
        for (uint32_t column = 0; column < 201; column++)
            *height_of(&land, column, row) = 199.0F - (float)row + 2 * fabsf((float)column - 100);
    return land;
}

TEST(a_flat_becomes_a_lake_at_its_own_level)
{
    tw_terrain land = valley();
    for (uint32_t row = 150; row < 162; row++)
        for (uint32_t column = 95; column <= 105; column++)
            *height_of(&land, column, row) = 38;
    size_t springs;
    tw_network n = find(&land, 0, 30, &springs);
    assert_int_equal(n.lakes.count, 1);
    assert_true(n.lakes.items[0].level_m == 38);
    assert_in_range(n.lakes.items[0].area_m2 / 400, 90, 132);
}

TEST(a_river_goes_round_a_wall_by_its_gap)
{
    tw_terrain land = valley();
    for (uint32_t column = 0; column < 201; column++)
        *height_of(&land, column, 180) += column == 103 ? 0 : 150;
    size_t springs;
    tw_network n = find(&land, 0, 10, &springs);
    size_t crossings = 0;
    for (size_t i = 0; i < n.points.count; i++) {
        tw_vec cell = tw_grid_from_metres(&land.grid, n.points.items[i].at);
        crossings += fabs(cell.y - 180) < 0.5;
        assert_true(fabs(cell.y - 180) >= 0.5 || fabs(cell.x - 103) < 1);
    }
    assert_true(crossings > 0);
}

TEST(a_river_wanders_even_on_an_even_slope)
{
    tw_terrain land = level_terrain(&job, (tw_grid){200, 200, 20}, 0);
    for (uint32_t row = 0; row < 199; row++)
        for (uint32_t column = 0; column < 200; column++)
            *height_of(&land, column, row) = 199.0F - (float)row;
    size_t springs;
    tw_network n = find(&land, 0, 5, &springs);
    for (size_t i = 1, straight = 0; i < n.points.count; i++) {
        straight = n.points.items[i].at.x == n.points.items[i - 1].at.x ? straight + 1 : 0;
        assert_in_range(straight, 0, 4 * 30); /* four points to a cell */
    }
}

TEST(the_bytes_depend_on_the_seed_and_not_on_the_threads)
{
    tw_paths small = {.resolution = 200};
    assert_true(same_bytes(generate(small, 3, 1, NULL), generate(small, 3, 3, NULL)));
    assert_false(same_bytes(generate(small, 3, 1, NULL), generate(small, 4, 1, NULL)));
}

TEST(extreme_settings_give_sound_rivers)
{
    static const tw_paths cases[] = {
        {.sources = 1, .resolution = 64, .size_m = 500, .spring_m3s = 1000},
        {.sources = 10000, .resolution = 64, .size_m = 2000e3, .spring_m3s = 0.001},
    };
    for (size_t i = 0; i < TW_COUNT(cases); i++) {
        tw_error error;
        tw_area *area = open_baked(&job, generate(cases[i], UINT32_MAX, 0, &error), &error);
        assert_all_runs_down_to(&area->network, TW_END_SEA);
        assert_int_equal(strstr(area->report, "room for only") != NULL, i == 1);
        tw_area_close(area);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(every_seed_is_sound_and_has_lakes_at_many_heights_and_falls),
        CASE(any_terrain_gives_a_sound_network),
        CASE(a_flat_becomes_a_lake_at_its_own_level),
        CASE(a_river_goes_round_a_wall_by_its_gap),
        CASE(a_river_wanders_even_on_an_even_slope),
        CASE(the_bytes_depend_on_the_seed_and_not_on_the_threads),
        CASE(extreme_settings_give_sound_rivers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
