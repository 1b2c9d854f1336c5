/* Proving that a shape is dry, without trusting any finite set of samples to find the water. */
#pragma once

#include "runtime/area/area.h"

/* A polygon (or one point), turned, moved to `at` and grown by `radius_m`. */
typedef struct {
    const double *outline; /* x, y pairs */
    size_t count;
    tw_vec at, turn;
    double radius_m; /* a negative one shrinks it */
} tw_shape;

typedef struct {
    const tw_ground *ground; /* NULL if there is no limit */
    double max_slope;
} tw_slope_limit;

/* A caller's footprint, as a shape that may point into this struct: don't copy it. */
typedef struct {
    tw_shape shape;
    double margin_m;
    tw_slope_limit slope;
    double rectangle[8];
} tw_plan;

/* False for a footprint that makes no sense. */
bool tw_plan_read(const tw_area *area, const tw_footprint *footprint, tw_plan *plan);

/* True if the plan's shape, were it at `at`, would be dry and level enough. */
bool tw_plan_fits(const tw_area *area, const tw_plan *plan, tw_vec at);

/* Negative inside, which is wherever the outline winds round. */
double tw_shape_distance(const tw_shape *shape, tw_vec p);

/* From the shape to a segment. If it is negative, they meet, and no shorter move parts them. */
double tw_shape_gap_m(const tw_shape *shape, tw_vec from, tw_vec to);

/* Turned and moved. */
tw_vec tw_shape_corner(const tw_shape *shape, size_t index);

/* Empty if any part of the shape isn't finite. */
tw_box tw_shape_box(const tw_shape *shape);

/* False too if it is partly outside the area. */
bool tw_shape_is_dry(const tw_area *area, const tw_shape *shape, double margin_m);

/* True only if some of it is within the margin, and still would be after any move of up to
 * `play_m`. With no play, false only if it is dry. */
bool tw_shape_stays_wet(const tw_area *area, const tw_shape *shape, double margin_m, double play_m);

/* As tw_line_crossings, along a unit vector, in the area or out of it. */
size_t tw_crossings_along(const tw_area *area, tw_vec from, tw_vec direction, double length_m,
                          double margin_m, double *enter_m, double *leave_m, size_t capacity);
