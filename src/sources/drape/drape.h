/* Laying rivers that were drawn without heights on to a terrain: each line is moved to its valley's
 * floor, unless surveyed water holds it, and given a surface that runs downhill. */
#pragma once

#include "runtime/area/terrain.h"
#include "runtime/network/network.h"

/* Of some length along the rivers in the area. */
typedef struct {
    double sum_m2, most_m;
} tw_length_stat;

typedef struct {
    double length_m, covered_m; /* of the rivers in the area, and of those that lie on heights */
    tw_length_stat moved;       /* from the drawn line */
    tw_length_stat cut, levee;  /* the ground above the water, and the water above the ground */
} tw_draped;

/* The terrain may reach beyond the area. No line is sought farther than `corridor_m` from where it
 * was drawn. The network keeps its reaches and links. */
bool tw_network_drape(tw_job *job, tw_network *network, const tw_terrain *terrain, tw_box area,
                      double corridor_m, tw_draped *draped);

/* How steeply the ground rises or falls from a river's middle to a width past either bank, at most.
 * 0 in a void. */
float tw_side_slope(const tw_terrain *terrain, const tw_point *point);

/* The level of the network's sea, where the heights show a surface there that isn't at 0; or if it
 * is an inland sea, that of its shore. Otherwise NaN. */
bool tw_sea_level_in_heights(tw_job *job, tw_network *network, const tw_terrain *terrain,
                             bool is_inland, float *level_m);
