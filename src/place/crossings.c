/* Where a line meets water. It strides by the distance to the bank, so it can't step over any. */
#include "place/dry.h"

/* In texels: the shortest stride, and how closely a bank is then found. */
static const double LEAST_STRIDE = 1.0 / 128, PRECISION = 1.0 / 8192;

typedef struct {
    const tw_area *area;
    tw_vec from, direction;
    double margin_m;
} walk;

/* Negative where the line counts as wet. */
static double clearance_m(const walk *w, double along_m)
{
    tw_vec p = tw_add(w->from, tw_scale(w->direction, along_m));
    tw_box box = tw_grid_box(&w->area->header.grid);
    return tw_bank_at(w->area, tw_clamp(p.x, box.min.x, box.max.x),
                      tw_clamp(p.y, box.min.y, box.max.y)) -
           w->margin_m;
}

static double find_bank(const walk *w, double dry_m, double wet_m)
{
    while (fabs(wet_m - dry_m) > PRECISION * w->area->header.grid.texel_m) {
        double middle_m = (dry_m + wet_m) / 2;
        if (middle_m == dry_m || middle_m == wet_m)
            break;
        *(clearance_m(w, middle_m) < 0 ? &wet_m : &dry_m) = middle_m;
    }
    return dry_m;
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

/* The next place at which the line changes between wet and dry; `last_m` if there is none. `at_m`
 * moves on to a place that is past the change. */
static double next_change(const walk *w, bool wet, double *at_m, double last_m)
{
    double least_m = LEAST_STRIDE * w->area->header.grid.texel_m;
    double clearance = clearance_m(w, *at_m);
    while (*at_m < last_m) {
        double before_m = *at_m;
        double stride_m = tw_max(fabs(clearance) / TW_FIELD_SLOPE, least_m);
        *at_m = tw_min(tw_max(before_m + stride_m, nextafter(before_m, INFINITY)), last_m);
        clearance = clearance_m(w, *at_m);
        if ((clearance < 0) != wet)
            return wet ? find_bank(w, *at_m, before_m) : find_bank(w, before_m, *at_m);
    }
    return last_m;
}

size_t tw_line_crossings(const tw_area *area, double from_x_m, double from_y_m, double to_x_m,
                         double to_y_m, double margin_m, double *enter_m, double *leave_m,
                         size_t capacity)
{
    tw_vec from = {from_x_m, from_y_m};
    tw_vec to = {to_x_m, to_y_m};
    if (!tw_is_position(from) || !tw_is_position(to) || !isfinite(margin_m))
        return 0;
    walk w = {area, from, tw_unit(tw_sub(to, from)), margin_m};
    tw_vec limit = tw_grid_box(&area->header.grid).max;
    double at_m = 0;
    double last_m = tw_distance(from, to);
    clip(from.x, w.direction.x, limit.x, &at_m, &last_m);
    clip(from.y, w.direction.y, limit.y, &at_m, &last_m);
    size_t count = 0;
    while (at_m < last_m) {
        double entry_m = clearance_m(&w, at_m) < 0 ? at_m : next_change(&w, false, &at_m, last_m);
        if (entry_m >= last_m)
            break;
        double exit_m = next_change(&w, true, &at_m, last_m);
        if (count < capacity) {
            enter_m[count] = entry_m;
            leave_m[count] = exit_m;
        }
        count++;
    }
    return count;
}
