/* The TIFF half of io/raster/geo_picture.h. */
#pragma once

#include "io/raster/geo_picture.h"

/* Fills in the pixels and, if they are wanted and the file has them, the placement and projection.
 */
bool tw_tiff_picture_read(tw_job *job, tw_bytes bytes, bool wants_placement,
                          tw_geo_picture *picture);
