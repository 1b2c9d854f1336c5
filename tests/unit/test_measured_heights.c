/* Routing with breaches, level lakes and closed basins, on random ground with such lakes in it. */
#include "support/terrains.h"

/* A disc of one height. Half are sunk in a funnel, which may be far too deep to overflow. */
static void stamp_surface(const tw_terrain *terrain, dice *d)
{
    const tw_grid *grid = &terrain->grid;
    uint32_t column = roll_below(d, grid->columns);
    uint32_t row = roll_below(d, grid->rows);
    double radius = roll(d, 3, 14);
    double slope = roll_below(d, 2) ? roll(d, 0.1, 1) * grid->texel_m : INFINITY;
    float level_m = *height_of(terrain, column, row) - (float)(roll(d, 0, 4) * grid->texel_m);
    for (uint32_t y = 0; !isnan(level_m) && y < grid->rows; y++) {
        for (uint32_t x = 0; x < grid->columns; x++) {
            double beyond = tw_distance((tw_vec){x, y}, (tw_vec){column, row}) - radius;
            float *height_m = height_of(terrain, x, y);
            if (beyond <= 0)
                *height_m = level_m;
            else if (level_m + slope * beyond < *height_m)
                *height_m = (float)(level_m + slope * beyond);
        }
    }
}

/* Counts each cell at every cell on its way down, which must end. */
static void assert_every_drop_drains(const tw_routing *r)
{
    double *counts = TW_NEW(r->job, double, r->count);
    for (uint32_t start = 0; start < r->count; start++) {
        size_t steps = 0;
        for (uint32_t cell = start;; cell = tw_downstream(r, cell)) {
            counts[cell]++;
            assert_true(steps++ < r->count);
            if (!tw_flows_on(r, cell))
                break;
        }
    }
    for (uint32_t cell = 0; cell < r->count; cell++)
        assert_near(r->catchments_m2[cell] / tw_cell_area_m2(r, cell), counts[cell],
                    0.01 * counts[cell]);
}

/* Each is level, touches no other, and drains only through its exit. */
static void assert_lakes_are_whole(const tw_routing *r)
{
    size_t *owners = TW_NEW(r->job, size_t, r->count);
    for (size_t i = 0; i < r->lakes.count; i++)
        for (uint32_t k = 0; k < r->lakes.items[i].count; k++)
            owners[r->lake_cells.items[r->lakes.items[i].first + k]] = i + 1;
    for (uint32_t cell = 0; cell < r->count; cell++) {
        assert_int_equal(r->marks[cell] & (TW_IS_LAKE | TW_IS_LEVEL),
                         owners[cell] ? TW_IS_LAKE : 0);
        if (!owners[cell])
            continue;
        const tw_basin *lake = &r->lakes.items[owners[cell] - 1];
        assert_true(r->heights[cell] <= lake->level_m);
        assert_true(cell == lake->exit || owners[tw_downstream(r, cell)] == owners[cell]);
        for (int d = 0; d < TW_DIRECTIONS; d++) {
            size_t other = owners[tw_neighbour(r, cell, d)];
            assert_true(other == 0 || other == owners[cell]);
        }
    }
}

TEST(every_map_gives_a_sound_network)
{
    size_t breached = 0;
    size_t level = 0;
    size_t closed = 0;
    size_t full = 0;
    for (uint32_t seed = 0; seed < case_count(600, 20000); seed++) {
        tw_job job = tw_job_begin(NULL);
        dice d = {seed};
        tw_grid grid = {2 + roll_below(&d, 70), 2 + roll_below(&d, 70), exp(roll(&d, 1, 6))};
        tw_terrain terrain = random_terrain(&job, seed % TERRAIN_SORTS, seed, grid);
        for (uint32_t i = roll_below(&d, 5); i > 0; i--)
            stamp_surface(&terrain, &d);
        tw_trace_rules rules = TW_TRACE_RULES;
        rules.stream_area_km2 = 0;
        rules.stream_cells = roll(&d, 2, 40);
        rules.lake_area_ha = roll(&d, 0, 6) * grid.texel_m * grid.texel_m / 1e4;
        rules.lake_depth_m = roll(&d, 0, 2);
        rules.step_m = grid.texel_m / 2;

        tw_site site;
        tw_routing routing;
        assert_ok(tw_site_of_grid(&job, &grid, &site) &&
                      tw_trace_read_edge(&job, &site, terrain.heights, &rules) &&
                      tw_route_measured(&job, &site, terrain.heights, &rules, 1, &routing),
                  job.error);
        assert_every_drop_drains(&routing);
        assert_lakes_are_whole(&routing);
        breached += routing.breached_count;

        tw_network network;
        assert_that(tw_trace_network(&routing, &network) && tw_network_check(&job, &network, "it"),
                    "seed %u: %s", seed, job.error.message);
        for (size_t i = 0; i < network.lakes.count; i++) {
            const tw_lake *lake = &network.lakes.items[i];
            level += lake->max_depth_m == 0;
            full += lake->max_depth_m > 0;
            closed += lake->outflow == TW_NO_REACH;
            if (lake->outflow != TW_NO_REACH)
                assert_near(
                    network.points.items[network.reaches.items[lake->outflow].first].height_m,
                    lake->level_m, 0);
        }
        tw_job_end(&job, NULL);
    }
    assert_that(breached > 100 && level > 20 && closed > 5 && full > 20,
                "only %zu breached, %zu level, %zu closed and %zu full", breached, level, closed,
                full);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_map_gives_a_sound_network)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
