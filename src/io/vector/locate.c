#include "io/vector/locate.h"

#include "io/file/zip.h"
#include "io/vector/shapefile.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEPTH = 4,
    MAX_LOOKS = 64,
    MAX_FILES = 100000,
    SHP_HEADER_BYTES = 100,
    SHP_TYPE_AT = 32,
    NAMES_SHOWN = 4
};

static bool list_folder(tw_job *job, const char *folder, int depth, tw_strings *paths)
{
    DIR *dir = opendir(folder);
    bool ok = true;
    for (const struct dirent *entry; ok && dir && (entry = readdir(dir)) != NULL;) {
        if (entry->d_name[0] == '.')
            continue;
        const char *path = tw_format(job, "%s%s%s", folder,
                                     folder[strlen(folder) - 1] == '/' ? "" : "/", entry->d_name);
        ok =
            path && TW_PUSH(job, paths, path) &&
            (paths->count <= MAX_FILES ||
             tw_fail(job, TW_ERROR_LIMIT,
                     "%s: there are over %d files to search. Name the one you need.", folder,
                     MAX_FILES)) &&
            (depth == MAX_DEPTH || !tw_is_folder(path) || list_folder(job, path, depth + 1, paths));
    }
    if (dir)
        closedir(dir);
    return ok;
}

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

static int alphabetically(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *fail_several(tw_job *job, const char *path, const tw_strings *found)
{
    qsort(found->items, found->count, sizeof *found->items, alphabetically);
    const char *names = found->items[0];
    for (size_t i = 1; names && i < found->count && i < NAMES_SHOWN; i++)
        names = tw_format(job, "%s, %s", names, found->items[i]);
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

const char *tw_locate(tw_job *job, const tw_inputs *inputs, const char *path, unsigned sorts)
{
    bool is_zip = *path && tw_zip_prefix(path) == strlen(path);
    if (tw_input_is_in_memory(inputs, path) || (!is_zip && !tw_is_folder(path)))
        return path;
    tw_strings paths = {0};
    if (!(is_zip ? tw_zip_list(job, path, &paths) : list_folder(job, path, 1, &paths)))
        return NULL;
    tw_strings shapefiles = {0};
    tw_strings found = {0};
    if (!filter(job, &paths, strlen(path) - 1, ".shp", &shapefiles) ||
        !filter_by_sorts(job, &shapefiles, sorts, &found) ||
        (found.count == 0 && !filter(job, &paths, strlen(path) - 1, ".geojson", &found)))
        return NULL;
    /* Last, a shapefile of the wrong sort, whose reader will say so. */
    if (found.count == 0)
        found = shapefiles;
    if (found.count == 0)
        return tw_fail_null(
            job, TW_ERROR_FORMAT,
            "%s: there is no .shp or .geojson in it. If it is a geodatabase, convert it: "
            "ogr2ogr converted.shp '%s'",
            path, path);
    return found.count == 1 ? found.items[0] : fail_several(job, path, &found);
}

const char *tw_locate_in_zip(tw_job *job, const tw_inputs *inputs, const char *path,
                             const char *const *extensions, const char *what)
{
    if (!*path || tw_input_is_in_memory(inputs, path) || tw_zip_prefix(path) != strlen(path))
        return path;
    tw_strings paths = {0};
    tw_strings found = {0};
    if (!tw_zip_list(job, path, &paths))
        return NULL;
    for (; *extensions; extensions++)
        if (!filter(job, &paths, strlen(path) - 1, *extensions, &found))
            return NULL;
    if (found.count == 0)
        return tw_fail_null(job, TW_ERROR_FORMAT,
                            "%s: there is no %s in it, by the names of its files. Name one, as "
                            "%s/FILE.",
                            path, what, path);
    return found.count == 1 ? found.items[0] : fail_several(job, path, &found);
}
