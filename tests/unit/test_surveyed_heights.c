/* A surveyed river on heights that show what stands over it: its levels, and the carved ground. */
#include "runtime/area/area.h"
#include "sources/drape/drape.h"
#include "support/areas.h"
#include "support/audit.h"
#include "support/estuary.h"
#include "support/networks.h"

static const double SLOPE = 0.002;

/* The true surface, which is level in the reservoir. */
static double true_level_m(double x)
{
    tw_box lake = ESTUARY_RESERVOIR;
    double in_lake_m = lake.max.x - tw_clamp(x, lake.min.x, lake.max.x);
    return SLOPE * (tw_max(ESTUARY_MOUTH_X_M - x, 0) - in_lake_m);
}

/* A valley with noise, a bridge, a wooded island and roofs over the dock. A deeper trough lies 700
 * m to the south, which a ribbon would move to. */
static double surface_model_m(tw_vec at, dice *d)
{
    double ground_m = true_level_m(at.x);
    if (at.x > ESTUARY_MOUTH_X_M || tw_box_holds(ESTUARY_RESERVOIR, at))
        return ground_m;
    ground_m += roll(d, -0.5, 1.5) + 0.01 * tw_max(fabs(at.y) - 220, 0);
    ground_m -= 25 * tw_smoothstep(250, 0, fabs(at.y + 700)) * (at.x < -200);
    ground_m += 30 * (fabs(at.x - 1000) < 60);
    return ground_m + 15 * (tw_box_holds(tw_box_grow(ESTUARY_ISLAND, 50), at) ||
                            tw_box_holds(ESTUARY_DOCK, at));
}

/* Coarse heights, in which the walls of a gorge have lifted the last 2 km of the river by 12 m. */
static double blurred_gorge_m(tw_vec at, dice *d)
{
    (void)d;
    if (at.x > ESTUARY_MOUTH_X_M)
        return 0;
    return true_level_m(at.x) + (12 + 0.8 * tw_max(fabs(at.y) - 100, 0)) * (at.x > 500);
}

static tw_scene drape_estuary(tw_job *job, double (*height_m)(tw_vec, dice *),
                              double texels_a_texel)
{
    tw_grid grid = ESTUARY_GRID;
    tw_scene scene = {grid, .network = estuary_network(job, 0), .name = "estuary", .credits = ""};
    grid = (tw_grid){(uint32_t)(grid.columns * texels_a_texel),
                     (uint32_t)(grid.rows * texels_a_texel), grid.texel_m / texels_a_texel};
    scene.terrain = (tw_terrain){grid, TW_NEW(job, float, (size_t)grid.columns *grid.rows)};
    dice d = {1};
    for (uint32_t y = 0; y < grid.rows; y++)
        for (uint32_t x = 0; x < grid.columns; x++)
            scene.terrain.heights[y * grid.columns + x] =
                (float)height_m(tw_grid_to_metres(&grid, (tw_vec){x, y}), &d);
    tw_draped draped;
    assert_ok(
        tw_network_drape(job, &scene.network, &scene.terrain, tw_grid_box(&grid), 1000, &draped) &&
            tw_network_check(job, &scene.network, "draped"),
        job->error);
    return scene;
}

typedef struct {
    tw_area *area;
    tw_ground *ground;
} estuary;

static estuary open_scene(tw_job *job, tw_scene scene)
{
    estuary e = {.area = open_bytes(bytes_of_scene(job, scene, TW_BACKEND_CPU, 1))};
    tw_error error;
    e.ground = tw_ground_open(e.area, NULL, &error);
    assert_ok(e.ground, error);
    tw_job_end(job, NULL);
    return e;
}

static void close_estuary(const estuary *e)
{
    tw_ground_close(e->ground);
    tw_area_close(e->area);
}

static int open_on_surface_model(void **state)
{
    static estuary e;
    tw_job job = tw_job_begin(NULL);
    e = open_scene(&job, drape_estuary(&job, surface_model_m, 2));
    *state = &e;
    return 0;
}

static int close_state(void **state)
{
    close_estuary(*state);
    return 0;
}

static tw_levels levels_at(const estuary *e, double x, double y)
{
    tw_levels levels = {.size = sizeof levels};
    tw_levels_at(e->ground, x, y, &levels);
    return levels;
}

TEST(its_lines_stay_within_its_banks)
{
    const tw_area *area = ((const estuary *)*state)->area;
    for (size_t i = 0; i < area->network.points.count; i++) {
        const tw_point *p = &area->network.points.items[i];
        if (p->reach != ESTUARY_BROOK)
            assert_that(tw_true_shore(area, p->at, INFINITY).bank_m <= 0.01 - p->width_m / 2,
                        "the ribbon at %g,%g has left its banks", p->at.x, p->at.y);
    }
}

TEST(its_surface_is_level_across_and_falls_to_the_sea)
{
    const estuary *e = *state;
    double above_m = NAN;
    for (int x = -3700; x < 2700; x += 10) {
        tw_range across = {INFINITY, -INFINITY};
        for (int y = -215; y <= 215; y += 10) {
            double level_m = levels_at(e, x, y).level_m;
            bool is_aside = abs(y) > 100 && x > 200;
            if (!is_aside && !isnan(level_m))
                across =
                    (tw_range){tw_min(across.least_m, level_m), tw_max(across.most_m, level_m)};
        }
        assert_that(across.most_m - across.least_m < 0.25, "at %d it is from %.2f to %.2f m", x,
                    across.least_m, across.most_m);
        assert_that(fabs(across.least_m - true_level_m(x)) < 1.5, "at %d it is at %.2f m, for %.2f",
                    x, across.least_m, true_level_m(x));
        double midstream_m = levels_at(e, x, 0).level_m;
        assert_that(!(midstream_m > above_m + 1e-3), "it rises at %d", x);
        assert_that(!(midstream_m < above_m - 0.15) || x == 110, "it has a step at %d", x);
        above_m = fmin(above_m, midstream_m);
    }
    assert_near(levels_at(e, 2501, 0).level_m, 0, 0);
}

TEST(a_reservoir_in_its_outline_has_one_level_and_a_dock_has_its_mouths)
{
    const estuary *e = *state;
    for (int x = -2500; x <= -1700; x += 100)
        for (int y = -390; y < 400; y += 78)
            assert_near(levels_at(e, x, y).level_m, true_level_m(-2000), 0.02);
    double fall_m = levels_at(e, ESTUARY_DOCK.min.x, 0).level_m -
                    levels_at(e, ESTUARY_DOCK.max.x, 0).level_m; /* along its mouth */
    assert_near(fall_m, SLOPE * (ESTUARY_DOCK.max.x - ESTUARY_DOCK.min.x), 0.1);
    for (int y = 110; y < 400; y += 20)
        assert_near(levels_at(e, 740, y).level_m, levels_at(e, 740, 0).level_m, fall_m / 2 + 0.01);
}

TEST(the_bed_follows_the_outline_and_islands_and_piers_stand)
{
    const estuary *e = *state;
    assert_near(levels_at(e, 1000, 0).depth_m, 3 - 0.4,
                0.01); /* under the bridge; the blend is 0.4 */
    assert_true(levels_at(e, 740, 300).depth_m >= 1);
    assert_true(levels_at(e, 1607, 700).depth_m >= 1);
    const tw_box dry[] = {ESTUARY_PIER, ESTUARY_ISLET, ESTUARY_ISLAND};
    for (size_t i = 0; i < TW_COUNT(dry); i++) {
        tw_vec at = tw_box_middle(dry[i]);
        assert_true(isnan(levels_at(e, at.x, at.y).level_m));
        assert_true(levels_at(e, at.x, at.y).ground_m >
                    levels_at(e, at.x, dry[i].max.y + 5).level_m);
    }
}

TEST(its_water_is_drawn_once_and_sits_in_the_ground)
{
    const estuary *e = *state;
    audit found = audit_area(e->area, case_count(12, 400));
    const tw_vec places[] = {{1203, -45}, {1905, 55},  {300, -118},
                             {700, 400},  {1607, 100}, {-500, 0}};
    for (size_t i = 0; i < TW_COUNT(places); i++)
        audit_square(e->area, e->ground, places[i], &found);
    assert_true(found.floods.tried > 0 && found.doubles.tried > 0 && found.levels.tried > 0);
    assert_sound("the estuary", &found);
    assert_int_equal(tw_sheets_near(e->ground, -1000, 0, 500, NULL, 0), 0);
}

TEST(its_mesh_has_the_flow_and_the_slope)
{
    const estuary *e = *state;
    tw_mesh_square square = {sizeof square, -3400, -40, 80, .cells = 4};
    tw_mesh *water;
    tw_mesh *land = tw_ground_mesh(e->ground, &square, &water, NULL);
    assert_null(land->flow_mps);
    assert_int_equal(water->vertex_count, 25);
    for (size_t i = 0; i < water->vertex_count; i++) {
        assert_near(water->flow_mps[2 * i], 1, 0.01);
        assert_near(water->flow_mps[2 * i + 1], 0, 0.01);
        assert_near(water->vertices[i].normal[0], SLOPE, SLOPE * 0.75);
    }
    tw_mesh_free(land);
    tw_mesh_free(water);
}

TEST(a_blurred_gorge_makes_no_rapid_at_the_mouth)
{
    tw_job job = tw_job_begin(NULL);
    estuary e = open_scene(&job, drape_estuary(&job, blurred_gorge_m, 0.5));
    for (int x = 600; x < 2500; x += 100)
        assert_that(levels_at(&e, x, 0).level_m < true_level_m(x) + 2, "at %d it is at %.1f m", x,
                    levels_at(&e, x, 0).level_m);
    close_estuary(&e);
}

static double steep_north_m(tw_vec at, dice *d)
{
    (void)d;
    return true_level_m(at.x) + 0.05 * tw_max(at.y - 100, 0);
}

/* The canal, without its line, is a dead end that runs 1,100 m up a slope. */
TEST(a_dead_end_climbs_with_the_ground)
{
    tw_job job = tw_job_begin(NULL);
    tw_scene scene = drape_estuary(&job, steep_north_m, 1);
    scene.network = estuary_network(&job, 0);
    tw_point *canal = tw_reach_head(&scene.network, ESTUARY_CANAL_REACH);
    for (uint32_t i = 0; i < scene.network.reaches.items[ESTUARY_CANAL_REACH].count; i++)
        canal[i].at.y /= 16;
    tw_draped draped;
    assert_ok(tw_network_drape(&job, &scene.network, &scene.terrain, tw_grid_box(&scene.grid), 0,
                               &draped),
              job.error);
    estuary e = open_scene(&job, scene);
    assert_near(levels_at(&e, 1607, 200).level_m, levels_at(&e, 1607, 0).level_m, 0.1);
    for (int y = 950; y < 1200; y += 50) {
        tw_levels levels = levels_at(&e, 1602, y);
        assert_near(levels.level_m, levels.uncarved_m - 3, 1);
        assert_near(levels.level_m, levels_at(&e, 1613, y).level_m, 0.1);
    }
    close_estuary(&e);
}

/* The stream's points are a texel apart, at x = 0 and 30. */
TEST(a_pool_between_two_points_of_a_stream_has_its_level)
{
    static const tw_vec POOL[] = {{5, -5}, {25, -5}, {25, 5}, {5, 5}};
    tw_job job = tw_job_begin(NULL);
    tw_grid grid = {64, 64, 30};
    tw_terrain terrain = {grid, TW_NEW(&job, float, (size_t)grid.columns *grid.rows)};
    for (uint32_t i = 0; i < grid.columns * grid.rows; i++)
        terrain.heights[i] =
            (float)(500 - 0.2 * tw_grid_to_metres(&grid, (tw_vec){i % grid.columns, 0}).x);
    tw_network network = {0};
    add_straight_river(&job, &network, (tw_vec){-900, 0}, (tw_vec){900, 0}, 3);
    for (size_t i = 0; i < TW_COUNT(POOL); i++)
        assert_true(TW_PUSH(&job, &network.shores.points, POOL[i]));
    assert_true(tw_rings_close(&job, &network.shores, TW_RIVER));
    while (network.banks.count < network.shores.points.count)
        assert_true(
            TW_PUSH(&job, &network.banks, (tw_bank){.kind = TW_RIVER, .segment = TW_NO_SEGMENT}));
    tw_draped draped;
    assert_ok(tw_network_drape(&job, &network, &terrain, tw_grid_box(&grid), 0, &draped),
              job.error);
    for (size_t i = 0; i < TW_COUNT(POOL); i++)
        assert_near(network.banks.items[i].height_m, 500 - 0.2 * POOL[i].x, 0.5);
    tw_job_end(&job, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_lines_stay_within_its_banks),
        cmocka_unit_test(its_surface_is_level_across_and_falls_to_the_sea),
        cmocka_unit_test(a_reservoir_in_its_outline_has_one_level_and_a_dock_has_its_mouths),
        cmocka_unit_test(the_bed_follows_the_outline_and_islands_and_piers_stand),
        cmocka_unit_test(its_water_is_drawn_once_and_sits_in_the_ground),
        cmocka_unit_test(its_mesh_has_the_flow_and_the_slope),
        cmocka_unit_test(a_blurred_gorge_makes_no_rapid_at_the_mouth),
        cmocka_unit_test(a_dead_end_climbs_with_the_ground),
        cmocka_unit_test(a_pool_between_two_points_of_a_stream_has_its_level),
    };
    return cmocka_run_group_tests(tests, open_on_surface_model, close_state);
}
