#include "runtime/geo/polyline.h"

uint32_t tw_line_touches(const tw_vec *points, uint32_t count, tw_vec p, double tolerance)
{
    for (uint32_t i = 1; i < count; i++)
        if (tw_segment_distance(points[i - 1], points[i], p) <= tolerance)
            return i;
    return 0;
}

bool tw_line_round_corners(tw_job *job, tw_line *line)
{
    assert(line->count > 0);
    /* Two rounds leave corners of a few degrees. Each works in place, and so from the end. */
    for (int round = 0; round < 2; round++) {
        if (!TW_RESERVE(job, line, line->count))
            return false;
        tw_vec next = line->items[0];
        for (size_t i = line->count; i-- > 0;) {
            tw_vec here = line->items[i];
            line->items[2 * i] = tw_lerp(here, next, 0.25);
            line->items[2 * i + 1] = tw_lerp(here, next, 0.75);
            next = here;
        }
        line->count *= 2;
    }
    return true;
}
