/* A generated road meets water, and either stops at the bank or crosses on a bridge. */
#include "runtime/scenery/scenery.h"

/* Between the bank and the corner of a road that stops there. */
static const double ROAD_MARGIN_M = 2;

/* A deck rises from nothing this far inland to its full height as far out. Its height follows
 * the distance to the bank, so spans meet even where they belong to different pieces of road. */
static const double RAMP_M = 36, DECK_HEIGHT_M = 7;

/* A pier stands no nearer to a bank than this out in the water, so that a canal is left clear. */
static const double PIER_CLEARANCE_M = 12, SHORTEST_PIER_M = 2;

/* A road that takes longer than this many widths to cross a river is running along it. */
static const double LONGEST_CROSSING_WIDTHS = 1.7;

/* On land with heights or parcels, a road is judged in pieces of the first length. What is left
 * between steep places would look like litter unless it is as long as the second. */
static const double PIECE_M = 24, SHORTEST_RUN_M = 240;

enum {
    MAX_CROSSINGS = 16
};

typedef struct {
    tw_visit *visit;
    tw_vec from, direction;
    double length_m, width_m;
    tw_road_style style;
} road;

static tw_vec point_on(const road *r, double along_m)
{
    return tw_add(r->from, tw_scale(r->direction, along_m));
}

static tw_quad stretch_of(const road *r, double from_m, double to_m)
{
    return tw_quad_along(point_on(r, from_m), point_on(r, to_m), r->width_m);
}

static void lay(const road *r, double from_m, double to_m)
{
    tw_quad quad = stretch_of(r, from_m, to_m);
    if (to_m > from_m)
        tw_visit_emit(r->visit, (tw_thing){.kind = TW_THING_ROAD, .extent_m = (float)r->width_m},
                      &quad, r->style.color);
}

static bool is_passable(const road *r, double from_m, double to_m)
{
    tw_quad quad = stretch_of(r, from_m, to_m);
    const tw_scenery *scenery = r->visit->scenery;
    return (tw_parcel_uses_in(&scenery->parcels, tw_box_of(quad.corners, 4)) &
            r->style.barred_uses) == 0 &&
           tw_lie_of(scenery, &quad, PIECE_M, false).habitable;
}

static void pave(const road *r, double from_m, double to_m)
{
    const tw_scenery *scenery = r->visit->scenery;
    double piece_m = scenery->backdrop_height_m ? SHORTEST_RUN_M : PIECE_M;
    int pieces =
        scenery->ground || scenery->parcels.tree.count ? (int)ceil((to_m - from_m) / piece_m) : 0;
    double run_from_m = from_m;
    for (int i = 0; i < pieces; i++) {
        double start_m = tw_mix(from_m, to_m, (double)i / pieces);
        double end_m = tw_mix(from_m, to_m, (i + 1.0) / pieces);
        if (is_passable(r, start_m, end_m))
            continue;
        if (start_m - run_from_m >= SHORTEST_RUN_M)
            lay(r, run_from_m, start_m);
        run_from_m = end_m;
    }
    if (run_from_m == from_m || to_m - run_from_m >= SHORTEST_RUN_M)
        lay(r, run_from_m, to_m);
}

/* It stops where neither a ramp nor the road's end can care. */
static double bank_on(const road *r, double along_m)
{
    double limit_m = RAMP_M + r->width_m;
    return tw_true_nearest(r->visit->scenery->area, point_on(r, along_m), limit_m).bank_m;
}

/* Past an end that is on land, the next piece of road may be plain paving: the deck comes down to
 * it. */
static double deck_height_m(const road *r, double along_m)
{
    double height_m = DECK_HEIGHT_M * tw_smoothstep(RAMP_M, -RAMP_M, bank_on(r, along_m));
    for (int end = 0; end < 2; end++) {
        double end_m = end * r->length_m;
        if (bank_on(r, end_m) >= r->width_m / 2 + ROAD_MARGIN_M)
            height_m *= tw_min(fabs(along_m - end_m) / tw_min(RAMP_M, r->length_m), 1);
    }
    return height_m;
}

void tw_visit_span(tw_visit *visit, tw_thing span, const tw_quad *quad, tw_vec deck_m,
                   tw_color color)
{
    const tw_scenery *scenery = visit->scenery;
    if (!tw_visit_wants(visit, TW_THING_BRIDGE) || !tw_visit_meets(visit, quad, 0))
        return;
    span.kind = TW_THING_BRIDGE;
    span.extent_m = TW_LARGEST_EXTENT_M;
    span.base_m = tw_base_at(scenery, tw_quad_at(quad, 0.5, 0.5));
    span.height_m = (float)(deck_m.x - span.base_m);
    span.top_height_m = (float)(deck_m.y - span.base_m);
    tw_vec start = tw_quad_at(quad, 0, 0.5);
    double pier_m = deck_m.x - tw_base_at(scenery, start);
    if (span.variety % 2 == 0 && span.arch_m[0] == 0 && pier_m > SHORTEST_PIER_M) {
        double half_m = tw_quad_size(quad).y / 2;
        double bank_m = tw_true_nearest(scenery->area, start, PIER_CLEARANCE_M + half_m + 1).bank_m;
        span.pier_m = bank_m > half_m || bank_m < -PIER_CLEARANCE_M ? (float)pier_m : 0;
    }
    tw_visit_emit(visit, span, quad, color);
}

/* The deck's heights count from a straight line between the ground at its two ends. */
static void bridge(const road *r, double from_m, double to_m)
{
    const tw_scenery *scenery = r->visit->scenery;
    double first_m = tw_base_at(scenery, point_on(r, from_m));
    double last_m = tw_base_at(scenery, point_on(r, to_m));
    if (isnan(first_m + last_m) || !is_passable(r, from_m, to_m))
        return;
    int spans = (int)ceil((to_m - from_m) / TW_SPAN_M);
    for (int i = 0; i < spans; i++) {
        double start_m = tw_mix(from_m, to_m, (double)i / spans);
        double end_m = tw_mix(from_m, to_m, (i + 1.0) / spans);
        tw_quad quad = stretch_of(r, start_m, end_m);
        tw_vec deck_m = {tw_mix(first_m, last_m, (double)i / spans) + deck_height_m(r, start_m),
                         tw_mix(first_m, last_m, (i + 1.0) / spans) + deck_height_m(r, end_m)};
        tw_visit_span(r->visit, (tw_thing){.variety = (uint32_t)i}, &quad, deck_m, r->style.color);
    }
}

static bool crosses_squarely(const road *r, double enter_m, double leave_m)
{
    tw_nearest water =
        tw_true_nearest(r->visit->scenery->area, point_on(r, (enter_m + leave_m) / 2), INFINITY);
    if (enter_m <= 0 || leave_m >= r->length_m || water.bank_m >= 0 || water.kind != TW_RIVER ||
        !water.segment)
        return false;
    /* Half way across a straight channel, its banks are half of its width away. */
    double width_m = -2 * water.bank_m;
    return leave_m - enter_m < LONGEST_CROSSING_WIDTHS * (width_m + 2 * r->width_m);
}

/* Moves from a bank to the foot of its ramp, but not past `limit_m`. */
static double ramp_foot(const road *r, double bank_m, double limit_m)
{
    double step_m = limit_m > bank_m ? 4 : -4;
    for (int i = 0; i < RAMP_M && fabs(limit_m - bank_m) > fabs(step_m); i++) {
        if (!(bank_on(r, bank_m) < RAMP_M))
            return bank_m;
        bank_m += step_m;
    }
    return fabs(limit_m - bank_m) > fabs(step_m) ? bank_m : limit_m;
}

void tw_visit_road(tw_visit *visit, tw_vec from, tw_vec to, tw_road_style style)
{
    double width_m = style.width_m;
    if (width_m <= visit->least_m * TW_FAINTEST_ROAD ||
        !(tw_visit_wants(visit, TW_THING_ROAD) || tw_visit_wants(visit, TW_THING_BRIDGE)) ||
        !tw_box_meets_segment(tw_box_grow(visit->box, width_m), from, to))
        return;
    road r = {visit, from, tw_unit(tw_sub(to, from)), tw_distance(from, to), width_m, style};
    double enter_m[MAX_CROSSINGS + 1];
    double leave_m[MAX_CROSSINGS + 1];
    size_t count =
        tw_crossings_along(visit->scenery->area, from, r.direction, r.length_m,
                           width_m / 2 + ROAD_MARGIN_M, enter_m, leave_m, MAX_CROSSINGS + 1);
    /* A road with more crossings than fit ends at the first of the rest. */
    if (count > MAX_CROSSINGS)
        count = MAX_CROSSINGS;
    else
        enter_m[count] = r.length_m;
    double resume_m = 0;
    for (size_t i = 0; i < count; i++) {
        bool bridged = style.has_bridges && crosses_squarely(&r, enter_m[i], leave_m[i]);
        double break_m = bridged ? ramp_foot(&r, enter_m[i], resume_m) : enter_m[i];
        pave(&r, resume_m, break_m);
        resume_m = bridged ? ramp_foot(&r, leave_m[i], enter_m[i + 1]) : leave_m[i];
        if (bridged)
            bridge(&r, break_m, resume_m);
    }
    pave(&r, resume_m, enter_m[count]);
}
