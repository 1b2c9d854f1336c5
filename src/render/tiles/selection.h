/* Choosing the tiles for one picture. */
#pragma once

#include "render/tiles/tile_cache.h"

/* An area, as the eye sees it. */
typedef struct {
    const tw_area_view *view;
    tw_lens lens; /* in its frame */
    tw_vec turn;  /* from its frame to the one that the picture is drawn in */
} tw_sighting;

/* A square of the picture, and what it is drawn from: its own tile, or until that is built, part
 * of a larger one. */
typedef struct {
    tw_tile_key key;
    tw_box box;
    const tw_sighting *sighting;
    const tw_tile *source;
} tw_shown_tile;

typedef TW_LIST(tw_shown_tile) tw_shown_tiles;

typedef struct {
    const tw_sighting *sightings; /* nearest first */
    size_t sighting_count;
    double range_m;
    double coarseness; /* the most pixels of the screen that a tile's pixel may cover */
    tw_vec3 sun;
    bool wait; /* for every tile; otherwise they arrive over the next frames */
} tw_selection;

/* Lists the tiles of flat land, nearest first, less any of an area that has none built yet. */
bool tw_select_flat_tiles(tw_job *job, tw_tile_cache *cache, const tw_selection *selection,
                          tw_shown_tiles *tiles);

/* The same for terrain, which is one sighting. Each tile is its own source, and `coarseness` is
 * the most pixels that a cell of its mesh may cover. */
bool tw_select_terrain_tiles(tw_job *job, tw_tile_cache *cache, const tw_selection *selection,
                             tw_shown_tiles *tiles);

/* A tile in sight is split when the eye is within this many of its sides. */
double tw_split_sides(double coarseness, const tw_lens *lens);
