/* One area as the renderer draws it: alone, or as one cell of a world. */
#pragma once

#include "render/view/camera.h"
#include "runtime/area/photos.h"
#include "runtime/area/terrain.h"
#include "runtime/base/picture.h"
#include "runtime/geo/frame.h"

typedef struct {
    double low_m, high_m;
} tw_height_range;

enum {
    TW_RIM_PLACES = 512
};

typedef struct {
    const tw_area *area;
    tw_area_info info;
    tw_ground *ground; /* NULL if it has no heights, and then all of it is at height 0 */
    tw_scenery *scenery;
    tw_photo_list photos;
    tw_scenery *backdrop;  /* what is painted past its edge; NULL in a world */
    tw_terrain heights;    /* the area's, with their voids filled */
    tw_height_range range; /* about its lowest and highest; the sea's level, if it has any */
    bool has_sea;
    bool is_dry;
    tw_box drawn; /* a world's cell; or else far more than the area, whose land goes on */

    bool has_capes;                    /* land that ends a little past the edge */
    float land_reach_m[TW_RIM_PLACES]; /* how far past it, clockwise from the north */

    bool in_world;
    tw_box cell;    /* in degrees: the places that it answers for */
    tw_picture map; /* see tw_subject */
} tw_area_view;

/* Opens the ground and the scenery of a view whose `area` and `in_world` are set. The job must
 * outlive it, and the view must not move. Close it even if this fails. */
bool tw_area_view_open(tw_job *job, uint32_t seed, tw_area_view *view);

/* It leaves the area open. A zeroed view is allowed. */
void tw_area_view_close(tw_area_view *view);

/* The nearest place that is a little inside the area, where every query has an answer. */
tw_vec tw_held_inside(const tw_area_info *info, tw_vec at);

/* The place whose land and water are drawn at `at`. Within the area that is the place itself.
 * Beyond, it wanders along the area's edge, so that hills and coasts go on to the horizon. */
tw_vec tw_stand_in(const tw_area_view *view, tw_vec at);

/* How far past the edge there is land that has this stand-in. Beyond that is sea. */
double tw_land_reach_m(const tw_area_view *view, tw_vec stand_in);

/* The cover, in the area or past its edge. */
tw_cover tw_land_cover_of(const tw_area_view *view, tw_vec at);

/* The uncarved height, which is known everywhere. */
double tw_land_height_m(const tw_area_view *view, tw_vec at);

/* The carved ground or the water on it, likewise. */
double tw_land_surface_m(const tw_area_view *view, tw_vec at);

/* The share of the sun that the hills let through. Those nearer than `blur_m` are left out. */
double tw_land_sunshine(const tw_area_view *view, tw_vec at, tw_vec3 sun, double blur_m);

/* The higher of the ground and the water; NaN in a void, and outside the area. */
double tw_known_surface_m(const tw_ground *ground, tw_vec at);

/* The height of the ground or water beneath a place, or of the nearest in the area. It is 0 if
 * `ground` is NULL, as it is for a flat area. */
double tw_surface_m(const tw_area *area, const tw_ground *ground, tw_vec at);

/* On a fall's water, a share of the way from its lip to its foot. */
tw_vec3 tw_fall_course(const tw_area *area, const tw_fall_info *fall, double share);

/* tw_area_describe, as a value. */
static inline tw_area_info tw_info_of(const tw_area *area)
{
    tw_area_info info = {.size = sizeof info};
    tw_area_describe(area, &info);
    return info;
}

/* tw_area_reach, as a value. One that doesn't exist is all zero. */
static inline tw_reach_info tw_reach_of(const tw_area *area, size_t index)
{
    tw_reach_info reach = {.size = sizeof reach};
    tw_area_reach(area, index, &reach);
    return reach;
}

/* The area's north-east corner. */
static inline tw_vec tw_half_size_m(const tw_area_info *info)
{
    return (tw_vec){info->columns * info->texel_m / 2, info->rows * info->texel_m / 2};
}

/* Neighbours draw a little of the same land, but each model belongs to only one of them. */
static inline bool tw_area_view_owns(const tw_area_view *view, tw_vec at)
{
    if (!view->in_world)
        return true;
    tw_vec degrees;
    tw_area_to_lat_lon(view->area, at.x, at.y, &degrees.y, &degrees.x);
    degrees.x = tw_longitude_near(degrees.x, view->cell.min.x);
    return tw_box_holds(view->cell, degrees);
}

enum {
    TW_MOST_AREA_VIEWS = 24, /* about 14 are in range at a time */
    TW_MOST_GAPS = 32,       /* as in shaders/render/common.glsl */
};

/* What there is of a world round the eye. */
typedef struct {
    double range_m; /* nothing is drawn beyond this */
    double fade_m;  /* the widest band over which the land fades towards a gap */
    size_t view_count, gap_count;
    const tw_area_view *views[TW_MOST_AREA_VIEWS]; /* nearest first */
    tw_box gaps[TW_MOST_GAPS]; /* cells with nothing to draw, in degrees from the eye */
} tw_surroundings;

/* The area that holds a place, in degrees; NULL if it isn't loaded. */
static inline const tw_area_view *tw_area_view_at(const tw_surroundings *around, tw_vec place)
{
    for (size_t i = 0; i < around->view_count; i++) {
        tw_box cell = around->views[i]->cell;
        if (tw_box_holds(cell, (tw_vec){tw_longitude_near(place.x, cell.min.x), place.y}))
            return around->views[i];
    }
    return NULL;
}
