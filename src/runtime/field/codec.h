/* A tile's distances in a form that compresses: what is left of each after predicting it from its
 * west, north and north-west neighbours. Beside a straight bank, that is nothing. */
#pragma once

#include "runtime/field/field.h"

typedef struct {
    uint8_t low[TW_TILE_TEXELS], high[TW_TILE_TEXELS];
} tw_packed_field;

/* `packed` may be the memory of `field`. */
void tw_field_pack(const tw_tile_field *field, tw_packed_field *packed);

/* Rows of `steps` lie `stride` values apart. */
void tw_field_unpack(const tw_packed_field *packed, int16_t *steps, size_t stride);
