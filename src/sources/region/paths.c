#include "sources/region/paths.h"

#include <string.h>

#define FIELDS(name)                                                                               \
#name, offsetof(tw_bake_options, name), offsetof(tw_bake_options, more_##name),                \
        offsetof(tw_bake_options, more_##name##_count)

const tw_input_info TW_INPUTS[] = {
    [TW_INPUT_RIVERS] = {FIELDS(rivers), TW_THEME_RIVERS, false},
    [TW_INPUT_LAKES] = {FIELDS(lakes), TW_THEME_LAKES, false},
    [TW_INPUT_LAND] = {FIELDS(land), TW_THEME_LAND, false},
    [TW_INPUT_SEA] = {FIELDS(sea), TW_THEME_SEA, false},
    [TW_INPUT_TOWNS] = {FIELDS(towns), TW_THEME_TOWNS, false},
    [TW_INPUT_ROADS] = {FIELDS(roads), TW_THEME_ROADS, false},
    [TW_INPUT_GROUND] = {FIELDS(ground), TW_THEME_COUNT, true},
    [TW_INPUT_WATER] = {FIELDS(water), TW_THEME_WATER, true},
    [TW_INPUT_OSM] = {FIELDS(osm), TW_THEME_WATER, false},
    [TW_INPUT_COVER] = {FIELDS(cover), TW_THEME_COVER, true},
    [TW_INPUT_BUILDINGS] = {FIELDS(buildings), TW_THEME_BUILDINGS, false},
};

tw_path_list tw_input_paths(const tw_bake_options *options, tw_input input)
{
    const tw_input_info *info = &TW_INPUTS[input];
    const char *fields = (const char *)options;
    tw_path_list paths;
    memcpy(&paths.first, fields + info->first_at, sizeof paths.first);
    memcpy(&paths.more, fields + info->more_at, sizeof paths.more);
    memcpy(&paths.more_count, fields + info->more_count_at, sizeof paths.more_count);
    return paths;
}

void tw_input_set_paths(tw_bake_options *options, tw_input input, tw_path_list paths)
{
    const tw_input_info *info = &TW_INPUTS[input];
    char *fields = (char *)options;
    memcpy(fields + info->first_at, &paths.first, sizeof paths.first);
    memcpy(fields + info->more_at, &paths.more, sizeof paths.more);
    memcpy(fields + info->more_count_at, &paths.more_count, sizeof paths.more_count);
}
