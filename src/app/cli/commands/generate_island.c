#include "app/cli/commands/generate.h"

#include <stdio.h>

static bool run(tw_cli *cli)
{
    tw_island island = {.size = sizeof island};
    bool prints_recipe = false;
    const tw_flag flags[] = {
        {"--recipe", &TW_FILE, &island.recipe, "a JSON file; what it leaves out is the default's"},
        {"--variant", &TW_NAME, &island.variant,
         "one of the recipe's (the default has small, winter and low)"},
        {"--print-recipe", &TW_SWITCH, &prints_recipe,
         "only print the default recipe, to start from"},
    };
    tw_generating g;
    if (!tw_generating_parse(cli, flags, TW_COUNT(flags), &g))
        return false;
    if (prints_recipe)
        return fputs(tw_island_default_recipe(), stdout) >= 0;
    return tw_generating_check(cli, &g, island.recipe) &&
           tw_deliver(cli, &g.delivery, tw_generate_island(&g.options, &island, &cli->job.error));
}

const tw_command tw_island_command = {"generate island", "Raise and erode an island, from a recipe",
                                      "--seed N -o AREA [OPTIONS]",
                                      "--seed 1 --variant small -o island.thalweg", run};
