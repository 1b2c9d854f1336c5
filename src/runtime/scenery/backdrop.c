/* The country round an area, for a viewer to paint there. It is the same scenery over a wider box,
 * so its roads and plots are the area's own, carried on. */
#include "runtime/scenery/scenery.h"

/* From 10 km up, plots are too small to see by this far off. */
static const double REACH_M = 90e3;

static const double CELLS_A_SIDE = 200;

static double mirrored(double from, double to, double at)
{
    double sides = fmod(fabs(at - from) / (to - from), 2);
    return tw_mix(from, to, sides > 1 ? 2 - sides : sides);
}

tw_vec tw_box_mirror(tw_box box, tw_vec at)
{
    return (tw_vec){mirrored(box.min.x, box.max.x, at.x), mirrored(box.min.y, box.max.y, at.y)};
}

tw_scenery *tw_backdrop_open(tw_job *job, const tw_scenery *scenery, tw_backdrop_height *height_m,
                             const void *user)
{
    assert(!scenery->shared);
    tw_job own = tw_job_child(job);
    tw_scenery *backdrop = TW_NEW(&own, tw_scenery, 1);
    if (backdrop) {
        *backdrop = *scenery;
        backdrop->job = own;
        backdrop->box = tw_box_grow(scenery->box, REACH_M);
        backdrop->backdrop_height_m = height_m;
        backdrop->backdrop_user = user;
        tw_vec size = tw_sub(backdrop->box.max, backdrop->box.min);
        if (tw_cover_rebuild(backdrop, tw_max(size.x, size.y) / CELLS_A_SIDE))
            return backdrop;
        own = backdrop->job;
    }
    tw_job_end_child(&own, job);
    return NULL;
}
