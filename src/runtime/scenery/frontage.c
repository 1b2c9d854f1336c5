/* Lots along a given street. The land is shared out so that no two overlap, and yet none needs to
 * know of another:
 *
 * - The front row lines the street. At a corner, the greater street has it.
 * - Back lots lie behind that, on land that is nearer to this piece of street than to any other.
 * - End lots lie round a dead end or the outside of a bend, on land that is nearest to that point.
 */
#include "runtime/geo/polyline.h"
#include "runtime/scenery/given.h"

static const double PAVEMENT_M = 1.5, LEAST_LOT_M = 7;

/* From the middle of any street to the back of its front row. */
static const double FRONT_ROW_M = 25, WIDEST_FRONT_M = 27;

/* Streets that lie along each other this closely are the same one, given twice. */
static const double SAME_LINE_M = 0.05;

/* The sines of the angles at which streets are no longer parallel, and a bend has room outside. */
static const double PARALLEL = 0.1, SHARP_BEND = 0.4;

/* The baker's pieces have at most 40 lots a side. */
static const double MOST_COLUMNS = 256;

enum {
    MOST_CLAIMS = 128 /* a street that has more by it has no room for houses */
};

/* One side of a piece of street, in axes where it runs along x from 0, and its lots have y > 0. */
typedef struct {
    tw_visit *visit;
    uint32_t road;
    tw_vec origin, turn;
    double length_m, front_m;
    uint32_t seed;
} roadside;

static tw_vec to_side(const roadside *r, tw_vec at)
{
    return tw_turn(tw_sub(at, r->origin), (tw_vec){r->turn.x, -r->turn.y});
}

static tw_vec from_side(const roadside *r, tw_vec at)
{
    return tw_add(r->origin, tw_turn(at, r->turn));
}

static bool is_visited(const roadside *r, tw_box box)
{
    tw_quad quad = tw_quad_turned(r->origin, r->turn, box);
    return tw_visit_meets(r->visit, &quad, 0);
}

/* With a `town` that is as tw_roadside_town has it. */
static tw_land_cover cover_at(const roadside *r, tw_vec place)
{
    const tw_scenery *scenery = r->visit->scenery;
    tw_vec at = from_side(r, place);
    tw_land_cover land =
        tw_land_cover_in_use(tw_broad_cover_at(scenery, at), tw_mapped_use_at(scenery, at));
    land.town = tw_roadside_town(scenery, at, &land);
    return land;
}

/* A village has only a front row. */
static void visit_lot(const roadside *r, tw_box lot, const tw_block_style *style, uint32_t seed)
{
    tw_quad quad = tw_quad_turned(r->origin, r->turn, lot);
    double least_town =
        lot.min.y == r->front_m ? TW_LEAST_TOWN + 0.12 * tw_random(seed, 22) : TW_VILLAGE_TOWN;
    if (tw_visit_meets(r->visit, &quad, 0) && tw_lot_shows(r->visit, &quad, style, seed) &&
        cover_at(r, tw_box_middle(lot)).town > least_town)
        tw_visit_lot(r->visit, &quad, style, seed);
}

/* The same street may be cut into pieces in any way, so one part is a hair short of the next. */
static tw_vec part_of(tw_vec range, int part, int count)
{
    return (tw_vec){tw_mix(range.x, range.y, (double)part / count) + SAME_LINE_M,
                    tw_mix(range.x, range.y, (part + 1.0) / count) - SAME_LINE_M};
}

static int lots_in(double length_m, double lot_m)
{
    return length_m < LEAST_LOT_M ? 0 : (int)tw_clamp(round(length_m / lot_m), 1, MOST_COLUMNS);
}

/* ---- The front row -------------------------------------------------------------------------- */

/* What other roads take of the land, in the side's axes. */
typedef struct {
    tw_quad quads[MOST_CLAIMS];
    size_t count;
} claims;

static bool outranks(const tw_road *a, const tw_road *b)
{
    if (a->width_m != b->width_m)
        return a->width_m > b->width_m;
    /* Each area of a world measures them a little differently. */
    double longer_m = tw_distance(a->from, a->to) - tw_distance(b->from, b->to);
    return fabs(longer_m) > 1 ? longer_m > 0 : a < b;
}

/* The lowest and highest y of the quad's part between two values of x; or, `across`, the reverse.
 */
static tw_vec extent_within(const tw_quad *quad, tw_vec range, bool across)
{
    tw_vec extent = {INFINITY, -INFINITY};
    for (int i = 0; i < 4; i++) {
        tw_vec a = quad->corners[i];
        tw_vec b = quad->corners[(i + 1) % 4];
        a = across ? (tw_vec){a.y, a.x} : a;
        b = across ? (tw_vec){b.y, b.x} : b;
        if (a.x == b.x || tw_max(a.x, b.x) < range.x || tw_min(a.x, b.x) > range.y)
            continue;
        for (int end = 0; end < 2; end++) {
            double x = tw_clamp(end ? b.x : a.x, range.x, range.y);
            double y = tw_mix(a.y, b.y, (x - a.x) / (b.x - a.x));
            extent = (tw_vec){tw_min(extent.x, y), tw_max(extent.y, y)};
        }
    }
    return extent;
}

static bool is_claimed(const tw_quad *claim, tw_box box)
{
    tw_vec extent = extent_within(claim, (tw_vec){box.min.x, box.max.x}, false);
    return extent.x < box.max.y && extent.y > box.min.y;
}

static bool add_claim(claims *c, tw_quad claim, tw_box land)
{
    if (!is_claimed(&claim, land))
        return true;
    if (c->count == MOST_CLAIMS)
        return false;
    c->quads[c->count++] = claim;
    return true;
}

/* Every road claims its paving. A street claims its front rows too, against the front row of a
 * lesser one and against any end lot; but not from across the street, as the other half of an
 * avenue is. */
static bool find_claims(const roadside *r, tw_box land, bool is_front, claims *c)
{
    const tw_road *roads = r->visit->scenery->map_features.roads.items;
    tw_quad quad = tw_quad_turned(r->origin, r->turn, land);
    tw_box_search search;
    tw_box_search_begin(&search, &r->visit->scenery->road_tree, tw_box_of(quad.corners, 4),
                        FRONT_ROW_M);
    c->count = 0;
    for (uint32_t i; tw_box_search_next(&search, &i);) {
        const tw_road *other = &roads[i];
        tw_vec a = to_side(r, other->from);
        tw_vec b = to_side(r, other->to);
        if (i == r->road || other->sort == TW_PATH || tw_equal(a, b) ||
            !tw_boxes_meet(tw_box_grow(tw_segment_box(a, b), tw_max(FRONT_ROW_M, other->width_m)),
                           land))
            continue;
        tw_vec along = tw_unit(tw_sub(b, a));
        double half_m = other->width_m / 2 + PAVEMENT_M;
        bool is_across =
            fabs(along.y) < PARALLEL && tw_max(a.y, b.y) + half_m < r->front_m - SAME_LINE_M;
        bool has_rows = tw_road_has_frontage(other) &&
                        (!is_front || (outranks(other, &roads[r->road]) && !is_across));
        tw_vec over = tw_scale(along, half_m + PAVEMENT_M);
        if ((has_rows && !add_claim(c, tw_quad_along(a, b, 2 * FRONT_ROW_M), land)) ||
            !add_claim(c, tw_quad_along(tw_sub(a, over), tw_add(b, over), 2 * half_m - SAME_LINE_M),
                       land))
            return false;
    }
    return true;
}

/* The next stretch of kerb, from `from_m` on, that has room for a house behind it. */
static tw_vec next_opening(const roadside *r, const claims *c, double from_m)
{
    tw_vec house = {r->front_m, r->front_m + LEAST_LOT_M};
    tw_vec opening = {from_m, r->length_m};
    for (size_t i = 0; i < c->count && opening.x < r->length_m;) {
        tw_vec shut = extent_within(&c->quads[i++], house, true);
        if (shut.x > opening.x) {
            opening.y = tw_min(opening.y, shut.x);
        } else if (shut.y > opening.x) {
            opening = (tw_vec){shut.y, r->length_m};
            i = 0;
        }
    }
    return opening;
}

static void visit_front_row(const roadside *r, tw_block_style style)
{
    tw_box land = {{0, r->front_m}, {r->length_m, FRONT_ROW_M}};
    claims c;
    style.lot_m = tw_min(style.lot_m, WIDEST_FRONT_M);
    if (FRONT_ROW_M - r->front_m < LEAST_LOT_M || !tw_block_style_shows(&style, r->visit) ||
        !is_visited(r, land) || !find_claims(r, land, true, &c))
        return;
    uint32_t seed = tw_hash(r->seed, 2);
    for (tw_vec opening = next_opening(r, &c, 0); opening.x < r->length_m;
         opening = next_opening(r, &c, opening.y + SAME_LINE_M)) {
        int columns = lots_in(opening.y - opening.x, style.lot_m);
        for (int column = 0; column < columns; column++) {
            tw_vec strip = part_of(opening, column, columns);
            tw_box lot = {{strip.x, r->front_m}, {strip.y, FRONT_ROW_M}};
            for (size_t i = 0; i < c.count; i++) {
                tw_vec taken = extent_within(&c.quads[i], strip, false);
                lot.max.y = taken.y > r->front_m ? tw_min(lot.max.y, taken.x) : lot.max.y;
            }
            seed = tw_hash(seed, 0);
            if (lot.max.y - lot.min.y > LEAST_LOT_M / 2)
                visit_lot(r, lot, &style, seed);
        }
    }
}

/* ---- Back lots ------------------------------------------------------------------------------ */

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
    const tw_road *roads = r->visit->scenery->map_features.roads.items;
    tw_box kerb = tw_segment_box(tw_add(r->origin, tw_scale(r->turn, strip.x)),
                                 tw_add(r->origin, tw_scale(r->turn, strip.y)));
    double depth_m = TW_FRONTAGE_M;
    tw_box_search search;
    tw_box_search_begin(&search, &r->visit->scenery->road_tree, kerb, 2 * depth_m);
    for (uint32_t i; depth_m > FRONT_ROW_M && tw_box_search_next(&search, &i);) {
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

/* Returns how far back they reach. */
static double visit_column(const roadside *r, tw_vec strip, double from_m,
                           const tw_block_style *style, uint32_t seed)
{
    if (!is_visited(r, (tw_box){{strip.x, from_m}, {strip.y, TW_FRONTAGE_M}}))
        return TW_FRONTAGE_M;
    tw_vec room = {from_m, depth_of_strip(r, strip)};
    int rows = room.y - room.x < style->lot_m / 2 ? 0 : lots_in(room.y - room.x, style->lot_m);
    for (int row = 0; row < rows; row++) {
        tw_vec depth = part_of(room, row, rows);
        visit_lot(r, (tw_box){{strip.x, depth.x}, {strip.y, depth.y}}, style,
                  tw_hash(seed, (uint32_t)row));
    }
    return rows ? room.y : from_m;
}

/* Where a column is cut short, narrower ones go on. */
static void visit_back_lots(const roadside *r, const tw_block_style *style)
{
    int columns = lots_in(r->length_m, style->lot_m);
    for (int column = 0; column < columns; column++) {
        tw_vec strip = part_of((tw_vec){0, r->length_m}, column, columns);
        uint32_t seed = tw_hash_cell(r->seed, column, 0);
        double from_m = visit_column(r, strip, tw_max(FRONT_ROW_M, r->front_m), style, seed);
        int parts = lots_in(strip.y - strip.x, TW_INFILL.lot_m);
        if (parts < 2 || from_m > TW_FRONTAGE_M - LEAST_LOT_M ||
            !tw_block_style_shows(&TW_INFILL, r->visit))
            continue;
        for (int part = 0; part < parts; part++)
            visit_column(r, part_of(strip, part, parts), from_m, &TW_INFILL,
                         tw_hash_cell(seed, part, 1));
    }
}

/* ---- End lots ------------------------------------------------------------------------------- */

/* Of the sides that end at a point, one at most has every other street there turning away from it.
 */
static bool has_open_end(const roadside *r)
{
    const tw_road *roads = r->visit->scenery->map_features.roads.items;
    const tw_road *own = &roads[r->road];
    tw_vec end = tw_equal(own->from, r->origin) ? own->to : own->from;
    tw_box_search search;
    tw_box_search_begin(&search, &r->visit->scenery->road_tree, (tw_box){end, end}, 0);
    for (uint32_t i; tw_box_search_next(&search, &i);) {
        bool leaves = tw_equal(roads[i].from, end);
        if (i == r->road || !tw_road_has_frontage(&roads[i]) ||
            !(leaves || tw_equal(roads[i].to, end)))
            continue;
        tw_vec far = leaves ? roads[i].to : roads[i].from;
        tw_vec way = tw_unit(tw_sub(to_side(r, far), (tw_vec){r->length_m, 0}));
        bool is_twin = fabs(way.y) < 1e-6 && way.x < 0;
        if (is_twin ? i < r->road : way.y > (way.x > 0 ? -SHARP_BEND : 0))
            return false;
    }
    return true;
}

/* The land that is nearest to one point is convex, so a lot's corners speak for all of it. */
static bool is_nearest_to_end(const roadside *r, tw_box lot)
{
    for (int k = 3; k >= 0; k--) {
        tw_vec corner = tw_box_corner(lot, k);
        double own_m = tw_distance(corner, (tw_vec){r->length_m, 0}) - 1e-6;
        if (own_m > TW_FRONTAGE_M ||
            tw_street_distance_m(r->visit->scenery, from_side(r, corner), own_m) < own_m)
            return false;
    }
    return true;
}

static void visit_end_lots(const roadside *r)
{
    tw_box land = {{r->length_m, -TW_FRONTAGE_M}, {r->length_m + TW_FRONTAGE_M, TW_FRONTAGE_M}};
    if (!tw_block_style_shows(&TW_INFILL, r->visit) || !is_visited(r, land) || !has_open_end(r))
        return;
    int count = (int)(TW_FRONTAGE_M / TW_INFILL.lot_m);
    for (int half = 0; half < 2; half++) {
        /* Each column is no longer than the one before it. */
        for (int column = 0, rows = count; column < count; column++) {
            tw_vec x = part_of((tw_vec){land.min.x, land.max.x}, column, count);
            for (int row = 0; row < rows; row++) {
                int place = half ? count + row : count - 1 - row;
                tw_vec y = part_of((tw_vec){land.min.y, land.max.y}, place, 2 * count);
                tw_box lot = {{x.x, y.x}, {x.y, y.y}};
                claims c;
                if (!is_nearest_to_end(r, lot))
                    rows = row;
                else if (is_visited(r, lot) && find_claims(r, lot, false, &c) && c.count == 0)
                    visit_lot(r, lot, &TW_INFILL, tw_hash_cell(r->seed, -1 - column, place));
            }
        }
    }
}

/* ---- Both sides ----------------------------------------------------------------------------- */

static void visit_side(const roadside *r)
{
    tw_land_cover land = cover_at(r, (tw_vec){r->length_m / 2, FRONT_ROW_M});
    tw_block_style style = tw_block_style_of(&land, r->seed);
    if (land.town == 0 && r->length_m < TW_FRONTAGE_M &&
        cover_at(r, (tw_vec){r->length_m / 2, r->front_m}).town == 0)
        return;
    if (r->length_m >= LEAST_LOT_M && tw_block_style_shows(&style, r->visit)) {
        visit_front_row(r, style);
        visit_back_lots(r, &style);
    }
    visit_end_lots(r);
}

void tw_visit_frontage(tw_visit *visit, uint32_t index)
{
    const tw_road *road = &visit->scenery->map_features.roads.items[index];
    if (tw_equal(road->from, road->to) ||
        !tw_box_meets_segment(tw_box_grow(visit->box, TW_FRONTAGE_M), road->from, road->to))
        return;
    uint32_t seed = tw_seed_of_place(visit->scenery, tw_lerp(road->from, road->to, 0.5));
    tw_vec ahead = tw_unit(tw_sub(road->to, road->from));
    for (uint32_t side = 0; side < 2; side++)
        visit_side(&(roadside){visit, index, side ? road->to : road->from,
                               tw_scale(ahead, side ? -1 : 1), tw_distance(road->from, road->to),
                               road->width_m / 2 + PAVEMENT_M, tw_hash(seed, side)});
}
