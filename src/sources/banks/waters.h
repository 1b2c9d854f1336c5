/* All the water of an area as one set of shores, with river, lake and sea told apart. */
#pragma once

#include "runtime/geo/frame.h"
#include "runtime/network/network.h"
#include "sources/banks/surveyed.h"
#include "sources/shapes/axis.h"

/* A river's line as its file has it, in degrees: evidence for what is river. */
typedef struct {
    const tw_vec *points;
    uint32_t count;
    bool is_mouth;  /* it flows into no other, and isn't known to end inland */
    bool is_gauged; /* its width is no guess, such as a mapper's class gives */
    double width_m;
    double stair_m; /* of the grid that it was drawn on; 0 if it was surveyed */
} tw_drawn_line;

/* In degrees. In each set of rings, those that share a tag are one polygon. */
typedef struct {
    const tw_rings *coast; /* NULL for no sea */
    bool coast_is_land;
    const tw_rings *lakes;
    const char *coast_name, *lakes_name; /* for messages */
    tw_surveyed *surveyed;               /* whose count of repairs is added to */
    TW_LIST(tw_drawn_line) lines;
    bool has_lines_to_merge; /* a survey's and others', so it counts as having banks */
    double max_extension_m;  /* the farthest that a mouth is carried to the sea */
    const tw_frame *frame;
    tw_box window; /* all is clipped to it */
    tw_box near;   /* where a lake matters, if no river has banks */
} tw_water_sources;

/* In the frame. It reaches well beyond the area, so that neighbouring areas see the same water. */
typedef struct {
    /* As a network's. Each outer ring is followed by its islands. Where there is an axis, an edge
     * is no longer than the water beside it is wide. */
    tw_rings shores;
    uint8_t *kinds; /* by point of the shores: the tw_kind along the edge from there */
    bool *is_cut;   /* likewise: that edge is where the data ends, and is no bank */
    tw_axis axis;   /* ponds have none, and nor has a coast with no survey and no estuary */
    tw_box_tree edges;
    bool has_river; /* some of it is a river's */
    bool
        has_banks; /* that, or some is surveyed. If not, `shores` and what follows are all it has */

    /* In degrees, for shaping the rivers: the same bodies, and those of them that hold sea. */
    tw_rings outlines, sea;
    tw_ring_index sea_index;
} tw_waters;

/* Merges the sources, where a survey beats the coast. `waters` must then stay where it is. */
bool tw_waters_make(tw_job *job, const tw_water_sources *sources, tw_waters *waters);

/* Gives a network whose shores are these their banks, with kinds but no flow yet, if they need any.
 */
bool tw_waters_give_banks(tw_job *job, const tw_waters *waters, tw_network *network);

/* Once its banks are finished, drops a network's inland shores that lie wholly outside a box. */
void tw_network_drop_far_shores(tw_network *network, tw_box near);

/* From p to the nearest edge of the shores: negative in the water, and infinite if there is none.
 * `edge` may be NULL. Only for waters that have banks. */
double tw_waters_distance(const tw_waters *waters, tw_vec p, uint32_t *edge);

/* Which water is at p, which is that of the nearest edge; or TW_LAND. Likewise. */
tw_kind tw_waters_kind_at(const tw_waters *waters, tw_vec p);
