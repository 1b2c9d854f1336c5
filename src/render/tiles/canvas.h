/* Anti-aliased shapes on a square picture of part of an area. */
#pragma once

#include "render/draw/lattice.h"

enum {
    TW_MOST_CANVAS_SIDE = 256
};

/* Rows run northward, and the outer pixels are centred on the square's edges, so that neighbours
 * meet without a seam. */
typedef struct {
    int side;
    tw_vec origin;
    double pixel_m;
    uint8_t (*pixels)[4];

    /* The shape in hand: by how much its cover grows from each pixel's left neighbour. A row has
     * one more of these than of pixels, and they are zero outside its span. */
    float *steps;
    int first_row, end_row;
    struct {
        int from, end;
    } spans[TW_MOST_CANVAS_SIDE];
} tw_canvas;

/* Each channel moves towards its value by its weight. Both run from 0 to 1. */
typedef struct {
    float value[4], weight[4];
    float grain; /* how far a filled pixel's brightness strays at random */
} tw_paint;

/* A blank one, in the job's memory. */
bool tw_canvas_open(tw_job *job, tw_box square, int side, tw_canvas *canvas);

/* The place at the middle of a pixel. */
static inline tw_vec tw_canvas_place(const tw_canvas *canvas, int x, int y)
{
    return tw_add(canvas->origin, tw_scale((tw_vec){x, y}, canvas->pixel_m));
}

/* The nearest pixel to a place. */
uint8_t *tw_canvas_pixel(const tw_canvas *canvas, tw_vec at);

/* Sets a channel from a lattice of shares, which has the canvas's square. */
void tw_canvas_spread(const tw_canvas *canvas, int channel, const tw_lattice *lattice);

/* Adds an edge to the shape in hand, which lies on its left. The edges must close, but those that
 * pass north, south or east of the canvas may be left out. */
void tw_canvas_edge(tw_canvas *canvas, tw_vec from, tw_vec to);

/* Adds the edges of an anticlockwise polygon. Polygons may overlap. */
void tw_canvas_outline(tw_canvas *canvas, const tw_vec *corners, size_t count);

/* Paints each pixel by the share of it that the shape in hand covers, and drops the shape. */
void tw_canvas_fill(tw_canvas *canvas, const tw_paint *paint);

/* The colour is brighter towards `light` and darker away from it, by that share at the rim. */
void tw_canvas_disc(tw_canvas *canvas, tw_vec center, double radius_m, tw_vec light,
                    const tw_paint *paint);
