/* A mesh while it is being made. */
#pragma once

#include "runtime/terrain/ground.h"

/* Where the water's surface bends between three vertices, the terrain gives way by this share of
 * the bend: the most that a straight edge can cut off. */
#define TW_CUT_SHARE 0.5

/* The edge of any water lies at least this far into the ground. */
#define TW_BURIAL_M 0.16

typedef struct {
    tw_mesh mesh; /* what the caller sees */
    tw_job job;   /* owns the rest, and this struct */
    tw_mesh_vertex *vertices;
    uint32_t *indices;
    size_t most_vertices, most_triangles;
    float *flows_mps; /* NULL unless there is room for them */
} tw_mesh_maker;

/* With room for that many. NULL if there is no memory, with `error` filled in. */
tw_mesh_maker *tw_mesh_begin(const tw_ground *ground, tw_vec origin, size_t vertices,
                             size_t triangles, tw_error *error);

/* Gives each vertex a flow of 0. Returns the maker, or frees it and fails as tw_mesh_begin does. */
tw_mesh_maker *tw_mesh_make_room_for_flow(tw_mesh_maker *maker, tw_error *error);

/* Adds an opaque one that faces up, for the caller to finish. `at` is in the area's metres. */
tw_mesh_vertex *tw_mesh_add_vertex(tw_mesh_maker *maker, tw_vec at, double height_m);

/* Anticlockwise from above. */
void tw_mesh_add_triangle(tw_mesh_maker *maker, uint32_t a, uint32_t b, uint32_t c);

/* True of a triangle that has no area, or that faces down and is under a millimetre wide on a map.
 * Rounding to floats does that to some where a sheet fans round one point. */
bool tw_is_spoilt_sliver(const float a[3], const float b[3], const float c[3]);

/* Of a surface that rises by `slope` for each metre east and north. */
void tw_mesh_set_normal(tw_mesh_vertex *vertex, tw_vec slope);
