#pragma once

#include "io/raster/picture.h"

/* A plain map of land, rivers and sea, north up. */
bool tw_draw_map(tw_job *job, const tw_area *area, uint32_t longer_side, int threads,
                 tw_picture *map);
