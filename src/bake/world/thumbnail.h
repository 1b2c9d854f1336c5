/* A small map of one cell, in degrees and north up, from which the overview is put together. */
#pragma once

#include "runtime/geo/frame.h"
#include "runtime/network/network.h"

enum {
    TW_THUMBNAIL_SIDE = 128,
    TW_THUMBNAIL_STILL = UINT8_MAX, /* sea or lake; 0 is land, and the rest are rivers */
};

/* A river's pixel is the root of its width in metres, times this. */
#define TW_THUMBNAIL_WIDTH_SCALE 2.5

typedef struct {
    uint8_t pixels[TW_THUMBNAIL_SIDE][TW_THUMBNAIL_SIDE];
} tw_thumbnail;

/* `cell` is in degrees, and the network in `frame`. */
bool tw_thumbnail_draw(tw_job *job, const tw_network *network, const tw_frame *frame, tw_box cell,
                       tw_thumbnail *thumbnail);
