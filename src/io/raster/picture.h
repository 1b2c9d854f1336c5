#pragma once

#include "runtime/base/picture.h"

/* The colours of plain maps. */
static const uint8_t TW_MAP_LAND[3] = {236, 233, 220};
static const uint8_t TW_MAP_RIVER[3] = {24, 150, 146};
static const uint8_t TW_MAP_SEA[3] = {38, 98, 160};

/* Writes the whole file, or leaves the old one. */
bool tw_png_write(tw_job *job, const char *path, const tw_picture *picture);
