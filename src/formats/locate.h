/* Finding the file that is meant, when a folder or a zip is named. */
#pragma once

#include "formats/input.h"

/* The one shapefile of those tw_shape_sorts inside it, or failing that its one GeoJSON file. Any
 * other path is returned as it is. */
const char *tw_locate(tw_job *job, const tw_inputs *inputs, const char *path, unsigned sorts);
