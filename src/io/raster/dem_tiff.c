/* A GeoTIFF's heights, with what GDAL adds to the format: nodata, scale, offset, unit and masks. */
#include "io/raster/dem_reader.h"

#include "io/raster/geokeys.h"
#include "io/raster/tiff_band.h"
#include "io/raster/world_file.h"
#include "runtime/base/number.h"

#include <float.h>
#include <string.h>

/* A mask follows its picture, or that picture's overviews. */
enum {
    MAX_PICTURES = 64
};

static const size_t MAX_NOTES_BYTES = (size_t)64 << 20;

static const struct {
    const char *name;
    double metres;
} UNITS[] = {{"m", 1},
             {"metre", 1},
             {"metres", 1},
             {"meter", 1},
             {"meters", 1},
             {"dm", 0.1},
             {"cm", 0.01},
             {"mm", 0.001},
             {"km", 1000},
             {"ft", TW_FOOT_M},
             {"foot", TW_FOOT_M},
             {"feet", TW_FOOT_M},
             {"US survey foot", TW_SURVEY_FOOT_M},
             {"Foot_US", TW_SURVEY_FOOT_M},
             {"ftUS", TW_SURVEY_FOOT_M},
             {"us-ft", TW_SURVEY_FOOT_M}};

/* The text of the first element whose opening tag holds `mark`; "" if there is none. */
static const char *element(tw_job *job, const char *xml, const char *mark)
{
    const char *at = strstr(xml, mark);
    at = at ? strchr(at, '>') : NULL;
    const char *text = at ? at + 1 : "";
    return tw_format(job, "%.*s", (int)strcspn(text, "<"), text);
}

/* GDAL and ArcGIS keep in an .aux.xml what they were told of a file that they left unchanged. */
static const char *notes_on_first_band(const tw_dem_reader *r)
{
    const char *path = tw_format(r->job, "%s.aux.xml", r->dem->path);
    if (!path || !tw_input_exists(r->inputs, path))
        return path ? "" : NULL;
    tw_bytes bytes;
    if (!tw_input_read(r->job, r->inputs, path, MAX_NOTES_BYTES, &bytes))
        return NULL;
    const char *band = strstr((const char *)bytes.data, "<PAMRasterBand band=\"1\"");
    const char *end = band ? strstr(band, "</PAMRasterBand>") : NULL;
    return end ? tw_format(r->job, "%.*s", (int)(end - band), band) : "";
}

static void take_number(const char *text, double *number)
{
    double value;
    if (text && tw_parse_number(text, strlen(text), &value))
        *number = value;
}

/* NaN unless the code is of a foot or the metre. */
static double metres_in(unsigned unit_code)
{
    if (unit_code == Linear_Foot || unit_code == Linear_Foot_US_Survey)
        return unit_code == Linear_Foot ? TW_FOOT_M : TW_SURVEY_FOOT_M;
    return unit_code == Linear_Meter ? 1 : NAN;
}

/* GeoTIFF 1.1 names only the vertical system. The usual ones need no PROJ. */
static bool unit_of_keys(const tw_dem_reader *r, const tw_tiff_reader *tiff, double *unit_m)
{
    enum {
        EGM2008 = 3855,
        NAVD88 = 5703,
        EGM96 = 5773
    };
    unsigned code = tw_geokeys_value(tiff, VerticalCSTypeGeoKey);
    *unit_m = code == EGM2008 || code == EGM96 || code == NAVD88 ? 1 : NAN;
    double named_m = metres_in(tw_geokeys_value(tiff, VerticalUnitsGeoKey));
    *unit_m = isnan(named_m) ? *unit_m : named_m;
    return !isnan(*unit_m) || code == 0 || code == KvUserDefined ||
           tw_projection_unit(r->job, &r->dem->projection, code, unit_m);
}

static bool find_unit(const tw_dem_reader *r, const tw_tiff_reader *tiff, const char *name,
                      double *unit_m)
{
    for (size_t i = 0; i < TW_COUNT(UNITS); i++) {
        *unit_m = UNITS[i].metres;
        if (strcasecmp(name, UNITS[i].name) == 0)
            return true;
    }
    if (!unit_of_keys(r, tiff, unit_m))
        return false;
    if (!isnan(*unit_m))
        return true;
    *unit_m = 1;
    if (*name)
        return tw_warn(r->job, "the heights of %s are in \"%.20s\", which is taken for metres",
                       r->dem->path, name);
    return !(metres_in(tw_geokeys_value(tiff, ProjLinearUnitsGeoKey)) < 1) ||
           tw_dem_warn_of_feet(r);
}

/* With a vertical system, the third pixel scale and the tie point's height apply to the samples. */
static void take_vertical_scale(const tw_tiff_reader *tiff, tw_dem_coding *coding)
{
    size_t count;
    const double *scale = tw_tiff_values(tiff, TIFFTAG_GEOPIXELSCALE, TIFF_DOUBLE, 3, &count);
    const double *tie = tw_tiff_values(tiff, TIFFTAG_GEOTIEPOINTS, TIFF_DOUBLE, 6, &count);
    if (scale && tie && scale[2] != 0 && tw_geokeys_value(tiff, VerticalCSTypeGeoKey)) {
        coding->scale = scale[2];
        coding->offset = tie[5] - tie[2] * scale[2];
    }
}

static bool read_coding(tw_dem_reader *r, const tw_tiff_reader *tiff, tw_dem_coding *coding)
{
    tw_tiff_layout layout = tw_tiff_layout_of(tiff);
    const char *xml = tw_tiff_text(r->job, tiff, TIFFTAG_GDAL_METADATA);
    const char *notes = notes_on_first_band(r);
    const char *unit = xml && notes ? element(r->job, notes, "<UnitType") : NULL;
    if (unit && !*unit)
        unit = element(r->job, xml, "sample=\"0\" role=\"unittype\"");
    *coding = TW_DEM_METRES;
    if (!unit || !find_unit(r, tiff, unit, &coding->unit_m))
        return false;
    take_vertical_scale(tiff, coding);
    take_number(element(r->job, xml, "sample=\"0\" role=\"scale\""), &coding->scale);
    take_number(element(r->job, xml, "sample=\"0\" role=\"offset\""), &coding->offset);
    take_number(element(r->job, notes, "<Scale"), &coding->scale);
    take_number(element(r->job, notes, "<Offset"), &coding->offset);
    /* Terrain tools save the same samples in a TIFF as in a PNG. */
    bool is_like_png = layout.format == SAMPLEFORMAT_UINT && layout.bits <= 16;
    if (is_like_png && !isnan(r->hints.low_m) && !tw_dem_take_range(r, layout.bits, coding))
        return false;
    take_number(tw_tiff_text(r->job, tiff, TIFFTAG_GDAL_NODATA), &coding->nodata);
    take_number(element(r->job, notes, "<NoDataValue"), &coding->nodata);
    if (layout.format == SAMPLEFORMAT_IEEEFP && layout.bits == 32 && fabs(coding->nodata) < FLT_MAX)
        coding->nodata = (float)coding->nodata;
    return r->job->error.status == TW_OK;
}

typedef struct {
    tw_dem_coding coding;
    float *heights;
} target;

static void put_heights(void *context, size_t cell, const double *values, size_t count)
{
    const target to = *(const target *)context;
    for (size_t i = 0; i < count; i++)
        to.heights[cell + i] = tw_dem_decode(&to.coding, values[i]);
}

static void put_mask(void *heights, size_t cell, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (values[i] == 0)
            ((float *)heights)[cell + i] = NAN;
}

static bool second_band_is_alpha(const tw_tiff_reader *tiff)
{
    uint16_t count = 0;
    const uint16_t *kinds = NULL;
    return tiff->calls.TIFFGetField(tiff->file, TIFFTAG_EXTRASAMPLES, &count, &kinds) &&
           count == 1 && kinds[0] != EXTRASAMPLE_UNSPECIFIED;
}

static bool read_other_bands(const tw_dem_reader *r, const tw_tiff_reader *tiff, unsigned bands)
{
    if (bands == 2 && second_band_is_alpha(tiff))
        return tw_tiff_band_read(r->job, tiff, 1, 0, put_mask, r->dem->heights);
    return bands == 1 || tw_warn(r->job, "%s has %u bands, and the first is taken for the heights",
                                 r->dem->path, bands);
}

static bool read_heights(tw_dem_reader *r, const tw_tiff_reader *tiff, target *to)
{
    tw_tiff_layout layout = tw_tiff_layout_of(tiff);
    if (layout.photometric > PHOTOMETRIC_MINISBLACK || (layout.bands >= 3 && layout.bits <= 8))
        return tw_dem_fail_picture(r);
    if (!tw_dem_set_size(r, layout.columns, layout.rows) || !read_coding(r, tiff, &to->coding) ||
        !tw_dem_allocate(r))
        return false;
    to->heights = r->dem->heights;
    bool has_nodata = tw_tiff_values(tiff, TIFFTAG_GDAL_NODATA, TIFF_ASCII, 1, &(size_t){0});
    return tw_tiff_band_read(r->job, tiff, 0, has_nodata ? NAN : 0, put_heights, to) &&
           read_other_bands(r, tiff, layout.bands);
}

/* Degrees with no EPSG code are read as WGS 84, though they may be of an old datum, or of Mars. */
static bool warn_of_other_ellipsoid(const tw_dem_reader *r)
{
    static const double WGS84_RADIUS_M = 6378137;
    double radius_m = tw_geo_tags_number(r->tags, GeogSemiMajorAxisGeoKey);
    return r->dem->projection.transform || !(fabs(radius_m - WGS84_RADIUS_M) > 1) ||
           tw_warn(r->job,
                   "%s is in degrees on an ellipsoid of radius %.0f m, which is taken for WGS 84; "
                   "for its true place and size, project it with gdalwarp",
                   r->dem->path, radius_m);
}

static bool read_place(tw_dem_reader *r, tw_tiff_reader *tiff, bool keeps_vertical)
{
    tw_dem *dem = r->dem;
    tw_placement *placement = &r->tags->placement;
    bool has_system = tw_geokeys_have_system(tiff);
    double unit_m = metres_in(tw_geokeys_value(tiff, ProjLinearUnitsGeoKey));
    r->unit_m = isnan(unit_m) ? 1 : unit_m;
    if (!tw_geokeys_placement(tiff, placement) &&
        tw_world_file_find(r->job, r->inputs, dem->path) &&
        !tw_world_file_read(r->job, r->inputs, dem->path, placement))
        return false;
    if (!tw_placement_has_area(placement))
        return r->job->error.status == TW_OK;
    dem->on_earth = has_system;
    if (!tw_geo_tags_copy(r->job, tiff, keeps_vertical, r->tags))
        return false;
    return has_system
               ? tw_geokeys_system(r->job, tiff, &dem->projection) && warn_of_other_ellipsoid(r)
               : tw_dem_read_prj(r);
}

static bool apply_mask(const tw_dem_reader *r, const tw_tiff_reader *mask)
{
    tw_tiff_layout layout = tw_tiff_layout_of(mask);
    if (layout.columns != r->dem->columns || layout.rows != r->dem->rows)
        return tw_fail(r->job, TW_ERROR_FORMAT,
                       "%s: the mask isn't the size of its heightmap. Remove it, or make it again.",
                       mask->path);
    return tw_tiff_band_read(r->job, mask, 0, 0, put_mask, r->dem->heights);
}

static bool read_inner_mask(const tw_dem_reader *r, const tw_tiff_reader *tiff)
{
    for (int i = 0; i < MAX_PICTURES && !tiff->calls.TIFFLastDirectory(tiff->file); i++) {
        uint32_t kind = 0;
        if (!tiff->calls.TIFFReadDirectory(tiff->file))
            return tw_tiff_fail_damaged(r->job, tiff);
        tiff->calls.TIFFGetField(tiff->file, TIFFTAG_SUBFILETYPE, &kind);
        if (kind == FILETYPE_MASK)
            return apply_mask(r, tiff);
    }
    return true;
}

static bool read_mask_beside(const tw_dem_reader *r)
{
    const char *path = tw_format(r->job, "%s.msk", r->dem->path);
    if (!path || !tw_input_exists(r->inputs, path))
        return path != NULL;
    FILE *stream = tw_input_open(r->job, r->inputs, path);
    if (!stream)
        return false;
    tw_tiff_reader mask;
    bool ok = tw_tiff_reader_open_stream(r->job, path, stream, &mask) && apply_mask(r, &mask);
    tw_tiff_reader_close(&mask);
    fclose(stream);
    return ok;
}

bool tw_dem_read_tiff(tw_dem_reader *reader)
{
    tw_tiff_reader tiff;
    target to = {0};
    /* Grids are written in metres, so they can't keep a vertical system that isn't. */
    bool ok = tw_tiff_reader_open_stream(reader->job, reader->dem->path, reader->stream, &tiff) &&
              read_heights(reader, &tiff, &to) &&
              read_place(reader, &tiff, to.coding.unit_m == 1) && read_inner_mask(reader, &tiff);
    tw_tiff_reader_close(&tiff);
    return ok && read_mask_beside(reader);
}
