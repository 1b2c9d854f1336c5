/* What the lie of the land allows: farms on gentle ground, woods on the slopes, and nothing on a
 * cliff or high up. Where the scenery has no ground, all of it is level and low. */
#include "runtime/scenery/scenery.h"
#include "runtime/terrain/ground.h"

/* As shares of the snow line's height. In the Alps, woods thin out from 1750 m to 2150 m. */
static const double THINNING_SHARE = 0.64, TREE_LINE_SHARE = 0.78;

/* 39 and 50 degrees: soil begins to slide, and the rock is bare. */
static const double SCREE_SLOPE = 0.8, CLIFF_SLOPE = 1.2;

static const double WOODED_SHARE_OF_SLOPES = 0.9;

/* A tree's ground is judged across its roots. */
static const double ROOTS_M = 2;

static const tw_color PASTURE = TW_RGB(0x76804E);

enum {
    MAX_LIE_CELLS = 8
};

double tw_base_at(const tw_scenery *scenery, tw_vec at)
{
    at = tw_box_nearest(scenery->box, at);
    return scenery->ground ? tw_height_at(scenery->ground, at.x, at.y) : 0;
}

static double uncarved_at(const tw_scenery *scenery, tw_vec at)
{
    at = tw_box_nearest(scenery->box, at);
    return tw_uncarved_height_at(scenery->area, at.x, at.y);
}

/* 1 in the lowlands, falling to 0 at the tree line. Also 0 where there is no data. */
static double mildness(const tw_scenery *scenery, double height_m)
{
    double sea_m = scenery->area->network.sea_level_m;
    double share = (height_m - sea_m) / tw_max(scenery->snow_line_m - sea_m, 1);
    return isnan(share) ? 0 : tw_smoothstep(TREE_LINE_SHARE, THINNING_SHARE, share);
}

static double tree_odds(const tw_scenery *scenery, double height_m, double slope)
{
    return isnan(slope)
               ? 0
               : mildness(scenery, height_m) * tw_smoothstep(CLIFF_SLOPE, SCREE_SLOPE, slope);
}

bool tw_tree_can_grow(const tw_scenery *scenery, tw_vec at, uint32_t seed)
{
    if (!scenery->ground)
        return true;
    double height_m = tw_base_at(scenery, at);
    double east_m = tw_base_at(scenery, (tw_vec){at.x + ROOTS_M, at.y}) - height_m;
    double north_m = tw_base_at(scenery, (tw_vec){at.x, at.y + ROOTS_M}) - height_m;
    double slope = tw_length((tw_vec){east_m, north_m}) / ROOTS_M;
    return tw_random(seed, 50) < tree_odds(scenery, height_m, slope);
}

/* Of the plane that rises so much along each of two vectors. */
static double slope_of(tw_vec u, double rise_u_m, tw_vec v, double rise_v_m)
{
    return tw_length(tw_sub(tw_scale(v, rise_u_m), tw_scale(u, rise_v_m))) / fabs(tw_cross(u, v));
}

typedef struct {
    tw_vec at;
    double height_m;
} peg;

/* From one diagonal and the other. */
static double cell_slope(const peg *below, const peg *above)
{
    return slope_of(tw_sub(above[1].at, below[0].at), above[1].height_m - below[0].height_m,
                    tw_sub(above[0].at, below[1].at), above[0].height_m - below[1].height_m);
}

tw_lie tw_lie_of(const tw_scenery *scenery, const tw_quad *quad, double spacing_m, bool carved)
{
    if (!scenery->ground)
        return (tw_lie){.habitable = true};
    tw_vec size = tw_quad_size(quad);
    int columns = (int)tw_clamp(ceil(size.x / spacing_m), 1, MAX_LIE_CELLS);
    int rows = (int)tw_clamp(ceil(size.y / spacing_m), 1, MAX_LIE_CELLS);
    tw_lie lie = {INFINITY, -INFINITY, true};
    peg pegs[2][MAX_LIE_CELLS + 1];
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            peg *p = &pegs[row % 2][column];
            p->at = tw_quad_at(quad, (double)column / columns, (double)row / rows);
            p->height_m = (carved ? tw_base_at : uncarved_at)(scenery, p->at);
            lie.lowest_m = tw_min(lie.lowest_m, p->height_m);
            lie.highest_m = tw_max(lie.highest_m, p->height_m);
            if (mildness(scenery, p->height_m) == 0 ||
                (row && column &&
                 cell_slope(&pegs[(row - 1) % 2][column - 1], p - 1) > scenery->max_slope))
                return (tw_lie){.habitable = false};
        }
    }
    return lie;
}

tw_land_cover tw_land_cover_on_terrain(const tw_scenery *scenery, tw_vec at, double span_m,
                                       tw_land_cover land)
{
    assert(scenery->ground && span_m > 0);
    tw_vec east = {span_m / 2, 0};
    tw_vec north = {0, span_m / 2};
    tw_vec rise = {uncarved_at(scenery, tw_add(at, east)) - uncarved_at(scenery, tw_sub(at, east)),
                   uncarved_at(scenery, tw_add(at, north)) -
                       uncarved_at(scenery, tw_sub(at, north))};
    double slope = tw_length(rise) / span_m;
    double height_m = uncarved_at(scenery, at);
    double limit = tw_min(scenery->max_slope, CLIFF_SLOPE);
    double unfarmed = isnan(slope) ? 0 : tw_smoothstep(0.5 * limit, limit, slope);
    land.forest = tw_mix(land.forest, tw_max(land.forest, WOODED_SHARE_OF_SLOPES), unfarmed) *
                  tree_odds(scenery, height_m, slope);
    land.open_color = tw_color_mix(land.open_color, PASTURE,
                                   tw_max(0.5 * unfarmed, 1 - mildness(scenery, height_m)));
    return land;
}
