/* The chunks of the rivers' sheets that are near the eye, loaded a few each frame. */
#pragma once

#include "render/draw/mesh.h"
#include "render/view/area_view.h"

#define TW_RIVER_LOAD_M 520.0
#define TW_RIVER_UNLOAD_M 660.0

typedef struct {
    size_t number;
    tw_box box;    /* as the library has it, which for a wide river is far too large */
    tw_box bounds; /* of its mesh, once that is loaded */
    tw_height_range span;
    bool is_loaded;
    tw_vec3 sun; /* that shaded it */
    tw_mesh_on_gpu mesh;
} tw_river_chunk;

typedef TW_LIST(tw_river_chunk) tw_river_chunks;

typedef struct {
    tw_river_chunks chunks, spare; /* by number, which is the order to draw them in */
    TW_LIST(size_t) near;
    double whole_m; /* every chunk within this distance is loaded */
} tw_loaded_sheets;

/* Zero is an empty set. It loads the nearest first, and begins no chunk that is likely to end after
 * `until_ms`, by tw_now_ms; but if any is missing, it loads one. */
bool tw_loaded_sheets_update(tw_job *job, tw_loaded_sheets *rivers, const tw_area_view *view,
                             tw_vec eye, tw_vec3 sun, double until_ms);
void tw_loaded_sheets_close(tw_loaded_sheets *rivers);
