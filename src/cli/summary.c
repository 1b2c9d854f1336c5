#include "cli/summary.h"

json_t *tw_summary_parse(tw_cli *cli, const char *path, const char *report)
{
    json_t *object = json_loads(report, 0, NULL);
    if (json_is_object(object))
        return object;
    json_decref(object);
    return tw_fail_null(&cli->job, TW_ERROR_DAMAGED, "%s: its report is damaged. Bake it again.",
                        path);
}

static double number_in(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static void print_position(const json_t *pair)
{
    printf("%.4f,%.4f", json_number_value(json_array_get(pair, 0)),
           json_number_value(json_array_get(pair, 1)));
}

static void print_mouth(const json_t *mouth)
{
    printf("          reach %.0f at ", number_in(mouth, "reach"));
    print_position(json_object_get(mouth, "at"));
    if (!json_is_true(json_object_get(mouth, "reaches_sea")))
        puts(", which finds no sea");
    else if (number_in(mouth, "extended_m") > 0)
        printf(", carried %.0f m on to the sea\n", number_in(mouth, "extended_m"));
    else
        puts(", in the sea");
}

static void print_irregular(json_t *counts)
{
    for (void *at = json_object_iter(counts); at; at = json_object_iter_next(counts, at))
        if (json_number_value(json_object_iter_value(at)) > 0)
            printf("          %s: %.0f\n", json_object_iter_key(at),
                   json_number_value(json_object_iter_value(at)));
}

void tw_summary_print(const json_t *report)
{
    const json_t *reaches = json_object_get(report, "reaches");
    const json_t *mouths = json_object_get(report, "mouths");
    const char *gpu = json_string_value(json_object_get(report, "gpu"));
    printf("Area      %g km at %.0f texels (%.3g m each), centred on ",
           number_in(report, "size_m") / 1000, number_in(report, "resolution"),
           number_in(report, "texel_m"));
    print_position(json_object_get(report, "center"));
    printf("\nBaked on  %s%s\n", gpu ? "the GPU: " : "the CPU", gpu ? gpu : "");
    printf("Reaches   %.0f read, %.0f kept, %.0f in the area\n", number_in(reaches, "read"),
           number_in(reaches, "kept_in_file"), number_in(reaches, "kept"));
    print_irregular(json_object_get(report, "irregular"));
    printf("Mouths    %zu\n", json_array_size(mouths));
    for (size_t i = 0; i < json_array_size(mouths); i++)
        print_mouth(json_array_get(mouths, i));
}
