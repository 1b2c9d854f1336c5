/* What is particular to the surface of a surveyed river. Its line is known to be right, so ground
 * that stands above it is a bridge, a tree or a blurred bank, and the surface is as even as the
 * river is wide. */
#pragma once

#include "sources/drape/draper.h"

/* Where the water that it meets lies in a cut, a ribbon comes down to it by this extra slope. */
#define TW_APPROACH_SLOPE 0.03

/* A point of the stem whose heights are being set. */
typedef struct {
    tw_point *point;
    double along_m;
    double easing_m; /* the same, but that a channel counts for less, as its slope is less */
    uint32_t water;
    float ground_m, doubt_m, height_m, worn_m;
    float ceiling_m; /* the lowest end of the tributaries that join here, or NaN */
    float tie_m;     /* the level that it must have, or NaN */
} tw_stem_sample;

/* A slope that would go unnoticed on a channel this wide: 10 cm in each width. */
static inline double tw_channel_slope(const tw_point *point)
{
    return tw_min(0.1 / point->width_m, TW_APPROACH_SLOPE);
}

/* Takes the doubt and the steps out of a fitted stem, where it runs in channels. */
void tw_channels_even_out(tw_stem_sample *line, size_t count);

/* If a stem begins in a channel with its head tied, makes it fall evenly from there. */
void tw_channel_leave_split(tw_stem_sample *line, size_t count);
