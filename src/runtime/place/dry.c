/* The shape's box is halved again and again, until each piece is clear of the shape or of the
 * water, or a wet point of the shape turns up. */
#include "runtime/place/dry.h"

#include "runtime/geo/polyline.h"
#include "runtime/place/slope.h"

/* A box of this radius, in texels, that is still in doubt counts as wet. */
static const double FINEST_RADIUS = 1.0 / 512;

static tw_vec corner_of(const tw_shape *shape, size_t i)
{
    assert(i < shape->count);
    return (tw_vec){shape->outline[2 * i], shape->outline[2 * i + 1]};
}

double tw_shape_distance(const tw_shape *shape, tw_vec p)
{
    tw_vec local = tw_turn(tw_sub(p, shape->at), (tw_vec){shape->turn.x, -shape->turn.y});
    double squared = INFINITY;
    int winding = 0;
    tw_vec a = corner_of(shape, shape->count - 1);
    for (size_t i = 0; i < shape->count; i++) {
        tw_vec b = corner_of(shape, i);
        tw_vec offset = tw_from_segment(a, b, local);
        squared = tw_min(squared, tw_dot(offset, offset));
        int rises = (b.y > local.y) - (a.y > local.y);
        winding += rises * tw_cross(tw_sub(b, a), tw_sub(local, a)) > 0 ? rises : 0;
        a = b;
    }
    return (winding ? -sqrt(squared) : sqrt(squared)) - shape->radius_m;
}

typedef struct {
    const tw_area *area;
    const tw_shape *shape;
    double margin_m;
    double finest_m; /* a box of this radius is halved no further */
    bool doubt_is_wet;
} probe;

static double least_bank_m(const probe *p, tw_box box)
{
    return tw_area_bank_range(p->area, box).least_m;
}

/* The wetter half goes first, so that plain water is found before a close shave is looked into. */
static bool finds_water(const probe *p, tw_box box, double least_m)
{
    if (least_m >= p->margin_m)
        return false;
    tw_vec middle = tw_box_middle(box);
    double radius_m = tw_distance(middle, box.max);
    double gap_m = tw_shape_distance(p->shape, middle);
    if (gap_m > radius_m)
        return false;
    if (gap_m <= 0 && tw_bank_at(p->area, middle.x, middle.y) < p->margin_m)
        return true;
    if (radius_m <= p->finest_m)
        return p->doubt_is_wet;
    tw_box halves[2];
    tw_box_halve(box, halves);
    double leasts_m[] = {least_bank_m(p, halves[0]), least_bank_m(p, halves[1])};
    int wetter = leasts_m[1] < leasts_m[0];
    return finds_water(p, halves[wetter], leasts_m[wetter]) ||
           finds_water(p, halves[!wetter], leasts_m[!wetter]);
}

tw_vec tw_shape_corner(const tw_shape *shape, size_t index)
{
    return tw_add(shape->at, tw_turn(corner_of(shape, index), shape->turn));
}

tw_box tw_shape_box(const tw_shape *shape)
{
    tw_box box = TW_EMPTY_BOX;
    for (size_t i = 0; i < shape->count; i++) {
        tw_vec corner = tw_shape_corner(shape, i);
        if (!tw_is_position(corner))
            return TW_EMPTY_BOX;
        box = tw_box_add(box, corner);
    }
    return tw_box_grow(box, shape->radius_m);
}

bool tw_shape_is_dry(const tw_area *area, const tw_shape *shape, double margin_m)
{
    tw_box whole = tw_grid_box(&area->header.grid);
    tw_box box = tw_shape_box(shape);
    probe p = {area, shape, margin_m, FINEST_RADIUS * area->header.grid.texel_m, true};
    return tw_box_holds_box(whole, box) && !finds_water(&p, box, least_bank_m(&p, box));
}

bool tw_shape_is_plainly_wet(const tw_area *area, const tw_shape *shape, double margin_m,
                             double finest_m)
{
    tw_box box = tw_box_overlap(tw_shape_box(shape), tw_grid_box(&area->header.grid));
    probe p = {area, shape, margin_m, finest_m, false};
    return !tw_box_is_empty(box) && finds_water(&p, box, least_bank_m(&p, box));
}

bool tw_plan_read(const tw_area *area, const tw_footprint *footprint, tw_plan *plan)
{
    tw_footprint f = {.size = sizeof f};
    tw_copy_sized(&f, footprint);
    double x = f.length_m / 2;
    double y = f.width_m / 2;
    *plan = (tw_plan){.shape = {.outline = f.outline_count ? f.outline : plan->rectangle,
                                .count = f.outline_count ? f.outline_count : 4,
                                .at = {f.x_m, f.y_m},
                                .turn = {cos(f.angle_rad), sin(f.angle_rad)},
                                .radius_m = f.radius_m},
                      .margin_m = f.margin_m,
                      .rectangle = {-x, -y, x, -y, x, y, -x, y}};
    /* A size of 0 would read as a point at the centre, and might be called dry. */
    return footprint->size > 0 && plan->shape.outline && f.radius_m >= 0 && !isnan(f.margin_m) &&
           tw_slope_limit_read(area, f.ground, f.max_slope, &plan->slope);
}

bool tw_plan_fits(const tw_area *area, const tw_plan *plan, tw_vec at)
{
    tw_shape shape = plan->shape;
    shape.at = at;
    return tw_shape_is_dry(area, &shape, plan->margin_m) &&
           !tw_shape_is_steep(&plan->slope, &shape);
}

bool tw_is_dry(const tw_area *area, const tw_footprint *footprint)
{
    tw_plan plan;
    return tw_plan_read(area, footprint, &plan) && tw_plan_fits(area, &plan, plan.shape.at);
}
