/* Flat land is drawn as a quadtree of square tiles, each about as large on the screen as the
 * next. This is what one holds, worked out on the CPU, on any thread. */
#pragma once

#include "render/models/things.h"
#include "render/tiles/canvas.h"
#include "render/view/area_view.h"

enum {
    TW_FLAT_TILE_CELLS = 8, /* a side of its mesh */
};

/* A tile has 3D models of the things that are at least this many of its pixels across. */
#define TW_LEAST_MODEL_PIXELS 1.6

/* The flow is in 32nds of a metre a second from 128, and the half width in 32nds of a sample. */
typedef struct {
    uint8_t flow_x, flow_y, blend, half_width;
} tw_water_sample;

/* Samples lie on a grid whose outer rows and columns are on the tile's edges. */
typedef struct {
    uint32_t side;
    float *bank_m;
    tw_water_sample *samples;
    uint64_t wet_cells; /* a bit for each cell of the mesh in which water may show */
} tw_flat_tile_water;

typedef struct {
    tw_canvas *picture;
    tw_flat_tile_water water;
    tw_models models;
} tw_flat_tile_content;

typedef struct {
    GLuint picture, bank, samples; /* textures */
    uint32_t water_side;
    uint64_t wet_cells;
    tw_mesh_on_gpu models;
    tw_things things; /* as in tw_models */
    tw_indices ends;
} tw_flat_tile_on_gpu;

/* The job owns the content. `sun` is a unit vector, with y to the north. */
bool tw_flat_tile_build(tw_job *job, const tw_area_view *view, tw_vec3 sun, tw_box box,
                        tw_flat_tile_content *content);

/* The parts of that which paint its picture and sample its water. */
void tw_paint_flat(const tw_scenery *scenery, tw_vec3 sun, tw_box box, const tw_things *things,
                   tw_canvas *canvas);
bool tw_sample_water(tw_job *job, const tw_area_view *view, tw_box box, tw_flat_tile_water *water);

/* `job` is the one that built it. It is left with only the lists that the tile points to. */
tw_flat_tile_on_gpu tw_flat_tile_upload(tw_job *job, tw_box box,
                                        const tw_flat_tile_content *content);
void tw_flat_tile_unload(tw_flat_tile_on_gpu *tile); /* a zeroed one is allowed */
