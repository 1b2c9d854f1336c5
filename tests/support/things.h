/* Scenery as lists of things. Any failure fails the test. */
#pragma once

#include "render/models/things.h"
#include "render/render.h"
#include "support/testing.h"

enum {
    BUILDINGS = 1 << TW_THING_BUILDING,
    TREES = 1 << TW_THING_TREE,
    ROADS = 1 << TW_THING_ROAD,
    BRIDGES = 1 << TW_THING_BRIDGE,
    MODELS = BUILDINGS | TREES | BRIDGES,
};

/* Both lists are in the job's memory, in an order that depends only on what is in them. */
tw_things things_in(tw_job *job, const tw_scenery *scenery, tw_box box, uint32_t kinds,
                    double least_extent_m);
tw_things things_drawn(tw_job *job, const tw_renderer *renderer);

size_t count_of(const tw_things *things, tw_thing_kind kind);

/* True if the list has a thing that is like this one in every way. */
bool has_thing(const tw_things *things, const tw_thing *thing);
void assert_same_things(const tw_things *a, const tw_things *b);

tw_box box_round(tw_vec middle, double radius_m);
tw_box box_of_thing(const tw_thing *thing);
bool things_overlap(const tw_thing *a, const tw_thing *b);

/* A point on the edge of its footprint, or of a tree's crown. `share` goes round from 0 to 1. */
tw_vec point_on_rim(const tw_thing *thing, double share);

/* From the rim to the nearest bank. */
double clearance_m(const tw_area *area, const tw_thing *thing);
