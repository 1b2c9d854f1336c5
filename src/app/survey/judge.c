/* Reading a close-up: each probe that the eye can see must fall on water that the renderer drew. */
#include "app/survey/close_up.h"

/* The line from a probe to the eye is tested at this spacing, or this share of the way so far. */
static const double SIGHT_STEP_M = 0.4, SIGHT_STEP_SHARE = 0.03;

/* Far ground is drawn coarser than it is, so the line must clear it by this share of the way. */
static const double CLEARANCE_SHARE = 0.03;

/* A river thinner than this in the picture can't be told from a gap. */
static const double LEAST_PIXELS = 1.2;

bool tw_close_up_sees(const tw_ground *ground, const tw_camera *camera,
                      const tw_survey_probe *probe)
{
    tw_lens lens = tw_lens_of(camera, 1, 1);
    tw_vec pixel = tw_lens_project(&lens, probe->at, probe->height_m);
    if (!(pixel.x >= 0 && pixel.x < 1 && pixel.y >= 0 && pixel.y < 1))
        return false;
    double length_m =
        hypot(tw_distance(probe->at, camera->at), camera->altitude_m - probe->height_m);
    for (double along_m = SIGHT_STEP_M; along_m < length_m;) {
        double t = along_m / length_m;
        tw_vec at = tw_lerp(probe->at, camera->at, t);
        double clearance_m = CLEARANCE_SHARE * tw_min(along_m, length_m - along_m);
        if (tw_height_at(ground, at.x, at.y) + clearance_m >
            tw_mix(probe->height_m, camera->altitude_m, t))
            return false;
        along_m += tw_max(SIGHT_STEP_M, SIGHT_STEP_SHARE * along_m);
    }
    return true;
}

static bool is_wet(const tw_picture *water, tw_vec pixel, int radius)
{
    for (int y = (int)pixel.y - radius; y <= (int)pixel.y + radius; y++)
        for (int x = (int)pixel.x - radius; x <= (int)pixel.x + radius; x++)
            if (x >= 0 && y >= 0 && x < (int)water->width && y < (int)water->height &&
                water->pixels[(size_t)y * water->width + (size_t)x] >= UINT8_MAX / 2)
                return true;
    return false;
}

typedef struct {
    tw_job *job;
    const tw_ground *ground;
    const tw_close_up *plan;
    tw_lens lens;
    const tw_picture *water, *color;
    tw_survey_site *site;
    size_t dry_count; /* of the probes just before the one in hand */
} judge;

static tw_vec pixel_of(const judge *j, const tw_survey_probe *probe)
{
    return tw_lens_project(&j->lens, probe->at, probe->height_m);
}

static bool end_run(judge *j, const tw_survey_probe *end)
{
    const tw_survey_probe *first = end - j->dry_count;
    double length_m = (double)j->dry_count * j->plan->stride_m;
    j->dry_count = 0;
    if (length_m < j->plan->least_gap_m)
        return true;
    for (const tw_survey_probe *probe = first; probe < end; probe++)
        tw_survey_mark(j->color, pixel_of(j, probe), true);
    return TW_PUSH(
        j->job, &j->site->dry_runs,
        (tw_dry_run){first->at, .length_m = length_m, .is_aslant = j->plan->kind == TW_ASLANT});
}

/* How thick the river is in the picture, where perspective may have it nearly edge on. */
static double thickness_pixels(const judge *j, const tw_survey_probe *probe)
{
    const tw_survey_probe *other = probe->follows ? probe - 1 : probe + 1;
    if (other == j->plan->probes.items + j->plan->probes.count)
        return 0;
    tw_vec half = tw_scale(tw_left(tw_unit(tw_sub(other->at, probe->at))), probe->width_m / 2);
    tw_vec across = tw_sub(tw_lens_project(&j->lens, tw_add(probe->at, half), probe->height_m),
                           tw_lens_project(&j->lens, tw_sub(probe->at, half), probe->height_m));
    return fabs(tw_cross(across, tw_unit(tw_sub(pixel_of(j, other), pixel_of(j, probe)))));
}

static bool can_judge(const judge *j, const tw_survey_probe *probe)
{
    return thickness_pixels(j, probe) >= LEAST_PIXELS &&
           tw_close_up_sees(j->ground, &j->plan->camera, probe);
}

/* Seen aslant, a stream is foreshortened, and a neighbouring pixel may have it. */
static bool read_probe(judge *j, const tw_survey_probe *probe)
{
    bool seen = can_judge(j, probe);
    bool dry = seen && !is_wet(j->water, pixel_of(j, probe), j->plan->kind != TW_OVERHEAD);
    if ((!dry || !probe->follows) && !end_run(j, probe))
        return false;
    j->dry_count += dry;
    tw_survey_look *look = j->plan->kind == TW_ASLANT ? &j->site->aslant : &j->site->look;
    if (seen)
        look->walked_m += j->plan->stride_m;
    else
        look->unseen_m += j->plan->stride_m;
    /* A fall's picture is kept clean, to be looked at. */
    if (seen && j->plan->kind != TW_BELOW_FALL)
        tw_survey_mark(j->color, pixel_of(j, probe), false);
    return true;
}

bool tw_close_up_judge(tw_job *job, const tw_ground *ground, const tw_close_up *plan,
                       const tw_picture *water, const tw_picture *color, tw_survey_site *site)
{
    judge j = {job,   ground, plan, tw_lens_of(&plan->camera, water->width, water->height),
               water, color,  site, 0};
    for (size_t i = 0; i < plan->probes.count; i++)
        if (!read_probe(&j, &plan->probes.items[i]))
            return false;
    return plan->probes.count == 0 || end_run(&j, plan->probes.items + plan->probes.count);
}
