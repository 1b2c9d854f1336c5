/* A dry gully from one edge to the opposite one, by way of the middle. Lengths are in paces. */
#include "sources/generate/landform/landform.h"

static const double SWAY = 14, BEND = 21;

/* The bed is always clear. Noise lays benches beside it, out to the second half width. */
static const double BED_HALF = 2.3, BENCH_HALF = 5.5;
static const double LEAST_BED_HALF_TILES = 2.1;

/* Benches and strata are this long and this wide, as running water leaves them. */
static const tw_vec GRAIN = {24, 8};

static const double MARGIN = 3;

/* A flood leaves this many tiles of the bed dry, on each side. */
static const double DRY_TILES = 0.6;

static bool walk_to_middle(tw_scape *s, double way, double side, tw_line *line)
{
    double aside = tw_min(s->breadth, s->length) * tw_scape_between(s, -0.12, 0.12);
    tw_walk walk = {.from = tw_scape_place(s, way * (s->length / 2 + BENCH_HALF * s->pace), aside),
                    .to = s->middle,
                    .sway = SWAY,
                    .bend = BEND,
                    .side = side};
    bool arrived;
    return tw_scape_walk(s, &walk, line, &arrived) &&
           (arrived || tw_scape_bresenham(s, &walk, line));
}

static bool find_course(tw_scape *s, tw_line *course)
{
    double side = tw_scape_draw(s) % 2 ? 1 : -1;
    tw_line lower = {0};
    if (!walk_to_middle(s, -1, side, course) || !walk_to_middle(s, 1, -side, &lower))
        return false;
    for (size_t i = lower.count - 1; i-- > 0;)
        if (!TW_PUSH(s->job, course, lower.items[i]))
            return false;
    tw_line_ease(course, 4);
    return true;
}

/* Tiles of `from` become `to` where the stretched noise is over `least`. */
static void streak(tw_scape *s, tw_tile_kind from, double least, tw_tile_kind to)
{
    uint32_t seed = tw_scape_draw(s);
    for (uint32_t i = 0; i < tw_scape_count(s); i++) {
        if (s->tiles[i] != from)
            continue;
        tw_vec at = tw_scape_bearings(s, tw_scape_centre(s, i));
        if (tw_simplex_twice(seed, tw_div(at, tw_scale(GRAIN, s->pace))) > least)
            s->tiles[i] = (uint8_t)to;
    }
}

/* However far the gully swings, its sides have room for a wall. */
static void clear_sides(tw_scape *s)
{
    for (uint32_t i = 0; i < tw_scape_count(s); i++)
        if (s->tiles[i] != TW_TILE_EMPTY &&
            fabs(tw_scape_bearings(s, tw_scape_centre(s, i)).y) > s->breadth / 2 - 1)
            s->tiles[i] = TW_TILE_EMPTY;
}

bool tw_scape_arroyo(tw_scape *s)
{
    tw_scape_head(s, 2 * (tw_scape_draw(s) % 4));
    tw_line course = {0};
    if (!find_course(s, &course))
        return false;
    double bed_half = tw_max(BED_HALF * s->pace, LEAST_BED_HALF_TILES);
    tw_scape_stroke(s, &course, BENCH_HALF * s->pace, TW_TILE_FLOOR);
    streak(s, TW_TILE_FLOOR, -0.05, TW_TILE_EMPTY);
    tw_scape_stroke(s, &course, bed_half, TW_TILE_FLOOR);
    clear_sides(s);
    tw_scape_fill_pockets(s, s->middle, TW_ANY_FLOOR, TW_TILE_EMPTY);
    tw_scape_dilate(s, TW_ANY_FLOOR, TW_ANY_EMPTY, MARGIN * s->pace, TW_TILE_WALL);
    streak(s, TW_TILE_WALL, 0.15, TW_TILE_ROUGH_WALL);
    return !s->floods ||
           tw_scape_add_channel(s, (tw_channel){course, bed_half - DRY_TILES, 1, TW_END_EDGE});
}
