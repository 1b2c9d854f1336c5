/* An area's report, as `bake` and `info` print it. */
#pragma once

#include "app/cli/cli.h"

/* The caller frees the object. */
json_t *tw_summary_parse(tw_cli *cli, const char *path, const char *report);

/* In words, with no more than `most_mouths` lines of mouths. */
void tw_summary_print(const json_t *report, size_t most_mouths);
