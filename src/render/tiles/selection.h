/* Choosing the patches for one picture. */
#pragma once

#include "render/tiles/tile_cache.h"

/* A sheet, as the eye sees it. */
typedef struct {
    const tw_area_view *sheet;
    tw_lens lens; /* in its frame */
    tw_vec turn;  /* from its frame to the one that the picture is drawn in */
} tw_sighting;

/* A square of the picture, and what it is drawn from: its own patch, or until that is built, part
 * of a larger one. */
typedef struct {
    tw_tile_key key;
    tw_box box;
    const tw_sighting *sighting;
    const tw_flat_tile_on_gpu *source;
} tw_shown_tile;

typedef TW_LIST(tw_shown_tile) tw_shown_tiles;

typedef struct {
    const tw_sighting *sightings; /* nearest first */
    size_t sighting_count;
    double range_m;
    double coarseness; /* the most pixels of the screen that a patch's pixel may cover */
    tw_vec3 sun;
    bool wait; /* for every patch; otherwise they arrive over the next frames */
} tw_selection;

/* Lists the squares nearest first, less any whose sheet has no patch yet. */
bool tw_select_shown_tiles(tw_job *job, tw_tile_cache *cache, const tw_selection *selection,
                           tw_shown_tiles *squares);

/* The same for a country, which is one sighting. Each square is its own source, and `coarseness` is
 * the most pixels that a cell of its mesh may cover. */
bool tw_select_tiles(tw_job *job, tw_tile_cache *cache, const tw_selection *selection,
                     tw_shown_tiles *squares);

/* A tile in sight is split when the eye is within this many of its sides. */
double tw_split_sides(double coarseness, const tw_lens *lens);
