/* All the water of an area as one set of shores, with river, lake and sea told apart. */
#pragma once

#include "runtime/network/network.h"
#include "sources/banks/axis.h"

/* In the frame. It reaches well beyond the area, so that neighbouring areas see the same water. */
typedef struct {
    /* As a network's. Each outer ring is followed by its islands. Where there is an axis, an edge
     * is no longer than the water beside it is wide. */
    tw_rings shores;
    uint8_t *kinds; /* by point of the shores: the tw_kind along the edge from there */
    bool *is_cut;   /* likewise: that edge is where the data ends, and is no bank */
    tw_axis axis;   /* ponds have none, and nor has a coast with no survey and no estuary */
    tw_box_tree edges;
    bool has_river; /* if not, each ring is one still water, and a network needs no banks */
} tw_waters;

/* From p to the nearest edge of the shores: negative in the water, and infinite if there is none.
 * `edge` may be NULL. Only for waters that have an axis. */
double tw_waters_distance(const tw_waters *waters, tw_vec p, uint32_t *edge);

/* Which water is at p, which is that of the nearest edge; or TW_LAND. Likewise. */
tw_kind tw_waters_kind_at(const tw_waters *waters, tw_vec p);
