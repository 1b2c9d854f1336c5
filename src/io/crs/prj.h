/* The .prj beside a shapefile or a grid, which gives its coordinate system. */
#pragma once

#include "io/crs/projection.h"
#include "io/file/input.h"

/* The text of the one beside `path`: "" if there is none, and NULL on failure. */
const char *tw_prj_read(tw_job *job, const tw_inputs *inputs, const char *path);

/* Leaves the projection as it is if the text is empty, or is as good as WGS 84. */
bool tw_prj_open(tw_job *job, const char *path, const char *text, tw_projection *projection);
