/* Choosing the tiles for one picture. */
#pragma once

#include "render/tiles/tile_cache.h"

typedef struct {
    const tw_tile *tile;
    const tw_sighting *sighting;
    unsigned quarters; /* a bit for each to draw: all, unless it stands in for some not yet built */
} tw_shown_tile;

typedef TW_LIST(tw_shown_tile) tw_shown_tiles;

/* Lists the tiles of each area in sight, about nearest first, and asks for those that are missing.
 * A shot that waits has them all; otherwise they arrive over the next frames. */
bool tw_select_tiles(const tw_drawing *d, tw_tile_cache *cache, tw_shown_tiles *tiles);
