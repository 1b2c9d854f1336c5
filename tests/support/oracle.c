#include "support/oracle.h"

/* Returns the distance, and sets `t` to how far along a-b the nearest point lies. */
static double to_segment(tw_vec a, tw_vec b, tw_vec p, double *t)
{
    double dx = b.x - a.x;
    double dy = b.y - a.y;
    double along = (p.x - a.x) * dx + (p.y - a.y) * dy;
    double squared = dx * dx + dy * dy;
    *t = along <= 0 ? 0 : along >= squared ? 1 : along / squared;
    double ex = a.x + *t * dx - p.x;
    double ey = a.y + *t * dy - p.y;
    return sqrt(ex * ex + ey * ey);
}

static double between(double a, double b, double t)
{
    return (1 - t) * a + t * b;
}

static true_water nearest_river(const tw_network *network, tw_vec p, double min_width_m)
{
    true_water best = {.bank_m = INFINITY, .kind = TW_RIVER, .river_margin_m = INFINITY};
    for (size_t i = 1; i < network->points.count; i++) {
        const tw_point *a = &network->points.items[i - 1];
        const tw_point *b = a + 1;
        if (a->reach != b->reach)
            continue;
        double t;
        double bank_m = to_segment(a->at, b->at, p, &t);
        bank_m -= between(fmax(a->width_m, min_width_m), fmax(b->width_m, min_width_m), t) / 2;
        if (bank_m >= best.bank_m) {
            best.river_margin_m = fmin(best.river_margin_m, bank_m - best.bank_m);
            continue;
        }
        best = (true_water){.bank_m = bank_m,
                            .kind = TW_RIVER,
                            .reach = a->reach,
                            .width_m = between(a->width_m, b->width_m, t),
                            .flow_x_mps = between(a->flow_x_mps, b->flow_x_mps, t),
                            .flow_y_mps = between(a->flow_y_mps, b->flow_y_mps, t),
                            .blend = between(a->blend, b->blend, t),
                            .river_margin_m = best.bank_m - bank_m};
    }
    return best;
}

/* By the winding number: water lies on a shore's left, so an island's ring cancels its sea's. */
static double to_still_water(const tw_rings *shores, tw_vec p, tw_kind kind)
{
    double least_m = INFINITY;
    int winding = 0;
    for (size_t r = 0; r < shores->rings.count; r++) {
        tw_ring ring = shores->rings.items[r];
        for (uint32_t i = 1; ring.tag == kind && i < ring.count; i++) {
            tw_vec a = shores->points.items[ring.first + i - 1];
            tw_vec b = shores->points.items[ring.first + i];
            double t;
            least_m = fmin(least_m, to_segment(a, b, p, &t));
            double left = (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
            winding +=
                (a.y <= p.y && b.y > p.y && left > 0) - (a.y > p.y && b.y <= p.y && left < 0);
        }
    }
    return winding ? -least_m : least_m;
}

true_water true_water_at(const tw_network *network, tw_vec p, double min_width_m)
{
    true_water water = nearest_river(network, p, min_width_m);
    double sea_m = to_still_water(&network->shores, p, TW_SEA);
    double lake_m = to_still_water(&network->shores, p, TW_LAKE);
    double still_m = fmin(sea_m, lake_m);
    water.kind_margin_m = fmin(fabs(still_m), fabs(sea_m - lake_m));
    if (still_m >= 0)
        water.kind_margin_m = fmin(water.kind_margin_m, fabs(still_m - water.bank_m));
    if (still_m < 0 || still_m < water.bank_m)
        water.kind = sea_m < lake_m ? TW_SEA : TW_LAKE;
    water.bank_m = fmin(water.bank_m, still_m);
    return water;
}
