/* Still pictures, with no window. They are always of high quality, with every patch built. */
#pragma once

#include "gpu/target.h"
#include "render/render.h"

typedef struct {
    tw_job *job;
    tw_gpu *gpu;
    tw_renderer *renderer;
    tw_target target;
} tw_studio;

/* Close it even if these fail. */
bool tw_studio_open(tw_job *job, const tw_area *area, uint32_t seed, tw_studio *studio);
bool tw_studio_open_world(tw_job *job, tw_world *world, uint32_t seed, tw_studio *studio);
void tw_studio_close(tw_studio *studio);

/* See tw_target_read. */
bool tw_studio_shoot(tw_studio *studio, tw_shot shot, tw_picture *color, tw_picture *water);
