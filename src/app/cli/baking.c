#include "app/cli/baking.h"

#include "app/cli/sample.h"
#include "io/file/zip.h"
#include "io/raster/raster_list.h"
#include "io/vector/features.h"
#include "io/vector/locate.h"

static void set_ground_bounds(tw_bake_options *options, tw_box bounds)
{
    options->ground_south = bounds.min.y;
    options->ground_west = bounds.min.x;
    options->ground_north = bounds.max.y;
    options->ground_east = bounds.max.x;
}

/* A flag that may be repeated, and the fields that take its first file and the rest. */
typedef struct {
    const char **first;
    const char *const **more;
    size_t *more_count;
} file_fields;

static file_fields fields_for(tw_bake_options *o, tw_theme theme)
{
    const file_fields all[] = {
        [TW_THEME_RIVERS] = {&o->rivers, &o->more_rivers, &o->more_rivers_count},
        [TW_THEME_LAKES] = {&o->lakes, &o->more_lakes, &o->more_lakes_count},
        [TW_THEME_LAND] = {&o->land, &o->more_land, &o->more_land_count},
        [TW_THEME_SEA] = {&o->sea, &o->more_sea, &o->more_sea_count},
        [TW_THEME_ROADS] = {&o->roads, &o->more_roads, &o->more_roads_count},
        [TW_THEME_TOWNS] = {&o->towns, &o->more_towns, &o->more_towns_count},
    };
    return all[theme];
}

bool tw_baking_parse(tw_cli *cli, const tw_flag *own, size_t own_count, const tw_vec *center,
                     tw_bake_options *options)
{
    static const char *const samples[] = {"bangkok", NULL};
    tw_bake_options *o = options;
    tw_box bounds = {{NAN, NAN}, {NAN, NAN}};
    tw_strings files[TW_THEME_COUNT] = {0};
    tw_strings ground = {0};
    const char *sample = NULL;
    o->force_min_width = tw_flag_was_given(cli->words, "--min-width");
    o->force_smooth = tw_flag_was_given(cli->words, "--smooth");

    const tw_flag flags[] = {
        {"--rivers", &TW_FILES, &files[TW_THEME_RIVERS],
         "lines, as FILE or FILE:LAYER; repeat it for more"},
        {"--sample", &TW_NAME, &sample, "bangkok: built-in data for whatever isn't given"},
        {"--size", &TW_LENGTH, &o->size_m, "an area's side (200km)"},
        {"--resolution", &TW_WHOLE, &o->resolution, "texels a side (4096)"},
        {"--land", &TW_FILES, &files[TW_THEME_LAND],
         "polygons of land; repeatable (a built-in coast)"},
        {"--sea", &TW_FILES, &files[TW_THEME_SEA], "polygons of sea; repeatable"},
        {"--sea-from-ground", &TW_SWITCH, &o->sea_from_ground, "the sea is the picture's blue"},
        {"--no-sea", &TW_SWITCH, &o->no_sea, "rivers only"},
        {"--lakes", &TW_FILES, &files[TW_THEME_LAKES], "polygons of lakes or banks; repeatable"},
        {"--ground", &TW_FILES, &ground, "satellite imagery, or a folder of it; repeatable"},
        {"--ground-bounds", &TW_BOUNDS, &bounds, "its edges (from its world file or tags)"},
        {"--ground-credit", &TW_NAME, &o->ground_credit, "its credit (the file's name)"},
        {"--towns", &TW_FILES, &files[TW_THEME_TOWNS],
         "points with a population, or polygons; repeatable"},
        {"--roads", &TW_FILES, &files[TW_THEME_ROADS], "lines, with classes or none; repeatable"},
        {"--width-coefficient", &TW_NUMBER, &o->width_coefficient,
         "width is this times the root of discharge (13.9)"},
        {"--discharge-field", &TW_NAME, &o->discharge_field,
         "the column of m3/s (a known dataset's)"},
        {"--width-field", &TW_NAME, &o->width_field, "the column of widths, in metres"},
        {"--width", &TW_LENGTH, &o->width_m, "the width of rivers that have neither"},
        {"--id-field", &TW_NAME, &o->id_field, "the column of reaches' ids"},
        {"--downstream-field", &TW_NAME, &o->downstream_field,
         "that of the ids that they flow into"},
        {"--direction-field", &TW_NAME, &o->direction_field,
         "that which says if a line is drawn upstream"},
        {"--drawn-upstream", &TW_SWITCH, &o->drawn_upstream,
         "every line is drawn against the flow"},
        {"--min-width", &TW_LENGTH, &o->min_width_m, "drop narrower rivers (60m)"},
        {"--max-extension", &TW_LENGTH, &o->max_extension_m,
         "the farthest to carry a mouth to the sea (25km)"},
        {"--smooth", &TW_LENGTH, &o->smooth_m,
         "the scale of smoothing; 0 for none (one step, for lines on a grid)"},
        {"--credits", &TW_NAME, &o->credits,
         "the rivers' credit (their dataset's, or file's name)"},
        {"--backend", &TW_BACKEND, &o->backend, "auto, gpu, cpu or cpu-portable (auto)"},
        {"--threads", &TW_WHOLE, &o->threads, "how many to use (all cores)"},
    };
    size_t choice;
    for (tw_theme theme = 0; theme < TW_THEME_COUNT; theme++)
        if (!TW_RESERVE(&cli->job, &files[theme], cli->word_count + 1))
            return false;
    if (!TW_RESERVE(&cli->job, &ground, cli->word_count + 1) ||
        !tw_cli_parse_both(cli, own, own_count, flags, TW_COUNT(flags), 0))
        return false;
    for (tw_theme theme = 0; theme < TW_THEME_COUNT; theme++) {
        file_fields fields = fields_for(o, theme);
        *fields.first = files[theme].count ? files[theme].items[0] : NULL;
        *fields.more = files[theme].items + 1;
        *fields.more_count = files[theme].count ? files[theme].count - 1 : 0;
    }
    o->ground = ground.count ? ground.items[0] : NULL;
    o->more_ground = ground.items + 1;
    o->more_ground_count = ground.count ? ground.count - 1 : 0;

    o->terms = cli->job.terms;
    o->center_lat = center ? center->y : NAN;
    o->center_lon = center ? center->x : NAN;
    set_ground_bounds(o, bounds);
    return !sample ||
           (tw_cli_choose(cli, "--sample", sample, samples, &choice) && tw_sample_apply(cli, o));
}

/* The input may be a zip, a folder, or any part of a shapefile. If it can't be found, the bake will
 * say so. */
static bool protect_vectors(tw_cli *cli, const tw_bake_options *options, const char *output,
                            const char *input, tw_theme theme)
{
    static const char *const parts[] = {".shp", ".shx", ".dbf", ".prj", ".cpg", ".credit"};
    const tw_inputs memory = {options->files, options->file_count, NULL};
    if (!output || !input || tw_input_is_in_memory(&memory, input))
        return true;
    tw_job job = tw_job_child(&cli->job);
    const tw_inputs disk = {0};
    const char *layer;
    const char *path = tw_zip_prefix(input) ? input : tw_locate(&job, &disk, input, theme, &layer);
    const char *zip = path ? tw_format(&job, "%.*s", (int)tw_zip_prefix(path), path) : NULL;
    bool ok = tw_cli_protect(cli, output, path) && tw_cli_protect(cli, output, zip);
    for (size_t i = 0; ok && path && !tw_zip_prefix(path) && i < TW_COUNT(parts); i++)
        ok = tw_cli_protect(cli, output, tw_input_sibling(&job, &disk, path, parts[i]));
    tw_job_end(&job, NULL);
    return ok;
}

bool tw_baking_protect(tw_cli *cli, const tw_bake_options *options, const char *output)
{
    tw_bake_options copy = *options;
    const tw_bake_options *o = options;
    bool ok = true;
    for (tw_theme theme = 0; ok && theme < TW_THEME_COUNT; theme++) {
        file_fields fields = fields_for(&copy, theme);
        ok = protect_vectors(cli, o, output, *fields.first, theme);
        for (size_t i = 0; ok && i < *fields.more_count; i++)
            ok = protect_vectors(cli, o, output, (*fields.more)[i], theme);
    }
    tw_raster_paths ground = {o->ground, o->more_ground, o->more_ground_count};
    return ok && tw_raster_protect(&cli->job, ground, output);
}
