/* Where a line meets water. It can pass from dry to wet only where it crosses the outline of some
 * one segment's water, and those places are solved for. One point then tells what lies between
 * two. */
#include "runtime/geo/polyline.h"
#include "runtime/place/dry.h"

/* Places that are closer than this are one, and rounding may put one this far past its segment. */
static const double HAIR_M = 1e-6;

enum {
    MOST_MARKS = 128 /* a line with more is taken a part at a time */
};

/* The first places after `after_m`, in order. None is missing before the last. */
typedef struct {
    tw_vec from, direction;
    double after_m;
    size_t count;
    double along_m[MOST_MARKS + 1];
} marks;

static tw_vec point_at(const marks *m, double along_m)
{
    return tw_add(m->from, tw_scale(m->direction, along_m));
}

static void mark(marks *m, double along_m)
{
    if (!(along_m > m->after_m && along_m < m->along_m[m->count - 1]))
        return;
    size_t i = m->count;
    for (; i > 0 && m->along_m[i - 1] > along_m; i--)
        m->along_m[i] = m->along_m[i - 1];
    m->along_m[i] = along_m;
    m->count += m->count < MOST_MARKS;
}

/* The outline is a half circle round each end, with straight sides between them. */
static void mark_outline(marks *m, tw_vec a, tw_vec b, const double radii_m[2])
{
    /* In these axes, the segment runs east from the origin. */
    double length_m = tw_distance(a, b);
    tw_vec back =
        length_m > 0 ? (tw_vec){(b.x - a.x) / length_m, (a.y - b.y) / length_m} : (tw_vec){1, 0};
    tw_vec start = tw_turn(tw_sub(m->from, a), back);
    tw_vec way = tw_turn(m->direction, back);
    double flare = length_m > 0 ? (radii_m[1] - radii_m[0]) / length_m : 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        double side_m =
            (radii_m[0] + flare * start.x - sign * start.y) / (sign * way.y - flare * way.x);
        if (fabs(start.x + side_m * way.x - length_m / 2) <= length_m / 2 + HAIR_M)
            mark(m, side_m);
        for (int end = 0; end < 2; end++) {
            tw_vec offset = {start.x - end * length_m, start.y};
            double radius_m = radii_m[length_m > 0 ? end : 0];
            double aside_m = tw_cross(offset, way);
            if (fabs(aside_m) > radius_m)
                continue;
            double cap_m =
                sign * sqrt(radius_m * radius_m - aside_m * aside_m) - tw_dot(offset, way);
            if ((offset.x + cap_m * way.x) * (end ? 1 : -1) >= -HAIR_M)
                mark(m, cap_m);
        }
    }
}

static void find_marks(marks *m, const tw_area *area, double length_m, double margin_m)
{
    m->count = 1;
    m->along_m[0] = length_m;
    tw_vec line[] = {point_at(m, m->after_m), point_at(m, length_m)};
    tw_box_search search;
    for (int is_shore = 0; is_shore < 2; is_shore++) {
        /* A negative margin lies as far out from a shore as a positive one does inland. */
        double reach_m = is_shore ? fabs(margin_m) : margin_m;
        tw_box_search_begin(&search, is_shore ? &area->shore_tree : &area->river_tree,
                            tw_segment_box(line[0], line[1]), reach_m + HAIR_M);
        search.line = line;
        for (uint32_t i; tw_box_search_next(&search, &i);) {
            if (is_shore) {
                const tw_vec *a = &area->network.shores.points.items[i];
                mark_outline(m, a[0], a[1], (double[]){reach_m, reach_m});
            } else {
                const tw_point *a = &area->network.points.items[i];
                mark_outline(
                    m, a[0].at, a[1].at,
                    (double[]){a[0].width_m / 2.0 + reach_m, a[1].width_m / 2.0 + reach_m});
            }
            line[1] = point_at(m, m->along_m[m->count - 1]);
        }
    }
}

size_t tw_crossings_along(const tw_area *area, tw_vec from, tw_vec direction, double length_m,
                          double margin_m, double *enter_m, double *leave_m, size_t capacity)
{
    marks m = {.from = from, .direction = direction};
    size_t count = 0;
    bool was_wet = false;
    while (m.after_m < length_m) {
        find_marks(&m, area, length_m, margin_m);
        for (size_t i = 0; i < m.count; i++) {
            double first_m = m.after_m;
            m.after_m = m.along_m[i];
            if (m.after_m - first_m < HAIR_M)
                continue;
            tw_vec middle = point_at(&m, (first_m + m.after_m) / 2);
            bool wet = tw_nearness_of(area, middle, 0, margin_m) == TW_WITHIN;
            if (wet && !was_wet && count++ < capacity)
                enter_m[count - 1] = first_m;
            if (wet && count <= capacity)
                leave_m[count - 1] = m.after_m;
            was_wet = wet;
        }
    }
    return count;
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

size_t tw_line_crossings(const tw_area *area, double from_x_m, double from_y_m, double to_x_m,
                         double to_y_m, double margin_m, double *enter_m, double *leave_m,
                         size_t capacity)
{
    tw_vec from = {from_x_m, from_y_m};
    tw_vec to = {to_x_m, to_y_m};
    if (!tw_is_position(from) || !tw_is_position(to) || isnan(margin_m))
        return 0;
    tw_vec direction = tw_unit(tw_sub(to, from));
    tw_vec limit = tw_grid_box(&area->header.grid).max;
    double first_m = 0;
    double last_m = tw_distance(from, to);
    clip(from.x, direction.x, limit.x, &first_m, &last_m);
    clip(from.y, direction.y, limit.y, &first_m, &last_m);
    /* It starts where it enters the area, so that nothing is lost in the rounding of a far
     * start. */
    size_t count = tw_crossings_along(area, tw_add(from, tw_scale(direction, first_m)), direction,
                                      last_m - first_m, margin_m, enter_m, leave_m, capacity);
    for (size_t i = 0; i < count && i < capacity; i++) {
        enter_m[i] += first_m;
        leave_m[i] += first_m;
    }
    return count;
}
