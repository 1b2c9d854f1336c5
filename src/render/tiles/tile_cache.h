/* The tiles that are on the GPU, and building those that are wanted in the background. */
#pragma once

#include "render/tiles/tile.h"
#include "render/view/loader.h"

/* Level 0 is the one tile that holds all that is drawn of the area. */
typedef struct {
    const tw_area_view *view;
    uint32_t level, column, row;
} tw_tile_key;

typedef struct tw_tile_cache tw_tile_cache;

/* Call everything from the thread that has the OpenGL context. The job owns the cache's struct. */
tw_tile_cache *tw_tile_cache_open(tw_job *job, tw_loader *loader,
                                  const tw_quality_settings *quality);

/* Stop the loader first. NULL is allowed. */
void tw_tile_cache_close(tw_tile_cache *cache);

/* The square that it covers. */
tw_box tw_tile_box(tw_tile_key key);

/* `k` is in the order of tw_box_corner. */
static inline tw_tile_key tw_tile_quarter(tw_tile_key key, uint32_t k)
{
    return (tw_tile_key){key.view, key.level + 1, 2 * key.column + (k & 1), 2 * key.row + (k >> 1)};
}

/* A tw_area_view_release: drops an area's tiles. False if one is being built, and so needs it. */
bool tw_tile_cache_forget(void *context, const tw_area_view *view);

/* A frame is: begin, want tiles, update, find them. The loader's lock is held from
 * the first to the update. Tiles that were shaded by another sun are
 * built again, and serve until then. */
void tw_tile_cache_begin(tw_tile_cache *cache, tw_vec3 sun);

/* Lower ranks are built first. */
void tw_tile_cache_want(tw_tile_cache *cache, tw_tile_key key, double rank);

/* Uploads what has been built. With `wait`, it first builds all that is wanted, on every core. */
bool tw_tile_cache_update(tw_tile_cache *cache, bool wait);

/* NULL if it isn't there yet. The pointer lasts until the next frame begins. */
const tw_tile *tw_tile_cache_find(tw_tile_cache *cache, tw_tile_key key);
