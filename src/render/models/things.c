/* Triangles for a tile's buildings and bridges. They go in one buffer, because a software renderer
 * pays for each instance of an instanced draw about as much as for a whole house. */
#include "render/models/things.h"

#include "runtime/base/noise.h"
#include "runtime/base/sort.h"

static const double DECK_M = 1.3, PARAPET_M = 1.1, PARAPET_WIDTH_M = 0.6, PIER_M = 2.4;
static const double RIB_M = 3, POST_M = 1.2;

/* An iron arch is a lattice this deep, of bays about as long. */
static const double TRUSS_M = 7, CHORD_M = 1.1, BRACE_M = 0.6;

/* A larger tile is too far off for what stands on a flat roof to show. */
static const double DETAILED_TILE_M = 256;

static const float CONCRETE[3] = {0.76F, 0.75F, 0.71F}, IRON[3] = {0.42F, 0.46F, 0.5F};
static const float WALLS[][3] = {{0.84F, 0.83F, 0.80F}, {0.74F, 0.74F, 0.73F},
                                 {0.82F, 0.78F, 0.70F}, {0.64F, 0.66F, 0.68F},
                                 {0.9F, 0.89F, 0.87F},  {0.56F, 0.62F, 0.68F}};
static const float PLASTERS[][3] = {
    {0.92F, 0.91F, 0.87F}, {0.9F, 0.87F, 0.78F}, {0.88F, 0.78F, 0.54F}, {0.76F, 0.73F, 0.67F},
    {0.93F, 0.92F, 0.9F},  {0.8F, 0.6F, 0.52F},  {0.86F, 0.84F, 0.78F}, {0.64F, 0.72F, 0.8F}};

typedef struct {
    tw_job *job;
    tw_models *models;
    const tw_lattice *heights;
    double sag_m;
    const tw_thing *thing;
    tw_vertex pen; /* the next vertex, but for where it is and which way it faces */
    TW_LIST(double) cuts;
    TW_LIST(tw_vec) crossings;
} builder;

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

/* ---- Faces ---------------------------------------------------------------------------------- */

/* The height is over the thing's base. */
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

/* A tile's mesh may lie below the true ground, and then a foot reaches on down to it. */
static double footing_m(const builder *b, tw_vec at, double height_m)
{
    return tw_min(height_m, tw_lattice_at(b->heights, at) - b->thing->base_m) - b->sag_m;
}

/* A flat quad, anticlockwise from outside. Two of its corners may be one. A failure is left in the
 * job. */
static void add_face(builder *b, const tw_vec3 p[4])
{
    tw_vec3 u = {p[2].x - p[0].x, p[2].y - p[0].y, p[2].z - p[0].z};
    tw_vec3 v = {p[3].x - p[1].x, p[3].y - p[1].y, p[3].z - p[1].z};
    tw_vec3 normal = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    double length = sqrt(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z);
    tw_models *models = b->models;
    if (length < 1e-4 || !TW_RESERVE(b->job, &models->vertices, 4) ||
        !TW_RESERVE(b->job, &models->indices, 6))
        return;
    b->pen.normal[0] = (int8_t)(INT8_MAX * normal.x / length);
    b->pen.normal[1] = (int8_t)(INT8_MAX * normal.y / length);
    b->pen.normal[2] = (int8_t)(INT8_MAX * normal.z / length);
    tw_vec level = tw_unit(tw_left((tw_vec){normal.x, normal.y}));
    uint32_t first = (uint32_t)models->vertices.count;
    for (int i = 0; i < 4; i++) {
        tw_vec at = {p[i].x, p[i].y};
        b->pen.position[0] = (float)(at.x - b->heights->box.min.x);
        b->pen.position[1] = (float)(at.y - b->heights->box.min.y);
        b->pen.position[2] = (float)(b->thing->base_m + p[i].z);
        b->pen.along_m = (float)tw_dot(level, tw_sub(at, (tw_vec){p[0].x, p[0].y}));
        b->pen.over_m = (float)p[i].z;
        b->pen.ground_m = (float)tw_lattice_at(b->heights, at);
        models->vertices.items[models->vertices.count++] = b->pen;
    }
    tw_add_triangle(&models->indices, first, first + 1, first + 2);
    tw_add_triangle(&models->indices, first, first + 2, first + 3);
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
        p.low[i] = raised(at, at_end ? bottom_m.y : bottom_m.x);
        p.high[i] = raised(at, at_end ? top_m.y : top_m.x);
    }
    return p;
}

/* A `step` of 2 leaves out the two ends. */
static void add_sides(builder *b, const prism *p, int step)
{
    for (int i = 0; i < 4; i += step)
        add_face(b, (tw_vec3[]){p->low[i], p->low[(i + 1) % 4], p->high[(i + 1) % 4], p->high[i]});
}

static void add_underside(builder *b, const prism *p)
{
    add_face(b, (tw_vec3[]){p->low[3], p->low[2], p->low[1], p->low[0]});
}

/* ---- Buildings ------------------------------------------------------------------------------ */

/* In metres along its ridge, and leftward of that. */
static tw_vec in_building(const tw_thing *building, tw_vec at)
{
    tw_vec way = tw_unit(tw_sub(tw_thing_corner(building, 1), tw_thing_corner(building, 0)));
    return tw_turn(tw_sub(at, tw_thing_at(building, 0.5, 0.5)), (tw_vec){way.x, -way.y});
}

/* On a gabled roof, which is flat if its ridge is no higher than its eaves. */
static tw_vec3 on_roof(const tw_thing *building, tw_vec in)
{
    tw_vec way = tw_unit(tw_sub(tw_thing_corner(building, 1), tw_thing_corner(building, 0)));
    double down = tw_min(2 * fabs(in.y) / tw_thing_size(building).y, 1);
    return raised(
        tw_add(tw_thing_at(building, 0.5, 0.5), tw_turn(in, way)),
        tw_mix(tw_max(building->top_height_m, building->height_m), building->height_m, down));
}

static void add_wall(builder *b, tw_vec3 from, tw_vec3 to)
{
    tw_vec ends[] = {{from.x, from.y}, {to.x, to.y}};
    add_face(b, (tw_vec3[]){raised(ends[0], footing_m(b, ends[0], 0)),
                            raised(ends[1], footing_m(b, ends[1], 0)), to, from});
}

/* A wall that passes under the ridge is a gable, and has a peak there. */
static void add_gabled_wall(builder *b, tw_wall wall)
{
    const tw_thing *building = b->thing;
    tw_vec from = in_building(building, wall.from);
    tw_vec to = in_building(building, wall.to);
    if (from.y * to.y < 0 && building->top_height_m > building->height_m) {
        tw_vec peak = tw_lerp(from, to, from.y / (from.y - to.y));
        add_wall(b, on_roof(building, from), on_roof(building, peak));
        from = peak;
    }
    add_wall(b, on_roof(building, from), on_roof(building, to));
}

static int by_value(const void *a, const void *b)
{
    return TW_COMPARE(*(const double *)a, *(const double *)b);
}

static int by_middle(const void *a, const void *b)
{
    const tw_vec *first = a;
    const tw_vec *second = b;
    return TW_COMPARE(first->x + first->y, second->x + second->y);
}

/* Trapezoids, which suit any outline and any courtyard: the plan is cut along the ridge and through
 * each corner, and in each strip the walls that cross it pair up. */
static void add_gabled_roof(builder *b)
{
    const tw_thing *building = b->thing;
    b->cuts.count = 0;
    bool ok = building->top_height_m <= building->height_m || TW_PUSH(b->job, &b->cuts, 0);
    for (tw_wall wall = {0}; ok && tw_next_wall(building, &wall);)
        ok = TW_PUSH(b->job, &b->cuts, in_building(building, wall.from).y);
    TW_SORT(&b->cuts, by_value);
    for (size_t i = 1; ok && i < b->cuts.count; i++) {
        double right = b->cuts.items[i - 1];
        double left = b->cuts.items[i];
        b->crossings.count = 0;
        for (tw_wall wall = {0}; ok && left - right > 1e-3 && tw_next_wall(building, &wall);) {
            tw_vec p = in_building(building, wall.from);
            tw_vec q = in_building(building, wall.to);
            if ((2 * p.y > right + left) != (2 * q.y > right + left))
                ok = TW_PUSH(b->job, &b->crossings,
                             (tw_vec){tw_mix(p.x, q.x, (right - p.y) / (q.y - p.y)),
                                      tw_mix(p.x, q.x, (left - p.y) / (q.y - p.y))});
        }
        TW_SORT(&b->crossings, by_middle);
        for (size_t k = 1; k < b->crossings.count; k += 2) {
            const tw_vec *x = &b->crossings.items[k - 1];
            add_face(b, (tw_vec3[]){on_roof(building, (tw_vec){x[0].x, right}),
                                    on_roof(building, (tw_vec){x[1].x, right}),
                                    on_roof(building, (tw_vec){x[1].y, left}),
                                    on_roof(building, (tw_vec){x[0].y, left})});
        }
    }
}

/* Each of four walls leans in to the nearest part of the ridge. */
static void add_hipped_roof(builder *b)
{
    const tw_thing *house = b->thing;
    tw_vec size = tw_thing_size(house);
    double hip = tw_min(0.5 * size.y / size.x, 0.4) * (0.3 + 0.7 * tw_random(house->variety, 1));
    tw_vec3 ridge[] = {raised(tw_thing_at(house, hip, 0.5), house->top_height_m),
                       raised(tw_thing_at(house, 1 - hip, 0.5), house->top_height_m)};
    for (tw_wall wall = {0}; tw_next_wall(house, &wall);)
        add_face(b,
                 (tw_vec3[]){raised(wall.from, house->height_m), raised(wall.to, house->height_m),
                             ridge[in_building(house, wall.to).x > 0],
                             ridge[in_building(house, wall.from).x > 0]});
}

/* The housing of a lift or a water tank. */
static void add_roof_hut(builder *b)
{
    const tw_thing *thing = b->thing;
    tw_vec from = {0.12 + 0.45 * tw_random(thing->variety, 2),
                   0.12 + 0.45 * tw_random(thing->variety, 3)};
    tw_vec roof_m = {thing->height_m, thing->height_m};
    prism hut = prism_of(thing, (tw_box){from, {from.x + 0.26, from.y + 0.3}}, roof_m,
                         tw_add(roof_m, (tw_vec){2.6, 2.6}));
    add_sides(b, &hut, 1);
    add_face(b, hut.high);
}

static void add_building(builder *b)
{
    const tw_thing *thing = b->thing;
    bool is_pitched = thing->top_height_m > thing->height_m;
    bool is_quad = thing->outline_count == 0 ||
                   (thing->outline_count == 1 && thing->outlines->point_count == 5);
    uint32_t pick = tw_hash(thing->variety, 0);
    b->pen.glazing = (int8_t)(INT8_MAX * tw_random(thing->variety, 6) *
                              tw_min(thing->height_m / 30, 1) * !is_pitched);
    dip_pen(b, is_pitched ? PLASTERS[pick % TW_COUNT(PLASTERS)] : WALLS[pick % TW_COUNT(WALLS)],
            TW_MATERIAL_WALL);
    tw_vec3 eaves[4] = {0};
    for (tw_wall wall = {0}; tw_next_wall(thing, &wall);) {
        eaves[wall.next % 4] = raised(wall.to, thing->height_m);
        if (is_quad)
            add_wall(b, raised(wall.from, thing->height_m), raised(wall.to, thing->height_m));
        else
            add_gabled_wall(b, wall);
    }
    dip_pen(b, thing->color, is_pitched ? TW_MATERIAL_TILES : TW_MATERIAL_PLAIN);
    if (!is_quad)
        add_gabled_roof(b);
    else if (is_pitched)
        add_hipped_roof(b);
    else
        add_face(b, eaves);
    if (!is_pitched && !thing->is_given &&
        b->heights->box.max.x - b->heights->box.min.x < DETAILED_TILE_M)
        add_roof_hut(b);
}

/* ---- Bridges -------------------------------------------------------------------------------- */

static void add_leg(builder *b, double thickness_m, double bottom_m, double top_m)
{
    double share = tw_min(thickness_m / tw_thing_size(b->thing).x, 1);
    prism leg = prism_of(b->thing, (tw_box){{0, 0.15}, {share, 0.85}}, (tw_vec){bottom_m, bottom_m},
                         (tw_vec){top_m, top_m});
    if (bottom_m < top_m)
        add_sides(b, &leg, 1);
}

/* Its top runs from one height to another. */
static void add_beam(builder *b, tw_box uv, tw_vec top_m, double depth_m)
{
    prism beam = prism_of(b->thing, uv, tw_sub(top_m, (tw_vec){depth_m, depth_m}), top_m);
    add_sides(b, &beam, 2);
    add_face(b, beam.high);
    add_underside(b, &beam);
}

/* Two chords, with crossed braces between them. */
static void add_truss(builder *b, tw_vec top_m, double depth_m)
{
    tw_vec bottom_m = tw_sub(top_m, (tw_vec){depth_m, depth_m});
    int bays = (int)tw_clamp(round(tw_thing_size(b->thing).x / depth_m), 1, 8);
    add_beam(b, (tw_box){{0, 0}, {1, 1}}, top_m, CHORD_M);
    add_beam(b, (tw_box){{0, 0}, {1, 1}}, bottom_m, CHORD_M);
    for (int i = 0; i < 2 * bays; i++) {
        double from = floor(i / 2.0) / bays;
        double to = from + 1.0 / bays;
        tw_vec start_m = i & 1 ? top_m : bottom_m;
        tw_vec end_m = i & 1 ? bottom_m : top_m;
        tw_vec brace_m = {tw_mix(start_m.x, start_m.y, from), tw_mix(end_m.x, end_m.y, to)};
        prism brace = prism_of(b->thing, (tw_box){{from, 0.05}, {to, 0.95}},
                               tw_sub(brace_m, (tw_vec){BRACE_M, BRACE_M}), brace_m);
        add_sides(b, &brace, 2);
    }
}

static void add_span(builder *b)
{
    const tw_thing *span = b->thing;
    double parapet = tw_min(PARAPET_WIDTH_M / tw_thing_size(span).y, 0.1);
    tw_vec road_m = {span->height_m, span->top_height_m};
    tw_vec under_m = tw_sub(road_m, (tw_vec){DECK_M, DECK_M});
    bool is_arched = span->arch_m[0] > 0 || span->arch_m[1] > 0;
    prism deck = prism_of(span, (tw_box){{0, 0}, {1, 1}}, under_m, road_m);
    dip_pen(b, span->color, TW_MATERIAL_PLAIN);
    add_face(b, deck.high);
    bool is_iron = is_arched && span->form != TW_FORM_PLAIN;
    dip_pen(b, is_iron ? IRON : CONCRETE, TW_MATERIAL_PLAIN);
    add_underside(b, &deck);
    for (int side = 0; side < 2; side++) {
        double from = side ? 1 - parapet : 0;
        prism wall = prism_of(span, (tw_box){{0, from}, {1, from + parapet}}, under_m,
                              tw_add(road_m, (tw_vec){PARAPET_M, PARAPET_M}));
        add_sides(b, &wall, 2);
        add_face(b, wall.high);
    }
    if (is_arched) {
        tw_vec arch_m = tw_sub(road_m, (tw_vec){span->arch_m[0], span->arch_m[1]});
        if (is_iron)
            add_truss(b, arch_m, TRUSS_M);
        else
            add_beam(b, (tw_box){{0, 0.1}, {1, 0.9}}, arch_m, RIB_M);
        add_leg(b, POST_M, arch_m.x, under_m.x);
    }
    dip_pen(b, CONCRETE, TW_MATERIAL_PLAIN);
    if (span->pier_m > 0)
        add_leg(b, PIER_M, footing_m(b, tw_thing_at(span, 0, 0.5), road_m.x - span->pier_m),
                under_m.x);
}

bool tw_model_things(tw_job *job, const tw_lattice *heights, double sag_m,
                     const tw_lattice *sunshine, tw_models *models)
{
    builder b = {job, models, heights, sag_m, .thing = models->things.items};
    tw_box box = heights->box;
    double scale = (UINT16_MAX + 1) / (box.max.x - box.min.x);
    for (size_t i = 0; i < models->things.count; i++, b.thing++) {
        tw_vec at = {b.thing->x_m, b.thing->y_m};
        b.pen = (tw_vertex){.extent_m = b.thing->extent_m,
                            .anchor = {(uint16_t)tw_min((at.x - box.min.x) * scale, UINT16_MAX),
                                       (uint16_t)tw_min((at.y - box.min.y) * scale, UINT16_MAX)},
                            .sunshine = (float)tw_lattice_at(sunshine, at)};
        if (b.thing->kind == TW_THING_BUILDING)
            add_building(&b);
        else
            add_span(&b);
        if (!TW_PUSH(job, &models->ends, (uint32_t)models->indices.count))
            return false;
    }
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
