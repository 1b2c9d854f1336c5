/* The library's meshes, on the GPU. */
#pragma once

#include "gpu/gl.h"
#include "render/view/camera.h"

#include <assert.h>

typedef struct {
    GLuint vertex_array, buffers[3];
    GLsizei index_count;
    tw_vec origin;
} tw_mesh_on_gpu;

/* What the renderer adds to a vertex: attribute 4. */
typedef struct {
    float values[4];
} tw_vertex_extra;

/* Attributes 0 to 3 are tw_mesh_vertex's position, normal, bank and depth, and the rest. `extras`
 * is NULL, or has one for each vertex. */
tw_mesh_on_gpu tw_mesh_upload(const tw_mesh *mesh, const tw_vertex_extra *extras);
void tw_mesh_unload(tw_mesh_on_gpu *mesh); /* a zeroed one is allowed */

/* For vertices of another layout. It leaves them bound, for the caller to describe. */
tw_mesh_on_gpu tw_mesh_begin_upload(tw_vec origin, const void *vertices, size_t vertex_bytes,
                                    const uint32_t *indices, size_t index_count);

/* Room for it must have been reserved. */
static inline void tw_add_triangle(tw_indices *indices, uint32_t a, uint32_t b, uint32_t c)
{
    assert(indices->count + 3 <= indices->capacity);
    indices->items[indices->count++] = a;
    indices->items[indices->count++] = b;
    indices->items[indices->count++] = c;
}
