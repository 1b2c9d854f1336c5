#include "io/raster/heights.h"

#include "runtime/area/terrain.h"

#define FOOT_M 0.3048
#define SURVEY_FOOT_M (1200.0 / 3937)

static const struct {
    const char *names; /* each between bars */
    double metres;
} UNITS[] = {{"|m|metre|metres|meter|meters|", 1},
             {"|dm|", 0.1},
             {"|cm|", 0.01},
             {"|mm|", 0.001},
             {"|km|", 1000},
             {"|ft|foot|feet|", FOOT_M},
             {"|US survey foot|Foot_US|ftUS|us-ft|", SURVEY_FOOT_M}};

/* Paint programs dither grey, and convert it between colour spaces, by a step or two in 255. */
static const double GREY_SLACK = 3.0 / 255;

/* Floats that are shares of a range overshoot a little, after erosion or a cubic. */
static const double SHARE_SLACK = 0.1;

/* Each is given once, however many files deserve it. */
enum {
    WARNED_OF_UNIT = 1,
    WARNED_OF_STEPS = 2,
    WARNED_OF_BANDS = 4
};

static bool has_warned(tw_heights_decoding *d, unsigned which)
{
    bool has = d->warned & which;
    d->warned |= which;
    return has;
}

static bool has_range(const tw_heightmap *map)
{
    return map->low_m != 0 || map->high_m != 0;
}

static bool fail_for_range(const tw_heights_decoding *d)
{
    return tw_fail(d->job, TW_ERROR_ARGUMENT,
                   "%s: it doesn't say how high it is. Give `low_m` and `high_m`, the heights of "
                   "black and white%s.",
                   d->lacks_range, d->map->size_m == 0 ? ", and `size_m`, its longer side" : "");
}

static bool find_unit(tw_heights_decoding *d, const tw_open_raster *raster)
{
    const tw_raster_system *system = &raster->file->system;
    const char *name = raster->unit;
    char barred[32];
    snprintf(barred, sizeof barred, "|%.20s|", name ? name : "");
    d->unit_m = system->height_unit_m;
    for (size_t i = 0; i < TW_COUNT(UNITS); i++)
        d->unit_m = strcasestr(UNITS[i].names, barred) ? UNITS[i].metres : d->unit_m;
    if (!isnan(d->unit_m))
        return true;
    d->unit_m = 1;
    if (name && *name)
        return has_warned(d, WARNED_OF_UNIT) ||
               tw_warn(d->job, "the heights of %s are in \"%.20s\", which is taken for metres",
                       d->path, name);
    return fabs(system->unit_m - FOOT_M) > 1e-4 || has_warned(d, WARNED_OF_UNIT) ||
           tw_warn(d->job,
                   "%s is laid out in feet, and its heights are taken for metres; if they are "
                   "feet too, mark a GeoTIFF of it with gdal_edit.py -units ft",
                   d->path);
}

static bool begin(void *context, const tw_open_raster *raster)
{
    tw_heights_decoding *d = context;
    const tw_heightmap *map = d->map;
    int bits = raster->palette ? 8 : raster->bits;
    bool is_raw = strcmp(raster->driver, "RAW") == 0;
    bool is_float = raster->type == GDT_Float32 || raster->type == GDT_Float64;
    bool is_unsigned =
        (raster->type == GDT_Byte && !raster->is_signed_byte) || raster->type == GDT_UInt16;
    double white = is_float ? 1 : exp2(bits) - 1;
    d->path = raster->file->path;
    d->scale = raster->scale;
    d->offset = raster->offset;
    d->grey_slack = raster->is_colour ? GREY_SLACK * white : NAN;
    d->is_packed =
        raster->is_colour && bits == 8 &&
        (map->encoding == TW_HEIGHTS_TERRARIUM || map->encoding == TW_HEIGHTS_TERRAIN_RGB);
    /* Terrain tools save the same samples in a TIFF as in a PNG. */
    d->spans_range = is_unsigned && has_range(map) && !d->is_packed;
    d->used_range |= d->spans_range;
    d->used_encoding |= d->is_packed || (is_raw && map->encoding >= TW_HEIGHTS_UINT8);
    d->used_cells |= is_raw;
    d->has_integers |= !is_float;
    d->unit_m = 1;
    if (d->is_packed) {
        d->scale = 1;
        d->offset = 0;
    } else if (d->spans_range) {
        d->scale = (map->high_m - map->low_m) / white;
        d->offset = map->low_m;
        if (bits <= 8 && !has_warned(d, WARNED_OF_STEPS) &&
            !tw_warn(d->job,
                     "%s has only %d bits, so its slopes are steps of %.3g m; save it with 16 for "
                     "better rivers",
                     d->path, bits, d->scale))
            return false;
    } else if (raster->is_unscaled && is_unsigned && d->scale == 1 && d->offset == 0) {
        /* Colours are read first, since they may turn out to be no heights at all. */
        d->lacks_range = d->path;
        return raster->is_colour || fail_for_range(d);
    } else if (!find_unit(d, raster)) {
        return false;
    }
    d->has_other_unit |= d->unit_m != 1;
    int bands = raster->band_count;
    return raster->is_colour || bands == 1 + raster->has_alpha || has_warned(d, WARNED_OF_BANDS) ||
           tw_warn(d->job, "%s has %d bands, and the first is taken for the heights", d->path,
                   bands);
}

/* Files often use these without declaring them. Among scaled numbers, most would be heights. */
static bool is_usual_nodata(const tw_heights_decoding *d, double stored)
{
    if (d->spans_range || d->scale != 1 || d->offset != 0)
        return stored == INT16_MIN;
    double size = fabs(stored);
    return stored == -9999 || size == INT16_MAX || stored == INT16_MIN || stored == UINT16_MAX ||
           size == 99999;
}

/* Black is far below any sea floor in both, and marks no data. */
static double unpack(tw_height_encoding encoding, double red, double green, double blue)
{
    double number = 65536 * red + 256 * green + blue;
    return number == 0                        ? NAN
           : encoding == TW_HEIGHTS_TERRARIUM ? number / 256 - 32768
                                              : (number - 100000) / 10;
}

/* On land, the red of Terrain-RGB is 1 or 2, and that of Terrarium from 128 to 162. */
static bool fail_picture(const tw_heights_decoding *d, double red)
{
    return tw_fail(d->job, TW_ERROR_FORMAT,
                   "%s: it is a colour picture. If heights are packed into its colours, give %s. "
                   "Otherwise use the elevation data that it shows.",
                   d->path, red <= 2 ? "`TW_HEIGHTS_TERRAIN_RGB`" : "`TW_HEIGHTS_TERRARIUM`");
}

/* Leaves the number that each colour stands for in its first channel. */
static bool decode_colours(const tw_heights_decoding *d, const tw_samples *s)
{
    for (size_t i = 0; i < s->count; i++) {
        double red = s->channels[0][i];
        double low = tw_min(s->channels[1][i], s->channels[2][i]);
        double high = tw_max(s->channels[1][i], s->channels[2][i]);
        if (d->is_packed)
            s->channels[0][i] = unpack(d->map->encoding, red, s->channels[1][i], s->channels[2][i]);
        else if (s->opacity[i] != 0 && tw_max(red, high) - tw_min(red, low) > d->grey_slack)
            return fail_picture(d, red);
        else
            s->channels[0][i] = tw_clamp(red, low, high); /* the median of the three */
    }
    return true;
}

static bool decode(void *context, const tw_samples *s, tw_raster_cell *cells)
{
    const tw_heights_decoding d = *(const tw_heights_decoding *)context;
    if (!isnan(d.grey_slack) && !decode_colours(&d, s))
        return false;
    const double *stored = s->channels[0];
    const double *opacity = s->opacity;
    size_t count = s->count;
    /* What is rare has a loop of its own, so that this one is vectorised. */
    for (size_t i = 0; i < count; i++) {
        double height_m = (stored[i] * d.scale + d.offset) * d.unit_m;
        height_m = fabs(height_m) <= TW_MAX_HEIGHT_M ? height_m : NAN;
        cells[i].height_m = (float)(opacity[i] == 0 ? NAN : height_m);
    }
    for (size_t i = 0; i < count; i++)
        if (fabs(stored[i]) >= 9999 && is_usual_nodata(&d, stored[i]))
            cells[i].height_m = NAN;
    float nodata = (float)d.map->nodata;
    for (size_t i = 0; d.map->has_nodata && i < count; i++)
        if (cells[i].height_m == nodata || (float)stored[i] == nodata)
            cells[i].height_m = NAN;
    return true;
}

tw_raster_decoder tw_heights_decoder(tw_heights_decoding *decoding)
{
    return (tw_raster_decoder){begin, decode, decoding};
}

static bool are_shares(const float *heights, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fabs(heights[i] - 0.5) > 0.5 + SHARE_SLACK)
            return false;
    return true;
}

static bool warn_if(tw_job *job, bool unused, const char *fields, const char *name,
                    const char *what)
{
    return !unused || tw_warn(job, "%s is ignored, since %s gives its own %s", fields, name, what);
}

bool tw_heights_finish(tw_heights_decoding *d, const char *name, bool on_earth, float *heights,
                       size_t count)
{
    const tw_heightmap *map = d->map;
    if (d->lacks_range)
        return fail_for_range(d);
    bool in_shares = !d->has_integers && are_shares(heights, count);
    if (in_shares && !has_range(map) && !on_earth &&
        !tw_warn(d->job,
                 "the heights of %s run from 0 to 1, and are taken for metres; if they are "
                 "shares of a range, give `low_m` and `high_m`",
                 name))
        return false;
    for (size_t i = 0; in_shares && has_range(map) && i < count; i++) {
        double height_m = tw_mix(map->low_m, map->high_m, heights[i]);
        heights[i] = fabs(height_m) <= TW_MAX_HEIGHT_M ? (float)height_m : NAN;
    }
    return warn_if(d->job, has_range(map) && !d->used_range && !in_shares, "`low_m` and `high_m`",
                   name, "heights") &&
           warn_if(d->job, map->columns && !d->used_cells, "`columns` and `rows`", name,
                   "columns and rows") &&
           warn_if(d->job, map->encoding && !d->used_encoding, "`encoding`", name,
                   "kind of sample");
}
