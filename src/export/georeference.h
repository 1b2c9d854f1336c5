/* Where an area lies, in the notations of GIS programs. */
#pragma once

#include "export/export.h"
#include "io/raster/tiff_writer.h"

/* The projection of an area that is on Earth, as a PROJ string. NULL if memory runs out. */
const char *tw_projection_proj(const tw_export *export);

/* The same, as WKT. */
const char *tw_projection_wkt(const tw_export *export);

/* Writes a world file and GDAL's .aux.xml for the PNG at the export's path. */
bool tw_png_georeference(const tw_export *export, const tw_raster *raster);

/* Writes a GeoTIFF at the export's path, filling in the size, place and credits of `floats`. */
bool tw_geotiff_write(const tw_export *export, const tw_raster *raster, tw_float_raster floats);
