#include "app/cli/baking.h"
#include "app/cli/deliver.h"
#include "app/cli/heightmap_flags.h"

#include <malloc.h>

typedef struct {
    tw_heightmap_flags heights;
    tw_trace_rules rules;
    tw_trace_options options;
    tw_bake_options map;
    tw_delivery delivery;
} request;

static bool parse(tw_cli *cli, request *r)
{
    tw_trace_rules *rules = &r->rules;
    tw_input_flags inputs;
    const tw_flag flags[] = {
        TW_HEIGHTMAP_FLAGS(&r->heights, "a heightmap, or a folder of them; repeatable"),
        {"-o", &TW_OUTPUT, &r->delivery.output, "the area file to write"},
        {"--size", &TW_LENGTH, &r->heights.map.size_m, "the longer side, if the file doesn't say"},
        {"--sea-level", &TW_HEIGHT, &rules->sea_level_m,
         "what is this low and meets the edge is sea"},
        {"--no-sea", &TW_SWITCH, &rules->no_sea, "not even an edge at height 0 is sea"},
        {"--stream-area", &TW_NUMBER, &rules->stream_area_km2,
         "km2 at which a stream begins (0.05)"},
        {"--stream-cells", &TW_NUMBER, &rules->stream_cells, "or cells, if that is more (50)"},
        {"--area-scale", &TW_NUMBER, &rules->area_scale,
         "multiplies catchments, for discharge (1)"},
        {"--discharge-coefficient", &TW_NUMBER, &rules->discharge_coefficient,
         "m3/s is this times km2 to a power (0.42)"},
        {"--discharge-exponent", &TW_NUMBER, &rules->discharge_exponent, "that power (0.69)"},
        {"--width-coefficient", &TW_NUMBER, &rules->width_coefficient,
         "width is this times m3/s to a power (1.5)"},
        {"--width-exponent", &TW_NUMBER, &rules->width_exponent, "that power (0.7)"},
        {"--min-width", &TW_LENGTH, &rules->min_width_m, "no stream is narrower (0.8m)"},
        {"--max-width", &TW_LENGTH, &rules->max_width_m, "nor wider (40m)"},
        {"--depth-coefficient", &TW_NUMBER, &rules->depth_coefficient,
         "depth is this times m3/s to a power (0.25)"},
        {"--depth-exponent", &TW_NUMBER, &rules->depth_exponent, "that power (0.4)"},
        {"--min-depth", &TW_LENGTH, &rules->min_depth_m, "no stream is shallower (0.1m)"},
        {"--max-depth", &TW_LENGTH, &rules->max_depth_m, "nor deeper (3m)"},
        {"--step", &TW_LENGTH, &rules->step_m, "between vertices (4m, or more on a coarse grid)"},
        {"--lake-area", &TW_NUMBER, &rules->lake_area_ha, "the hectares of the least lake (1)"},
        {"--lake-depth", &TW_LENGTH, &rules->lake_depth_m, "and its depth (1m)"},
        {"--exact-heights", &TW_SWITCH, &r->options.exact_heights,
         "breach no depression as noise, and take no flat for a lake"},
        {"--fall-drop", &TW_LENGTH, &rules->fall_drop_m, "the drop of the least fall (3m)"},
        {"--fall-slope", &TW_NUMBER, &rules->fall_slope_deg, "and its steepness, in degrees (30)"},
        TW_POPULATION_FLAG(&r->options),
        {"--osm", &TW_FILES, &inputs.files[TW_INPUT_OSM],
         "an OpenStreetMap extract, but not its water; repeatable"},
        TW_MAP_FLAGS(&inputs, &r->map),
        {"--save-grids", &TW_OUTPUT_FOLDER, &r->options.grids_folder,
         "also write the routing into this folder, as GeoTIFFs"},
        {"--preview", &TW_OUTPUT, &r->delivery.preview, "also write a map, as a PNG"},
        {"--credits", &TW_NAME, &r->options.credits, "the credit to store (the file's name)"},
        {"--backend", &TW_BACKEND, &r->options.backend, "auto, gpu, cpu or cpu-portable (auto)"},
        {"--threads", &TW_WHOLE, &r->options.threads, "how many to use (all cores)"},
    };
    if (!tw_heightmap_flags_begin(cli, &r->heights) || !tw_input_flags_begin(cli, &inputs) ||
        !tw_cli_parse(cli, flags, TW_COUNT(flags), 0, 0))
        return false;
    tw_input_flags_end(&inputs, &r->map);
    return tw_cli_require(cli, r->heights.paths.count, "--dem FILE") &&
           tw_heightmap_flags_end(cli, &r->heights) &&
           tw_cli_require(cli, r->delivery.output, "-o AREA, the file to write");
}

/* Left alone, glibc raises this as large blocks are freed, and then keeps a tenth more memory. */
static void return_spent_memory(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
#endif
}

static bool run(tw_cli *cli)
{
    return_spent_memory();
    request r = {.rules = tw_trace_default_rules(),
                 .options = tw_trace_defaults(),
                 .map = tw_bake_defaults()};
    r.options.map = &r.map;
    r.options.heightmap = &r.heights.map;
    r.options.rules = &r.rules;
    r.options.terms = cli->job.terms;
    r.delivery.threads = &r.options.threads;
    const tw_delivery *to = &r.delivery;
    return parse(cli, &r) && tw_heightmap_flags_protect(cli, &r.heights, to->output) &&
           tw_heightmap_flags_protect(cli, &r.heights, to->preview) &&
           tw_cli_protect(cli, to->preview, to->output) &&
           tw_baking_protect(cli, &r.map, to->output) &&
           tw_baking_protect(cli, &r.map, to->preview) &&
           tw_deliver(cli, to, tw_trace(&r.options, &cli->job.error));
}

const tw_command tw_trace_command = {
    "trace", "Find the rivers, lakes and falls in a heightmap", "--dem FILE -o AREA [OPTIONS]",
    "--dem alps.png --size 60km --height-range 454,4810 -o alps.thalweg", run};
