#include "runtime/geo/cells.h"
#include "sources/cut/cutter.h"
#include "sources/falls.h"

/* Long enough that rounding doesn't turn it. */
static const double POINTER_M = 100;

/* Heights are sampled up to so many times as finely as the areas', for their curves to survive,
 * while that keeps them within so many cells a side. */
static const double MOST_FINENESS = 4, AMPLE_CELLS = 1024;

/* A grid of about that texel, which covers the square exactly. */
static tw_grid grid_over(double half_side_m, double texel_m)
{
    uint32_t side =
        (uint32_t)tw_clamp(ceil(2 * half_side_m / texel_m), TW_MIN_RESOLUTION, TW_MAX_RESOLUTION);
    return (tw_grid){side, side, 2 * half_side_m / side};
}

static bool find_window(tw_job *job, const char *name, tw_vec center, double half_side_m,
                        tw_box *window)
{
    tw_frame frame = tw_frame_at(center);
    return (half_side_m <= TW_MAX_SIDE_M / 2 && tw_frame_window(&frame, half_side_m, window)) ||
           tw_fail(job, TW_ERROR_ARGUMENT,
                   "%s: that is over %g km across, or too near a pole. Take a smaller part.", name,
                   TW_MAX_SIDE_M / 1000);
}

bool tw_world_cells_near(tw_job *job, tw_world *world, const char *name, tw_vec center,
                         double half_side_m, tw_cell_infos *cells, size_t *outside_count)
{
    tw_cell_info cell = {.size = sizeof cell};
    if (!tw_world_cell_at(world, center.y, center.x, &cell) || cell.state == TW_CELL_OUTSIDE)
        return tw_fail(job, TW_ERROR_ARGUMENT,
                       "%s: %.9g,%.9g is outside the world. 'thalweg info' says where it lies.",
                       name, center.y, center.x);
    tw_world_info info = {.size = sizeof info};
    tw_world_describe(world, &info);
    tw_cells grid = tw_cells_for(info.size_m);
    tw_cell_list near = {0};
    tw_box window;
    if (!find_window(job, name, center, half_side_m, &window) ||
        !tw_cells_within(job, &grid, window, &near))
        return false;
    *outside_count = 0;
    for (size_t i = 0; i < near.count; i++) {
        tw_vec middle = tw_cell_center(&grid, near.items[i]);
        tw_world_cell_at(world, middle.y, middle.x, &cell);
        *outside_count += cell.state == TW_CELL_OUTSIDE;
        if (cell.state != TW_CELL_OUTSIDE && !TW_PUSH(job, cells, cell))
            return false;
    }
    return true;
}

double tw_depth_in_cell_m(const tw_cell_info *cell, tw_vec degrees)
{
    tw_vec scale = tw_metres_per_degree(degrees.y);
    double lon = tw_longitude_near(degrees.x, cell->center_lon);
    return tw_min(tw_min(lon - cell->west, cell->east - lon) * scale.x,
                  tw_min(degrees.y - cell->south, cell->north - degrees.y) * scale.y);
}

const tw_cut_part *tw_cut_part_at(const tw_cutter *c, tw_vec degrees)
{
    const tw_cut_part *nearest = c->parts;
    double least = INFINITY;
    for (const tw_cut_part *p = c->parts; least > 0 && p < c->parts + c->part_count; p++) {
        double gap = tw_distance(degrees, tw_box_nearest(p->box, degrees));
        nearest = gap < least ? p : nearest;
        least = tw_min(gap, least);
    }
    return nearest;
}

void tw_cut_turn_flow(const tw_cutter *c, const tw_cut_part *part, tw_vec metres, float *x_mps,
                      float *y_mps)
{
    tw_vec east = tw_add(metres, (tw_vec){POINTER_M, 0});
    tw_vec turn = tw_unit(tw_sub(tw_frame_project(&c->frame, tw_cut_degrees(c, part, east)),
                                 tw_frame_project(&c->frame, tw_cut_degrees(c, part, metres))));
    tw_vec flow = tw_turn((tw_vec){*x_mps, *y_mps}, turn);
    *x_mps = (float)flow.x;
    *y_mps = (float)flow.y;
}

static bool take_parts(tw_cutter *c, tw_world *world, double half_side_m)
{
    tw_cell_infos cells = {0};
    size_t outside_count;
    tw_vec center = c->frame.center;
    if (!tw_world_cells_near(c->job, world, c->name, center, half_side_m, &cells, &outside_count) ||
        (outside_count > 0 &&
         !tw_warn(c->job, "part of the square is outside the world, and has no water or heights")))
        return false;
    cells.count = 0;
    half_side_m += TW_SURROUNDINGS_M;
    if (!tw_world_cells_near(c->job, world, c->name, center, half_side_m, &cells, &outside_count) ||
        !find_window(c->job, c->name, center, half_side_m, &c->window))
        return false;
    if (cells.count > TW_MOST_CUT_AREAS)
        return tw_fail(c->job, TW_ERROR_LIMIT,
                       "%s: that square takes in %zu areas, and the limit is %d. Take a smaller "
                       "part.",
                       c->name, cells.count, TW_MOST_CUT_AREAS);
    for (const tw_cell_info *cell = cells.items; cell < cells.items + cells.count; cell++) {
        tw_box box = {{cell->west, cell->south}, {cell->east, cell->north}};
        tw_vec laps = {tw_longitude_near(cell->center_lon, center.x) - cell->center_lon, 0};
        const tw_area *area =
            tw_world_take(world, cell->center_lat, cell->center_lon, &c->job->error);
        if (!area)
            return false;
        c->parts[c->part_count++] =
            (tw_cut_part){area, .box = tw_box_overlap(tw_box_move(box, laps), c->window)};
    }
    return true;
}

/* An area of open sea has no heights of its own. */
static float height_at(const tw_cutter *c, tw_vec metres)
{
    tw_vec degrees = tw_frame_unproject(&c->frame, metres);
    const tw_area *area = tw_cut_part_at(c, degrees)->area;
    tw_vec at = tw_quick_frame_project(&area->quick_frame, degrees.y, degrees.x);
    if (area->terrain.heights)
        return (float)tw_uncarved_height_at(area, at.x, at.y);
    return tw_kind_at(area, at.x, at.y) == TW_SEA ? c->network->sea_level_m : NAN;
}

static bool cut_heights(const tw_cutter *c, double half_side_m, tw_cut *cut)
{
    tw_scene *scene = &cut->scene;
    const tw_area *finest = NULL;
    for (const tw_cut_part *p = c->parts; p < c->parts + c->part_count; p++)
        if (p->area->terrain.heights &&
            (!finest || p->area->terrain.grid.texel_m < finest->terrain.grid.texel_m))
            finest = p->area;
    if (!finest)
        return true;
    scene->network.sea_level_m = finest->network.sea_level_m;
    double texel_m = cut->source_texel_m = finest->terrain.grid.texel_m;
    tw_grid grid = grid_over(
        half_side_m, tw_clamp(2 * half_side_m / AMPLE_CELLS, texel_m / MOST_FINENESS, texel_m));
    float *heights = TW_NEW(c->job, float, (size_t)grid.columns *grid.rows);
    for (uint32_t y = 0; heights && y < grid.rows; y++)
        for (uint32_t x = 0; x < grid.columns; x++)
            heights[(size_t)y * grid.columns + x] =
                height_at(c, tw_grid_to_metres(&grid, (tw_vec){x, y}));
    scene->terrain = (tw_terrain){grid, heights};
    return heights &&
           tw_network_find_falls(c->job, c->network, &TW_TRACE_RULES, tw_fall_near_m(texel_m));
}

bool tw_cut_from_world(tw_job *job, tw_world *world, const char *name, tw_vec center,
                       double half_side_m, uint32_t resolution, tw_cut *cut)
{
    tw_scene *scene = &cut->scene;
    cut->source_texel_m = 0;
    tw_world_info info = {.size = sizeof info};
    tw_world_describe(world, &info);
    center.x = tw_longitude_near(center.x, 0);
    *scene = (tw_scene){
        .grid = resolution ? (tw_grid){resolution, resolution, 2 * half_side_m / resolution}
                           : grid_over(half_side_m, info.size_m / info.resolution),
        .on_earth = true,
        .center = center,
        .name = name,
        .credits = info.credits};
    tw_cutter c = {job, name, tw_frame_at(center), .network = &scene->network};
    bool ok = take_parts(&c, world, half_side_m) && tw_cut_lines(&c) && tw_cut_shores(&c) &&
              cut_heights(&c, half_side_m, cut);
    for (uint32_t i = 0; ok && i < scene->network.reaches.count; i++) {
        tw_reach *reach = &scene->network.reaches.items[i];
        reach->in_area = tw_points_meet_box(tw_reach_head(&scene->network, i), reach->count,
                                            tw_grid_box(&scene->grid), 0);
    }
    for (size_t i = 0; i < c.part_count; i++)
        tw_world_give_back(world, c.parts[i].area);
    return ok;
}
