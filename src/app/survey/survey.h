/* Checking, from rendered pictures, that water is unbroken wherever it joins other water. */
#pragma once

#include "app/survey/course.h"
#include "io/raster/picture.h"
#include "render/render.h"

typedef enum {
    TW_SITE_MOUTH,
    TW_SITE_CONFLUENCE,
    TW_SITE_LAKE_INFLOW,
    TW_SITE_LAKE_OUTFLOW,
    TW_SITE_FALL, /* only on land with heights */
    TW_SITE_BANK, /* of a surveyed river */
    TW_SITE_KINDS,
} tw_site_kind;

extern const char *const TW_SITE_NAMES[];

typedef struct {
    tw_vec at, degrees; /* where it begins */
    double length_m;
    bool is_aslant; /* it was found in the site's second picture */
} tw_dry_run;

/* One picture of a site, and how much water was looked for in it. */
typedef struct {
    const char *picture; /* its name in the folder; NULL if none was taken */
    tw_camera camera;
    double walked_m;
    double unseen_m; /* hidden by the ground, out of the picture, or too far off to judge */
} tw_survey_look;

typedef struct {
    tw_site_kind kind;
    int64_t reach_id;
    size_t reach, fall;       /* indices */
    double along_m;           /* from the reach's head */
    tw_vec at, degrees;       /* the second are NaN off the Earth */
    const tw_cell_info *cell; /* whose area found it, in a world; otherwise NULL */
    bool on_terrain;
    tw_vec to_water; /* from a bank, as a unit vector */

    /* On flat land: */
    double side_m;     /* of the land in its picture */
    tw_vec overrun_to; /* for a mouth that found no sea, where the walk goes on to; else `at` */

    tw_survey_look look; /* from overhead, or of a fall from below */
    tw_survey_look
        aslant; /* on terrain, but for falls and banks: from low over the water upstream */
    TW_LIST(tw_dry_run) dry_runs;
} tw_survey_site;

typedef TW_LIST(tw_survey_site) tw_sites;

/* Lists the sites: shores reach by reach, then falls, confluences and surveyed banks. */
bool tw_survey_find_sites(tw_job *job, const tw_area *area, tw_sites *sites);

typedef struct {
    size_t found[TW_SITE_KINDS], surveyed[TW_SITE_KINDS];
} tw_site_counts;

/* False for a kind that a tally leaves out: banks, where none was surveyed. */
static inline bool tw_is_tallied(const tw_site_counts *tally, tw_site_kind kind)
{
    return kind != TW_SITE_BANK || tally->found[kind] > 0;
}

/* Keeps up to `most` sites of each kind, spread evenly among the rest. */
bool tw_survey_sample(tw_job *job, size_t most, tw_sites *sites, tw_site_counts *tally);

/* Photographs each site into the folder, and walks its centre lines. */
bool tw_survey_inspect(tw_job *job, const tw_area *area, const char *folder, tw_sites *sites);

/* The same for a world, in which each area answers for its own cell. A site's `cell` says which. */
bool tw_survey_find_world_sites(tw_job *job, tw_world *world, tw_sites *sites);
bool tw_survey_inspect_world(tw_job *job, tw_world *world, const char *folder, tw_sites *sites);

/* A white dot for a point that was read, or a red blot for one that was dry. */
void tw_survey_mark(const tw_picture *color, tw_vec pixel, bool dry);

/* How many there are in all. */
size_t tw_survey_dry_runs(const tw_sites *sites);

/* Fails if the folder has an index.html or a survey.json that isn't a survey's. */
bool tw_survey_check_folder(tw_job *job, const char *folder);

/* Writes index.html and survey.json into the folder, and returns that JSON. `tally` is NULL for a
 * whole survey of flat land. */
const char *tw_survey_report(tw_job *job, const char *credits, const char *title,
                             const char *folder, const tw_sites *sites,
                             const tw_site_counts *tally);
