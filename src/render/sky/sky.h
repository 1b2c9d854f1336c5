/* The sun, the sky and the clouds. */
#pragma once

#include "render/draw/drawing.h"

/* The cloud map repeats at this distance. */
#define TW_CLOUD_PERIOD_M 56e3

/* The unit vector towards the sun, in a frame where true north has that heading. */
tw_vec3 tw_sun_of(const tw_style *style, double north_deg);

/* Where the shadow of a point that high falls, from its foot. */
tw_vec tw_shadow_offset(tw_vec3 sun, double height_m);

/* In the camera's datum. Over terrain, the clouds clear its summits. */
double tw_cloud_base_m(const tw_drawing *d);

/* Where the eye is in the cloud map, which the wind carries along, in its periods. */
tw_vec tw_eye_in_clouds(const tw_drawing *d);

/* Fills every pixel that nothing has been drawn on. */
void tw_draw_sky(tw_drawing *d);

/* Blends the clouds over the finished picture, if the style has any. */
void tw_draw_clouds(tw_drawing *d);
