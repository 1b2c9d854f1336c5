/* A coast, a river from the far edge, and a spread of shallows where they meet. */
#include "sources/generate/landform/landform.h"

/* In paces. */
static const double SWAY = 6, BEND = 12, RIVER_HALF = 1.7, BEACH = 1;
static const double LEAST_RIVER_HALF_TILES = 1.1;

/* As shares of the map's shorter side. */
static const double BAY_SIZE = 0.6, BAY_DEPTH = 0.08, HILLS_FROM = 0.36;
static const tw_vec RADII = {0.31, 0.36}; /* along the river, and across */

/* The ellipse's centre lies this share of its radius out to sea, and its rim leaves this many paces
 * of open water at the map's edge. */
static const double OFFSHORE = 0.33, OFFING = 3;

/* Of the way from the foci to the rim: solid water ends, and the sand behind the apex. */
static const double CORE = 0.12, INLAND_FRINGE = 0.45;

/* Runnels lie where noise of the direction from the apex is nearer to zero than RUNNEL. It has RAYS
 * features to the radian, and changes by TWIST of one on the way out, so they bend and fork. */
static const double RUNNEL = 0.2, RAYS = 1.9, TWIST = 0.4;

/* Of the last, fine noise: its size in paces, and its strength beside the rays'. */
static const double SPECK = 4, SPECKLE = 0.2;

/* The side outlets' slope from the heading, and how far any strays from its own. At the least half
 * width, a diagonal one's tiles still share sides. */
static const double OUTLET_SLOPE = 0.95, OUTLET_STRAY = 0.35;
static const double OUTLET_HALF = 0.9, LEAST_OUTLET_HALF_TILES = 0.75;

enum {
    OUTLET_POINTS = 7
};

/* All in bearings: along the heading, and aside. */
typedef struct {
    tw_vec apex, foci[2];
    double focal, major; /* from the centre to a focus, and to the far rim */
    uint32_t seed;
} ellipse;

static double shorter_side(const tw_scape *s)
{
    return tw_min(s->length, s->breadth);
}

static tw_vec open_sea(const tw_scape *s)
{
    return tw_scape_place(s, s->length / 2, 0);
}

static void lay_coast(tw_scape *s)
{
    uint32_t bays = tw_scape_draw(s);
    uint32_t crags = tw_scape_draw(s);
    double side = shorter_side(s);
    for (uint32_t i = 0; i < tw_scape_count(s); i++) {
        tw_vec at = tw_scape_centre(s, i);
        double seaward = tw_scape_bearings(s, at).x / side;
        double coast = fabs(seaward) < BAY_DEPTH
                           ? BAY_DEPTH * tw_simplex_twice(bays, tw_scale(at, 1 / (BAY_SIZE * side)))
                           : 0;
        double lift = tw_min(-4 * (seaward + HILLS_FROM), 0.3);
        s->tiles[i] =
            (uint8_t)(seaward > coast ? TW_TILE_WATER : tw_scape_crag(s, crags, at, lift));
    }
    tw_scape_fill_pockets(s, open_sea(s), TW_ANY_WATER, TW_TILE_FLOOR);
}

static bool walk_to_sea(tw_scape *s, tw_line *river)
{
    double aside = shorter_side(s) * tw_scape_between(s, -0.2, 0.2);
    tw_walk walk = {.from = tw_scape_place(s, -s->length / 2 - 3 * s->pace, aside),
                    .to = tw_scape_place(s, (BAY_DEPTH + 0.05) * shorter_side(s), 0),
                    .sway = SWAY,
                    .bend = BEND,
                    .side = tw_scape_draw(s) % 2 ? 1 : -1,
                    .stop_at = TW_ANY_WATER};
    bool arrived;
    if (!tw_scape_walk(s, &walk, river, &arrived) ||
        !(arrived || tw_scape_bresenham(s, &walk, river)))
        return false;
    tw_line_ease(river, 3);
    return true;
}

static ellipse ellipse_at(tw_scape *s, tw_vec mouth)
{
    tw_vec radii = tw_scale(RADII, shorter_side(s) * tw_scape_between(s, 0.85, 1.05));
    radii.x = tw_min(radii.x, (s->length / 2 - OFFING * s->pace - mouth.x) / (1 + OFFSHORE));
    tw_vec centre = {mouth.x + OFFSHORE * radii.x, mouth.y};
    double focal = sqrt(radii.y * radii.y - radii.x * radii.x);
    return (ellipse){.apex = {mouth.x - 0.1 * radii.x, centre.y},
                     .foci = {{centre.x, centre.y - focal}, {centre.x, centre.y + focal}},
                     .focal = focal,
                     .major = radii.y,
                     .seed = tw_scape_draw(s)};
}

/* 0 between the foci, and 1 on the rim. */
static double outwardness(const ellipse *e, tw_vec at)
{
    double mean = (tw_distance(at, e->foci[0]) + tw_distance(at, e->foci[1])) / 2;
    return (mean - e->focal) / (e->major - e->focal);
}

/* What the fan makes of a tile. Runnels widen toward the sea, and die out toward the land. */
static tw_tile_kind silt(const tw_scape *s, const ellipse *e, tw_vec at, tw_tile_kind was)
{
    double out = outwardness(e, at);
    if (out < CORE || out > 1 + SPECKLE)
        return out < CORE ? TW_TILE_WATER : was;
    double speck = SPECKLE * tw_simplex(~e->seed, tw_scale(at, 1 / (SPECK * s->pace)));
    double seaward = tw_smoothstep(-0.5 * e->major, 0.15 * e->major, at.x - e->apex.x);
    if (out + speck / 2 > tw_mix(INLAND_FRINGE, 1, seaward))
        return was;
    tw_vec ray = tw_scale(tw_unit(tw_sub(at, e->apex)), RAYS + TWIST * out);
    double runnel =
        was == TW_TILE_WATER ? RUNNEL * (1 + 0.6 * out * out * out) : RUNNEL * (1 - out);
    runnel += 3 * RUNNEL * tw_smoothstep(2.5 * CORE, 0.5 * CORE, out);
    return fabs(tw_simplex(e->seed, ray) + speck * out) < runnel ? TW_TILE_WATER : TW_TILE_SAND;
}

static void spread_fan(tw_scape *s, const ellipse *e)
{
    for (uint32_t i = 0; i < tw_scape_count(s); i++)
        s->tiles[i] = (uint8_t)silt(s, e, tw_scape_bearings(s, tw_scape_centre(s, i)),
                                    (tw_tile_kind)s->tiles[i]);
}

/* It is carried on to the map's edge, so that it can't stop short of open water. */
static void cut_outlet(tw_scape *s, const ellipse *e, tw_vec mouth, double slope)
{
    tw_vec points[OUTLET_POINTS] = {mouth};
    for (int i = 1; i < OUTLET_POINTS; i++) {
        tw_vec way = tw_unit((tw_vec){1, slope + tw_scape_between(s, -OUTLET_STRAY, OUTLET_STRAY)});
        double length = i + 1 < OUTLET_POINTS ? e->major / 4 : s->length;
        points[i] = tw_add(points[i - 1], tw_scale(tw_turn(way, s->heading), length));
    }
    tw_scape_stroke(s, &(tw_line){points, OUTLET_POINTS, OUTLET_POINTS},
                    tw_max(OUTLET_HALF * s->pace, LEAST_OUTLET_HALF_TILES), TW_TILE_WATER);
}

/* The current keeps three ways open through the bars. What they don't lead to silts up. */
static bool open_to_sea(tw_scape *s, const ellipse *e, tw_vec mouth)
{
    for (int side = -1; side <= 1; side++)
        cut_outlet(s, e, mouth, side * OUTLET_SLOPE);
    tw_scape_fill_pockets(s, mouth, TW_ANY_WATER, TW_TILE_SAND);
    s->sea = TW_NEW(s->job, uint8_t, tw_scape_count(s));
    for (uint32_t i = 0; s->sea && i < tw_scape_count(s); i++)
        s->sea[i] = s->tiles[i] == TW_TILE_WATER;
    return s->sea != NULL;
}

/* It ends at the middle of a tile, where the sea's rounded outline is sure to hold it. */
static void end_in_shallows(const tw_scape *s, tw_line *river)
{
    const tw_vec *at = river->items;
    while (river->count > 2 && s->sea[tw_scape_tile(s, at[river->count - 2])] &&
           s->sea[tw_scape_tile(s, at[river->count - 3])])
        river->count--;
    tw_vec *end = &river->items[river->count - 1];
    tw_vec centre = tw_scape_centre(s, tw_scape_tile(s, *end));
    while (river->count > 2 && tw_dot(tw_sub(centre, end[-1]), s->heading) < s->pace / 2)
        end = &river->items[--river->count - 1];
    *end = centre;
}

bool tw_scape_fan(tw_scape *s)
{
    tw_scape_head(s, 2 * (tw_scape_draw(s) % 4));
    lay_coast(s);
    tw_channel river = {.half_width = tw_max(RIVER_HALF * s->pace, LEAST_RIVER_HALF_TILES),
                        .flow = 1,
                        .end = TW_END_SEA};
    if (!walk_to_sea(s, &river.line))
        return false;
    tw_vec mouth = river.line.items[river.line.count - 1];
    ellipse e = ellipse_at(s, tw_scape_bearings(s, mouth));
    s->outlet = e.apex.x;
    spread_fan(s, &e);
    if (!open_to_sea(s, &e, mouth))
        return false;
    end_in_shallows(s, &river.line);
    tw_scape_dilate(s, TW_ANY_WATER, TW_ANY_FLOOR, BEACH * s->pace, TW_TILE_SAND);
    if (!tw_scape_add_channel(s, river))
        return false;
    tw_scape_dilate(s, TW_ANY_WATER, TW_ANY_WALL, 2 * s->pace, TW_TILE_FLOOR);
    tw_scape_fill_pockets(s, mouth, TW_ANY_OPEN, TW_TILE_ROUGH_WALL);
    return true;
}
