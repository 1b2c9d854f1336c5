/* Photographing a site from above, and walking its centre lines through the renderer's water. */
#include "view/survey.h"

#include "view/studio.h"

#include <string.h>

enum {
    PICTURE_PIXELS = 384
};

static const double STRIDE_PIXELS = 0.5;

static const uint8_t WALKED[3] = {255, 255, 255}, DRY[3] = {255, 30, 30};

typedef struct {
    tw_job *job;
    const tw_area *area;
    tw_site *site;
    tw_lens lens;
    tw_picture color, water;
    bool was_dry;
} walker;

static void mark(const walker *w, tw_vec pixel, int radius, const uint8_t color[3])
{
    for (int y = (int)pixel.y - radius; y <= (int)pixel.y + radius; y++)
        for (int x = (int)pixel.x - radius; x <= (int)pixel.x + radius; x++)
            if (x >= 0 && y >= 0 && x < PICTURE_PIXELS && y < PICTURE_PIXELS)
                memcpy(&w->color.pixels[3 * (size_t)(y * PICTURE_PIXELS + x)], color, 3);
}

static bool step_on(walker *w, tw_vec at, double stride_m)
{
    tw_site *site = w->site;
    tw_vec pixel = tw_lens_project(&w->lens, at);
    bool seen = tw_box_holds((tw_box){{0, 0}, {PICTURE_PIXELS - 1, PICTURE_PIXELS - 1}}, pixel) &&
                tw_kind_at(w->area, at.x, at.y) != TW_OUTSIDE;
    bool dry =
        seen && w->water.pixels[(size_t)pixel.y * PICTURE_PIXELS + (size_t)pixel.x] < UINT8_MAX / 2;
    if (dry && !w->was_dry && !TW_PUSH(w->job, &site->dry_runs, (tw_dry_run){at, 0}))
        return false;
    if (dry)
        site->dry_runs.items[site->dry_runs.count - 1].length_m += stride_m;
    if (dry || (seen && fmod(site->walked_m / stride_m, 16) < 6))
        mark(w, pixel, dry ? 2 : 0, dry ? DRY : WALKED);
    site->walked_m += seen ? stride_m : 0;
    w->was_dry = dry;
    return true;
}

static bool walk_segment(walker *w, tw_vec from, tw_vec to)
{
    double side_m = w->site->side_m;
    if (!tw_box_meets_segment(tw_box_grow((tw_box){w->site->at, w->site->at}, side_m / 2), from,
                              to))
        return true;
    double length_m = tw_distance(from, to);
    int strides =
        (int)tw_min(ceil(length_m / (STRIDE_PIXELS * side_m / PICTURE_PIXELS)), INT32_MAX);
    for (int i = 0; i < strides; i++)
        if (!step_on(w, tw_lerp(from, to, (i + 0.5) / strides), length_m / strides))
            return false;
    return true;
}

/* Every line in the picture is walked, not only those that meet at the site. */
static bool walk_lines(walker *w)
{
    tw_reach_point from = {.size = sizeof from};
    for (size_t reach = 0; tw_area_reach_point(w->area, reach, 0, &from); reach++) {
        tw_reach_point to = from;
        for (size_t i = 1; tw_area_reach_point(w->area, reach, i, &to); i++, from = to)
            if (!walk_segment(w, (tw_vec){from.x_m, from.y_m}, (tw_vec){to.x_m, to.y_m}))
                return false;
    }
    return walk_segment(w, w->site->at, w->site->overrun_to);
}

static bool inspect_site(tw_studio *studio, const tw_area *area, const char *folder, tw_site *site)
{
    tw_job *job = studio->job;
    tw_shot shot = {.camera = {site->at, site->side_m / (2 * TW_HALF_VIEW), 0, -90},
                    .style = TW_DEFAULT_STYLE,
                    .width = PICTURE_PIXELS,
                    .height = PICTURE_PIXELS};
    shot.style.cloud_cover = 0;
    shot.style.without_models = true;
    walker w = {.job = job,
                .area = area,
                .site = site,
                .lens = tw_lens_of(&shot.camera, shot.width, shot.height)};
    const char *path = tw_format(job, "%s/%s", folder, site->picture);
    bool ok = path && tw_studio_shoot(studio, shot, &w.color, &w.water) && walk_lines(&w) &&
              tw_png_write(job, path, &w.color);
    tw_release(job, w.color.pixels);
    tw_release(job, w.water.pixels);
    return ok;
}

bool tw_survey_inspect(tw_job *job, const tw_area *area, const char *folder, tw_sites *sites)
{
    tw_studio studio;
    bool ok = tw_studio_open(job, area, 0, &studio);
    for (size_t i = 0; ok && i < sites->count; i++) {
        tw_site *site = &sites->items[i];
        site->picture = tw_format(job, "%03zu-%s.png", i + 1, TW_SITE_NAMES[site->kind]);
        ok = site->picture && inspect_site(&studio, area, folder, site);
    }
    tw_studio_close(&studio);
    return ok;
}

size_t tw_survey_dry_runs(const tw_sites *sites)
{
    size_t count = 0;
    for (size_t i = 0; i < sites->count; i++)
        count += sites->items[i].dry_runs.count;
    return count;
}
