/* Triangles for a tile's buildings, trees and bridges. They go in one buffer, because a software
 * renderer pays for each instance of an instanced draw about as much as for a whole house. */
#include "render/models/things.h"

#include "runtime/base/noise.h"

enum {
    MOST_VERTICES = 64,
    MOST_INDICES = 192
}; /* of any one model */

static const double DECK_M = 1.3, PARAPET_M = 1.1, PARAPET_WIDTH_M = 0.9, PIER_M = 2.4;

static const float CONCRETE[3] = {0.84F, 0.83F, 0.79F}, BARK[3] = {0.33F, 0.3F, 0.25F};
static const float WALLS[][3] = {{0.84F, 0.83F, 0.80F}, {0.74F, 0.74F, 0.73F},
                                 {0.82F, 0.78F, 0.70F}, {0.64F, 0.66F, 0.68F},
                                 {0.9F, 0.89F, 0.87F},  {0.56F, 0.62F, 0.68F}};

typedef struct {
    tw_models *models;
    tw_vec origin;
    tw_vertex pen; /* the next vertex, but for its position and normal */
} builder;

static tw_vec3 raised(tw_vec at, double height_m)
{
    return (tw_vec3){at.x, at.y, height_m};
}

static void dip_pen(builder *b, const float color[3], tw_material material)
{
    for (int c = 0; c < 3; c++)
        b->pen.color[c] = (uint8_t)(color[c] * UINT8_MAX);
    b->pen.material = (uint8_t)material;
}

static uint32_t add_vertex(builder *b, tw_vec3 at, tw_vec3 normal)
{
    double scale =
        INT8_MAX /
        tw_max(sqrt(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z), 1e-9);
    assert(b->models->vertices.count < b->models->vertices.capacity);
    tw_vertex *v = &b->models->vertices.items[b->models->vertices.count];
    *v = b->pen;
    v->position[0] = (float)(at.x - b->origin.x);
    v->position[1] = (float)(at.y - b->origin.y);
    v->position[2] = (float)at.z;
    v->normal[0] = (int8_t)(normal.x * scale);
    v->normal[1] = (int8_t)(normal.y * scale);
    v->normal[2] = (int8_t)(normal.z * scale);
    return (uint32_t)b->models->vertices.count++;
}

/* A flat polygon, anticlockwise from outside. */
static void add_face(builder *b, const tw_vec3 *p, uint32_t count)
{
    tw_vec3 u = {p[2].x - p[0].x, p[2].y - p[0].y, p[2].z - p[0].z};
    tw_vec3 v = {p[count - 1].x - p[1].x, p[count - 1].y - p[1].y, p[count - 1].z - p[1].z};
    tw_vec3 normal = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    uint32_t first = (uint32_t)b->models->vertices.count;
    for (uint32_t i = 0; i < count; i++) {
        b->pen.along_m = (float)tw_length((tw_vec){p[i].x - p[0].x, p[i].y - p[0].y});
        add_vertex(b, p[i], normal);
        if (i >= 2)
            tw_add_triangle(&b->models->indices, first, first + i - 1, first + i);
    }
}

/* A box over part of a thing. Heights are given at the start (x) and end (y) of its first edge. */
typedef struct {
    tw_vec3 low[4], high[4];
} prism;

static prism prism_of(const tw_thing *thing, tw_box uv, tw_vec bottom_m, tw_vec top_m)
{
    prism p;
    for (int i = 0; i < 4; i++) {
        bool at_end = i == 1 || i == 2;
        tw_vec at = tw_thing_at(thing, at_end ? uv.max.x : uv.min.x, i >= 2 ? uv.max.y : uv.min.y);
        p.low[i] = raised(at, tw_max(at_end ? bottom_m.y : bottom_m.x, 0));
        p.high[i] = raised(at, at_end ? top_m.y : top_m.x);
    }
    return p;
}

/* A `step` of 2 leaves out the two ends. */
static void add_sides(builder *b, const prism *p, int step)
{
    for (int i = 0; i < 4; i += step)
        add_face(b, (tw_vec3[]){p->low[i], p->low[(i + 1) % 4], p->high[(i + 1) % 4], p->high[i]},
                 4);
}

static void add_hipped_roof(builder *b, const tw_thing *house, const tw_vec3 eaves[4])
{
    double hip = 0.24 * tw_random(house->variety, 1);
    tw_vec3 start = raised(tw_thing_at(house, hip, 0.5), house->top_height_m);
    tw_vec3 end = raised(tw_thing_at(house, 1 - hip, 0.5), house->top_height_m);
    add_face(b, (tw_vec3[]){eaves[0], eaves[1], end, start}, 4);
    add_face(b, (tw_vec3[]){eaves[2], eaves[3], start, end}, 4);
    add_face(b, (tw_vec3[]){eaves[1], eaves[2], end}, 3);
    add_face(b, (tw_vec3[]){eaves[3], eaves[0], start}, 3);
}

/* The housing of a lift or a water tank. */
static void add_roof_hut(builder *b, const tw_thing *thing)
{
    tw_vec from = {0.12 + 0.45 * tw_random(thing->variety, 2),
                   0.12 + 0.45 * tw_random(thing->variety, 3)};
    tw_vec roof_m = {thing->height_m, thing->height_m};
    prism hut = prism_of(thing, (tw_box){from, {from.x + 0.26, from.y + 0.3}}, roof_m,
                         tw_add(roof_m, (tw_vec){2.6, 2.6}));
    add_sides(b, &hut, 1);
    add_face(b, hut.high, 4);
}

static void add_building(builder *b, const tw_thing *thing, bool in_detail)
{
    prism walls = prism_of(thing, (tw_box){{0, 0}, {1, 1}}, (tw_vec){0, 0},
                           (tw_vec){thing->height_m, thing->height_m});
    b->pen.glazing =
        (int8_t)(INT8_MAX * tw_random(thing->variety, 6) * tw_min(thing->height_m / 30, 1));
    dip_pen(b, WALLS[tw_hash(thing->variety, 0) % TW_COUNT(WALLS)], TW_MATERIAL_WALL);
    add_sides(b, &walls, 1);
    dip_pen(b, thing->color, TW_MATERIAL_PLAIN);
    if (thing->top_height_m > thing->height_m) {
        add_hipped_roof(b, thing, walls.high);
        return;
    }
    add_face(b, walls.high, 4);
    if (in_detail)
        add_roof_hut(b, thing);
}

static void add_span(builder *b, const tw_thing *span)
{
    double parapet =
        PARAPET_WIDTH_M / tw_distance(tw_thing_corner(span, 0), tw_thing_corner(span, 3));
    double pier =
        PIER_M / tw_max(tw_distance(tw_thing_corner(span, 0), tw_thing_corner(span, 1)), PIER_M);
    tw_vec road_m = {span->height_m, span->top_height_m};
    tw_vec under_m = tw_sub(road_m, (tw_vec){DECK_M, DECK_M});
    dip_pen(b, span->color, TW_MATERIAL_PLAIN);
    add_face(b, prism_of(span, (tw_box){{0, 0}, {1, 1}}, under_m, road_m).high, 4);
    dip_pen(b, CONCRETE, TW_MATERIAL_PLAIN);
    for (int side = 0; side < 2; side++) {
        double from = side ? 1 - parapet : 0;
        prism wall = prism_of(span, (tw_box){{0, from}, {1, from + parapet}}, under_m,
                              tw_add(road_m, (tw_vec){PARAPET_M, PARAPET_M}));
        add_sides(b, &wall, 2);
        add_face(b, wall.high, 4);
    }
    if (span->variety % 2 == 0 && under_m.x > 0) {
        prism leg = prism_of(span, (tw_box){{0, 0.15}, {pier, 0.85}}, (tw_vec){0, 0},
                             (tw_vec){under_m.x, under_m.x});
        add_sides(b, &leg, 1);
    }
}

/* Rings of points round a lumpy ball, from its top to its bottom. */
static void add_crown(builder *b, const tw_thing *tree, uint32_t rings, uint32_t around)
{
    tw_vec middle = {tree->x_m, tree->y_m};
    double radius_m = tree->extent_m / 2;
    double half_m = 0.39 * tree->height_m;
    uint32_t top = add_vertex(b, raised(middle, tree->height_m), (tw_vec3){0, 0, 1});
    uint32_t bottom =
        add_vertex(b, raised(middle, tree->height_m - 2 * half_m), (tw_vec3){0, 0, -1});
    for (uint32_t k = 0; k < rings * around; k++) {
        uint32_t ring = k / around;
        double angle =
            2 * M_PI * ((k % around + 0.5 * ring) / around + tw_random(tree->variety, 4));
        double rise = rings == 1 ? 0.1 : 0.62 - 1.15 * ring / (rings - 1);
        double out =
            sqrt(1 - rise * rise) * (1 - 0.2 * tw_random(tree->variety, 5 + k) * (rings > 1));
        tw_vec3 normal = {cos(angle) * out, sin(angle) * out, rise};
        uint32_t own =
            add_vertex(b,
                       raised(tw_add(middle, tw_scale((tw_vec){normal.x, normal.y}, radius_m)),
                              tree->height_m + half_m * (rise - 1)),
                       normal);
        uint32_t next = own - k % around + (k + 1) % around;
        tw_add_triangle(&b->models->indices, ring == 0 ? top : next - around, own, next);
        tw_add_triangle(&b->models->indices, ring == rings - 1 ? bottom : own + around, next, own);
    }
}

static void add_tree(builder *b, const tw_thing *tree, bool in_detail)
{
    dip_pen(b, tree->color, TW_MATERIAL_LEAVES);
    add_crown(b, tree, in_detail ? 3 : 1, in_detail ? 6 : 5);
    if (!in_detail)
        return;
    double fork_m = 0.4 * tree->height_m;
    prism trunk = prism_of(tree, (tw_box){{0.47, 0.47}, {0.53, 0.53}}, (tw_vec){0, 0},
                           (tw_vec){fork_m, fork_m});
    dip_pen(b, BARK, TW_MATERIAL_PLAIN);
    add_sides(b, &trunk, 1);
}

bool tw_model_things(tw_job *job, tw_box box, bool in_detail, tw_models *models)
{
    builder b = {.models = models, .origin = box.min};
    double scale = (UINT16_MAX + 1) / (box.max.x - box.min.x);
    for (size_t i = 0; i < models->things.count; i++) {
        const tw_thing *thing = &models->things.items[i];
        if (!TW_RESERVE(job, &models->vertices, MOST_VERTICES) ||
            !TW_RESERVE(job, &models->indices, MOST_INDICES))
            return false;
        b.pen =
            (tw_vertex){.extent_m = thing->extent_m,
                        .anchor = {(uint16_t)tw_min((thing->x_m - box.min.x) * scale, UINT16_MAX),
                                   (uint16_t)tw_min((thing->y_m - box.min.y) * scale, UINT16_MAX)}};
        if (thing->kind == TW_THING_BUILDING)
            add_building(&b, thing, in_detail);
        else if (thing->kind == TW_THING_TREE)
            add_tree(&b, thing, in_detail);
        else
            add_span(&b, thing);
        if (!TW_PUSH(job, &models->ends, (uint32_t)models->indices.count))
            return false;
    }
    return true;
}

tw_mesh_on_gpu tw_models_upload(const tw_models *models, tw_vec origin)
{
    size_t stride = sizeof(tw_vertex);
    tw_mesh_on_gpu mesh =
        tw_mesh_begin_upload(origin, models->vertices.items, models->vertices.count * stride,
                             models->indices.items, models->indices.count);
    tw_gl_attribute(0, 4, GL_FLOAT, false, stride, offsetof(tw_vertex, position));
    tw_gl_attribute(1, 2, GL_UNSIGNED_SHORT, false, stride, offsetof(tw_vertex, anchor));
    tw_gl_attribute(2, 4, GL_UNSIGNED_BYTE, true, stride, offsetof(tw_vertex, color));
    tw_gl_attribute(3, 4, GL_BYTE, true, stride, offsetof(tw_vertex, normal));
    tw_gl_attribute(4, 1, GL_FLOAT, false, stride, offsetof(tw_vertex, along_m));
    glBindVertexArray(0);
    return mesh;
}
