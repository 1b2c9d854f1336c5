/* The edge of a world's cell, on which its ground must be what its neighbours' is. */
#pragma once

#include "runtime/area/terrain.h"
#include "runtime/geo/frame.h"

typedef struct {
    tw_vec at;
    double height_m;
} tw_spot_height;

typedef TW_LIST(tw_spot_height) tw_spot_heights;

typedef struct {
    tw_frame frame;
    tw_box degrees;
    tw_spot_heights spots; /* for its voids, in the frame; the neighbours have the same */
    double spot_reach_m;
} tw_border;

/* Lists points in the frame, about `step_m` apart, along one of the four sides and `past_m` beyond
 * each of its ends. */
bool tw_border_side(tw_job *job, const tw_border *border, int side, double step_m, double past_m,
                    tw_line *line);
