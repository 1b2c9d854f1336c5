/* The renderer: all that a program needs to draw an area or a world with OpenGL 3.3. It knows no
 * window, command line or baker.
 *
 * Use a tw_renderer where there is a context already, and a tw_studio for still pictures where
 * there is none. tests/render/draw.c is a whole program. */
#pragma once

#include "gpu/target.h"
#include "render/view/area_view.h" /* an area in view, and the height of its surface */
#include "render/view/globe.h"     /* cameras, in an area's frame or over a world */

/* ---- What to draw --------------------------------------------------------------------------- */

/* The area or the world must outlive its renderer. */
typedef struct {
    const tw_area *area; /* unused if there is a world */
    tw_world *world;     /* or NULL. Its cache needs room for TW_MOST_AREA_VIEWS */
    uint32_t seed;       /* of the scenery */
    /* NULL, or draws a small map of each area of the world as that is loaded, on any thread. */
    bool (*draw_map)(tw_job *job, const tw_area *area, tw_picture *map);
} tw_subject;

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

/* What the better qualities add to the water. Any may be left out, to save its time. */
typedef enum {
    TW_MIRRORED_THINGS = 1,
    TW_MIRRORED_CLOUDS = 2,
    TW_STREAKS = 4,
    TW_SHALLOWS = 8,
    TW_SURF = 16,
    TW_BANKS = 32,
} tw_effect;

typedef struct {
    uint8_t river_color[3], sea_color[3];
    bool is_silty; /* rivers hide their beds, and their colour spreads out at sea */
    double sun_heading_deg, sun_height_deg;
    double cloud_cover; /* from 0 to 1 */
    tw_overlay overlay;
    bool without_models;
    unsigned omitted; /* the sum of some tw_effects */
} tw_style;

extern const tw_style TW_DEFAULT_STYLE;
extern const uint8_t TW_SILTY_COLOR[3]; /* a river_color to go with is_silty */

typedef struct {
    tw_camera camera; /* in degrees over a world: see globe.h */
    tw_style style;
    double time_s;
    uint32_t width, height;
    double haste;    /* 0 draws with what is built so far; n waits for all, at 1/n of the detail */
    double roll_deg; /* to the right */
    double fov_deg;  /* from the top of the picture to the bottom; 0 for the usual */
} tw_shot;

/* ---- With the caller's context -------------------------------------------------------------- */

typedef struct tw_renderer tw_renderer;

/* A renderer for the current context, or NULL. The job owns the struct, and takes any later error.
 */
tw_renderer *tw_renderer_open(tw_job *job, tw_subject subject, tw_quality quality);

/* Its context must be current. NULL is allowed. */
void tw_renderer_close(tw_renderer *renderer);

/* Draws into the lower left of the bound framebuffer, which needs 24 bits of depth. Its alpha
 * becomes the share of each pixel that is water, whatever model stands in front; but at low
 * quality, trees hide it. */
bool tw_renderer_draw(tw_renderer *renderer, const tw_shot *shot);

/* What the last picture of a world had to hand. It lasts until the next. */
const tw_surroundings *tw_renderer_surroundings(const tw_renderer *renderer);

/* Visits each building, tree and span of which the last picture drew a model. */
void tw_renderer_visit_drawn(const tw_renderer *renderer, tw_thing_visitor *visit, void *user);

/* ---- With no window ------------------------------------------------------------------------- */

/* A context, a renderer and a target. Its pictures are of high quality, with every tile built. */
typedef struct {
    tw_job *job;
    tw_gpu *gpu;
    tw_renderer *renderer;
    tw_target target;
} tw_studio;

/* Makes a new context current. Close the studio even if this fails. */
bool tw_studio_open(tw_job *job, tw_subject subject, tw_studio *studio);
void tw_studio_close(tw_studio *studio);

/* Takes an RGB picture, and one of the water's share of each pixel. Either may be NULL. */
bool tw_studio_shoot(tw_studio *studio, tw_shot shot, tw_picture *color, tw_picture *water);
