/* Small maps of tiles: three recipes, and the parts that they share.
 *
 * Water is drawn as lines with widths, from which both the tiles and the network are made. That is
 * why the two agree. Positions are in tiles, with whole numbers at their centres and y southward.
 */
#pragma once

#include "runtime/base/noise.h"
#include "sources/generate/simplex.h"
#include "sources/scene.h"
#include "thalweg/bake.h"

/* Sets of tiles. */
enum {
    TW_ANY_EMPTY = 1 << TW_TILE_EMPTY,
    TW_ANY_FLOOR = 1 << TW_TILE_FLOOR,
    TW_ANY_WALL = 1 << TW_TILE_WALL | 1 << TW_TILE_ROUGH_WALL,
    TW_ANY_SAND = 1 << TW_TILE_SAND,
    TW_ANY_WATER = 1 << TW_TILE_WATER,
    TW_ANY_OPEN = TW_ANY_FLOOR | TW_ANY_SAND | TW_ANY_WATER,
};

/* From one junction to the next. It flows into those that begin where it ends. */
typedef struct {
    tw_line line;
    double half_width;
    double flow; /* in a unit of the recipe's choosing */
    tw_end end;  /* if it flows into none */
} tw_channel;

typedef struct {
    tw_job *job;
    uint32_t seed, draws;
    int columns, rows;
    bool floods;
    bool tires; /* every walk gives up early, so that the fall-backs can be seen */

    /* Features grow with the map, though more slowly. A pace is a tile on a map 64 across. */
    double pace;
    tw_vec middle, heading; /* the water's general way */
    double length, breadth; /* through the middle, along the heading and across it */
    double outlet;          /* how far along it the land stops falling */

    uint8_t *tiles;
    uint8_t *sea; /* not zero where water is the sea's; NULL if there is none */
    TW_LIST(tw_channel) channels;
    uint32_t walks, fall_backs;

    uint8_t *reached; /* these two are room for a flood fill */
    tw_indices queue;
} tw_scape;

/* `landform` has its defaults filled in. All tiles begin empty. */
bool tw_scape_begin(tw_job *job, uint32_t seed, const tw_landform *landform, tw_scape *scape);

/* The recipes. */
bool tw_scape_arroyo(tw_scape *s);
bool tw_scape_fan(tw_scape *s);
bool tw_scape_braided(tw_scape *s);

/* Each pass turns some exposed walls to floor. */
void tw_scape_erode(tw_scape *s, uint32_t passes);

/* Heights and a network, with a texel for each tile. */
bool tw_scape_to_scene(const tw_scape *s, double tile_m, tw_scene *land);

/* ---- Places and chances --------------------------------------------------------------------- */

/* Sets the heading to that many eighths of a turn, anticlockwise from east. */
void tw_scape_head(tw_scape *s, uint32_t eighths);

/* The next random number. */
static inline uint32_t tw_scape_draw(tw_scape *s)
{
    return tw_hash(s->seed, s->draws++);
}

/* The next, spread evenly over that range. */
static inline double tw_scape_between(tw_scape *s, double low, double high)
{
    return tw_mix(low, high, tw_scape_draw(s) * 0x1p-32);
}

/* From the middle: along the heading, and aside. */
static inline tw_vec tw_scape_place(const tw_scape *s, double along, double aside)
{
    return tw_add(s->middle, tw_turn((tw_vec){along, aside}, s->heading));
}

/* The reverse: x is along, and y aside. */
static inline tw_vec tw_scape_bearings(const tw_scape *s, tw_vec at)
{
    return tw_turn(tw_sub(at, s->middle), (tw_vec){s->heading.x, -s->heading.y});
}

/* Of its tiles. */
static inline uint32_t tw_scape_count(const tw_scape *s)
{
    return (uint32_t)(s->columns * s->rows);
}

/* A tile's column and row. */
static inline tw_vec tw_scape_centre(const tw_scape *s, uint32_t tile)
{
    uint32_t row = tile / (uint32_t)s->columns;
    return (tw_vec){tile % (uint32_t)s->columns, row};
}

/* Whether a tile is on the map. */
static inline bool tw_scape_holds(const tw_scape *s, int x, int y)
{
    return x >= 0 && y >= 0 && x < s->columns && y < s->rows;
}

/* The tile that is nearest to a point. */
static inline uint32_t tw_scape_tile(const tw_scape *s, tw_vec at)
{
    return (uint32_t)tw_clamp(at.y + 0.5, 0, s->rows - 1) * (uint32_t)s->columns +
           (uint32_t)tw_clamp(at.x + 0.5, 0, s->columns - 1);
}

/* `set` is made of the TW_ANY_ bits. */
static inline bool tw_tile_is(uint8_t tile, unsigned set)
{
    return set >> tile & 1;
}

/* ---- Lines ---------------------------------------------------------------------------------- */

/* Each step gains a pace along the heading, or against it. */
typedef struct {
    tw_vec from, to;
    double lane;      /* how far aside of the straight way it keeps, in paces */
    double sway;      /* the farthest that it aims from its lane */
    double bend;      /* the usual number of steps before it makes for the other side */
    double side;      /* 1 or -1: the one that it makes for first */
    unsigned stop_at; /* tiles that it has arrived at, wherever they are */
} tw_walk;

/* Replaces the line. One that runs off the side of the map, or misses its goal, hasn't arrived. */
bool tw_scape_walk(tw_scape *s, const tw_walk *walk, tw_line *line, bool *arrived);

/* The fall-backs, which always arrive. A meander has as many steps as the walk. */
bool tw_scape_bresenham(tw_scape *s, const tw_walk *walk, tw_line *line);
bool tw_scape_meander(tw_scape *s, const tw_walk *walk, double phase, tw_line *line);

/* Rounds its corners, and leaves its ends. */
void tw_line_ease(tw_line *line, int passes);

/* ---- Tiles ---------------------------------------------------------------------------------- */

/* Lays a tile wherever the centre is within `half_width` of the line. Returns how many changed. */
uint32_t tw_scape_stroke(tw_scape *s, const tw_line *line, double half_width, tw_tile_kind tile);

/* Keeps the channel, and lays its water. */
bool tw_scape_add_channel(tw_scape *s, tw_channel channel);

/* Tiles of `over` become `tile` if they lie within `radius` of one of `from`, by way of others. */
void tw_scape_dilate(tw_scape *s, unsigned from, unsigned over, double radius, tw_tile_kind tile);

/* Tiles of `set` become `tile` unless steps north, south, east and west lead to them from `start`.
 */
void tw_scape_fill_pockets(tw_scape *s, tw_vec start, unsigned set, tw_tile_kind tile);

/* The same from all round the map's edge. Returns how many changed. */
uint32_t tw_scape_fill_enclosed(tw_scape *s, unsigned set, tw_tile_kind tile);

/* Wall, rough wall or floor, by two octaves of noise. A `lift` of 1 is all wall, and -1 none. */
tw_tile_kind tw_scape_crag(const tw_scape *s, uint32_t seed, tw_vec at, double lift);
