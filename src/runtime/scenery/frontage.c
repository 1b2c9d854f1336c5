/* Lots along a given street. Each piece of street builds only on land that is nearer to it than to
 * any other, so no two houses overlap, and none needs to know of another. */
#include "runtime/geo/polyline.h"
#include "runtime/scenery/given.h"

static const double PAVEMENT_M = 1.5, LEAST_LOT_M = 7;

/* Streets that lie along each other this closely are the same one, given twice. */
static const double SAME_LINE_M = 0.05;

/* The baker's pieces have at most 30 lots a side. */
static const double MOST_COLUMNS = 256;

/* One side of a piece of street, in axes where it runs along x from 0, and its lots have y > 0. */
typedef struct {
    const tw_scenery *scenery;
    uint32_t road;
    tw_vec origin, turn;
} roadside;

static tw_vec to_side(const roadside *r, tw_vec at)
{
    return tw_turn(tw_sub(at, r->origin), (tw_vec){r->turn.x, -r->turn.y});
}

/* How far back the strip between two values of x is nearer to the street than to a-b. That is the
 * radius of the largest circle that stands on the street there, and stays clear of a-b. */
static double depth_before(tw_vec strip, tw_vec a, tw_vec b)
{
    double crossing_x = tw_segment_x_at(a, b, SAME_LINE_M / 2);
    if (crossing_x >= strip.x && crossing_x <= strip.y)
        return 0;
    double depth_m = INFINITY;
    double length_m = tw_distance(a, b);
    tw_vec along = tw_unit(tw_sub(b, a));
    for (int i = 0; i < 2; i++) {
        tw_vec end = i ? b : a;
        double aside_m = end.x - tw_clamp(end.x, strip.x, strip.y);
        if (end.y > SAME_LINE_M / 2)
            depth_m = tw_min(depth_m, (aside_m * aside_m + end.y * end.y) / (2 * end.y));
        /* Or a circle at one edge of the strip touches it between its ends. */
        tw_vec foot = tw_sub((tw_vec){i ? strip.y : strip.x, 0}, a);
        double gap_m = tw_cross(along, foot);
        double radius_m = fabs(gap_m) / (1 - (gap_m < 0 ? -along.x : along.x));
        double touch_m = tw_dot(along, foot) + radius_m * along.y;
        if (touch_m > 0 && touch_m < length_m && tw_max(a.y, b.y) > SAME_LINE_M / 2)
            depth_m = tw_min(depth_m, radius_m);
    }
    return depth_m;
}

static double depth_of_strip(const roadside *r, tw_vec strip)
{
    const tw_road *roads = r->scenery->map_features.roads.items;
    tw_box kerb = tw_segment_box(tw_add(r->origin, tw_scale(r->turn, strip.x)),
                                 tw_add(r->origin, tw_scale(r->turn, strip.y)));
    double depth_m = TW_FRONTAGE_M;
    tw_box_search search;
    tw_box_search_begin(&search, &r->scenery->road_tree, kerb, 2 * depth_m);
    for (uint32_t i; depth_m > LEAST_LOT_M && tw_box_search_next(&search, &i);) {
        if (i == r->road || !tw_road_has_frontage(&roads[i]))
            continue;
        tw_vec a = to_side(r, roads[i].from);
        tw_vec b = to_side(r, roads[i].to);
        if (tw_max(a.y, b.y) < -SAME_LINE_M)
            continue;
        if (tw_max(fabs(a.y), fabs(b.y)) > SAME_LINE_M)
            depth_m = tw_min(depth_m, depth_before(strip, a, b));
        else if (i < r->road && tw_min(a.x, b.x) < strip.y && tw_max(a.x, b.x) > strip.x)
            return 0;
        search.reach = 2 * depth_m;
    }
    return depth_m;
}

/* With a `town` that is as tw_roadside_town has it. */
static tw_land_cover roadside_cover(const tw_scenery *scenery, tw_vec at)
{
    tw_land_cover land =
        tw_land_cover_in_use(tw_broad_cover_at(scenery, at), tw_mapped_use_at(scenery, at));
    land.town = tw_roadside_town(scenery, at, &land);
    return land;
}

static void visit_side(tw_visit *visit, const roadside *r, uint32_t seed)
{
    const tw_road *road = &r->scenery->map_features.roads.items[r->road];
    double length_m = tw_distance(road->from, road->to);
    double front_m = road->width_m / 2 + PAVEMENT_M;
    tw_quad all =
        tw_quad_turned(r->origin, r->turn, (tw_box){{0, front_m}, {length_m, TW_FRONTAGE_M}});
    if (!tw_visit_meets(visit, &all, 0))
        return;
    tw_land_cover land = roadside_cover(r->scenery, tw_quad_at(&all, 0.5, 0.15));
    tw_block_style style = tw_block_style_of(&land, seed);
    if (!tw_block_style_shows(&style, visit))
        return;
    int columns = (int)tw_clamp(round(length_m / style.lot_m), 1, MOST_COLUMNS);
    for (int column = 0; column < columns; column++) {
        /* A hair short of its ends, where the next piece of street begins. */
        tw_vec strip = {length_m * column / columns + SAME_LINE_M,
                        length_m * (column + 1) / columns - SAME_LINE_M};
        tw_quad deepest = tw_quad_turned(r->origin, r->turn,
                                         (tw_box){{strip.x, front_m}, {strip.y, TW_FRONTAGE_M}});
        if (!tw_visit_meets(visit, &deepest, 0) ||
            roadside_cover(r->scenery, tw_quad_at(&deepest, 0.5, 0.1)).town == 0)
            continue;
        double room_m = depth_of_strip(r, strip) - front_m;
        int rows = room_m < LEAST_LOT_M ? 0 : (int)tw_max(round(room_m / style.lot_m), 1);
        for (int row = 0; row < rows; row++) {
            tw_quad lot = tw_quad_turned(r->origin, r->turn,
                                         (tw_box){{strip.x, front_m + room_m * row / rows},
                                                  {strip.y, front_m + room_m * (row + 1) / rows}});
            uint32_t own = tw_hash_cell(seed, column, row);
            if (!tw_visit_meets(visit, &lot, 0))
                continue;
            land = roadside_cover(r->scenery, tw_quad_at(&lot, 0.5, 0.5));
            /* A village is one house deep. */
            if (land.town > (row == 0 ? 0.03 + 0.12 * tw_random(own, 22) : TW_VILLAGE_TOWN))
                tw_visit_lot(visit, &lot, &style, own);
        }
    }
}

void tw_visit_frontage(tw_visit *visit, uint32_t index)
{
    const tw_road *road = &visit->scenery->map_features.roads.items[index];
    if (tw_distance(road->from, road->to) < LEAST_LOT_M ||
        !tw_box_meets_segment(tw_box_grow(visit->box, TW_FRONTAGE_M), road->from, road->to))
        return;
    uint32_t seed = tw_seed_of_place(visit->scenery, tw_lerp(road->from, road->to, 0.5));
    tw_vec ahead = tw_unit(tw_sub(road->to, road->from));
    visit_side(visit, &(roadside){visit->scenery, index, road->from, ahead}, tw_hash(seed, 0));
    visit_side(visit, &(roadside){visit->scenery, index, road->to, tw_scale(ahead, -1)},
               tw_hash(seed, 1));
}
