/* Proving that a shape is dry, without trusting any finite set of samples to find the water. */
#pragma once

#include "area/area.h"

/* The bilinear field changes by at most one metre a metre along each axis, plus its rounding. */
#define TW_FIELD_SLOPE 1.42

/* A polygon (or one point), turned, moved to `at` and grown by `radius_m`. */
typedef struct {
    const double *outline; /* x, y pairs */
    size_t count;
    tw_vec at, turn;
    double radius_m;
} tw_shape;

bool tw_shape_is_dry(const tw_area *area, const tw_shape *shape, double margin_m);

/* The least that tw_bank_at can be within `radius_m` of a point where it is `bank_m`. The texel
 * allows for the step between a tile that answers from the field and one that answers exactly. */
static inline double tw_least_bank_m(const tw_area *area, double bank_m, double radius_m)
{
    return bank_m - TW_FIELD_SLOPE * radius_m - area->header.grid.texel_m;
}
