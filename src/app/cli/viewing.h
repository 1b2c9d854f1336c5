/* What `fly` and `shot` share: the flags for the camera and the look, and finding the area or
 * the world. */
#pragma once

#include "app/cli/flags.h"
#include "app/fly/tour.h"
#include "render/render.h"

typedef struct {
    const tw_area *area; /* in a world, the one where the camera starts */
    tw_world *world;     /* or NULL */
    tw_ground *ground;   /* or NULL, if the area is flat */
    tw_shot shot;
    uint32_t seed;
    bool walking;
    tw_tour tour;
} tw_viewing;

/* Parses these flags after the command's own, and opens the area (by default, the sample) or
 * the world. The command's end closes them. */
bool tw_viewing_parse(tw_cli *cli, const tw_flag *own, size_t own_count, tw_viewing *viewing);

/* As --altitude has it: over the ground or water beneath. */
double tw_viewing_height_m(const tw_viewing *viewing, const tw_camera *camera);

/* The flags that would put the camera there again. */
json_t *tw_camera_json(const tw_viewing *viewing, const tw_camera *camera, double height_m);
