/* The account of a bake, as the JSON that is stored in the area. */
#pragma once

#include "sources/scene.h"

/* It has the job's warnings and the source's own keys, and nothing that varies between runs.
 * `gpu_name` is NULL if the CPU filled the field. */
const char *tw_report_json(tw_job *job, const tw_scene *scene, const char *gpu_name);
