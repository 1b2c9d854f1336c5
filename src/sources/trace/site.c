#include "sources/trace/site.h"

#include "sources/scene.h"

#include <stdlib.h>

/* Between nodes this many cells apart, a projection bends by under a hundredth of a cell. */
enum {
    WARP_STEP = 16
};

/* As for any other area. */
static const double MIN_CELL_M = 0.01;

typedef struct {
    const tw_dem *dem;
    tw_frame frame;
    const tw_grid *grid;
} mapping;

static tw_vec middle_cell(const tw_dem *dem)
{
    return (tw_vec){(dem->columns - 1) / 2.0, (dem->rows - 1) / 2.0};
}

static tw_vec placed(const tw_dem *dem, tw_vec cell)
{
    return tw_placement_apply(&dem->placement, tw_add(cell, (tw_vec){0.5, 0.5}));
}

static tw_vec cell_to_metres(const mapping *m, tw_vec cell)
{
    const tw_dem *dem = m->dem;
    if (!dem->on_earth)
        return tw_sub(placed(dem, cell), placed(dem, middle_cell(dem)));
    return tw_frame_project(&m->frame,
                            tw_projection_to_degrees(&dem->projection, placed(dem, cell)));
}

static tw_vec texel_to_cell(const mapping *m, tw_vec texel)
{
    const tw_dem *dem = m->dem;
    tw_vec middle = placed(dem, middle_cell(dem));
    tw_vec at = tw_grid_to_metres(m->grid, texel);
    if (dem->on_earth) {
        at = tw_frame_unproject(&m->frame, at);
        at.x = tw_longitude_near(at.x, tw_projection_to_degrees(&dem->projection, middle).x);
    }
    at = dem->on_earth ? tw_projection_from_degrees(&dem->projection, at) : tw_add(at, middle);
    return tw_sub(tw_placement_invert(&dem->placement, at), (tw_vec){0.5, 0.5});
}

static bool sample_warp(tw_job *job, tw_vec (*map)(const mapping *, tw_vec), const mapping *m,
                        uint32_t columns, uint32_t rows, tw_warp *warp)
{
    *warp = (tw_warp){(columns - 1) / WARP_STEP + 2, (rows - 1) / WARP_STEP + 2, NULL};
    warp->nodes = TW_NEW(job, tw_vec, (size_t)warp->columns * warp->rows);
    for (uint32_t y = 0; warp->nodes && y < warp->rows; y++)
        for (uint32_t x = 0; x < warp->columns; x++)
            warp->nodes[y * warp->columns + x] = map(m, (tw_vec){x * WARP_STEP, y * WARP_STEP});
    return warp->nodes != NULL;
}

static tw_vec warped(const tw_warp *warp, tw_vec at)
{
    at = tw_scale(at, 1.0 / WARP_STEP);
    uint32_t x = (uint32_t)tw_clamp(at.x, 0, warp->columns - 2);
    uint32_t y = (uint32_t)tw_clamp(at.y, 0, warp->rows - 2);
    const tw_vec *north = &warp->nodes[y * warp->columns + x];
    const tw_vec *south = north + warp->columns;
    return tw_lerp(tw_lerp(north[0], north[1], at.x - x), tw_lerp(south[0], south[1], at.x - x),
                   at.y - y);
}

tw_vec tw_site_metres(const tw_site *site, tw_vec cell)
{
    return site->to_metres.nodes ? warped(&site->to_metres, cell)
                                 : tw_grid_to_metres(&site->grid, cell);
}

double tw_site_cell_m(const tw_site *site)
{
    return sqrt(site->cell_m[site->rows / 2].x * site->cell_m[site->rows / 2].y);
}

bool tw_site_of_grid(tw_job *job, const tw_grid *grid, tw_site *site)
{
    *site = (tw_site){grid->columns, grid->rows, TW_NEW(job, tw_vec, grid->rows), .grid = *grid};
    for (uint32_t row = 0; site->cell_m && row < grid->rows; row++)
        site->cell_m[row] = (tw_vec){grid->texel_m, grid->texel_m};
    return site->cell_m != NULL;
}

static bool is_plain(const tw_dem *dem)
{
    const tw_placement *p = &dem->placement;
    return !dem->on_earth && p->across.y == 0 && p->down.x == 0 && p->across.x > 0 &&
           fabs(p->across.x + p->down.y) <= 1e-9 * p->across.x;
}

/* Rounded, so that the last bit of a sine doesn't reach the file. */
static double to_digits(double value, int digits)
{
    double unit = pow(10, digits - 1 - floor(log10(value)));
    return round(value * unit) / unit;
}

static bool measure_cells(tw_job *job, tw_site *site)
{
    site->cell_m = TW_NEW(job, tw_vec, site->rows);
    for (uint32_t row = 0; site->cell_m && row < site->rows; row++) {
        tw_vec cell = {(site->columns - 1) / 2.0, row};
        tw_vec at = tw_site_metres(site, cell);
        site->cell_m[row] = (tw_vec){
            to_digits(tw_distance(at, tw_site_metres(site, tw_add(cell, (tw_vec){1, 0}))), 6),
            to_digits(tw_distance(at, tw_site_metres(site, tw_add(cell, (tw_vec){0, 1}))), 6)};
    }
    return site->cell_m != NULL;
}

/* Half the sides of the least box round the origin that holds the heightmap; NaN if none does. */
static tw_vec half_extent(const tw_site *site)
{
    tw_vec half = {0, 0};
    for (int i = 0; i < 9 * 9; i++) {
        div_t at = div(i, 9);
        tw_vec p = tw_site_metres(
            site, (tw_vec){at.rem / 8.0 * site->columns - 0.5, at.quot / 8.0 * site->rows - 0.5});
        if (!tw_is_position(p))
            return (tw_vec){NAN, NAN};
        half = (tw_vec){tw_max(half.x, fabs(p.x)), tw_max(half.y, fabs(p.y))};
    }
    return half;
}

static bool check_scale(tw_job *job, const tw_dem *dem, tw_vec half, double cell_m)
{
    if (!(2 * tw_max(half.x, half.y) <= TW_MAX_SIDE_M))
        return tw_fail(
            job, TW_ERROR_LIMIT,
            "%s: it spans over %g km, the limit for an area, or reaches a pole. Crop it, "
            "or check its coordinate system and `size_m`.",
            dem->path, TW_MAX_SIDE_M / 1000);
    return cell_m >= MIN_CELL_M ||
           tw_fail(
               job, TW_ERROR_LIMIT,
               "%s: its cells are %.2g m, and the least is %g m. If they are in degrees, give it "
               "a coordinate system; otherwise give `size_m`.",
               dem->path, cell_m, MIN_CELL_M);
}

static bool choose_grid(tw_job *job, const tw_dem *dem, tw_site *site)
{
    tw_vec half = half_extent(site);
    tw_vec cell_m = site->cell_m[site->rows / 2];
    double texel_m = tw_max(tw_max(tw_min(cell_m.x, cell_m.y), tw_site_cell_m(site) / 2),
                            2.01 * tw_max(half.x, half.y) / TW_MAX_RESOLUTION);
    if (!check_scale(job, dem, half, texel_m))
        return false;
    texel_m = to_digits(texel_m, 3);
    site->grid = (tw_grid){(uint32_t)tw_max(ceil(2 * half.x / texel_m - 0.01), 2),
                           (uint32_t)tw_max(ceil(2 * half.y / texel_m - 0.01), 2), texel_m};
    return true;
}

bool tw_site_of_dem(tw_job *job, const tw_dem *dem, tw_site *site)
{
    tw_grid own = {dem->columns, dem->rows, dem->placement.across.x};
    if (is_plain(dem))
        return check_scale(job, dem, tw_grid_box(&own).max, own.texel_m) &&
               tw_site_of_grid(job, &own, site);
    *site = (tw_site){dem->columns, dem->rows, .on_earth = dem->on_earth};
    if (dem->on_earth) {
        tw_vec middle = tw_projection_to_degrees(&dem->projection, placed(dem, middle_cell(dem)));
        site->center = (tw_vec){round(tw_longitude_near(middle.x, 0) * 1e7) / 1e7,
                                round(middle.y * 1e7) / 1e7};
    }
    mapping m = {dem, tw_frame_at(site->center), NULL};
    return sample_warp(job, cell_to_metres, &m, dem->columns, dem->rows, &site->to_metres) &&
           measure_cells(job, site) && choose_grid(job, dem, site);
}

bool tw_dem_resample(tw_job *job, const tw_dem *dem, tw_vec center, const tw_grid *grid,
                     int threads, tw_terrain *terrain)
{
    tw_terrain source = {{dem->columns, dem->rows, dem->placement.across.x}, dem->heights};
    *terrain = (tw_terrain){*grid, dem->heights};
    if (is_plain(dem) && grid->columns == dem->columns && grid->rows == dem->rows &&
        fabs(grid->texel_m / source.grid.texel_m - 1) < 1e-9)
        return true;
    tw_warp to_cells;
    terrain->heights = TW_NEW(job, float, (size_t)grid->columns * grid->rows);
    if (!terrain->heights ||
        !sample_warp(job, texel_to_cell, &(mapping){dem, tw_frame_at(center), grid}, grid->columns,
                     grid->rows, &to_cells))
        return false;
#pragma omp parallel for num_threads(threads)
    for (uint32_t y = 0; y < grid->rows; y++)
        for (uint32_t x = 0; x < grid->columns; x++)
            terrain->heights[(size_t)y * grid->columns + x] =
                (float)tw_terrain_sample(&source, warped(&to_cells, (tw_vec){x, y}));
    tw_release(job, to_cells.nodes);
    return true;
}
