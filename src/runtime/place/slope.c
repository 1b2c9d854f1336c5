#include "runtime/place/slope.h"

#include "runtime/terrain/ground.h"

static const double SQUARE_M = TW_SLOPE_SQUARE_M;

/* A square on the area's edge may have corners just beyond it. */
static double corner_m(const tw_ground *ground, int64_t column, int64_t row)
{
    return tw_ground_probe(ground, tw_scale((tw_vec){(double)column, (double)row}, SQUARE_M))
        .ground_m;
}

static double slope_of_square(const tw_ground *ground, int64_t column, int64_t row)
{
    tw_vec diagonals_m = {corner_m(ground, column + 1, row + 1) - corner_m(ground, column, row),
                          corner_m(ground, column, row + 1) - corner_m(ground, column + 1, row)};
    return tw_length(diagonals_m) / (M_SQRT2 * SQUARE_M);
}

static int64_t square_at(double metres)
{
    return (int64_t)floor(metres / SQUARE_M);
}

static tw_box extent_of(const tw_ground *ground)
{
    return tw_grid_box(&ground->area->header.grid);
}

double tw_slope_at(const tw_ground *ground, double x_m, double y_m)
{
    return tw_box_holds(extent_of(ground), (tw_vec){x_m, y_m})
               ? slope_of_square(ground, square_at(x_m), square_at(y_m))
               : NAN;
}

bool tw_slope_limit_read(const tw_area *area, const tw_ground *ground, double max_slope,
                         tw_slope_limit *limit)
{
    *limit = (tw_slope_limit){max_slope > 0 ? ground : NULL, max_slope};
    return ground ? ground->area == area && max_slope >= 0 : max_slope == 0;
}

static bool is_steep(const tw_slope_limit *limit, int64_t column, int64_t row)
{
    return !(slope_of_square(limit->ground, column, row) <= limit->max_slope);
}

bool tw_shape_is_steep(const tw_slope_limit *limit, const tw_shape *shape)
{
    if (!limit->ground)
        return false;
    tw_shape reach = *shape;
    reach.radius_m += SQUARE_M * M_SQRT1_2;
    tw_box box = tw_box_overlap(tw_shape_box(&reach), extent_of(limit->ground));
    if (tw_box_is_empty(box))
        return false;
    for (int64_t row = square_at(box.min.y); row <= square_at(box.max.y); row++) {
        for (int64_t column = square_at(box.min.x); column <= square_at(box.max.x); column++) {
            tw_vec middle = tw_scale((tw_vec){(double)column + 0.5, (double)row + 0.5}, SQUARE_M);
            if (tw_shape_distance(&reach, middle) <= 0 && is_steep(limit, column, row))
                return true;
        }
    }
    return false;
}

bool tw_box_is_all_steep(const tw_slope_limit *limit, tw_box box)
{
    if (!limit->ground)
        return false;
    for (int64_t row = square_at(box.min.y); row <= square_at(box.max.y); row++)
        for (int64_t column = square_at(box.min.x); column <= square_at(box.max.x); column++)
            if (!is_steep(limit, column, row))
                return false;
    return true;
}
