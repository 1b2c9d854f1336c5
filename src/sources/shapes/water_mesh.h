/* Water cut into Delaunay triangles whose corners are on its shores. The shores' edges are halved
 * until each is a side of one, and no longer than the water beside it is wide. The centres of the
 * triangles' circles then trace the medial axis. */
#pragma once

#include "runtime/geo/rings.h"
#include "sources/shapes/delaunay.h"

#define TW_NO_VERTEX UINT32_MAX

typedef struct {
    tw_delaunay delaunay;
    tw_rings shores;     /* as they were given, with the points that were added */
    uint32_t *vertex_of; /* by point of those; TW_NO_VERTEX on a ring that was left out */
    uint32_t *side_of;   /* likewise: the side along the edge from there, or TW_NO_SIDE */
    bool *is_shore;      /* by side: it has the water on its left, and land beyond */
    bool *is_wet;        /* by triangle */
} tw_water_mesh;

/* `shores` are in metres, never cross, and have the water on their left. `wanted` says which rings
 * to use: all of a body's, or none. */
bool tw_water_mesh_build(tw_job *job, const tw_rings *shores, const bool *wanted,
                         tw_water_mesh *mesh);
