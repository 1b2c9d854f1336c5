/* Thinned tiles of random terrain, compared by brute force with tiles that keep their heights. */
#include "render/tiles/tile.h"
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
    for (uint32_t seed = 0; seed < case_count(2, 40) * TERRAIN_SORTS; seed++)
        compare_tiles((terrain_sort)(seed % TERRAIN_SORTS), seed, &sum);
    assert_true(sum.wet > 100);
    assert_true(sum.thinned < sum.whole * 3 / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thinned_tile_has_the_same_shape_and_no_crack_or_hole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
