/* The account of a bake, as the JSON that is stored in the area. */
#pragma once

#include "bake/steps.h"
#include "io/text/json.h"

/* It includes the job's warnings, and nothing that varies between runs. */
const char *tw_report_json(tw_job *job, const tw_draft *draft, const tw_field *field);

/* The same for a source with a grid of its own. It takes `more`, and adds its keys; that and
 * `center` may be NULL. */
const char *tw_scene_report_json(tw_job *job, const tw_vec *center, const tw_field *field,
                                 json_t *more);

size_t tw_reaches_in_area(const tw_network *network);
