/* The options that are lists of files, as one table. */
#pragma once

#include "io/file/path_list.h"
#include "io/vector/theme.h"
#include "thalweg/bake.h"

/* A world keeps the files' names in this order, so new ones go last. */
typedef enum {
    TW_INPUT_RIVERS,
    TW_INPUT_LAKES,
    TW_INPUT_LAND,
    TW_INPUT_SEA,
    TW_INPUT_TOWNS,
    TW_INPUT_ROADS,
    TW_INPUT_GROUND,
    TW_INPUT_WATER,
    TW_INPUT_OSM,
    TW_INPUT_COVER,
    TW_INPUT_BUILDINGS,
    TW_INPUT_COUNT,
} tw_input;

typedef struct {
    const char *name; /* of its field, and of its flag */
    size_t first_at, more_at, more_count_at;
    tw_theme theme; /* of its files of features; TW_THEME_COUNT if it takes none */
    bool may_be_rasters;
} tw_input_info;

extern const tw_input_info TW_INPUTS[];

/* The files that the options name for one input. */
tw_path_list tw_input_paths(const tw_bake_options *options, tw_input input);

/* Names them. The options then point where `paths` does. */
void tw_input_set_paths(tw_bake_options *options, tw_input input, tw_path_list paths);

/* Whether the options name any file that an area's water can be made of. */
static inline bool tw_names_water(const tw_bake_options *options)
{
    return options->rivers || options->lakes || options->water || options->osm;
}
