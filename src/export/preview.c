#include "export/preview.h"

#include "export/export.h"
#include "runtime/area/water_near.h"

enum {
    PREVIEW_PIXELS = 1600
};

/* Water is drawn this much wider on each side, so that the thinnest river is still a line. */
static const double EMPHASIS_PIXELS = 0.4;

/* Green in the lowlands, then brown, then white, and lit from the north-west. */
static void shade_hills(const tw_area *area, tw_vec at, double step_m, tw_vec range_m,
                        double color[3])
{
    static const double tints[][3] = {
        {150, 178, 122}, {206, 200, 150}, {176, 152, 124}, {246, 246, 244}};
    double height_m = tw_uncarved_height_at(area, at.x, at.y);
    tw_vec rise = {tw_uncarved_height_at(area, at.x + step_m, at.y) - height_m,
                   tw_uncarved_height_at(area, at.x, at.y + step_m) - height_m};
    if (isnan(height_m))
        return;
    tw_vec slope = isnan(rise.x + rise.y) ? (tw_vec){0, 0} : tw_scale(rise, 1.5 / step_m);
    double light = 0.42 + 0.55 * (1 + 0.8 * (slope.x - slope.y)) / sqrt(1 + tw_dot(slope, slope));
    double band = 2.999 * tw_clamp((height_m - range_m.x) / (range_m.y - range_m.x + 1e-3), 0, 1);
    for (int c = 0; c < 3; c++)
        color[c] = light * tw_mix(tints[(int)band][c], tints[(int)band + 1][c], band - floor(band));
}

/* The lowest and the highest of the dry land, roughly. */
static tw_vec range_of_heights(const tw_area *area, const tw_area_info *info)
{
    tw_vec range_m = {NAN, NAN};
    for (int row = -50; row < 50; row++) {
        for (int column = -50; column < 50; column++) {
            tw_vec at = {(column + 0.5) / 100 * info->columns * info->texel_m,
                         (row + 0.5) / 100 * info->rows * info->texel_m};
            double height_m =
                tw_is_water(area, at.x, at.y) ? NAN : tw_uncarved_height_at(area, at.x, at.y);
            range_m = (tw_vec){fmin(range_m.x, height_m), fmax(range_m.y, height_m)};
        }
    }
    return range_m;
}

typedef struct {
    const tw_area *area;
    tw_area_info info;
    tw_picture *map;
    double pixel_m;
    tw_vec range_m;
} map_maker;

static void draw_row(const map_maker *m, uint32_t row)
{
    const tw_area_info *info = &m->info;
    uint8_t *pixel = m->map->pixels + (size_t)row * m->map->width * 3;
    double bank_m = 0;
    double blend = 0;
    for (uint32_t column = 0; column < m->map->width; column++, pixel += 3) {
        tw_vec at = {(column + 0.5 - m->map->width / 2.0) * m->pixel_m,
                     (m->map->height / 2.0 - row - 0.5) * m->pixel_m};
        /* Far from any bank, the next pixel is the same. That saves searching lists of creeks. */
        bool is_far = info->has_heights && fabs(bank_m) > 3 * m->pixel_m &&
                      (bank_m > 0 || blend == 0 || blend == 1);
        bank_m = is_far ? bank_m - copysign(m->pixel_m, bank_m) : tw_bank_at(m->area, at.x, at.y);
        double shore = tw_clamp(0.5 + EMPHASIS_PIXELS - bank_m / m->pixel_m, 0, 1);
        double wet = fabs(bank_m) < info->clamp_m - info->step_m ? shore : bank_m < 0;
        blend = is_far || wet == 0 ? blend : tw_water_near(m->area, at, info->texel_m).blend;
        double land[3] = {TW_MAP_LAND[0], TW_MAP_LAND[1], TW_MAP_LAND[2]};
        if (info->has_heights && wet < 1)
            shade_hills(m->area, at, m->pixel_m / 2, m->range_m, land);
        for (int c = 0; c < 3; c++)
            pixel[c] =
                tw_to_byte(tw_mix(land[c], tw_mix(TW_MAP_RIVER[c], TW_MAP_SEA[c], blend), wet));
    }
}

bool tw_draw_map(tw_job *job, const tw_area *area, uint32_t longer_side, int threads,
                 tw_picture *map)
{
    map_maker m = {area, {.size = sizeof m.info}, .map = map};
    tw_area_describe(area, &m.info);
    double texels = tw_max(m.info.columns, m.info.rows) / longer_side;
    m.pixel_m = texels * m.info.texel_m;
    if (!tw_picture_new(job, (uint32_t)tw_max(round(m.info.columns / texels), 1),
                        (uint32_t)tw_max(round(m.info.rows / texels), 1), 3, map))
        return false;
    m.range_m = m.info.has_heights ? range_of_heights(area, &m.info) : (tw_vec){0, 0};
#pragma omp parallel for schedule(dynamic, 8) num_threads(threads)
    for (uint32_t row = 0; row < map->height; row++)
        draw_row(&m, row);
    return true;
}

static void read_row(const void *source, uint32_t row, uint16_t *samples)
{
    const tw_picture *map = source;
    size_t count = (size_t)map->width * map->channels;
    for (size_t i = 0; i < count; i++)
        samples[i] = map->pixels[row * count + i];
}

bool tw_export_preview(const tw_export *export)
{
    tw_picture map;
    return tw_draw_map(export->job, export->area, PREVIEW_PIXELS, export->threads, &map) &&
           tw_export_image(
               export, tw_scanlines_to_png,
               (tw_scanlines){map.width, map.height, map.channels, 8, read_row, .source = &map});
}
