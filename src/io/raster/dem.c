/* Choosing the part of a heightmap to read, and settling what its files leave unsaid. */
#include "io/raster/dem.h"

#include "io/raster/heights.h"
#include "io/raster/mosaic.h"
#include "io/raster/tiff_writer.h"
#include "runtime/area/format.h"

const char *const TW_ENCODING_NAMES[] = {"auto",    "terrarium",  "terrain-rgb", "uint8",
                                         "uint16",  "uint16-be",  "int16",       "int16-be",
                                         "float32", "float32-be", NULL};

enum {
    MIN_SIDE = 3,    /* water needs a cell with neighbours all round */
    MARGIN_CELLS = 4 /* round what is needed, for interpolation and a projection's bend */
};

/* Few surveys have cells under 10 cm, and few heightmaps have cells over a tenth of a degree. */
static const double MAX_CELL_DEGREES = 0.1;

static const double WGS84_RADIUS_M = 6378137;

typedef struct {
    const tw_dem_need *need;
    tw_mosaic mosaic;
    tw_mosaic_view view;
    tw_dem *dem;
} reading;

/* With no coordinate system, the unit of a placement is a guess, which a size overrules. */
static bool settle_system(tw_job *job, const tw_heightmap *map, tw_mosaic *mosaic)
{
    const tw_raster_file *file = tw_mosaic_first(mosaic);
    const tw_placement *p = &file->placement;
    bool fits = tw_placement_fits_degrees(p, file->columns, file->rows);
    if (!file->system.on_earth) {
        if (map->size_m != 0 || !fits ||
            tw_max(tw_length(p->across), tw_length(p->down)) >= MAX_CELL_DEGREES)
            return true;
        tw_mosaic_take_for_degrees(mosaic);
        return tw_warn(job,
                       "%s names no coordinate system, and is taken to be in WGS 84 degrees; if "
                       "it isn't, give `size_m`",
                       mosaic->name);
    }
    if (file->system.is_wgs84 && !fits)
        return tw_fail(job, TW_ERROR_FORMAT,
                       "%s: its coordinate system is in degrees, and its position isn't. Fix it: "
                       "gdal_translate -a_srs EPSG:CODE %s heights.tif",
                       file->path, tw_input_in_command(job, file->path));
    return (!file->system.is_wgs84 || fabs(file->system.radius_m - WGS84_RADIUS_M) <= 1 ||
            tw_warn(job,
                    "%s is in degrees on an ellipsoid of radius %.0f m, which is taken for WGS 84; "
                    "for its true place and size, project it with gdalwarp",
                    file->path, file->system.radius_m)) &&
           (map->size_m == 0 ||
            tw_warn(job, "`size_m` is ignored, since %s gives its own place", mosaic->name));
}

static bool choose_whole(tw_job *job, const tw_mosaic_view *view, tw_mosaic_window *window)
{
    const char *name = view->mosaic->name;
    tw_vec size = tw_sub(view->extent.max, view->extent.min);
    if (tw_min(size.x, size.y) < MIN_SIDE)
        return tw_fail(job, TW_ERROR_FORMAT,
                       "%s: at %.0f by %.0f cells it is too small. A heightmap needs %d by %d.",
                       name, size.x, size.y, MIN_SIDE, MIN_SIDE);
    if (!(tw_max(size.x, size.y) <= TW_MAX_RESOLUTION))
        return tw_fail(job, TW_ERROR_LIMIT,
                       "%s: at %.10g by %.10g cells it is too large; the limit is %d a side. %s",
                       name, size.x, size.y, TW_MAX_RESOLUTION,
                       view->mosaic->file_count == 1
                           ? "Crop or shrink it with gdal_translate."
                           : "Name fewer files, or join and shrink them with gdalwarp.");
    *window =
        (tw_mosaic_window){view->extent.min, {1, 1}, (uint32_t)size.x, (uint32_t)size.y, NULL};
    return true;
}

/* It is shrunk to the overview that is fine enough, and as much further as the limit needs. */
static tw_mosaic_window choose_part(const tw_mosaic_view *view, const tw_dem_need *need)
{
    const tw_layer_view *finest = view->layers.items;
    tw_box all = view->extent;
    if (view->wraps) {
        all.min.x -= finest->period;
        all.max.x += finest->period;
    }
    double step = view->has_overviews ? tw_overview_step(finest->cell_m, need->cell_m) : 1;
    while (true) {
        tw_box box = tw_box_overlap(tw_box_grow(finest->wanted, MARGIN_CELLS * step), all);
        if (tw_box_is_empty(box))
            box = (tw_box){all.min, all.min};
        tw_vec first = {floor(box.min.x / step), floor(box.min.y / step)};
        tw_vec size = {tw_max(ceil(box.max.x / step) - first.x, MIN_SIDE),
                       tw_max(ceil(box.max.y / step) - first.y, MIN_SIDE)};
        if (tw_max(size.x, size.y) <= TW_MAX_RESOLUTION)
            return (tw_mosaic_window){
                tw_scale(first, step), {step, step}, (uint32_t)size.x, (uint32_t)size.y, NULL};
        step *= 2;
    }
}

static bool check_any_data(tw_job *job, const tw_dem *dem)
{
    for (size_t i = 0; i < (size_t)dem->columns * dem->rows; i++)
        if (!isnan(dem->heights[i]))
            return true;
    return tw_fail(job, TW_ERROR_FORMAT,
                   "%s: it has no heights: every cell is nodata. Check its extent and its nodata "
                   "value.",
                   dem->path);
}

static tw_placement scaled(tw_placement p, double factor)
{
    return (tw_placement){tw_scale(p.corner, factor), tw_scale(p.across, factor),
                          tw_scale(p.down, factor)};
}

static bool place_off_earth(tw_job *job, double size_m, bool is_placed, double unit_m, tw_dem *dem)
{
    const tw_placement *p = &dem->own_placement;
    if (!is_placed && size_m == 0)
        return tw_fail(job, TW_ERROR_ARGUMENT,
                       tw_raster_is_named(dem->path, ".hgt")
                           ? "%s: its name doesn't say where it lies. Name it as it came, such as "
                             "N45E006.hgt, or give `size_m`, its longer side."
                           : "%s: it doesn't say how large it is. Give `size_m`, its longer side.",
                       dem->path);
    if (size_m != 0)
        unit_m =
            size_m / tw_max(tw_length(p->across) * dem->columns, tw_length(p->down) * dem->rows);
    dem->placement = scaled(*p, unit_m);
    if (!is_placed)
        dem->own_placement = dem->placement;
    return true;
}

static bool read_heights(tw_raster_reader *reader, void *context)
{
    tw_job *job = reader->job;
    reading *r = context;
    tw_dem *dem = r->dem;
    const tw_heightmap *map = reader->map;
    tw_strings paths = {0};
    if (!tw_raster_list(job, reader->inputs, dem->given, &paths) ||
        !tw_mosaic_open(reader, dem->given, &paths, &r->mosaic))
        return false;
    dem->path = r->mosaic.name;
    tw_raster_file *first = tw_mosaic_first(&r->mosaic);
    bool is_placed = tw_placement_has_area(&first->placement);
    if (!is_placed)
        first->placement = (tw_placement){{0, 0}, {1, 0}, {0, -1}};
    if (!settle_system(job, map, &r->mosaic))
        return false;
    dem->on_earth = first->system.on_earth;
    const tw_dem_need *need = r->need;
    if (need && !dem->on_earth)
        return true;

    tw_mosaic_window window;
    if (!tw_mosaic_view_open(job, &r->mosaic, need ? &need->degrees : NULL, &r->view))
        return false;
    if (need)
        window = choose_part(&r->view, need);
    else if (!choose_whole(job, &r->view, &window))
        return false;
    tw_heights_decoding decoding = {.job = job, .map = map};
    tw_raster_decoder decoder = tw_heights_decoder(&decoding);
    if (!tw_mosaic_read(reader, &r->view, &decoder, &window))
        return false;

    const tw_layer_view *finest = r->view.layers.items;
    const tw_raster_system *system = &finest->first->system;
    dem->columns = window.columns;
    dem->rows = window.rows;
    dem->heights = &window.cells->height_m;
    dem->placement = scaled(finest->first->placement, window.step.x);
    dem->placement.corner = tw_placement_apply(&finest->first->placement, window.corner);
    dem->own_placement = dem->placement;
    dem->middle = tw_mosaic_degrees(&r->view, tw_box_middle(r->view.extent));
    /* Grids are written in metres, so they can't keep a vertical system that isn't. */
    dem->wkt = decoding.has_other_unit ? system->flat_wkt : system->wkt;
    tw_projection *projection = &r->view.projections[finest->projection - r->view.projections];
    dem->projection = *projection;
    *projection = (tw_projection){0};
    return tw_heights_finish(&decoding, dem->path, dem->on_earth, dem->heights,
                             (size_t)dem->columns * dem->rows) &&
           (dem->on_earth || place_off_earth(job, map->size_m, is_placed, system->unit_m, dem)) &&
           (need || check_any_data(job, dem));
}

bool tw_dem_read(tw_job *job, const tw_inputs *inputs, const tw_heightmap *map,
                 const tw_dem_need *need, tw_dem *dem)
{
    *dem = (tw_dem){.given = tw_heightmap_paths(map)};
    dem->path = tw_path_list_name(job, dem->given);
    tw_raster_reader reader = {job, inputs, .map = map};
    reading r = {need, .dem = dem};
    bool ok = dem->path &&
              tw_raster_run(reader, tw_raster_is_plain(&reader, dem->given), read_heights, &r);
    tw_mosaic_view_close(&r.view);
    return ok;
}

void tw_dem_close(tw_dem *dem)
{
    tw_projection_close(&dem->projection);
}

typedef struct {
    const float *values;
    size_t columns;
} grid_source;

static void copy_rows(const void *source, uint32_t first_row, uint32_t row_count, float *to)
{
    const grid_source *grid = source;
    memcpy(to, grid->values + first_row * grid->columns, row_count * grid->columns * sizeof *to);
}

bool tw_dem_write_like(tw_job *job, const tw_dem *dem, const float *values, const char *description,
                       tw_output *output)
{
    grid_source source = {values, dem->columns};
    tw_float_raster raster = {dem->columns,       dem->rows, copy_rows,   &source,
                              dem->own_placement, dem->wkt,  description, .has_voids = true};
    return tw_tiff_write(job, &raster, output);
}
