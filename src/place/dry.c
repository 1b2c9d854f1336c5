/* A quadtree over the grid. The distance at a square's middle bounds it over the whole square, so a
 * square is passed, or failed, or split. */
#include "place/dry.h"

/* A square this small, in texels, that is still in doubt counts as wet. */
static const double FINEST_SIDE = 1.0 / 512;

typedef struct {
    const tw_area *area;
    const tw_shape *shape;
    double margin_m;
} proof;

static tw_vec corner_of(const tw_shape *shape, size_t i)
{
    return (tw_vec){shape->outline[2 * i], shape->outline[2 * i + 1]};
}

/* The shape's nearest point to p, which is p itself if that is inside. */
static tw_vec nearest_in_shape(const tw_shape *shape, tw_vec p)
{
    tw_vec local = tw_turn(tw_sub(p, shape->at), (tw_vec){shape->turn.x, -shape->turn.y});
    tw_vec gap = {INFINITY, INFINITY};
    int winding = 0;
    tw_vec a = corner_of(shape, shape->count - 1);
    for (size_t i = 0; i < shape->count; i++) {
        tw_vec b = corner_of(shape, i);
        tw_vec offset = tw_sub(tw_lerp(a, b, tw_nearest_along(a, b, local)), local);
        gap = tw_dot(offset, offset) < tw_dot(gap, gap) ? offset : gap;
        int rises = (b.y > local.y) - (a.y > local.y);
        winding += rises * tw_cross(tw_sub(b, a), tw_sub(local, a)) > 0 ? rises : 0;
        a = b;
    }
    double length_m = tw_length(gap);
    if (winding != 0 || length_m <= shape->radius_m)
        return p;
    return tw_add(p, tw_turn(tw_scale(gap, 1 - shape->radius_m / length_m), shape->turn));
}

/* `corner` and `side` are in grid coordinates, and aligned to a power of two. So a square of a tile
 * or less lies within one tile, where the distance has no steps. */
static bool square_is_dry(const proof *p, tw_vec corner, double side)
{
    const tw_grid *grid = &p->area->header.grid;
    tw_vec middle = tw_grid_to_metres(grid, (tw_vec){corner.x + side / 2, corner.y + side / 2});
    double radius_m = side * grid->texel_m * M_SQRT1_2;
    tw_vec nearest = nearest_in_shape(p->shape, middle);
    if (tw_distance(nearest, middle) > radius_m)
        return true;
    double bank_m = tw_bank_at(p->area, middle.x, middle.y);
    double least_m =
        side <= 1 ? bank_m - TW_FIELD_SLOPE * radius_m : tw_least_bank_m(p->area, bank_m, radius_m);
    if (least_m >= p->margin_m)
        return true;
    if (side <= FINEST_SIDE || !(tw_bank_at(p->area, nearest.x, nearest.y) >= p->margin_m))
        return false;
    for (int k = 0; k < 4; k++) {
        tw_vec quarter = {corner.x + (k & 1 ? side / 2 : 0), corner.y + (k & 2 ? side / 2 : 0)};
        if (!square_is_dry(p, quarter, side / 2))
            return false;
    }
    return true;
}

/* Not finite if any part of the shape isn't. */
static tw_box box_of(const tw_shape *shape)
{
    tw_box box = TW_EMPTY_BOX;
    for (size_t i = 0; i < shape->count; i++) {
        tw_vec corner = tw_add(shape->at, tw_turn(corner_of(shape, i), shape->turn));
        if (!tw_is_position(corner))
            return TW_EMPTY_BOX;
        box = tw_box_add(box, corner);
    }
    return tw_box_grow(box, shape->radius_m);
}

bool tw_shape_is_dry(const tw_area *area, const tw_shape *shape, double margin_m)
{
    const tw_grid *grid = &area->header.grid;
    tw_box box = box_of(shape);
    if (!tw_box_holds(tw_grid_box(grid), box.min) || !tw_box_holds(tw_grid_box(grid), box.max))
        return false;
    tw_vec middle = tw_lerp(box.min, box.max, 0.5);
    double bank_m = tw_bank_at(area, middle.x, middle.y);
    if (tw_least_bank_m(area, bank_m, tw_distance(middle, box.max)) >= margin_m)
        return true;
    tw_vec first = tw_grid_from_metres(grid, (tw_vec){box.min.x, box.max.y});
    double span = tw_max(box.max.x - box.min.x, box.max.y - box.min.y) / grid->texel_m;
    double side = ldexp(1, ilogb(tw_max(span, FINEST_SIDE)) + 1);
    proof p = {area, shape, margin_m};
    for (int k = 0; k < 4; k++) {
        tw_vec corner = {floor(first.x / side) + (k & 1), floor(first.y / side) + (k >> 1)};
        if (!square_is_dry(&p, tw_scale(corner, side), side))
            return false;
    }
    return true;
}

bool tw_is_dry(const tw_area *area, const tw_footprint *footprint)
{
    tw_footprint f = {.size = sizeof f};
    tw_copy_sized(&f, footprint);
    double x = f.length_m / 2;
    double y = f.width_m / 2;
    const double rectangle[] = {-x, -y, x, -y, x, y, -x, y};
    bool is_polygon = f.outline && f.outline_count > 0;
    tw_shape shape = {.outline = is_polygon ? f.outline : rectangle,
                      .count = is_polygon ? f.outline_count : 4,
                      .at = {f.x_m, f.y_m},
                      .turn = {cos(f.angle_rad), sin(f.angle_rad)},
                      .radius_m = f.radius_m};
    return f.radius_m >= 0 && tw_shape_is_dry(area, &shape, f.margin_m);
}
