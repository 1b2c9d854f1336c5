/* Scenery on land with heights, on a mountainside whose slope is known everywhere. */
#include "runtime/area/area.h"
#include "support/terrains.h"
#include "support/things.h"

static const tw_grid GRID = {160, 100, 25};

/* From the west: a plain, a slope of 0.5, a cliff of 2, and a high plateau. */
static const double SLOPE_X_M = -200, CLIFF_X_M = 800, PLATEAU_X_M = 1200;

/* The spline rounds each break of slope over this much. */
static const double BREAK_M = 60;

typedef struct {
    tw_job job;
    tw_area *area;
    tw_ground *ground;
} mountainside;

static double height_m_at(tw_vec at)
{
    return 0.01 * (at.x + 2000) + 0.01 * fabs(at.y) +
           0.5 * (tw_clamp(at.x, SLOPE_X_M, CLIFF_X_M) - SLOPE_X_M) +
           2 * (tw_clamp(at.x, CLIFF_X_M, PLATEAU_X_M) - CLIFF_X_M);
}

static int open_mountainside(void **state)
{
    static mountainside m;
    m.job = tw_job_begin(NULL);
    tw_terrain terrain = level_terrain(&m.job, GRID, 0);
    for (uint32_t y = 0; y < GRID.rows; y++)
        for (uint32_t x = 0; x < GRID.columns; x++)
            *height_of(&terrain, x, y) =
                (float)height_m_at(tw_grid_to_metres(&GRID, (tw_vec){x, y}));
    tw_trace_rules rules = TW_TRACE_RULES;
    rules.stream_area_km2 = 0.5; /* or every row of a plane has its own */
    m.area = trace_area(&terrain, &rules);
    m.ground = tw_ground_open(m.area, NULL, NULL);
    *state = &m;
    return m.ground == NULL;
}

static int close_mountainside(void **state)
{
    mountainside *m = *state;
    tw_ground_close(m->ground);
    tw_area_close(m->area);
    tw_job_end(&m->job, NULL);
    return 0;
}

static tw_things things_on(mountainside *m, uint32_t seed, double max_slope, tw_box box)
{
    tw_scenery *scenery = tw_scenery_open_on(m->ground, seed, max_slope, &m->job.error);
    assert_ok(scenery, m->job.error);
    tw_things things = things_in(&m->job, scenery, box, 0, 0);
    tw_scenery_close(scenery);
    return things;
}

/* Those that reach into a strip from south to north, inside the area. */
static size_t count_between(const tw_things *things, uint32_t kinds, double west_m, double east_m)
{
    tw_box strip = {{west_m + BREAK_M, -1000}, {east_m - BREAK_M, 1000}};
    size_t count = 0;
    for (const tw_thing *t = things->items; t < things->items + things->count; t++)
        count += (kinds >> t->kind & 1) && tw_boxes_meet(strip, box_of_thing(t));
    return count;
}

static const uint32_t MADE = BUILDINGS | ROADS | BRIDGES | 1 << TW_THING_FIELD;

TEST(farms_keep_to_the_plain_and_woods_take_the_slope)
{
    size_t counts[TW_THING_YARD] = {0};
    for (uint32_t seed = 0; seed < 4; seed++) {
        tw_things things = things_on(*state, seed, 0, tw_grid_box(&GRID));
        assert_int_equal(count_between(&things, MADE, SLOPE_X_M, PLATEAU_X_M), 0);
        assert_int_equal(count_between(&things, TREES, CLIFF_X_M, PLATEAU_X_M), 0);
        /* A full wood there would have 16,000. */
        assert_true(count_between(&things, TREES, SLOPE_X_M, CLIFF_X_M) > 9000);
        for (int kind = 0; kind < TW_THING_YARD; kind++)
            counts[kind] += count_between(&things, 1U << kind, -2000, SLOPE_X_M);
    }
    assert_true(counts[TW_THING_BUILDING] && counts[TW_THING_ROAD] && counts[TW_THING_FIELD]);
}

TEST(a_higher_limit_farms_the_slope)
{
    tw_things things = things_on(*state, 1, 1.1, tw_grid_box(&GRID));
    assert_true(count_between(&things, MADE, SLOPE_X_M, CLIFF_X_M) > 0);
    assert_int_equal(count_between(&things, MADE, CLIFF_X_M, PLATEAU_X_M), 0);
}

TEST(nothing_stands_above_the_tree_line)
{
    mountainside *m = *state;
    assert_true(isinf(tw_snow_line_m(m->area)));
    tw_things things = things_on(m, 1, 0, tw_grid_box(&GRID));
    assert_true(count_between(&things, MADE, PLATEAU_X_M, 2000) > 0);

    tw_stored_climate climate = m->area->climate;
    m->area->climate = (tw_stored_climate){.snow_line_m = 500, .has_snow_line = true};
    assert_near(tw_snow_line_m(m->area), 500, 0);
    things = things_on(m, 1, 0, tw_grid_box(&GRID));
    m->area->climate = climate;
    double highest_m = 0;
    for (const tw_thing *t = things.items; t < things.items + things.count; t++)
        if (t->kind != TW_THING_YARD)
            highest_m = fmax(highest_m, t->base_m);
    assert_that(highest_m > 370 && highest_m < 0.78 * 500, "the highest is at %g m", highest_m);
}

static void check_footings(const tw_ground *ground, const tw_thing *building)
{
    for (int i = 0; i < 4; i++) {
        double ground_m = tw_height_at(ground, building->corners[i][0], building->corners[i][1]);
        assert_that(isnan(ground_m) || ground_m >= building->base_m - 1e-6, "a corner is at %g m",
                    ground_m);
        assert_that(isnan(ground_m) || ground_m <= building->base_m + building->height_m - 3.29,
                    "a corner is at %g m", ground_m);
    }
}

TEST(everything_stands_on_the_ground)
{
    mountainside *m = *state;
    tw_things things = things_on(m, 1, 1.1, tw_grid_box(&GRID));
    assert_true(count_of(&things, TW_THING_BUILDING) > 0);
    for (const tw_thing *t = things.items; t < things.items + things.count; t++) {
        if (t->kind == TW_THING_BUILDING)
            check_footings(m->ground, t);
        else if (tw_kind_at(m->area, t->x_m, t->y_m) != TW_OUTSIDE)
            assert_near(t->base_m, tw_height_at(m->ground, t->x_m, t->y_m), 1e-9);
    }
}

TEST(nothing_stands_in_a_stream)
{
    mountainside *m = *state;
    tw_things things = things_on(m, 3, 0, (tw_box){{-2000, -40}, {-400, 40}});
    size_t close = 0;
    for (const tw_thing *t = things.items; t < things.items + things.count; t++) {
        if (t->kind != TW_THING_TREE && t->kind != TW_THING_BUILDING)
            continue;
        double bank_m = clearance_m(m->area, t);
        assert_that(bank_m >= 2, "the thing at %g, %g is %g m from water", t->x_m, t->y_m, bank_m);
        close += bank_m < 10;
    }
    assert_true(close > 0);
}

TEST(a_small_box_holds_what_the_whole_does_there)
{
    tw_things all = things_on(*state, 2, 0, tw_grid_box(&GRID));
    tw_things some = things_on(*state, 2, 0, box_round((tw_vec){SLOPE_X_M, 100}, 500));
    assert_true(some.count > 0);
    for (size_t i = 0; i < some.count; i++)
        assert_true(has_thing(&all, &some.items[i]));
}

TEST(a_limit_that_makes_no_sense_is_refused)
{
    const mountainside *m = *state;
    const double limits[] = {-1, NAN};
    for (size_t i = 0; i < TW_COUNT(limits); i++) {
        tw_error error;
        assert_null(tw_scenery_open_on(m->ground, 0, limits[i], &error));
        assert_true(error.status == TW_ERROR_ARGUMENT && strstr(error.message, "max_slope"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(farms_keep_to_the_plain_and_woods_take_the_slope),
        cmocka_unit_test(a_higher_limit_farms_the_slope),
        cmocka_unit_test(nothing_stands_above_the_tree_line),
        cmocka_unit_test(everything_stands_on_the_ground),
        cmocka_unit_test(nothing_stands_in_a_stream),
        cmocka_unit_test(a_small_box_holds_what_the_whole_does_there),
        cmocka_unit_test(a_limit_that_makes_no_sense_is_refused),
    };
    return cmocka_run_group_tests(tests, open_mountainside, close_mountainside);
}
