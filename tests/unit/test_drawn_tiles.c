/* What a tile is made of, against brute force: its thinned mesh, what stands on that, and the
 * shapes on its picture. */
#include "render/tiles/tile.h"
#include "runtime/area/area.h"
#include "runtime/geo/polyline.h"
#include "support/terrains.h"

static const tw_quality_settings THINNED = {.cells = 32, .slack = 0.3}, WHOLE = {.cells = 32};

typedef struct {
    int covers;
    double height_m;
} hit;

typedef struct {
    size_t whole, thinned; /* indices */
    size_t wet;
} tally;

static tw_vec plan_of(const tw_tile_content *mesh, size_t index)
{
    const float *position = mesh->vertices.items[mesh->indices.items[index]].position;
    return (tw_vec){position[0], position[1]};
}

/* Twice the area from above; positive if anticlockwise. */
static double turn(tw_vec a, tw_vec b, tw_vec c)
{
    return tw_cross(tw_sub(b, a), tw_sub(c, a));
}

static hit drop_onto(const tw_tile_content *mesh, tw_vec at)
{
    hit found = {0};
    for (size_t i = 0; i < mesh->indices.count; i += 3) {
        const tw_vec p[] = {plan_of(mesh, i), plan_of(mesh, i + 1), plan_of(mesh, i + 2)};
        const double weights[] = {turn(at, p[1], p[2]), turn(p[0], at, p[2]), turn(p[0], p[1], at)};
        if (weights[0] <= 0 || weights[1] <= 0 || weights[2] <= 0)
            continue;
        found.covers++;
        for (size_t k = 0; k < 3; k++)
            found.height_m += mesh->vertices.items[mesh->indices.items[i + k]].position[2] *
                              weights[k] / turn(p[0], p[1], p[2]);
    }
    return found;
}

static bool is_same_place(const tw_tile_content *mesh, size_t a, size_t b)
{
    return tw_equal(plan_of(mesh, a), plan_of(mesh, b));
}

/* Of the edges that only one triangle has: the skirt's hem, and any crack. */
static double open_edges_m(const tw_tile_content *mesh)
{
    double sum_m = 0;
    for (size_t i = 0; i < mesh->indices.count; i++) {
        size_t next = i % 3 == 2 ? i - 2 : i + 1;
        bool is_shared = false;
        for (size_t j = 0; j < mesh->indices.count && !is_shared; j++)
            is_shared =
                is_same_place(mesh, j, next) && is_same_place(mesh, j % 3 == 2 ? j - 2 : j + 1, i);
        if (!is_shared)
            sum_m += tw_distance(plan_of(mesh, i), plan_of(mesh, next));
    }
    return sum_m;
}

static void compare(const tw_tile_content *whole, const tw_tile_content *thinned, dice *d,
                    tally *sum)
{
    double side_m = whole->box.max.x - whole->box.min.x;
    double spacing_m = tw_lattice_spacing_m(&whole->heights);
    for (int i = 0; i < 400; i++) {
        tw_vec at = {roll(d, 0, side_m), roll(d, 0, side_m)};
        hit expected = drop_onto(whole, at);
        hit found = drop_onto(thinned, at);
        bool is_wet = tw_tile_bank_m(whole, tw_add(whole->box.min, at)) < 0;
        assert_int_equal(found.covers, 1);
        assert_near(found.height_m, expected.height_m,
                    (is_wet ? 0.4 : 2) * THINNED.slack * spacing_m);
        sum->wet += is_wet;
    }
    assert_near(open_edges_m(thinned) / side_m, 4, 0.01);
    sum->whole += (size_t)6 * 32 * (32 + 4);
    sum->thinned += thinned->indices.count;
}

static void compare_tiles(terrain_sort sort, uint32_t seed, tally *sum)
{
    tw_job job = tw_job_begin(NULL);
    dice d = {seed};
    tw_terrain terrain = random_terrain(&job, sort, seed, (tw_grid){64, 64, 16});
    tw_area *area = trace_area(&terrain, NULL);
    tw_area_view view = {.area = area};
    assert_ok(tw_area_view_open(&job, 0, &view), job.error);
    for (int side_m = 32; side_m <= 2048; side_m *= 4) {
        tw_vec min = {side_m * floor(roll(&d, -500, 500) / side_m),
                      side_m * floor(roll(&d, -500, 500) / side_m)};
        tw_tile_content *tiles = TW_NEW(&job, tw_tile_content, 2);
        for (int k = 0; k < 2; k++) {
            tiles[k] = (tw_tile_content){&view,
                                         k ? &THINNED : &WHOLE,
                                         {0, 0, 1},
                                         .box = {min, {min.x + side_m, min.y + side_m}}};
            assert_ok(tw_tile_build(&job, &tiles[k]), job.error);
        }
        compare(&tiles[0], &tiles[1], &d, sum);
    }
    tw_area_view_close(&view);
    tw_area_close(area);
    tw_job_end(&job, NULL);
}

TEST(a_thinned_tile_has_the_same_shape_and_no_crack_or_hole)
{
    tally sum = {0};
    for (uint32_t seed = 0; seed < case_count(1, 40) * TERRAIN_SORTS; seed++)
        compare_tiles((terrain_sort)(seed % TERRAIN_SORTS), seed, &sum);
    assert_true(sum.wet > 100);
    assert_true(sum.thinned < sum.whole * 3 / 4);
}

/* ---- Standing ------------------------------------------------------------------------------- */

static double ground_under(const tw_tile_content *tile, const float position[3])
{
    /* A hair aside, so as to miss the triangles' edges. */
    hit found = drop_onto(tile, (tw_vec){position[0] + 1e-4, position[1] + 2.3e-4});
    return found.covers == 1 ? found.height_m : NAN;
}

/* Each wall is a quad whose first two vertices are its foot. Returns how many were on the tile. */
static size_t check_walls(const tw_tile_content *tile)
{
    size_t count = 0;
    for (size_t i = 0; i < tile->models.vertices.count; i++) {
        const tw_vertex *v = &tile->models.vertices.items[i];
        double ground_m = v->material == TW_MATERIAL_WALL ? ground_under(tile, v->position) : NAN;
        if (isnan(ground_m))
            continue;
        assert_that(i % 4 < 2 ? v->position[2] < ground_m : v->position[2] > ground_m + 1.5,
                    "a wall's corner %zu is %g m over the ground", i % 4,
                    v->position[2] - ground_m);
        count++;
    }
    return count;
}

TEST(no_model_floats_or_is_buried)
{
    static const tw_quality_settings FINE = {.cells = 64, .slack = 0.04};
    tw_job job = tw_job_begin(NULL);
    tw_terrain terrain = level_terrain(&job, (tw_grid){64, 64, 32}, 0);
    for (uint32_t i = 0; i < 64 * 64; i++)
        terrain.heights[i] = (float)(100 + 3.0 * (i % 64) + 9 * sin(floor(i / 64.0) / 3));
    tw_area *area = trace_area(&terrain, NULL);
    area->climate.is_wild = false;
    tw_area_view view = {.area = area};
    assert_ok(tw_area_view_open(&job, 0, &view), job.error);
    size_t walls = 0;
    size_t trees = 0;
    for (int k = 0; k < 4; k++) {
        tw_tile_content *tile = TW_NEW(&job, tw_tile_content, 1);
        tw_box all = {{-1024, -1024}, {1024, 1024}};
        *tile = (tw_tile_content){&view,
                                  &FINE,
                                  {0, 0, 1},
                                  .box = tw_box_of((tw_vec[]){{0, 0}, tw_box_corner(all, k)}, 2)};
        assert_ok(tw_tile_build(&job, tile), job.error);
        walls += check_walls(tile);
        for (size_t i = 0; i < tile->tree_sprites.count; i += 64, trees++) {
            const float *foot = tile->tree_sprites.items[i].foot;
            assert_near(foot[2], ground_under(tile, foot), 1);
        }
    }
    assert_that(walls > 200 && trees > 20, "%zu corners of walls, and %zu trees", walls, trees);
    tw_area_view_close(&view);
    tw_area_close(area);
    tw_job_end(&job, NULL);
}

/* An L of 30 m by 20 m with a courtyard, turned so that no wall is level: 600 - 100 - 25 m². */
TEST(a_roof_covers_its_outline_once_and_leaves_the_courtyard_open)
{
    tw_vec walls[] = {{0, 0}, {30, 0}, {30, 10}, {20, 10}, {20, 20}, {0, 20}, {0, 0}};
    tw_vec court[] = {{3, 7}, {3, 12}, {8, 12}, {8, 7}, {3, 7}};
    tw_thing_outline outlines[] = {{&walls->x, TW_COUNT(walls)}, {&court->x, TW_COUNT(court)}};
    for (int pitched = 0; pitched < 2; pitched++) {
        tw_job job = tw_job_begin(NULL);
        tw_thing building = {.corners = {{12, -20}, {44, 4}, {20, 36}, {-12, 12}},
                             .height_m = 9,
                             .top_height_m = pitched ? 12 : 9,
                             .is_given = true,
                             .outlines = outlines,
                             .outline_count = 2};
        tw_lattice level;
        tw_models models = {.things = {&building, 1, 1}};
        assert_true(tw_lattice_open(&job, (tw_box){{0, 0}, {64, 64}}, 1, &level) &&
                    tw_model_things(&job, &(tw_model_site){NULL, &level, &level, 0.1}, &models));
        double area_m2 = 0;
        for (size_t i = 0; i < models.indices.count; i += 3) {
            tw_vec p[3];
            for (size_t k = 0; k < 3; k++) {
                const float *position = models.vertices.items[models.indices.items[i + k]].position;
                p[k] = (tw_vec){position[0], position[1]};
                assert_true(position[2] < 0 ||
                            (position[2] >= 9 && position[2] <= building.top_height_m));
            }
            assert_true(turn(p[0], p[1], p[2]) > -1e-3);
            area_m2 += turn(p[0], p[1], p[2]) / 2;
        }
        assert_near(area_m2, 475, 0.01);
        tw_job_end(&job, NULL);
    }
}

/* ---- The canvas ----------------------------------------------------------------------------- */

static double cover_by_sampling(const tw_vec *corners, size_t count, tw_vec middle)
{
    int inside = 0;
    for (int k = 0; k < 32 * 32; k++) {
        tw_vec at = {middle.x + (k % 32 - 15.5) / 32, middle.y + (floor(k / 32.0) - 15.5) / 32};
        bool is_in = false;
        for (size_t i = 0; i < count; i++)
            is_in ^= tw_segment_x_at(corners[i], corners[(i + 1) % count], at.y) < at.x;
        inside += is_in;
    }
    return inside / 1024.0;
}

/* Stars, with thin points that run off every side. Each is painted on what the last one left. */
TEST(a_shape_covers_each_pixel_by_its_true_share)
{
    tw_job job = tw_job_begin(NULL);
    tw_canvas canvas;
    assert_true(tw_canvas_open(&job, (tw_box){{0, 0}, {11, 11}}, 12, &canvas));
    dice d = {1};
    for (uint32_t n = 0; n < case_count(12, 200); n++) {
        tw_vec middle = {roll(&d, -2, 13), roll(&d, -2, 13)};
        tw_vec corners[9];
        for (int i = 0; i < 9; i++)
            corners[i] =
                tw_add(middle, tw_scale(tw_heading_vector(-40 * i), pow(12, roll(&d, -0.5, 1))));
        memset(canvas.pixels, 0, (size_t)12 * 12 * 4);
        tw_canvas_outline(&canvas, corners, 9);
        tw_canvas_fill(&canvas, &(tw_paint){.value = {1}, .weight = {1}});
        for (int i = 0; i < 12 * 12; i++)
            assert_near(canvas.pixels[i][0] / 255.0,
                        cover_by_sampling(corners, 9, tw_canvas_place(&canvas, i % 12, i / 12)),
                        0.03);
    }
    tw_job_end(&job, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thinned_tile_has_the_same_shape_and_no_crack_or_hole),
        cmocka_unit_test(no_model_floats_or_is_buried),
        cmocka_unit_test(a_roof_covers_its_outline_once_and_leaves_the_courtyard_open),
        cmocka_unit_test(a_shape_covers_each_pixel_by_its_true_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
