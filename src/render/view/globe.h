/* Over a world no one frame will do, so the camera's place is in degrees and its heading is from
 * true north. These pass between that and flat frames. */
#pragma once

#include "render/view/camera.h"

/* The heading of true north in an area's frame, at a place in degrees. */
double tw_north_in_area(const tw_area *area, tw_vec place);

/* A camera in an area's frame as one in degrees, and back. */
tw_camera tw_camera_on_globe(const tw_area *area, tw_camera in_area);
tw_camera tw_camera_in_area(const tw_area *area, tw_camera on_globe);

/* The place some metres east and north of another. */
tw_vec tw_place_moved(tw_vec place, tw_vec by_m);

/* A flat frame that is rolled along under the eye, as paper would be. Clouds and ripples
 * are laid out in it, so they have no seam at a border and never jump. Zero is one not yet begun.
 */
typedef struct {
    bool begun;
    tw_vec place;     /* the eye's, in degrees */
    tw_vec at;        /* the same in this frame */
    double north_deg; /* the heading of true north in this frame, there */
} tw_rolling_frame;

/* Rolls it on to the camera's place, and returns the camera in it. */
tw_camera tw_roll_to(tw_rolling_frame *frame, tw_camera on_globe);

/* For tw_turn: adds this many degrees to a vector's heading. */
tw_vec tw_clockwise(double degrees);
