/* Opening a raster, and choosing its bands. */
#include "io/raster/raster.h"

#include "io/file/zip.h"

#include <stdlib.h>
#include <sys/stat.h>

enum {
    HEAD_BYTES = 4096
};

#define RAW_NAMES ".raw .r8 .r16 .r32"

bool tw_raster_fail_cut_short(tw_job *job, const char *path)
{
    return tw_fail(job, TW_ERROR_DAMAGED,
                   "%s: it is cut short or damaged. Copy, download or save it again.", path);
}

/* --- Runs --- */

typedef struct {
    tw_raster_reader reader;
    tw_raster_work *work;
    void *context;
} run;

static bool run_with_gdal(tw_job *job, tw_gdal *gdal, void *context)
{
    run *r = context;
    r->reader.gdal = gdal;
    tw_gdal_configure(gdal, "GTIFF_REPORT_COMPD_CS", "YES");
    /* Otherwise what is missing from a damaged file may be made up. */
    tw_gdal_configure(gdal, "GDAL_ERROR_ON_LIBJPEG_WARNING", "YES");
    tw_gdal_configure(gdal, "GTIFF_IGNORE_READ_ERRORS", "NO");
    return tw_gdal_bind(job, TW_RASTER_CALLS(TW_CALL_NAME), &r->reader.calls) &&
           r->work(&r->reader, r->context);
}

bool tw_raster_run(tw_raster_reader reader, bool is_plain, tw_raster_work *work, void *context)
{
    return is_plain ? work(&reader, context)
                    : tw_gdal_run(reader.job, reader.inputs, run_with_gdal,
                                  &(run){reader, work, context});
}

/* --- What kind of file it is --- */

/* The first `count` bytes, or as many as there are, followed by a zero; and unless `size` is NULL,
 * how many it has once it is unpacked. */
static bool read_start(const tw_raster_reader *r, tw_job *memory, const char *path, size_t count,
                       tw_bytes *bytes, size_t *size)
{
    uint8_t *data = TW_NEW(memory, uint8_t, count + 1);
    *bytes = (tw_bytes){data, 0};
    if (data && !r->gdal) {
        FILE *stream = tw_input_open(r->job, r->inputs, path);
        if (!stream)
            return false;
        bytes->size = fread(data, 1, count, stream);
        if (size)
            *size = fseeko(stream, 0, SEEK_END) == 0 ? (size_t)ftello(stream) : 0;
        fclose(stream);
        return true;
    }
    const char *name = data ? tw_gdal_name(r->gdal, path) : NULL;
    VSILFILE *stream = name ? r->calls.VSIFOpenL(name, "rb") : NULL;
    if (!stream)
        return name &&
               tw_fail(r->job, TW_ERROR_IO,
                       "%s: there is no such file, or it can't be unpacked. Check the path.", path);
    bytes->size = r->calls.VSIFReadL(data, 1, count, stream);
    r->calls.VSIFCloseL(stream);
    VSIStatBufL status;
    if (size)
        *size = r->calls.VSIStatL(name, &status) == 0 ? (size_t)status.st_size : 0;
    return tw_gdal_check(r->gdal, path);
}

static const char *signature_of(tw_bytes head)
{
    static const char *const kinds[][2] = {
        {"\x89PNG", "PNG"}, {"\xFF\xD8\xFF", "JPEG"}, {"v/1\x01", "EXR"}};
    for (size_t i = 0; i < TW_COUNT(kinds); i++)
        if (strncmp((const char *)head.data, kinds[i][0], strlen(kinds[i][0])) == 0)
            return kinds[i][1];
    return "";
}

/* Without its zeros, UTF-16 reads as ASCII. */
static bool is_ascii_grid(tw_bytes head)
{
    char text[HEAD_BYTES + 1] = "";
    for (size_t from = 0, to = 0; from < head.size; from++)
        if (head.data[from])
            text[to++] = (char)head.data[from];
    return strcasestr(text, "ncols") || strcasestr(text, "nrows");
}

static bool is_one_of(const char *name, const char *const *names)
{
    while (*names && strcasecmp(name, *names) != 0)
        names++;
    return *names != NULL;
}

static bool is_pipe(const tw_raster_reader *r, const char *path)
{
    struct stat status;
    return !tw_input_is_in_memory(r->inputs, path) && stat(path, &status) == 0 &&
           !S_ISREG(status.st_mode);
}

bool tw_raster_is_plain(const tw_raster_reader *r, tw_path_list given)
{
    const char *path = given.first;
    tw_bytes head;
    if (given.more_count || !path || tw_zip_prefix(path) || is_pipe(r, path) ||
        !tw_input_exists(r->inputs, path) || tw_raster_needs_gdal(r->job, r->inputs, path) ||
        !read_start(r, r->job, path, HEAD_BYTES, &head, NULL))
        return false;
    const char *kind = signature_of(head);
    bool is_tiff = memcmp(head.data, "II", 2) == 0 || memcmp(head.data, "MM", 2) == 0;
    return strcmp(kind, "PNG") == 0 || strcmp(kind, r->map ? "EXR" : "JPEG") == 0 ||
           (r->map && tw_raster_is_named(path, RAW_NAMES) && !is_tiff && !is_ascii_grid(head));
}

/* RAW has no header, so its first bytes may pass for a weak one. */
static bool is_raw(const tw_heightmap *map, const char *path, const char *driver)
{
    static const char *const surely[] = {"GTiff", "PNG", "ENVI", "EHdr", NULL};
    if (tw_raster_is_named(path, RAW_NAMES))
        return !is_one_of(driver, surely);
    return !*driver &&
           (map->columns || map->encoding >= TW_HEIGHTS_UINT8 || tw_raster_is_named(path, ".hgt"));
}

/* GDAL's name for the format, or "EXR" or "RAW"; "" for none that is read, and NULL on failure. */
static const char *driver_for(const tw_raster_reader *r, const char *path, tw_bytes head)
{
    const char *driver =
        r->gdal ? tw_gdal_identify(r->gdal, path, GDAL_OF_RASTER) : signature_of(head);
    if (!driver || !r->map)
        return driver;
    if (strcmp(driver, "AAIGrid") == 0 || (!*driver && is_ascii_grid(head)))
        return "AAIGrid";
    return strcmp(signature_of(head), "EXR") == 0 ? "EXR"
           : is_raw(r->map, path, driver)         ? "RAW"
                                                  : driver;
}

/* --- Opening --- */

static const char *structure(const tw_open_raster *raster, GDALMajorObjectH of, const char *key)
{
    const char *value = raster->reader->calls.GDALGetMetadataItem(of, key, "IMAGE_STRUCTURE");
    return value ? value : "";
}

/* A satellite's bands are stacked from blue upwards, and say which they are only by their names.
 * The numbers are those of Sentinel-2 and Landsat 8. */
static GDALColorInterp role_by_name(const char *name)
{
    static const char *const names[3][5] = {{"red", "B4", "B04", "SR_B4"},
                                            {"green", "B3", "B03", "SR_B3"},
                                            {"blue", "B2", "B02", "SR_B2"}};
    for (int c = 0; c < 3; c++)
        if (is_one_of(name, names[c]))
            return (GDALColorInterp)(GCI_RedBand + c);
    return GCI_Undefined;
}

static void describe_samples(tw_open_raster *raster)
{
    const tw_raster_reader *r = raster->reader;
    GDALRasterBandH first = r->calls.GDALGetRasterBand(raster->dataset, 1);
    raster->columns = (uint32_t)r->calls.GDALGetRasterXSize(raster->dataset);
    raster->rows = (uint32_t)r->calls.GDALGetRasterYSize(raster->dataset);
    raster->band_count = r->calls.GDALGetRasterCount(raster->dataset);
    raster->type = r->calls.GDALGetRasterDataType(first);
    raster->bits = (int)strtol(structure(raster, first, "NBITS"), NULL, 10);
    if (raster->bits <= 0 || raster->bits > 16)
        raster->bits = r->calls.GDALGetDataTypeSizeBits(raster->type);
    raster->is_signed_byte = strcmp(structure(raster, first, "PIXELTYPE"), "SIGNEDBYTE") == 0;
    int declared = false;
    double nodata = r->calls.GDALGetRasterNoDataValue(first, &declared);
    raster->nodata = !declared ? NAN : raster->type == GDT_Float32 ? (float)nodata : nodata;
}

static void choose_bands(tw_open_raster *raster)
{
    static const char *const pictures[] = {"PNG", "JPEG", "BMP", "WEBP", NULL};
    const tw_raster_reader *r = raster->reader;
    int count = raster->band_count;
    GDALRasterBandH first = r->calls.GDALGetRasterBand(raster->dataset, 1);
    GDALRasterBandH named[3] = {0};
    for (int i = 1; i <= count; i++) {
        GDALRasterBandH band = r->calls.GDALGetRasterBand(raster->dataset, i);
        GDALColorInterp role = r->calls.GDALGetRasterColorInterpretation(band);
        if (!r->map && role <= GCI_GrayIndex)
            role = role_by_name(r->calls.GDALGetDescription(band));
        if (role >= GCI_RedBand && role <= GCI_BlueBand && !named[role - GCI_RedBand])
            named[role - GCI_RedBand] = band;
        raster->alpha = role == GCI_AlphaBand && i > 1 ? band : raster->alpha;
    }
    bool all_named = named[0] && named[1] && named[2];
    bool has_three = count >= 3 && (!r->map || all_named || raster->bits <= 8);
    for (int c = 0; c < (has_three ? 3 : 1); c++)
        raster->bands[c] =
            all_named ? named[c] : r->calls.GDALGetRasterBand(raster->dataset, c + 1);
    /* GDAL makes up a palette for a TIFF in which 0 is white, and heights are its numbers. */
    if (!has_three && !r->wants_classes &&
        !(r->map && *structure(raster, raster->dataset, "MINISWHITE")))
        raster->palette = r->calls.GDALGetRasterColorTable(first);
    int flags = r->calls.GDALGetMaskFlags(first);
    if (!(flags & (GMF_ALL_VALID | GMF_ALPHA)) && flags != GMF_NODATA)
        raster->mask = r->calls.GDALGetMaskBand(first);
    raster->scale = r->calls.GDALGetRasterScale(raster->bands[0], NULL);
    raster->offset = r->calls.GDALGetRasterOffset(raster->bands[0], NULL);
    raster->unit = r->calls.GDALGetRasterUnitType(raster->bands[0]);
    raster->has_alpha = raster->alpha != NULL;
    raster->is_colour = has_three || raster->palette;
    raster->is_unscaled = raster->is_colour || is_one_of(raster->driver, pictures);
}

static bool open_with_gdal(tw_open_raster *raster)
{
    const tw_raster_reader *r = raster->reader;
    const char *path = raster->file->path;
    if (!*raster->driver)
        return tw_fail(r->job, TW_ERROR_FORMAT,
                       r->map
                           ? "%s: it isn't a GeoTIFF, or another raster that is read. Unpack it, "
                             "or convert it: gdal_translate %s heights.tif. If it is RAW, give "
                             "`encoding`."
                           : "%s: it isn't a PNG, JPEG or TIFF, or another raster that is read. "
                             "Convert it: gdal_translate %s ground.tif",
                       path, tw_input_in_command(r->job, path));
    /* Left to itself, GDAL would read a grid through to learn whether its numbers are whole. */
    const char *const options[] = {
        strcmp(raster->driver, "AAIGrid") == 0 ? "DATATYPE=Float32" : NULL, NULL};
    raster->dataset = tw_gdal_open(r->gdal, path, GDAL_OF_RASTER, options);
    if (!raster->dataset)
        return false;
    if (r->calls.GDALGetRasterCount(raster->dataset) == 0)
        return tw_fail(
            r->job, TW_ERROR_FORMAT,
            "%s: it holds several rasters, or none. gdalinfo lists their names; save one "
            "with: gdal_translate NAME one.tif",
            path);
    describe_samples(raster);
    choose_bands(raster);
    return tw_gdal_check(r->gdal, path);
}

/* With `whole` false, only its size, its kind of sample and its place need be right. */
static bool open_file(tw_raster_reader *r, const tw_raster_file *file, bool whole,
                      tw_open_raster *raster)
{
    const char *path = file->path;
    *raster =
        (tw_open_raster){r, file, tw_job_child(r->job), .band_count = 1, .nodata = NAN, .scale = 1};
    tw_job *memory = &raster->memory;
    tw_bytes bytes;
    if ((file->held.data && !tw_gdal_offer(r->gdal, path, file->held)) ||
        !read_start(r, memory, path, HEAD_BYTES, &bytes, NULL))
        return false;
    if (bytes.size == 0)
        return tw_fail(r->job, TW_ERROR_DAMAGED, "%s: it is empty. Copy or download it again.",
                       path);
    const char *driver = raster->driver = driver_for(r, path, bytes);
    if (!driver)
        return false;
    if (file->decoded && !r->gdal)
        return true;
    bool is_text = r->map && strcmp(driver, "AAIGrid") == 0;
    /* GDAL 3.6 swaps the bytes of a PNG that has 16 bits and is interlaced. */
    bool is_png =
        strcmp(driver, "PNG") == 0 &&
        (!r->gdal || (bytes.data[TW_PNG_DEPTH_AT] == 16 && bytes.data[TW_PNG_INTERLACE_AT]));
    bool is_exr = strcmp(driver, "EXR") == 0;
    if (!is_text && !is_png && !is_exr && strcmp(driver, "RAW") != 0)
        return open_with_gdal(raster);

    size_t size;
    if (!read_start(r, memory, path, HEAD_BYTES, &bytes, &size))
        return false;
    if ((whole || is_exr || is_text) && size > TW_MAX_WHOLE_RASTER_BYTES)
        return tw_file_fail_too_large(r->job, path, TW_MAX_WHOLE_RASTER_BYTES);
    if ((whole || is_exr) && !read_start(r, memory, path, size, &bytes, &size))
        return false;
    if (whole && bytes.size != size)
        return tw_raster_fail_cut_short(r->job, path);
    if (!is_text)
        return is_exr   ? tw_exr_open(raster, bytes, whole)
               : is_png ? tw_png_open(raster, bytes, whole)
                        : tw_raw_open(raster, bytes, size, whole);
    tw_bytes tidy;
    bool ok = tw_ascii_grid_tidy(memory, path, bytes, size, &tidy);
    tw_release(memory, (void *)bytes.data);
    return ok && tw_gdal_offer(r->gdal, path, tidy) && open_with_gdal(raster);
}

bool tw_raster_open(tw_raster_reader *reader, const tw_raster_file *file, tw_open_raster *raster)
{
    return open_file(reader, file, true, raster) &&
           ((raster->columns == file->columns && raster->rows == file->rows) ||
            tw_fail(reader->job, TW_ERROR_IO, "%s: it changed while it was read.", file->path));
}

bool tw_raster_close(tw_open_raster *raster)
{
    tw_raster_reader *r = raster->reader;
    if (r->gdal) {
        tw_gdal_close(r->gdal, raster->dataset);
        tw_gdal_withdraw(r->gdal, raster->file->path);
    }
    return tw_job_end_child(&raster->memory, r->job) && r->job->error.status == TW_OK;
}

/* A pipe can be read only once, and only in order. */
static bool hold_if_pipe(const tw_raster_reader *r, tw_raster_file *file)
{
    return file->held.data || !is_pipe(r, file->path) ||
           tw_file_read(r->job, file->path, TW_MAX_WHOLE_RASTER_BYTES, &file->held);
}

const char *tw_raster_identify(tw_raster_reader *r, tw_raster_file *file)
{
    if (!hold_if_pipe(r, file))
        return NULL;
    tw_bytes head = file->held;
    return head.data || read_start(r, r->job, file->path, HEAD_BYTES, &head, NULL)
               ? signature_of(head)
               : NULL;
}

bool tw_raster_describe(tw_raster_reader *r, bool wants_place, tw_raster_file *file)
{
    if (!hold_if_pipe(r, file))
        return false;
    tw_open_raster raster;
    file->system = (tw_raster_system){"", "", .unit_m = 1, .height_unit_m = NAN};
    if (file->decoded && !wants_place)
        return true;
    if (open_file(r, file, false, &raster)) {
        if (!file->decoded) {
            file->columns = raster.columns;
            file->rows = raster.rows;
            file->is_deep = raster.bits > 8 && !raster.palette;
            file->is_colour = raster.is_colour;
            file->has_overviews =
                raster.dataset && (strcmp(raster.driver, "VRT") == 0 ||
                                   r->calls.GDALGetOverviewCount(raster.bands[0]) > 0);
        }
        /* A size that is given for a plain picture outranks any sidecar. */
        bool is_sized = r->map && r->map->size_m != 0 && raster.is_unscaled &&
                        strcmp(raster.driver, "GTiff") != 0;
        if (wants_place && !is_sized)
            tw_raster_find_place(&raster, file);
        if (r->gdal)
            tw_gdal_forgive(r->gdal); /* a sidecar that it couldn't use */
    }
    return tw_raster_close(&raster);
}
