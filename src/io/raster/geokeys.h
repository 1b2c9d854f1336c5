/* Where a GeoTIFF lies, and in which coordinate system. */
#pragma once

#include "io/raster/geo_picture.h"
#include "io/raster/tiff_reader.h"

/* A plain TIFF leaves both as they were. The caller closes the projection, whatever happens. */
bool tw_geokeys_read(tw_job *job, tw_tiff_reader *reader, tw_placement *placement,
                     tw_projection *projection);

/* Its two halves. The first is false if the file has no placement. */
bool tw_geokeys_placement(const tw_tiff_reader *reader, tw_placement *p);
bool tw_geokeys_system(tw_job *job, tw_tiff_reader *reader, tw_projection *projection);

/* False for a file with no coordinate system, or a local one that is tied to nothing. */
bool tw_geokeys_have_system(const tw_tiff_reader *reader);

/* Of a key that is one short; 0 if there is none. */
unsigned tw_geokeys_value(const tw_tiff_reader *reader, geokey_t id);
