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

/* For a tw_trace_options or a tw_generate_options. */
#define TW_POPULATION_FLAG(options)                                                                \
    {                                                                                              \
        "--population", &TW_NUMBER, &(options)->population,                                        \
            "found towns for so many, with farms and roads (0: wild)"                              \
    }

/* Fails if an output would replace a generator's files of towns or roads. */
bool tw_delivery_protect_settlers(tw_cli *cli, const tw_delivery *to, const char *towns,
                                  const char *roads);
