/* The rivers' lines, as evidence for which water is river. */
#pragma once

#include "sources/banks/waters.h"
#include "sources/kinds/kinds.h"

typedef struct {
    tw_drawn_segments segments;
    tw_box_tree tree; /* of those, with their strays as margins */
} tw_drawn_rivers;

/* A quick test that spares most coasts their axis. `sea` is in degrees. */
bool tw_may_have_estuary(const tw_water_sources *sources, const tw_ring_index *sea);

/* `shores` are in the frame, and tagged with marks. */
bool tw_drawn_rivers_project(tw_job *job, const tw_water_sources *sources, const tw_rings *shores,
                             tw_drawn_rivers *drawn);

/* Whether a river no wider than `widest_m` may run through a box. */
bool tw_drawn_rivers_cross(const tw_drawn_rivers *drawn, tw_box box, double widest_m);
