/* Making the rule's rivers look like rivers: wandering banks, bars, islands, junctions and mouths.
 *
 * It is the last thing done to a network, so it sees the rivers where a survey and the heights have
 * left them. Each shape depends only on its place on the Earth and on the water within
 * TW_NATURAL_REACH_SIZES of it, which is why neighbouring areas agree. */
#pragma once

#include "sources/rivers/rivers.h"

typedef struct {
    const tw_rivers *rivers; /* that the network was made from */
    const tw_frame *frame;
    tw_box area;
    const float *side_slopes; /* by point: of the ground across the river. NULL if it is flat */
    tw_rings *islets; /* takes a loose outline of each bar and island, tagged with a tw_land_use */
} tw_natural_input;

/* Inside the area. */
typedef struct {
    double shaped_m; /* of river */
    size_t bars, islands, junctions;
} tw_natural_counts;

/* Gives the network new points, reaches and links. A reach is cut where it parts round an island;
 * each piece keeps its id, and the two arms share its discharge. */
bool tw_network_make_natural(tw_job *job, const tw_natural_input *input, tw_network *network,
                             tw_natural_counts *counts);
