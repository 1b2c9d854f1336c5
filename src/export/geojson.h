/* A GeoJSON file, written a feature at a time. */
#pragma once

#include "export/export.h"
#include "runtime/geo/vec.h"
#include "runtime/platform/file.h"

typedef struct {
    const tw_export *export;
    tw_output output;
    size_t count;
    int decimals;
} tw_features;

bool tw_features_open(const tw_export *export, tw_features *features);
bool tw_features_close(tw_features *features);

/* Begin a feature with the inside of its properties, print its coordinates, then end it. */
void tw_feature_begin(tw_features *features, const char *geometry, const char *properties, ...)
    TW_PRINTF(3);
void tw_feature_position(tw_features *features, tw_vec metres);
void tw_feature_line(tw_features *features, const tw_vec *metres, size_t count);
void tw_feature_end(tw_features *features);
