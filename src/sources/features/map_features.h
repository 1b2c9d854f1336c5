/* Files of towns and roads, brought into an area's frame. */
#pragma once

#include "io/vector/features.h"
#include "runtime/area/map_features.h"
#include "sources/rivers/import.h"

/* Fills in `towns` and `town_outlines`, and adds the files' credits. */
bool tw_import_towns(tw_job *job, const tw_import *import, tw_map_features *map_features,
                     tw_strings *credits);

/* Fills in `roads`, and adds the files' credits. */
bool tw_import_roads(tw_job *job, const tw_import *import, tw_map_features *map_features,
                     tw_strings *credits);

/* Reads a file's features within `reach_m` of the area, and warns if `*kept` hasn't grown. */
bool tw_import_features(tw_job *job, const tw_import *import, double reach_m,
                        tw_feature_query *query, const size_t *kept, tw_feature_file *file);
