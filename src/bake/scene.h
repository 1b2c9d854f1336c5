/* Baking what a source with a grid of its own has made. */
#pragma once

#include "io/text/json.h"
#include "sources/scene.h"
#include "thalweg/bake.h"

typedef struct {
    tw_scene land;
    const char *source; /* for messages */
    const char *credits;
    json_t *report; /* keys to add to the usual ones, or NULL; baking frees it */
    tw_backend backend;
    uint32_t threads;
    bool spends_heights; /* they are the job's, and are released before the field is filled */
} tw_scene_order;

/* Checks the network, and fills in the bytes, the report and the times of the field and the
 * packing.
 */
bool tw_scene_bake(tw_job *job, const tw_scene_order *order, tw_baked_info *info);

/* Ends the job. If it has no error, what `info` points to is first copied out of it. */
tw_baked *tw_baked_keep(tw_job *job, tw_baked_info info, tw_error *error);
