/* GeoJSON is found in forms that GDAL refuses, or reads only in part: behind a script's `var name
 * =`, as one object after another, with numbers in quotes. This makes one plain collection of them,
 * and holds it to the limits before GDAL spends time or memory on it. */
#pragma once

#include "io/text/csv.h"

typedef struct tw_tidy_json {
    TW_LIST(char) text;
    TW_LIST(bool) has_shape; /* by feature; GDAL drops a shape that it can't read, and is silent */
    const char *system;      /* from a `crs` member: "EPSG:CODE", or NULL for WGS 84 */
    bool is_geojson;         /* if not, it is Esri's JSON or TopoJSON, and only the text is set */
} tw_tidy_json;

/* Whether the text opens with an object, or with a script's assignment of one. */
bool tw_is_json(tw_slice text);

/* The text ends in a zero. It lies in the job's memory, and may be altered. */
bool tw_json_tidy(tw_job *job, const char *path, tw_slice text, tw_tidy_json *json);
