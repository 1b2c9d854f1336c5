/* What `fly` and `shot` share: the flags for the camera and the look, and finding the area. */
#pragma once

#include "cli/flags.h"
#include "view/renderer.h"
#include "view/tour.h"

typedef struct {
    tw_shot shot;
    uint32_t seed;
    tw_tour tour;
} tw_viewing;

/* Parses these flags after the command's own, and opens the area (by default, the sample). */
bool tw_viewing_parse(tw_cli *cli, const tw_flag *own, size_t own_count, tw_viewing *viewing);

json_t *tw_camera_json(const tw_area *area, const tw_camera *camera);
