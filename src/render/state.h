/* The renderer's insides. */
#pragma once

#include "render/tiles/passes.h"
#include "render/view/world_view.h"
#include "render/water/water.h"

struct tw_renderer {
    tw_drawing drawing;
    GLuint frame_uniforms; /* a buffer */
    tw_loader *loader;
    tw_tile_cache *cache;
    tw_shown_tiles tiles;
    tw_shown_water water;
    tw_area_view alone; /* unused over a world */

    /* Of a world. */
    tw_world_view *world;
    tw_rolling_frame rolling;
    tw_surroundings around;
};

/* Fills and binds the uniforms that every shader shares. */
void tw_upload_frame_uniforms(const tw_renderer *renderer);
