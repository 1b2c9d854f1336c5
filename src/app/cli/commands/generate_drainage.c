#include "app/cli/commands/generate.h"
#include "runtime/base/number.h"

#include <string.h>

enum {
    FINEST_LEVEL = 6
};

static bool parse_window(const char *text, void *target)
{
    double numbers[3];
    for (int i = 0; i < 3; i++) {
        size_t length = strcspn(text, ",");
        if ((text[length] == '\0') != (i == 2) || !tw_parse_number(text, length, &numbers[i]) ||
            numbers[i] != floor(numbers[i]))
            return false;
        text += length + 1;
    }
    /* What is out of range stays so, for the library to refuse with its limits. */
    tw_drainage *drainage = target;
    drainage->x = (int64_t)tw_clamp(numbers[0], -1e15, 1e15);
    drainage->y = (int64_t)tw_clamp(numbers[1], -1e15, 1e15);
    drainage->tiles = (uint32_t)tw_clamp(numbers[2], 1, UINT32_MAX);
    return true;
}

static const tw_value WINDOW = {"X,Y,SIZE", "three whole numbers of tiles, such as -512,0,1024",
                                parse_window};

static bool run(tw_cli *cli)
{
    tw_drainage drainage = {.size = sizeof drainage, .tile_m = 4, .rain = 1};
    double level = FINEST_LEVEL;
    const tw_flag flags[] = {
        {"--window", &WINDOW, &drainage, "its south-west corner and its side, in tiles (0,0,1024)"},
        {"--level", &TW_NUMBER, &level, "from 0, the coarsest and quickest, to 6 (6)"},
        {"--tile-size", &TW_LENGTH, &drainage.tile_m, "scales the whole world (4m)"},
        {"--rain", &TW_NUMBER, &drainage.rain,
         "multiplies every river's flow, and moves no valley (1)"},
    };
    tw_generating g;
    if (!tw_generating_parse(cli, flags, TW_COUNT(flags), &g) ||
        !tw_generating_check(cli, &g, NULL) ||
        !tw_cli_require(cli, drainage.tile_m > 0 && drainage.rain > 0,
                        "--tile-size and --rain over 0"))
        return false;
    if (level < 0 || level > FINEST_LEVEL || level != floor(level))
        return tw_fail(&cli->job, TW_ERROR_ARGUMENT,
                       "--level must be a whole number from 0 to %d, not %g.", FINEST_LEVEL, level);
    drainage.levels_left_out = FINEST_LEVEL - (uint32_t)level;
    return tw_deliver(cli, &g.delivery,
                      tw_generate_drainage(&g.options, &drainage, &cli->job.error));
}

const tw_command tw_drainage_command = {
    "generate drainage", "Make any window of an endless land",
    "--seed N [--window X,Y,SIZE] [--level N] -o AREA [OPTIONS]",
    "--seed 1 --window 0,0,512 -o valley.thalweg", run};
