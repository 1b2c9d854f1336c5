#include "io/raster/raster_list.h"

#include "io/file/credit.h"
#include "io/file/gdal.h"
#include "io/file/zip.h"

#include <cpl_string.h>
#include <stdlib.h>
#include <unistd.h>

/* What a folder or a zip is searched for. Each sort is taken only if there is none of those before
 * it: a picture beside GeoTIFFs is their preview, and a VRT beside them only lists them. */
static const char *const SORTS[] = {
    ".tif .tiff .hgt .asc .img .bil .flt .dem .dt0 .dt1 .dt2 .nc .jp2 .bt .sdat .hf2", ".vrt",
    ".raw .r8 .r16 .r32 .exr .ter", ".png .jpg .jpeg .webp .bmp", ".xyz .grd .gpkg"};

/* The masks and counts that come with Copernicus, ASTER and ALOS heights, and macOS's twins. */
static const char *const COMPANIONS[] = {"/AUXFILES/", "/PREVIEW/", "_WBM.",    "_EDM.",
                                         "_FLM.",      "_HEM.",     "_num.",    "_MSK.",
                                         "_STK.",      "/._",       "/__MACOSX"};

/* By the first two letters of the picture's extension, so that map.png never takes map.jgw. */
static const struct {
    const char *picture, *world;
} WORLD_FILES[] = {{".pn", ".pgw"},   {".pn", ".pngw"},  {".jp", ".jgw"}, {".jp", ".jpgw"},
                   {".jp", ".jpw"},   {".jp", ".jpegw"}, {".ti", ".tfw"}, {".ti", ".tifw"},
                   {".ti", ".tiffw"}, {"", ".wld"}};

enum {
    MAX_ZOOM = 30
};

/* --- Names --- */

bool tw_raster_is_named(const char *path, const char *extensions)
{
    size_t end = strlen(path) - (strcasecmp(tw_path_extension(path), ".gz") == 0 ? 3 : 0);
    for (size_t length; *extensions; extensions += length + (extensions[length] == ' ')) {
        length = strcspn(extensions, " ");
        if (length <= end && strncasecmp(path + end - length, extensions, length) == 0)
            return true;
    }
    return false;
}

const char *tw_world_file_find(tw_job *job, const tw_inputs *inputs, const char *path)
{
    for (size_t i = 0; i < TW_COUNT(WORLD_FILES); i++) {
        const char *start = WORLD_FILES[i].picture;
        if (strncasecmp(tw_path_extension(path), start, strlen(start)) != 0)
            continue;
        const char *world = tw_input_sibling(job, inputs, path, WORLD_FILES[i].world);
        if (!world || tw_input_exists(inputs, world))
            return world;
    }
    return NULL;
}

static const char *last_three_names(const char *path)
{
    const char *at = strchr(path, '\0');
    for (int slashes = 0; at > path && (at[-1] != '/' || ++slashes < 3);)
        at--;
    return at;
}

/* Of a path that ends in "9/268/177.png" or "9/268/177@2x.png"; -1 for any other. */
static int zoom_of(const char *path, tw_vec *tile)
{
    const char *at = last_three_names(path);
    double numbers[3];
    for (int i = 0; i < 3; i++) {
        size_t digits = strspn(at, "0123456789");
        if (digits == 0 || !at[digits] || !strchr(i < 2 ? "/" : ".@", at[digits]))
            return -1;
        numbers[i] = (double)strtoull(at, NULL, 10);
        at += digits + 1;
    }
    *tile = (tw_vec){numbers[1], numbers[2]};
    return numbers[0] <= MAX_ZOOM && tw_max(tile->x, tile->y) < exp2(numbers[0]) ? (int)numbers[0]
                                                                                 : -1;
}

bool tw_raster_needs_gdal(tw_job *job, const tw_inputs *inputs, const char *path)
{
    const char *const sidecars[] = {tw_input_sibling(job, inputs, path, ".prj"),
                                    tw_input_sibling(job, inputs, path, ".hdr"),
                                    tw_input_sibling(job, inputs, path, ".tab"),
                                    tw_format(job, "%s.hdr", path),
                                    tw_format(job, "%s.msk", path),
                                    tw_format(job, "%s.aux.xml", path)};
    for (size_t i = 0; i < TW_COUNT(sidecars); i++)
        if (!sidecars[i] || tw_input_exists(inputs, sidecars[i]))
            return true;
    return strcasecmp(tw_path_extension(path), ".gz") == 0 || zoom_of(path, &(tw_vec){0}) >= 0;
}

bool tw_place_of_web_tile(tw_job *job, const tw_inputs *inputs, const char *path, uint32_t columns,
                          uint32_t rows, tw_placement *p)
{
    static const double HALF_EQUATOR_M = M_PI * 6378137;
    tw_vec tile;
    int zoom = zoom_of(path, &tile);
    if (zoom < 0)
        return false;
    /* gdal2tiles numbers rows from the south, and then leaves this file. */
    const char *tms =
        tw_format(job, "%.*stilemapresource.xml", (int)(last_three_names(path) - path), path);
    if (tms && tw_input_exists(inputs, tms))
        tile.y = exp2(zoom) - 1 - tile.y;
    double side_m = ldexp(2 * HALF_EQUATOR_M, -zoom);
    *p = (tw_placement){{tile.x * side_m - HALF_EQUATOR_M, HALF_EQUATOR_M - tile.y * side_m},
                        {side_m / columns, 0},
                        {0, -side_m / rows}};
    return true;
}

/* A letter of the pair, whose second is the negative one, and then exactly that many digits. */
static bool parse_angle(const char *text, const char *letters, size_t digits, double *degrees)
{
    const char *letter = *text ? strchr(letters, *text & ~('a' - 'A')) : NULL;
    if (!letter || !*letter || strspn(text + 1, "0123456789") != digits)
        return false;
    *degrees = (double)((letter == letters ? 1 : -1) * strtol(text + 1, NULL, 10));
    return true;
}

/* The name gives the centre of the south-western cell, and the outer cells repeat the neighbours'.
 */
bool tw_place_of_srtm_tile(const char *path, uint32_t columns, uint32_t rows, tw_placement *p)
{
    tw_vec cell = {1.0 / (columns - 1), 1.0 / (rows - 1)};
    tw_vec corner;
    for (const char *at = tw_path_name(path); *at; at++)
        if (parse_angle(at, "NS", 2, &corner.y) &&
            parse_angle(at + strlen("N45"), "EW", 3, &corner.x) &&
            tw_box_holds((tw_box){{-180, -90}, {180, 89}}, corner)) {
            *p = (tw_placement){
                {corner.x - cell.x / 2, corner.y + 1 + cell.y / 2}, {cell.x, 0}, {0, -cell.y}};
            return true;
        }
    return false;
}

/* --- Folders and zips --- */

static bool is_water_mask(const char *path)
{
    return strstr(tw_path_name(path), "_WBM.") && !strstr(path, "/._");
}

static bool is_companion(const char *inner_path)
{
    for (size_t i = 0; i < TW_COUNT(COMPANIONS); i++)
        if (strstr(inner_path, COMPANIONS[i]))
            return true;
    return false;
}

/* Of a pyramid of tiles, only the deepest level is taken. */
static bool take_sort(tw_job *job, const char *folder, const tw_strings *all, const char *sort,
                      tw_strings *paths)
{
    size_t first = paths->count;
    int deepest = -1;
    for (size_t i = 0; i < all->count; i++) {
        const char *path = all->items[i];
        int zoom = zoom_of(path, &(tw_vec){0});
        bool is_arc_grid = sort == SORTS[0] && tw_raster_is_named(path, "/hdr.adf");
        if (zoom < deepest || !(is_arc_grid || tw_raster_is_named(path, sort)) ||
            is_companion(path + strlen(folder) - 1))
            continue;
        paths->count = zoom > deepest ? first : paths->count;
        deepest = zoom;
        if (!TW_PUSH(job, paths, path))
            return false;
    }
    return true;
}

static bool add_path(tw_job *job, const tw_inputs *inputs, const char *path, bool wants_masks,
                     tw_strings *paths)
{
    if (!tw_input_holds_files(inputs, path))
        return TW_PUSH(job, paths, path);
    tw_strings all = {0};
    if (!tw_input_list(job, inputs, path, &all))
        return false;
    /* Tiles are often downloaded one to a zip. */
    for (size_t i = 0, loose = all.count; i < loose; i++)
        if (tw_raster_is_named(all.items[i], ".zip") &&
            tw_zip_prefix(all.items[i]) == strlen(all.items[i]) &&
            !tw_input_list(job, inputs, all.items[i], &all))
            return false;
    size_t first = paths->count;
    for (size_t i = 0; wants_masks && i < all.count; i++)
        if (is_water_mask(all.items[i]) && tw_raster_is_named(all.items[i], SORTS[0]) &&
            !TW_PUSH(job, paths, all.items[i]))
            return false;
    for (size_t i = 0; i < TW_COUNT(SORTS) && paths->count == first; i++)
        if (!take_sort(job, path, &all, SORTS[i], paths))
            return false;
    return paths->count > first ||
           tw_fail(job, TW_ERROR_FORMAT,
                   "%s: there is no raster in it, by the names of its files. Name one, as %s/FILE.",
                   path, path);
}

/* A GeoPackage, the last of the sorts, nearly always holds features. */
static bool is_named_as_raster(const char *path)
{
    for (size_t i = 0; i + 1 < TW_COUNT(SORTS); i++)
        if (tw_raster_is_named(path, SORTS[i]))
            return true;
    return tw_raster_is_named(path, "/hdr.adf .grd");
}

bool tw_names_rasters(tw_job *job, const tw_inputs *inputs, const char *path)
{
    if (!tw_input_holds_files(inputs, path))
        return is_named_as_raster(path);
    /* What can't be listed is left for the reading to report. */
    tw_job search = tw_job_child(job);
    tw_strings all = {0};
    tw_input_list(&search, inputs, path, &all);
    bool has_raster = false;
    bool has_features = false;
    for (size_t i = 0; i < all.count; i++) {
        has_raster |= is_named_as_raster(all.items[i]);
        has_features |= tw_raster_is_named(all.items[i], ".shp .geojson .gpkg .fgb .pbf .osm");
    }
    tw_job_end(&search, NULL);
    return has_raster && !has_features;
}

static bool list(tw_job *job, const tw_inputs *inputs, tw_path_list given, bool wants_masks,
                 tw_strings *paths)
{
    tw_strings named = {0};
    bool ok = tw_path_list_append(job, given, &named);
    for (size_t i = 0; ok && i < named.count; i++)
        ok = add_path(job, inputs, named.items[i], wants_masks, paths);
    return ok;
}

bool tw_raster_list(tw_job *job, const tw_inputs *inputs, tw_path_list given, tw_strings *paths)
{
    return list(job, inputs, given, false, paths);
}

bool tw_raster_list_masks(tw_job *job, const tw_inputs *inputs, tw_path_list given,
                          tw_strings *paths)
{
    return list(job, inputs, given, true, paths);
}

bool tw_raster_credit(tw_job *job, const tw_inputs *inputs, const char *what, tw_path_list given,
                      tw_strings *credits)
{
    for (size_t i = 0; i < tw_path_list_count(given); i++) {
        const char *path = tw_path_list_at(given, i);
        tw_strings files = {0};
        if (!add_path(job, inputs, path, false, &files))
            return false;
        bool any_unstated = false;
        for (size_t k = 0; k < files.count; k++) {
            bool is_stated = tw_credit_is_stated(job, inputs, files.items[k]);
            any_unstated |= !is_stated;
            if (is_stated && !tw_credit_input(job, inputs, what, files.items[k], NULL, credits))
                return false;
        }
        if (any_unstated && !tw_credit_input(job, inputs, what, path, NULL, credits))
            return false;
    }
    return true;
}

/* --- Protection --- */

#define CALLS(X) X(CSLDestroy) X(GDALGetFileList)

static bool add_sources_of_vrts(tw_job *job, tw_gdal *gdal, void *context)
{
    enum {
        MAX_VRTS = 256 /* they may name each other */
    };
    tw_strings *paths = context;
    struct {
        CALLS(TW_CALL_POINTER)
    } calls;
    bool ok = tw_gdal_bind(job, CALLS(TW_CALL_NAME), &calls);
    for (size_t i = 0, opened = 0; ok && i < paths->count && opened < MAX_VRTS; i++) {
        if (!tw_raster_is_named(paths->items[i], ".vrt"))
            continue;
        GDALDatasetH vrt = tw_gdal_open(gdal, paths->items[i], GDAL_OF_RASTER, NULL);
        char **files = vrt ? calls.GDALGetFileList(vrt) : NULL;
        for (size_t k = 1; ok && files && files[0] && files[k]; k++) {
            const char *source = tw_format(job, "%s", files[k]);
            ok = source && TW_PUSH(job, paths, source);
        }
        calls.CSLDestroy(files);
        tw_gdal_close(gdal, vrt);
        opened++;
    }
    return ok;
}

/* The one of the raster's files that `output` is; NULL if it is none. */
static const char *part_at(tw_job *job, const char *path, const char *output)
{
    const tw_inputs disk = {0};
    const char *const parts[] = {path,
                                 tw_format(job, "%.*s", (int)tw_zip_prefix(path), path),
                                 tw_input_sibling(job, &disk, path, ".prj"),
                                 tw_input_sibling(job, &disk, path, ".hdr"),
                                 tw_world_file_find(job, &disk, path),
                                 tw_format(job, "%s.msk", path),
                                 tw_format(job, "%s.ovr", path),
                                 tw_format(job, "%s.aux.xml", path)};
    for (size_t i = 0; i < TW_COUNT(parts); i++)
        if (parts[i] && *parts[i] && tw_same_file(output, parts[i]))
            return parts[i];
    return NULL;
}

/* What can't be listed or opened is left for the reading to report. */
bool tw_raster_protect(tw_job *job, tw_path_list given, const char *output)
{
    if (!given.first || !output || access(output, F_OK) != 0)
        return true;
    tw_job search = tw_job_child(job);
    const tw_inputs disk = {0};
    tw_strings paths = {0};
    tw_raster_list(&search, &disk, given, &paths);
    tw_raster_list_masks(&search, &disk, given, &paths);
    bool has_vrt = false;
    for (size_t i = 0; i < paths.count; i++)
        has_vrt |= tw_raster_is_named(paths.items[i], ".vrt");
    if (has_vrt)
        tw_gdal_run(&search, &disk, add_sources_of_vrts, &paths);
    const char *victim = NULL;
    for (size_t i = 0; !victim && i < paths.count; i++)
        victim = part_at(&search, paths.items[i], output);
    if (victim)
        tw_record_error(job, TW_ERROR_ARGUMENT, "writing %s would destroy %s. Choose another name.",
                        output, victim);
    tw_job_end(&search, NULL);
    return !victim;
}
