/* Opening a raster, and choosing its bands. */
#include "io/raster/raster.h"

#include "io/raster/raster_list.h"

#include <stdlib.h>
#include <sys/stat.h>

enum {
    HEAD_BYTES = 4096
};

bool tw_raster_fail_cut_short(tw_job *job, const char *path)
{
    return tw_fail(job, TW_ERROR_DAMAGED,
                   "%s: it is cut short or damaged. Copy, download or save it again.", path);
}

bool tw_raster_reader_begin(tw_raster_reader *reader, tw_gdal *gdal)
{
    reader->gdal = gdal;
    tw_gdal_configure(gdal, "GTIFF_REPORT_COMPD_CS", "YES");
    /* Otherwise what is missing from a damaged file may be made up. */
    tw_gdal_configure(gdal, "GDAL_ERROR_ON_LIBJPEG_WARNING", "YES");
    tw_gdal_configure(gdal, "GTIFF_IGNORE_READ_ERRORS", "NO");
    return tw_gdal_bind(reader->job, TW_RASTER_CALLS(TW_CALL_NAME), &reader->calls);
}

/* The first `count` bytes, or as many as there are, followed by a zero. */
static bool read_start(tw_open_raster *raster, const char *name, size_t count, tw_bytes *bytes)
{
    const tw_raster_reader *r = raster->reader;
    uint8_t *data = TW_NEW(&raster->memory, uint8_t, count + 1);
    VSILFILE *stream = data ? r->calls.VSIFOpenL(name, "rb") : NULL;
    *bytes = (tw_bytes){data, stream ? r->calls.VSIFReadL(data, 1, count, stream) : 0};
    if (stream)
        r->calls.VSIFCloseL(stream);
    else if (data)
        return tw_fail(r->job, TW_ERROR_IO,
                       "%s: there is no such file, or it can't be unpacked. Check the path.",
                       raster->file->path);
    return data && tw_gdal_check(r->gdal, raster->file->path);
}

/* Once it is unpacked. */
static size_t size_of(const tw_raster_reader *r, const char *name)
{
    VSIStatBufL status;
    return r->calls.VSIStatL(name, &status) == 0 ? (size_t)status.st_size : 0;
}

static bool fits_memory(const tw_open_raster *raster, size_t size)
{
    return size <= TW_MAX_WHOLE_RASTER_BYTES ||
           tw_file_fail_too_large(raster->reader->job, raster->file->path,
                                  TW_MAX_WHOLE_RASTER_BYTES);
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

static bool is_one_of(const char *driver, const char *const *names)
{
    while (*names && strcmp(driver, *names) != 0)
        names++;
    return *names != NULL;
}

/* RAW has no header, so its first bytes may pass for a weak one. */
static bool is_raw(const tw_open_raster *raster)
{
    static const char *const surely[] = {"GTiff", "PNG", "ENVI", "EHdr", NULL};
    const tw_heightmap *map = raster->reader->map;
    if (tw_raster_is_named(raster->file->path, ".raw .r8 .r16 .r32"))
        return !is_one_of(raster->driver, surely);
    return !*raster->driver && (map->columns || map->encoding >= TW_HEIGHTS_UINT8 ||
                                tw_raster_is_named(raster->file->path, ".hgt"));
}

/* GDAL 3.6 swaps the bytes of a 16-bit PNG that is interlaced. Whether this one does is found from
 * such a file, whose one pixel is 1. */
static bool check_interlacing(tw_open_raster *raster, tw_bytes head)
{
    enum {
        DEPTH_AT = 24,
        INTERLACE_AT = 28
    };
    static const uint8_t ONE[] = {137, 80, 78,  71,  13,  10, 26, 10, 0,   0,  0,   13,  73, 72,
                                  68,  82, 0,   0,   0,   1,  0,  0,  0,   1,  16,  0,   0,  0,
                                  1,   29, 233, 119, 128, 0,  0,  0,  11,  73, 68,  65,  84, 120,
                                  156, 99, 96,  96,  4,   0,  0,  4,  0,   2,  191, 122, 63, 74,
                                  0,   0,  0,   0,   73,  69, 78, 68, 174, 66, 96,  130};
    if (head.size <= INTERLACE_AT || head.data[DEPTH_AT] != 16 || !head.data[INTERLACE_AT])
        return true;
    const tw_raster_reader *r = raster->reader;
    GDALDatasetH trial = tw_gdal_offer(r->gdal, "one.png", (tw_bytes){ONE, sizeof ONE})
                             ? tw_gdal_open(r->gdal, "one.png", GDAL_OF_RASTER, NULL)
                             : NULL;
    uint16_t pixel = 1;
    bool ok =
        trial && r->calls.GDALRasterIOEx(r->calls.GDALGetRasterBand(trial, 1), GF_Read, 0, 0, 1, 1,
                                         &pixel, 1, 1, GDT_UInt16, 0, 0, NULL) == CE_None;
    raster->is_swapped = pixel != 1;
    tw_gdal_close(r->gdal, trial);
    tw_gdal_withdraw(r->gdal, "one.png");
    return tw_gdal_check(r->gdal, raster->file->path) && ok;
}

/* Gives GDAL something that it can read in the place of a file that it can't, or would misread. */
static bool prepare(tw_open_raster *raster, bool whole)
{
    tw_raster_reader *r = raster->reader;
    const char *path = raster->file->path;
    const char *name = tw_gdal_name(r->gdal, path);
    tw_bytes bytes;
    if (!name || !read_start(raster, name, HEAD_BYTES, &bytes))
        return false;
    if (bytes.size == 0)
        return tw_fail(r->job, TW_ERROR_DAMAGED, "%s: it is empty. Copy or download it again.",
                       path);
    raster->driver = tw_gdal_identify(r->gdal, path, GDAL_OF_RASTER);
    if (raster->driver && strcmp(raster->driver, "PNG") == 0)
        return check_interlacing(raster, bytes);
    if (!raster->driver || !r->map)
        return raster->driver != NULL;

    bool ok;
    tw_bytes instead;
    if (strcmp(raster->driver, "AAIGrid") == 0 || (!*raster->driver && is_ascii_grid(bytes))) {
        raster->driver = "AAIGrid";
        size_t size = size_of(r, name);
        ok = fits_memory(raster, size) && (!whole || read_start(raster, name, size, &bytes)) &&
             tw_ascii_grid_tidy(&raster->memory, path, bytes, size, &instead);
    } else if (strncmp((const char *)bytes.data, "v/1\x01", 4) == 0) {
        raster->driver = "EXR";
        size_t size = size_of(r, name);
        ok = fits_memory(raster, size) && read_start(raster, name, size, &bytes) &&
             tw_exr_describe(raster, bytes, whole, &instead);
    } else if (is_raw(raster)) {
        raster->driver = "RAW";
        ok = tw_raw_describe(raster, name, whole, &instead);
    } else {
        return true;
    }
    tw_release(&raster->memory, (void *)bytes.data);
    return ok && tw_gdal_offer(r->gdal, path, instead);
}

static const char *structure(const tw_open_raster *raster, GDALMajorObjectH of, const char *key)
{
    const char *value = raster->reader->calls.GDALGetMetadataItem(of, key, "IMAGE_STRUCTURE");
    return value ? value : "";
}

static void choose_bands(tw_open_raster *raster)
{
    static const char *const pictures[] = {"PNG", "JPEG", "BMP", "WEBP", NULL};
    const tw_raster_reader *r = raster->reader;
    int count = r->calls.GDALGetRasterCount(raster->dataset);
    GDALRasterBandH first = r->calls.GDALGetRasterBand(raster->dataset, 1);
    raster->type = r->calls.GDALGetRasterDataType(first);
    raster->bits = (int)strtol(structure(raster, first, "NBITS"), NULL, 10);
    if (raster->bits <= 0 || raster->bits > 16)
        raster->bits = r->calls.GDALGetDataTypeSizeBits(raster->type);
    raster->is_signed_byte = strcmp(structure(raster, first, "PIXELTYPE"), "SIGNEDBYTE") == 0;
    int declared = false;
    double nodata = r->calls.GDALGetRasterNoDataValue(first, &declared);
    raster->nodata = !declared ? NAN : raster->type == GDT_Float32 ? (float)nodata : nodata;

    GDALRasterBandH named[3] = {0};
    for (int i = 1; i <= count; i++) {
        GDALRasterBandH band = r->calls.GDALGetRasterBand(raster->dataset, i);
        GDALColorInterp role = r->calls.GDALGetRasterColorInterpretation(band);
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
    if (!has_three && !(r->map && *structure(raster, raster->dataset, "MINISWHITE")))
        raster->palette = r->calls.GDALGetRasterColorTable(first);
    int flags = r->calls.GDALGetMaskFlags(first);
    if (!(flags & (GMF_ALL_VALID | GMF_ALPHA)) && flags != GMF_NODATA)
        raster->mask = r->calls.GDALGetMaskBand(first);
    raster->is_colour = has_three || raster->palette;
    raster->is_unscaled = raster->is_colour || is_one_of(raster->driver, pictures) ||
                          (strcmp(raster->driver, "RAW") == 0 &&
                           (raster->type == GDT_Byte || raster->type == GDT_UInt16));
}

static bool open_file(tw_raster_reader *r, const tw_raster_file *file, bool whole,
                      tw_open_raster *raster)
{
    const char *path = file->path;
    *raster = (tw_open_raster){r, file, .memory = tw_job_child(r->job)};
    if ((file->held.data && !tw_gdal_offer(r->gdal, path, file->held)) || !prepare(raster, whole))
        return false;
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
    choose_bands(raster);
    return tw_gdal_check(r->gdal, path);
}

bool tw_raster_open(tw_raster_reader *reader, const tw_raster_file *file, tw_open_raster *raster)
{
    return open_file(reader, file, true, raster);
}

bool tw_raster_close(tw_open_raster *raster)
{
    tw_raster_reader *r = raster->reader;
    tw_gdal_close(r->gdal, raster->dataset);
    tw_gdal_withdraw(r->gdal, raster->file->path);
    return tw_job_end_child(&raster->memory, r->job) && r->job->error.status == TW_OK;
}

/* A pipe can be read only once, and only in order. */
static bool hold_if_pipe(const tw_raster_reader *r, tw_raster_file *file)
{
    struct stat status;
    return file->held.data || tw_input_is_in_memory(r->inputs, file->path) ||
           stat(file->path, &status) != 0 || S_ISREG(status.st_mode) ||
           tw_file_read(r->job, file->path, TW_MAX_WHOLE_RASTER_BYTES, &file->held);
}

const char *tw_raster_identify(tw_raster_reader *r, tw_raster_file *file)
{
    if (!hold_if_pipe(r, file) ||
        (file->held.data && !tw_gdal_offer(r->gdal, file->path, file->held)))
        return NULL;
    const char *driver = tw_gdal_identify(r->gdal, file->path, GDAL_OF_RASTER);
    tw_gdal_withdraw(r->gdal, file->path);
    return driver;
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
            file->columns = (uint32_t)r->calls.GDALGetRasterXSize(raster.dataset);
            file->rows = (uint32_t)r->calls.GDALGetRasterYSize(raster.dataset);
            file->is_deep = raster.bits > 8 && !raster.palette;
            file->has_overviews = strcmp(raster.driver, "VRT") == 0 ||
                                  r->calls.GDALGetOverviewCount(raster.bands[0]) > 0;
        }
        /* A size that is given for a plain picture outranks any sidecar. */
        bool is_sized = r->map && r->map->size_m != 0 && raster.is_unscaled &&
                        strcmp(raster.driver, "GTiff") != 0;
        if (wants_place && !is_sized)
            tw_raster_find_place(&raster, file);
        tw_gdal_forgive(r->gdal); /* a sidecar that it couldn't use */
    }
    return tw_raster_close(&raster);
}
