/* The heading of a table's column: a name, and perhaps a note in brackets, as in "x (km)". */
#pragma once

#include "io/text/csv.h"

typedef enum {
    TW_LONGITUDES,
    TW_LATITUDES,
    TW_EASTINGS,
    TW_NORTHINGS,
    TW_PEOPLE,
} tw_quantity;

/* `name` is in lower case. The note doesn't matter, nor do case, spaces, underscores or an "@". */
bool tw_heading_is(tw_slice heading, const char *name);

/* What the note says that the cells are to be multiplied by, to give degrees or metres east or
 * north, or people: 1 if there is no note, and NaN if any word of it isn't known. */
double tw_heading_factor(tw_slice heading, tw_quantity quantity);

/* Whether the note says that this is the minutes or seconds of an angle. */
bool tw_heading_is_part_of_angle(tw_slice heading);
