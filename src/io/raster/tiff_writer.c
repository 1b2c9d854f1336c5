#include "io/raster/tiff_writer.h"

#include "io/file/gdal.h"

#include <sys/stat.h>

#define CALLS(X)                                                                                   \
    X(GDALClose)                                                                                   \
    X(GDALCreate)                                                                                  \
    X(GDALGetDriverByName)                                                                         \
    X(GDALGetRasterBand)                                                                           \
    X(GDALSetGeoTransform)                                                                         \
    X(GDALSetMetadataItem)                                                                         \
    X(GDALSetProjection)                                                                           \
    X(GDALSetRasterNoDataValue)                                                                    \
    X(GDALWriteBlock)

typedef struct {
    const tw_float_raster *raster;
    const tw_output *output;
} writing;

static bool fail_to_write(tw_job *job, const tw_output *output, const char *reason)
{
    return tw_fail(job, TW_ERROR_IO,
                   "%s: can't write it: %s. It must be a plain file, on a disk with room.",
                   output->path, reason);
}

/* Strips go straight to the file, past GDAL's cache, so only one is ever held. */
static bool write_file(tw_job *job, tw_gdal *gdal, void *context)
{
    const tw_float_raster *raster = ((const writing *)context)->raster;
    const tw_output *output = ((const writing *)context)->output;
    struct {
        CALLS(TW_CALL_POINTER)
    } calls;
    float *strip = TW_NEW(job, float, (size_t)TW_TIFF_STRIP_ROWS * raster->columns);
    const char *name = output->temporary
                           ? tw_gdal_name(gdal, output->temporary)
                           : tw_format(job, "/proc/self/fd/%d", fileno(output->stream));
    char *options[] = {"COMPRESS=DEFLATE", "PREDICTOR=3",
                       tw_format(job, "BLOCKYSIZE=%d", TW_TIFF_STRIP_ROWS), NULL};
    if (!strip || !name || !options[2] || !tw_gdal_bind(job, CALLS(TW_CALL_NAME), &calls))
        return false;
    tw_gdal_configure(gdal, "GDAL_PAM_ENABLED", "NO");
    GDALDatasetH file =
        calls.GDALCreate(calls.GDALGetDriverByName("GTiff"), name, (int)raster->columns,
                         (int)raster->rows, 1, GDT_Float32, options);
    if (file) {
        const tw_placement *p = &raster->placement;
        GDALRasterBandH band = calls.GDALGetRasterBand(file, 1);
        calls.GDALSetGeoTransform(file, (double[]){p->corner.x, p->across.x, p->down.x, p->corner.y,
                                                   p->across.y, p->down.y});
        if (*raster->wkt)
            calls.GDALSetProjection(file, raster->wkt);
        calls.GDALSetMetadataItem(file, "TIFFTAG_IMAGEDESCRIPTION", raster->description, NULL);
        if (raster->copyright)
            calls.GDALSetMetadataItem(file, "TIFFTAG_COPYRIGHT", raster->copyright, NULL);
        if (raster->has_voids)
            calls.GDALSetRasterNoDataValue(band, NAN);
        for (uint32_t top = 0; top < raster->rows && !*tw_gdal_failure(gdal);
             top += TW_TIFF_STRIP_ROWS) {
            raster->read(raster->source, top,
                         (uint32_t)tw_min(raster->rows - top, TW_TIFF_STRIP_ROWS), strip);
            if (calls.GDALWriteBlock(band, 0, (int)(top / TW_TIFF_STRIP_ROWS), strip) != CE_None)
                break;
        }
        calls.GDALClose(file);
    }
    tw_release(job, strip);
    /* Its words are such as "_tiffWriteProc:File too large". */
    const char *failure = tw_gdal_failure(gdal);
    const char *colon = strrchr(failure, ':');
    return (file && !*failure) ||
           fail_to_write(job, output, colon ? colon + 1 + (colon[1] == ' ') : failure);
}

bool tw_tiff_write(tw_job *job, const tw_float_raster *raster, const tw_output *output)
{
    int descriptor = fileno(output->stream);
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return fail_to_write(job, output, "it is a pipe or a device");
    /* GDAL opens the file again, and it may have the mode of a read-only one that it replaces. */
    fchmod(descriptor, status.st_mode | S_IRUSR | S_IWUSR);
    bool ok = tw_gdal_run(job, &(tw_inputs){0}, write_file, &(writing){raster, output});
    fchmod(descriptor, status.st_mode);
    return ok;
}
