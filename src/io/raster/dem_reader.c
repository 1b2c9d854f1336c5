#include "io/raster/dem_reader.h"

#include "io/crs/prj.h"

#include <string.h>

/* Water needs a cell with neighbours all round. */
enum {
    MIN_SIDE = 3
};

bool tw_dem_set_size(tw_dem_reader *reader, double columns, double rows)
{
    tw_dem *dem = reader->dem;
    if (tw_min(columns, rows) < MIN_SIDE)
        return tw_fail(reader->job, TW_ERROR_FORMAT,
                       "%s: at %.0f by %.0f cells it is too small. A heightmap needs %d by %d.",
                       dem->path, columns, rows, MIN_SIDE, MIN_SIDE);
    if (tw_max(columns, rows) > TW_MAX_RESOLUTION)
        return tw_fail(reader->job, TW_ERROR_LIMIT,
                       "%s: at %.10g by %.10g cells it is too large; the limit is %d a side. Crop "
                       "or shrink it with gdal_translate.",
                       dem->path, columns, rows, TW_MAX_RESOLUTION);
    dem->columns = (uint32_t)columns;
    dem->rows = (uint32_t)rows;
    return true;
}

bool tw_dem_allocate(tw_dem_reader *reader)
{
    tw_dem *dem = reader->dem;
    dem->heights = TW_NEW(reader->job, float, (size_t)dem->columns * dem->rows);
    return dem->heights != NULL;
}

bool tw_dem_take_range(tw_dem_reader *reader, unsigned bits, tw_dem_coding *coding)
{
    tw_dem_hints *hints = &reader->hints;
    const char *path = reader->dem->path;
    if (isnan(hints->low_m))
        return tw_fail(reader->job, TW_ERROR_ARGUMENT,
                       "%s: it doesn't say how high it is. Give `low_m` and `high_m`, the "
                       "heights of black and white%s.",
                       path, isnan(hints->size_m) ? ", and `size_m`, its longer side" : "");
    double steps = exp2(bits) - 1;
    *coding = (tw_dem_coding){NAN, (hints->high_m - hints->low_m) / steps, hints->low_m, 1, true};
    hints->low_m = hints->high_m = NAN;
    return bits > 8 || tw_warn(reader->job,
                               "%s has only 8 bits, so its slopes are steps of %.3g m; save it "
                               "with 16 for better rivers",
                               path, coding->scale);
}

bool tw_dem_read_words(tw_dem_reader *reader, tw_dem_words words, const tw_dem_coding *coding)
{
    const tw_dem *dem = reader->dem;
    uint8_t *row = tw_alloc(reader->job, dem->columns, 2);
    if (!row || !tw_dem_allocate(reader))
        return false;
    float *height = dem->heights;
    for (uint32_t y = 0; y < dem->rows; y++) {
        if (fread(row, 2, dem->columns, reader->stream) != dem->columns)
            return tw_dem_fail_cut_short(reader);
        for (const uint8_t *b = row; b < row + (size_t)2 * dem->columns; b += 2)
            *height++ =
                tw_dem_decode(coding, words == TW_SIGNED_BIG_ENDIAN ? (int16_t)(b[0] << 8 | b[1])
                                                                    : b[1] << 8 | b[0]);
    }
    tw_release(reader->job, row);
    return true;
}

bool tw_dem_read_prj(tw_dem_reader *reader)
{
    tw_dem *dem = reader->dem;
    const char *wkt = tw_prj_read(reader->job, reader->inputs, dem->path);
    if (!wkt || !*wkt)
        return wkt != NULL;
    bool in_feet = strcasestr(wkt, "UNIT[\"foot") || strcasestr(wkt, "UNIT[\"US survey foot");
    dem->on_earth = strncasecmp(wkt, "LOCAL_CS", strlen("LOCAL_CS")) != 0;
    reader->unit_m = in_feet ? TW_FOOT_M : 1;
    return (!in_feet || tw_dem_warn_of_feet(reader)) &&
           tw_geo_tags_of_wkt(reader->job, wkt, reader->tags) &&
           (!dem->on_earth || tw_prj_open(reader->job, dem->path, wkt, &dem->projection));
}

bool tw_dem_warn_of_feet(const tw_dem_reader *reader)
{
    return tw_warn(reader->job,
                   "%s is laid out in feet, and its heights are taken for metres; if they are "
                   "feet too, mark a GeoTIFF of it with gdal_edit.py -units ft",
                   reader->dem->path);
}

bool tw_dem_fail_picture(const tw_dem_reader *reader)
{
    return tw_fail(reader->job, TW_ERROR_FORMAT,
                   "%s: it is a colour picture, and a heightmap has one band of heights. Use the "
                   "elevation data that it shows, or save it as 16-bit grey.",
                   reader->dem->path);
}

bool tw_dem_fail_cut_short(const tw_dem_reader *reader)
{
    return tw_fail(reader->job, TW_ERROR_DAMAGED,
                   "%s: it is cut short or damaged. Copy, download or save it again.",
                   reader->dem->path);
}
