/* The island is measured against its recipe. */
#include "sources/generate/island/island.h"
#include "support/audit.h"
#include "support/case_job.h"
#include "support/generated.h"

#include <stdio.h>

/* Recipes here are written with single quotes. */
static tw_memory_file recipe_file(const char *text)
{
    char *json = tw_format(&job, "%s", text);
    for (char *c = json; (c = strchr(c, '\''));)
        *c = '"';
    return (tw_memory_file){"a.json", json, strlen(json)};
}

static tw_baked *generate(const char *text, const char *variant, uint32_t seed, uint32_t threads,
                          tw_error *error)
{
    tw_memory_file file = recipe_file(text);
    tw_generate_options options = {sizeof options, seed,  TW_BACKEND_CPU,
                                   threads,        &file, .file_count = 1};
    return tw_generate_island(&options, &(tw_island){sizeof(tw_island), file.path, variant}, error);
}

static tw_area *island(const char *text, const char *variant, uint32_t seed)
{
    tw_error error;
    return open_baked(&job, generate(text, variant, seed, 0, &error), &error);
}

static tw_recipe recipe_of(const char *text, const char *variant)
{
    tw_memory_file file = recipe_file(text);
    tw_recipe recipe;
    json_t *resolved;
    assert_ok(
        tw_recipe_read(&job, &(tw_inputs){&file, 1, NULL}, file.path, variant, &recipe, &resolved),
        job.error);
    json_decref(resolved);
    return recipe;
}

static double land_km2(const tw_terrain *land)
{
    size_t dry = 0;
    for (size_t cell = 0; cell < tw_terrain_count(land); cell++)
        dry += land->heights[cell] > 0;
    return (double)dry * land->grid.texel_m * land->grid.texel_m / 1e6;
}

static tw_vec highest_place(const tw_terrain *land)
{
    size_t best = 0;
    for (size_t cell = 0; cell < tw_terrain_count(land); cell++)
        best = land->heights[cell] > land->heights[best] ? cell : best;
    return tw_terrain_place(land, best);
}

/* Also checks that no ground lies below what the summits ask for. */
static double top_outside_summits(const tw_terrain *land, const tw_recipe *recipe, uint32_t seed)
{
    tw_island_maker maker = {&job, recipe, seed, .threads = 2};
    assert_true(tw_island_summits(&maker, land->grid));
    double top_m = 0;
    for (size_t cell = 0; cell < tw_terrain_count(land); cell++) {
        float least_m = maker.summits.heights[cell];
        assert_true(least_m < 1 || land->heights[cell] > least_m - 0.01);
        top_m = least_m < 0.1 * recipe->top_m ? tw_max(top_m, land->heights[cell]) : top_m;
    }
    return top_m;
}

static void assert_as_recipe_says(const tw_area *area, const tw_recipe *r, uint32_t seed)
{
    const tw_terrain *land = &area->terrain;
    assert_near(land_km2(land) / (r->land_share * r->size_m * r->size_m / 1e6), 1, 0.03);
    assert_near(top_outside_summits(land, r, seed), r->top_m, 0.01 * r->top_m);
    for (const tw_summit *s = r->summits.items; s < r->summits.items + r->summits.count; s++) {
        double peak_m = 0;
        for (size_t cell = 0; cell < tw_terrain_count(land); cell++)
            if (tw_distance(tw_terrain_place(land, cell), s->at) < 100)
                peak_m = tw_max(peak_m, land->heights[cell]);
        assert_near(peak_m, s->peak_m, 0.01 * s->peak_m);
    }
}

TEST(the_default_recipe_has_its_stated_figures)
{
    tw_recipe r = recipe_of("{}", NULL);
    const tw_summit *high = &r.summits.items[0];
    assert_true(r.size_m == 10240 && r.top_m == 430 && r.summits.count == 4);
    assert_near(r.land_share * 10.24 * 10.24, 48, 0.1);
    assert_true(high->peak_m == 1065 && high->ridge_count == 2 && high->crest_m == 56);
    assert_true(high->face_deg == 47 && high->ridge_deg == 27 && high->scree_deg == 39);
    assert_true(r.snow_lower_on_ridges_m == 50 && r.water.area_scale == 60);
}

TEST(every_seed_is_sound_and_has_lakes_and_falls)
{
    bool full = case_count(0, 1);
    const char *variant = full ? NULL : "small";
    for (uint32_t seed = 1; seed <= case_count(1, 20); seed++) {
        tw_area *area = island("{}", variant, seed);
        const tw_network *n = &area->network;
        printf("seed %u: %.1f km2, %zu reaches, %zu lakes, %zu falls\n", seed,
               land_km2(&area->terrain), n->reaches.count, n->lakes.count, n->falls.count);
        tw_recipe recipe = recipe_of("{}", variant);
        assert_as_recipe_says(area, &recipe, seed);
        assert_all_runs_down_to(n, TW_END_SEA);
        assert_in_range(n->reaches.count, full ? 200 : 30, 500);
        assert_in_range(n->lakes.count, full ? 3 : 1, 9);
        assert_in_range(n->falls.count, full ? 20 : 1, 72);
        audit found = audit_area(area, case_count(3, 10));
        assert_sound("island", &found);
        tw_area_close(area);
        tw_job_end(&job, NULL);
    }
}

/* ---- One summit, in the middle of the map ---------------------------------------------------- */

static tw_terrain lone_summit(double roughness)
{
    tw_recipe recipe = recipe_of(
        tw_format(
            &job,
            "{'map': {'size_m': 4096, 'cells': 380}, 'ranges': {'top_m': 60}, 'summits': {'a': "
            "{'at': [16, 16], 'peak_m': 1065, 'ridges': [70, 250], 'hold_above_m': 620, "
            "'roughness': %g}}}",
            roughness),
        NULL);
    tw_terrain land;
    assert_ok(tw_island_heights(&job, &recipe, 1, 2, &land), job.error);
    return land;
}

static tw_vec toward(double bearing_deg, double distance_m)
{
    double angle = bearing_deg * TW_RADIANS_PER_DEGREE;
    return (tw_vec){distance_m * sin(angle), distance_m * cos(angle)};
}

static double angle_deg(double drop_m, double run_m)
{
    return atan(drop_m / run_m) / TW_RADIANS_PER_DEGREE;
}

static double run_down_to(const tw_terrain *land, double bearing_deg, double height_m)
{
    double run_m = 0;
    while (tw_terrain_at(land, toward(bearing_deg, run_m)) > height_m)
        run_m += 0.25;
    return run_m;
}

/* Between two heights, on lines from the peak that keep clear of the ridges. */
static double mean_flank_deg(const tw_terrain *land, double high_m, double low_m)
{
    double run_m = 0;
    for (int i = 0; i < 20; i++) {
        double bearing_deg = (i % 2 ? 160 : 340) + i - 10;
        run_m += run_down_to(land, bearing_deg, low_m) - run_down_to(land, bearing_deg, high_m);
    }
    return angle_deg(high_m - low_m, run_m / 20);
}

/* The middle and the width of the ground that is level across a ridge. */
typedef struct {
    double height_m, aside_m, width_m;
} crest;

static crest crest_at(const tw_terrain *land, double bearing_deg, double along_m)
{
    double heights[301];
    crest c = {0};
    for (int i = 0; i <= 300; i++) {
        heights[i] = tw_terrain_at(
            land, tw_add(toward(bearing_deg, along_m), toward(bearing_deg + 90, i - 150)));
        c.height_m = tw_max(c.height_m, heights[i]);
    }
    for (int i = 0; i <= 300; i++) {
        c.width_m += heights[i] > c.height_m - 2;
        c.aside_m += heights[i] > c.height_m - 2 ? i - 150 : 0;
    }
    c.aside_m /= c.width_m;
    return c;
}

static void assert_summit(double roughness, double tolerance_deg, double tolerance_m)
{
    tw_terrain land = lone_summit(roughness);
    assert_near(mean_flank_deg(&land, 950, 650), 47, tolerance_deg);
    assert_near(mean_flank_deg(&land, 560, 200), 39, tolerance_deg);
    for (int bearing_deg = 70; bearing_deg < 360; bearing_deg += 180) {
        crest high = crest_at(&land, bearing_deg, 200);
        crest low = crest_at(&land, bearing_deg, 1400);
        assert_near(angle_deg(high.height_m - low.height_m, 1200), 27, tolerance_deg);
        assert_near(angle_deg(low.aside_m, 1400), 0, tolerance_deg);
        double width_m = 0;
        for (int i = 2; i < 14; i++)
            width_m += crest_at(&land, bearing_deg, 100.0 * i).width_m / 12;
        assert_near(width_m, 56, tolerance_m);
    }
}

TEST(a_smooth_summit_has_its_angles_bearings_and_crest)
{
    assert_summit(0, 0.3, 4);
}

TEST(a_weathered_one_keeps_them_on_average)
{
    assert_summit(1, 3, 8);
}

/* ---- Variants and scale ---------------------------------------------------------------------- */

static const char COARSE[] = "{'map': {'cells': 128}, 'variants': {'winter': {'snow': {'line_m': "
                             "9}}, 'wet': {'water': {'area_scale': 600}},"
                             "'wide': {'map': {'size_m': 20480}}, 'tall': {'summits': {'high': "
                             "{'peak_m': 1200}}}, 'same': {}}}";

static bool same_heights(const tw_area *a, const tw_area *b)
{
    return memcmp(a->terrain.heights, b->terrain.heights,
                  tw_terrain_count(&a->terrain) * sizeof(float)) == 0;
}

static size_t coast_changes(const tw_area *a, const tw_area *b)
{
    size_t changes = 0;
    for (size_t cell = 0; cell < tw_terrain_count(&a->terrain); cell++)
        changes += (a->terrain.heights[cell] > 0) != (b->terrain.heights[cell] > 0);
    return changes;
}

TEST(a_variant_changes_only_what_it_names)
{
    for (uint32_t seed = 1; seed <= case_count(1, 20); seed++) {
        tw_area *plain = island(COARSE, NULL, seed);
        tw_area *winter = island(COARSE, "winter", seed);
        tw_area *tall = island(COARSE, "tall", seed);
        tw_area *wet = island(COARSE, "wet", seed);
        const tw_network *n = &plain->network;
        assert_true(tw_snow_line_m(plain) == 780 && tw_snow_line_m(winter) == 9);
        assert_true(same_heights(plain, winter) && same_heights(plain, wet));
        assert_true(winter->network.points.count == n->points.count &&
                    wet->network.points.count == n->points.count);
        assert_memory_equal(winter->network.points.items, n->points.items,
                            n->points.count * sizeof(tw_point));
        assert_near(wet->network.reaches.items[0].discharge_m3s / n->reaches.items[0].discharge_m3s,
                    pow(10, 0.69), 0.01);
        assert_near(tw_terrain_at(&tall->terrain, highest_place(&tall->terrain)), 1200, 0.01);
        assert_int_equal(coast_changes(plain, tall), 0);
        tw_area_close(plain), tw_area_close(winter), tw_area_close(tall), tw_area_close(wet);
        tw_job_end(&job, NULL);
    }
}

TEST(places_scale_with_the_map)
{
    tw_area *plain = island(COARSE, NULL, 1);
    tw_area *wide = island(COARSE, "wide", 1);
    assert_true(wide->terrain.grid.texel_m == 160);
    assert_true(tw_distance(highest_place(&plain->terrain), (tw_vec){-160, 640}) < 80);
    assert_true(tw_distance(highest_place(&wide->terrain), (tw_vec){-320, 1280}) < 160);
    assert_in_range(coast_changes(plain, wide), 0, 128 * 128 / 200);
    tw_area_close(plain), tw_area_close(wide);
}

TEST(the_bytes_depend_on_the_seed_and_not_on_the_threads)
{
    const char *recipe = "{'map': {'cells': 200}}";
    assert_true(same_bytes(generate(recipe, NULL, 3, 1, NULL), generate(recipe, NULL, 3, 3, NULL)));
    assert_true(
        same_bytes(generate(COARSE, NULL, 3, 1, NULL), generate(COARSE, "same", 3, 1, NULL)));
    assert_false(
        same_bytes(generate(COARSE, NULL, 3, 1, NULL), generate(COARSE, NULL, 4, 1, NULL)));
}

/* ---- Wrong and extreme recipes --------------------------------------------------------------- */

TEST(a_wrong_recipe_is_told_its_key)
{
    static const char *const cases[][3] = {
        {"{'mpa': {}}", "a.json: mpa isn't a key"},
        {"{'ranges': {'top': 3}}", "ranges.top isn't a key"},
        {"{'ranges': {'top': null}}", "ranges.top isn't a key"},
        {"{'ranges': {'top_m': '430'}}", "ranges.top_m must be a number from 5 to 9000"},
        {"{'ranges': {'top_m': 0}}", "ranges.top_m must be a number"},
        {"{'ranges': {'top_m': null}}", "ranges.top_m is missing"},
        {"{'ranges': []}", "ranges must be an object"},
        {"{'map': null}", "map.size_m is missing"},
        {"{'map': {'cells': 200.5}}", "map.cells must be a whole number"},
        {"{'lakes': {'count': 1.5}}", "lakes.count must be a whole number"},
        {"{'coast': {'lobes': {}}}", "coast.lobes must hold at least one"},
        {"{'coast': {'lobes': {'a': {'from': [1, 1], 'to': [1, 33]}}}}",
         "coast.lobes.a.to must be"},
        {"{'coast': {'lobes': {'a': {'from': [1, 1, 1]}}}}", "coast.lobes.a.from must be"},
        {"{'summit': {'face_deg': 90}}", "summit.face_deg must be"},
        {"{'summits': {'a': {'at': [1, 'b']}}}", "summits.a.at must be"},
        {"{'summits': {'a': {'at': [1, 1]}}}", "summits.a.peak_m is missing"},
        {"{'summits': {'a': {'at': [1, 1], 'peak_m': 99, 'ridges': 5}}}", "summits.a.ridges must"},
        {"{'summits': {'a': 7}}", "summits.a must be an object"},
        {"{'snow': {'lower_on_ridges_m': -1}}", "snow.lower_on_ridges_m must be"},
        {"{'variants': 1}", "variants must be an object"},
        {"{}", "variants.huge is missing. Its variants are: small, winter, low", "huge"},
        {"{'variants': {'v': {'snow': {'m': 1}}}}", "with its variant v: snow.m isn't", "v"},
        {"{'variants': {'v': {'summits': {'hihg': null}}}}", "summits.hihg is null, but", "v"},
        {"{'snow': {},\n'snow': {}}", "line 2: duplicate object key near '\"snow\"'"},
        {"[]", "A recipe is one JSON object"},
        {"", "A recipe is one JSON object"},
    };
    for (size_t i = 0; i < TW_COUNT(cases); i++) {
        tw_error error;
        assert_null(generate(cases[i][0], cases[i][2], 0, 1, &error));
        assert_error(error, TW_ERROR_FORMAT, cases[i][1]);
    }
}

TEST(extreme_recipes_give_sound_land_of_no_more_than_their_height)
{
    static const char *const recipes[] = {
        "'map': {'cells': 128, 'size_m': 500}",
        "'map': {'cells': 128, 'size_m': 500}, 'summits': null, 'ranges': {'top_m': 9000}",
        "'map': {'cells': 129, 'size_m': 200000}, 'ranges': {'top_m': 5, 'lines': null}",
        "'map': {'cells': 128}, 'coast': {'land_share': 0.02, 'roughness': 2}, 'lakes': null",
        "'map': {'cells': 128}, 'coast': {'land_share': 0.75, 'roughness': 0}, 'ranges': "
        "{'ledges': 1},"
        "'lakes': {'count': 1000, 'radius_m': 10, 'depth_m': 500}, 'water': {'stream_area_km2': 0}",
        "'map': {'cells': 128}, 'summit': {'face_deg': 75, 'ridge_deg': 5, 'scree_deg': 10, "
        "'crest_m': 1000,"
        "'roughness': 3}, 'summits': {'a': {'at': [0, 32], 'peak_m': 9000, 'ridges': [0, 0, "
        "-360]}}",
    };
    for (size_t i = 0; i < TW_COUNT(recipes); i++) {
        const char *text = tw_format(&job, "{%s}", recipes[i]);
        tw_recipe r = recipe_of(text, NULL);
        tw_area *area = island(text, NULL, 1);
        double most_m = 1.02 * r.top_m + 20 + (r.summits.count ? r.summits.items[0].peak_m : 0);
        for (size_t cell = 0; cell < tw_terrain_count(&area->terrain); cell++)
            assert_that(area->terrain.heights[cell] < most_m, "%s: %g m", text,
                        area->terrain.heights[cell]);
        assert_int_equal(strstr(area->report, "runs off the map") != NULL, i == 0 || i == 5);
        tw_area_close(area);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(the_default_recipe_has_its_stated_figures),
        CASE(every_seed_is_sound_and_has_lakes_and_falls),
        CASE(a_smooth_summit_has_its_angles_bearings_and_crest),
        CASE(a_weathered_one_keeps_them_on_average),
        CASE(a_variant_changes_only_what_it_names),
        CASE(places_scale_with_the_map),
        CASE(the_bytes_depend_on_the_seed_and_not_on_the_threads),
        CASE(a_wrong_recipe_is_told_its_key),
        CASE(extreme_recipes_give_sound_land_of_no_more_than_their_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
