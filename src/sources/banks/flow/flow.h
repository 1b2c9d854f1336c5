/* The flow in surveyed water: arms, their shares of the discharge, and the flow along each bank. */
#pragma once

#include "runtime/area/terrain.h"
#include "runtime/geo/frame.h"
#include "sources/banks/waters.h"

typedef struct {
    const tw_waters *waters;
    const uint32_t *point_of;  /* by node of the axis: the drawn reach's point there, if any */
    const tw_terrain *terrain; /* it may have no heights */
    const tw_frame *frame;
    tw_box area;
    double margin_m; /* how far outside the area water still counts */
} tw_flow_input;

/* Takes a network whose drawn reaches lie on the axis, and whose shores are those of the waters.
 * Reaches that lie past the margin have their say, and are then dropped. */
bool tw_flow_fill(tw_job *job, const tw_flow_input *input, tw_network *network);
