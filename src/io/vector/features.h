/* Points, lines and polygons with their properties, in WGS 84 degrees, whatever file they are in:
 * a shapefile, GeoJSON, or a CSV of points. */
#pragma once

#include "io/file/input.h"
#include "io/text/csv.h"
#include "runtime/geo/rings.h"

/* Files that were rounded or reprojected overshoot the poles and the 180th meridian a little. */
#define TW_DEGREES ((tw_box){{-361, -90.01}, {361, 90.01}})

enum {
    TW_MAX_PROPERTIES = 6, /* that one query asks for */
};

typedef enum {
    TW_POINTS = 1,
    TW_LINES = 2,
    TW_POLYGONS = 4,
} tw_shape_sort;

typedef struct {
    tw_slice text; /* without blanks round it; empty if the feature has no such property */
    double number; /* NaN unless the file stores it as a number rather than as text */
} tw_property;

/* A part is a point, a line or a ring. Rings of one polygon share a tag, and fill it even-odd. */
typedef struct {
    tw_shape_sort sort;
    tw_line points;
    TW_LIST(tw_ring) parts;
    tw_property properties[TW_MAX_PROPERTIES];
    const char *unit; /* for messages: "line", "record" or "feature" */
    size_t number;    /* of that unit, from 1 */
} tw_feature;

typedef struct {
    const char *path;
    unsigned sorts;     /* the tw_shape_sorts that are wanted; a file of none of them is refused */
    const char *demand; /* for that refusal: "roads must be lines" */
    tw_box window;      /* features that don't meet it are passed over */
    bool visits_empty;  /* GeoJSON's features with no shape are visited too */
    /* For each property, its possible names in order of preference: lower case, ending in NULL. */
    const char *const *names[TW_MAX_PROPERTIES];
    bool (*visit)(void *context, const tw_feature *feature); /* false stops, with the job's error */
    void *context;
    const char **property_names; /* if not NULL, GeoJSON lists its first feature's here */
} tw_feature_query;

/* Visits the features in the file's order. `extent` is that of the whole file. */
bool tw_features_read(tw_job *job, const tw_inputs *inputs, const tw_feature_query *query,
                      tw_box *extent);

/* Appends a polygon's rings that meet the window, tagged by polygon. See tw_rings_keep_near. */
bool tw_feature_rings(tw_job *job, const tw_feature *feature, tw_box window, tw_rings *rings);
