/* The sheets of a world that lie round the eye, and a thread that loads them. Places are degrees.
 */
#pragma once

#include "render/view/area_view.h"
#include "render/view/globe.h"

enum {
    TW_MOST_AREA_VIEWS = 24, /* about 14 are in range at a time */
    TW_MOST_GAPS = 32,       /* as in shaders/render/common.glsl */
};

typedef struct {
    double range_m; /* nothing is drawn beyond this */
    double fade_m;  /* the widest band over which the ground fades towards a gap */
    size_t sheet_count, gap_count;
    const tw_area_view *sheets[TW_MOST_AREA_VIEWS]; /* nearest first */
    tw_box gaps[TW_MOST_GAPS]; /* cells with nothing to draw, in degrees from the eye */
} tw_surroundings;

/* Asked before a sheet is unloaded. Return false while it is in use, to be asked again later. */
typedef bool tw_area_view_release(void *user, const tw_area_view *sheet);

typedef struct tw_atlas tw_atlas;

/* The job owns the struct, and gets a warning for each area that can't be read. The world's cache
 * needs room for TW_MOST_AREA_VIEWS. */
tw_atlas *tw_atlas_open(tw_job *job, tw_world *world, uint32_t seed, tw_area_view_release *release,
                        void *user);
void tw_atlas_close(tw_atlas *atlas); /* NULL is allowed */

/* Asks for the cells round a place, and lists what there is so far. It reads no file, unless
 * `wait_m` is 0 or more: then it first loads those within that distance, on every core. */
void tw_atlas_look(tw_atlas *atlas, tw_vec place, double wait_m, tw_surroundings *around);

/* NULL if it isn't loaded. */
const tw_area_view *tw_area_view_at(const tw_surroundings *around, tw_vec place);
