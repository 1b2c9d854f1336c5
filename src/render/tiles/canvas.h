/* Anti-aliased shapes on a square picture. Its alpha is sunlight: 255 lit, and less in shadow. */
#pragma once

#include "runtime/geo/vec.h"

enum {
    TW_CANVAS_SIDE = 256,
    TW_MAX_CORNERS = 6,
};

/* Positions are in pixels, and whole numbers are the middles of pixels. */
typedef struct {
    uint8_t pixels[TW_CANVAS_SIDE][TW_CANVAS_SIDE][4];
} tw_canvas;

/* Each channel moves towards its value by its weight. Both run from 0 to 1. */
typedef struct {
    float value[4], weight[4];
} tw_paint;

/* The corners are convex and anticlockwise. */
void tw_canvas_polygon(tw_canvas *canvas, const tw_vec *corners, int count, const tw_paint *paint);

/* The colour is brighter towards `light` and darker away from it, by that share at the rim. */
void tw_canvas_disc(tw_canvas *canvas, tw_vec center, double radius, tw_vec light,
                    const tw_paint *paint);
