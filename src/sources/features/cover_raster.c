/* Land use from rasters with ESA WorldCover's classes. */
#include "sources/features/map_features.h"

/* Every cell of 10 m, in an area of 20 km. */
static const double MOST_CELLS_A_SIDE = 2048;

enum {
    WORLDCOVER_WATER = 80
};

static const uint8_t WORLDCOVER[UINT8_MAX + 1] = {
    [10] = TW_USE_FOREST, [20] = TW_USE_SHRUB,  [30] = TW_USE_GRASS, [40] = TW_USE_FARM,
    [50] = TW_USE_TOWN,   [60] = TW_USE_DESERT, [70] = TW_USE_ICE,   [90] = TW_USE_WETLAND,
    [95] = TW_USE_FOREST, [100] = TW_USE_TUNDRA};

/* A raster in degrees keeps its own lattice. Sets `shrink` to its pixels in a cell's side. */
static tw_degree_grid choose_grid(const tw_mosaic_view *view, tw_box window, double *shrink)
{
    const tw_layer_view *layer = view->layers.items;
    tw_vec per_degree = tw_metres_per_degree(round(tw_box_middle(window).y));
    tw_vec step = tw_div((tw_vec){layer->cell_m, layer->cell_m}, per_degree);
    if (layer->first->system.is_wgs84)
        step = (tw_vec){tw_length(layer->first->placement.across),
                        tw_length(layer->first->placement.down)};
    tw_vec pixels = tw_div(tw_sub(window.max, window.min), step);
    *shrink = exp2(ceil(log2(tw_max(tw_max(pixels.x, pixels.y) / MOST_CELLS_A_SIDE, 1))));
    step = tw_scale(step, *shrink);
    tw_vec corner = {floor(window.min.x / step.x) * step.x, ceil(window.max.y / step.y) * step.y};
    return (tw_degree_grid){corner, step, (uint32_t)ceil((window.max.x - corner.x) / step.x),
                            (uint32_t)ceil((corner.y - window.min.y) / step.y)};
}

static bool read_cells(tw_job *job, const tw_class_raster *raster, const tw_mosaic_view *view,
                       tw_box window, tw_land_use_map *map)
{
    double shrink;
    tw_degree_grid grid = choose_grid(view, window, &shrink);
    tw_box box = view->layers.items->wanted;
    box = view->wraps ? box : tw_box_overlap(box, view->extent);
    if (tw_box_is_empty(box))
        return tw_warn(job, "%s shows none of the area", raster->mosaic.name);
    tw_vec first = {floor(box.min.x / shrink), floor(box.min.y / shrink)};
    tw_mosaic_window read = {tw_scale(first, shrink),
                             {shrink, shrink},
                             (uint32_t)(floor(box.max.x / shrink) - first.x + 1),
                             .rows = (uint32_t)(floor(box.max.y / shrink) - first.y + 1)};
    size_t count = (size_t)grid.columns * grid.rows;
    uint8_t *uses = TW_NEW(job, uint8_t, count);
    if (!uses || !tw_class_raster_read(job, raster, view, NULL, &read))
        return false;

    size_t known = 0;
    size_t strange = 0;
    for (uint32_t row = 0; row < grid.rows; row++) {
        for (uint32_t column = 0; column < grid.columns; column++) {
            tw_vec degrees =
                tw_add(grid.corner, tw_mul((tw_vec){column + 0.5, -(row + 0.5)}, grid.step));
            tw_vec at = tw_div(tw_sub(tw_mosaic_pixel(view, degrees), read.corner), read.step);
            if (!(at.x >= 0 && at.x < read.columns && at.y >= 0 && at.y < read.rows))
                continue;
            const uint8_t *cell = read.cells[(size_t)at.y * read.columns + (size_t)at.x].rgba;
            if (cell[3] == 0 || cell[0] == 0)
                continue;
            uses[(size_t)row * grid.columns + column] = WORLDCOVER[cell[0]];
            bool is_known = WORLDCOVER[cell[0]] || cell[0] == WORLDCOVER_WATER;
            known += is_known;
            strange += !is_known;
        }
    }
    tw_release(job, read.cells);
    if (strange > known)
        return tw_fail(job, TW_ERROR_FORMAT,
                       "%s: its numbers aren't WorldCover's classes. Renumber them: 10 trees, 20 "
                       "shrubs, 30 grass, 40 crops, 50 built, 60 bare, 70 ice, 90 wetland.",
                       raster->mosaic.name);
    if (known == 0)
        return tw_warn(job, "%s shows none of the area", raster->mosaic.name);
    map->raster = grid;
    map->raster_uses.items = uses;
    map->raster_uses.count = count;
    return true;
}

bool tw_import_cover_raster(tw_job *job, const tw_import *import, const tw_class_raster *raster,
                            tw_land_use_map *map)
{
    tw_box window;
    tw_frame_window(&import->frame, import->area.max.x, &window);
    tw_mosaic_view view;
    bool ok = tw_mosaic_view_open(job, &raster->mosaic, &window, &view) &&
              read_cells(job, raster, &view, window, map);
    tw_mosaic_view_close(&view);
    return ok;
}
