/* Photographing a site, and walking its centre lines through the renderer's water. */
#include "app/survey/survey.h"

#include "app/survey/close_up.h"

#include <string.h>

enum {
    PICTURE_PIXELS = 384,
    CLOSE_UP_PIXELS = 256, /* 16 cm each from 40 m, so that the least stream has five */
    FALL_PIXELS = 512,     /* a tall one is seen from hundreds of metres off */
};

static const double STRIDE_PIXELS = 0.5;

/* A thin river is drawn at its true width, so it fills only part of a pixel. It must fill this
 * share for each pixel of its width, and any river half. */
static const double THREAD_SHARE = 0.2;

/* A bank is walked this far out, clear of its blurred edge. */
static const double OFFSHORE_PIXELS = 2;

static const uint8_t WALKED[3] = {255, 255, 255}, DRY[3] = {255, 30, 30};

typedef struct {
    tw_job *job;
    const tw_area *area;
    tw_survey_site *site;
    tw_lens lens;
    tw_picture color, water;
    bool was_dry;
    double offshore_m; /* 0 on a centre line; else what is nearer to a bank is passed over */
} walker;

void tw_survey_mark(const tw_picture *color, tw_vec pixel, bool dry)
{
    int radius = dry ? 2 : 0;
    int side = (int)color->width;
    for (int y = (int)pixel.y - radius; y <= (int)pixel.y + radius; y++)
        for (int x = (int)pixel.x - radius; x <= (int)pixel.x + radius; x++)
            if (x >= 0 && y >= 0 && x < side && y < side)
                memcpy(&color->pixels[3 * (size_t)(y * side + x)], dry ? DRY : WALKED, 3);
}

static bool step_on(walker *w, tw_vec at, double stride_m, double width_m)
{
    tw_survey_site *site = w->site;
    tw_vec pixel = tw_lens_project(&w->lens, at, 0);
    bool seen =
        tw_box_holds((tw_box){{0, 0}, {PICTURE_PIXELS - 1, PICTURE_PIXELS - 1}}, pixel) &&
        tw_kind_at(w->area, at.x, at.y) != TW_OUTSIDE &&
        (w->offshore_m == 0 || tw_bank_distance(w->area, at.x, at.y) < -0.9 * w->offshore_m);
    double least = tw_min(THREAD_SHARE * width_m * PICTURE_PIXELS / site->side_m, 0.5);
    bool dry = seen && w->water.pixels[(size_t)pixel.y * PICTURE_PIXELS + (size_t)pixel.x] <
                           floor(least * UINT8_MAX);
    if (dry && !w->was_dry && !TW_PUSH(w->job, &site->dry_runs, (tw_dry_run){.at = at}))
        return false;
    if (dry)
        site->dry_runs.items[site->dry_runs.count - 1].length_m += stride_m;
    if (dry || (seen && fmod(site->look.walked_m / stride_m, 16) < 6))
        tw_survey_mark(&w->color, pixel, dry);
    site->look.walked_m += seen ? stride_m : 0;
    w->was_dry = dry;
    return true;
}

static bool walk_segment(walker *w, tw_vec from, tw_vec to, double width_m)
{
    double side_m = w->site->side_m;
    if (!tw_box_meets_segment(tw_box_grow((tw_box){w->site->at, w->site->at}, side_m / 2), from,
                              to))
        return true;
    double length_m = tw_distance(from, to);
    int strides =
        (int)tw_min(ceil(length_m / (STRIDE_PIXELS * side_m / PICTURE_PIXELS)), INT32_MAX);
    for (int i = 0; i < strides; i++)
        if (!step_on(w, tw_lerp(from, to, (i + 0.5) / strides), length_m / strides, width_m))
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
            if (!walk_segment(w, (tw_vec){from.x_m, from.y_m}, (tw_vec){to.x_m, to.y_m},
                              tw_min(from.width_m, to.width_m)))
                return false;
    }
    return walk_segment(w, w->site->at, w->site->overrun_to, INFINITY);
}

/* A centre line says nothing of a dock, or of how far the water spreads. */
static bool walk_banks(walker *w)
{
    w->offshore_m = OFFSHORE_PIXELS * w->site->side_m / PICTURE_PIXELS;
    tw_shore_info shore = {.size = sizeof shore};
    for (size_t i = 0; tw_area_shore(w->area, i, &shore); i++) {
        for (const double *p = shore.points; p + 2 < shore.points + 2 * shore.point_count; p += 2) {
            tw_vec from = {p[0], p[1]};
            tw_vec to = {p[2], p[3]};
            tw_vec out = tw_scale(tw_left(tw_unit(tw_sub(to, from))), w->offshore_m);
            if (!walk_segment(w, tw_add(from, out), tw_add(to, out), INFINITY))
                return false;
        }
    }
    return true;
}

typedef struct {
    tw_studio studio;
    const tw_area *area;
    tw_ground *ground; /* NULL on flat land, where the courses are unused too */
    tw_courses courses;
} surveyor;

/* `plan` is NULL on flat land. */
static bool photograph(surveyor *s, const char *folder, const tw_close_up *plan,
                       tw_survey_site *site, tw_survey_look *look)
{
    tw_job *job = s->studio.job;
    look->camera =
        plan ? plan->camera : (tw_camera){site->at, site->side_m / (2 * TW_HALF_VIEW), 0, -90};
    uint32_t pixels = PICTURE_PIXELS;
    if (plan)
        pixels = plan->kind == TW_BELOW_FALL ? FALL_PIXELS : CLOSE_UP_PIXELS;
    tw_shot shot = {look->camera, TW_DEFAULT_STYLE, .width = pixels, .height = pixels};
    shot.style.cloud_cover = 0;
    shot.style.without_models = true;
    walker w = {job, s->area, site, .lens = tw_lens_of(&look->camera, pixels, pixels)};
    const char *path = look->picture ? tw_format(job, "%s/%s", folder, look->picture) : NULL;
    bool ok = path && tw_studio_shoot(&s->studio, shot, &w.color, &w.water) &&
              (plan ? tw_close_up_judge(job, s->ground, plan, &w.water, &w.color, site)
                    : walk_lines(&w) && (site->kind != TW_SITE_BANK || walk_banks(&w))) &&
              tw_png_write(job, path, &w.color);
    tw_release(job, w.color.pixels);
    tw_release(job, w.water.pixels);
    tw_release(job, plan ? plan->probes.items : NULL);
    return ok;
}

/* Flat land is one surface at one depth, so there a second look could show nothing new. */
static bool inspect_site(surveyor *s, const char *folder, size_t number, tw_survey_site *site)
{
    tw_job *job = s->studio.job;
    const char *stem = tw_format(job, "%s%s%03zu-%s", site->cell ? site->cell->name : "",
                                 site->cell ? "-" : "", number, TW_SITE_NAMES[site->kind]);
    if (!stem)
        return false;
    site->look.picture = tw_format(job, "%s.png", stem);
    if (!s->ground)
        return photograph(s, folder, NULL, site, &site->look);
    tw_close_up plan;
    if (!tw_close_up_plan(job, &s->courses, s->ground, site, &plan) ||
        !photograph(s, folder, &plan, site, &site->look))
        return false;
    if (site->kind == TW_SITE_FALL || site->kind == TW_SITE_BANK)
        return true;
    site->aslant.picture = tw_format(job, "%s-aslant.png", stem);
    return tw_close_up_plan_aslant(job, &s->courses, s->ground, site, &plan) &&
           photograph(s, folder, &plan, site, &site->aslant);
}

static bool open_ground(tw_job *job, surveyor *s)
{
    tw_area_info info = tw_info_of(s->area);
    if (!info.has_heights)
        return true;
    s->ground = tw_ground_open(s->area, NULL, &job->error);
    return s->ground && tw_courses_open(job, s->area, &s->courses);
}

bool tw_survey_inspect(tw_job *job, const tw_area *area, const char *folder, tw_sites *sites)
{
    surveyor s = {.area = area};
    bool ok = tw_studio_open(job, (tw_subject){.area = area}, &s.studio) && open_ground(job, &s);
    for (size_t i = 0; ok && i < sites->count; i++) {
        ok = inspect_site(&s, folder, i + 1, &sites->items[i]);
        for (size_t k = 0; k < sites->items[i].dry_runs.count; k++) {
            tw_dry_run *run = &sites->items[i].dry_runs.items[k];
            tw_area_to_lat_lon(area, run->at.x, run->at.y, &run->degrees.y, &run->degrees.x);
        }
    }
    tw_studio_close(&s.studio);
    tw_ground_close(s.ground);
    return ok;
}

size_t tw_survey_dry_runs(const tw_sites *sites)
{
    size_t count = 0;
    for (size_t i = 0; i < sites->count; i++)
        count += sites->items[i].dry_runs.count;
    return count;
}
