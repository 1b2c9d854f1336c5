#include "runtime/geo/window.h"

#include "runtime/geo/frame.h"

static bool meets_at_turn(tw_box window, tw_box box, int turn)
{
    return tw_boxes_meet(window, tw_box_move(box, (tw_vec){360.0 * turn, 0}));
}

bool tw_window_meets(tw_box window, tw_box box)
{
    return meets_at_turn(window, box, 0) || meets_at_turn(window, box, -1) ||
           meets_at_turn(window, box, 1);
}

tw_box tw_window_grow(tw_box window, double margin_m)
{
    double north = margin_m / tw_metres_per_degree(0).y;
    double polemost = tw_min(tw_max(-window.min.y, window.max.y) + north, 90);
    tw_vec by = {tw_min(margin_m / tw_metres_per_degree(polemost).x, 180), north};
    return (tw_box){tw_sub(window.min, by), tw_add(window.max, by)};
}

bool tw_rings_keep_near(tw_job *job, tw_rings *rings, const tw_line *ring, uint32_t tag,
                        tw_box window)
{
    tw_box box = tw_box_of(ring->items, ring->count);
    for (int turn = -1; turn <= 1; turn++) {
        if (!meets_at_turn(window, box, turn))
            continue;
        if (!TW_RESERVE(job, &rings->points, ring->count + 1))
            return false;
        for (size_t i = 0; i < ring->count; i++)
            rings->points.items[rings->points.count++] =
                tw_add(ring->items[i], (tw_vec){360.0 * turn, 0});
        if (!tw_rings_close(job, rings, tag))
            return false;
    }
    return true;
}
