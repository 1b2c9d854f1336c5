/* Files of towns and roads, brought into an area's frame. */
#pragma once

#include "area/setting.h"
#include "shape/import.h"

/* Fills in `towns` and `town_outlines`. */
bool tw_import_towns(tw_job *job, const tw_import *import, const char *path, tw_setting *setting);
