/* What the readers of heightmaps share. Each fills in the heights, and whatever its file says of
 * their place; io/raster/dem.c does the rest. */
#pragma once

#include "io/raster/dem.h"
#include "io/raster/geo_tags.h"
#include "runtime/area/terrain.h"

typedef struct {
    tw_job *job;
    const tw_inputs *inputs;
    FILE *stream; /* at its start, and seekable */
    uint64_t size;
    tw_dem_hints hints; /* a reader clears those that it uses */
    tw_dem *dem;
    tw_geo_tags *tags; /* the placement goes here, in the file's own units */
    double unit_m;     /* of a placement that isn't on Earth */
} tw_dem_reader;

/* Text is read whole, and so is a pipe. */
#define TW_DEM_MAX_WHOLE_BYTES ((size_t)2 << 30)

#define TW_FOOT_M 0.3048
#define TW_SURVEY_FOOT_M (1200.0 / 3937)

/* From the numbers in a file to metres. */
typedef struct {
    double nodata; /* NaN if none is declared */
    double scale, offset, unit_m;
    bool spans_range; /* of --height-range, so that every sample is a height */
} tw_dem_coding;

#define TW_DEM_METRES ((tw_dem_coding){NAN, 1, 0, 1, false})

/* Files often use these without declaring them. Among scaled numbers, most would be heights. */
static inline bool tw_dem_is_usual_nodata(const tw_dem_coding *coding, double stored)
{
    if (coding->spans_range || coding->scale != 1 || coding->offset != 0)
        return stored == INT16_MIN;
    double size = fabs(stored);
    return stored == -9999 || size == INT16_MAX || stored == INT16_MIN || stored == UINT16_MAX ||
           size == 99999;
}

static inline float tw_dem_decode(const tw_dem_coding *coding, double stored)
{
    double height_m = (stored * coding->scale + coding->offset) * coding->unit_m;
    bool is_void = stored == coding->nodata || !(fabs(height_m) <= TW_MAX_HEIGHT_M) ||
                   (fabs(stored) >= 9999 && tw_dem_is_usual_nodata(coding, stored));
    return is_void ? NAN : (float)height_m;
}

/* Refuses a size that is too small or too large, and otherwise notes it. */
bool tw_dem_set_size(tw_dem_reader *reader, double columns, double rows);
bool tw_dem_allocate(tw_dem_reader *reader);

/* For a file with neither place nor unit. Spreads samples of that many bits over --height-range. */
bool tw_dem_take_range(tw_dem_reader *reader, unsigned bits, tw_dem_coding *coding);

/* Reads 16-bit samples with no header, once the size is set. */
typedef enum {
    TW_UNSIGNED_LITTLE_ENDIAN,
    TW_SIGNED_BIG_ENDIAN
} tw_dem_words;
bool tw_dem_read_words(tw_dem_reader *reader, tw_dem_words words, const tw_dem_coding *coding);

/* Takes the coordinate system from the .prj beside the file, if there is one. */
bool tw_dem_read_prj(tw_dem_reader *reader);

bool tw_dem_warn_of_feet(const tw_dem_reader *reader);
bool tw_dem_fail_picture(const tw_dem_reader *reader);
bool tw_dem_fail_cut_short(const tw_dem_reader *reader);

bool tw_dem_read_ascii(tw_dem_reader *reader);
bool tw_dem_read_hgt(tw_dem_reader *reader);
bool tw_dem_read_png(tw_dem_reader *reader);
bool tw_dem_read_raw(tw_dem_reader *reader);
bool tw_dem_read_tiff(tw_dem_reader *reader);
