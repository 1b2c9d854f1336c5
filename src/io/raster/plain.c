/* Samples that GDAL isn't asked for: RAW, which has no header; a plain PNG; and EXR, for which
 * Debian's GDAL has no driver. */
#include "io/raster/raster.h"

#include <png.h>
#include <tinyexr.h>

/* --- RAW --- */

typedef struct {
    GDALDataType type;
    unsigned bytes;
    bool is_big_endian;
    const char *swapped; /* the encoding with the other order of bytes */
} sample_form;

static const sample_form FORMS[] = {
    [TW_HEIGHTS_UINT8] = {GDT_Byte, 1, false, NULL},
    [TW_HEIGHTS_UINT16] = {GDT_UInt16, 2, false, "`TW_HEIGHTS_UINT16_BE`"},
    [TW_HEIGHTS_UINT16_BE] = {GDT_UInt16, 2, true, "`TW_HEIGHTS_UINT16`"},
    [TW_HEIGHTS_INT16] = {GDT_Int16, 2, false, "`TW_HEIGHTS_INT16_BE`"},
    [TW_HEIGHTS_INT16_BE] = {GDT_Int16, 2, true, "`TW_HEIGHTS_INT16`"},
    [TW_HEIGHTS_FLOAT32] = {GDT_Float32, 4, false, "`TW_HEIGHTS_FLOAT32_BE`"},
    [TW_HEIGHTS_FLOAT32_BE] = {GDT_Float32, 4, true, "`TW_HEIGHTS_FLOAT32`"}};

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
static bool warn_if_swapped(const tw_open_raster *raster, const sample_form *form)
{
    enum {
        SAMPLES = 1 << 16,
        SMOOTHER = 4
    };
    size_t all = (size_t)raster->columns * raster->rows;
    size_t count = all < SAMPLES ? all : SAMPLES;
    const uint8_t *samples = raster->samples + (all - count) / 2 * form->bytes;
    return !(SMOOTHER * roughness(samples, count, form->bytes, !form->is_big_endian) <
             roughness(samples, count, form->bytes, form->is_big_endian)) ||
           tw_warn(raster->reader->job,
                   "%s is far smoother with its bytes swapped; to read it so, give %s",
                   raster->file->path, form->swapped);
}

static void take_form(tw_open_raster *raster, const sample_form *form, tw_vec size)
{
    raster->columns = (uint32_t)size.x;
    raster->rows = (uint32_t)size.y;
    raster->type = form->type;
    raster->bits = 8 * (int)form->bytes;
    raster->is_big_endian = form->is_big_endian;
    raster->is_unscaled = form->type == GDT_Byte || form->type == GDT_UInt16;
}

bool tw_raw_open(tw_open_raster *raster, tw_bytes content, size_t size, bool whole)
{
    const sample_form *form =
        &FORMS[encoding_of(raster->reader->map, raster->file->path, (double)size)];
    tw_vec cells;
    if (!find_size(raster, (double)size, form, &cells))
        return false;
    take_form(raster, form, cells);
    raster->samples = content.data;
    return !whole || !form->swapped || warn_if_swapped(raster, form);
}

/* --- PNG. stb_image would check no checksum. --- */

/* libpng's own handlers would print. */
static void give_up(png_structp png, const char *message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void stay_silent(png_structp png, const char *message)
{
    (void)png, (void)message;
}

static bool unpack_png(tw_open_raster *raster, png_structp png, png_infop info, FILE *stream)
{
    if (setjmp(png_jmpbuf(png)))
        return tw_raster_fail_cut_short(raster->reader->job, raster->file->path);
    png_init_io(png, stream);
    png_read_info(png, info);
    png_set_expand(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    raster->band_count = png_get_channels(png, info);
    raster->has_alpha = raster->band_count % 2 == 0;
    raster->is_colour = raster->band_count >= 3;
    size_t stride = png_get_rowbytes(png, info);
    uint8_t *samples = tw_alloc(&raster->memory, raster->rows, stride);
    if (!samples)
        return false;
    for (size_t i = 0; i < (size_t)passes * raster->rows; i++)
        png_read_row(png, samples + i % raster->rows * stride, NULL);
    png_read_end(png, NULL);
    raster->samples = samples;
    return true;
}

bool tw_png_open(tw_open_raster *raster, tw_bytes content, bool whole)
{
    tw_job *job = raster->reader->job;
    if (content.size <= TW_PNG_INTERLACE_AT || memcmp(content.data + TW_PNG_TAG_AT, "IHDR", 4) != 0)
        return tw_raster_fail_cut_short(job, raster->file->path);
    bool is_deep = content.data[TW_PNG_DEPTH_AT] == 16;
    take_form(raster, &FORMS[is_deep ? TW_HEIGHTS_UINT16_BE : TW_HEIGHTS_UINT8],
              (tw_vec){png_get_uint_32(content.data + TW_PNG_WIDTH_AT),
                       png_get_uint_32(content.data + TW_PNG_HEIGHT_AT)});
    if (!whole)
        return true;
    FILE *stream = fmemopen((void *)content.data, content.size, "rb");
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, stay_silent);
    png_infop info = png_create_info_struct(png);
    bool ok = stream && info ? unpack_png(raster, png, info, stream)
                             : tw_fail(job, TW_ERROR_MEMORY, "out of memory");
    png_destroy_read_struct(&png, &info, NULL);
    if (stream)
        fclose(stream);
    tw_release(&raster->memory, (void *)content.data);
    return ok;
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

bool tw_exr_open(tw_open_raster *raster, tw_bytes content, bool whole)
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

    if (is_read)
        take_form(raster, &FORMS[TW_HEIGHTS_FLOAT32], size);
    if (is_read && whole) {
        header.requested_pixel_types[height_channel(&header)] = TINYEXR_PIXELTYPE_FLOAT;
        is_read =
            calls.LoadEXRImageFromMemory(&image, &header, content.data, content.size, &reason) == 0;
        size_t count = (size_t)(size.x * size.y);
        float *samples = is_read ? TW_NEW(&raster->memory, float, count) : NULL;
        if (samples)
            copy_channel(&header, &image, samples);
        raster->samples = (const uint8_t *)samples;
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
    return is_read && (raster->samples || !whole);
}
