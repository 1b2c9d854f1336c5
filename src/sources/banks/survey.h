/* The files of surveyed water, opened once. Each area then reads its own from them. */
#pragma once

#include "io/osm/coast.h"
#include "io/raster/water_mask.h"
#include "runtime/geo/frame.h"
#include "sources/banks/surveyed.h"

typedef struct {
    const char *path; /* as it was given, which may be a folder or a zip */
    tw_osm_extract extract;
    tw_osm_coast coast;
} tw_survey_extract;

/* Any number of threads may read from it. */
typedef struct {
    const char *source;       /* the first file, for messages; NULL if there are none */
    tw_strings polygon_files; /* the extracts among them */
    tw_strings mask_files;
    tw_water_mask mask; /* all of those as one */
    TW_LIST(tw_survey_extract) extracts;
} tw_survey;

/* The paths of `water` are polygons or masks. Of an extract, the roads and buildings far from the
 * window of degrees are left out. */
bool tw_survey_open(tw_job *job, const tw_inputs *inputs, tw_path_list water, tw_path_list osm,
                    tw_box window, tw_survey *survey);

/* Whether it has any file. */
static inline bool tw_survey_is_given(const tw_survey *survey)
{
    return survey->source != NULL;
}

/* The extract that was opened by this path, for a tw_feature_query; NULL if none was. */
const tw_osm_extract *tw_survey_find_extract(const tw_survey *survey, const char *path);

/* What one area asks of a survey. */
typedef struct {
    tw_box window; /* of degrees */
    const tw_frame *frame;
    double side_m;    /* masks are costly, so they are traced only near the area */
    bool wants_coast; /* false if the caller has named another, or none */
} tw_survey_need;

/* Reads the area's water, and adds the files' credits. */
bool tw_survey_read(tw_job *job, const tw_inputs *inputs, const tw_survey *survey,
                    const tw_survey_need *need, tw_surveyed *surveyed, tw_strings *credits);
