#include "app/cli/sample.h"

#include "embedded.h"
#include "io/vector/datasets.h"
#include "sources/region/paths.h"

#include <glob.h>
#include <math.h>
#include <string.h>
#include <zstd.h>

static const double CENTER_LAT = 13.85, CENTER_LON = 100.5;

static const char STANDIN_CREDIT[] =
    "Rivers: World Data Bank II lines from GSHHG (LGPL), standing in for HydroRIVERS; they lie "
    "about 0.5 km off in Bangkok and up to 6.7 km off north of it.\n"
    "Discharges after HydroRIVERS, www.hydrosheds.org (Lehner and Grill 2013).";
static const char COAST_CREDIT[] = "GSHHG (Wessel and Smith 1996), LGPL.";
static const char TOWNS_CREDIT[] = "written for Thalweg's sample by a model, and approximate.";
static const char OSM_CREDIT[] = TW_OSM_CREDIT;

static const char REAL_RIVERS[] =
    "data/hydrorivers/{,HydroRIVERS_v10_as_shp/{,*/}}HydroRIVERS_v10_as.shp";

#define PART(name, extension)                                                                      \
    {                                                                                              \
        "sample:" #name "." #extension, tw_embedded_##name##_##extension.data,                     \
            tw_embedded_##name##_##extension.size                                                  \
    }
#define CREDIT(name, text)                                                                         \
    {                                                                                              \
        "sample:" #name ".credit", text, sizeof(text) - 1                                          \
    }

/* The streets would be twice the size of all the rest. */
static bool unpack_roads(tw_job *job, tw_memory_file *file)
{
    tw_bytes packed = tw_embedded_osm_roads_shp_zst;
    size_t size = (size_t)ZSTD_getFrameContentSize(packed.data, packed.size);
    char *bytes = TW_NEW(job, char, size);
    *file = (tw_memory_file){"sample:osm_roads.shp", bytes, size};
    return bytes && (ZSTD_decompress(bytes, size, packed.data, packed.size) == size ||
                     tw_fail(job, TW_ERROR_MEMORY, "out of memory"));
}

static bool add_files(tw_job *job, bool with_roads, tw_bake_options *options)
{
    /* clang-format off */
    const tw_memory_file files[] = {
        PART(bangkok_standin, shp), PART(bangkok_standin, shx), PART(bangkok_standin, dbf),
        PART(bangkok_land, shp), PART(bangkok_land, shx), CREDIT(bangkok_land, COAST_CREDIT),
        PART(bangkok_towns, csv), CREDIT(bangkok_towns, TOWNS_CREDIT),
        PART(osm_water, shp), PART(osm_water, shx), PART(osm_water, dbf),
        PART(osm_canals, shp), PART(osm_canals, shx), PART(osm_canals, dbf),
        PART(osm_land_use, shp), PART(osm_land_use, shx), PART(osm_land_use, dbf),
        PART(osm_roads, shx), PART(osm_roads, dbf),
        CREDIT(osm_water, OSM_CREDIT), CREDIT(osm_canals, OSM_CREDIT),
        CREDIT(osm_land_use, OSM_CREDIT), CREDIT(osm_roads, OSM_CREDIT),
    };
    /* clang-format on */
    tw_memory_file *lasting = TW_NEW(job, tw_memory_file, TW_COUNT(files) + 1);
    options->files = lasting ? memcpy(lasting, files, sizeof files) : NULL;
    options->file_count = TW_COUNT(files) + with_roads;
    return lasting && (!with_roads || unpack_roads(job, &lasting[TW_COUNT(files)]));
}

/* The canals belong with the banks, whoever's the rivers are. */
static bool add_survey(tw_job *job, tw_bake_options *options)
{
    tw_strings rivers = {0};
    if (!tw_path_list_append(job, tw_input_paths(options, TW_INPUT_RIVERS), &rivers) ||
        !TW_PUSH(job, &rivers, "sample:osm_canals.shp"))
        return false;
    tw_input_set_paths(options, TW_INPUT_RIVERS, tw_path_list_of(&rivers));
    options->water = "sample:osm_water.shp";
    return true;
}

bool tw_sample_apply(tw_cli *cli, tw_sample sample, tw_bake_options *options)
{
    tw_job *job = &cli->job;
    if (!options->rivers) {
        /* A credit that was given never replaces that of the sample's own data. */
        const char *given = options->credits ? options->credits : "";
        options->credits = tw_format(job, "%s\n%s", given, STANDIN_CREDIT);
        options->rivers = "sample:bangkok_standin.shp";
    }
    if (!options->land && !options->sea && !options->no_sea && !options->sea_from_ground)
        options->land = "sample:bangkok_land.shp";
    if (!options->towns)
        options->towns = "sample:bangkok_towns.csv";
    if (isnan(options->center_lat)) {
        options->center_lat = CENTER_LAT;
        options->center_lon = CENTER_LON;
    }
    options->no_globe |= sample == TW_SAMPLE_BANGKOK;
    options->natural |= sample == TW_SAMPLE_BANGKOK_OSM;

    bool with_city = sample == TW_SAMPLE_BANGKOK_OSM && !options->osm;
    bool with_roads = with_city && !options->roads;
    if (with_roads)
        options->roads = "sample:osm_roads.shp";
    if (with_city && !options->cover)
        options->cover = "sample:osm_land_use.shp";
    return job->error.status == TW_OK &&
           (!with_city || options->water || add_survey(job, options)) &&
           add_files(job, with_roads, options);
}

bool tw_sample_open(tw_cli *cli)
{
    tw_bake_options options = tw_bake_defaults();
    options.backend = TW_BACKEND_CPU;
    glob_t found;
    if (glob(REAL_RIVERS, GLOB_BRACE, NULL, &found) == 0)
        options.rivers = found.gl_pathv[0];
    tw_baked *baked = tw_sample_apply(cli, TW_SAMPLE_BANGKOK_OSM, &options)
                          ? tw_bake(&options, &cli->job.error)
                          : NULL;
    globfree(&found);
    if (!baked)
        return false;
    tw_baked_info info = {.size = sizeof info};
    tw_baked_describe(baked, &info);
    cli->area = tw_area_open_memory(info.bytes, info.byte_count, NULL, &cli->job.error);
    tw_baked_free(baked);
    return cli->area != NULL;
}
