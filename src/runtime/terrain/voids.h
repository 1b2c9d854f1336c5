/* Heights for the texels that have none. */
#pragma once

#include "runtime/area/terrain.h"

/* True if any texel is NaN. */
bool tw_terrain_has_voids(const tw_terrain *terrain);

/* Stretches a smooth surface over each void, in place. If all is void, it lies at `level_m`. */
bool tw_terrain_fill_voids(tw_job *job, const tw_terrain *terrain, float level_m);
