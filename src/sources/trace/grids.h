#pragma once

#include "sources/trace/routing.h"

/* Fails if saving would replace a file of the user's. */
bool tw_routing_check_folder(tw_job *job, const char *folder);

/* Writes the routing into a folder, as GeoTIFFs on the heightmap's own grid: all of them, or none.
 */
bool tw_routing_save(const tw_routing *routing, const tw_dem *dem, const char *folder);
