/* The patches that are on the GPU, and a thread that builds those that are wanted. */
#pragma once

#include "gpu/gl.h"
#include "render/tiles/flat_tile.h"
#include "render/tiles/terrain_tile.h"

/* Level 0 is the one patch that holds the sheet's whole area. */
typedef struct {
    const tw_area_view *sheet;
    uint32_t level, column, row;
} tw_tile_key;

typedef struct {
    tw_tile_key key;
    tw_box box;
    GLuint ground, bank, samples; /* textures */
    uint32_t water_side;
    uint64_t wet_cells;
    GLuint vertex_array, buffers[2];
    tw_things things; /* as in tw_models */
    tw_indices ends;
    tw_terrain_tile_on_gpu tile; /* in place of all those, in a country */
} tw_flat_tile_on_gpu;

typedef struct tw_tile_cache tw_tile_cache;

/* Call everything from the thread that has the OpenGL context. The job owns the cache's struct. */
tw_tile_cache *tw_tile_cache_open(tw_job *job);
void tw_tile_cache_close(tw_tile_cache *cache);

tw_box tw_tile_box(tw_tile_key key);

/* Between frames, drops a sheet's patches. False if one is being built, and so still needs it. */
bool tw_tile_cache_forget(tw_tile_cache *cache, const tw_area_view *sheet);

/* A frame is: begin, want patches, update, find them. Patches that were shaded by another sun are
 * built again, and serve until then. */
void tw_tile_cache_begin(tw_tile_cache *cache, tw_vec3 sun);

/* Lower ranks are built first. */
void tw_tile_cache_want(tw_tile_cache *cache, tw_tile_key key, double rank);

/* Uploads what has been built. With `wait`, it first builds all that is wanted, on every core. */
bool tw_tile_cache_update(tw_tile_cache *cache, bool wait);

/* True if there is no room to want another. */
bool tw_tile_cache_is_full(const tw_tile_cache *cache);

/* NULL if it isn't there yet. The pointer lasts until the next frame begins. */
const tw_flat_tile_on_gpu *tw_tile_cache_find(tw_tile_cache *cache, tw_tile_key key);
