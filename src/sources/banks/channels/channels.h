/* One river, not two: moving the drawn rivers into the channels that a survey shows. */
#pragma once

#include "sources/banks/waters.h"

typedef struct {
    const tw_waters *waters; /* they must have an axis */
    const float *stray_m;    /* by reach: the step of its drawn line; 0 for a surveyed line */
    bool merges_lines;       /* a coarse river replaces a surveyed line of the same river */
    tw_box area;
} tw_channel_input;

/* What was done to the centre lines inside the area. */
typedef struct {
    double moved_m;    /* of line that now runs along the axis */
    double bridged_m;  /* of ribbon between two such stretches of one river */
    double left_m;     /* of all other ribbon */
    double farthest_m; /* that a line was moved */
    size_t gaps;       /* that were bridged */
    size_t merged;     /* surveyed reaches that a coarse river replaced, wholly or in part */
} tw_channel_counts;

typedef struct {
    uint32_t *point_of; /* by node: the point of the reach that runs over it, or TW_NO_NODE */
    tw_channel_counts counts;
} tw_channels;

/* Gives the network new points, reaches, links and mouths. Each reach keeps its id and discharge,
 * but may be cut in two where a tributary really meets it. */
bool tw_channels_follow(tw_job *job, const tw_channel_input *input, tw_network *network,
                        tw_channels *channels);
