/* The renderer's insides. */
#pragma once

#include "render/tiles/passes.h"
#include "render/view/world_view.h"
#include "render/water/boats.h"
#include "render/water/water.h"

struct tw_renderer {
    tw_drawing drawing;
    GLuint frame_uniforms; /* a buffer */
    tw_loader *loader;
    tw_tile_cache *cache;
    tw_shown_tiles tiles;
    tw_shown_water water;
    tw_shown_boats boats;
    tw_target mirror;
    tw_area_view alone; /* unused over a world */

    /* Of a world. */
    tw_world_view *world;
    tw_rolling_frame rolling;
    tw_surroundings around;
};

/* Draws what the water will reflect, and binds that as a texture. It leaves the framebuffer as it
 * was, but not the viewport or the frame's uniforms. */
bool tw_draw_mirror(tw_renderer *renderer);

/* Fills and binds the uniforms that every shader shares. */
void tw_upload_frame_uniforms(const tw_renderer *renderer);
