/* Where a line meets water. It takes only strides that are proved to be all wet or all dry. */
#include "runtime/area/area.h"

/* In texels. A stride that is still in doubt at the least is judged by its far end. */
static const double LEAST_STRIDE = 1.0 / 1024, LONGEST_STRIDE = TW_TILE;

typedef struct {
    const tw_area *area;
    tw_vec from, direction;
    double margin_m;
} walk;

/* Rounding must not take the line's ends out of the area. */
static tw_vec point_at(const walk *w, double along_m)
{
    return tw_box_nearest(tw_grid_box(&w->area->header.grid),
                          tw_add(w->from, tw_scale(w->direction, along_m)));
}

static bool is_wet(const walk *w, double along_m)
{
    tw_vec p = point_at(w, along_m);
    return tw_bank_at(w->area, p.x, p.y) < w->margin_m;
}

static bool surely_stays(const walk *w, bool wet, double from_m, double to_m)
{
    tw_vec ends[] = {point_at(w, from_m), point_at(w, to_m)};
    tw_range range = tw_area_bank_range(w->area, tw_box_of(ends, 2));
    return wet ? range.most_m < w->margin_m : range.least_m >= w->margin_m;
}

/* Narrows a range of the line to where one coordinate is within +-limit. */
static void clip(double start, double direction, double limit, double *first_m, double *last_m)
{
    if (direction == 0) {
        *last_m = fabs(start) <= limit ? *last_m : -1;
        return;
    }
    double a = (-limit - start) / direction;
    double b = (limit - start) / direction;
    *first_m = tw_max(*first_m, tw_min(a, b));
    *last_m = tw_min(*last_m, tw_max(a, b));
}

/* The dry side of the next change between wet and dry; `last_m` if there is none. `at_m` moves on
 * to the far side of the change. */
static double next_change(const walk *w, bool wet, double *at_m, double last_m)
{
    double stride = LONGEST_STRIDE;
    while (*at_m < last_m) {
        double before_m = *at_m;
        double after_m = tw_min(before_m + stride * w->area->header.grid.texel_m, last_m);
        if (surely_stays(w, wet, before_m, after_m)) {
            *at_m = after_m;
            stride = tw_min(2 * stride, LONGEST_STRIDE);
        } else if (stride > LEAST_STRIDE) {
            stride /= 2;
        } else {
            *at_m = after_m;
            if (is_wet(w, after_m) != wet)
                return wet ? after_m : before_m;
        }
    }
    return last_m;
}

/* Starts the walk where the line enters the area, `skipped_m` along it, so that strides are never
 * lost in the rounding of a far-off start. Returns the length that is inside. */
static double enter_area(walk *w, tw_vec to, double *skipped_m)
{
    tw_vec limit = tw_grid_box(&w->area->header.grid).max;
    double last_m = tw_distance(w->from, to);
    *skipped_m = 0;
    clip(w->from.x, w->direction.x, limit.x, skipped_m, &last_m);
    clip(w->from.y, w->direction.y, limit.y, skipped_m, &last_m);
    w->from = point_at(w, *skipped_m);
    return last_m - *skipped_m;
}

size_t tw_line_crossings(const tw_area *area, double from_x_m, double from_y_m, double to_x_m,
                         double to_y_m, double margin_m, double *enter_m, double *leave_m,
                         size_t capacity)
{
    tw_vec from = {from_x_m, from_y_m};
    tw_vec to = {to_x_m, to_y_m};
    if (!tw_is_position(from) || !tw_is_position(to) || isnan(margin_m))
        return 0;
    walk w = {area, from, tw_unit(tw_sub(to, from)), margin_m};
    double skipped_m;
    double last_m = enter_area(&w, to, &skipped_m);
    size_t count = 0;
    for (double at_m = 0; at_m < last_m; count++) {
        double entry_m = is_wet(&w, at_m) ? at_m : next_change(&w, false, &at_m, last_m);
        if (entry_m >= last_m)
            break;
        double exit_m = next_change(&w, true, &at_m, last_m);
        if (count < capacity) {
            enter_m[count] = skipped_m + entry_m;
            leave_m[count] = skipped_m + exit_m;
        }
    }
    return count;
}
