/* Where the eye is, and what it sees. Drawing is done relative to the eye, with z up, so floats
 * are as exact in a corner of the area as in its middle. */
#pragma once

#include "runtime/geo/vec.h"

/* The mean radius. Land at a distance d lies d^2 / 2R below the level of that under the eye. */
#define TW_EARTH_RADIUS_M 6371e3

/* The tangent of half the usual vertical field of view, which is 53 degrees. */
#define TW_HALF_VIEW 0.5

typedef struct {
    tw_vec at;
    double altitude_m;  /* on an area with heights, in their datum and not above the ground */
    double heading_deg; /* clockwise from north */
    double pitch_deg;   /* negative looks down */
} tw_camera;

typedef struct {
    double x, y, z;
} tw_vec3;

/* True if they are exactly equal. */
static inline bool tw_is_same_way(tw_vec3 a, tw_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* A camera, worked out for one size of picture. */
typedef struct {
    tw_camera camera;
    uint32_t width, height;
    tw_vec3 forward, right, up;
    double half_width, half_height; /* tangents, as TW_HALF_VIEW is */
    double pixel_angle;             /* metres a pixel, for each metre of distance */
} tw_lens;

/* Both sizes are at least 1. */
tw_lens tw_lens_of(const tw_camera *camera, uint32_t width, uint32_t height);

/* Gives a lens another vertical field of view, which is over 0 and under 180 degrees. */
void tw_lens_zoom(tw_lens *lens, double fov_deg);

/* Turns it about its line of sight, so that its right side goes down. */
void tw_lens_roll(tw_lens *lens, double roll_deg);

/* The unit level vector along a heading, and back. */
tw_vec tw_heading_vector(double heading_deg);
double tw_heading_of(tw_vec direction);

/* The camera at a place and height that looks at the target. */
tw_camera tw_camera_facing(tw_vec at, double height_m, tw_vec3 target);

/* Where a point falls, in pixels from the top left corner; NaN if it is behind the eye. */
tw_vec tw_lens_project(const tw_lens *lens, tw_vec at, double height_m);

/* How far off the horizon is, from that high. */
double tw_horizon_m(double height_m);

/* False if nothing of the box, between those heights, can be in the picture. */
bool tw_lens_sees(const tw_lens *lens, tw_box box, double low_m, double high_m);

/* From the eye to the nearest of the box, between those heights. */
double tw_lens_distance_m(const tw_lens *lens, tw_box box, double low_m, double high_m);
