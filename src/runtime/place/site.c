/* The nearest dry site, by branch and bound over boxes of moves. */
#include "runtime/place/slope.h"

/* It must stay well above what tw_shape_is_dry leaves in doubt. */
static const double LEAST_TOLERANCE_M = 0.01;

/* How far the search looks at first. */
static const double FIRST_REACH_M = 32;

/* Slope has no bound short of looking at every square, so larger boxes of moves aren't tried. */
static const double STEEP_BOX_M = 32 * TW_SLOPE_SQUARE_M;

typedef struct {
    const tw_area *area;
    const tw_plan *plan;
    tw_box extent; /* of the shape, before it moves */
    double tolerance_m;
    double best_m; /* the length of the best move; until one is found, the limit */
    tw_vec best;
    bool found;
} search;

static double least_length_m(tw_box moves)
{
    return tw_length(tw_box_nearest(moves, (tw_vec){0, 0}));
}

static tw_shape moved(const search *s, tw_vec move)
{
    tw_shape shape = s->plan->shape;
    shape.at = tw_add(shape.at, move);
    return shape;
}

/* The core is what the shape covers after any of the moves. */
static bool is_always_unfit(const search *s, tw_box moves)
{
    tw_shape shape = moved(s, tw_box_middle(moves));
    double play_m = tw_distance(moves.min, moves.max) / 2;
    tw_shape core = shape;
    core.radius_m -= play_m;
    return tw_shape_stays_wet(s->area, &shape, s->plan->margin_m, play_m) ||
           tw_shape_is_steep(&s->plan->slope, &core);
}

/* This rules out a hillside, however small the shape is. */
static bool corner_is_always_steep(const search *s, tw_box moves)
{
    return tw_distance(moves.min, moves.max) <= STEEP_BOX_M &&
           tw_box_is_all_steep(&s->plan->slope,
                               tw_box_move(moves, tw_shape_corner(&s->plan->shape, 0)));
}

static void try_move(search *s, tw_vec move)
{
    if (tw_length(move) > s->best_m || !tw_plan_fits(s->area, s->plan, moved(s, move).at))
        return;
    s->best = move;
    s->best_m = tw_length(move);
    s->found = true;
}

/* Half of the tolerance goes on the size of the last boxes, and half on gains too small to seek. */
static void try_moves(search *s, tw_box moves)
{
    double worthwhile_m = s->found ? s->best_m - s->tolerance_m / 2 : s->best_m;
    if (least_length_m(moves) > worthwhile_m || is_always_unfit(s, moves) ||
        corner_is_always_steep(s, moves))
        return;
    if (tw_distance(moves.min, moves.max) <= s->tolerance_m) {
        try_move(s, tw_box_middle(moves));
        return;
    }
    tw_box halves[2];
    tw_box_halve(moves, halves);
    int nearer = least_length_m(halves[1]) < least_length_m(halves[0]);
    try_moves(s, halves[nearer]);
    try_moves(s, halves[!nearer]);
}

/* The reach doubles, so that the time depends on where the site is, and not on the limit. */
static void widen(search *s, double limit_m)
{
    tw_box whole = tw_grid_box(&s->area->header.grid);
    tw_box allowed = {tw_sub(whole.min, s->extent.min), tw_sub(whole.max, s->extent.max)};
    if (tw_box_is_empty(allowed))
        return;
    double nearest_m = least_length_m(allowed);
    limit_m = tw_min(limit_m, nearest_m + tw_distance(whole.min, whole.max));
    double beyond_m = FIRST_REACH_M;
    while (!s->found && s->best_m < limit_m) {
        s->best_m = tw_min(nearest_m + beyond_m, limit_m);
        tw_box moves = tw_box_overlap(allowed, tw_box_grow((tw_box){{0, 0}, {0, 0}}, s->best_m));
        if (!tw_box_is_empty(moves))
            try_moves(s, moves);
        beyond_m *= 2;
    }
}

bool tw_nearest_dry_site(const tw_area *area, const tw_footprint *footprint, double limit_m,
                         double tolerance_m, double *x_m, double *y_m)
{
    tw_plan plan;
    if (!tw_plan_read(area, footprint, &plan) || !(limit_m >= 0))
        return false;
    search s = {.area = area,
                .plan = &plan,
                .extent = tw_shape_box(&plan.shape),
                .tolerance_m = tw_max(tolerance_m, LEAST_TOLERANCE_M)};
    if (tw_box_is_empty(s.extent))
        return false;
    /* From very far off, a double can't tell apart two moves that are closer than this. */
    s.tolerance_m = tw_max(s.tolerance_m, tw_length(s.extent.min) * 0x1p-48);
    try_move(&s, (tw_vec){0, 0});
    widen(&s, limit_m);
    if (s.found) {
        *x_m = plan.shape.at.x + s.best.x;
        *y_m = plan.shape.at.y + s.best.y;
    }
    return s.found;
}
