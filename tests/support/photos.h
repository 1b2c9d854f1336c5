/* Pictures from the renderer, and reading them. Any failure fails the test. */
#pragma once

#include "render/render.h"
#include "support/testing.h"

/* One area in a studio. It points into itself, so it is on the heap. */
typedef struct {
    tw_job job;
    tw_area *area;
    tw_studio studio;
} stage;

/* The stage takes the area, and closes it. */
stage *open_stage(tw_area *area);
void close_stage(stage *s);

/* Its pictures last as long as the stage. */
typedef struct {
    tw_shot shot;
    tw_picture color, water;
} photo;

/* A square picture from straight above, north up, with no clouds. It spans its own altitude. */
tw_shot from_above(tw_vec at, double altitude_m, uint32_t pixels);

photo take(stage *s, tw_shot shot);

/* These are of the pixel that shows a place, in a photo from above that isn't turned. */
bool shows(const photo *p, tw_vec at);
const uint8_t *color_at(const photo *p, tw_vec at);
double water_at(const photo *p, tw_vec at); /* from 0 to 1 */

/* The mean over all pixels and channels, in 255ths. */
double mean_difference(const tw_picture *a, const tw_picture *b);
