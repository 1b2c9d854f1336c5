/* The flags that say what to bake from and how, which `bake` and `world` share. */
#pragma once

#include "app/cli/flags.h"
#include "thalweg/bake.h"

/* Parses them behind the command's own, which may set the centre, and applies --sample. */
bool tw_baking_parse(tw_cli *cli, const tw_flag *own, size_t own_count, const tw_vec *center,
                     tw_bake_options *options);

/* Fails if writing `output`, which may be NULL, would destroy one of the inputs. */
bool tw_baking_protect(tw_cli *cli, const tw_bake_options *options, const char *output);
