/* Endless drainage, made coarse to fine on seven nested lattices.
 *
 * Each level takes its parent's rivers as lines, bends them by its own height noise, and makes the
 * ground yield to them. It then grows streams from them into the land between, and cuts those in.
 * Nothing that a level does reaches more than a fixed number of its own cells, which is why a
 * window can be made alone. All is in metres from the world's origin, for tiles of TW_USUAL_TILE_M,
 * and is scaled last. */
#pragma once

#include "runtime/base/noise.h"
#include "sources/generate/drainage/hex.h"
#include "sources/scene.h"
#include "thalweg/bake.h"

#define TW_USUAL_TILE_M 4.0
#define TW_NONE UINT32_MAX

/* A valley carries water from this catchment on. Smaller ones are dry gullies. */
#define TW_LEAST_WET_M2 30e3

enum {
    TW_FINEST_LEVEL = 6,
    TW_LONGEST_STREAM = 24, /* in cells of its level, and fewer where steps cost more */
    TW_PLATE_CELLS = 16,    /* between plates' middles. None reaches twice that from its own */
};

/* A point of a river, and the edge from it to the next. */
typedef struct {
    tw_vec at;
    float bed_m, catchment_m2;
    uint32_t next;
    uint32_t main;   /* the largest that flows into it */
    uint32_t lake;   /* at whose level it lies, in place of `bed_m` */
    bool is_outflow; /* of that lake */
    uint8_t level;   /* that made its river */
} tw_river_point;

typedef TW_LIST(tw_river_point) tw_river_points;

typedef struct {
    tw_vec at, axis, outlet;
    double radius_m, depth_m;
    float level_m;
    float highest_m, lowest_m; /* its level when it was made, and the least that it can drain to */
    uint32_t seed;
    int level;
} tw_pool;

typedef TW_LIST(tw_pool) tw_pools;

/* A level, over as much ground as the window needs of it. */
typedef struct {
    tw_job *job;
    uint32_t seed;
    int index, threads;
    tw_hex hex;
    float *heights, *ruggedness; /* the second from 0 on a plain to 1 in high mountains */
    tw_river_points rivers;
    tw_pools lakes;

    /* By node, while it is being made. */
    uint32_t
        *outlets; /* the point of a river that a node lies on, TW_IN_LAKE with a lake, or TW_NONE */
    uint32_t *receivers; /* the node that it drains to */
    uint32_t *cells;     /* that drain through it */
    bool *near_lake;
    tw_indices order; /* the nodes that have receivers, each after its own */
} tw_level;

#define TW_IN_LAKE 0x80000000U

typedef struct {
    uint32_t seed;
    int level;
    tw_box window;
    double rain, scale; /* the second is a tile's size over the usual */
    int threads;
} tw_drainage_request;

/* `grid` is the window's, at the tile's true size. */
bool tw_drainage_make(tw_job *job, const tw_drainage_request *request, const tw_grid *grid,
                      tw_scene *land);

/* The levels up to the one asked for. Only the last is left. */
bool tw_drainage_levels(tw_job *job, const tw_drainage_request *request, tw_level *level);

/* The steps of a level: the top one has the first, and the rest the next three. */
bool tw_level_from_plates(tw_level *level);
bool tw_level_inherit_rivers(const tw_level *parent, tw_box kept, tw_level *level);
bool tw_level_yield(tw_level *level);
bool tw_level_route(tw_level *level);
bool tw_level_cut(tw_level *level);

/* From the last level to the window's tiles, and its network. */
bool tw_drainage_tiles(const tw_level *level, const tw_drainage_request *request,
                       const tw_grid *grid, tw_terrain *terrain);
bool tw_drainage_network(const tw_level *level, const tw_drainage_request *request,
                         tw_network *network);

/* The land before any river has touched it. */
typedef struct {
    double height_m, ruggedness;
    uint32_t plate;
    tw_vec middle; /* of that plate */
} tw_crust;

/* It depends on nothing but the seed and the place. */
tw_crust tw_crust_at(uint32_t seed, tw_vec at);

/* Between neighbouring nodes. */
static inline double tw_level_spacing_m(int level)
{
    static const double tiles[] = {729, 243, 81, 27, 9, 3, 1};
    return TW_USUAL_TILE_M * tiles[level < 0                 ? 0
                                   : level > TW_FINEST_LEVEL ? TW_FINEST_LEVEL
                                                             : level];
}

/* The finest level's streams are mere runnels, and its lattice is by far the largest. */
static inline uint32_t tw_longest_stream(int level)
{
    return level == TW_FINEST_LEVEL ? TW_LONGEST_STREAM / 3 : TW_LONGEST_STREAM;
}

/* What a level adds to its parent's heights: noise of about -1 to 1, times this many metres. */
double tw_level_noise(uint32_t seed, int level, tw_vec at);
double tw_level_amplitude_m(int level, double ruggedness);

/* In ordinary rain. */
double tw_catchment_discharge_m3s(double catchment_m2);
double tw_discharge_width_m(double discharge_m3s);

/* Half the width of the level floor that a river has. It holds the water of four times the rain. */
static inline double tw_floor_m(const tw_river_point *point)
{
    return point->catchment_m2 < TW_LEAST_WET_M2
               ? 0
               : tw_discharge_width_m(tw_catchment_discharge_m3s(point->catchment_m2));
}

/* Sets each `main`, which is stale once points have been added. */
void tw_rivers_find_mains(const tw_river_points *rivers);

/* Its bed's height, or its lake's level. */
static inline float tw_river_height_m(const tw_level *level, const tw_river_point *point)
{
    return point->lake == TW_NONE ? point->bed_m : level->lakes.items[point->lake].level_m;
}

/* ---- Lakes ---------------------------------------------------------------------------------- */

/* A lake at a point of a river, which spills towards the point `below`. */
tw_pool tw_pool_at(const tw_level *level, tw_vec at, tw_vec below, float level_m, float below_m,
                   uint32_t seed);

/* Lets it down, if this level has a valley where it spills. */
void tw_pool_breach(tw_pool *pool, uint32_t seed, int level);

/* From its middle to its shore along a unit vector, as that level draws it; and the most that can
 * be. */
double tw_pool_radius_m(const tw_pool *pool, int level, tw_vec way);
double tw_pool_reach_m(const tw_pool *pool);

/* Along the line from its middle: negative in the water. */
double tw_pool_beyond_m(const tw_pool *pool, int level, tw_vec at);

/* The ground that it asks for, given what is there. */
double tw_pool_height_m(const tw_pool *pool, int level, tw_vec at, double height_m);
