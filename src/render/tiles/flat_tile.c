#include "render/tiles/flat_tile.h"

#include "render/view/globe.h"

#include <stdlib.h>

/* Things are painted down to this many pixels across. */
static const double LEAST_PAINTED_PIXELS = 0.8;

/* Past this size of pixel, a whole district is a speck, and the land cover alone is painted. */
static const double COARSEST_DETAIL_M = 250;

/* Trees need a trunk and a rounder crown only where pixels are finer than this. */
static const double DETAILED_MODELS_M = 1;

/* A low sun's shadows are cut short, so that a patch needn't look far for what casts them. */
static const double LONGEST_SHADOW = 2.2; /* in heights */

static const double TALLEST_TREE_M = 20;

tw_vec tw_shadow_offset(tw_vec3 sun, double height_m)
{
    tw_vec away = {-sun.x, -sun.y};
    return tw_scale(away, height_m / tw_max(sun.z, tw_length(away) / LONGEST_SHADOW));
}

typedef struct {
    tw_job *job;
    const tw_area_view *sheet;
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
    return pixel_m > COARSEST_DETAIL_M || tw_scenery_visit(c->sheet->scenery, &request, collect, c);
}

static int largest_first(const void *a, const void *b)
{
    const tw_thing *first = a;
    const tw_thing *second = b;
    if (first->extent_m != second->extent_m)
        return first->extent_m < second->extent_m ? 1 : -1;
    return (first->variety > second->variety) - (first->variety < second->variety);
}

/* A thing stands in the one patch that holds its middle. */
static bool choose_models(const collector *c, tw_box box, tw_things *chosen)
{
    double least_m = TW_LEAST_MODEL_PIXELS * (box.max.x - box.min.x) / TW_CANVAS_SIDE;
    for (size_t i = 0; i < c->things.count; i++) {
        const tw_thing *t = &c->things.items[i];
        bool stands = t->height_m > 0 || t->top_height_m > 0;
        if (stands && t->extent_m >= least_m && t->x_m >= box.min.x && t->x_m < box.max.x &&
            t->y_m >= box.min.y && t->y_m < box.max.y &&
            tw_area_view_owns(c->sheet, (tw_vec){t->x_m, t->y_m}) && !TW_PUSH(c->job, chosen, *t))
            return false;
    }
    if (chosen->count > 0)
        qsort(chosen->items, chosen->count, sizeof *chosen->items, largest_first);
    return true;
}

/* In a world the sun keeps its true heading, so that shadows fall alike on both sides of a border.
 */
static tw_vec3 sun_over(const tw_area_view *sheet, tw_vec3 sun, tw_box box)
{
    if (!sheet->in_world)
        return sun;
    tw_camera north_up = {.at = tw_box_middle(tw_box_overlap(box, sheet->drawn))};
    double north_deg = -tw_camera_on_globe(sheet->area, north_up).heading_deg;
    tw_vec level = tw_turn((tw_vec){sun.x, sun.y}, tw_clockwise(north_deg));
    return (tw_vec3){level.x, level.y, sun.z};
}

bool tw_flat_tile_build(tw_job *job, const tw_area_view *sheet, tw_vec3 sun, tw_box box,
                        tw_flat_tile_content *content)
{
    *content = (tw_flat_tile_content){.ground = TW_NEW(job, tw_canvas, 1)};
    collector c = {.job = job, .sheet = sheet, .sun = sun_over(sheet, sun, box)};
    uint32_t buildings = 1U << TW_THING_BUILDING;
    if (!content->ground || !gather(&c, box, ~buildings, TALLEST_TREE_M) ||
        !gather(&c, box, buildings, TW_TALLEST_MODEL_M) ||
        !choose_models(&c, box, &content->models.things))
        return false;
    tw_paint_flat(sheet->scenery, c.sun, box, &c.things, content->ground);
    tw_release(job, c.things.items);
    bool in_detail = (box.max.x - box.min.x) / TW_CANVAS_SIDE < DETAILED_MODELS_M;
    return tw_sample_water(job, sheet, box, &content->water) &&
           tw_model_things(job, box, in_detail, &content->models);
}
