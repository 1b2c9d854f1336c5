/* Files of features that are read once, and then asked from memory by any number of threads. */
#pragma once

#include "io/vector/features.h"

typedef struct tw_feature_store {
    tw_job job;    /* owns what is stored; an error in it is that of a file that can't be read */
    tw_box window; /* holds that of every query */
    struct tw_stored_file *files;
} tw_feature_store;

/* Does what reading the file would, warnings included. */
bool tw_feature_store_read(tw_job *job, const tw_inputs *inputs, const tw_feature_query *query,
                           tw_feature_file *summary);
