/* Models of the scenery's buildings, bridges, quays and boats. */
#pragma once

#include "render/draw/lattice.h"
#include "render/draw/mesh.h"
#include "render/view/area_view.h"

/* Few models stand taller, or reach further from their middles. One that does may appear late, at
 * the edge of the picture. */
#define TW_TALLEST_MODEL_M 220.0
#define TW_WIDEST_MODEL_M 70.0

typedef TW_LIST(tw_thing) tw_things;

typedef enum {
    TW_MATERIAL_PLAIN,
    TW_MATERIAL_WALL,
    TW_MATERIAL_TILES,
    TW_MATERIAL_DECK, /* plain, but never thinner than a pixel where edges aren't smoothed */
    TW_MATERIAL_MASONRY,
    TW_MATERIAL_WAKE,
} tw_material;

typedef struct {
    float position[3];     /* from the tile's south-west corner */
    float extent_m;        /* of its thing, which sets how far off that fades */
    float along_m, over_m; /* where it is on a wall or a pitched roof */
    float ground_m;        /* what it sinks into as it fades */
    uint16_t anchor[2];    /* its thing's middle, in 65,536ths of the tile */
    uint8_t color[3], material;
    int8_t normal[3];
    /* From 0 to 127: how much of a wall is glass; the way up a deck; the way along a wake. */
    int8_t share;
    float sunshine; /* that the hills let through */
} tw_vertex;

typedef struct {
    TW_LIST(tw_vertex) vertices;
    tw_indices indices;
    tw_things things; /* largest first, so that drawing a first part leaves out the smallest */
    tw_indices ends;  /* by thing: where its indices end */
} tw_models;

/* The square that things stand in. */
typedef struct {
    const tw_area_view *view;
    const tw_lattice *heights, *sunshine;
    double sag_m; /* how far its mesh may lie beneath the heights */
} tw_model_site;

/* Adds the triangles of `models->things`. */
bool tw_model_things(tw_job *job, const tw_model_site *site, tw_models *models);

/* With the attributes of shaders/render/models.vert.glsl. */
tw_mesh_on_gpu tw_models_upload(const tw_models *models, tw_vec origin);

/* Any corner: they are counted round and round. */
static inline tw_vec tw_thing_corner(const tw_thing *thing, int i)
{
    return (tw_vec){thing->corners[i % 4][0], thing->corners[i % 4][1]};
}

/* A place within a thing's corners: u along its first edge, and v across. */
static inline tw_vec tw_thing_at(const tw_thing *thing, double u, double v)
{
    return tw_lerp(tw_lerp(tw_thing_corner(thing, 0), tw_thing_corner(thing, 1), u),
                   tw_lerp(tw_thing_corner(thing, 3), tw_thing_corner(thing, 2), u), v);
}

/* The lengths of its first edge, and of the one across. */
static inline tw_vec tw_thing_size(const tw_thing *thing)
{
    return (tw_vec){tw_distance(tw_thing_corner(thing, 0), tw_thing_corner(thing, 1)),
                    tw_distance(tw_thing_corner(thing, 0), tw_thing_corner(thing, 3))};
}

/* A walk along a building's walls, each of which has the building on its left. Zero begins it. */
typedef struct {
    size_t outline, next;
    tw_vec from, to;
} tw_wall;

/* Moves on to the next wall. False once there are no more. */
bool tw_next_wall(const tw_thing *building, tw_wall *wall);
