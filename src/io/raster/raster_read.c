/* Reading part of an open raster. */
#include "io/raster/raster.h"

enum {
    CHUNK_CELLS = 1 << 14 /* about as many are asked of GDAL at a time */
};

/* Heights may be packed into colours or have undeclared voids, so they are never averaged. */
static bool read_band(const tw_open_raster *raster, GDALRasterBandH band,
                      const tw_raster_part *part, double *values)
{
    const tw_raster_reader *r = raster->reader;
    GDALRasterIOExtraArg how;
    INIT_RASTERIO_EXTRA_ARG(how);
    how.eResampleAlg = r->map || r->wants_classes || raster->palette || part->picks
                           ? GRIORA_NearestNeighbour
                           : GRIORA_Average;
    tw_box pixels = part->pixels;
    tw_vec size = tw_sub(pixels.max, pixels.min);
    CPLErr result = r->calls.GDALRasterIOEx(band, GF_Read, (int)pixels.min.x, (int)pixels.min.y,
                                            (int)size.x, (int)size.y, values, (int)part->columns,
                                            (int)part->rows, GDT_Float64, 0, 0, &how);
    return tw_gdal_check(r->gdal, raster->file->path) &&
           (result == CE_None || tw_raster_fail_cut_short(r->job, raster->file->path));
}

/* The same from samples in memory. */
static void copy_band(const tw_open_raster *raster, int band, const tw_raster_part *part,
                      double *values)
{
    size_t bytes = (size_t)raster->bits / 8;
    size_t stride = bytes * (size_t)raster->band_count;
    tw_vec step =
        tw_div(tw_sub(part->pixels.max, part->pixels.min), (tw_vec){part->columns, part->rows});
    for (uint32_t y = 0; y < part->rows; y++) {
        size_t row = (size_t)(part->pixels.min.y + (y + 0.5) * step.y);
        const uint8_t *first =
            raster->samples + row * raster->columns * stride + (size_t)band * bytes;
        for (uint32_t x = 0; x < part->columns; x++) {
            const uint8_t *at =
                first + (uint32_t)(part->pixels.min.x + (x + 0.5) * step.x) * stride;
            union {
                uint32_t whole;
                float real;
            } sample = {0};
            for (size_t k = 0; k < bytes; k++)
                sample.whole = sample.whole << 8 | at[raster->is_big_endian ? k : bytes - 1 - k];
            *values++ = raster->type == GDT_Float32 ? (double)sample.real
                        : raster->type == GDT_Int16 ? (double)(int16_t)sample.whole
                                                    : (double)sample.whole;
        }
    }
}

static bool read_samples(const tw_open_raster *raster, const tw_raster_part *part,
                         const tw_samples *s, double *mask)
{
    GDALRasterBandH bands[] = {raster->bands[0], raster->bands[1], raster->bands[2], raster->alpha,
                               raster->mask};
    double *planes[] = {s->channels[0], s->channels[1], s->channels[2], s->opacity, mask};
    for (size_t i = 0; i < TW_COUNT(bands); i++)
        if (bands[i] && !read_band(raster, bands[i], part, planes[i]))
            return false;
    for (int i = 0; raster->samples && i < raster->band_count; i++)
        copy_band(raster, i, part,
                  raster->has_alpha && i == raster->band_count - 1 ? s->opacity : s->channels[i]);
    return true;
}

/* Leaves opacities from 0 to 255, and colours in the place of a palette's numbers. */
static void interpret_samples(const tw_open_raster *raster, const tw_samples *s, const double *mask)
{
    size_t count = s->count;
    double *first = s->channels[0];
    double nodata = raster->nodata;
    double alpha_scale = raster->type == GDT_UInt16 ? 1.0 / 0x101 : 1;
    for (size_t i = 0; raster->is_signed_byte && i < count; i++)
        first[i] -= first[i] > INT8_MAX ? 256 : 0;
    /* Loops this plain are vectorised. */
    double *opacity = s->opacity;
    const double *second = s->channels[raster->bands[1] ? 1 : 0];
    const double *third = s->channels[raster->bands[1] ? 2 : 0];
    bool has_alpha = raster->has_alpha;
    for (size_t i = 0; i < count; i++) {
        double share = has_alpha ? opacity[i] * alpha_scale : UINT8_MAX;
        opacity[i] =
            ((first[i] == nodata) & (second[i] == nodata) & (third[i] == nodata)) ? 0 : share;
    }
    for (size_t i = 0; raster->mask && i < count; i++)
        opacity[i] = mask[i] == 0 ? 0 : opacity[i];
    for (size_t i = 0; raster->palette && i < count; i++) {
        const GDALColorEntry *entry = raster->reader->calls.GDALGetColorEntry(
            raster->palette, first[i] >= 0 && first[i] <= UINT16_MAX ? (int)first[i] : -1);
        GDALColorEntry colour = entry ? *entry : (GDALColorEntry){0};
        first[i] = colour.c1;
        s->channels[1][i] = colour.c2;
        s->channels[2][i] = colour.c3;
        s->opacity[i] = tw_min(s->opacity[i], colour.c4);
    }
}

static void fill_voids(bool are_heights, const tw_raster_cell *from, size_t count,
                       tw_raster_cell *to)
{
    for (size_t i = 0; are_heights && i < count; i++) {
        float height_m = from[i].height_m;
        to[i].height_m = isnan(to[i].height_m) ? height_m : to[i].height_m;
    }
    for (size_t i = 0; !are_heights && i < count; i++)
        if (to[i].rgba[3] < from[i].rgba[3])
            to[i] = from[i];
}

/* GDAL would keep every block that it has decoded, up to a twentieth of the machine's memory, so
 * chunks end where blocks do, and those are dropped. */
bool tw_raster_read(tw_open_raster *raster, const tw_raster_part *part,
                    const tw_raster_decoder *decoder)
{
    const tw_raster_reader *r = raster->reader;
    size_t columns = part->columns;
    uint32_t chunk_rows = CHUNK_CELLS / part->columns + 1;
    size_t plane = chunk_rows * columns;
    double *room = TW_NEW(&raster->memory, double, 5 * plane);
    tw_raster_cell *cells = TW_NEW(&raster->memory, tw_raster_cell, plane);
    if (!room || !cells)
        return false;
    tw_samples samples = {{room, room + plane, room + 2 * plane}, room + 3 * plane, 0};
    int block_rows = 1;
    if (raster->dataset)
        r->calls.GDALGetBlockSize(raster->bands[0], &(int){0}, &block_rows);
    double step = (part->pixels.max.y - part->pixels.min.y) / part->rows;
    double flush_rows = tw_max(block_rows * ceil(256.0 / tw_max(block_rows, 1)) * step, 1);

    for (uint32_t top = 0, rows; top < part->rows; top += rows) {
        tw_box pixels = part->pixels;
        pixels.min.y = round(pixels.min.y + top * step);
        double to_flush = ceil((flush_rows - fmod(pixels.min.y, flush_rows)) / step);
        rows = (uint32_t)tw_min(tw_min(chunk_rows, part->rows - top), to_flush);
        pixels.max.y = round(part->pixels.min.y + (top + rows) * step);
        samples.count = rows * columns;
        tw_raster_part chunk = {pixels, part->columns, rows, .picks = part->picks};
        if (!read_samples(raster, &chunk, &samples, room + 4 * plane))
            return false;
        interpret_samples(raster, &samples, room + 4 * plane);
        if (!decoder->decode(decoder->context, &samples, cells))
            return false;
        for (size_t y = 0; y < rows; y++)
            fill_voids(r->map, cells + y * columns, columns,
                       part->cells + (top + y) * part->stride);
        for (int i = 1; raster->dataset && rows == to_flush && i <= raster->band_count; i++)
            r->calls.GDALFlushRasterCache(r->calls.GDALGetRasterBand(raster->dataset, i));
    }
    tw_release(&raster->memory, cells);
    tw_release(&raster->memory, room);
    return true;
}
