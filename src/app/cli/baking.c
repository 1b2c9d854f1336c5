#include "app/cli/baking.h"

#include "app/cli/sample.h"
#include "io/file/zip.h"
#include "io/raster/world_file.h"
#include "io/vector/features.h"
#include "io/vector/locate.h"

static void set_ground_bounds(tw_bake_options *options, tw_box bounds)
{
    options->ground_south = bounds.min.y;
    options->ground_west = bounds.min.x;
    options->ground_north = bounds.max.y;
    options->ground_east = bounds.max.x;
}

bool tw_baking_parse(tw_cli *cli, const tw_flag *own, size_t own_count, const tw_vec *center,
                     tw_bake_options *options)
{
    static const char *const samples[] = {"bangkok", NULL};
    tw_bake_options *o = options;
    tw_box bounds = {{NAN, NAN}, {NAN, NAN}};
    tw_strings rivers = {0};
    const char *sample = NULL;

    const tw_flag flags[] = {
        {"--rivers", &TW_FILES, &rivers, "a shapefile, GeoJSON, zip or folder; repeat it for more"},
        {"--sample", &TW_NAME, &sample, "bangkok: built-in data for whatever isn't given"},
        {"--size", &TW_LENGTH, &o->size_m, "an area's side (200km)"},
        {"--resolution", &TW_WHOLE, &o->resolution, "texels a side (4096)"},
        {"--land", &TW_FILE, &o->land, "polygons of land (a built-in world coast)"},
        {"--sea", &TW_FILE, &o->sea, "polygons of sea"},
        {"--sea-from-ground", &TW_SWITCH, &o->sea_from_ground, "the sea is the picture's blue"},
        {"--no-sea", &TW_SWITCH, &o->no_sea, "rivers only"},
        {"--lakes", &TW_FILE, &o->lakes, "polygons of lakes, such as HydroLAKES"},
        {"--ground", &TW_FILE, &o->ground, "a satellite picture: GeoTIFF, PNG or JPEG"},
        {"--ground-bounds", &TW_BOUNDS, &bounds, "its edges (from its world file or tags)"},
        {"--ground-credit", &TW_NAME, &o->ground_credit, "its credit (the file's name)"},
        {"--towns", &TW_FILE, &o->towns, "points with a population, or polygons"},
        {"--roads", &TW_FILE, &o->roads, "lines, with OpenStreetMap's classes or none"},
        {"--width-coefficient", &TW_NUMBER, &o->width_coefficient,
         "width is this times the root of discharge (13.9)"},
        {"--discharge-field", &TW_NAME, &o->discharge_field, "the column of m3/s (DIS_AV_CMS)"},
        {"--width-field", &TW_NAME, &o->width_field, "or a column of widths, in metres"},
        {"--width", &TW_LENGTH, &o->width_m, "or one width for every river"},
        {"--min-width", &TW_LENGTH, &o->min_width_m, "drop narrower rivers (60m)"},
        {"--max-extension", &TW_LENGTH, &o->max_extension_m,
         "the farthest to carry a mouth to the sea (25km)"},
        {"--smooth", &TW_LENGTH, &o->smooth_m,
         "the scale of smoothing; 0 for none (one step, for lines on a grid)"},
        {"--credits", &TW_NAME, &o->credits, "the credit to store (HydroRIVERS')"},
        {"--backend", &TW_BACKEND, &o->backend, "auto, gpu, cpu or cpu-portable (auto)"},
        {"--threads", &TW_WHOLE, &o->threads, "how many to use (all cores)"},
    };
    size_t choice;
    if (!TW_RESERVE(&cli->job, &rivers, cli->word_count + 1) ||
        !tw_cli_parse_both(cli, own, own_count, flags, TW_COUNT(flags), 0))
        return false;
    o->terms = cli->job.terms;
    o->rivers = rivers.items[0];
    o->more_rivers = rivers.items + 1;
    o->more_rivers_count = rivers.count ? rivers.count - 1 : 0;

    o->center_lat = center ? center->y : NAN;
    o->center_lon = center ? center->x : NAN;
    set_ground_bounds(o, bounds);
    return !sample ||
           (tw_cli_choose(cli, "--sample", sample, samples, &choice) && tw_sample_apply(cli, o));
}

/* The input may be a zip, a folder, or any part of a shapefile. If it can't be found, the bake will
 * say so. */
static bool protect_shapes(tw_cli *cli, const char *output, const char *input, unsigned sorts)
{
    static const char *const parts[] = {".shp", ".shx", ".dbf", ".prj", ".cpg"};
    if (!output || !input)
        return true;
    tw_job job = tw_job_child(&cli->job);
    const tw_inputs disk = {0};
    const char *path = tw_is_folder(input) ? tw_locate(&job, &disk, input, sorts) : input;
    bool ok =
        tw_cli_protect(cli, output, path) &&
        tw_cli_protect(cli, output, tw_format(&job, "%.*s", (int)tw_zip_prefix(input), input));
    for (size_t i = 0; ok && path && !tw_zip_prefix(path) && i < TW_COUNT(parts); i++)
        ok = tw_cli_protect(cli, output, tw_input_sibling(&job, &disk, path, parts[i]));
    tw_job_end(&job, NULL);
    return ok;
}

bool tw_baking_protect(tw_cli *cli, const tw_bake_options *options, const char *output)
{
    const tw_bake_options *o = options;
    bool ok = protect_shapes(cli, output, o->rivers, TW_LINES) &&
              protect_shapes(cli, output, o->roads, TW_LINES) &&
              protect_shapes(cli, output, o->land, TW_POLYGONS) &&
              protect_shapes(cli, output, o->sea, TW_POLYGONS) &&
              protect_shapes(cli, output, o->lakes, TW_POLYGONS) &&
              protect_shapes(cli, output, o->towns, TW_POINTS | TW_POLYGONS);
    for (size_t i = 0; ok && i < o->more_rivers_count; i++)
        ok = protect_shapes(cli, output, o->more_rivers[i], TW_LINES);
    return ok && (!o->ground ||
                  (tw_cli_protect(cli, output, o->ground) &&
                   tw_cli_protect(cli, output,
                                  tw_world_file_find(&cli->job, &(tw_inputs){0}, o->ground))));
}
