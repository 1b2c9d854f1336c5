/* The step of a bake that reads the ground, towns and roads. */
#pragma once

#include "area/setting.h"
#include "shape/import.h"

/* Follows tw_import_read. With `sea_from_ground`, it also fills in `imported->polygons`. */
bool tw_setting_read(tw_job *job, const tw_bake_options *options, const tw_import *import,
                     tw_imported *imported, tw_setting *setting);

/* A line to append to the area's credits: "" if there is no picture. */
const char *tw_ground_credit(tw_job *job, const tw_bake_options *options);
