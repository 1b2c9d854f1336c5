/* Slope is constant over each square of a lattice that is fixed to the frame, so a shape can be
 * proved level by the squares that it touches. */
#pragma once

#include "runtime/place/dry.h"

/* From a caller's two fields. False if they make no sense; a `ground` of NULL is then no limit. */
bool tw_slope_limit_read(const tw_area *area, const tw_ground *ground, double max_slope,
                         tw_slope_limit *limit);

/* True if a square is too steep, or has no data, and the circle round it meets the shape. */
bool tw_shape_is_steep(const tw_slope_limit *limit, const tw_shape *shape);

/* True if every square that the box meets is. */
bool tw_box_is_all_steep(const tw_slope_limit *limit, tw_box box);
