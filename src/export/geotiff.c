#include "export/export.h"
#include "formats/tiff.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    STRIP_ROWS = 16
};

static void describe_raster(const tw_tiff *t, TIFF *file, const tw_area_info *info)
{
    double scale[] = {info->texel_m, info->texel_m, 0};
    double corner[] = {0, 0, 0, -info->texel_m * info->columns / 2, info->texel_m * info->rows / 2,
                       0};
    t->TIFFSetField(file, TIFFTAG_IMAGEWIDTH, info->columns);
    t->TIFFSetField(file, TIFFTAG_IMAGELENGTH, info->rows);
    t->TIFFSetField(file, TIFFTAG_BITSPERSAMPLE, 32);
    t->TIFFSetField(file, TIFFTAG_SAMPLESPERPIXEL, 1);
    t->TIFFSetField(file, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    t->TIFFSetField(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    t->TIFFSetField(file, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    t->TIFFSetField(file, TIFFTAG_ROWSPERSTRIP, STRIP_ROWS);
    t->TIFFSetField(file, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    t->TIFFSetField(file, TIFFTAG_PREDICTOR, PREDICTOR_FLOATINGPOINT);
    t->TIFFSetField(file, TIFFTAG_IMAGEDESCRIPTION,
                    "Metres to the nearest bank, negative in water. Made by Thalweg.");
    t->TIFFSetField(file, TIFFTAG_COPYRIGHT, info->credits);
    t->TIFFSetField(file, TIFFTAG_GEOPIXELSCALE, 3, scale);
    t->TIFFSetField(file, TIFFTAG_GEOTIEPOINTS, 6, corner);
}

static bool describe_projection(const tw_tiff *t, TIFF *file, const tw_area_info *info)
{
    GTIF *keys = t->GTIFNew(file);
    if (!keys)
        return false;
    t->GTIFKeySet(keys, GTModelTypeGeoKey, TYPE_SHORT, 1, ModelTypeProjected);
    t->GTIFKeySet(keys, GTRasterTypeGeoKey, TYPE_SHORT, 1, RasterPixelIsArea);
    t->GTIFKeySet(keys, GTCitationGeoKey, TYPE_ASCII, 0, "Thalweg area");
    t->GTIFKeySet(keys, GeographicTypeGeoKey, TYPE_SHORT, 1, GCS_WGS_84);
    t->GTIFKeySet(keys, ProjectedCSTypeGeoKey, TYPE_SHORT, 1, KvUserDefined);
    t->GTIFKeySet(keys, ProjectionGeoKey, TYPE_SHORT, 1, KvUserDefined);
    t->GTIFKeySet(keys, ProjCoordTransGeoKey, TYPE_SHORT, 1, CT_TransverseMercator);
    t->GTIFKeySet(keys, ProjLinearUnitsGeoKey, TYPE_SHORT, 1, Linear_Meter);
    t->GTIFKeySet(keys, ProjNatOriginLatGeoKey, TYPE_DOUBLE, 1, info->center_lat);
    t->GTIFKeySet(keys, ProjNatOriginLongGeoKey, TYPE_DOUBLE, 1, info->center_lon);
    t->GTIFKeySet(keys, ProjScaleAtNatOriginGeoKey, TYPE_DOUBLE, 1, 1.0);
    t->GTIFKeySet(keys, ProjFalseEastingGeoKey, TYPE_DOUBLE, 1, 0.0);
    t->GTIFKeySet(keys, ProjFalseNorthingGeoKey, TYPE_DOUBLE, 1, 0.0);
    bool ok = t->GTIFWriteKeys(keys);
    t->GTIFFree(keys);
    return ok;
}

static bool write_strips(const tw_export *export, const tw_tiff *t, TIFF *file)
{
    const tw_area_info *info = &export->info;
    int16_t *steps = TW_NEW(export->job, int16_t, (size_t)STRIP_ROWS * info->columns);
    float *metres = TW_NEW(export->job, float, (size_t)STRIP_ROWS * info->columns);
    bool ok = steps && metres;
    for (uint32_t first_row = 0; ok && first_row < info->rows; first_row += STRIP_ROWS) {
        uint32_t row_count =
            info->rows - first_row < STRIP_ROWS ? info->rows - first_row : STRIP_ROWS;
        size_t count = (size_t)row_count * info->columns;
        tw_area_read_field(export->area, first_row, row_count, steps);
        for (size_t i = 0; i < count; i++)
            metres[i] = (float)(steps[i] * info->step_m);
        ok = t->TIFFWriteEncodedStrip(file, first_row / STRIP_ROWS, metres,
                                      (tmsize_t)(count * sizeof *metres)) >= 0;
    }
    return ok;
}

/* libtiff closes the descriptor that it is given, so it gets a copy. */
static bool write_tiff(const tw_export *export, const tw_tiff *t, FILE *stream)
{
    int descriptor = dup(fileno(stream));
    TIFF *file = descriptor >= 0 ? t->XTIFFFdOpen(descriptor, export->path, "w") : NULL;
    if (!file) {
        if (descriptor >= 0)
            close(descriptor);
        return false;
    }
    describe_raster(t, file, &export->info);
    bool ok = (!export->info.on_earth || describe_projection(t, file, &export->info)) &&
              write_strips(export, t, file) && t->TIFFFlush(file);
    t->XTIFFClose(file);
    return ok;
}

bool tw_export_geotiff(const tw_export *export)
{
    tw_tiff calls;
    tw_output output;
    if (!tw_tiff_load(export->job, &calls) || !tw_export_open(export, &output))
        return false;
    if (!write_tiff(export, &calls, output.stream))
        tw_record_error(export->job, TW_ERROR_IO,
                        "%s: can't write it: %s. It must be a plain file, on a disk with room.",
                        export->path, strerror(errno));
    return tw_export_close(export, &output) &&
           tw_export_note(export, tw_distance_layer(0, 1, export->info.clamp_m));
}
