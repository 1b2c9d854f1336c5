/* Surveyed water from a raster mask. */
#pragma once

#include "io/raster/water_mask.h"
#include "sources/banks/surveyed.h"

/* Adds the water that a window of degrees holds, and the ground that the mask covers. The window is
 * that of a square of this side. */
bool tw_survey_trace_mask(tw_job *job, const tw_water_mask *mask, tw_box window, double side_m,
                          tw_surveyed *surveyed);
