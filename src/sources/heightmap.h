/* What the sources that take a caller's heightmap share. */
#pragma once

#include "io/raster/dem.h"
#include "sources/scene.h"

/* Checks what the caller says of the files, and reads them as tw_dem_read does. Close `dem` even if
 * this fails. */
bool tw_heightmap_read(tw_job *job, const tw_inputs *inputs, const tw_heightmap *given,
                       const tw_dem_need *need, tw_dem *dem);

/* Adds its files' lines to the scene's credits. */
bool tw_heightmap_credit(tw_job *job, const tw_inputs *inputs, const tw_dem *dem, tw_scene *scene);
