/* Laying and changing a landform's tiles. */
#include "runtime/geo/polyline.h"
#include "sources/generate/landform/landform.h"

#include "runtime/geo/flood.h"

#include <string.h>

/* The side of the map on which a pace is one tile. */
static const double USUAL_SIDE = 64;

/* Rounding, of positions and of the field, can move a bank by this share of a tile. */
static const double BANK_PLAY = 0.0015;

enum {
    MOST_WIDENINGS = 40
};

/* Crags are this many paces across. Noise over the first height is rough, and the second sheer. */
static const double CRAG_PACES = 15, ROUGH_HEIGHT = 0, SHEER_HEIGHT = 0.28;

bool tw_scape_begin(tw_job *job, uint32_t seed, const tw_landform *landform, tw_scape *scape)
{
    size_t count = (size_t)landform->columns * landform->rows;
    double root = sqrt(tw_min(landform->columns, landform->rows) / USUAL_SIDE);
    *scape = (tw_scape){.job = job,
                        .seed = tw_hash(seed, landform->kind),
                        .columns = (int)landform->columns,
                        .rows = (int)landform->rows,
                        .floods = landform->flood,
                        .pace = root * sqrt(root),
                        .middle = {(landform->columns - 1) / 2.0, (landform->rows - 1) / 2.0},
                        .tiles = TW_NEW(job, uint8_t, count),
                        .reached = TW_NEW(job, uint8_t, count),
                        .queue = {TW_NEW(job, uint32_t, count), 0, count}};
    return scape->tiles && scape->reached && scape->queue.items;
}

static double chord(const tw_scape *s, tw_vec way)
{
    return 1 / tw_max(fabs(way.x) / s->columns, fabs(way.y) / s->rows);
}

void tw_scape_head(tw_scape *s, uint32_t eighths)
{
    uint32_t d = eighths % TW_DIRECTIONS;
    s->heading = tw_unit((tw_vec){TW_STEP_X[d], TW_STEP_Y[d]});
    s->length = chord(s, s->heading);
    s->breadth = chord(s, tw_left(s->heading));
    s->outlet = INFINITY;
}

static uint32_t stroke_segment(tw_scape *s, tw_vec a, tw_vec b, double radius, tw_tile_kind tile)
{
    tw_box box = tw_box_overlap(tw_box_grow(tw_segment_box(a, b), radius),
                                (tw_box){{0, 0}, {s->columns - 1, s->rows - 1}});
    uint32_t changed = 0;
    for (int y = (int)box.min.y; y <= box.max.y; y++)
        for (int x = (int)box.min.x; x <= box.max.x; x++) {
            if (s->tiles[y * s->columns + x] == tile)
                continue;
            tw_vec away = tw_from_segment(a, b, (tw_vec){x, y});
            if (tw_dot(away, away) < radius * radius) {
                s->tiles[y * s->columns + x] = (uint8_t)tile;
                changed++;
            }
        }
    return changed;
}

uint32_t tw_scape_stroke(tw_scape *s, const tw_line *line, double half_width, tw_tile_kind tile)
{
    uint32_t changed = 0;
    for (size_t i = 1; i < line->count; i++)
        changed += stroke_segment(s, line->items[i - 1], line->items[i], half_width, tile);
    return changed;
}

/* It widens by a hair until no tile's centre is on its bank, where the area might call it either.
 */
bool tw_scape_add_channel(tw_scape *s, tw_channel channel)
{
    tw_scape_stroke(s, &channel.line, channel.half_width - BANK_PLAY, TW_TILE_WATER);
    for (int i = 0;
         i < MOST_WIDENINGS &&
         tw_scape_stroke(s, &channel.line, channel.half_width + BANK_PLAY, TW_TILE_WATER) > 0;
         i++)
        channel.half_width += 2 * BANK_PLAY;
    return TW_PUSH(s->job, &s->channels, channel);
}

static void forget_reached(tw_scape *s)
{
    memset(s->reached, 0, tw_scape_count(s));
    s->queue.count = 0;
}

static void reach(tw_scape *s, uint32_t tile, unsigned set)
{
    if (s->reached[tile] || !tw_tile_is(s->tiles[tile], set))
        return;
    s->reached[tile] = true;
    assert(s->queue.count < s->queue.capacity);
    s->queue.items[s->queue.count++] = tile;
}

/* Reaches the tiles of `set` beside those of `from`, from its `first` on. */
static void spread(tw_scape *s, const tw_indices *from, size_t first, tw_connectivity by,
                   unsigned set)
{
    tw_flood flood = tw_flood_begin((uint32_t)s->columns, (uint32_t)s->rows, by, from, first);
    for (uint32_t next; tw_flood_next(&flood, &next);)
        reach(s, next, set);
}

void tw_scape_dilate(tw_scape *s, unsigned from, unsigned over, double radius, tw_tile_kind tile)
{
    forget_reached(s);
    for (uint32_t i = 0; i < tw_scape_count(s); i++)
        reach(s, i, from);
    size_t sources = s->queue.count;
    /* Squares and diamonds by turns make an octagon. */
    for (size_t ring = 0, first = 0; (double)ring < radius; ring++) {
        tw_indices so_far = s->queue;
        spread(s, &so_far, first, ring % 2 ? TW_BY_SIDES : TW_BY_SIDES_AND_CORNERS, over);
        first = so_far.count;
    }
    for (size_t i = sources; i < s->queue.count; i++)
        s->tiles[s->queue.items[i]] = (uint8_t)tile;
}

static uint32_t fill_unreached(tw_scape *s, unsigned set, tw_tile_kind tile)
{
    spread(s, &s->queue, 0, TW_BY_SIDES, set);
    uint32_t filled = 0;
    for (uint32_t i = 0; i < tw_scape_count(s); i++)
        if (!s->reached[i] && tw_tile_is(s->tiles[i], set)) {
            s->tiles[i] = (uint8_t)tile;
            filled++;
        }
    return filled;
}

void tw_scape_fill_pockets(tw_scape *s, tw_vec start, unsigned set, tw_tile_kind tile)
{
    forget_reached(s);
    reach(s, tw_scape_tile(s, start), set);
    fill_unreached(s, set, tile);
}

uint32_t tw_scape_fill_enclosed(tw_scape *s, unsigned set, tw_tile_kind tile)
{
    forget_reached(s);
    for (int y = 0; y < s->rows; y++)
        for (int x = 0; x < s->columns; x += y == 0 || y == s->rows - 1 ? 1 : s->columns - 1)
            reach(s, (uint32_t)(y * s->columns + x), set);
    return fill_unreached(s, set, tile);
}

tw_tile_kind tw_scape_crag(const tw_scape *s, uint32_t seed, tw_vec at, double lift)
{
    if (lift < ROUGH_HEIGHT - 1 || lift > SHEER_HEIGHT + 1)
        return lift < 0 ? TW_TILE_FLOOR : TW_TILE_WALL;
    double height = lift + tw_simplex_twice(seed, tw_scale(at, 1 / (CRAG_PACES * s->pace)));
    return height > SHEER_HEIGHT   ? TW_TILE_WALL
           : height > ROUGH_HEIGHT ? TW_TILE_ROUGH_WALL
                                   : TW_TILE_FLOOR;
}

/* ---- Erosion -------------------------------------------------------------------------------- */

/* That an exposed wall goes in one pass: on its own, and next to one that has gone. */
static const double LONE_ODDS = 0.08, BESIDE_ODDS = 0.55;

/* Floor lies on one side of it; on the other, past any more wall, emptiness or the map's edge. */
static bool is_between(const tw_scape *s, int x, int y, int d)
{
    if (!tw_scape_holds(s, x - TW_STEP_X[d], y - TW_STEP_Y[d]) ||
        s->tiles[(y - TW_STEP_Y[d]) * s->columns + x - TW_STEP_X[d]] != TW_TILE_FLOOR)
        return false;
    for (; tw_scape_holds(s, x, y); x += TW_STEP_X[d], y += TW_STEP_Y[d])
        if (!tw_tile_is(s->tiles[y * s->columns + x], TW_ANY_WALL))
            return s->tiles[y * s->columns + x] == TW_TILE_EMPTY;
    return true;
}

static bool is_exposed(const tw_scape *s, int x, int y)
{
    if (!tw_tile_is(s->tiles[y * s->columns + x], TW_ANY_WALL))
        return false;
    for (int d = 0; d < TW_DIRECTIONS; d += 2)
        if (is_between(s, x, y, d))
            return true;
    return false;
}

static double odds_of(const tw_scape *s, const uint8_t *gone, int x, int y)
{
    for (int d = 0; d < TW_DIRECTIONS; d++)
        if (tw_scape_holds(s, x + TW_STEP_X[d], y + TW_STEP_Y[d]) &&
            gone[(y + TW_STEP_Y[d]) * s->columns + x + TW_STEP_X[d]])
            return BESIDE_ODDS;
    return LONE_ODDS;
}

/* Walls turn to floor only when the pass is over, so that each takes at most one layer. */
static void erode_once(tw_scape *s, uint8_t *gone)
{
    uint32_t seed = tw_scape_draw(s);
    uint32_t tile = 0;
    for (int y = 0; y < s->rows; y++)
        for (int x = 0; x < s->columns; x++, tile++)
            if (is_exposed(s, x, y) && tw_random(seed, tile) < odds_of(s, gone, x, y)) {
                gone[tile] = true;
                s->queue.items[s->queue.count++] = tile;
            }
    while (s->queue.count > 0)
        s->tiles[s->queue.items[--s->queue.count]] = TW_TILE_FLOOR;
}

void tw_scape_erode(tw_scape *s, uint32_t passes)
{
    forget_reached(s);
    for (uint32_t pass = 0; pass < passes; pass++)
        erode_once(s, s->reached);
}
