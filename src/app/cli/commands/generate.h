/* The kinds of `generate`. Each is a command of its own, whose name begins with that word. */
#pragma once

#include "app/cli/deliver.h"

extern const tw_command tw_island_command, tw_paths_command, tw_drainage_command;
extern const tw_command tw_arroyo_command, tw_fan_command, tw_braided_command;

typedef struct {
    tw_generate_options options;
    tw_delivery delivery;
} tw_generating;

/* Parses the flags that every kind has, behind its own. */
bool tw_generating_parse(tw_cli *cli, const tw_flag *own, size_t own_count,
                         tw_generating *generating);

/* Fails unless there is an output, or if it or the preview would destroy `input`, which may be
 * NULL. */
bool tw_generating_check(tw_cli *cli, const tw_generating *generating, const char *input);
