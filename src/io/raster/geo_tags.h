/* A raster's place and coordinate system, as a GeoTIFF holds them. */
#pragma once

#include "io/raster/geo_picture.h"
#include "io/raster/tiff_reader.h"

/* `home` is 0 if the key holds its value. Otherwise it is a tag, and `value` an index into that. */
typedef struct {
    uint16_t id, home, count, value;
} tw_geokey;

typedef struct tw_geo_tags {
    tw_placement placement;
    const tw_geokey *keys; /* in order of id; none for no coordinate system */
    size_t key_count;
    uint16_t revision; /* 0 for GeoTIFF 1.0, and 1 for 1.1 */
    const double *numbers;
    size_t number_count;
    const char *text; /* or NULL */
} tw_geo_tags;

tw_geo_tags tw_geo_tags_of_wgs84(tw_placement placement);

/* NaN if there is no such key among the numbers. */
double tw_geo_tags_number(const tw_geo_tags *tags, geokey_t id);

/* These two leave the placement as it is. */
bool tw_geo_tags_of_wkt(tw_job *job, const char *wkt, tw_geo_tags *tags);
bool tw_geo_tags_copy(tw_job *job, const tw_tiff_reader *reader, bool keeps_vertical,
                      tw_geo_tags *tags);
