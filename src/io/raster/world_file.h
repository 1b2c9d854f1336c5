/* The six numbers, in a file beside a picture, that say where it lies. */
#pragma once

#include "io/raster/geo_picture.h"

/* The path of the picture's world file; NULL if it has none, or if memory runs out. */
const char *tw_world_file_find(tw_job *job, const tw_inputs *inputs, const char *picture_path);

bool tw_world_file_read(tw_job *job, const tw_inputs *inputs, const char *picture_path,
                        tw_placement *placement);
