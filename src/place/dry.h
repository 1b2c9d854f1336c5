/* Proving that a shape is dry, without trusting any finite set of samples to find the water. */
#pragma once

#include "area/area.h"

/* A polygon (or one point), turned, moved to `at` and grown by `radius_m`. */
typedef struct {
    const double *outline; /* x, y pairs */
    size_t count;
    tw_vec at, turn;
    double radius_m; /* a negative one shrinks it */
} tw_shape;

/* A caller's footprint, as a shape that may point into this struct: don't copy it. */
typedef struct {
    tw_shape shape;
    double margin_m;
    double rectangle[8];
} tw_plan;

/* False for a footprint that makes no sense. */
bool tw_plan_read(const tw_footprint *footprint, tw_plan *plan);

/* Empty if any part of the shape isn't finite. */
tw_box tw_shape_box(const tw_shape *shape);

/* False too if it is partly outside the area. */
bool tw_shape_is_dry(const tw_area *area, const tw_shape *shape, double margin_m);

/* True if its part in `box`, which is in the area, comes within the margin, or all but does. */
bool tw_shape_is_wet_in(const tw_area *area, const tw_shape *shape, double margin_m, tw_box box);
