/* A Delaunay triangulation that grows a point at a time. Points are snapped to a grid of 4 mm, on
 * which its tests are exact, so no input can make it fail or loop. */
#pragma once

#include "runtime/geo/vec.h"

#define TW_NO_SIDE UINT32_MAX
#define TW_DELAUNAY_STEPS_PER_M 256.0

typedef struct {
    int32_t x, y;
    uint32_t side; /* one that leaves it */
    bool changed;  /* set when a triangle round it changes; the caller's to clear */
} tw_delaunay_vertex;

/* Triangle t has the sides 3t to 3t + 2, anticlockwise. */
typedef struct {
    uint32_t from; /* a vertex */
    uint32_t twin; /* the same side of the triangle beyond, or TW_NO_SIDE */
} tw_side;

typedef struct {
    /* The first four are the corners of a box round all the rest. */
    TW_LIST(tw_delaunay_vertex) vertices;
    TW_LIST(tw_side) sides;
    tw_indices unchecked;
} tw_delaunay;

/* The side that follows in the same triangle. */
static inline uint32_t tw_side_next(uint32_t side)
{
    return side % 3 == 2 ? side - 2 : side + 1;
}

/* The one that comes before. */
static inline uint32_t tw_side_previous(uint32_t side)
{
    return side % 3 == 0 ? side + 2 : side - 1;
}

/* The next side anticlockwise that leaves the same vertex, which is none of the first four. */
static inline uint32_t tw_side_turn(const tw_delaunay *mesh, uint32_t side)
{
    return mesh->sides.items[tw_side_previous(side)].twin;
}

/* Where a side begins, in metres. */
static inline tw_vec tw_side_start(const tw_delaunay *mesh, uint32_t side)
{
    tw_delaunay_vertex start = mesh->vertices.items[mesh->sides.items[side].from];
    return (tw_vec){start.x / TW_DELAUNAY_STEPS_PER_M, start.y / TW_DELAUNAY_STEPS_PER_M};
}

/* Begins one with no points, and room for about `count`. They must lie within 2,000 km of the
 * origin each way: any that don't are moved. */
bool tw_delaunay_begin(tw_job *job, size_t count, tw_delaunay *mesh);

/* Adds a point, or finds the vertex that is there already. `*vertex` comes in as one nearby, from
 * which the search sets out. */
bool tw_delaunay_insert(tw_job *job, tw_delaunay *mesh, tw_vec point, uint32_t *vertex);

/* The side from one vertex to another, or TW_NO_SIDE. */
uint32_t tw_delaunay_side(const tw_delaunay *mesh, uint32_t from, uint32_t to);
