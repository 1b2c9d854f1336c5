#include "app/cli/commands/generate.h"
#include "app/cli/heightmap_flags.h"

static bool run(tw_cli *cli)
{
    tw_heightmap_flags heights;
    const tw_heightmap *map = &heights.map;
    tw_trace_rules rules = tw_trace_default_rules();
    tw_paths paths = {.size = sizeof paths, .rules = &rules, .sources = 200, .spring_m3s = 4};
    const tw_flag flags[] = {
        {"--sources", &TW_WHOLE, &paths.sources, "how many springs (200)"},
        {"--spring-flow", &TW_NUMBER, &paths.spring_m3s, "the m3/s of each (4)"},
        TW_HEIGHTMAP_FLAGS(&heights, "a heightmap, as for trace (noise)"),
        {"--size", &TW_LENGTH, &heights.map.size_m, "the map's side (50km), or the heightmap's"},
        {"--resolution", &TW_WHOLE, &paths.resolution, "cells a side, of the noise (1024)"},
        {"--sea-level", &TW_HEIGHT, &rules.sea_level_m,
         "what is this low and meets the edge is sea"},
        {"--no-sea", &TW_SWITCH, &rules.no_sea, "there is none, and rivers run to the map's edge"},
    };
    tw_generating g;
    if (!tw_heightmap_flags_begin(cli, &heights) ||
        !tw_generating_parse(cli, flags, TW_COUNT(flags), &g) ||
        !tw_generating_check(cli, &g, NULL) ||
        !tw_cli_require(cli, paths.sources > 0 && paths.spring_m3s > 0,
                        "--sources and --spring-flow over 0") ||
        !tw_heightmap_flags_end(cli, &heights))
        return false;
    paths.heightmap = map->path ? map : NULL;
    paths.size_m = map->path ? 0 : map->size_m;
    return tw_heightmap_flags_protect(cli, &heights, g.delivery.output) &&
           tw_heightmap_flags_protect(cli, &heights, g.delivery.preview) &&
           tw_deliver(cli, &g.delivery, tw_generate_paths(&g.options, &paths, &cli->job.error));
}

const tw_command tw_paths_command = {"generate paths", "Find each spring's cheapest way to the sea",
                                     "--seed N -o AREA [OPTIONS]",
                                     "--seed 1 --sources 100 -o paths.thalweg", run};
