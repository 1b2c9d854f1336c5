/* The Bangkok samples. They are under the LGPL and the ODbL, so they are built into the program and
 * neither library. */
#pragma once

#include "app/cli/cli.h"
#include "thalweg/bake.h"

typedef enum {
    TW_SAMPLE_BANGKOK,     /* the rule's rivers alone */
    TW_SAMPLE_BANGKOK_OSM, /* and the real city over them */
} tw_sample;

/* Supplies whatever of the sample's the options lack. */
bool tw_sample_apply(tw_cli *cli, tw_sample sample, tw_bake_options *options);

/* Bakes the real city in memory, and opens it into `cli->area`. Its rivers are HydroRIVERS', if
 * those lie where scripts/fetch-data puts them, below the current folder. */
bool tw_sample_open(tw_cli *cli);
