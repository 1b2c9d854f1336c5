/* A network with the area that was baked from it. Any failure fails the test. */
#pragma once

#include "support/areas.h"

typedef struct {
    tw_job job;
    tw_grid grid;
    tw_network network;
    tw_area *area;
    tw_area_info info;
} scene;

/* Fills in the area and its info, from the grid and the network. */
void bake_scene(scene *s);
void close_scene(scene *s);

typedef void scene_check(const scene *s, dice *d);

/* Runs `check` several times on each of some random scenes. Every other one has thin rivers, and
 * every third has surveyed banks. */
void check_random_scenes(uint32_t scene_count, uint32_t times, scene_check *check);

/* Anywhere in the area, but mostly near a bank, a tile's border or the rim. */
tw_vec awkward_point(const scene *s, dice *d);
