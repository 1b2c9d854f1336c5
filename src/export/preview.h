#pragma once

#include "io/raster/picture.h"
#include "runtime/geo/vec.h"

/* A plain map of land, rivers and sea, north up. */
bool tw_draw_map(tw_job *job, const tw_area *area, uint32_t longer_side, tw_picture *map);

/* The water at a point, or just across the nearest bank from it. */
tw_water tw_water_near(const tw_area *area, tw_vec at, double texel_m);
