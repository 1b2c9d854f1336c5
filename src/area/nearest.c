/* The nearest water to a point, from its tile's list of segments. */
#include "area/area.h"

/* Edges that meet at the nearest corner are equally near, but may disagree on the side that the
 * point is on. The one that faces it most squarely is right, and wins by this margin. */
static const double FACING_BONUS = 1e-9;

static void meet_rivers(const tw_network *network, const uint32_t *list, uint32_t count, tw_vec p,
                        double clamp_m, tw_nearest *nearest)
{
    double best_m = clamp_m;
    for (uint32_t i = 0; i < count; i++) {
        const tw_point *a = &network->points.items[list[i]];
        double along = tw_nearest_along(a[0].at, a[1].at, p);
        double bank_m = tw_distance(p, tw_lerp(a[0].at, a[1].at, along)) -
                        tw_mix(a[0].width_m, a[1].width_m, along) / 2;
        if (bank_m < best_m) {
            best_m = bank_m;
            nearest->segment = a;
            nearest->along = along;
        }
    }
    if (!nearest->segment || best_m >= nearest->bank_m)
        return;
    const tw_point *a = nearest->segment;
    tw_vec away = tw_sub(p, tw_lerp(a[0].at, a[1].at, nearest->along));
    tw_vec left = tw_left(tw_sub(a[1].at, a[0].at));
    /* In the sea it is sea, however deep into a river it also is. */
    nearest->kind = nearest->bank_m < 0 ? nearest->kind : TW_RIVER;
    nearest->bank_m = tw_max(best_m, -clamp_m);
    nearest->to_land = tw_unit(tw_length(away) > 1e-6 ? away : left);
}

static tw_nearest nearest_shore(const tw_rings *shores, const uint32_t *list, uint32_t count,
                                tw_vec p, double clamp_m)
{
    double best = INFINITY;
    uint32_t edge = list[0];
    tw_vec away = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const tw_vec *a = &shores->points.items[list[i]];
        tw_vec offset = tw_sub(p, tw_lerp(a[0], a[1], tw_nearest_along(a[0], a[1], p)));
        double squared = tw_dot(offset, offset);
        if (squared * (1 - FACING_BONUS) >= best)
            continue;
        double aside = tw_cross(tw_unit(tw_sub(a[1], a[0])), offset);
        double rank = squared - FACING_BONUS * aside * aside;
        if (rank < best) {
            best = rank;
            edge = list[i];
            away = offset;
        }
    }
    tw_vec span = tw_sub(shores->points.items[edge + 1], shores->points.items[edge]);
    double sign = tw_cross(span, away) > 0 ? -1 : 1;
    double distance_m = tw_length(away);
    tw_vec to_land = distance_m > 1e-6 ? tw_scale(away, sign) : (tw_vec){span.y, -span.x};
    return (tw_nearest){.bank_m = sign * tw_min(distance_m, clamp_m),
                        .kind = (tw_kind)tw_rings_find(shores, edge)->tag,
                        .to_land = distance_m < clamp_m ? tw_unit(to_land) : (tw_vec){0, 0}};
}

tw_nearest tw_area_nearest(const tw_area *area, const tw_tile *tile, tw_vec metres)
{
    double clamp_m = area->step_m * TW_CLAMP_STEPS;
    tw_nearest nearest = {.bank_m = tile->cover == TW_LAND ? clamp_m : -clamp_m,
                          .kind = (tw_kind)tile->cover};
    if (tile->patch < TW_FIRST_BIN_PATCH)
        return nearest;
    uint32_t index = tile->patch - TW_FIRST_BIN_PATCH;
    const tw_bin *bin = &area->bins.items[index];
    const uint32_t *list = area->lists.items + area->list_starts[index];
    if (bin->shore_count > 0)
        nearest = nearest_shore(&area->network.shores, list + bin->river_count, bin->shore_count,
                                metres, clamp_m);
    meet_rivers(&area->network, list, bin->river_count, metres, clamp_m, &nearest);
    return nearest;
}
