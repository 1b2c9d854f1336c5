/* Points, lines and polygons with their properties, in WGS 84 degrees, whatever file they are in:
 * a shapefile, a CSV of points, an OpenStreetMap extract, or one of the formats that GDAL reads. */
#pragma once

#include "io/file/input.h"
#include "io/vector/columns.h"
#include "runtime/geo/rings.h"

/* Files that were rounded or reprojected overshoot the poles and the 180th meridian a little. */
#define TW_DEGREES ((tw_box){{-361, -90.01}, {361, 90.01}})

/* A part is a point, a line or a ring. Rings of one polygon share a tag, and fill it even-odd. */
typedef struct {
    tw_shape_sort sort;
    tw_line points;
    TW_LIST(tw_ring) parts;
    const tw_dataset *dataset;
    const tw_class *class;    /* NULL if it has none that is known */
    tw_cell_value population; /* of a town */
    tw_structure structure;   /* of a road or a building */
    bool is_repaired;         /* its outline was open */
    const char *unit;         /* for messages: "line", "row", "record" or "feature" */
    size_t number;            /* of that unit, from 1 */
} tw_feature;

typedef struct {
    const char *path; /* a file, a zip or a folder; ":LAYER" may follow */
    tw_theme theme;
    tw_box window;                                           /* what doesn't meet it is left out */
    bool (*visit)(void *context, const tw_feature *feature); /* false stops, with the job's error */
    void *context;
    const struct tw_osm_extract *extract; /* that file, if it has been read already */

    bool in_metres; /* it is a CSV of x and y, which are visited as they stand, and all of them */

    /* These three are for reading a whole table, so a store knows nothing of them. */
    bool visits_empty;              /* features with no shape are visited too */
    const char *const *given_names; /* as for tw_columns_bind */
    /* Precedes a layer's features, whose cells `columns` gives during each visit. `count` is 0
     * unless the file says. */
    bool (*begin)(void *context, const tw_columns *columns, size_t count);
} tw_feature_query;

/* What was learnt of the file as a whole. */
typedef struct {
    tw_box extent;
    const char *credit;    /* that of its dataset, or NULL */
    size_t left_out_count; /* of features whose class is not of the theme */
} tw_feature_file;

/* Visits the features of the theme, in the file's order. Only rivers are visited in tunnels. */
bool tw_features_read(tw_job *job, const tw_inputs *inputs, const tw_feature_query *query,
                      tw_feature_file *file);

/* The same for the rows of a .dbf, which are visited with no shapes. */
bool tw_features_read_table(tw_job *job, const tw_inputs *inputs, const tw_feature_query *query,
                            tw_feature_file *file);

/* Adds the credit of a file that has been read. */
bool tw_features_credit(tw_job *job, const tw_inputs *inputs, const tw_feature_query *query,
                        const tw_feature_file *file, tw_strings *credits);

/* Appends a polygon's rings that meet the window, with tags that no earlier ring has. See
 * tw_rings_keep_near. */
bool tw_feature_rings(tw_job *job, const tw_feature *feature, tw_box window, tw_rings *rings);
