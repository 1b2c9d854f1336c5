#include "app/cli/commands/generate.h"
#include "io/raster/dem.h"

static bool run(tw_cli *cli)
{
    tw_heightmap map = {.size = sizeof map};
    tw_trace_rules rules = tw_trace_default_rules();
    tw_paths paths = {.size = sizeof paths, .rules = &rules, .sources = 200, .spring_m3s = 4};
    const tw_flag flags[] = {
        {"--sources", &TW_WHOLE, &paths.sources, "how many springs (200)"},
        {"--spring-flow", &TW_NUMBER, &paths.spring_m3s, "the m3/s of each (4)"},
        {"--dem", &TW_FILE, &map.path, "a heightmap, as for trace (noise)"},
        {"--size", &TW_LENGTH, &map.size_m, "the map's side (50km), or the heightmap's"},
        {"--resolution", &TW_WHOLE, &paths.resolution, "cells a side, of the noise (1024)"},
        {"--height-range", &TW_HEIGHT_RANGE, &map, "PNG and RAW: the heights of 0 and 65535"},
        {"--cells", &TW_CELLS, &map, "RAW: its columns and rows (a square)"},
        {"--nodata", &TW_NODATA, &map, "a height that marks no data"},
        {"--sea-level", &TW_HEIGHT, &rules.sea_level_m,
         "what is this low and meets the edge is sea"},
        {"--no-sea", &TW_SWITCH, &rules.no_sea, "there is none, and rivers run to the map's edge"},
    };
    tw_generating g;
    if (!tw_generating_parse(cli, flags, TW_COUNT(flags), &g) ||
        !tw_generating_check(cli, &g, NULL) ||
        !tw_cli_require(cli, paths.sources > 0 && paths.spring_m3s > 0,
                        "--sources and --spring-flow over 0") ||
        !tw_cli_require(cli, map.path || (map.high_m == map.low_m && !map.columns),
                        "--dem FILE, for --height-range and --cells"))
        return false;
    paths.heightmap = map.path ? &map : NULL;
    paths.size_m = map.path ? 0 : map.size_m;
    return (!map.path || (tw_dem_protect(&cli->job, map.path, g.delivery.output) &&
                          tw_dem_protect(&cli->job, map.path, g.delivery.preview))) &&
           tw_deliver(cli, &g.delivery, tw_generate_paths(&g.options, &paths, &cli->job.error));
}

const tw_command tw_paths_command = {"generate paths", "Find each spring's cheapest way to the sea",
                                     "--seed N -o AREA [OPTIONS]",
                                     "--seed 1 --sources 100 -o paths.thalweg", run};
