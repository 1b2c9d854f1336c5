/* An area that has heights, as the renderer draws it: its carved ground, and its climate. */
#pragma once

#include "render/view/camera.h"

typedef struct {
    const tw_area *area;
    tw_area_info info;
    tw_ground *ground;
    uint32_t seed;
    double floor_m, summit_m; /* about its lowest and highest */
    double snow_line_m, snow_lower_on_ridges_m, tree_line_m;
    double slack; /* of a tile's mesh, in its spacings: see tw_thin_mesh. 0 keeps every triangle */
    bool is_dry;  /* a desert, with no trees */
    bool has_sea; /* anywhere */
    bool is_island; /* nearly all of its edge is sea, which is then drawn on to the horizon */
} tw_terrain_view;

/* Carves the area, and finds its heights and climate. Close it even if this fails. */
bool tw_terrain_view_open(tw_job *job, const tw_area *area, uint32_t seed,
                          tw_terrain_view *terrain);
void tw_terrain_view_close(tw_terrain_view *terrain);

/* The nearest place that is a little inside the area, where every query has an answer. */
tw_vec tw_held_inside(const tw_area_info *info, tw_vec at);

/* The uncarved height, carried on level past the area's edge. A void has the terrain's floor. */
double tw_terrain_view_height_m(const tw_terrain_view *terrain, tw_vec at);

/* How thickly trees stand, from 0 to 1. Woods smaller than `blur_m` are left out. */
double tw_terrain_view_forest(const tw_terrain_view *terrain, tw_vec at, double height_m,
                              double slope, double blur_m);

/* The share of the sun that the hills let through. Those nearer than `blur_m` are left out. */
double tw_terrain_view_sunshine(const tw_terrain_view *terrain, tw_vec at, tw_vec3 sun,
                                double blur_m);

/* The higher of the ground and the water; NaN in a void, and outside the area. */
double tw_known_surface_m(const tw_ground *ground, tw_vec at);

/* The height of the ground or water beneath a place, or of the nearest in the area. It is 0 if
 * `ground` is NULL, as it is for a flat area. */
double tw_surface_m(const tw_area *area, const tw_ground *ground, tw_vec at);
