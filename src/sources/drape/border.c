#include "sources/drape/border.h"

bool tw_border_side(tw_job *job, const tw_border *border, int side, double step_m, double past_m,
                    tw_line *line)
{
    tw_box box = border->degrees;
    const tw_vec sides[4][2] = {{box.min, {box.max.x, box.min.y}},
                                {{box.min.x, box.max.y}, box.max},
                                {box.min, {box.min.x, box.max.y}},
                                {{box.max.x, box.min.y}, box.max}};
    const tw_vec *ends = sides[side];
    double length_m = tw_length(tw_mul(tw_sub(ends[1], ends[0]), tw_metres_per_degree(ends[0].y)));
    int steps = (int)ceil(length_m / step_m);
    int past = (int)ceil(past_m / step_m);
    line->count = 0;
    for (int i = -past; i <= steps + past; i++)
        if (!TW_PUSH(
                job, line,
                tw_frame_project(&border->frame, tw_lerp(ends[0], ends[1], (double)i / steps))))
            return false;
    return true;
}
