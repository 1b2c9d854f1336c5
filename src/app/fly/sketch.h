/* Text, boxes and pictures drawn flat over the view. Positions are pixels from the top left. */
#pragma once

#include "gpu/gl.h"

typedef struct tw_sketch tw_sketch;

typedef struct {
    uint8_t red, green, blue, alpha;
} tw_ink;

/* The job owns the struct, and takes any later error. */
tw_sketch *tw_sketch_open(tw_job *job);
void tw_sketch_close(tw_sketch *sketch); /* NULL is allowed */

/* Everything up to tw_sketch_end goes to the bound framebuffer. */
void tw_sketch_begin(tw_sketch *sketch, uint32_t width, uint32_t height, double line_height);
void tw_sketch_end(tw_sketch *sketch);

/* Solid shapes, and a whole texture stretched over a box. */
void tw_sketch_box(tw_sketch *sketch, tw_box box, tw_ink ink);
void tw_sketch_triangle(tw_sketch *sketch, const tw_vec corners[3], tw_ink ink);
void tw_sketch_picture(tw_sketch *sketch, tw_box box, GLuint texture);

/* Writes UTF-8 within a width, breaking at spaces and newlines, and returns the size it took.
 * An ink with no alpha only measures. */
tw_vec tw_sketch_text(tw_sketch *sketch, tw_vec corner, double width, double scale,
                      const char *text, tw_ink ink);
