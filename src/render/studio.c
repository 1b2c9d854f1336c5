#include "render/render.h"

bool tw_studio_open(tw_job *job, tw_subject subject, tw_studio *studio)
{
    *studio = (tw_studio){.job = job, .gpu = tw_gpu_open(job, 3, 3, true)};
    studio->renderer = studio->gpu ? tw_renderer_open(job, subject, TW_QUALITY_HIGH) : NULL;
    return studio->renderer != NULL;
}

void tw_studio_close(tw_studio *studio)
{
    if (!studio->gpu)
        return;
    tw_renderer_close(studio->renderer);
    tw_target_close(&studio->target);
    tw_gpu_close(studio->gpu);
}

bool tw_studio_shoot(tw_studio *studio, tw_shot shot, tw_picture *color, tw_picture *water)
{
    shot.haste = 1;
    return tw_target_bind(studio->job, &studio->target, shot.width, shot.height, true) &&
           tw_renderer_draw(studio->renderer, &shot) &&
           tw_target_read(studio->job, &studio->target, color, water);
}
