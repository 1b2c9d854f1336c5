/* Baking a world: every area of a fixed grid, into one folder that any number of runs may share. */
#pragma once

#include "runtime/geo/vec.h"
#include "thalweg/bake.h"

typedef struct {
    tw_bake_options options; /* less the centre */
    const char *folder;
    const tw_box *bounds;        /* in degrees; NULL for all that the rivers reach */
    uint32_t shard, shard_count; /* from 0 */
    bool allow_loss;             /* of what the world holds already */
    /* Called from any thread, but from one at a time. */
    void (*progress)(void *context, size_t done, size_t total);
    void *context;
} tw_world_request;

typedef struct {
    const char *area, *message;
} tw_world_failure;

typedef struct {
    size_t baked, unchanged, open_sea; /* of this shard */
    TW_LIST(tw_world_failure) failures;
    size_t missing; /* of the whole world */
    size_t bytes;   /* written */
    const char *gpu_name;
    double read_ms, shape_ms, field_ms, write_ms, gpu_ms; /* summed over the threads */
} tw_world_result;

/* Areas that fail don't fail the call: they are listed in the result. */
bool tw_world_bake(tw_job *job, const tw_world_request *request, tw_world_result *result);
