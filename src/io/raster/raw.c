/* Samples with no header, north row first, described to GDAL by a VRT. They are a RAW file's, or
 * those that tinyexr has unpacked: Debian's GDAL has no driver for EXR. */
#include "io/raster/raster.h"
#include "io/raster/raster_list.h"

#include <tinyexr.h>

typedef struct {
    const char *type; /* GDAL's name for it */
    unsigned bytes;
    bool is_big_endian;
    const char *swapped; /* the encoding with the other order of bytes */
} sample_form;

static const sample_form FORMS[] = {
    [TW_HEIGHTS_UINT8] = {"Byte", 1, false, NULL},
    [TW_HEIGHTS_UINT16] = {"UInt16", 2, false, "`TW_HEIGHTS_UINT16_BE`"},
    [TW_HEIGHTS_UINT16_BE] = {"UInt16", 2, true, "`TW_HEIGHTS_UINT16`"},
    [TW_HEIGHTS_INT16] = {"Int16", 2, false, "`TW_HEIGHTS_INT16_BE`"},
    [TW_HEIGHTS_INT16_BE] = {"Int16", 2, true, "`TW_HEIGHTS_INT16`"},
    [TW_HEIGHTS_FLOAT32] = {"Float32", 4, false, "`TW_HEIGHTS_FLOAT32_BE`"},
    [TW_HEIGHTS_FLOAT32_BE] = {"Float32", 4, true, "`TW_HEIGHTS_FLOAT32`"}};

/* With no `name` it has a size and no samples. */
static bool write_vrt(tw_open_raster *raster, const char *name, const sample_form *form,
                      tw_vec size, tw_bytes *vrt)
{
    const tw_raster_reader *r = raster->reader;
    char *escaped = r->calls.CPLEscapeString(name ? name : "", -1, CPLES_XML);
    const char *text = tw_format(
        &raster->memory,
        "<VRTDataset rasterXSize='%.0f' rasterYSize='%.0f'><VRTRasterBand dataType='%s' band='1' "
        "subClass='%s'><SourceFilename relativeToVRT='0'>%s</SourceFilename>"
        "<ByteOrder>%s</ByteOrder></VRTRasterBand></VRTDataset>",
        size.x, size.y, form->type, name ? "VRTRawRasterBand" : "VRTSourcedRasterBand", escaped,
        form->is_big_endian ? "MSB" : "LSB");
    r->calls.VSIFree(escaped);
    *vrt = (tw_bytes){(const uint8_t *)text, text ? strlen(text) : 0};
    return text != NULL;
}

/* --- RAW --- */

static tw_height_encoding encoding_of(const tw_heightmap *map, const char *path, double bytes)
{
    double cells = (double)map->columns * map->rows;
    if (map->encoding >= TW_HEIGHTS_UINT8)
        return map->encoding;
    if (tw_raster_is_named(path, ".hgt"))
        return TW_HEIGHTS_INT16_BE;
    if (tw_raster_is_named(path, ".r16"))
        return TW_HEIGHTS_UINT16;
    if (tw_raster_is_named(path, ".r8") || bytes == cells)
        return TW_HEIGHTS_UINT8;
    return tw_raster_is_named(path, ".r32") || bytes == 4 * cells ? TW_HEIGHTS_FLOAT32
                                                                  : TW_HEIGHTS_UINT16;
}

static bool find_size(const tw_open_raster *raster, double bytes, const sample_form *form,
                      tw_vec *size)
{
    /* Beyond 50 degrees, some 1" SRTM tiles have a column every 2". */
    static const tw_vec NARROW = {1801, 3601};
    tw_job *job = raster->reader->job;
    const tw_heightmap *map = raster->reader->map;
    const char *path = raster->file->path;
    bool is_srtm = tw_raster_is_named(path, ".hgt");
    double side = round(sqrt(bytes / form->bytes));
    *size = is_srtm && bytes == 2 * NARROW.x * NARROW.y ? NARROW
            : !is_srtm && map->columns                  ? (tw_vec){map->columns, map->rows}
                                                        : (tw_vec){side, side};
    double needed = form->bytes * size->x * size->y;
    if (needed == bytes)
        return true;
    if (is_srtm)
        return tw_fail(job, TW_ERROR_DAMAGED,
                       "%s: its %.0f bytes aren't a square of cells, so it is cut short or no SRTM "
                       "tile. Copy or download it again.",
                       path, bytes);
    if (map->columns)
        return tw_fail(job, TW_ERROR_FORMAT,
                       "%s: it has %.0f bytes, and %.0f by %.0f cells of %u bits take %.0f. Check "
                       "`columns` and `rows`, or if it is cut short, copy it again.",
                       path, bytes, size->x, size->y, 8 * form->bytes, needed);
    bool is_square = form->bytes == 2 && sqrt(bytes) == floor(sqrt(bytes));
    return tw_fail(job, TW_ERROR_FORMAT,
                   "%s: its %.0f bytes aren't a square of %u-bit cells. Give `columns` and `rows`, "
                   "or if it is cut short, copy it again.%s",
                   path, bytes, 8 * form->bytes,
                   is_square ? " For a square of bytes or of floats, give `TW_HEIGHTS_UINT8` or "
                               "`TW_HEIGHTS_FLOAT32`."
                             : "");
}

/* The mean step between neighbours, as a share of the samples' spread. A float's bits rise with it,
 * so they serve as well as its value. */
static double roughness(const uint8_t *samples, size_t count, unsigned bytes, bool is_big_endian)
{
    double steps = 0;
    double sum = 0;
    double squares = 0;
    double last = 0;
    for (size_t i = 0; i < count; i++) {
        double value = 0;
        for (unsigned k = 0; k < bytes; k++)
            value = 256 * value + samples[i * bytes + (is_big_endian ? k : bytes - 1 - k)];
        steps += i > 0 ? fabs(value - last) : 0;
        sum += value;
        squares += value * value;
        last = value;
    }
    return steps / sqrt(squares * (double)count - sum * sum);
}

/* Terrain is smooth, and with its bytes swapped it is noise. The middle is the likeliest land. */
static bool warn_if_swapped(tw_open_raster *raster, VSILFILE *stream, double bytes,
                            const sample_form *form)
{
    enum {
        SAMPLES = 1 << 16,
        SMOOTHER = 4
    };
    const tw_raster_reader *r = raster->reader;
    uint8_t *samples = tw_alloc(&raster->memory, SAMPLES, form->bytes);
    if (!samples)
        return false;
    vsi_l_offset first = (vsi_l_offset)(tw_max(bytes / form->bytes - SAMPLES, 0) / 2);
    r->calls.VSIFSeekL(stream, first * form->bytes, SEEK_SET);
    size_t count = r->calls.VSIFReadL(samples, form->bytes, SAMPLES, stream);
    return !(SMOOTHER * roughness(samples, count, form->bytes, !form->is_big_endian) <
             roughness(samples, count, form->bytes, form->is_big_endian)) ||
           tw_warn(r->job, "%s is far smoother with its bytes swapped; to read it so, give %s",
                   raster->file->path, form->swapped);
}

bool tw_raw_describe(tw_open_raster *raster, const char *name, bool whole, tw_bytes *vrt)
{
    const tw_raster_reader *r = raster->reader;
    VSILFILE *stream = r->calls.VSIFOpenL(name, "rb");
    if (!stream)
        return tw_raster_fail_cut_short(r->job, raster->file->path);
    r->calls.VSIFSeekL(stream, 0, SEEK_END);
    double bytes = (double)r->calls.VSIFTellL(stream);
    const sample_form *form = &FORMS[encoding_of(r->map, raster->file->path, bytes)];
    tw_vec size;
    bool ok = tw_gdal_check(r->gdal, raster->file->path) && find_size(raster, bytes, form, &size) &&
              (!whole || !form->swapped || warn_if_swapped(raster, stream, bytes, form));
    r->calls.VSIFCloseL(stream);
    return ok && write_vrt(raster, whole ? name : NULL, form, size, vrt);
}

/* --- EXR --- */

#define EXR_CALLS(X)                                                                               \
    X(FreeEXRErrorMessage)                                                                         \
    X(FreeEXRHeader)                                                                               \
    X(FreeEXRImage)                                                                                \
    X(LoadEXRImageFromMemory)                                                                      \
    X(ParseEXRHeaderFromMemory)                                                                    \
    X(ParseEXRVersionFromMemory)

/* Channels are stored in order of name, so the first of RGBA is alpha. */
static int height_channel(const EXRHeader *header)
{
    for (int i = 0; i < header->num_channels; i++)
        if (strcmp(header->channels[i].name, "R") == 0 ||
            strcmp(header->channels[i].name, "Y") == 0)
            return i;
    return header->num_channels - 1;
}

/* An image in scanlines is taken as one tile. */
static void copy_channel(const EXRHeader *header, const EXRImage *image, float *to)
{
    int channel = height_channel(header);
    EXRTile whole = {.width = image->width, .height = image->height, .images = image->images};
    size_t stride = (size_t)(image->tiles ? header->tile_size_x : image->width);
    for (int i = 0; i < (image->tiles ? image->num_tiles : 1); i++) {
        const EXRTile *tile = image->tiles ? &image->tiles[i] : &whole;
        int64_t left = (int64_t)tile->offset_x * header->tile_size_x;
        int64_t top = (int64_t)tile->offset_y * header->tile_size_y;
        if (left < 0 || top < 0 || tile->width < 0 || left + tile->width > image->width ||
            top + tile->height > image->height)
            continue;
        for (int y = 0; y < tile->height; y++)
            memcpy(to + (top + y) * image->width + left,
                   tile->images[channel] + (size_t)y * stride * sizeof *to,
                   (size_t)tile->width * sizeof *to);
    }
}

bool tw_exr_describe(tw_open_raster *raster, tw_bytes content, bool whole, tw_bytes *vrt)
{
    const tw_raster_reader *r = raster->reader;
    const char *path = raster->file->path;
    struct {
        EXR_CALLS(TW_CALL_POINTER)
    } calls;
    if (!tw_library_load(r->job, TW_TINYEXR_LIBRARY, "libtinyexr1d", EXR_CALLS(TW_CALL_NAME),
                         &calls))
        return false;
    EXRVersion version;
    EXRHeader header = {0};
    EXRImage image = {0};
    const char *reason = NULL;
    bool is_read = calls.ParseEXRVersionFromMemory(&version, content.data, content.size) == 0 &&
                   !version.multipart && !version.non_image &&
                   calls.ParseEXRHeaderFromMemory(&header, &version, content.data, content.size,
                                                  &reason) == 0 &&
                   header.num_channels > 0 &&
                   header.pixel_types[height_channel(&header)] != TINYEXR_PIXELTYPE_UINT;
    tw_vec size = {(double)header.data_window.max_x - header.data_window.min_x + 1,
                   (double)header.data_window.max_y - header.data_window.min_y + 1};
    is_read = is_read && tw_min(size.x, size.y) > 0 && size.x * size.y <= TW_MAX_RASTER_PIXELS;

    const char *name = NULL;
    if (is_read && whole) {
        header.requested_pixel_types[height_channel(&header)] = TINYEXR_PIXELTYPE_FLOAT;
        is_read =
            calls.LoadEXRImageFromMemory(&image, &header, content.data, content.size, &reason) == 0;
        size_t count = (size_t)(size.x * size.y);
        float *samples = is_read ? TW_NEW(&raster->memory, float, count) : NULL;
        if (samples) {
            copy_channel(&header, &image, samples);
            name = tw_gdal_offer(r->gdal, path,
                                 (tw_bytes){(uint8_t *)samples, count * sizeof *samples});
        }
    }
    if (!is_read)
        tw_record_error(
            r->job, TW_ERROR_FORMAT,
            "%s: it is damaged, or an EXR of a kind that isn't read. Save it as one part, "
            "with up to 16,384 floats a side, and ZIP or PIZ compression.",
            path);
    calls.FreeEXRErrorMessage(reason);
    calls.FreeEXRImage(&image);
    calls.FreeEXRHeader(&header);
    return is_read && (name || !whole) &&
           write_vrt(raster, name, &FORMS[TW_HEIGHTS_FLOAT32], size, vrt);
}
