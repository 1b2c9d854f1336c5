#include "io/raster/tiff_writer.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void describe_samples(const tw_tiff *t, TIFF *file, const tw_float_raster *raster)
{
    t->TIFFSetField(file, TIFFTAG_IMAGEWIDTH, raster->columns);
    t->TIFFSetField(file, TIFFTAG_IMAGELENGTH, raster->rows);
    t->TIFFSetField(file, TIFFTAG_BITSPERSAMPLE, 32);
    t->TIFFSetField(file, TIFFTAG_SAMPLESPERPIXEL, 1);
    t->TIFFSetField(file, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    t->TIFFSetField(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    t->TIFFSetField(file, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    t->TIFFSetField(file, TIFFTAG_ROWSPERSTRIP, TW_TIFF_STRIP_ROWS);
    t->TIFFSetField(file, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    t->TIFFSetField(file, TIFFTAG_PREDICTOR, PREDICTOR_FLOATINGPOINT);
    t->TIFFSetField(file, TIFFTAG_IMAGEDESCRIPTION, raster->description);
    if (raster->copyright)
        t->TIFFSetField(file, TIFFTAG_COPYRIGHT, raster->copyright);
}

static bool declare_voids(const tw_tiff *t, TIFF *file)
{
    static const TIFFFieldInfo field = {
        TIFFTAG_GDAL_NODATA, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_ASCII,
        FIELD_CUSTOM,        true,          false,         "GDALNoDataValue"};
    return t->TIFFMergeFieldInfo(file, &field, 1) == 0 &&
           t->TIFFSetField(file, TIFFTAG_GDAL_NODATA, "nan");
}

static void describe_placement(const tw_tiff *t, TIFF *file, const tw_placement *p)
{
    if (p->across.y == 0 && p->down.x == 0 && p->across.x > 0 && p->down.y < 0) {
        t->TIFFSetField(file, TIFFTAG_GEOPIXELSCALE, 3, (double[]){p->across.x, -p->down.y, 0});
        t->TIFFSetField(file, TIFFTAG_GEOTIEPOINTS, 6,
                        (double[]){0, 0, 0, p->corner.x, p->corner.y, 0});
        return;
    }
    double matrix[4][4] = {{p->across.x, p->down.x, 0, p->corner.x},
                           {p->across.y, p->down.y, 0, p->corner.y},
                           {0, 0, 0, 0},
                           {0, 0, 0, 1}};
    t->TIFFSetField(file, TIFFTAG_GEOTRANSMATRIX, 16, matrix);
}

static bool describe_system(tw_job *job, const tw_tiff *t, TIFF *file, const tw_geo_tags *tags)
{
    if (tags->key_count == 0)
        return true;
    tw_geokey *directory = TW_NEW(job, tw_geokey, 1 + tags->key_count);
    if (!directory)
        return false;
    directory[0] = (tw_geokey){1, 1, tags->revision, (uint16_t)tags->key_count};
    memcpy(directory + 1, tags->keys, tags->key_count * sizeof *directory);
    return t->TIFFSetField(file, TIFFTAG_GEOKEYDIRECTORY, (int)(4 + 4 * tags->key_count),
                           directory) &&
           (tags->number_count == 0 || t->TIFFSetField(file, TIFFTAG_GEODOUBLEPARAMS,
                                                       (int)tags->number_count, tags->numbers)) &&
           (!tags->text || !*tags->text ||
            t->TIFFSetField(file, TIFFTAG_GEOASCIIPARAMS, tags->text));
}

static bool write_strips(tw_job *job, const tw_tiff *t, TIFF *file, const tw_float_raster *raster)
{
    float *strip = TW_NEW(job, float, (size_t)TW_TIFF_STRIP_ROWS * raster->columns);
    bool ok = strip != NULL;
    for (uint32_t top = 0; ok && top < raster->rows; top += TW_TIFF_STRIP_ROWS) {
        uint32_t rows = (uint32_t)tw_min(raster->rows - top, TW_TIFF_STRIP_ROWS);
        raster->read(raster->source, top, rows, strip);
        ok = t->TIFFWriteEncodedStrip(file, top / TW_TIFF_STRIP_ROWS, strip,
                                      (tmsize_t)(sizeof *strip * rows * raster->columns)) >= 0;
    }
    return ok;
}

/* libtiff closes the descriptor that it is given, so it gets a copy. */
static bool write_file(tw_job *job, const tw_tiff *t, const tw_float_raster *raster,
                       const tw_output *output)
{
    int descriptor = dup(fileno(output->stream));
    TIFF *file = descriptor >= 0 ? t->XTIFFFdOpen(descriptor, output->path, "w") : NULL;
    if (!file) {
        if (descriptor >= 0)
            close(descriptor);
        return false;
    }
    describe_samples(t, file, raster);
    describe_placement(t, file, &raster->tags->placement);
    bool ok = (!raster->has_voids || declare_voids(t, file)) &&
              describe_system(job, t, file, raster->tags) && write_strips(job, t, file, raster) &&
              t->TIFFFlush(file);
    t->XTIFFClose(file);
    return ok;
}

bool tw_tiff_write(tw_job *job, const tw_float_raster *raster, const tw_output *output)
{
    tw_tiff calls;
    return tw_tiff_load(job, &calls) &&
           (write_file(job, &calls, raster, output) ||
            tw_fail(job, TW_ERROR_IO,
                    "%s: can't write it: %s. It must be a plain file, on a disk with room.",
                    output->path, strerror(errno)));
}
