/* What `trace` shares with the other sources that have heights. */
#pragma once

#include "io/raster/dem.h"
#include "io/text/json.h"

/* Close the heightmap even if this fails. */
bool tw_heightmap_read(tw_job *job, const tw_inputs *inputs, const tw_heightmap *given,
                       tw_dem *dem);

const char *tw_heights_credit(tw_job *job, const char *path);
json_t *tw_trace_rules_json(const tw_trace_rules *rules);
