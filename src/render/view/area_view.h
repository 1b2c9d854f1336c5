/* A sheet is one area as the viewer draws it: alone, or as one cell of a world's atlas. */
#pragma once

#include "io/raster/picture.h"
#include "render/view/terrain_view.h"
#include "runtime/geo/frame.h"

enum {
    TW_MAP_PIXELS = 192
};

typedef struct {
    const tw_area *area;
    tw_area_info info;
    tw_scenery *scenery;
    const tw_terrain_view *country; /* in place of scenery, if it has heights */
    tw_box drawn;                   /* the part of the area that is shown */

    bool in_world;
    tw_box cell;    /* in degrees: the places that it answers for */
    tw_picture map; /* for the instruments */
} tw_area_view;

/* The area's north-east corner. */
static inline tw_vec tw_half_size_m(const tw_area_info *info)
{
    return (tw_vec){info->columns * info->texel_m / 2, info->rows * info->texel_m / 2};
}

/* Neighbours draw a little of the same ground, but each model belongs to only one of them. */
static inline bool tw_area_view_owns(const tw_area_view *sheet, tw_vec at)
{
    if (!sheet->in_world)
        return true;
    tw_vec degrees;
    tw_area_to_lat_lon(sheet->area, at.x, at.y, &degrees.y, &degrees.x);
    degrees.x = tw_longitude_near(degrees.x, sheet->cell.min.x);
    return tw_box_holds(sheet->cell, degrees);
}
