#include "app/cli/summary.h"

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

static void print_grid(const json_t *report)
{
    printf("Area      %g km at ", number_in(report, "size_m") / 1000);
    if (number_in(report, "columns") != number_in(report, "rows"))
        printf("%.0f by %.0f", number_in(report, "columns"), number_in(report, "rows"));
    else
        printf("%.0f", number_in(report, "resolution"));
    printf(" texels (%.3g m each), ", number_in(report, "texel_m"));
    bool on_earth = json_is_array(json_object_get(report, "center"));
    fputs(on_earth ? "centred on " : "with no place on Earth", stdout);
    if (on_earth)
        print_position(json_object_get(report, "center"));
    putchar('\n');
}

static void print_imported(const json_t *report, size_t most_mouths)
{
    const json_t *reaches = json_object_get(report, "reaches");
    const json_t *mouths = json_object_get(report, "mouths");
    printf("Reaches   %.0f read, %.0f kept, %.0f in the area\n", number_in(reaches, "read"),
           number_in(reaches, "kept_in_file"), number_in(reaches, "kept"));
    print_irregular(json_object_get(report, "irregular"));
    const json_t *surveyed = json_object_get(report, "surveyed");
    if (surveyed)
        printf("Surveyed  %.0f polygons of water, %.0f of them repaired\n",
               number_in(surveyed, "polygons"), number_in(surveyed, "repaired"));
    const json_t *natural = json_object_get(report, "natural");
    if (natural)
        printf("Natural   %.1f km of river, with %.0f bars, %.0f islands and %.0f junctions\n",
               number_in(natural, "shaped_m") / 1000, number_in(natural, "bars"),
               number_in(natural, "islands"), number_in(natural, "junctions"));
    printf("Mouths    %zu\n", json_array_size(mouths));
    size_t count = json_array_size(mouths);
    size_t shown = count > most_mouths ? most_mouths - 1 : count;
    for (size_t i = 0; i < shown; i++)
        print_mouth(json_array_get(mouths, i));
    if (shown < count)
        printf("          and %zu more, which 'thalweg info' lists\n", count - shown);
}

static void print_made(const json_t *report)
{
    printf("Reaches   %.0f, with %.0f confluences and %zu mouths\n",
           number_in(json_object_get(report, "reaches"), "kept"), number_in(report, "confluences"),
           json_array_size(json_object_get(report, "mouths")));
    printf("Lakes     %.0f\n", number_in(report, "lakes"));
    if (number_in(report, "breached") > 0)
        printf("          %.0f more were breached, as noise or dammed gorges; --exact-heights "
               "keeps them\n",
               number_in(report, "breached"));
    printf("Falls     %.0f\n", number_in(report, "falls"));
}

static void print_map(const json_t *report)
{
    const json_t *roads = json_object_get(report, "roads");
    if (roads)
        printf(
            "Roads     %.1f km of streets, %.1f of railways and %.1f of paths; %.1f on bridges\n",
            number_in(roads, "streets_m") / 1000, number_in(roads, "railways_m") / 1000,
            number_in(roads, "paths_m") / 1000, number_in(roads, "bridges_m") / 1000);
    const json_t *buildings = json_object_get(report, "buildings");
    if (buildings)
        printf(
            "Buildings %.0f, %.0f of them with a height; left out: %.0f in water, %.0f repeated\n",
            number_in(buildings, "kept"), number_in(buildings, "with_height"),
            number_in(buildings, "in_water"), number_in(buildings, "repeated"));
}

void tw_summary_print(const json_t *report, size_t most_mouths)
{
    const char *gpu = json_string_value(json_object_get(report, "gpu"));
    print_grid(report);
    printf("Baked on  %s%s\n", gpu ? "the GPU: " : "the CPU", gpu ? gpu : "");
    if (json_object_get(report, "confluences"))
        print_made(report);
    else
        print_imported(report, most_mouths);
    print_map(report);
}
