/* Writing a map of tiles: as text, as a picture, or for the Tiled editor. */
#pragma once

#include "runtime/base/job.h"
#include "thalweg/bake.h"

/* By the path's extension. Standard output gets text. */
bool tw_tiles_can_write(const char *path);
bool tw_tiles_write(tw_job *job, const tw_tile_map_info *map, const char *path);

/* Where the picture of a Tiled map's tile set goes. */
const char *tw_tile_set_path(tw_job *job, const char *map_path);
