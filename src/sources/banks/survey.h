/* The files of surveyed water, from which each area reads its own. */
#pragma once

#include "io/file/input.h"
#include "sources/banks/surveyed.h"

/* Any number of threads may read from it. */
typedef struct {
    tw_strings files; /* of polygons */
} tw_survey;

/* Whether it has any file. */
static inline bool tw_survey_is_given(const tw_survey *survey)
{
    return survey->files.count > 0;
}

/* Reads the water that meets a window of degrees, and adds the files' credits. */
bool tw_survey_read(tw_job *job, const tw_inputs *inputs, const tw_survey *survey, tw_box window,
                    tw_surveyed *surveyed, tw_strings *credits);
