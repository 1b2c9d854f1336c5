/* Finding the file that is meant, when a folder or a zip is named. */
#pragma once

#include "io/file/input.h"
#include "io/vector/theme.h"

/* The file inside it that holds the theme: a shapefile, or failing that GeoJSON, or failing that
 * one of GDAL's other formats. Any other path is returned as it is. A ":LAYER" at the end of the
 * path is taken off and put in `layer`, which is otherwise NULL. */
const char *tw_locate(tw_job *job, const tw_inputs *inputs, const char *path, tw_theme theme,
                      const char **layer);

/* Whether its extension is that of a format that GDAL reads as it is, or OpenStreetMap's. */
bool tw_names_gdal_format(const char *path);
