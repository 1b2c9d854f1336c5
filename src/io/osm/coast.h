/* The sea, from an extract's coast: lines with the land on their left. */
#pragma once

#include "io/osm/extract.h"
#include "runtime/geo/box_tree.h"

/* Any number of threads may share it. */
typedef struct {
    tw_box bounds;
    tw_rings lines;
    tw_box_tree edges; /* each named by its first point */
} tw_osm_coast;

/* Joins the extract's ways. */
bool tw_osm_coast_join(tw_job *job, const tw_osm_extract *extract, tw_osm_coast *coast);

/* Appends boxes to `known` where the coast tells sea from land, and the polygons of the sea in
 * those to `sea`. Tags are new to each. It tells nothing far from itself, outside the extract's
 * bounds, or past an end where a border has cut it. The boxes meet the window, and don't otherwise
 * depend on it. */
bool tw_osm_coast_sea(tw_job *job, const tw_osm_coast *coast, tw_box window, tw_rings *sea,
                      tw_rings *known);
