/* Making up the ground where a heightmap has none, so that an area has no holes. */
#pragma once

#include "runtime/network/network.h"
#include "sources/drape/border.h"

/* Stretches the ground smoothly over each void, from its rim to the banks of the water in it, which
 * has its levels. `border` is NULL for an area that is in no world. */
bool tw_terrain_fill_round_water(tw_job *job, const tw_terrain *terrain, const tw_network *network,
                                 const tw_border *border);
