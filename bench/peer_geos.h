/* An area's water as a polygon, asked by GEOS's quickest route. */
#pragma once

#include "runtime/area/area.h"

typedef struct geos_water geos_water;

geos_water *geos_water_of(const tw_area *area);
geos_water *geos_water_in_degrees(const geos_water *metres, const tw_area *area);
void geos_water_free(geos_water *water);

/* Returns the milliseconds spent on asking alone. */
double geos_water_ask(const geos_water *water, const double *x, const double *y, size_t count,
                      bool *is_water);
