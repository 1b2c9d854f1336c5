/* A table's falls, each moved to the nearest rows of its reach. */
#include "sources/falls.h"
#include "sources/waterways/build.h"

/* A lip or a foot lies on its reach if it is this near to the water. */
static const double BANK_SLACK_M = 1;

static bool lies_on(const tw_point *points, uint32_t count, tw_vec p)
{
    for (const tw_point *a = points; a + 1 < points + count; a++) {
        double t = tw_nearest_along(a[0].at, a[1].at, p);
        if (tw_distance(p, tw_lerp(a[0].at, a[1].at, t)) <=
            tw_mix(a[0].width_m, a[1].width_m, t) / 2 + BANK_SLACK_M)
            return true;
    }
    return false;
}

/* Looks from `from` to just before `to`, which may be the lesser. The rows of a sheer drop share
 * one place, and height tells them apart. */
static uint32_t nearest_row(const tw_point *points, int64_t from, int64_t to, tw_table_point spot)
{
    int64_t best = from;
    double best_m = INFINITY;
    for (int64_t i = from; i != to; i += from < to ? 1 : -1) {
        double off_m = tw_distance(points[i].at, spot.at);
        if (off_m < best_m ||
            (off_m == best_m && fabs(points[i].height_m - spot.height_m) <
                                    fabs(points[best].height_m - spot.height_m))) {
            best = i;
            best_m = off_m;
        }
    }
    return (uint32_t)best;
}

static tw_table_point placed(const tw_builder *b, tw_table_point spot, double usual_height_m)
{
    return (tw_table_point){tw_table_to_frame(b->half, spot.at),
                            isnan(spot.height_m) ? usual_height_m : spot.height_m};
}

static bool add_fall(const tw_builder *b, const tw_table_fall *given)
{
    uint32_t reach = tw_names_find(&b->reach_names, given->reach.value);
    if (reach == TW_NOT_FOUND)
        return tw_fail(b->job, TW_ERROR_FORMAT,
                       "%s: a fall is on reach %" PRId64 ", and there is no such reach. Take the "
                       "fall out.",
                       b->table->path, given->reach.value);
    const tw_point *points = tw_reach_head(b->network, reach);
    uint32_t count = b->network->reaches.items[reach].count;
    tw_table_point lip = placed(b, given->lip, TW_MAX_HEIGHT_M);
    tw_table_point foot = placed(b, given->foot, -TW_MAX_HEIGHT_M);
    tw_fall fall = {reach, nearest_row(points, count - 1, -1, lip),
                    nearest_row(points, 0, count, foot), given->cause};
    const char *fault = NULL;
    if (!lies_on(points, count, lip.at) || !lies_on(points, count, foot.at))
        fault = "lies off its line";
    else if (fall.lip >= fall.foot || points[fall.lip].height_m <= points[fall.foot].height_m)
        fault = "doesn't drop from one row to a later one";
    if (!fault)
        return TW_PUSH(b->job, &b->network->falls, fall);
    return tw_refuse_reach(
        b, reach,
        "has a fall, with its lip at [%.1f, %.1f], that %s. Put its lip and foot "
        "on rows, or leave \"falls\" out to have them all found again.",
        given->lip.at.x, given->lip.at.y, fault);
}

bool tw_build_falls(const tw_builder *b)
{
    if (!b->table->has_falls)
        return tw_network_find_falls(b->job, b->network, &TW_TRACE_RULES,
                                     tw_fall_near_m(b->grid->texel_m));
    for (size_t i = 0; i < b->table->falls.count; i++)
        if (!add_fall(b, &b->table->falls.items[i]))
            return false;
    return true;
}
