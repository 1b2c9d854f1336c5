#include "io/raster/tiff_picture.h"

#include "io/raster/geokeys.h"
#include "runtime/base/number.h"

#include <string.h>

/* libtiff would show heights or reflectances by their top eight bits, which are nearly black. */
static bool check_depth(tw_job *job, const tw_tiff_reader *reader)
{
    uint16_t bits = 0;
    reader->calls.TIFFGetFieldDefaulted(reader->file, TIFFTAG_BITSPERSAMPLE, &bits);
    return bits <= 8 || tw_fail(job, TW_ERROR_FORMAT,
                                "%s: it has %u bits a channel, and a picture needs 8. Convert it: "
                                "gdal_translate -ot Byte -scale '%s' ground.tif",
                                reader->path, bits, reader->path);
}

/* GDAL labels bands that it knows nothing of as grey with extras, and libtiff would drop the
 * extras.
 */
static void take_three_bands_as_colour(const tw_tiff_reader *reader)
{
    uint16_t photometric = PHOTOMETRIC_RGB;
    uint16_t count = 0;
    const uint16_t *kinds = NULL;
    reader->calls.TIFFGetField(reader->file, TIFFTAG_PHOTOMETRIC, &photometric);
    reader->calls.TIFFGetField(reader->file, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    if (photometric != PHOTOMETRIC_MINISBLACK || count < 2)
        return;
    uint16_t fourth = count > 2 ? kinds[2] : EXTRASAMPLE_UNSPECIFIED;
    reader->calls.TIFFSetField(reader->file, TIFFTAG_EXTRASAMPLES, count > 2, &fourth);
    reader->calls.TIFFSetField(reader->file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
}

/* libtiff takes any fourth band for alpha, though in aerial pictures it is often infrared. */
static bool has_alpha(const tw_tiff_reader *reader)
{
    uint16_t count = 0;
    const uint16_t *kinds = NULL;
    return reader->calls.TIFFGetField(reader->file, TIFFTAG_EXTRASAMPLES, &count, &kinds) &&
           count > 0 && kinds[0] != EXTRASAMPLE_UNSPECIFIED;
}

static bool mend_alpha(tw_job *job, const tw_tiff_reader *reader, const tw_picture *rgba)
{
    const char *text = tw_tiff_text(job, reader, TIFFTAG_GDAL_NODATA);
    double nodata;
    if (!text || !tw_parse_number(text, strlen(text), &nodata))
        nodata = -1;
    bool opaque = !has_alpha(reader);
    uint8_t *end = rgba->pixels + (size_t)4 * rgba->width * rgba->height;
    for (uint8_t *p = rgba->pixels; p < end; p += 4) {
        if (p[0] == nodata && p[1] == p[0] && p[2] == p[0])
            p[3] = 0;
        else if (opaque)
            p[3] = UINT8_MAX;
    }
    return text != NULL;
}

static bool read_pixels(tw_job *job, const tw_tiff_reader *reader, tw_picture *rgba)
{
    uint32_t width = 0;
    uint32_t height = 0;
    reader->calls.TIFFGetField(reader->file, TIFFTAG_IMAGEWIDTH, &width);
    reader->calls.TIFFGetField(reader->file, TIFFTAG_IMAGELENGTH, &height);
    if (!tw_geo_picture_fits(job, reader->path, width, height) || !check_depth(job, reader) ||
        !tw_picture_new(job, width, height, 4, rgba))
        return false;
    take_three_bands_as_colour(reader);
    return reader->calls.TIFFReadRGBAImageOriented(reader->file, width, height,
                                                   (void *)rgba->pixels, ORIENTATION_TOPLEFT, true)
               ? mend_alpha(job, reader, rgba)
               : tw_tiff_fail_damaged(job, reader);
}

bool tw_tiff_picture_read(tw_job *job, tw_bytes bytes, bool wants_placement,
                          tw_geo_picture *picture)
{
    tw_tiff_reader reader;
    bool ok = tw_tiff_reader_open(job, picture->path, bytes, &reader) &&
              read_pixels(job, &reader, &picture->rgba) &&
              (!wants_placement ||
               tw_geokeys_read(job, &reader, &picture->placement, &picture->projection));
    tw_tiff_reader_close(&reader);
    return ok;
}
