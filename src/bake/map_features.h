/* The step of a bake that reads the ground, towns and roads. */
#pragma once

#include "bake/steps.h"

/* Leaves `picture` alone if the options name none. */
bool tw_imagery_open(tw_job *job, const tw_bake_options *options, const tw_import *import,
                     tw_geo_picture *picture);

/* Follows tw_import_read. With `sea_from_ground`, it also fills in the imported polygons. */
bool tw_map_features_read(tw_job *job, const tw_sources *sources, tw_draft *draft);

/* A line to append to the area's credits: "" if there is no picture. */
const char *tw_imagery_credit(tw_job *job, const tw_bake_options *options);
