/* Polygons that may overlap, touch or be wound either way, merged into one set of outlines. */
#pragma once

#include "runtime/geo/rings.h"

typedef struct {
    const tw_rings *polygons; /* rings that share a tag are one polygon, filled even-odd */
    const char *source;       /* for messages */
    tw_box window;            /* the result is clipped to it */
} tw_merge;

/* Appends rings that never cross, with what is filled on their left. */
bool tw_polygons_merge(tw_job *job, const tw_merge *merge, tw_rings *outlines);
