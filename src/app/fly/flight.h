/* The craft: how it answers its controls, and where it may land. */
#pragma once

#include "render/render.h"

#define TW_LANDED_M 2.0
#define TW_EYE_M 1.7 /* on foot */
#define TW_CEILING_M 100e3

/* Sticks run from -1 to 1. */
typedef struct {
    double forward, rightward, upward;
    double turn, tilt;         /* rightward and upward */
    double turn_deg, tilt_deg; /* at once, as a mouse does */
    double climb;              /* at once, as a wheel does: the logarithm of the change in height */
    bool fast;
} tw_controls;

typedef enum {
    TW_FLYING,
    TW_LANDING,
    TW_LANDED,
    TW_WALKING,
} tw_flight_state;

typedef struct {
    const tw_area *area;     /* in a world, the one beneath; NULL until that is loaded */
    const tw_world *world;   /* or NULL. If there is one, the camera is in degrees: see globe.h */
    const tw_ground *ground; /* that area's; NULL if it is flat */
    tw_camera camera;
    tw_vec3 velocity; /* in heights a second, so that speed scales with height */
    tw_flight_state state;
    tw_kind refused; /* what the last landing was refused over; TW_LAND if it wasn't */
} tw_flight;

/* Begins to descend, unless the craft would touch water. */
bool tw_flight_land(tw_flight *flight);

/* Over the ground or water beneath. */
double tw_flight_height_m(const tw_flight *flight);

/* Stands on the ground beneath, or takes to the air again. */
void tw_flight_toggle_walking(tw_flight *flight);

/* Moves the craft on by that long. */
void tw_flight_step(tw_flight *flight, const tw_controls *controls, double seconds);
