#include "app/cli/commands/generate.h"

#include <stdio.h>
#include <string.h>

static const tw_command *const KINDS[] = {&tw_island_command,   &tw_paths_command,
                                          &tw_drainage_command, &tw_arroyo_command,
                                          &tw_fan_command,      &tw_braided_command};

bool tw_generating_parse(tw_cli *cli, const tw_flag *own, size_t own_count,
                         tw_generating *generating)
{
    *generating = (tw_generating){.options.size = sizeof generating->options};
    tw_generate_options *options = &generating->options;
    options->terms = cli->job.terms;
    generating->delivery.threads = &options->threads;
    const tw_flag shared[] = {
        {"--seed", &TW_WHOLE, &options->seed, "the same one always gives the same land (0)"},
        {"-o", &TW_OUTPUT, &generating->delivery.output, "the file to write"},
        {"--preview", &TW_OUTPUT, &generating->delivery.preview, "also write a map, as a PNG"},
        TW_POPULATION_FLAG(options),
        {"--towns", &TW_FILE, &options->towns,
         "towns of your own, as for bake; off the Earth, a CSV of x and y"},
        {"--roads", &TW_FILE, &options->roads, "roads of your own, on land with a place on Earth"},
        {"--backend", &TW_BACKEND, &options->backend, "auto, gpu, cpu or cpu-portable (auto)"},
        {"--threads", &TW_WHOLE, &options->threads, "how many to use (all cores)"},
    };
    return tw_cli_parse_both(cli, own, own_count, shared, TW_COUNT(shared), 0);
}

bool tw_generating_check(tw_cli *cli, const tw_generating *generating, const char *input)
{
    const tw_delivery *to = &generating->delivery;
    return tw_cli_require(cli, to->output, "-o PATH, the file to write") &&
           tw_delivery_protect_settlers(cli, to, generating->options.towns,
                                        generating->options.roads) &&
           tw_cli_protect(cli, to->output, input) && tw_cli_protect(cli, to->preview, input) &&
           tw_cli_protect(cli, to->preview, to->output);
}

static bool run_kind(tw_cli *cli, size_t kind)
{
    cli->command = KINDS[kind];
    return cli->command->run(cli);
}

static bool print_all_help(tw_cli *cli)
{
    for (size_t i = 0; i < TW_COUNT(KINDS); i++) {
        fputs(i ? "\n" : "", stdout);
        run_kind(cli, i);
    }
    return false;
}

static bool run(tw_cli *cli)
{
    const char *names[TW_COUNT(KINDS) + 1] = {0};
    for (size_t i = 0; i < TW_COUNT(KINDS); i++)
        names[i] = strchr(KINDS[i]->name, ' ') + 1;
    const char *word = *cli->words;
    size_t kind;
    if (tw_cli_asks_for_help(cli) && *word == '-')
        return print_all_help(cli);
    return tw_cli_require(cli, word, "a kind of land, such as island") &&
           tw_cli_choose(cli, "generate", *cli->words++, names, &kind) && run_kind(cli, kind);
}

const tw_command tw_generate_command = {"generate", "Make up land that has rivers",
                                        "KIND --seed N -o PATH",
                                        "island --seed 1 -o island.thalweg", run};
