/* A path along the medial axis, made into a river's centre line. */
#pragma once

#include "sources/banks/waters.h"

typedef struct {
    tw_vec at;      /* rounded, as a network's */
    float width_m;  /* of a ribbon that stays between the banks, on both of its segments */
    float across_m; /* from bank to bank */
    uint32_t first; /* it stands for the path from here, up to the next point's `first` */
} tw_axis_point;

typedef TW_LIST(tw_axis_point) tw_axis_points;

/* Replaces `line` with two points or more that follow a path of linked nodes, without the kinks
 * that side channels put in the axis. It begins at `head` and ends at `tail`, each of which lies in
 * the circle of the node at that end, or is NULL for that node itself. */
bool tw_axis_line(tw_job *job, const tw_waters *waters, const uint32_t *path, size_t count,
                  const tw_vec *head, const tw_vec *tail, tw_axis_points *line);

/* The width of the widest ribbon along a-b that touches no shore, up to `most_m`. */
double tw_inscribed_width_m(const tw_waters *waters, tw_vec a, tw_vec b, double most_m);
