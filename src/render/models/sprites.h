/* Plants and stones, each drawn as a picture that faces the eye. */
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
    TW_SPRITE_KINDS,
} tw_sprite_kind;

typedef struct {
    float foot[3]; /* east and north of its tile's corner, and height */
    float size_m;  /* of the cube that holds it */
    uint8_t color[3], sunshine;
    uint8_t kind, variety;
    uint16_t range_m; /* beyond which it is gone, whatever the quality */
} tw_sprite;

typedef TW_LIST(tw_sprite) tw_sprites;

#define TW_TALLEST_SPRITE_M 30.0

/* Each kind, seen from 0, 30, 60 and 90 degrees above level. Red and green are its normal in the
 * picture, and blue is its brightness; all are multiplied by alpha. */
GLuint tw_sprite_texture(tw_job *job, bool is_unfiltered);

/* `sprites` has each one four times over, once for each corner. */
tw_mesh_on_gpu tw_sprites_upload(tw_job *job, const tw_sprites *sprites, tw_vec origin);
