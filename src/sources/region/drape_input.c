/* The heights under real rivers: reading them for one area, and laying the rivers on them. */
#include "io/vector/world_coast.h"
#include "runtime/terrain/voids.h"
#include "sources/drape/voids.h"
#include "sources/heightmap.h"
#include "sources/region/region.h"
#include "sources/trace/site.h"

#include <string.h>

/* A quarter of a gigabyte of heights. More are kept only for a field that is finer still. */
static const double MOST_TEXELS = 8192;

/* Coarse heights are sampled twice as finely as they come, since resampling fills narrow valleys.
 */
static const double COARSE_TEXELS = 1024;

/* For an area of a world that the heights miss, whose ground is all made up. */
static const double BARE_TEXELS = 512;

/* Of the area's side, on each side. */
static const double MOST_MARGIN_SHARE = 0.25;

/* The shorter side of the heightmap's cell at the area's centre. NaN if it can't be projected. */
static double cell_m_at(const tw_dem *dem, tw_vec center)
{
    tw_vec middle = {dem->columns / 2.0, dem->rows / 2.0};
    tw_vec home =
        tw_projection_to_degrees(&dem->projection, tw_placement_apply(&dem->placement, middle));
    center.x = tw_longitude_near(center.x, home.x);
    tw_vec at = tw_projection_from_degrees(&dem->projection, center);
    tw_vec east = tw_projection_to_degrees(&dem->projection, tw_add(at, dem->placement.across));
    tw_vec south = tw_projection_to_degrees(&dem->projection, tw_add(at, dem->placement.down));
    east.x = tw_longitude_near(east.x, center.x);
    south.x = tw_longitude_near(south.x, center.x);
    return tw_min(tw_earth_distance(center, east), tw_earth_distance(center, south));
}

static tw_grid choose_grid(const tw_grid *field, double cell_m)
{
    double side_m = field->columns * field->texel_m;
    double own = round(side_m / cell_m);
    double texels = fmax(fmax(own, fmin(2 * own, COARSE_TEXELS)), TW_MIN_RESOLUTION);
    texels = isnan(own) ? TW_MIN_RESOLUTION : fmin(texels, tw_max(MOST_TEXELS, field->columns));
    return (tw_grid){(uint32_t)texels, (uint32_t)texels, side_m / texels};
}

static bool has_any_height(const tw_dem *dem)
{
    for (size_t i = 0; i < (size_t)dem->columns * dem->rows; i++)
        if (!isnan(dem->heights[i]))
            return true;
    return false;
}

static bool has_heights_in_area(const tw_drape_input *drape_input)
{
    const tw_grid *grid = &drape_input->terrain.grid;
    for (size_t y = drape_input->margin; y < grid->rows - drape_input->margin; y++)
        for (size_t x = drape_input->margin; x < grid->columns - drape_input->margin; x++)
            if (!isnan(drape_input->terrain.heights[y * grid->columns + x]))
                return true;
    return false;
}

static bool fail_to_meet(tw_job *job, const tw_dem *dem, tw_vec center)
{
    return tw_fail(job, TW_ERROR_NO_DATA,
                   "%s: it has no heights in the area round %g,%g; its own middle is at %.2f,%.2f. "
                   "Move `center_lat` and `center_lon`, or name another heightmap.",
                   dem->path, center.y, center.x, dem->middle.y,
                   tw_longitude_near(dem->middle.x, 0));
}

static double corridor_of(const tw_region *region)
{
    const tw_bake_options *o = region->options;
    return o->force_corridor ? o->corridor_m : region->catalogue.stray_m;
}

static bool resample(tw_job *job, const tw_region *region, const tw_dem *dem, int threads,
                     tw_draft *draft)
{
    tw_drape_input *drape_input = &draft->drape_input;
    tw_vec center = draft->import.frame.center;
    if (!dem->on_earth)
        return tw_fail(
            job, TW_ERROR_FORMAT,
            "%s: it has no place on Earth, so the rivers can't be laid on it. Find its own with "
            "`tw_trace`, or give it a place: gdal_translate -a_srs EPSG:CODE -a_ullr WEST NORTH "
            "EAST SOUTH %s heights.tif",
            dem->path, tw_input_in_command(job, dem->path));
    double bare_m = 2 * draft->import.area.max.x / BARE_TEXELS;
    tw_grid grid =
        choose_grid(&region->grid, has_any_height(dem) ? cell_m_at(dem, center) : 2 * bare_m);
    drape_input->sea_level_m = region->options->sea_level_m;
    drape_input->corridor_m = corridor_of(region);
    drape_input->margin =
        (uint32_t)ceil(tw_min((draft->import.margin_m + drape_input->corridor_m) / grid.texel_m,
                              MOST_MARGIN_SHARE * grid.columns));
    grid.columns = grid.rows += 2 * drape_input->margin;
    return tw_dem_resample(job, dem, center, &grid, threads, &drape_input->terrain) &&
           (region->for_world || has_heights_in_area(drape_input) ||
            fail_to_meet(job, dem, center));
}

bool tw_drape_input_read(tw_job *job, const tw_region *region, int threads, tw_draft *draft)
{
    if (!region->options->heightmap)
        return true;
    double side_m = 2 * draft->import.area.max.x;
    double margin_m =
        tw_min(draft->import.margin_m + corridor_of(region), MOST_MARGIN_SHARE * side_m);
    tw_dem_need need = {.cell_m = side_m / tw_max(MOST_TEXELS, region->grid.columns)};
    /* The margin is rounded up to a whole texel. */
    bool has_window =
        tw_frame_window(&draft->import.frame, side_m / 2 + margin_m + need.cell_m, &need.degrees);
    tw_dem dem;
    bool ok = tw_heightmap_read(job, &draft->import.inputs, region->options->heightmap,
                                has_window ? &need : NULL, &dem) &&
              resample(job, region, &dem, threads, draft);
    draft->drape_input.path = dem.path;
    if (ok)
        tw_release(job, dem.heights);
    tw_dem_close(&dem);
    tw_drape_input *input = &draft->drape_input;
    input->is_laid = region->laid != NULL;
    return ok &&
           (!input->is_laid ||
            tw_laid_world_cut(job, region->laid, draft->import.frame.center, draft->import.area,
                              tw_import_margin_m(&draft->import, &draft->imported.rivers),
                              tw_terrain_has_voids(&input->terrain), &input->laid));
}

static void crop_to_area(tw_drape_input *drape_input)
{
    tw_terrain *terrain = &drape_input->terrain;
    size_t wide = terrain->grid.columns;
    size_t side = wide - 2 * (size_t)drape_input->margin;
    for (size_t y = 0; y < side; y++)
        memmove(terrain->heights + y * side,
                terrain->heights + (y + drape_input->margin) * wide + drape_input->margin,
                side * sizeof(float));
    terrain->grid.columns = terrain->grid.rows = (uint32_t)side;
    drape_input->margin = 0;
}

static bool is_by_inland_sea(const tw_draft *draft)
{
    return !draft->import.no_sea && tw_world_has_inland_sea(draft->import.frame.center);
}

/* As it was given, or as the heights show it, or as that sea usually lies. */
static bool set_sea_level(tw_job *job, const tw_draft *draft, tw_network *network)
{
    const tw_drape_input *input = &draft->drape_input;
    if (!isnan(input->sea_level_m)) {
        network->sea_level_m = (float)input->sea_level_m;
        return true;
    }
    bool is_inland = is_by_inland_sea(draft);
    float level_m;
    if (!tw_sea_level_in_heights(job, network, &input->terrain, is_inland, &level_m))
        return false;
    if (isnan(level_m) && !is_inland)
        return true;
    if (isnan(level_m)) {
        network->sea_level_m = TW_CASPIAN_LEVEL_M;
        return network->mouths.count == 0 ||
               tw_warn(job,
                       "%s doesn't show the Caspian in this area, so it is put at %d m; give "
                       "`sea_level_m` to choose",
                       input->path, TW_CASPIAN_LEVEL_M);
    }
    network->sea_level_m = level_m;
    return tw_warn(job, "the sea is put at %g m, as %s shows it; give `sea_level_m` to choose",
                   level_m, input->path);
}

void tw_drape_input_lay(const tw_region *region, tw_box degrees, tw_laid_cell *cell)
{
    tw_job job = tw_job_child(&cell->job);
    tw_draft draft = {.import = region->import};
    draft.import.frame = cell->frame;
    tw_network network;
    tw_drape_input *input = &draft.drape_input;
    if (tw_import_read(&job, &draft.import, &region->catalogue, &draft.imported) &&
        tw_drape_input_read(&job, region, 1, &draft) &&
        tw_import_shape(&job, &draft.import, &input->terrain, &draft.imported, &network) &&
        tw_network_check(&job, &network, draft.import.name) &&
        set_sea_level(&job, &draft, &network)) {
        cell->has_heights = has_heights_in_area(input);
        cell->is_inland = is_by_inland_sea(&draft);
        cell->sea_level_m = network.sea_level_m;
        tw_draper d = tw_draper_begin(&job, &network, &input->terrain, draft.import.area,
                                      input->corridor_m, &input->draped);
        (void)tw_laid_cell_make(&d, degrees, cell);
    }
    tw_job_end_child(&job, &cell->job);
}

static bool take_laid(tw_job *job, tw_draft *draft, tw_network *network)
{
    tw_drape_input *input = &draft->drape_input;
    input->side_slopes = input->laid.side_slopes.items;
    tw_job scratch = tw_job_child(job);
    tw_draper d = tw_draper_begin(&scratch, network, &input->terrain, draft->import.area,
                                  input->corridor_m, &input->draped);
    bool ok = tw_draper_take_laid(&d, job, &input->laid);
    return tw_job_end_child(&scratch, job) && ok;
}

static bool measure_side_slopes(tw_job *job, const tw_network *network, tw_drape_input *input)
{
    float *slopes = TW_NEW(job, float, network->points.count);
    for (size_t i = 0; slopes && i < network->points.count; i++)
        slopes[i] = tw_side_slope(&input->terrain, &network->points.items[i]);
    input->side_slopes = slopes;
    return slopes != NULL;
}

static bool drape(tw_job *job, tw_draft *draft, tw_scene *scene)
{
    tw_drape_input *input = &draft->drape_input;
    return tw_network_check(job, &scene->network, scene->name) &&
           set_sea_level(job, draft, &scene->network) &&
           tw_network_drape(job, &scene->network, &input->terrain, draft->import.area,
                            input->corridor_m, &input->draped) &&
           (!draft->import.rules.is_natural || measure_side_slopes(job, &scene->network, input));
}

/* No noise in the heights explains so much. */
static const double ABSURD_LEVEE_M = 100;

bool tw_drape_input_drape(tw_job *job, tw_draft *draft, tw_scene *scene)
{
    tw_drape_input *drape_input = &draft->drape_input;
    if (!drape_input->terrain.heights)
        return true;
    if (!(drape_input->is_laid ? take_laid(job, draft, &scene->network)
                               : drape(job, draft, scene)) ||
        !tw_terrain_fill_round_water(job, &drape_input->terrain, &scene->network,
                                     drape_input->is_laid ? &drape_input->laid.border : NULL))
        return false;
    crop_to_area(drape_input);
    scene->terrain = drape_input->terrain;
    scene->name = drape_input->path;
    double levee_m = drape_input->draped.levee.most_m;
    /* A move explains no levee that is higher than it is long, such as one over a sea's fill. */
    if (levee_m > ABSURD_LEVEE_M && drape_input->draped.moved.most_m > levee_m &&
        !tw_warn(job,
                 "a river that was moved to its valley runs %.0f m above the ground; lower "
                 "`corridor_m`",
                 levee_m))
        return false;
    double bare_m = drape_input->draped.length_m - drape_input->draped.covered_m;
    return bare_m < 1 ||
           tw_warn(job,
                   "%s has no heights under %.1f km of the %.1f km of rivers; there they stay as "
                   "drawn, with heights carried over from where it has some",
                   drape_input->path, bare_m / 1000, drape_input->draped.length_m / 1000);
}
