/* Checking, from rendered pictures, that water is unbroken wherever it joins other water. */
#pragma once

#include "view/camera.h"

typedef enum {
    TW_SITE_MOUTH,
    TW_SITE_CONFLUENCE,
    TW_SITE_LAKE_INFLOW,
    TW_SITE_LAKE_OUTFLOW,
} tw_site_kind;

extern const char *const TW_SITE_NAMES[];

typedef struct {
    tw_vec at; /* where it begins */
    double length_m;
} tw_dry_run;

typedef struct {
    tw_site_kind kind;
    int64_t reach_id;
    tw_vec at;
    double side_m;     /* of the ground in its picture */
    tw_vec overrun_to; /* for a mouth that found no sea, where the walk goes on to; else `at` */

    const char *picture; /* its name in the folder */
    double walked_m;
    TW_LIST(tw_dry_run) dry_runs;
} tw_site;

typedef TW_LIST(tw_site) tw_sites;

bool tw_survey_find_sites(tw_job *job, const tw_area *area, tw_sites *sites);

/* Photographs each site into the folder, and walks its centre lines. */
bool tw_survey_inspect(tw_job *job, const tw_area *area, const char *folder, tw_sites *sites);

size_t tw_survey_dry_runs(const tw_sites *sites);

/* Writes index.html and survey.json into the folder, and returns that JSON. */
const char *tw_survey_report(tw_job *job, const tw_area *area, const char *title,
                             const char *folder, const tw_sites *sites);
