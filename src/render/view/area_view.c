#include "render/view/area_view.h"

#include "runtime/area/area.h"
#include "runtime/scenery/scenery.h"
#include "runtime/terrain/voids.h"

#include <string.h>

enum {
    VOID_RINGS = 12
};

/* Wider than the real sun's, so that shadows are as soft as the mesh that carries them. */
static const double PENUMBRA_SLOPE = 0.05;

/* Land goes on this far past an area's edge, which is the horizon from 80 km up. */
static const double BEYOND_M = 1e6;

/* As a share of the way round the edge. */
static const double WIDEST_CAPE = 0.3;

/* Out there, valleys are this many times as far apart as the area's hills are high, and keep this
 * share of their height over its lowest land. */
static const double VALLEY_HEIGHTS = 2.2, LEAST_VALLEY_SHARE = 0.1;

/* ---- Opening -------------------------------------------------------------------------------- */

/* It works on a copy, if there is any void. */
static bool fill_voids(tw_job *job, tw_terrain *terrain, float last_resort_m)
{
    if (!tw_terrain_has_voids(terrain))
        return true;
    size_t count = (size_t)terrain->grid.columns * terrain->grid.rows;
    float *copy = TW_NEW(job, float, count);
    if (!copy)
        return false;
    terrain->heights = memcpy(copy, terrain->heights, count * sizeof *copy);
    return tw_terrain_fill_voids(job, terrain, last_resort_m);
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

/* Evenly spaced by their angle in the area, as if that were square. */
static tw_vec rim_place(const tw_area_view *view, size_t index)
{
    tw_vec way = tw_heading_vector(360.0 * (double)index / TW_RIM_PLACES);
    way = tw_scale(way, 1 / tw_max(fabs(way.x), fabs(way.y)));
    return tw_held_inside(&view->info, tw_mul(way, tw_half_size_m(&view->info)));
}

/* A short stretch of land between two of sea is an island or a cape that the edge has cut. It is
 * rounded off, where a longer one is a mainland and goes on. */
static void find_capes(tw_area_view *view)
{
    bool is_sea[TW_RIM_PLACES];
    for (size_t i = 0; i < TW_RIM_PLACES; i++) {
        tw_vec at = rim_place(view, i);
        tw_water water = {.size = sizeof water};
        is_sea[i] = tw_water_at(view->area, at.x, at.y, &water) == TW_SEA;
    }
    tw_vec half = tw_half_size_m(&view->info);
    for (size_t i = 0; i < TW_RIM_PLACES; i++) {
        size_t before = 0;
        size_t after = 0;
        while (before < TW_RIM_PLACES && !is_sea[(i + TW_RIM_PLACES - before) % TW_RIM_PLACES])
            before++;
        while (after < TW_RIM_PLACES && !is_sea[(i + after) % TW_RIM_PLACES])
            after++;
        bool is_cape = !is_sea[i] && (double)(before + after) < WIDEST_CAPE * TW_RIM_PLACES;
        double step_m = 4 * (half.x + half.y) / TW_RIM_PLACES;
        view->land_reach_m[i] = is_cape || is_sea[i]
                                    ? (float)(step_m * sqrt((double)(before * after)))
                                    : (float)BEYOND_M;
        view->has_capes |= is_cape;
    }
}

static double backdrop_height_m(const void *view, tw_vec at)
{
    return tw_land_height_m(view, at);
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
    if (!view->scenery || view->in_world)
        return view->scenery != NULL;
    find_capes(view);
    view->backdrop = tw_backdrop_open(job, view->scenery, backdrop_height_m, view);
    return view->backdrop != NULL;
}

void tw_area_view_close(tw_area_view *view)
{
    tw_scenery_close(view->backdrop);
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

double tw_land_reach_m(const tw_area_view *view, tw_vec stand_in)
{
    if (!view->has_capes)
        return BEYOND_M;
    tw_vec way = tw_div(stand_in, tw_half_size_m(&view->info));
    double place = (atan2(way.x, way.y) / (2 * M_PI) + 1) * TW_RIM_PLACES;
    size_t i = (size_t)place;
    return tw_mix(view->land_reach_m[i % TW_RIM_PLACES],
                  view->land_reach_m[(i + 1) % TW_RIM_PLACES], place - (double)i);
}

/* The backdrop's cover is coarser than the area's, so the two are blended over one of its cells. */
tw_cover tw_land_cover_of(const tw_area_view *view, tw_vec at)
{
    tw_cover own = {.size = sizeof own};
    tw_cover far = own;
    double out_m = view->backdrop ? tw_distance(at, tw_box_nearest(view->scenery->box, at)) : 0;
    double share = view->backdrop ? tw_min(out_m / view->backdrop->cell_m, 1) : 0;
    if (share < 1)
        tw_scenery_cover(view->scenery, at.x, at.y, &own);
    if (!view->backdrop || share == 0)
        return own;
    at = tw_box_mirror(view->backdrop->box, at);
    tw_scenery_cover(view->backdrop, at.x, at.y, &far);
    for (int c = 0; c < 3; c++)
        own.color[c] = (float)tw_mix(own.color[c], far.color[c], share);
    own.forest = (float)tw_mix(own.forest, far.forest, share);
    own.town = (float)tw_mix(own.town, far.town, share);
    return own;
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

/* Heights that were only drawn out from the edge would be long, level banks. So valleys are cut in
 * them, as deep as the edge is above the lowest land near it. That spares coasts and rivers.
 * A cape also comes down to the sea. */
static double valley_depth_m(const tw_area_view *view, tw_vec at, tw_vec stand_in, double height_m)
{
    if (view->in_world || tw_equal(at, stand_in) || height_m <= view->range.low_m)
        return 0;
    double size_m = tw_clamp(VALLEY_HEIGHTS * (view->range.high_m - view->range.low_m), 100,
                             100 + 0.3 * tw_length(tw_half_size_m(&view->info)));
    double floor_m = height_m;
    for (int k = 0; k < 4; k++) {
        tw_vec near = tw_box_corner(tw_box_grow((tw_box){stand_in, stand_in}, size_m / 2), k);
        floor_m = tw_min(floor_m, rough_height_m(&view->heights, near));
    }
    double depth = 0;
    for (uint32_t k = 0; k < 3; k++) {
        tw_vec p = tw_scale(at, (1 << k) / size_m);
        depth += fabs(tw_noise(4 + k, p.x, p.y, 0)) / (1 << k);
    }
    double out_m = tw_distance(at, tw_held_inside(&view->info, at));
    double over_m = height_m - view->range.low_m;
    double depth_m = tw_min(height_m - floor_m, (1 - LEAST_VALLEY_SHARE) * over_m) *
                     tw_min(depth, 1) * tw_min(out_m / (0.3 * size_m), 1);
    return tw_mix(depth_m, over_m, tw_min(out_m / tw_max(tw_land_reach_m(view, stand_in), 1), 1));
}

double tw_land_height_m(const tw_area_view *view, tw_vec at)
{
    if (!view->ground)
        return 0;
    tw_vec stand_in = tw_stand_in(view, at);
    double height_m =
        tw_terrain_sample(&view->heights, tw_grid_from_metres(&view->heights.grid, stand_in));
    return height_m - valley_depth_m(view, at, stand_in, height_m);
}

double tw_land_surface_m(const tw_area_view *view, tw_vec at)
{
    if (!view->ground)
        return 0;
    tw_vec stand_in = tw_stand_in(view, at);
    double height_m = tw_known_surface_m(view->ground, stand_in);
    return isnan(height_m) ? tw_land_height_m(view, at)
                           : height_m - valley_depth_m(view, at, stand_in, height_m);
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
    bool is_backdrop = !view->in_world && !tw_equal(from, at);
    /* What is lit there is the sea's surface, and not its bed. */
    if (start_m < view->range.low_m)
        start_m = tw_max(start_m, tw_land_surface_m(view, at));
    double limit_m = tw_min((view->range.high_m - start_m) / tw_max(rise, 1e-3),
                            tw_length(tw_half_size_m(&view->info)));
    double steepest = -1e9;
    for (double far_m = tw_max(blur_m, 0.4 * texel_m); far_m < limit_m;) {
        tw_vec way = tw_scale(toward, far_m);
        double height_m = far_m < 2 * texel_m || is_backdrop
                              ? tw_land_height_m(view, tw_add(at, way))
                              : rough_height_m(&view->heights, tw_add(from, way));
        steepest = tw_max(steepest, (height_m - start_m) / far_m);
        far_m *= is_backdrop ? 2.5 : 1.3;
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

tw_vec3 tw_fall_course(const tw_area *area, const tw_fall_info *fall, double share)
{
    double left_m = fall->along_m + tw_clamp(share, 0, 1) * fall->run_m;
    tw_reach_point from = {.size = sizeof from};
    tw_reach_point to = from;
    tw_area_reach_point(area, fall->reach, 0, &from);
    for (size_t i = 1; tw_area_reach_point(area, fall->reach, i, &to); i++) {
        double piece_m = hypot(to.x_m - from.x_m, to.y_m - from.y_m);
        if (left_m < piece_m) {
            double t = left_m / piece_m;
            return (tw_vec3){tw_mix(from.x_m, to.x_m, t), tw_mix(from.y_m, to.y_m, t),
                             tw_mix(from.height_m, to.height_m, t)};
        }
        left_m -= piece_m;
        from = to;
    }
    return (tw_vec3){from.x_m, from.y_m, from.height_m};
}
