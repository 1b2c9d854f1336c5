/* Triangles for buildings, bridges, quays and boats. They go in one buffer, because a software
 * renderer pays for each instance of an instanced draw about as much as for a whole house. */
#include "render/models/modeller.h"

bool tw_next_wall(const tw_thing *building, tw_wall *wall)
{
    if (building->outline_count == 0) {
        wall->from = tw_thing_corner(building, (int)wall->next);
        wall->to = tw_thing_corner(building, (int)++wall->next);
        return wall->next <= 4;
    }
    for (; wall->outline < building->outline_count; wall->outline++, wall->next = 0) {
        const tw_thing_outline *outline = &building->outlines[wall->outline];
        if (wall->next + 1 < outline->point_count) {
            const double *p = &outline->points[2 * wall->next++];
            wall->from = (tw_vec){p[0], p[1]};
            wall->to = (tw_vec){p[2], p[3]};
            return true;
        }
    }
    return false;
}

bool tw_model_things(tw_job *job, const tw_model_site *site, tw_models *models)
{
    static void (*const ADDERS[])(tw_modeller *) = {[TW_THING_BUILDING] = tw_add_building,
                                                    [TW_THING_BRIDGE] = tw_add_span,
                                                    [TW_THING_QUAY] = tw_add_quay,
                                                    [TW_THING_BOAT] = tw_add_boat};
    tw_modeller b = {job, models, site, .thing = models->things.items};
    tw_box box = site->heights->box;
    double scale = (UINT16_MAX + 1) / (box.max.x - box.min.x);
    for (size_t i = 0; i < models->things.count; i++, b.thing++) {
        tw_vec at = {b.thing->x_m, b.thing->y_m};
        b.pen =
            (tw_vertex){.extent_m = b.thing->extent_m,
                        .anchor = {(uint16_t)tw_clamp((at.x - box.min.x) * scale, 0, UINT16_MAX),
                                   (uint16_t)tw_clamp((at.y - box.min.y) * scale, 0, UINT16_MAX)},
                        .sunshine = (float)tw_lattice_at(site->sunshine, at)};
        assert(b.thing->kind < TW_COUNT(ADDERS) && ADDERS[b.thing->kind]);
        ADDERS[b.thing->kind](&b);
        if (!TW_PUSH(job, &models->ends, (uint32_t)models->indices.count))
            return false;
    }
    tw_release(job, b.cuts.items);
    tw_release(job, b.crossings.items);
    return job->error.status == TW_OK;
}

tw_mesh_on_gpu tw_models_upload(const tw_models *models, tw_vec origin)
{
    size_t stride = sizeof(tw_vertex);
    tw_mesh_on_gpu mesh =
        tw_mesh_begin_upload(origin, models->vertices.items, models->vertices.count * stride,
                             models->indices.items, models->indices.count);
    tw_gl_attribute(0, 4, GL_FLOAT, false, stride, offsetof(tw_vertex, position));
    tw_gl_attribute(1, 3, GL_FLOAT, false, stride, offsetof(tw_vertex, along_m));
    tw_gl_attribute(2, 2, GL_UNSIGNED_SHORT, false, stride, offsetof(tw_vertex, anchor));
    tw_gl_attribute(3, 4, GL_UNSIGNED_BYTE, true, stride, offsetof(tw_vertex, color));
    tw_gl_attribute(4, 4, GL_BYTE, true, stride, offsetof(tw_vertex, normal));
    tw_gl_attribute(5, 1, GL_FLOAT, false, stride, offsetof(tw_vertex, sunshine));
    glBindVertexArray(0);
    return mesh;
}
