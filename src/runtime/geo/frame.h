/* An area's frame: a transverse Mercator projection of WGS 84, at true scale through its centre.
 * Degrees travel as a tw_vec with longitude in x. */
#pragma once

#include "runtime/geo/vec.h"

typedef struct {
    tw_vec center;
    double center_northing_m; /* from the equator */
} tw_frame;

/* The frame whose origin is at these degrees. */
tw_frame tw_frame_at(tw_vec center);

/* NaN for a latitude past a pole, and for the far side of the Earth. */
tw_vec tw_frame_project(const tw_frame *frame, tw_vec degrees);

/* The longitude stays within 180 of the centre's, so it may lie beyond +-180. */
tw_vec tw_frame_unproject(const tw_frame *frame, tw_vec metres);

/* The degrees that hold a square around the centre. False if that square nears a pole. */
bool tw_frame_window(const tw_frame *frame, double half_side_m, tw_box *window);

/* The same meridian, named within 180 degrees of `near`. */
static inline double tw_longitude_near(double longitude, double near)
{
    return fabs(longitude - near) <= 180 ? longitude
                                         : longitude - 360 * round((longitude - near) / 360);
}

/* Metres in one degree east and one degree north. */
tw_vec tw_metres_per_degree(double latitude);

/* Metres between two positions that are at most some tens of kilometres apart. */
double tw_earth_distance(tw_vec a, tw_vec b);
