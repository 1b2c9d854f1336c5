/* The drawn rivers, as the water round them sees them: a potential at each point, and loose ends.
 */
#pragma once

#include "sources/banks/waters.h"

#define TW_NO_POINT UINT32_MAX

/* The potential of an end with no known way to the sea. */
#define TW_FAR_FROM_SEA_M 10000.0

/* What a point of a line asks of the water beside it. */
typedef enum {
    TW_WANTS_NOTHING,
    TW_WANTS_SOURCE, /* a line begins there */
    TW_WANTS_OUTLET, /* a line stops there, for no known reason */
} tw_want;

typedef struct {
    const tw_network *network;
    uint32_t *point_of;  /* by node of the axis: the point over it, or TW_NO_POINT */
    double *potential_m; /* by point: its distance from the sea, by the longest way */
    uint8_t *wants;      /* by point: a tw_want */
    bool *is_on_axis;    /* by point: some node has it */
} tw_drawn_flow;

/* `point_of` is as the lines were matched to the axis. The potential never rises downstream. */
bool tw_drawn_flow_measure(tw_job *job, const tw_waters *waters, const tw_network *network,
                           const uint32_t *point_of, tw_drawn_flow *drawn);
