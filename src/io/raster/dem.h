/* A heightmap on its own grid, whatever file it is in. */
#pragma once

#include "io/raster/geo_picture.h"

/* What some files don't say of themselves. NaN or 0 where it wasn't given. */
typedef struct {
    double size_m;          /* of the longer side */
    double low_m, high_m;   /* the heights of samples 0 and 65,535 */
    uint32_t columns, rows; /* of a RAW file that isn't square */
    double nodata;
} tw_dem_hints;

typedef struct {
    const char *path;
    uint32_t columns, rows;
    float *heights; /* in metres, first row first; NaN for no data, however the file marks it */
    /* Into the projection's coordinates if it is on Earth, and otherwise into metres. */
    tw_placement placement;
    bool on_earth;
    tw_projection projection;
    const struct tw_geo_tags *tags; /* the file's own coordinate system, for writing it again */
} tw_dem;

/* Close it even if reading failed. The heights are the job's, and outlast that. */
bool tw_dem_read(tw_job *job, const tw_inputs *inputs, const char *path, const tw_dem_hints *hints,
                 tw_dem *dem);
void tw_dem_close(tw_dem *dem);

/* Fails if writing `output` would destroy the heightmap at `path`, its zip, or a file beside it
 * that belongs to it. Either may be NULL. */
bool tw_dem_protect(tw_job *job, const char *path, const char *output);

/* Writes a Float32 GeoTIFF on the heightmap's own grid, with NaN for no data. */
bool tw_dem_write_like(tw_job *job, const tw_dem *dem, const float *values, const char *description,
                       tw_output *output);
