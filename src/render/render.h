/* Draws an area or a world with the current OpenGL 3.3 context. */
#pragma once

#include "render/tiles/selection.h"
#include "render/view/atlas.h"

typedef enum {
    TW_QUALITY_LOW,
    TW_QUALITY_MEDIUM,
    TW_QUALITY_HIGH,
} tw_quality;

typedef enum {
    TW_OVERLAY_NONE,
    TW_OVERLAY_FIELD, /* contours of the distance to the bank */
    TW_OVERLAY_MASK,  /* water white, and land black */
} tw_overlay;

typedef struct {
    uint8_t river_color[3], sea_color[3];
    double sun_heading_deg, sun_height_deg;
    double cloud_cover; /* from 0 to 1 */
    tw_overlay overlay;
    bool without_models;
} tw_style;

extern const tw_style TW_DEFAULT_STYLE;

typedef struct {
    tw_camera camera; /* in degrees over a world: see globe.h */
    tw_style style;
    double time_s;
    uint32_t width, height;
    double haste; /* 0 draws with what is built so far; n waits for all, at 1/n of the detail */
} tw_shot;

typedef struct tw_renderer tw_renderer;

/* The job owns the struct, and takes any later error. The area or world must outlive the renderer.
 */
tw_renderer *tw_renderer_open(tw_job *job, const tw_area *area, uint32_t seed, tw_quality quality);
tw_renderer *tw_renderer_open_world(tw_job *job, tw_world *world, uint32_t seed,
                                    tw_quality quality);
void tw_renderer_close(tw_renderer *renderer); /* NULL is allowed */

/* Draws into the lower left of the bound framebuffer, which needs depth. Its alpha becomes the
 * share of each pixel in which the ground is water, whatever is drawn over that. */
bool tw_renderer_draw(tw_renderer *renderer, const tw_shot *shot);

/* What the last picture of a world had to hand. It lasts until the next. */
const tw_surroundings *tw_renderer_surroundings(const tw_renderer *renderer);

/* How many trees stood on the tiles that the last picture drew, if the area has heights. */
size_t tw_renderer_planted_trees(const tw_renderer *renderer);

/* Visits each building, tree and span of which the last picture drew a model. */
void tw_renderer_visit_drawn(const tw_renderer *renderer, tw_thing_visitor *visit, void *user);
