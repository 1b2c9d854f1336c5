/* One site of an area with heights: where its water is probed, where the eye stands, and what the
 * picture says of each probe. */
#pragma once

#include "app/survey/survey.h"

typedef struct {
    tw_vec at;
    double height_m; /* of the water; or where the carving has none, of the ground */
    double width_m;
    bool follows; /* a stride on from the one before */
} tw_survey_probe;

typedef enum {
    TW_OVERHEAD,
    TW_BELOW_FALL,
    TW_ASLANT,
} tw_close_up_kind;

typedef struct {
    TW_LIST(tw_survey_probe) probes;
    double stride_m;
    double least_gap_m; /* that fails */
    tw_camera camera;
    tw_close_up_kind kind;
} tw_close_up;

/* Lays a site's probes, which the job owns, and places its eye. */
bool tw_close_up_plan(tw_job *job, const tw_courses *courses, const tw_ground *ground,
                      const tw_survey_site *site, tw_close_up *plan);

/* The same for its second picture. */
bool tw_close_up_plan_aslant(tw_job *job, const tw_courses *courses, const tw_ground *ground,
                             const tw_survey_site *site, tw_close_up *plan);

/* False if the ground hides the probe from that camera, or it is out of a square picture. */
bool tw_close_up_sees(const tw_ground *ground, const tw_camera *camera,
                      const tw_survey_probe *probe);

/* Fills in the site's findings from `water`, and marks them on `color`. */
bool tw_close_up_judge(tw_job *job, const tw_ground *ground, const tw_close_up *plan,
                       const tw_picture *water, const tw_picture *color, tw_survey_site *site);
