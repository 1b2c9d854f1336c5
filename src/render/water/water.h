/* The water on terrain that belongs to no tile: the rivers' sheets, the falls, and the sea past the
 * area's edge. Water is opaque, and paints its own bed where it is shallow, so nothing is blended
 * twice where sheets overlap. */
#pragma once

#include "render/draw/drawing.h"
#include "render/water/falls.h"
#include "render/water/sheets.h"

/* Zero has nothing loaded. */
typedef struct {
    tw_loaded_sheets rivers;
    tw_shown_falls falls;
    tw_mesh_on_gpu ocean;
} tw_shown_water;

/* Loads what the shot needs: all of it if the shot waits, and otherwise a little each frame. */
bool tw_shown_water_update(const tw_drawing *d, tw_shown_water *water);
void tw_shown_water_close(tw_shown_water *water);

/* Draws the sea on to the horizon, if it surrounds the area. */
void tw_draw_ocean(tw_drawing *d, tw_shown_water *water);

/* Blends the rivers and their falls over the ground and the sky. */
void tw_draw_rivers(tw_drawing *d, const tw_shown_water *water);
