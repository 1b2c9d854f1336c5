/* Smooth outlines of the parts of a grid of values that are above zero. */
#pragma once

#include "runtime/geo/rings.h"

/* Appends rings of tag 0, in which whole numbers are the grid's nodes. No value on the grid's
 * border may be above zero. Rings round less than `least_area` are left out. */
bool tw_contour_trace(tw_job *job, const float *values, int columns, int rows, double least_area,
                      tw_rings *rings);

/* Two rounds of Chaikin's corner cutting, on a closed line whose first point isn't repeated. */
bool tw_line_round_corners(tw_job *job, tw_line *line);
