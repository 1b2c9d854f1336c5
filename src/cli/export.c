#include "export/export.h"

#include "cli/flags.h"

static const struct {
    const char *name;
    tw_exporter *write;
} FORMATS[] = {
    {"geotiff", tw_export_geotiff},
    {"geojson", tw_export_geojson},
};

static tw_exporter *choose_format(tw_cli *cli, const char *name)
{
    const char *names[TW_COUNT(FORMATS) + 1] = {0};
    for (size_t i = 0; i < TW_COUNT(FORMATS); i++)
        names[i] = FORMATS[i].name;
    size_t index;
    return tw_cli_choose(cli, "--to", name, names, &index) ? FORMATS[index].write : NULL;
}

static bool run(tw_cli *cli)
{
    const char *format = NULL;
    const char *output = NULL;
    const tw_flag flags[] = {
        {"--to", &TW_NAME, &format, "geotiff (the field, in metres) or geojson (centre lines)"},
        {"-o", &TW_FILE, &output, "the file to write"},
    };
    if (!tw_cli_parse(cli, flags, TW_COUNT(flags), 1, 1) ||
        !tw_cli_require(cli, format, "--to FORMAT") || !tw_cli_require(cli, output, "-o PATH"))
        return false;
    const char *input = cli->arguments.items[0];
    tw_exporter *write = choose_format(cli, format);
    if (!write || !tw_cli_protect(cli, output, input) || !tw_cli_open_area(cli, input))
        return false;
    tw_export export = tw_export_of(&cli->job, cli->area, output);
    return write(&export) && tw_cli_print_written(cli, output);
}

const tw_command tw_export_command = {"export", "Write an area in another program's format",
                                      "AREA --to FORMAT -o PATH",
                                      "bangkok.thalweg --to geotiff -o bangkok.tif", run};
