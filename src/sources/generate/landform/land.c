/* From a scape to heights and a network. Both stand on one plane, which falls along the heading.
 * Every channel only ever gains along the heading, so none runs uphill. */
#include "sources/finish.h"
#include "sources/generate/landform/landform.h"
#include "sources/trace/trace.h"

/* Gentle enough that channels which overlap at a junction have one level, to a centimetre or two.
 */
static const double GRADIENT = 0.001;

/* At the plane's foot: what carving takes off a river's height, so it meets the sea with no step.
 */
static const double FOOT_M = 0.3;

/* A wide, shallow river: its depth to its width, and its speed. */
static const double DEPTH_SHARE = 0.05, MOST_DEPTH_M = 3, SPEED_MPS = 0.8;

/* Over the plane. Open ground keeps to the banks' height, whatever the tiles' size. */
static const double SAND_M = 0.15, FLOOR_M = 0.5;

/* Over the floor, in paces. Emptiness is the tableland that a gully is cut in. */
static const float RISES[] = {
    [TW_TILE_ROUGH_WALL] = 1.3F, [TW_TILE_WALL] = 2.4F, [TW_TILE_EMPTY] = 2.8F,
    [TW_TILE_FLOOR] = 0,         [TW_TILE_SAND] = 0,    [TW_TILE_WATER] = 0};

/* High ground swells by this share of its height, over this many paces. */
static const double SWELL = 0.2, SWELL_PACES = 11;

/* The sea's bed begins this deep, and falls at this slope. */
static const double SHALLOWS_M = 0.5, SEA_SLOPE = 0.02;

static double plane_m(const tw_scape *s, double tile_m, tw_vec at)
{
    double outlet = tw_min(s->outlet, (s->columns + s->rows) / 2.0);
    return FOOT_M + GRADIENT * tile_m * tw_max(outlet - tw_scape_bearings(s, at).x, 0);
}

/* Averaged with its neighbours', which takes the stairs out of a cliff. */
static double rise_at(const tw_scape *s, int x, int y)
{
    double sum = 0;
    for (int row = y - 1; row <= y + 1; row++)
        for (int column = x - 1; column <= x + 1; column++)
            sum += RISES[s->tiles[tw_scape_holds(s, column, row) ? row * s->columns + column
                                                                 : y * s->columns + x]];
    double swell = tw_simplex(s->seed, tw_scale((tw_vec){x, y}, 1 / (SWELL_PACES * s->pace)));
    return sum / 9 * (1 + SWELL * swell) * s->pace;
}

static double height_m(const tw_scape *s, double tile_m, int x, int y)
{
    tw_vec at = {x, y};
    int tile = y * s->columns + x;
    if (s->sea && s->sea[tile])
        return -SHALLOWS_M - SEA_SLOPE * tile_m * tw_max(tw_scape_bearings(s, at).x, 0);
    double level_m = plane_m(s, tile_m, at);
    switch (s->tiles[tile]) {
    case TW_TILE_WATER:
        return level_m;
    case TW_TILE_SAND:
        return level_m + SAND_M;
    case TW_TILE_FLOOR:
        return level_m + FLOOR_M;
    default:
        return level_m + FLOOR_M + rise_at(s, x, y) * tile_m;
    }
}

static bool raise_terrain(const tw_scape *s, tw_scene *land)
{
    float *heights = TW_NEW(s->job, float, tw_scape_count(s));
    for (int y = 0; heights && y < s->rows; y++)
        for (int x = 0; x < s->columns; x++)
            heights[y * s->columns + x] = (float)height_m(s, land->grid.texel_m, x, y);
    land->terrain = (tw_terrain){land->grid, heights};
    return heights != NULL;
}

static double depth_m(double width_m)
{
    return tw_min(DEPTH_SHARE * width_m, MOST_DEPTH_M);
}

static bool add_reach(const tw_scape *s, const tw_channel *c, double unit_m3s, tw_scene *land)
{
    tw_network *network = &land->network;
    double tile_m = land->grid.texel_m;
    uint32_t index = (uint32_t)network->reaches.count;
    tw_reach reach = {.id = index + 1,
                      .first = (uint32_t)network->points.count,
                      .count = (uint32_t)c->line.count,
                      .end = c->end};
    for (const tw_vec *at = c->line.items; at < c->line.items + c->line.count; at++) {
        tw_point point = {.at = tw_network_round(tw_grid_to_metres(&land->grid, *at)),
                          .height_m = (float)plane_m(s, tile_m, *at),
                          .width_m = (float)(2 * c->half_width * tile_m),
                          .depth_m = (float)depth_m(2 * c->half_width * tile_m),
                          .discharge_m3s = (float)(c->flow * unit_m3s),
                          .reach = index};
        if (!TW_PUSH(s->job, &network->points, point))
            return false;
    }
    return TW_PUSH(s->job, &network->reaches, reach);
}

static bool link_reach(const tw_scape *s, uint32_t from, tw_network *network)
{
    const tw_line *line = &s->channels.items[from].line;
    for (uint32_t to = 0; to < s->channels.count; to++) {
        if (!tw_equal(line->items[line->count - 1], s->channels.items[to].line.items[0]))
            continue;
        network->reaches.items[from].end = TW_END_JOIN;
        if (!TW_PUSH(s->job, &network->links, (tw_link){from, to}))
            return false;
    }
    return true;
}

/* The first channel, which enters the map, sets what a unit of flow is. */
static bool add_rivers(const tw_scape *s, tw_scene *land)
{
    const tw_channel *channels = s->channels.items;
    double width_m = 2 * channels->half_width * land->grid.texel_m;
    double unit_m3s = width_m * depth_m(width_m) * SPEED_MPS / channels->flow;
    for (uint32_t i = 0; i < s->channels.count; i++)
        if (!add_reach(s, &channels[i], unit_m3s, land) || !link_reach(s, i, &land->network))
            return false;
    return true;
}

static bool add_sea(const tw_scape *s, tw_scene *land)
{
    tw_site site;
    tw_routing routing = {.job = s->job,
                          .site = &site,
                          .count = tw_scape_count(s),
                          .marks = TW_NEW(s->job, uint8_t, tw_scape_count(s))};
    if (!routing.marks || !tw_site_of_grid(s->job, &land->grid, &site))
        return false;
    for (size_t i = 0; i < routing.count; i++)
        routing.marks[i] = s->sea[i] ? TW_IS_SEA : 0;
    return tw_trace_shores(&routing, &land->network);
}

bool tw_scape_to_scene(const tw_scape *s, double tile_m, tw_scene *land)
{
    *land = (tw_scene){.grid = {(uint32_t)s->columns, (uint32_t)s->rows, tile_m}};
    return raise_terrain(s, land) && (s->channels.count == 0 || add_rivers(s, land)) &&
           (!s->sea || add_sea(s, land)) && tw_network_finish(s->job, &land->network);
}
