#include "io/vector/locate.h"

#include "io/file/zip.h"
#include "io/vector/shapefile.h"

#include <string.h>

enum {
    MAX_LOOKS = 64,
    SHP_HEADER_BYTES = 100,
    SHP_TYPE_AT = 32,
    NAMES_SHOWN = 4
};

static const char *const GDAL_EXTENSIONS[] = {".gpkg", ".fgb", ".kml", ".kmz", ".osm",
                                              ".pbf",  ".gml", ".tab", ".mif"};

/* macOS adds a twin of every file, with the same extension and none of the content. */
static bool is_litter(const char *inner_path)
{
    return strstr(inner_path, "__MACOSX") || strstr(inner_path, "/._");
}

/* One that can't be read is a candidate, so that the user hears what is wrong with it. */
static bool may_be_of_sorts(tw_job *job, const char *path, unsigned sorts)
{
    FILE *stream =
        tw_zip_prefix(path) ? tw_zip_unpack(job, path, SHP_HEADER_BYTES) : tw_file_open(job, path);
    int32_t header[SHP_HEADER_BYTES / 4];
    bool read = stream && fread(header, sizeof header, 1, stream) == 1;
    if (stream)
        fclose(stream);
    return !read || (tw_shape_sort_of(header[SHP_TYPE_AT / 4]) & sorts);
}

static const char *fail_several(tw_job *job, const char *path, const tw_strings *found)
{
    const char *names = tw_names_text(job, found, NAMES_SHOWN);
    return names ? tw_fail_null(job, TW_ERROR_FORMAT,
                                "%s: %zu files in it might do. Name one, such as: %s", path,
                                found->count, names)
                 : NULL;
}

static bool filter(tw_job *job, const tw_strings *paths, size_t outer_length, const char *extension,
                   tw_strings *found)
{
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        if (strcasecmp(tw_path_extension(path), extension) == 0 &&
            !is_litter(path + outer_length) && !TW_PUSH(job, found, path))
            return false;
    }
    return true;
}

/* Each look opens a zip afresh, so among very many the user must choose. */
static bool filter_by_sorts(tw_job *job, const tw_strings *shapefiles, unsigned sorts,
                            tw_strings *found)
{
    for (size_t i = 0; i < shapefiles->count; i++)
        if ((shapefiles->count > MAX_LOOKS || may_be_of_sorts(job, shapefiles->items[i], sorts)) &&
            !TW_PUSH(job, found, shapefiles->items[i]))
            return false;
    return job->error.status == TW_OK;
}

/* A geodatabase is a folder, which a zip need not list, so it is found by its first table. */
static bool filter_geodatabases(tw_job *job, const tw_strings *paths, tw_strings *found)
{
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        const char *table = strcasestr(path, ".gdb/a00000001.gdbtable");
        if (!table)
            continue;
        path = tw_format(job, "%.*s", (int)(table + strlen(".gdb") - path), path);
        if (!path || !TW_PUSH(job, found, path))
            return false;
    }
    return true;
}

static bool find_candidates(tw_job *job, const char *path, const tw_strings *paths, tw_theme theme,
                            tw_strings *found)
{
    size_t outer_length = strlen(path) - 1;
    tw_strings shapefiles = {0};
    if (!filter(job, paths, outer_length, ".shp", &shapefiles) ||
        !filter_by_sorts(job, &shapefiles, TW_THEMES[theme].sorts, found) ||
        (found->count == 0 && !filter(job, paths, outer_length, ".geojson", found)))
        return false;
    if (found->count > 0)
        return true;
    for (size_t i = 0; i < TW_COUNT(GDAL_EXTENSIONS); i++)
        if (!filter(job, paths, outer_length, GDAL_EXTENSIONS[i], found))
            return false;
    if (!filter_geodatabases(job, paths, found))
        return false;
    /* Last, a shapefile of the wrong sort, whose reader will say so. */
    if (found->count == 0)
        *found = shapefiles;
    return found->count > 0 ||
           tw_fail(job, TW_ERROR_FORMAT,
                   "%s: there is no .shp or .geojson in it, and no GeoPackage, geodatabase, "
                   "FlatGeobuf, KML, GML, MapInfo or OpenStreetMap file. Name the file itself.",
                   path);
}

/* Given a KMZ, GDAL overlooks the columns that its KML declares, so a lone KML is read by itself.
 */
static const char *find_lone_kml(tw_job *job, const char *kmz)
{
    const char *zip = tw_format(job, "%s/", kmz);
    if (!zip || tw_zip_prefix(zip) != strlen(kmz))
        return zip ? kmz : NULL;
    tw_strings paths = {0};
    tw_strings found = {0};
    if (!tw_zip_list(job, zip, &paths) || !filter(job, &paths, strlen(kmz), ".kml", &found))
        return NULL;
    return found.count == 1 ? found.items[0] : kmz;
}

static const char *find_inside(tw_job *job, const tw_inputs *inputs, const char *path,
                               tw_theme theme)
{
    bool is_zip = *path && tw_zip_prefix(path) == strlen(path);
    if (tw_input_is_in_memory(inputs, path))
        return path;
    if (!is_zip && !tw_is_folder(path))
        return strcasecmp(tw_path_extension(path), ".kmz") == 0 ? find_lone_kml(job, path) : path;
    tw_strings paths = {0};
    tw_strings found = {0};
    if (!tw_input_list(job, inputs, path, &paths) ||
        !find_candidates(job, path, &paths, theme, &found))
        return NULL;
    tw_strings stems = {0};
    for (size_t i = 0; i < found.count; i++) {
        const char *name = tw_path_name(found.items[i]);
        const char *stem = tw_format(job, "%.*s", (int)(tw_path_extension(name) - name), name);
        if (!stem || !TW_PUSH(job, &stems, stem))
            return NULL;
    }
    size_t chosen = tw_theme_choose(theme, &stems);
    return chosen < found.count ? found.items[chosen] : fail_several(job, path, &found);
}

bool tw_names_gdal_format(const char *path)
{
    for (size_t i = 0; i < TW_COUNT(GDAL_EXTENSIONS); i++)
        if (strcasecmp(tw_path_extension(path), GDAL_EXTENSIONS[i]) == 0)
            return true;
    return strcasecmp(tw_path_extension(path), ".gdb") == 0;
}

const char *tw_locate(tw_job *job, const tw_inputs *inputs, const char *path, tw_theme theme,
                      const char **layer)
{
    /* A colon may as well be a part of the file's name, or of the layer's. */
    *layer = NULL;
    const char *colon = strchr(path, ':');
    for (colon = colon && !tw_input_exists(inputs, path) ? colon : NULL; colon && !*layer;
         colon = strchr(colon + 1, ':')) {
        const char *file = tw_format(job, "%.*s", (int)(colon - path), path);
        if (!file)
            return NULL;
        if (tw_input_exists(inputs, file) || tw_names_gdal_format(file)) {
            path = file;
            *layer = colon + 1;
        }
    }
    path = find_inside(job, inputs, path, theme);
    if (path && *layer && tw_names_shapefile(inputs, path))
        return tw_fail_null(job, TW_ERROR_FORMAT, "%s: a shapefile has no layers. Leave out ':%s'.",
                            path, *layer);
    return path;
}
