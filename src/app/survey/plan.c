/* Where a close-up's probes lie, and where its eye stands. */
#include "app/survey/close_up.h"

/* A join is probed from this far upstream of it to this far downstream. */
static const double ABOVE_M = 16, PAST_M = 10;
static const double STRIDE_M = 0.4, LEAST_GAP_M = 1, OVERHEAD_M = 40;

/* A probe nearer to the shore than this might fall on either side of the drawn waterline. */
static const double OFFSHORE_M = 0.5;

/* A fall's eye is so many metres, and so many times its drop, from its foot. */
static const double BELOW_M = 14, BELOW_DROPS = 0.6, ASIDE_M = 6, ASIDE_DROPS = 0.15;
static const double AIM_SHARE = 0.35, EYE_M = 1.7;

/* An eye that looks aslant is a quarter of the river's width up, within these limits. The lengths
 * after them are in that height. Its picture ends below the horizon, and so is quick to draw. */
static const double LOWEST_M = 6, HIGHEST_M = 100;
static const double BEHIND = 1.05, ASIDE = 1.05, FIRST_PROBE = -0.7, ASLANT_STRIDE = 1.0 / 15;

/* An eye that sees less than this share of a fall from both sides is lifted, by steps that are a
 * share of its distance. */
static const double FAIR_VIEW = 0.6, LIFT_SHARE = 0.15;
enum {
    MOST_LIFTS = 8,
    ASLANT_STRIDES = 45,
    TRIAL_PROBES = 24, /* enough to compare two views */
};

typedef struct {
    tw_job *job;
    const tw_courses *courses;
    const tw_ground *ground;
    tw_close_up *plan;
} planner;

static bool is_in_still_water(const planner *p, tw_vec at)
{
    return tw_still_water_at(p->courses, at) != TW_RIVER;
}

static bool is_offshore(const planner *p, tw_vec at)
{
    tw_box around = tw_box_grow((tw_box){at, at}, OFFSHORE_M);
    bool offshore = true;
    for (int k = 0; k < 4; k++)
        offshore &= is_in_still_water(p, tw_box_corner(around, k));
    return offshore;
}

/* How many strides from `along_m`, up to `most`, should be wet. `stride_m` is negative upstream.
 * Past the lines' end that holds only until the far shore, for a lake may be small. */
static int wet_strides(const planner *p, size_t reach, double along_m, double stride_m, int most)
{
    bool arrived = is_in_still_water(p, tw_course_at(p->courses, reach, along_m).at);
    int wet = 0;
    for (int i = 1; i <= most; i++) {
        tw_survey_point point = tw_course_at(p->courses, reach, along_m + i * stride_m);
        bool afloat = is_in_still_water(p, point.at);
        if (point.past_end && !afloat && (arrived || !point.should_reach))
            break;
        arrived = afloat;
        if (!point.past_end || !afloat || is_offshore(p, point.at))
            wet = i;
    }
    return wet;
}

static bool lay_probes(const planner *p, size_t reach, double along_m, double above_m,
                       double past_m)
{
    double stride_m = p->plan->stride_m;
    int first = -wet_strides(p, reach, along_m, -stride_m, (int)lround(above_m / stride_m));
    int last = wet_strides(p, reach, along_m, stride_m, (int)lround(past_m / stride_m));
    bool follows = false;
    for (int i = first; i <= last; i++) {
        tw_survey_point point = tw_course_at(p->courses, reach, along_m + i * stride_m);
        tw_survey_probe probe = {point.at, tw_known_surface_m(p->ground, point.at), point.width_m,
                                 follows};
        follows = !isnan(probe.height_m);
        if (follows && !TW_PUSH(p->job, &p->plan->probes, probe))
            return false;
    }
    return true;
}

/* ---- Joins ---------------------------------------------------------------------------------- */

/* The next reach from `*index` on that flows into `reach`. */
static bool find_inflow(const planner *p, size_t reach, size_t *index, tw_reach_info *inflow)
{
    while (tw_area_reach(p->courses->area, *index, inflow) && inflow->next != (int64_t)reach)
        ++*index;
    return tw_area_reach(p->courses->area, *index, inflow);
}

/* A join's lengths grow with a mouth or confluence that is wider than ABOVE_M, for as long as its
 * narrowest river stays a stride wide. */
static double scale_of(const planner *p, const tw_survey_site *site)
{
    if (site->kind == TW_SITE_LAKE_INFLOW || site->kind == TW_SITE_LAKE_OUTFLOW)
        return 1;
    double width_m = tw_course_at(p->courses, site->reach, site->along_m).width_m;
    double scale = width_m / ABOVE_M;
    tw_reach_info inflow = {.size = sizeof inflow};
    for (size_t i = 0; site->kind == TW_SITE_CONFLUENCE && find_inflow(p, site->reach, &i, &inflow);
         i++)
        scale = tw_min(scale, inflow.width_m / STRIDE_M);
    return tw_max(scale, 1);
}

/* Each tributary is probed down to the junction, and the widest on through it. */
static bool lay_tributaries(const planner *p, size_t reach, double above_m)
{
    const tw_course_reach *reaches = p->courses->reaches;
    tw_reach_info inflow = {.size = sizeof inflow};
    for (size_t i = 0; find_inflow(p, reach, &i, &inflow); i++)
        if (i != reaches[reach].above && !lay_probes(p, i, reaches[i].length_m, above_m, 0))
            return false;
    return true;
}

/* The eye is that far over the highest probe, which may be up a fall. */
static bool plan_join(const planner *p, const tw_survey_site *site)
{
    tw_close_up *plan = p->plan;
    double scale = scale_of(p, site);
    plan->stride_m *= scale;
    plan->least_gap_m *= scale;
    if (!lay_probes(p, site->reach, site->along_m, scale * ABOVE_M, scale * PAST_M) ||
        (site->kind == TW_SITE_CONFLUENCE && !lay_tributaries(p, site->reach, scale * ABOVE_M)))
        return false;
    double highest_m = NAN;
    for (size_t i = 0; i < plan->probes.count; i++)
        highest_m = fmax(highest_m, plan->probes.items[i].height_m);
    plan->camera =
        (tw_camera){site->at, (isnan(highest_m) ? 0 : highest_m) + scale * OVERHEAD_M, 0, -90};
    return true;
}

/* ---- Banks ---------------------------------------------------------------------------------- */

/* Straight out from the bank, for as long as that is well within the water. */
static bool plan_bank(const planner *p, const tw_survey_site *site)
{
    tw_close_up *plan = p->plan;
    double highest_m = NAN;
    bool follows = false;
    for (int i = 0; i * STRIDE_M <= ABOVE_M; i++) {
        tw_vec at = tw_add(site->at, tw_scale(site->to_water, i * STRIDE_M));
        double inside_m = -tw_bank_at(p->courses->area, at.x, at.y);
        tw_survey_probe probe = {at, tw_known_surface_m(p->ground, at), 2 * inside_m, follows};
        follows = inside_m > OFFSHORE_M && !isnan(probe.height_m);
        if (follows && !TW_PUSH(p->job, &plan->probes, probe))
            return false;
        highest_m = fmax(highest_m, probe.height_m);
    }
    plan->camera = (tw_camera){site->at, (isnan(highest_m) ? 0 : highest_m) + OVERHEAD_M, 0, -90};
    return true;
}

/* ---- Falls ---------------------------------------------------------------------------------- */

/* `side` is 1 for the left bank, and -1 for the right. The eye is no lower than the foot. */
static tw_camera camera_below(const planner *p, const tw_fall_info *fall, double side, int lifts)
{
    tw_area_info info = tw_info_of(p->courses->area);
    tw_vec corner = tw_half_size_m(&info);
    tw_vec lip = {fall->lip[0], fall->lip[1]};
    tw_vec foot = {fall->foot[0], fall->foot[1]};
    tw_vec offset = {BELOW_M + BELOW_DROPS * fall->drop_m,
                     side * (ASIDE_M + ASIDE_DROPS * fall->drop_m)};
    tw_vec eye = tw_box_nearest((tw_box){tw_scale(corner, -1), corner},
                                tw_add(foot, tw_turn(offset, tw_unit(tw_sub(foot, lip)))));
    double eye_m = fmax(tw_known_surface_m(p->ground, eye), fall->foot[2]) + EYE_M +
                   lifts * LIFT_SHARE * offset.x;
    tw_vec aim = tw_lerp(foot, lip, AIM_SHARE);
    double aim_m = tw_mix(fall->foot[2], fall->lip[2], AIM_SHARE);
    return tw_camera_facing(eye, eye_m, (tw_vec3){aim.x, aim.y, aim_m});
}

static double share_seen(const planner *p, const tw_camera *camera)
{
    size_t count = p->plan->probes.count;
    int seen = 0;
    for (size_t i = 0; count > 0 && i < TRIAL_PROBES; i++)
        seen +=
            tw_close_up_sees(p->ground, camera, &p->plan->probes.items[i * count / TRIAL_PROBES]);
    return (double)seen / TRIAL_PROBES;
}

static bool plan_fall(const planner *p, const tw_survey_site *site)
{
    tw_fall_info fall = {.size = sizeof fall};
    tw_area_fall(p->courses->area, site->fall, &fall);
    p->plan->kind = TW_BELOW_FALL;
    if (!lay_probes(p, site->reach, site->along_m, fall.run_m, 0))
        return false;
    double best = -1;
    for (int lifts = 0; lifts <= MOST_LIFTS && best < FAIR_VIEW; lifts++) {
        for (int side = 1; side >= -1; side -= 2) {
            tw_camera camera = camera_below(p, &fall, side, lifts);
            double seen = share_seen(p, &camera);
            if (seen > best) {
                best = seen;
                p->plan->camera = camera;
            }
        }
    }
    return true;
}

bool tw_close_up_plan(tw_job *job, const tw_courses *courses, const tw_ground *ground,
                      const tw_survey_site *site, tw_close_up *plan)
{
    *plan = (tw_close_up){.stride_m = STRIDE_M, .least_gap_m = LEAST_GAP_M};
    planner p = {job, courses, ground, plan};
    if (site->kind == TW_SITE_BANK)
        return plan_bank(&p, site);
    return site->kind == TW_SITE_FALL ? plan_fall(&p, site) : plan_join(&p, site);
}

/* ---- Aslant --------------------------------------------------------------------------------- */

static tw_vec beside_course(const planner *p, size_t reach, double along_m, double leftward_m)
{
    tw_vec before = tw_course_at(p->courses, reach, along_m - leftward_m).at;
    tw_vec after = tw_course_at(p->courses, reach, along_m + leftward_m).at;
    /* Both the chord and so its left turn round if `leftward_m` is negative. */
    tw_vec aside = tw_scale(tw_left(tw_unit(tw_sub(after, before))), fabs(leftward_m));
    return tw_add(tw_course_at(p->courses, reach, along_m).at, aside);
}

/* The picture from overhead has checked that there is water. This checks that it is drawn, so it
 * probes only where the queries have some. A sheet's triangles run from its middle to its banks, so
 * it looks half across the river, where each spans many depths, and between their vertices. */
bool tw_close_up_plan_aslant(tw_job *job, const tw_courses *courses, const tw_ground *ground,
                             const tw_survey_site *site, tw_close_up *plan)
{
    double quarter_m = tw_course_at(courses, site->reach, site->along_m).width_m / 4;
    double height_m = tw_clamp(quarter_m, LOWEST_M, HIGHEST_M);
    double stride_m = ASLANT_STRIDE * height_m;
    *plan = (tw_close_up){
        .stride_m = stride_m, .least_gap_m = stride_m * LEAST_GAP_M / STRIDE_M, .kind = TW_ASLANT};
    planner p = {job, courses, ground, plan};
    for (int line = 0; line < 3; line++) {
        double leftward_m = quarter_m - line * tw_min(quarter_m, height_m / 3);
        bool follows = false;
        for (int i = 0; i < ASLANT_STRIDES; i++) {
            double along_m = site->along_m + FIRST_PROBE * height_m + i * stride_m;
            tw_vec at = beside_course(&p, site->reach, along_m, leftward_m);
            double inside_m = -tw_bank_at(courses->area, at.x, at.y);
            tw_survey_probe probe = {at, tw_known_surface_m(ground, at),
                                     2 * tw_min(inside_m, quarter_m), follows};
            follows = inside_m > OFFSHORE_M && probe.height_m > tw_height_at(ground, at.x, at.y);
            if (follows && !TW_PUSH(job, &plan->probes, probe))
                return false;
        }
    }
    tw_vec eye = beside_course(&p, site->reach, site->along_m - BEHIND * height_m,
                               quarter_m + ASIDE * height_m);
    tw_vec aim = beside_course(&p, site->reach, site->along_m, quarter_m);
    double aim_m = tw_surface_m(courses->area, ground, aim);
    double eye_m = tw_max(tw_surface_m(courses->area, ground, eye), aim_m) + height_m;
    plan->camera = tw_camera_facing(eye, eye_m, (tw_vec3){aim.x, aim.y, aim_m});
    return true;
}
