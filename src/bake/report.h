/* The account of a bake, as the JSON that is stored in the area. */
#pragma once

#include "bake/field.h"
#include "shape/import.h"

/* It includes the job's warnings, and nothing that varies between runs. */
const char *tw_report_json(tw_job *job, const tw_import *import, const tw_imported *imported,
                           const tw_field *field);

size_t tw_reaches_in_area(const tw_network *network);
