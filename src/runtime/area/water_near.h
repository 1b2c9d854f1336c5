/* What water looks like from its bank, for those who paint it. */
#pragma once

#include "runtime/geo/vec.h"

/* The water at a point, or just across the nearest bank from it. */
static inline tw_water tw_water_near(const tw_area *area, tw_vec at, double texel_m)
{
    tw_water water = {.size = sizeof water};
    /* The field rounds corners off, and a thin river is easily overshot, so it may take a few hops.
     */
    for (int hop = 0; hop < 3 && tw_water_at(area, at.x, at.y, &water) == TW_LAND; hop++) {
        double inward_m = tw_min(texel_m, water.reach >= 0 ? water.width_m : texel_m) / 4;
        at = tw_add(at, tw_scale((tw_vec){water.bank_x, water.bank_y}, water.bank_m + inward_m));
    }
    return water;
}
