/* Surveyed water from a raster mask. */
#pragma once

#include "io/raster/water_mask.h"
#include "sources/banks/surveyed.h"

/* Adds the water that a window of degrees holds, and the ground that the mask covers. Cells are no
 * larger than `coarsest_m`, unless the mask's own are. */
bool tw_survey_trace_mask(tw_job *job, const tw_water_mask *mask, tw_box window, double coarsest_m,
                          tw_surveyed *surveyed);
