#pragma once

#include "sources/trace/routing.h"

/* Writes the routing into a folder, as GeoTIFFs on the heightmap's own grid: all of them, or none.
 */
bool tw_routing_save(const tw_routing *routing, const tw_dem *dem, const char *folder);
