#include "render/tiles/flat_tile.h"

#include "render/sky/sky.h"
#include "runtime/base/sort.h"

/* Things are painted down to this many pixels across. */
static const double LEAST_PAINTED_PIXELS = 0.8;

/* Past this size of pixel, a whole district is a speck, and the land cover alone is painted. */
static const double COARSEST_DETAIL_M = 250;

/* Trees need a trunk and a rounder crown only where pixels are finer than this. */
static const double DETAILED_MODELS_M = 1;

static const double TALLEST_TREE_M = 20;

typedef struct {
    tw_job *job;
    const tw_area_view *view;
    tw_vec3 sun;
    tw_things things;
} collector;

static bool collect(void *user, const tw_thing *thing)
{
    collector *c = user;
    return TW_PUSH(c->job, &c->things, *thing);
}

/* Collects things of some kinds that touch the box, or up to `height_m` tall could shade it. */
static bool gather(collector *c, tw_box box, uint32_t kinds, double height_m)
{
    double pixel_m = (box.max.x - box.min.x) / TW_CANVAS_SIDE;
    tw_vec shadow = tw_shadow_offset(c->sun, height_m);
    tw_box reach = tw_box_add(tw_box_add(box, tw_sub(box.min, shadow)), tw_sub(box.max, shadow));
    reach = tw_box_grow(reach, pixel_m);
    tw_scenery_request request = {sizeof request, reach.min.x, reach.min.y,
                                  reach.max.x,    reach.max.y, LEAST_PAINTED_PIXELS * pixel_m,
                                  kinds};
    return pixel_m > COARSEST_DETAIL_M || tw_scenery_visit(c->view->scenery, &request, collect, c);
}

static int largest_first(const void *a, const void *b)
{
    const tw_thing *first = a;
    const tw_thing *second = b;
    if (first->extent_m != second->extent_m)
        return TW_COMPARE(second->extent_m, first->extent_m);
    return TW_COMPARE(first->variety, second->variety);
}

/* A thing stands in the one tile that holds its middle. */
static bool choose_models(const collector *c, tw_box box, tw_things *chosen)
{
    double least_m = TW_LEAST_MODEL_PIXELS * (box.max.x - box.min.x) / TW_CANVAS_SIDE;
    for (size_t i = 0; i < c->things.count; i++) {
        const tw_thing *t = &c->things.items[i];
        bool stands = t->height_m > 0 || t->top_height_m > 0;
        if (stands && t->extent_m >= least_m && t->x_m >= box.min.x && t->x_m < box.max.x &&
            t->y_m >= box.min.y && t->y_m < box.max.y &&
            tw_area_view_owns(c->view, (tw_vec){t->x_m, t->y_m}) && !TW_PUSH(c->job, chosen, *t))
            return false;
    }
    TW_SORT(chosen, largest_first);
    return true;
}

/* In a world the sun keeps its true heading, so that shadows fall alike on both sides of a border.
 */
static tw_vec3 sun_over(const tw_area_view *view, tw_vec3 sun, tw_box box)
{
    if (!view->in_world)
        return sun;
    tw_camera north_up = {.at = tw_box_middle(tw_box_overlap(box, view->drawn))};
    double north_deg = -tw_camera_on_globe(view->area, north_up).heading_deg;
    tw_vec level = tw_turn((tw_vec){sun.x, sun.y}, tw_clockwise(north_deg));
    return (tw_vec3){level.x, level.y, sun.z};
}

bool tw_flat_tile_build(tw_job *job, const tw_area_view *view, tw_vec3 sun, tw_box box,
                        tw_flat_tile_content *content)
{
    *content = (tw_flat_tile_content){.picture = TW_NEW(job, tw_canvas, 1)};
    collector c = {.job = job, .view = view, .sun = sun_over(view, sun, box)};
    uint32_t buildings = 1U << TW_THING_BUILDING;
    if (!content->picture || !gather(&c, box, ~buildings, TALLEST_TREE_M) ||
        !gather(&c, box, buildings, TW_TALLEST_MODEL_M) ||
        !choose_models(&c, box, &content->models.things))
        return false;
    tw_paint_flat(view->scenery, c.sun, box, &c.things, content->picture);
    tw_release(job, c.things.items);
    bool in_detail = (box.max.x - box.min.x) / TW_CANVAS_SIDE < DETAILED_MODELS_M;
    return tw_sample_water(job, view, box, &content->water) &&
           tw_model_things(job, box, in_detail, &content->models);
}

tw_flat_tile_on_gpu tw_flat_tile_upload(tw_job *job, tw_box box,
                                        const tw_flat_tile_content *content)
{
    const tw_flat_tile_water *water = &content->water;
    const tw_models *models = &content->models;
    tw_flat_tile_on_gpu tile = {
        .picture = tw_gl_texture(GL_RGBA8, TW_CANVAS_SIDE, TW_CANVAS_SIDE, content->picture,
                                 TW_TEXTURE_MIPMAPS),
        .bank = tw_gl_texture(GL_R32F, water->side, water->side, water->bank_m, 0),
        .water_side = water->side,
        .wet_cells = water->wet_cells,
        .models = tw_models_upload(models, box.min),
        .things = models->things,
        .ends = models->ends};
    if (water->wet_cells)
        tile.samples = tw_gl_texture(GL_RGBA8, water->side, water->side, water->samples, 0);
    void *const spent[] = {content->picture, water->bank_m, water->samples, models->vertices.items,
                           models->indices.items};
    for (size_t i = 0; i < TW_COUNT(spent); i++)
        tw_release(job, spent[i]);
    return tile;
}

void tw_flat_tile_unload(tw_flat_tile_on_gpu *tile)
{
    glDeleteTextures(3, (GLuint[]){tile->picture, tile->bank, tile->samples});
    tw_mesh_unload(&tile->models);
}
