/* Finding the file that is meant, when a folder or a zip is named. */
#pragma once

#include "io/file/input.h"

/* The one shapefile of those tw_shape_sorts inside it, or failing that its one GeoJSON file. Any
 * other path is returned as it is. */
const char *tw_locate(tw_job *job, const tw_inputs *inputs, const char *path, unsigned sorts);

/* The one file in a zip that has one of those extensions, which end with NULL. Any path but a zip's
 * is returned as it is. `what` is for the message. */
const char *tw_locate_in_zip(tw_job *job, const tw_inputs *inputs, const char *path,
                             const char *const *extensions, const char *what);
