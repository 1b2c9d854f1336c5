/* The water on hills that belongs to no tile: the sheets of the rivers near the eye, and the falls.
 * A sheet is opaque, and paints its own bed, so nothing is blended twice where two overlap. */
#pragma once

#include "render/draw/drawing.h"
#include "render/water/falls.h"
#include "render/water/sheets.h"

/* Of the nearest area. Zero has nothing loaded. */
typedef struct {
    tw_loaded_sheets rivers;
    tw_shown_falls falls;
    tw_box cell; /* tells a world's areas apart */
} tw_shown_water;

/* Loads what the shot needs: all of it if the shot waits, and otherwise a little each frame. */
bool tw_shown_water_update(const tw_drawing *d, tw_shown_water *water);
void tw_shown_water_close(tw_shown_water *water);

/* Blends the rivers and their falls over the ground and the sky. */
void tw_draw_rivers(tw_drawing *d, const tw_shown_water *water);
