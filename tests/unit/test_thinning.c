/* Thinned tiles of random terrain, compared by brute force with the meshes that they stand for. */
#include "render/tiles/terrain_tile.h"
#include "support/terrains.h"

static const double SLACK = 0.15;

typedef struct {
    int covers;
    double height_m;
} hit;

typedef struct {
    size_t whole, thinned; /* indices */
    size_t bank_cells;
} tally;

static tw_vec plan_of(const tw_mesh *mesh, size_t index)
{
    const float *position = mesh->vertices[mesh->indices[index]].position;
    return (tw_vec){position[0], position[1]};
}

/* Twice the area from above; positive if anticlockwise. */
static double turn(tw_vec a, tw_vec b, tw_vec c)
{
    return tw_cross(tw_sub(b, a), tw_sub(c, a));
}

static hit drop_onto(const tw_mesh *mesh, tw_vec at)
{
    hit found = {0};
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        const tw_vec p[] = {plan_of(mesh, i), plan_of(mesh, i + 1), plan_of(mesh, i + 2)};
        const double weights[] = {turn(at, p[1], p[2]), turn(p[0], at, p[2]), turn(p[0], p[1], at)};
        if (weights[0] <= 0 || weights[1] <= 0 || weights[2] <= 0)
            continue;
        found.covers++;
        for (size_t k = 0; k < 3; k++)
            found.height_m += mesh->vertices[mesh->indices[i + k]].position[2] * weights[k] /
                              turn(p[0], p[1], p[2]);
    }
    return found;
}

/* Of the edges that only one triangle has: the outline, the skirt's hem, and any crack. */
static double open_edges_m(const tw_mesh *mesh)
{
    double sum_m = 0;
    for (size_t i = 0; i < mesh->index_count; i++) {
        size_t next = i % 3 == 2 ? i - 2 : i + 1;
        bool is_shared = false;
        for (size_t j = 0; j < mesh->index_count && !is_shared; j++)
            is_shared = mesh->indices[j] == mesh->indices[next] &&
                        mesh->indices[j % 3 == 2 ? j - 2 : j + 1] == mesh->indices[i];
        if (!is_shared)
            sum_m += tw_distance(plan_of(mesh, i), plan_of(mesh, next));
    }
    return sum_m;
}

static bool is_at_a_bank(const tw_terrain_tile_content *tile, tw_vec at, double spacing_m)
{
    for (size_t i = 0; i < tile->ground->vertex_count; i++) {
        const float *position = tile->ground->vertices[i].position;
        if (fabs(position[0] - at.x) < spacing_m && fabs(position[1] - at.y) < spacing_m &&
            fabsf(tile->field[i].values[3]) < spacing_m)
            return true;
    }
    return false;
}

static void compare(const tw_terrain_tile_content *tile, const tw_mesh *whole,
                    const tw_mesh *thinned, dice *d, tally *sum)
{
    double side_m = tile->box.max.x - tile->box.min.x;
    double spacing_m = side_m / TW_TERRAIN_TILE_CELLS;
    for (int i = 0; i < 400; i++) {
        tw_vec at = {roll(d, 0, side_m), roll(d, 0, side_m)};
        hit expected = drop_onto(whole, at);
        hit found = drop_onto(thinned, at);
        bool is_kept = whole == tile->ground && is_at_a_bank(tile, at, spacing_m);
        assert_int_equal(found.covers, expected.covers);
        assert_near(found.height_m, expected.height_m, is_kept ? 1e-3 : 2 * SLACK * spacing_m);
        sum->bank_cells += is_kept;
    }
    assert_near(open_edges_m(thinned), open_edges_m(whole), 1e-3);
    sum->whole += whole->index_count;
    sum->thinned += thinned->index_count;
}

static void compare_tiles(terrain_sort sort, uint32_t seed, tally *sum)
{
    tw_job job = tw_job_begin(NULL);
    dice d = {seed};
    tw_terrain terrain = random_terrain(&job, sort, seed, (tw_grid){64, 64, 16});
    tw_area *area = trace_area(&terrain, NULL);
    tw_terrain_view view;
    assert_ok(tw_terrain_view_open(&job, area, 0, &view), job.error);
    view.slack = SLACK;
    for (int side_m = 32; side_m <= 2048; side_m *= 4) {
        tw_vec min = {side_m * floor(roll(&d, -500, 500) / side_m),
                      side_m * floor(roll(&d, -500, 500) / side_m)};
        tw_box box = {min, {min.x + side_m, min.y + side_m}};
        tw_terrain_tile_content *tile = tw_terrain_tile_build(&job, &view, (tw_vec3){0, 0, 1}, box);
        assert_ok(tile, job.error);
        if (!tile->is_drowned)
            compare(tile, tile->ground, &tile->drawn_ground, &d, sum);
        compare(tile, tile->still_water, &tile->drawn_water, &d, sum);
        tw_terrain_tile_discard(tile);
    }
    tw_terrain_view_close(&view);
    tw_area_close(area);
    tw_job_end(&job, NULL);
}

TEST(a_thinned_tile_has_the_same_shape_and_banks_and_no_crack)
{
    tally sum = {0};
    for (uint32_t seed = 0; seed < case_count(2, 40) * TERRAIN_SORTS; seed++)
        compare_tiles((terrain_sort)(seed % TERRAIN_SORTS), seed, &sum);
    assert_true(sum.bank_cells > 100);
    assert_true(sum.thinned < sum.whole * 3 / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thinned_tile_has_the_same_shape_and_banks_and_no_crack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
