/* The Bangkok sample. It is under the LGPL, so it is built into the program and neither library. */
#pragma once

#include "app/cli/cli.h"
#include "thalweg/bake.h"

/* Supplies whichever of the rivers, the coast and the centre the options lack. */
bool tw_sample_apply(tw_cli *cli, tw_bake_options *options);

/* Bakes the sample in memory, and opens it into `cli->area`. */
bool tw_sample_open(tw_cli *cli);
