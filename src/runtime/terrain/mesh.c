#include "runtime/terrain/mesh.h"

/* A triangle under a millimetre wide is a sliver, and one under a tenth of a square millimetre is
 * nothing. */
static const double SLIVER_M = 1e-3, LEAST_AREA_M2 = 1e-7;

tw_mesh_maker *tw_mesh_begin(const tw_ground *ground, tw_vec origin, size_t vertices,
                             size_t triangles, tw_error *error)
{
    tw_job job = tw_job_child(&ground->job);
    tw_mesh_maker *maker = TW_NEW(&job, tw_mesh_maker, 1);
    tw_mesh_vertex *vertex_room = TW_NEW(&job, tw_mesh_vertex, vertices);
    uint32_t *index_room = TW_NEW(&job, uint32_t, 3 * triangles);
    if (!maker || !vertex_room || !index_room) {
        tw_job_end(&job, error);
        return NULL;
    }
    tw_mesh mesh = {.origin_x_m = origin.x,
                    .origin_y_m = origin.y,
                    .vertices = vertex_room,
                    .indices = index_room,
                    .low_m = INFINITY,
                    .high_m = -INFINITY};
    *maker = (tw_mesh_maker){mesh, job, vertex_room, index_room, vertices, triangles, NULL};
    return maker;
}

tw_mesh_maker *tw_mesh_make_room_for_flow(tw_mesh_maker *maker, tw_error *error)
{
    maker->mesh.flow_mps = maker->flows_mps = TW_NEW(&maker->job, float, 2 * maker->most_vertices);
    if (maker->flows_mps)
        return maker;
    tw_job job = maker->job;
    tw_job_end(&job, error);
    return NULL;
}

void tw_mesh_free(tw_mesh *mesh)
{
    if (!mesh)
        return;
    tw_job job = ((tw_mesh_maker *)mesh)->job;
    tw_job_end(&job, NULL);
}

tw_mesh_vertex *tw_mesh_add_vertex(tw_mesh_maker *maker, tw_vec at, double height_m)
{
    assert(maker->mesh.vertex_count < maker->most_vertices);
    tw_mesh *mesh = &maker->mesh;
    tw_mesh_vertex *vertex = &maker->vertices[mesh->vertex_count++];
    *vertex = (tw_mesh_vertex){.position = {(float)(at.x - mesh->origin_x_m),
                                            (float)(at.y - mesh->origin_y_m), (float)height_m},
                               .normal = {0, 0, 1},
                               .opacity = 1};
    mesh->low_m = tw_min(mesh->low_m, vertex->position[2]);
    mesh->high_m = tw_max(mesh->high_m, vertex->position[2]);
    return vertex;
}

void tw_mesh_add_triangle(tw_mesh_maker *maker, uint32_t a, uint32_t b, uint32_t c)
{
    assert(maker->mesh.index_count < 3 * maker->most_triangles);
    assert(a < maker->most_vertices && b < maker->most_vertices && c < maker->most_vertices);
    uint32_t *corners = maker->indices + maker->mesh.index_count;
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
    maker->mesh.index_count += 3;
}

bool tw_is_spoilt_sliver(const float a[3], const float b[3], const float c[3])
{
    tw_vec u = {(double)b[0] - a[0], (double)b[1] - a[1]};
    tw_vec v = {(double)c[0] - a[0], (double)c[1] - a[1]};
    double rise_u = (double)b[2] - a[2];
    double rise_v = (double)c[2] - a[2];
    /* Twice its area, as seen from above and from the side. */
    double flat_m2 = tw_cross(u, v);
    tw_vec upright_m2 = tw_sub(tw_scale(u, rise_v), tw_scale(v, rise_u));
    double squared_m4 = flat_m2 * flat_m2 + tw_dot(upright_m2, upright_m2);
    double side_m2 = tw_max(tw_dot(u, u), tw_dot(v, v));
    return squared_m4 < 4 * LEAST_AREA_M2 * LEAST_AREA_M2 ||
           (flat_m2 < 0 && flat_m2 * flat_m2 < SLIVER_M * SLIVER_M * side_m2);
}

void tw_mesh_set_normal(tw_mesh_vertex *vertex, tw_vec slope)
{
    double up = 1 / sqrt(1 + tw_dot(slope, slope));
    vertex->normal[0] = (float)(-slope.x * up);
    vertex->normal[1] = (float)(-slope.y * up);
    vertex->normal[2] = (float)up;
}
