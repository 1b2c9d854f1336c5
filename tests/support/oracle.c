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
        double length_m = hypot(b->at.x - a->at.x, b->at.y - a->at.y);
        double left_m =
            ((b->at.x - a->at.x) * (p.y - a->at.y) - (b->at.y - a->at.y) * (p.x - a->at.x)) /
            length_m;
        double narrowing = fmin(fmax((a->width_m - b->width_m) / 2 / length_m, 0), 1);
        double across = fmin(fmax(2 * left_m / between(a->width_m, b->width_m, t), -1), 1);
        best = (true_water){
            .lean = network->banks.count && length_m > 0 ? (0.1 + narrowing) * across : 0,
            .bank_m = bank_m,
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
static bool is_inside(const tw_rings *shores, tw_vec p)
{
    int winding = 0;
    for (size_t r = 0; r < shores->rings.count; r++) {
        tw_ring ring = shores->rings.items[r];
        for (uint32_t i = ring.first; i + 1 < ring.first + ring.count; i++) {
            tw_vec a = shores->points.items[i];
            tw_vec b = shores->points.items[i + 1];
            double left = (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
            winding +=
                (a.y <= p.y && b.y > p.y && left > 0) - (a.y > p.y && b.y <= p.y && left < 0);
        }
    }
    return winding != 0;
}

typedef struct {
    double distance_m, t;
    uint32_t edge;
    tw_kind kind;
    double kind_margin_m; /* to the nearest edge of another kind */
    double edge_margin_m; /* to the nearest that isn't nearest at a corner of this one */
} true_shore;

static true_shore nearest_shore(const tw_network *network, tw_vec p)
{
    const tw_rings *shores = &network->shores;
    const tw_vec *at = shores->points.items;
    true_shore best = {INFINITY, .kind_margin_m = INFINITY, .edge_margin_m = INFINITY};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t r = 0; r < shores->rings.count; r++) {
            tw_ring ring = shores->rings.items[r];
            for (uint32_t i = ring.first; i + 1 < ring.first + ring.count; i++) {
                double t;
                double distance_m = to_segment(at[i], at[i + 1], p, &t);
                tw_kind kind = network->banks.count ? network->banks.items[i].kind : ring.tag;
                if (pass == 0 && distance_m < best.distance_m)
                    best = (true_shore){distance_m, t, i, kind, INFINITY, INFINITY};
                if (pass == 1 && kind != best.kind)
                    best.kind_margin_m = fmin(best.kind_margin_m, distance_m - best.distance_m);
                bool is_same = i == best.edge || (t == 0 && tw_equal(at[i], at[best.edge + 1])) ||
                               (t == 1 && tw_equal(at[i + 1], at[best.edge]));
                if (pass == 1 && !is_same)
                    best.edge_margin_m = fmin(best.edge_margin_m, distance_m - best.distance_m);
            }
        }
    }
    return best;
}

/* By the formula of docs/format.md. `water` comes with the nearest ribbon. */
static void mix_with_bank(const tw_bank *bank, true_shore shore, bool inside, true_water *water)
{
    double to_line_m = water->bank_m + water->width_m / 2;
    double fade = fmax(0, fmin(1, 2 - to_line_m / (water->width_m / 2)));
    if (fade < 1 && between(bank[0].flow_x_mps, bank[1].flow_x_mps, shore.t) == 0 &&
        between(bank[0].flow_y_mps, bank[1].flow_y_mps, shore.t) == 0)
        fade = 0;
    double share = inside ? fade * shore.distance_m / (shore.distance_m + to_line_m) : 0;
    water->flow_x_mps =
        between(between(bank[0].flow_x_mps, bank[1].flow_x_mps, shore.t), water->flow_x_mps, share);
    water->flow_y_mps =
        between(between(bank[0].flow_y_mps, bank[1].flow_y_mps, shore.t), water->flow_y_mps, share);
    water->blend = between(between(bank[0].blend, bank[1].blend, shore.t), water->blend, share);
    water->river_margin_m = fmin(water->river_margin_m, shore.edge_margin_m);
}

true_water true_water_at(const tw_network *network, tw_vec p, double min_width_m)
{
    true_water water = nearest_river(network, p, min_width_m);
    true_shore shore = nearest_shore(network, p);
    bool inside = is_inside(&network->shores, p);
    double shore_m = inside ? -shore.distance_m : shore.distance_m;
    water.kind_margin_m = fmin(shore.distance_m, shore.kind_margin_m);
    if (!inside)
        water.kind_margin_m = fmin(water.kind_margin_m, fabs(shore_m - water.bank_m));
    water.ribbon_m = water.bank_m;
    bool is_ribbon = !inside && water.bank_m <= shore_m;
    if (inside && network->banks.count && shore.kind != TW_SEA) {
        double deeper_m = shore_m - water.bank_m - water.width_m / 32;
        is_ribbon = deeper_m > 0;
        if (shore.kind == TW_RIVER)
            water.river_margin_m = fmin(water.river_margin_m, fabs(deeper_m));
        else
            water.kind_margin_m = fmin(water.kind_margin_m, fabs(deeper_m));
    }
    if (is_ribbon) {
        double speed_mps = hypot(water.flow_x_mps, water.flow_y_mps);
        double angle = atan2(water.flow_y_mps, water.flow_x_mps) - atan(water.lean);
        water.flow_x_mps = speed_mps * cos(angle);
        water.flow_y_mps = speed_mps * sin(angle);
    } else {
        water.kind = shore.kind;
    }
    if (!is_ribbon && shore.kind == TW_RIVER) {
        const tw_bank *bank = &network->banks.items[shore.edge];
        mix_with_bank(bank, shore, inside, &water);
        water.is_off_corner = shore.t == 0 || shore.t == 1;
        if (water.ribbon_m >= 0 && bank->segment != TW_NO_SEGMENT)
            water.reach = network->points.items[bank->segment].reach;
    }
    water.bank_m = fmin(water.bank_m, shore_m);
    return water;
}
