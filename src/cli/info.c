#include "cli/flags.h"
#include "cli/summary.h"

static void print_text(const json_t *report, const tw_area_info *info)
{
    tw_summary_print(report);
    const json_t *warnings = json_object_get(report, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        if (json_is_string(json_array_get(warnings, i)))
            printf("Warning   %s\n", json_string_value(json_array_get(warnings, i)));
    printf("Field     steps of %.3g m, clamped at %.5g m; format version %u\n\n%s\n", info->step_m,
           info->clamp_m, info->format_version, info->credits);
}

static bool run(tw_cli *cli)
{
    if (!tw_cli_parse(cli, NULL, 0, 1, 1) || !tw_cli_open_area(cli, cli->arguments.items[0]))
        return false;
    tw_area_info info = {.size = sizeof info};
    tw_area_describe(cli->area, &info);
    json_t *report = tw_summary_parse(cli, cli->arguments.items[0], info.report);
    if (report && cli->json) {
        json_object_update_new(report, json_pack("{si so so so}", "format_version",
                                                 (int)info.format_version, "step_m",
                                                 tw_json_number(info.step_m, 12), "clamp_m",
                                                 tw_json_number(info.clamp_m, 6), "credits",
                                                 tw_json_text(info.credits)));
        return tw_cli_print_json(cli, report);
    }
    if (report)
        print_text(report, &info);
    json_decref(report);
    return report != NULL;
}

const tw_command tw_info_command = {"info", "Check an area file and describe it", "AREA",
                                    "bangkok.thalweg --json", run};
