#include "render/models/modeller.h"

void tw_dip_pen(tw_modeller *b, const float color[3], tw_material material)
{
    for (int c = 0; c < 3; c++)
        b->pen.color[c] = (uint8_t)(color[c] * UINT8_MAX);
    b->pen.material = (uint8_t)material;
}

double tw_footing_m(const tw_modeller *b, tw_vec at, double height_m)
{
    return tw_min(height_m, tw_lattice_at(b->site->heights, at) - b->thing->base_m) -
           b->site->sag_m;
}

tw_vertex *tw_add_face(tw_modeller *b, const tw_vec3 p[4])
{
    tw_vec3 u = {p[2].x - p[0].x, p[2].y - p[0].y, p[2].z - p[0].z};
    tw_vec3 v = {p[3].x - p[1].x, p[3].y - p[1].y, p[3].z - p[1].z};
    tw_vec3 normal = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    double length = sqrt(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z);
    tw_models *models = b->models;
    if (length < 1e-4 || !TW_RESERVE(b->job, &models->vertices, 4) ||
        !TW_RESERVE(b->job, &models->indices, 6))
        return NULL;
    b->pen.normal[0] = (int8_t)(INT8_MAX * normal.x / length);
    b->pen.normal[1] = (int8_t)(INT8_MAX * normal.y / length);
    b->pen.normal[2] = (int8_t)(INT8_MAX * normal.z / length);
    tw_vec level = tw_unit(tw_left((tw_vec){normal.x, normal.y}));
    bool is_afloat = b->thing->kind == TW_THING_BOAT;
    uint32_t first = (uint32_t)models->vertices.count;
    for (int i = 0; i < 4; i++) {
        tw_vec at = {p[i].x, p[i].y};
        b->pen.position[0] = (float)(at.x - b->site->heights->box.min.x);
        b->pen.position[1] = (float)(at.y - b->site->heights->box.min.y);
        b->pen.position[2] = (float)(b->thing->base_m + p[i].z);
        b->pen.along_m = (float)tw_dot(level, tw_sub(at, (tw_vec){p[0].x, p[0].y}));
        b->pen.over_m = (float)p[i].z;
        b->pen.ground_m =
            (float)(is_afloat ? b->thing->base_m : tw_lattice_at(b->site->heights, at));
        if (b->pen.material == TW_MATERIAL_DECK)
            b->pen.share =
                b->pen.normal[2] > 64 || (b->pen.normal[2] > -64 && i >= 2) ? INT8_MAX : 0;
        models->vertices.items[models->vertices.count++] = b->pen;
    }
    tw_add_triangle(&models->indices, first, first + 1, first + 2);
    tw_add_triangle(&models->indices, first, first + 2, first + 3);
    return &models->vertices.items[first];
}

tw_prism tw_prism_of(const tw_thing *thing, tw_box uv, tw_vec bottom_m, tw_vec top_m)
{
    tw_prism p;
    for (int i = 0; i < 4; i++) {
        bool at_end = i == 1 || i == 2;
        tw_vec at = tw_thing_at(thing, at_end ? uv.max.x : uv.min.x, i >= 2 ? uv.max.y : uv.min.y);
        p.low[i] = tw_raised(at, at_end ? bottom_m.y : bottom_m.x);
        p.high[i] = tw_raised(at, at_end ? top_m.y : top_m.x);
    }
    return p;
}

void tw_add_sides(tw_modeller *b, const tw_prism *p, int step)
{
    for (int i = 0; i < 4; i += step)
        tw_add_face(b,
                    (tw_vec3[]){p->low[i], p->low[(i + 1) % 4], p->high[(i + 1) % 4], p->high[i]});
}

void tw_add_underside(tw_modeller *b, const tw_prism *p)
{
    tw_add_face(b, (tw_vec3[]){p->low[3], p->low[2], p->low[1], p->low[0]});
}
