#pragma once

#include "runtime/area/index.h"

/* Writes the world's overview.png: a map in plain degrees, from the thumbnails in its stamps. */
bool tw_overview_write(tw_job *job, const char *folder, const tw_world_index *index);
