#include "app/cli/sample.h"

#include "embedded.h"

#include <math.h>
#include <string.h>

static const double CENTER_LAT = 13.85, CENTER_LON = 100.5;

static const char STANDIN_CREDIT[] =
    "Rivers: World Data Bank II lines from GSHHG (LGPL), standing in for HydroRIVERS; they lie "
    "about 0.5 km off in Bangkok and up to 6.7 km off north of it.\n"
    "Discharges after HydroRIVERS, www.hydrosheds.org (Lehner and Grill 2013).";
static const char COAST_CREDIT[] = "GSHHG (Wessel and Smith 1996), LGPL.";
static const char TOWNS_CREDIT[] = "written for Thalweg's sample by a model, and approximate.";

static tw_memory_file memory_file(const char *path, tw_bytes bytes)
{
    return (tw_memory_file){path, bytes.data, bytes.size};
}

static bool add_files(tw_cli *cli, tw_bake_options *options)
{
    const tw_memory_file files[] = {
        memory_file("sample:bangkok_standin.shp", tw_embedded_bangkok_standin_shp),
        memory_file("sample:bangkok_standin.shx", tw_embedded_bangkok_standin_shx),
        memory_file("sample:bangkok_standin.dbf", tw_embedded_bangkok_standin_dbf),
        memory_file("sample:bangkok_land.shp", tw_embedded_bangkok_land_shp),
        memory_file("sample:bangkok_land.shx", tw_embedded_bangkok_land_shx),
        memory_file("sample:bangkok_towns.csv", tw_embedded_bangkok_towns_csv),
        {"sample:bangkok_land.credit", COAST_CREDIT, strlen(COAST_CREDIT)},
        {"sample:bangkok_towns.credit", TOWNS_CREDIT, strlen(TOWNS_CREDIT)},
    };
    void *lasting = tw_alloc(&cli->job, 1, sizeof files);
    options->files = lasting ? memcpy(lasting, files, sizeof files) : NULL;
    options->file_count = TW_COUNT(files);
    return lasting != NULL;
}

bool tw_sample_apply(tw_cli *cli, tw_bake_options *options)
{
    bool own_coast =
        !options->land && !options->sea && !options->no_sea && !options->sea_from_ground;
    if (!options->rivers) {
        /* A credit that was given never replaces that of the sample's own data. */
        const char *given = options->credits ? options->credits : "";
        options->credits = tw_format(&cli->job, "%s\n%s", given, STANDIN_CREDIT);
        options->rivers = "sample:bangkok_standin.shp";
    }
    options->no_globe = true;
    if (own_coast)
        options->land = "sample:bangkok_land.shp";
    if (!options->towns)
        options->towns = "sample:bangkok_towns.csv";
    if (isnan(options->center_lat)) {
        options->center_lat = CENTER_LAT;
        options->center_lon = CENTER_LON;
    }
    return cli->job.error.status == TW_OK && add_files(cli, options);
}

bool tw_sample_open(tw_cli *cli)
{
    tw_bake_options options = tw_bake_defaults();
    options.backend = TW_BACKEND_CPU;
    tw_baked *baked = tw_sample_apply(cli, &options) ? tw_bake(&options, &cli->job.error) : NULL;
    if (!baked)
        return false;
    tw_baked_info info = {.size = sizeof info};
    tw_baked_describe(baked, &info);
    cli->area = tw_area_open_memory(info.bytes, info.byte_count, NULL, &cli->job.error);
    tw_baked_free(baked);
    return cli->area != NULL;
}
