#include "render/draw/mesh.h"

static void fill(GLenum target, GLuint buffer, size_t bytes, const void *data)
{
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)bytes, data, GL_STATIC_DRAW);
}

tw_mesh_on_gpu tw_mesh_begin_upload(tw_vec origin, const void *vertices, size_t vertex_bytes,
                                    const uint32_t *indices, size_t index_count)
{
    tw_mesh_on_gpu mesh = {.index_count = (GLsizei)index_count, .origin = origin};
    glGenVertexArrays(1, &mesh.vertex_array);
    glBindVertexArray(mesh.vertex_array);
    glGenBuffers(TW_COUNT(mesh.buffers), mesh.buffers);
    fill(GL_ELEMENT_ARRAY_BUFFER, mesh.buffers[0], index_count * sizeof *indices, indices);
    fill(GL_ARRAY_BUFFER, mesh.buffers[1], vertex_bytes, vertices);
    return mesh;
}

tw_mesh_on_gpu tw_mesh_upload(const tw_mesh *mesh, const tw_vertex_extra *extras)
{
    if (mesh->index_count == 0)
        return (tw_mesh_on_gpu){0};
    size_t stride = sizeof(tw_mesh_vertex);
    tw_mesh_on_gpu on_gpu =
        tw_mesh_begin_upload((tw_vec){mesh->origin_x_m, mesh->origin_y_m}, mesh->vertices,
                             mesh->vertex_count * stride, mesh->indices, mesh->index_count);
    tw_gl_attribute(0, 3, GL_FLOAT, false, stride, offsetof(tw_mesh_vertex, position));
    tw_gl_attribute(1, 3, GL_FLOAT, false, stride, offsetof(tw_mesh_vertex, normal));
    tw_gl_attribute(2, 2, GL_FLOAT, false, stride, offsetof(tw_mesh_vertex, bank_m));
    tw_gl_attribute(3, 4, GL_FLOAT, false, stride, offsetof(tw_mesh_vertex, across_m));
    if (extras) {
        fill(GL_ARRAY_BUFFER, on_gpu.buffers[2], mesh->vertex_count * sizeof *extras, extras);
        tw_gl_attribute(4, 4, GL_FLOAT, false, sizeof *extras, 0);
    }
    glBindVertexArray(0);
    return on_gpu;
}

void tw_mesh_unload(tw_mesh_on_gpu *mesh)
{
    glDeleteVertexArrays(1, &mesh->vertex_array);
    glDeleteBuffers(TW_COUNT(mesh->buffers), mesh->buffers);
    *mesh = (tw_mesh_on_gpu){0};
}
