/* The straight runs of an outline. Where a mapper stopped, or a clip fell, a channel ends in one.
 */
#pragma once

#include "runtime/geo/vec.h"

typedef struct {
    uint32_t first, edge_count; /* of the ring, round which they may wrap */
    tw_vec from, to;
    double length_m;
    bool is_blunt_end; /* it closes a channel: both banks run back from it, side by side */
} tw_face;

typedef TW_LIST(tw_face) tw_faces;

/* Lists those of a ring that has the water on its left, and whose last point repeats its first.
 * `scale` is the metres in a unit of each axis. */
bool tw_faces_find(tw_job *job, const tw_vec *ring, uint32_t count, tw_vec scale, tw_faces *faces);
