/* From a network to filled tiles, on whichever back end is asked for. */
#pragma once

#include "bake/kernel.h"
#include "thalweg/bake.h"

/* It points into itself and into the network, so it must not be moved. */
typedef struct {
    tw_bins bins;
    tw_canvas canvas;
    const char *gpu_name; /* NULL if the CPU did the work */
} tw_field;

bool tw_field_bake(tw_job *job, const tw_network *network, const tw_grid *grid, tw_backend backend,
                   int threads, tw_field *field);
