/* The one baker: from a scene of any source to the bytes of an area. */
#pragma once

#include "bake/kernel/fill.h"
#include "sources/scene.h"

/* Checks the network, and fills in the bytes, the report and the times of the field and the
 * packing. The scene's heights go back to the job, so that they are never held together with the
 * field. */
bool tw_scene_bake(tw_job *job, tw_scene *scene, tw_filler *filler, int threads,
                   tw_baked_info *info);
