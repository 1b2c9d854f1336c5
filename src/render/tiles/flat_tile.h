/* The ground is drawn as a quadtree of square patches, each about as large on the screen as the
 * next. This is what one holds, worked out on the CPU, on any thread. */
#pragma once

#include "render/tiles/canvas.h"
#include "render/view/area_view.h"
#include "render/view/camera.h"

enum {
    TW_FLAT_TILE_CELLS = 8, /* a side of its mesh */
};

/* A patch has 3D models of the things that are at least this many of its pixels across. */
#define TW_LEAST_MODEL_PIXELS 1.6

/* No model stands taller, or reaches further from its middle. */
#define TW_TALLEST_MODEL_M 220.0
#define TW_WIDEST_MODEL_M 70.0

typedef TW_LIST(tw_thing) tw_things;

typedef enum {
    TW_MATERIAL_PLAIN,
    TW_MATERIAL_WALL,
    TW_MATERIAL_LEAVES,
} tw_material;

typedef struct {
    float position[3];  /* from the patch's south-west corner */
    float extent_m;     /* of its thing, which sets how far off that fades */
    uint16_t anchor[2]; /* its thing's middle, in 65,536ths of the patch */
    uint8_t color[3], material;
    int8_t normal[3];
    int8_t glazing; /* of a wall: from small windows at 0 to all glass at 127 */
    float along_m;  /* on a wall */
} tw_vertex;

typedef struct {
    TW_LIST(tw_vertex) vertices;
    tw_indices indices;
    tw_things things; /* largest first, so that drawing a first part leaves out the smallest */
    tw_indices ends;  /* by thing: where its indices end */
} tw_models;

/* The flow is in 32nds of a metre a second from 128, and the half width in 32nds of a sample. */
typedef struct {
    uint8_t flow_x, flow_y, blend, half_width;
} tw_water_sample;

/* Samples lie on a grid whose outer rows and columns are on the patch's edges. */
typedef struct {
    uint32_t side;
    float *bank_m;
    tw_water_sample *samples;
    uint64_t wet_cells; /* a bit for each cell of the mesh in which water may show */
} tw_flat_tile_water;

typedef struct {
    tw_canvas *ground;
    tw_flat_tile_water water;
    tw_models models;
} tw_flat_tile_content;

/* `sun` is a unit vector, with y to the north. */
bool tw_flat_tile_build(tw_job *job, const tw_area_view *sheet, tw_vec3 sun, tw_box box,
                        tw_flat_tile_content *content);

/* The parts of that. */
void tw_paint_flat(const tw_scenery *scenery, tw_vec3 sun, tw_box box, const tw_things *things,
                   tw_canvas *raster);
bool tw_sample_water(tw_job *job, const tw_area_view *sheet, tw_box box, tw_flat_tile_water *water);
bool tw_model_things(tw_job *job, tw_box box, bool in_detail, tw_models *models);

/* Where the shadow of a point that high falls, from its foot. */
tw_vec tw_shadow_offset(tw_vec3 sun, double height_m);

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
