/* Positions as people type them. */
#pragma once

#include "io/text/csv.h"
#include "runtime/geo/vec.h"

typedef enum {
    TW_LONGITUDE,
    TW_LATITUDE,
} tw_coordinate;

/* "13.75", "13.75N", "S 13.75" or "13.75°". It must be in range, and any letter must suit the axis.
 */
bool tw_parse_degrees(tw_slice text, tw_coordinate axis, double *degrees);

/* The same, of any size. `hemisphere` is 1 or -1 for a letter, and 0 for none; `number` is as
 * written. */
bool tw_parse_angle(tw_slice text, tw_coordinate axis, double *number, int *hemisphere);

/* A latitude is from -90 to 90, and a longitude from -180 to 360. */
bool tw_is_in_range(double degrees, tw_coordinate axis);

/* "LAT,LON", or the other way round if letters say so. The longitude is returned in x. */
bool tw_parse_position(const char *text, tw_vec *degrees);

/* Two plain numbers with `separator` between them. */
bool tw_parse_pair(const char *text, char separator, tw_vec *pair);
