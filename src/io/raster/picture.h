#pragma once

#include "runtime/base/job.h"

/* The colours of plain maps. */
static const uint8_t TW_MAP_LAND[3] = {236, 233, 220};
static const uint8_t TW_MAP_RIVER[3] = {24, 150, 146};
static const uint8_t TW_MAP_SEA[3] = {38, 98, 160};

/* Eight bits a channel, top row first. */
typedef struct {
    uint32_t width, height, channels;
    uint8_t *pixels;
} tw_picture;

bool tw_picture_new(tw_job *job, uint32_t width, uint32_t height, uint32_t channels,
                    tw_picture *picture);
bool tw_png_write(tw_job *job, const char *path, const tw_picture *picture);
