/* The flyover: a loop of input, flight and drawing. */
#pragma once

#include "app/fly/pilot.h"

typedef struct {
    const tw_area *area; /* in a world, the one that the tour is in */
    tw_world *world;     /* or NULL */
    const tw_tour *tour;
    tw_shot start; /* its size is the window's */
    uint32_t seed;
    bool auto_quality; /* chooses `quality`, and draws fewer pixels if frames come slowly */
    tw_quality quality;
    bool touring, walking;
    double benchmark_s; /* if over 0, flies that much of the tour, even with no display */
} tw_viewer_options;

typedef struct {
    double height_m;  /* at the end, over the ground or water beneath */
    tw_flight flight; /* as it ended */
    const char *renderer;
    tw_quality quality;
    bool windowed;
    uint32_t shown[2], least_drawn[2]; /* sizes in pixels */
    double first_frame_at_ms;          /* by tw_now_ms */
    TW_LIST(double) frames_ms;         /* in a benchmark */
    tw_strings screenshots;
} tw_viewer_log;

/* Flies until the user quits or the benchmark ends. The job owns what the log points to. */
bool tw_viewer_run(tw_job *job, const tw_viewer_options *options, tw_viewer_log *log);
