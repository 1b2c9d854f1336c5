/* What the readers behind io/vector/features.h share. Each fills in `feature`, and delivers it. */
#pragma once

#include "io/vector/features.h"

typedef struct {
    tw_job *job;
    const tw_inputs *inputs;
    const tw_feature_query *query;
    tw_feature feature;
    tw_box extent;
} tw_feature_reader;

/* Makes a part of the points added since the last one. */
bool tw_feature_end_part(tw_feature_reader *reader, uint32_t tag);

/* Visits the feature if the query wants it, and empties it of points. */
bool tw_feature_deliver(tw_feature_reader *reader);

bool tw_csv_features(tw_feature_reader *reader, tw_slice text);
bool tw_shapefile_features(tw_feature_reader *reader);

/* The text ends in a zero. It lies in the job's memory, and reading may alter it. */
bool tw_is_geojson(tw_slice text);
bool tw_geojson_features(tw_feature_reader *reader, tw_slice text);
