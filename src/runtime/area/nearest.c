/* The nearest water to a point, from its tile's list of segments. */
#include "runtime/area/area.h"
#include "runtime/geo/polyline.h"

/* Edges that meet at the nearest corner are equally near, but may disagree on the side that the
 * point is on. The one that faces it most squarely is right, and wins by this margin. */
static const double FACING_BONUS = 1e-9;

static inline double centre_distance_m(const tw_point *a, double along, tw_vec p)
{
    return tw_distance(p, tw_lerp(a[0].at, a[1].at, along));
}

static inline double half_width_m(const tw_point *a, double along)
{
    assert(a[0].reach == a[1].reach);
    return tw_mix(a[0].width_m, a[1].width_m, along) / 2;
}

static void meet_rivers(const tw_network *network, const uint32_t *list, uint32_t count, tw_vec p,
                        double clamp_m, tw_nearest *nearest)
{
    double best_m = clamp_m;
    for (uint32_t i = 0; i < count; i++) {
        const tw_point *a = &network->points.items[list[i]];
        double along = tw_nearest_along(a[0].at, a[1].at, p);
        double bank_m = centre_distance_m(a, along, p) - half_width_m(a, along);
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
    assert(count > 0);
    double best = INFINITY;
    uint32_t edge = list[0];
    tw_vec away = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const tw_vec *a = &shores->points.items[list[i]];
        tw_vec offset = tw_from_segment(a[0], a[1], p);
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

static double clamp_m_of(const tw_area *area)
{
    return area->step_m * TW_CLAMP_STEPS;
}

typedef struct {
    const uint32_t *rivers, *shores;
    uint32_t river_count, shore_count;
} candidates;

static candidates candidates_of(const tw_area *area, const tw_tile_entry *tile)
{
    if (tile->field < TW_FIRST_BIN_TILE)
        return (candidates){0};
    uint32_t index = tile->field - TW_FIRST_BIN_TILE;
    const tw_bin *bin = &area->bins.items[index];
    const uint32_t *list = area->lists.items + area->list_starts[index];
    return (candidates){list, list + bin->river_count, bin->river_count, bin->shore_count};
}

static tw_nearest nearest_still(const tw_area *area, const tw_tile_entry *tile, candidates c,
                                tw_vec p)
{
    double clamp_m = clamp_m_of(area);
    if (c.shore_count > 0)
        return nearest_shore(&area->network.shores, c.shores, c.shore_count, p, clamp_m);
    return (tw_nearest){.bank_m = tile->cover == TW_LAND ? clamp_m : -clamp_m,
                        .kind = (tw_kind)tile->cover};
}

tw_nearest tw_area_nearest(const tw_area *area, const tw_tile_entry *tile, tw_vec metres)
{
    candidates c = candidates_of(area, tile);
    tw_nearest nearest = nearest_still(area, tile, c, metres);
    meet_rivers(&area->network, c.rivers, c.river_count, metres, clamp_m_of(area), &nearest);
    return nearest;
}

/* Where a river flares, its width changes along with the distance to its centre line. */
static tw_range river_range(const tw_point *a, tw_vec p, double radius_m)
{
    tw_vec shift = tw_scale(tw_unit(tw_sub(a[1].at, a[0].at)), radius_m);
    double up_m = half_width_m(a, tw_nearest_along(a[0].at, a[1].at, tw_sub(p, shift)));
    double down_m = half_width_m(a, tw_nearest_along(a[0].at, a[1].at, tw_add(p, shift)));
    double distance_m = tw_segment_distance(a[0].at, a[1].at, p);
    return (tw_range){distance_m - radius_m - tw_max(up_m, down_m),
                      distance_m + radius_m - tw_min(up_m, down_m)};
}

tw_range tw_area_nearest_range(const tw_area *area, const tw_tile_entry *tile, tw_vec metres,
                               double radius_m)
{
    candidates c = candidates_of(area, tile);
    double still_m = nearest_still(area, tile, c, metres).bank_m;
    double change_m = c.shore_count > 0 ? radius_m : 0;
    tw_range range = {still_m - change_m, still_m + change_m};
    for (uint32_t i = 0; i < c.river_count; i++) {
        tw_range river = river_range(&area->network.points.items[c.rivers[i]], metres, radius_m);
        range =
            (tw_range){tw_min(range.least_m, river.least_m), tw_min(range.most_m, river.most_m)};
    }
    double clamp_m = clamp_m_of(area);
    return (tw_range){tw_max(range.least_m, -clamp_m), tw_clamp(range.most_m, -clamp_m, clamp_m)};
}
