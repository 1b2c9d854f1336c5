/* A flat tile's water, asked of the area as a game would ask. From afar it is the field's. From
 * near at hand its banks are the true ones, which the scenery keeps clear of. */
#include "render/tiles/flat_tile.h"
#include "runtime/area/water_near.h"

enum {
    LEAST_CELLS = 64,
    MOST_CELLS = 256
};

/* The shader widens a far river by up to five samples, and needs to know its look that far out. */
static const double SKIRT_SAMPLES = 7;

/* Samples half a texel apart show all that the field holds. Closer ones can show more. */
static const double FINE_SPACING_TEXELS = 0.4;

/* The wet line on the bank. */
static const double SHORE_M = 14;

/* Between samples, a river thinner than this would break up. */
static const double LEAST_HALF_WIDTH_SAMPLES = 0.6;

static const tw_water_sample STILL = {128, 128, 0, UINT8_MAX};

/* Returns how far the water must be widened to stay unbroken. */
static double describe(const tw_area_view *view, tw_vec at, double spacing_m,
                       tw_water_sample *sample)
{
    tw_water water = tw_water_near(view->area, at, view->info.texel_m);
    bool is_river = water.kind == TW_RIVER;
    double half_width = is_river ? water.width_m / 2 / spacing_m : INFINITY;
    *sample = (tw_water_sample){tw_to_byte(128 + 32 * water.flow_x_mps),
                                tw_to_byte(128 + 32 * water.flow_y_mps),
                                tw_to_byte(UINT8_MAX * water.blend), tw_to_byte(32 * half_width)};
    return tw_max(LEAST_HALF_WIDTH_SAMPLES - half_width, 0) * spacing_m;
}

static uint64_t cells_touching(uint32_t column, uint32_t row, uint32_t per_cell)
{
    uint64_t cells = 0;
    for (uint32_t k = 0; k < 4; k++) {
        uint32_t x = (column - (k & 1)) / per_cell;
        uint32_t y = (row - (k >> 1)) / per_cell;
        cells |= x < TW_FLAT_TILE_CELLS && y < TW_FLAT_TILE_CELLS
                     ? (uint64_t)1 << (y * TW_FLAT_TILE_CELLS + x)
                     : 0;
    }
    return cells;
}

static void fill_sample(const tw_area_view *view, tw_box box, uint32_t column, uint32_t row,
                        tw_flat_tile_water *water)
{
    const tw_area_info *info = &view->info;
    double spacing_m = (box.max.x - box.min.x) / (water->side - 1);
    tw_vec half = tw_half_size_m(info);
    tw_vec at = {tw_clamp(box.min.x + column * spacing_m, -half.x, half.x),
                 tw_clamp(box.min.y + row * spacing_m, -half.y, half.y)};
    size_t i = (size_t)row * water->side + column;
    double bank_m = tw_bank_at(view->area, at.x, at.y);
    if (spacing_m < FINE_SPACING_TEXELS * info->texel_m && fabs(bank_m) < 2 * info->texel_m)
        bank_m = tw_bank_distance(view->area, at.x, at.y);
    water->samples[i] = STILL;
    if (bank_m < tw_min(SKIRT_SAMPLES * spacing_m + SHORE_M, info->clamp_m - info->step_m)) {
        bank_m -= describe(view, at, spacing_m, &water->samples[i]);
        water->wet_cells |= cells_touching(column, row, (water->side - 1) / TW_FLAT_TILE_CELLS);
    }
    water->bank_m[i] = (float)bank_m;
}

bool tw_sample_water(tw_job *job, const tw_area_view *view, tw_box box, tw_flat_tile_water *water)
{
    double texels = (box.max.x - box.min.x) / view->info.texel_m;
    uint32_t side = (uint32_t)tw_clamp(round(2 * texels), LEAST_CELLS, MOST_CELLS) + 1;
    *water = (tw_flat_tile_water){side, TW_NEW(job, float, (size_t)side *side),
                                  TW_NEW(job, tw_water_sample, (size_t)side * side), 0};
    if (!water->bank_m || !water->samples)
        return false;
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++)
            fill_sample(view, box, column, row, water);
    return true;
}
