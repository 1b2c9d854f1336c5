/* One area as the renderer draws it: alone, or as one cell of a world. */
#pragma once

#include "render/view/terrain_view.h"
#include "runtime/base/picture.h"
#include "runtime/geo/frame.h"

typedef struct {
    const tw_area *area;
    tw_area_info info;
    tw_scenery *scenery;
    const tw_terrain_view *terrain; /* in place of scenery, if it has heights */
    tw_box drawn;                   /* the part of the area that is shown */

    bool in_world;
    tw_box cell;    /* in degrees: the places that it answers for */
    tw_picture map; /* see tw_subject */
} tw_area_view;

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
