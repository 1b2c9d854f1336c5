#include "base/clock.h"
#include "cli/flags.h"
#include "cli/sample.h"
#include "cli/summary.h"
#include "export/export.h"
#include "formats/world_file.h"
#include "geo/vec.h"

typedef struct {
    tw_bake_options options;
    const char *output, *preview;
} request;

static void set_ground_bounds(tw_bake_options *options, tw_box bounds)
{
    options->ground_south = bounds.min.y;
    options->ground_west = bounds.min.x;
    options->ground_north = bounds.max.y;
    options->ground_east = bounds.max.x;
}

static bool parse(tw_cli *cli, request *r)
{
    /* In the order of tw_backend. */
    static const char *const backends[] = {"auto", "gpu", "cpu", "cpu-portable", NULL};
    static const char *const samples[] = {"bangkok", NULL};
    tw_bake_options *o = &r->options;
    tw_vec center = {NAN, NAN};
    tw_box bounds = {center, center};
    const char *sample = NULL;
    const char *backend = backends[0];
    const tw_flag flags[] = {
        {"--rivers", &TW_FILE, &o->rivers, "a HydroRIVERS shapefile"},
        {"--center", &TW_POSITION, &center, "the middle of the area"},
        {"--sample", &TW_NAME, &sample, "bangkok: built-in data for whatever isn't given"},
        {"-o", &TW_FILE, &r->output, "the area file to write"},
        {"--size", &TW_LENGTH, &o->size_m, "the area's side (200km)"},
        {"--resolution", &TW_WHOLE, &o->resolution, "texels a side (4096)"},
        {"--land", &TW_FILE, &o->land, "polygons of land (a built-in world coast)"},
        {"--sea", &TW_FILE, &o->sea, "polygons of sea"},
        {"--sea-from-ground", &TW_SWITCH, &o->sea_from_ground, "the sea is the picture's blue"},
        {"--no-sea", &TW_SWITCH, &o->no_sea, "rivers only"},
        {"--ground", &TW_FILE, &o->ground, "a satellite picture: GeoTIFF, PNG or JPEG"},
        {"--ground-bounds", &TW_BOUNDS, &bounds, "its edges (from its world file or tags)"},
        {"--ground-credit", &TW_NAME, &o->ground_credit, "its credit (the file's name)"},
        {"--towns", &TW_FILE, &o->towns, "points with a population, or polygons"},
        {"--roads", &TW_FILE, &o->roads, "lines, with OpenStreetMap's classes or none"},
        {"--width-coefficient", &TW_NUMBER, &o->width_coefficient,
         "width is this times the root of discharge (13.9)"},
        {"--min-width", &TW_LENGTH, &o->min_width_m, "drop narrower rivers (60m)"},
        {"--max-extension", &TW_LENGTH, &o->max_extension_m,
         "the farthest to carry a mouth to the sea (25km)"},
        {"--smooth", &TW_LENGTH, &o->smooth_m, "the scale of smoothing; 0 for none (460m)"},
        {"--credits", &TW_NAME, &o->credits, "the credit to store (HydroRIVERS')"},
        {"--backend", &TW_NAME, &backend, "auto, gpu, cpu or cpu-portable (auto)"},
        {"--threads", &TW_WHOLE, &o->threads, "how many to use (all cores)"},
        {"--preview", &TW_FILE, &r->preview, "also write a map, as a PNG"},
    };
    size_t choice;
    if (!tw_cli_parse(cli, flags, TW_COUNT(flags), 0, 0) ||
        !tw_cli_choose(cli, "--backend", backend, backends, &choice))
        return false;
    o->backend = (tw_backend)choice;
    o->center_lat = center.y;
    o->center_lon = center.x;
    set_ground_bounds(o, bounds);
    if (sample &&
        !(tw_cli_choose(cli, "--sample", sample, samples, &choice) && tw_sample_apply(cli, o)))
        return false;
    return tw_cli_require(cli, o->rivers, "--rivers FILE, or --sample bangkok") &&
           tw_cli_require(cli, !isnan(o->center_lat), "--center LAT,LON") &&
           tw_cli_require(cli, r->output, "-o AREA, the file to write");
}

static bool protect_inputs(tw_cli *cli, const tw_bake_options *options, const char *output)
{
    static const char *const parts[] = {".shp", ".shx", ".dbf", ".prj", ".cpg"};
    const char *const inputs[] = {options->rivers, options->land, options->sea, options->towns,
                                  options->roads};
    bool ok = !options->ground ||
              (tw_cli_protect(cli, output, options->ground) &&
               tw_cli_protect(cli, output,
                              tw_world_file_find(&cli->job, &(tw_inputs){0}, options->ground)));
    for (size_t i = 0; i < TW_COUNT(inputs); i++) {
        ok = ok && tw_cli_protect(cli, output, inputs[i]);
        for (size_t k = 0; ok && inputs[i] && k < TW_COUNT(parts); k++)
            ok = tw_cli_protect(cli, output,
                                tw_input_sibling(&cli->job, &(tw_inputs){0}, inputs[i], parts[k]));
    }
    return ok;
}

static bool write_preview(tw_cli *cli, const tw_baked_info *info, const char *path)
{
    cli->area = tw_area_open_memory(info->bytes, info->byte_count, NULL, &cli->job.error);
    if (!cli->area)
        return false;
    tw_export export = tw_export_of(&cli->job, cli->area, path);
    return tw_export_preview(&export);
}

static bool print_result(tw_cli *cli, const request *r, const tw_baked_info *info, double write_ms)
{
    json_t *report = tw_summary_parse(cli, r->output, info->report);
    if (!report)
        return false;
    const json_t *warnings = json_object_get(report, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        tw_cli_warn("%s", json_string_value(json_array_get(warnings, i)));
    if (cli->json) {
        json_object_set_new(report, "timings_ms",
                            json_pack("{so so so so}", "read", tw_json_number(info->read_ms, 2),
                                      "shape", tw_json_number(info->shape_ms, 2), "field",
                                      tw_json_number(info->field_ms, 2), "write",
                                      tw_json_number(write_ms, 2)));
        return tw_cli_print_json(cli, report);
    }
    tw_summary_print(report);
    json_decref(report);
    printf("Wrote %s (%.1f MB) in %.0f ms\n", r->output, (double)info->byte_count / 1e6,
           info->read_ms + info->shape_ms + info->field_ms + write_ms);
    return !r->preview || tw_cli_print_written(cli, r->preview);
}

/* The preview goes first, so that a command that fails has left the old area alone. */
static bool deliver(tw_cli *cli, const request *r, const tw_baked *baked)
{
    tw_baked_info info = {.size = sizeof info};
    tw_baked_describe(baked, &info);
    if (r->preview && !write_preview(cli, &info, r->preview))
        return false;
    double start_ms = tw_now_ms();
    return tw_baked_save(baked, r->output, &cli->job.error) &&
           (tw_same_file(r->output, "/dev/stdout") ||
            print_result(cli, r, &info, info.pack_ms + tw_now_ms() - start_ms));
}

static bool run(tw_cli *cli)
{
    request r = {.options = tw_bake_defaults()};
    if (!parse(cli, &r) || !protect_inputs(cli, &r.options, r.output) ||
        !protect_inputs(cli, &r.options, r.preview) || !tw_cli_protect(cli, r.preview, r.output))
        return false;
    tw_baked *baked = tw_bake(&r.options, &cli->job.error);
    bool ok = baked && deliver(cli, &r, baked);
    tw_baked_free(baked);
    return ok;
}

const tw_command tw_bake_command = {
    "bake", "Bake an area from river data", "--rivers FILE --center LAT,LON -o AREA [OPTIONS]",
    "--sample bangkok -o bangkok.thalweg --preview bangkok.png", run};
