/* Trees, plants and stones, each drawn as a picture that faces the eye. */
#pragma once

#include "render/draw/mesh.h"

/* The rows of their texture. */
typedef enum {
    TW_SPRITE_SPRUCE,
    TW_SPRITE_FIR,
    TW_SPRITE_BEECH,
    TW_SPRITE_BUSH,
    TW_SPRITE_BOULDER,
    TW_SPRITE_COBBLES,
    TW_SPRITE_GRASS,
    TW_SPRITE_FLOWERS,
    TW_SPRITE_REEDS,
    TW_SPRITE_KINDS,
} tw_sprite_kind;

typedef struct {
    float foot[3]; /* east and north of its tile's corner, and height */
    float size_m;  /* of the cube that holds it */
    uint8_t color[3], sunshine;
    uint8_t kind, variety;
    uint16_t range_m; /* beyond which it is gone, before the quality scales that */
} tw_sprite;

typedef TW_LIST(tw_sprite) tw_sprites;

typedef struct {
    tw_mesh_on_gpu mesh;
    size_t count;
    uint16_t *ranges_m; /* longest first, as the sprites are */
} tw_sprites_on_gpu;

/* Its kind, size and colour. The rest is the caller's to fill in. */
tw_sprite tw_sprite_of(const tw_thing *thing);

/* Sorts them by range, and repeats each four times over, once for each corner. */
bool tw_sprites_finish(tw_job *job, tw_sprites *sprites);

/* Each kind, seen from 0, 30, 60 and 90 degrees above level. Red and green are its normal in the
 * picture, and blue is its brightness; all are multiplied by alpha. */
GLuint tw_sprite_texture(tw_job *job, bool is_unfiltered);

/* They must be finished. The job owns the ranges. */
bool tw_sprites_upload(tw_job *job, const tw_sprites *sprites, tw_sprites_on_gpu *on_gpu);
