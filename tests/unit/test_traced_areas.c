/* What must hold of every traced map, and of the area that is baked from it. */
#include "runtime/area/area.h"
#include "support/areas.h"
#include "support/case_job.h"
#include "support/oracle.h"
#include "support/terrains.h"

typedef struct {
    tw_terrain terrain;
    tw_trace_rules rules;
    tw_scene land;
} map;

/* A third are only a few cells one way. Tracing runs the checker. */
static map random_map(uint32_t seed, uint32_t longest)
{
    dice d = {seed};
    tw_grid grid = {2 + roll_below(&d, roll_below(&d, 6) ? longest : 4),
                    2 + roll_below(&d, roll_below(&d, 6) ? longest : 4), exp(roll(&d, -1, 7))};
    map m = {
        random_terrain(&job, seed % TERRAIN_SORTS, seed, grid), TW_TRACE_RULES, {.grid = grid}};
    m.rules.stream_area_km2 = 0;
    m.rules.stream_cells = roll(&d, 2, 40);
    m.rules.lake_area_ha = roll(&d, 0, 6) * grid.texel_m * grid.texel_m / 1e4;
    m.rules.lake_depth_m = roll(&d, 0, 1);
    m.rules.step_m = roll_below(&d, 2) ? 0 : roll(&d, 0.3, 5) * grid.texel_m;
    if (roll_below(&d, 3) == 0)
        m.rules.sea_level_m = m.terrain.heights[roll_below(&d, grid.columns * grid.rows)];
    m.land = trace_terrain(&job, &m.terrain, &m.rules, 1);
    return m;
}

static void assert_discharge_never_falls(const tw_network *n)
{
    const tw_point *points = n->points.items;
    for (size_t i = 1; i < n->points.count; i++)
        assert_true(points[i].reach != points[i - 1].reach ||
                    points[i].discharge_m3s >= points[i - 1].discharge_m3s);
    for (size_t i = 0; i < n->links.count; i++)
        assert_true(n->reaches.items[n->links.items[i].from].discharge_m3s <=
                    points[n->reaches.items[n->links.items[i].to].first].discharge_m3s);
}

static void assert_every_link_is_a_junction(const tw_network *n)
{
    uint32_t *inflows = TW_NEW(&job, uint32_t, n->reaches.count);
    for (size_t i = 0; i < n->links.count; i++)
        inflows[n->links.items[i].to]++;
    for (size_t i = 0; i < n->reaches.count; i++)
        assert_int_not_equal(inflows[i], 1);
}

TEST(every_map_gives_a_sound_network)
{
    size_t found[4] = {0};
    for (uint32_t seed = 0; seed < case_count(600, 30000); seed++) {
        tw_network n = random_map(seed, 60).land.network;
        assert_discharge_never_falls(&n);
        assert_every_link_is_a_junction(&n);
        for (size_t i = 0; i < n.lakes.count; i++)
            assert_int_not_equal(n.lakes.items[i].outflow, TW_NO_REACH);
        found[0] += n.links.count, found[1] += n.inflows.count;
        found[2] += n.falls.count, found[3] += n.mouths.count;
        tw_job_end(&job, NULL);
    }
    for (size_t i = 0; i < TW_COUNT(found); i++)
        assert_true(found[i] > 300);
}

static bool edges_meet(const tw_vec *a, const tw_vec *b)
{
    tw_vec u = tw_sub(a[1], a[0]);
    tw_vec v = tw_sub(b[1], b[0]);
    return tw_boxes_meet(tw_box_of(a, 2), tw_box_of(b, 2)) &&
           tw_cross(u, tw_sub(b[0], a[0])) * tw_cross(u, tw_sub(b[1], a[0])) <= 0 &&
           tw_cross(v, tw_sub(a[0], b[0])) * tw_cross(v, tw_sub(a[1], b[0])) <= 0;
}

static void assert_apart(const tw_vec *points, tw_ring a, tw_ring b)
{
    bool same = a.first == b.first;
    for (uint32_t i = 0; i + 1 < a.count; i++)
        for (uint32_t k = same ? i + 2 : 0; k + 1 + (same && i == 0) < b.count; k++)
            assert_that(!edges_meet(points + a.first + i, points + b.first + k),
                        "shores meet at %g, %g", points[a.first + i].x, points[a.first + i].y);
}

TEST(outlines_never_meet)
{
    for (uint32_t seed = 0; seed < case_count(150, 5000); seed++) {
        tw_rings shores = random_map(seed, 24).land.network.shores;
        for (size_t a = 0; a < shores.rings.count; a++)
            for (size_t b = a; b < shores.rings.count; b++)
                assert_apart(shores.points.items, shores.rings.items[a], shores.rings.items[b]);
        tw_job_end(&job, NULL);
    }
}

TEST(outlines_hold_the_middles_of_wet_cells_and_of_no_others)
{
    for (uint32_t seed = 0; seed < case_count(150, 5000); seed++) {
        map m = random_map(seed, 40);
        tw_routing r = route_terrain(&job, &m.terrain, &m.rules, 1);
        tw_ring_index index;
        assert_true(tw_ring_index_build(&job, &m.land.network.shores, &index));
        for (uint32_t cell = 0; cell < r.count; cell++) {
            const tw_ring *ring =
                tw_ring_index_find(&index, tw_site_metres(r.site, tw_cell_position(&r, cell)));
            assert_int_equal(ring && ring->tag == TW_SEA, !!(r.marks[cell] & TW_IS_SEA));
            assert_int_equal(ring && ring->tag == TW_LAKE, !!(r.marks[cell] & TW_IS_LAKE));
        }
        tw_job_end(&job, NULL);
    }
}

/* Tiles' lists are far longer here than among rivers from a file. */
TEST(the_field_and_queries_agree_with_brute_force)
{
    dice d = {1};
    for (uint32_t seed = 0; seed < case_count(24, 1000); seed++) {
        map m = random_map(seed, 70);
        const tw_grid *grid = &m.land.grid;
        tw_area *area = open_bytes(bake_land(&job, &m.land, 1));
        const int16_t *steps = read_field(&job, area);
        double clamp_m = area->step_m * TW_CLAMP_STEPS;
        for (int i = 0; i < 150; i++) {
            uint32_t x = roll_below(&d, grid->columns);
            uint32_t y = roll_below(&d, grid->rows);
            tw_vec at = tw_grid_to_metres(grid, (tw_vec){x, y});
            double bank_m = true_water_at(&m.land.network, at, 1.2 * grid->texel_m).bank_m;
            assert_near(steps[y * grid->columns + x] * area->step_m,
                        tw_clamp(bank_m, -clamp_m, clamp_m), area->step_m);
            at = random_point(&d, tw_grid_box(grid));
            bank_m = true_water_at(&m.land.network, at, 0).bank_m;
            assert_near(tw_area_nearest(area, tw_area_tile_at(area, at), at).bank_m,
                        tw_clamp(bank_m, -clamp_m, clamp_m), area->step_m);
        }
        tw_area_close(area);
        tw_job_end(&job, NULL);
    }
}

TEST(the_bytes_are_the_same_at_any_thread_count)
{
    for (terrain_sort sort = 0; sort < TERRAIN_SORTS; sort++) {
        tw_terrain terrain = random_terrain(&job, sort, 5, (tw_grid){90, 300, 30});
        tw_scene one = trace_terrain(&job, &terrain, NULL, 1);
        tw_scene five = trace_terrain(&job, &terrain, NULL, 5);
        tw_bytes a = bake_land(&job, &one, 1);
        tw_bytes b = bake_land(&job, &five, 5);
        assert_true(a.size == b.size && memcmp(a.data, b.data, a.size) == 0);
    }
}

/* It has more tiles than are packed at once, and the last ones overhang. */
TEST(heights_come_back_within_half_a_millimetre)
{
    tw_grid grid = {1030, 1031, 10};
    tw_scene land = {.grid = grid, .terrain = level_terrain(&job, grid, 0)};
    size_t count = (size_t)grid.columns * grid.rows;
    dice d = {1};
    for (size_t i = 0; i < count; i++)
        land.terrain.heights[i] = i % 97 == 0 ? NAN : (float)roll(&d, -11e3, 9e3);
    tw_area *area = open_bytes(bake_land(&job, &land, 2));
    for (size_t i = 0; i < count; i++) {
        if (i % 97 == 0)
            assert_true(isnan(area->terrain.heights[i]));
        else
            assert_near(area->terrain.heights[i], land.terrain.heights[i], 0.5 / 1024);
    }
    tw_area_close(area);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(every_map_gives_a_sound_network),
        CASE(outlines_never_meet),
        CASE(outlines_hold_the_middles_of_wet_cells_and_of_no_others),
        CASE(the_field_and_queries_agree_with_brute_force),
        CASE(the_bytes_are_the_same_at_any_thread_count),
        CASE(heights_come_back_within_half_a_millimetre),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
