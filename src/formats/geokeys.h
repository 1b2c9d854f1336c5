/* Where a GeoTIFF lies, and in which coordinate system. */
#pragma once

#include "formats/geo_picture.h"
#include "formats/tiff_reader.h"

/* A plain TIFF leaves both as they were. The caller closes the projection, whatever happens. */
bool tw_geokeys_read(tw_job *job, tw_tiff_reader *reader, tw_placement *placement,
                     tw_projection *projection);
