#include "render/view/area_view.h"

#include "runtime/area/area.h"
#include "runtime/base/noise.h"

#include <string.h>

enum {
    VOID_RINGS = 12
};

/* Wider than the real sun's, so that shadows are as soft as the mesh that carries them. */
static const double PENUMBRA_SLOPE = 0.05;

/* Land goes on this far past an area's edge, which is the horizon from 80 km up. */
static const double BEYOND_M = 1e6;

/* ---- Opening -------------------------------------------------------------------------------- */

/* Push and pull: a void takes the heights of a copy at half the size, filled in the same way. It
 * works on a copy, if there is any void. */
static bool fill_voids(tw_job *job, tw_terrain *terrain, float last_resort_m)
{
    size_t columns = terrain->grid.columns;
    size_t count = columns * terrain->grid.rows;
    size_t first = 0;
    while (first < count && !isnan(terrain->heights[first]))
        first++;
    if (first == count)
        return true;
    tw_terrain half = {.grid = {(terrain->grid.columns + 1) / 2, (terrain->grid.rows + 1) / 2}};
    size_t half_count = (size_t)half.grid.columns * half.grid.rows;
    float *means = half.heights = TW_NEW(job, float, half_count);
    uint8_t *known = TW_NEW(job, uint8_t, half_count);
    float *filled = TW_NEW(job, float, count);
    if (!means || !known || !filled)
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t k = i / columns / 2 * half.grid.columns + i % columns / 2;
        if (!isnan(terrain->heights[i]))
            means[k] += (terrain->heights[i] - means[k]) / (float)++known[k];
    }
    for (size_t k = 0; k < half_count; k++)
        means[k] = known[k] ? means[k] : half_count > 1 ? NAN : last_resort_m;
    if (!fill_voids(job, &half, last_resort_m))
        return false;
    memcpy(filled, terrain->heights, count * sizeof *filled);
    for (size_t i = first; i < count; i++) {
        size_t row = i / columns;
        tw_vec at = {(double)(i % columns) / 2 - 0.25, (double)row / 2 - 0.25};
        filled[i] = isnan(filled[i]) ? (float)tw_terrain_sample(&half, at) : filled[i];
    }
    terrain->heights = filled;
    tw_release(job, half.heights == means ? NULL : half.heights);
    tw_release(job, means);
    tw_release(job, known);
    return true;
}

static bool open_heights(tw_job *job, tw_area_view *view)
{
    view->heights = view->area->terrain;
    view->ground = tw_ground_open(view->area, NULL, &job->error);
    if (!view->ground || !fill_voids(job, &view->heights, (float)view->info.sea_level_m))
        return false;
    tw_height_range range = {INFINITY, -INFINITY};
    for (size_t i = (size_t)view->heights.grid.columns * view->heights.grid.rows; i-- > 0;)
        range = (tw_height_range){tw_min(range.low_m, view->heights.heights[i]),
                                  tw_max(range.high_m, view->heights.heights[i])};
    tw_shore_info shore = {.size = sizeof shore};
    for (size_t i = 0; !view->has_sea && tw_area_shore(view->area, i, &shore); i++)
        view->has_sea = shore.kind == TW_SEA;
    range.low_m = view->has_sea ? view->info.sea_level_m : range.low_m;
    view->range = (tw_height_range){range.low_m, tw_max(range.low_m, range.high_m)};
    return true;
}

bool tw_area_view_open(tw_job *job, uint32_t seed, tw_area_view *view)
{
    view->info = tw_info_of(view->area);
    view->drawn = tw_box_grow(tw_grid_box(&view->area->header.grid), BEYOND_M);
    tw_climate climate = {.size = sizeof climate};
    tw_climate_at(view->area, 0, 0, &climate);
    view->is_dry = climate.is_dry;
    if ((view->info.has_heights && !open_heights(job, view)) ||
        !tw_area_load_photos(job, view->area, &view->photos))
        return false;
    tw_scenery_options options = {sizeof options, seed, view->ground, .shared = view->in_world,
                                  .undergrowth = true};
    view->scenery = tw_scenery_open_with(view->area, &options, &job->error);
    return view->scenery != NULL;
}

void tw_area_view_close(tw_area_view *view)
{
    tw_scenery_close(view->scenery);
    tw_ground_close(view->ground);
}

/* ---- The land, in the area and past its edge ------------------------------------------------ */

tw_vec tw_held_inside(const tw_area_info *info, tw_vec at)
{
    tw_vec half = tw_scale(tw_half_size_m(info), 1 - 1e-9);
    return tw_box_nearest((tw_box){tw_scale(half, -1), half}, at);
}

/* The place is blown about by noise, ever more with distance, and then dropped on the nearest
 * edge. It is never blown as far as it is from the area, so it can't land inside. */
tw_vec tw_stand_in(const tw_area_view *view, tw_vec at)
{
    tw_vec inside = tw_held_inside(&view->info, at);
    if (tw_equal(inside, at) || view->in_world)
        return inside;
    double size_m = 0.2 * tw_length(tw_half_size_m(&view->info));
    double out_m = tw_distance(at, inside);
    tw_vec p = tw_scale(at, 1 / size_m);
    tw_vec wind = {tw_fractal_noise(1, p.x, p.y, 0, 2, 0.5),
                   tw_fractal_noise(2, p.x, p.y, 0, 2, 0.5)};
    double reach_m = out_m * size_m / (out_m + size_m) / tw_max(tw_length(wind), 1);
    return tw_held_inside(&view->info, tw_add(at, tw_scale(wind, reach_m)));
}

double tw_land_height_m(const tw_area_view *view, tw_vec at)
{
    if (!view->ground)
        return 0;
    return tw_terrain_sample(&view->heights,
                             tw_grid_from_metres(&view->heights.grid, tw_stand_in(view, at)));
}

double tw_land_surface_m(const tw_area_view *view, tw_vec at)
{
    double height_m = view->ground ? tw_known_surface_m(view->ground, tw_stand_in(view, at)) : 0;
    return isnan(height_m) ? tw_land_height_m(view, at) : height_m;
}

/* Bilinear, and level past the edge: good enough for a hill some way off, and far quicker. */
static double rough_height_m(const tw_terrain *terrain, tw_vec metres)
{
    const tw_grid *grid = &terrain->grid;
    tw_vec at = tw_box_nearest((tw_box){{0, 0}, {grid->columns - 1.001, grid->rows - 1.001}},
                               tw_grid_from_metres(grid, metres));
    size_t column = (size_t)at.x;
    size_t row = (size_t)at.y;
    const float *north = &terrain->heights[row * grid->columns + column];
    const float *south = north + grid->columns;
    return tw_mix(tw_mix(north[0], north[1], at.x - (double)column),
                  tw_mix(south[0], south[1], at.x - (double)column), at.y - (double)row);
}

double tw_land_sunshine(const tw_area_view *view, tw_vec at, tw_vec3 sun, double blur_m)
{
    if (!view->ground)
        return 1;
    tw_vec toward = tw_unit((tw_vec){sun.x, sun.y});
    tw_vec from = tw_stand_in(view, at);
    double texel_m = view->heights.grid.texel_m;
    double rise = sun.z / tw_max(hypot(sun.x, sun.y), 1e-6);
    double start_m = tw_land_height_m(view, at);
    /* What is lit there is the sea's surface, and not its bed. */
    if (start_m < view->range.low_m)
        start_m = tw_max(start_m, tw_land_surface_m(view, at));
    double limit_m = tw_min((view->range.high_m - start_m) / tw_max(rise, 1e-3),
                            tw_length(tw_half_size_m(&view->info)));
    double steepest = -1e9;
    for (double far_m = tw_max(blur_m, 0.4 * texel_m); far_m < limit_m;) {
        tw_vec way = tw_scale(toward, far_m);
        double height_m = far_m < 2 * texel_m ? tw_land_height_m(view, tw_add(at, way))
                                              : rough_height_m(&view->heights, tw_add(from, way));
        steepest = tw_max(steepest, (height_m - start_m) / far_m);
        far_m *= 1.3;
    }
    double blur = PENUMBRA_SLOPE * (1 + rise * rise);
    return tw_smoothstep(rise + blur, rise - blur, steepest);
}

double tw_known_surface_m(const tw_ground *ground, tw_vec at)
{
    tw_levels levels = {.size = sizeof levels};
    tw_levels_at(ground, at.x, at.y, &levels);
    return fmax(levels.ground_m, levels.level_m);
}

double tw_surface_m(const tw_area *area, const tw_ground *ground, tw_vec at)
{
    if (!ground)
        return 0;
    tw_area_info info = tw_info_of(area);
    double height_m = tw_known_surface_m(ground, tw_held_inside(&info, at));
    /* Over a void, it is the highest ground round the nearest ring that has any. */
    for (int ring = 0; ring < VOID_RINGS && isnan(height_m); ring++)
        for (int k = 0; k < 8; k++) {
            tw_vec away = tw_scale(tw_heading_vector(45 * k), ldexp(info.texel_m, ring));
            height_m =
                fmax(height_m, tw_known_surface_m(ground, tw_held_inside(&info, tw_add(at, away))));
        }
    return isnan(height_m) ? info.sea_level_m : height_m;
}
