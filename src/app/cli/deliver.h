/* The last of any command that makes an area: saving it, and saying what it holds. */
#pragma once

#include "app/cli/flags.h"
#include "thalweg/bake.h"

typedef struct {
    const char *output, *preview;
    const uint32_t *threads; /* the command's --threads, for the preview */
} tw_delivery;

/* Frees `baked`, which may be the NULL of a failed bake. */
bool tw_deliver(tw_cli *cli, const tw_delivery *delivery, tw_baked *baked);
