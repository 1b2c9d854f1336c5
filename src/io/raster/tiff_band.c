#include "io/raster/tiff_band.h"

#include <string.h>

/* The largest heightmap, as one strip of doubles. */
static const double MAX_BLOCK_BYTES = 0x1p31;

/* Turns every `stride`th sample of a row into a double, from sample `first` on. */
typedef void widen(const uint8_t *row, size_t first, size_t stride, size_t count, double *values);

#define WIDEN(type)                                                                                \
    static void widen_##type(const uint8_t *row, size_t first, size_t stride, size_t count,        \
                             double *values)                                                       \
    {                                                                                              \
        for (size_t i = 0; i < count; i++) {                                                       \
            type sample;                                                                           \
            memcpy(&sample, row + (first + i * stride) * sizeof sample, sizeof sample);            \
            values[i] = (double)sample;                                                            \
        }                                                                                          \
    }
WIDEN(uint8_t)
WIDEN(uint16_t)
WIDEN(uint32_t)
WIDEN(uint64_t)
WIDEN(int8_t)
WIDEN(int16_t)
WIDEN(int32_t)
WIDEN(int64_t)
WIDEN(float)
WIDEN(double)

static void widen_bit(const uint8_t *row, size_t first, size_t stride, size_t count, double *values)
{
    for (size_t i = 0, at = first; i < count; i++, at += stride)
        values[i] = row[at / 8] >> (7 - at % 8) & 1;
}

static const struct {
    uint16_t format, bits;
    widen *widen;
} TYPES[] = {{SAMPLEFORMAT_UINT, 1, widen_bit},       {SAMPLEFORMAT_UINT, 8, widen_uint8_t},
             {SAMPLEFORMAT_UINT, 16, widen_uint16_t}, {SAMPLEFORMAT_UINT, 32, widen_uint32_t},
             {SAMPLEFORMAT_UINT, 64, widen_uint64_t}, {SAMPLEFORMAT_INT, 8, widen_int8_t},
             {SAMPLEFORMAT_INT, 16, widen_int16_t},   {SAMPLEFORMAT_INT, 32, widen_int32_t},
             {SAMPLEFORMAT_INT, 64, widen_int64_t},   {SAMPLEFORMAT_IEEEFP, 32, widen_float},
             {SAMPLEFORMAT_IEEEFP, 64, widen_double}};

typedef struct {
    const tw_tiff_reader *reader;
    tw_tiff_layout layout;
    bool tiled;
    uint32_t columns, rows; /* of a block */
    size_t row_bytes;
    uint32_t first_block;
    size_t first_sample, stride;
    widen *widen;
    uint8_t *block;
    double *values;
    double absent;
    tw_tiff_visit *visit;
    void *context;
} walk;

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

tw_tiff_layout tw_tiff_layout_of(const tw_tiff_reader *reader)
{
    tw_tiff_layout l = {.photometric = PHOTOMETRIC_MINISBLACK};
    reader->calls.TIFFGetField(reader->file, TIFFTAG_IMAGEWIDTH, &l.columns);
    reader->calls.TIFFGetField(reader->file, TIFFTAG_IMAGELENGTH, &l.rows);
    reader->calls.TIFFGetField(reader->file, TIFFTAG_PHOTOMETRIC, &l.photometric);
    reader->calls.TIFFGetFieldDefaulted(reader->file, TIFFTAG_SAMPLESPERPIXEL, &l.bands);
    reader->calls.TIFFGetFieldDefaulted(reader->file, TIFFTAG_BITSPERSAMPLE, &l.bits);
    reader->calls.TIFFGetFieldDefaulted(reader->file, TIFFTAG_SAMPLEFORMAT, &l.format);
    return l;
}

static bool choose_type(tw_job *job, walk *w)
{
    for (size_t i = 0; i < TW_COUNT(TYPES); i++)
        if (TYPES[i].format == w->layout.format && TYPES[i].bits == w->layout.bits)
            w->widen = TYPES[i].widen;
    return w->widen || tw_fail(job, TW_ERROR_FORMAT,
                               "%s: its %u-bit samples are of an unusual kind. Convert it: "
                               "gdal_translate -ot Float32 -co NBITS=32 '%s' heights.tif",
                               w->reader->path, w->layout.bits, w->reader->path);
}

static bool measure_blocks(tw_job *job, walk *w, uint16_t band)
{
    const tw_tiff_reader *r = w->reader;
    uint16_t planes = PLANARCONFIG_CONTIG;
    r->calls.TIFFGetFieldDefaulted(r->file, TIFFTAG_PLANARCONFIG, &planes);
    w->columns = w->layout.columns;
    w->tiled = r->calls.TIFFIsTiled(r->file);
    if (w->tiled)
        r->calls.TIFFGetField(r->file, TIFFTAG_TILEWIDTH, &w->columns);
    r->calls.TIFFGetFieldDefaulted(r->file, w->tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                                   &w->rows);
    w->rows = w->tiled ? w->rows : least(w->rows, w->layout.rows);
    if (w->columns == 0 || w->rows == 0)
        return tw_tiff_fail_damaged(job, r);
    bool apart = planes == PLANARCONFIG_SEPARATE;
    uint32_t in_plane =
        ((w->layout.columns - 1) / w->columns + 1) * ((w->layout.rows - 1) / w->rows + 1);
    w->first_block = apart ? band * in_plane : 0;
    w->first_sample = apart ? 0 : band;
    w->stride = apart ? 1 : w->layout.bands;
    w->row_bytes = (w->columns * w->stride * w->layout.bits + 7) / 8;
    return (double)w->row_bytes * w->rows <= MAX_BLOCK_BYTES ||
           tw_fail(job, TW_ERROR_LIMIT,
                   "%s: a tile or strip of it is over the limit of 2 GiB. Convert it: "
                   "gdal_translate -b 1 -co TILED=YES '%s' heights.tif",
                   r->path, r->path);
}

static bool decode_block(const walk *w, uint32_t index, uint32_t rows)
{
    const tw_tiff_reader *r = w->reader;
    tmsize_t size = (tmsize_t)(w->row_bytes * (w->tiled ? w->rows : rows));
    return (w->tiled ? r->calls.TIFFReadEncodedTile
                     : r->calls.TIFFReadEncodedStrip)(r->file, index, w->block, size) == size;
}

static bool read_block(const walk *w, uint32_t index, uint32_t left, uint32_t top)
{
    const tw_tiff_reader *r = w->reader;
    uint32_t columns = least(w->columns, w->layout.columns - left);
    uint32_t rows = least(w->rows, w->layout.rows - top);
    int failed = 0;
    bool is_absent = r->calls.TIFFGetStrileByteCountWithErr(r->file, index, &failed) == 0;
    if (failed || (!is_absent && !decode_block(w, index, rows)))
        return false;
    for (uint32_t x = 0; is_absent && x < columns; x++)
        w->values[x] = w->absent;
    for (size_t y = 0; y < rows; y++) {
        if (!is_absent)
            w->widen(w->block + y * w->row_bytes, w->first_sample, w->stride, columns, w->values);
        w->visit(w->context, (top + y) * w->layout.columns + left, w->values, columns);
    }
    return true;
}

bool tw_tiff_band_read(tw_job *job, const tw_tiff_reader *reader, uint16_t band, double absent,
                       tw_tiff_visit *visit, void *context)
{
    walk w = {reader, tw_tiff_layout_of(reader), .absent = absent, .visit = visit,
              .context = context};
    if (!choose_type(job, &w) || !measure_blocks(job, &w, band))
        return false;
    w.block = tw_alloc(job, w.rows, w.row_bytes);
    w.values = TW_NEW(job, double, w.layout.columns);
    bool ok = w.block && w.values;
    uint32_t index = w.first_block;
    for (uint64_t top = 0; ok && top < w.layout.rows; top += w.rows)
        for (uint64_t left = 0; ok && left < w.layout.columns; left += w.columns)
            ok = read_block(&w, index++, (uint32_t)left, (uint32_t)top) ||
                 tw_tiff_fail_damaged(job, reader);
    tw_release(job, w.values);
    tw_release(job, w.block);
    return ok;
}
