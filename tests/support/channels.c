#include "support/channels.h"

#include "sources/finish.h"
#include "support/terrains.h"

tw_scene plain_land(tw_job *job, double (*height_m)(double x, double y))
{
    tw_grid grid = {128, 128, 10};
    tw_scene land = {.grid = grid, .terrain = level_terrain(job, grid, 0)};
    for (uint32_t row = 0; row < grid.rows; row++) {
        for (uint32_t column = 0; column < grid.columns; column++) {
            tw_vec at = tw_grid_to_metres(&grid, (tw_vec){column, row});
            *height_of(&land.terrain, column, row) = (float)height_m(at.x, at.y);
        }
    }
    return land;
}

uint32_t draw_reach(tw_job *job, tw_scene *land, const waypoint *points, size_t count)
{
    tw_network *network = &land->network;
    uint32_t index = (uint32_t)network->reaches.count;
    tw_reach reach = {index + 1, (uint32_t)network->points.count, (uint32_t)count,
                      .end = TW_END_SINK};
    for (const waypoint *p = points; p < points + count; p++) {
        tw_point point = {
            {p->x, p->y},  (float)p->height_m, (float)p->width_m, (float)p->depth_m, 1,
            .reach = index};
        assert_true(TW_PUSH(job, &network->points, point));
    }
    assert_true(TW_PUSH(job, &network->reaches, reach));
    return index;
}

void join_reaches(tw_job *job, tw_scene *land, uint32_t from, uint32_t to)
{
    land->network.reaches.items[from].end = TW_END_JOIN;
    assert_true(TW_PUSH(job, &land->network.links, (tw_link){from, to}));
}

void end_in_lake(tw_job *job, tw_scene *land, uint32_t from, tw_box lake, float level_m)
{
    static const int anticlockwise[] = {0, 1, 3, 2};
    tw_network *network = &land->network;
    tw_lake record = {.id = 1,
                      .level_m = level_m,
                      .first_ring = (uint32_t)network->shores.rings.count,
                      .ring_count = 1,
                      .outflow = TW_NO_REACH};
    for (size_t i = 0; i < TW_COUNT(anticlockwise); i++)
        assert_true(TW_PUSH(job, &network->shores.points, tw_box_corner(lake, anticlockwise[i])));
    network->reaches.items[from].end = TW_END_LAKE;
    assert_true(tw_rings_close(job, &network->shores, TW_LAKE) &&
                TW_PUSH(job, &network->inflows, (tw_link){from, (uint32_t)network->lakes.count}) &&
                TW_PUSH(job, &network->lakes, record));
}

carved carve(tw_job *job, tw_scene *land, const tw_carving *carving)
{
    tw_error error;
    assert_ok(tw_network_finish(job, &land->network), job->error);
    tw_bytes bytes = bake_land(job, land, 1);
    carved c = {.area = tw_area_open_memory(bytes.data, bytes.size, NULL, &error)};
    assert_ok(c.area, error);
    c.ground = tw_ground_open(c.area, carving, &error);
    assert_ok(c.ground, error);
    tw_job_end(job, NULL);
    return c;
}

void close_carved(carved *c)
{
    tw_ground_close(c->ground);
    tw_area_close(c->area);
}
