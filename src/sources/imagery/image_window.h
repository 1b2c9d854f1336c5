/* A part of a picture, as a grid of cells in the picture's own rows and columns. Each cell averages
 * a block of pixels, and blocks are counted from the picture's corner, so that two windows of one
 * picture agree where they overlap. In cell coordinates, whole numbers are the centres of cells. */
#pragma once

#include "io/raster/geo_picture.h"
#include "runtime/geo/frame.h"

typedef struct {
    float value[3];
    float weight; /* the share of its pixels that gave a value */
    bool seen;    /* the picture has an opaque pixel here */
} tw_window_cell;

typedef struct {
    int columns, rows;
    tw_window_cell *cells;
    tw_vec corner, step; /* in pixels, and whole */
} tw_image_window;

/* Gives a pixel's value, or returns false if it has none. */
typedef bool tw_pixel_rule(const uint8_t *rgb, float value[3]);

/* Covers a box of pixels, which may run past the picture, and `margin` cells round it. */
bool tw_image_window_gather(tw_job *job, const tw_geo_picture *picture, const tw_mosaic_view *view,
                            tw_box box, tw_vec step, int margin, tw_pixel_rule *rule,
                            tw_image_window *window);

/* Blends each cell, as far as it lacks weight, with the values round it. Where no cell has any
 * weight, all take `fallback`. */
bool tw_image_window_fill(tw_job *job, const tw_image_window *window, const float fallback[3]);

/* Catmull-Rom interpolation. */
void tw_image_window_sample(const tw_image_window *window, tw_vec at, float value[3]);

/* Of its cells. */
static inline size_t tw_image_window_count(const tw_image_window *window)
{
    return (size_t)window->columns * (size_t)window->rows;
}

/* Past the edge, it is the cell at the edge. */
static inline size_t tw_image_window_index(const tw_image_window *window, int x, int y)
{
    return (size_t)tw_clamp(y, 0, window->rows - 1) * (size_t)window->columns +
           (size_t)tw_clamp(x, 0, window->columns - 1);
}

/* From the picture's pixels to the window's cells. */
static inline tw_vec tw_image_window_from_pixel(const tw_image_window *window, tw_vec pixel)
{
    return tw_sub(tw_div(tw_sub(pixel, window->corner), window->step), (tw_vec){0.5, 0.5});
}

/* The reverse. */
static inline tw_vec tw_image_window_to_pixel(const tw_image_window *window, tw_vec at)
{
    return tw_add(window->corner, tw_mul(tw_add(at, (tw_vec){0.5, 0.5}), window->step));
}

enum {
    TW_MESH_CELLS = 128, /* positions between its nodes are off by metres in the largest area */
};

/* Where a box of the frame lies in the picture, north row first. */
typedef struct {
    tw_vec nodes[TW_MESH_CELLS + 1][TW_MESH_CELLS + 1];
    tw_box box;
} tw_image_mesh;

/* False if some of the box is beyond the reach of the picture's coordinate system. */
bool tw_image_mesh_lay(const tw_mosaic_view *view, const tw_frame *frame, tw_box area,
                       tw_image_mesh *m);

/* `share` runs from 0 up to 1, eastward and southward. */
tw_vec tw_image_mesh_pixel(const tw_image_mesh *m, tw_vec share);
