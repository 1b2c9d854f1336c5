/* A tile of terrain: a square of carved ground, the lakes and sea on it, and what
 * grows there. It is worked out on the CPU, on any thread. */
#pragma once

#include "render/models/sprites.h"
#include "render/view/terrain_view.h"

enum {
    TW_TERRAIN_TILE_CELLS = 32,
    TW_TERRAIN_TILE_MAP_SIDE =
        2 * TW_TERRAIN_TILE_CELLS + 1, /* its outer texels are on the tile's edges */
    TW_SPRITE_LAYERS = 5,
};

/* The normal's east and north are in 127ths from 128. */
typedef struct {
    uint8_t normal_x, normal_y, sunshine, forest;
} tw_terrain_tile_texel;

typedef struct {
    double low_m, high_m;
} tw_height_range;

typedef struct {
    tw_box box;
    tw_mesh *ground, *still_water;
    tw_mesh drawn_ground, drawn_water; /* those, thinned; and the first with ridges */
    /* By vertex of the ground: the way to the middle of the nearest water, its half width, and the
     * distance to its bank. The way is straight across a creek, where the distance has a crease. */
    tw_vertex_extra *field;
    float heights[TW_TERRAIN_TILE_CELLS + 1]
                 [TW_TERRAIN_TILE_CELLS + 1]; /* as meshed; NaN where there is none */
    float banks[TW_TERRAIN_TILE_CELLS + 1][TW_TERRAIN_TILE_CELLS + 1];
    tw_terrain_tile_texel map[TW_TERRAIN_TILE_MAP_SIDE][TW_TERRAIN_TILE_MAP_SIDE];
    tw_height_range quarters[4];         /* of heights, in the order of tw_box_corner */
    bool is_drowned;                     /* none of its ground can show */
    tw_sprites sprites;                  /* each four times over */
    size_t layer_ends[TW_SPRITE_LAYERS]; /* in whole sprites. The first layer is the trees */
} tw_terrain_tile_content;

typedef struct {
    tw_mesh_on_gpu ground, still_water, sprites;
    size_t layer_ends[TW_SPRITE_LAYERS];
    GLuint map;
    tw_height_range quarters[4];
} tw_terrain_tile_on_gpu;

/* Tiles are powers of two of metres, so that the finest have vertices a metre apart, or less. */
double tw_terrain_tile_root_m(const tw_area_info *info);
double tw_terrain_tile_least_m(const tw_area_info *info);

/* The job owns the content, except what tw_terrain_tile_discard frees. NULL on failure. */
tw_terrain_tile_content *tw_terrain_tile_build(tw_job *job, const tw_terrain_view *terrain,
                                               tw_vec3 sun, tw_box box);
void tw_terrain_tile_discard(tw_terrain_tile_content *content); /* NULL is allowed */

/* The part of building that stands sprites on the tile, and paints their shadows on its map. */
bool tw_terrain_tile_plant(tw_job *job, const tw_terrain_view *terrain, tw_vec3 sun,
                           tw_terrain_tile_content *tile);

/* Its sprites, less the layers whose range falls short of that distance. */
tw_mesh_on_gpu tw_sprites_within(const tw_terrain_tile_on_gpu *tile, double distance_m);

/* No larger tile has sprites. */
#define TW_PLANTED_TILE_M 512.0

/* The content may be discarded afterwards. */
tw_terrain_tile_on_gpu tw_terrain_tile_upload(tw_job *job, const tw_terrain_tile_content *content);
void tw_terrain_tile_unload(tw_terrain_tile_on_gpu *tile); /* a zeroed one is allowed */

/* From the eye to about the nearest of its ground. */
double tw_terrain_tile_distance_m(const tw_terrain_tile_on_gpu *tile, tw_box box,
                                  const tw_lens *lens);
