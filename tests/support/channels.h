/* Small lands with rivers drawn by hand, for testing the ground. Any failure fails the test. */
#pragma once

#include "sources/scene.h"
#include "support/testing.h"

typedef struct {
    double x, y, height_m, width_m, depth_m;
} waypoint;

/* 1,280 m a side, with heights from a formula. */
tw_scene plain_land(tw_job *job, double (*height_m)(double x, double y));

/* It ends as a sink until it is joined to something. Returns its index. */
uint32_t draw_reach(tw_job *job, tw_scene *land, const waypoint *points, size_t count);
#define DRAW_REACH(job, land, ...)                                                                 \
    draw_reach(job, land, (const waypoint[]){__VA_ARGS__},                                         \
               sizeof((const waypoint[]){__VA_ARGS__}) / sizeof(waypoint))

/* Call these in the order of `from`. */
void join_reaches(tw_job *job, tw_scene *land, uint32_t from, uint32_t to);
void end_in_lake(tw_job *job, tw_scene *land, uint32_t from, tw_box lake, float level_m);

typedef struct {
    tw_area *area;
    tw_ground *ground;
} carved;

/* Bakes and opens the land, and ends the job. */
carved carve(tw_job *job, tw_scene *land, const tw_carving *carving);
void close_carved(carved *c);
