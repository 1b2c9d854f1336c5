/* A picture in memory. */
#pragma once

#include "runtime/base/job.h"

/* Eight bits a channel, top row first. */
typedef struct {
    uint32_t width, height, channels;
    uint8_t *pixels;
} tw_picture;

/* A black one. */
static inline bool tw_picture_new(tw_job *owner, uint32_t width, uint32_t height, uint32_t channels,
                                  tw_picture *picture)
{
    *picture =
        (tw_picture){width, height, channels, tw_alloc(owner, (size_t)width * height, channels)};
    return picture->pixels != NULL;
}
