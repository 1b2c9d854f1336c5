/* The instruments: position, what lies below, a map, the credits, and help. */
#pragma once

#include "app/fly/flight.h"
#include "app/fly/sketch.h"
#include "render/render.h"

typedef struct {
    const tw_area *area; /* NULL over a gap in a world */
    tw_area_info info;
    const char *credits;
    tw_sketch *sketch;
    GLuint map;
} tw_display;

typedef struct {
    const tw_flight *flight;
    double speed_mps, frames_per_s;
    const char *notice; /* or NULL */
    bool help, credits; /* the help has those too */
} tw_readings;

/* For a tw_subject's `draw_map`. */
bool tw_display_draw_map(tw_job *job, const tw_area *area, tw_picture *map);

/* Begins by showing that area. Close it even if this fails. */
bool tw_display_open(tw_job *job, const tw_area *area, tw_display *display);
void tw_display_close(tw_display *display);

/* In a world, changes to the area beneath the craft, which may be NULL. */
void tw_display_show_area(tw_display *display, const tw_area_view *view);

/* Draws over the bound framebuffer, which is that size. */
void tw_display_draw(const tw_display *display, const tw_readings *readings, uint32_t width,
                     uint32_t height);
