/* What the readers behind io/vector/features.h share. Each names its columns and begins; then, for
 * every row that is admitted, it fills in the shape of `feature`, and delivers it. */
#pragma once

#include "io/crs/projection.h"
#include "io/vector/features.h"

typedef struct {
    tw_job *job;
    const tw_inputs *inputs;
    const tw_feature_query *query;
    const char *layer; /* the one that was named, or NULL */
    tw_columns columns;
    tw_feature feature;
    tw_feature_file file;
    size_t admitted_count;
} tw_feature_reader;

/* Recognises the layer by `columns.names`. `count` is of its rows, or 0 if that isn't known. */
bool tw_feature_begin_layer(tw_feature_reader *reader, const char *layer_name, size_t count);

/* Whether the row in hand is of the theme. If so, the feature has its class and population. */
bool tw_feature_admit(tw_feature_reader *reader);

/* Makes a part of the points added since the last one. */
bool tw_feature_end_part(tw_feature_reader *reader, uint32_t tag);

/* Visits the feature if the query wants it, and empties it of points. */
bool tw_feature_deliver(tw_feature_reader *reader);

/* A box of degrees round one in another system: TW_DEGREES if it runs off the Earth. */
tw_box tw_box_in_degrees(const tw_projection *projection, tw_box box);

/* The readers. A text ends in a zero. */
bool tw_csv_features(tw_feature_reader *reader, tw_slice text);
bool tw_shapefile_features(tw_feature_reader *reader);
bool tw_dbf_features(tw_feature_reader *reader);
bool tw_osm_features(tw_feature_reader *reader);

/* `json` is NULL, or the file as tw_json_tidy has left it. */
struct tw_tidy_json;
bool tw_gdal_features(tw_feature_reader *reader, const struct tw_tidy_json *json);
