/* What the sources that take a caller's heightmap share. */
#pragma once

#include "io/raster/dem.h"

/* Checks what the caller says of the file, and reads it. Close `dem` even if this fails. */
bool tw_heightmap_read(tw_job *job, const tw_inputs *inputs, const tw_heightmap *given,
                       tw_dem *dem);
