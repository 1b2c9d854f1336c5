/* Telling river, lake and sea apart along the medial axis. */
#pragma once

#include "io/vector/theme.h"
#include "sources/shapes/axis.h"

/* What shows the water at a place: any of these. */
enum {
    TW_MARK_UNTAGGED = 1 << TW_HINT_NONE,
    TW_MARK_RIVER = 1 << TW_HINT_RIVER,
    TW_MARK_LAKE = 1 << TW_HINT_LAKE,
    TW_MARK_SEA = 1 << TW_HINT_SEA,
    TW_MARK_FILE_OF_LAKES = 1 << TW_HINT_COUNT,
    TW_MARK_COAST = 2 << TW_HINT_COUNT,

    TW_MARKS_OF_SEA = TW_MARK_SEA | TW_MARK_COAST,
    TW_MARKS_OF_LAKE = TW_MARK_LAKE | TW_MARK_FILE_OF_LAKES,

    TW_MARK_BLUNT_END = 4 << TW_HINT_COUNT, /* it faces one: see tw_face */
    TW_MARK_ISLAND = 8 << TW_HINT_COUNT,    /* likewise */
};

/* A narrower river makes no estuary of a coast's inlet, and nor does a shorter inlet. */
#define TW_LEAST_ESTUARY_RIVER_M 200.0
#define TW_LEAST_ESTUARY_M 8000.0

/* A piece of a river's line, in the frame. */
typedef struct {
    tw_vec from, to;
    float width_m;  /* as given, or by the rule */
    float stray_m;  /* how far the true river may lie from it */
    bool is_gauged; /* the width is no guess */
} tw_drawn_segment;

typedef TW_LIST(tw_drawn_segment) tw_drawn_segments;

typedef struct {
    const uint8_t *marks; /* by node */
    const tw_drawn_segments *drawn;
    bool is_surveyed; /* the bake has a survey, here or elsewhere */
} tw_kind_evidence;

/* Sets each node's kind, and its distance to the sea. */
bool tw_axis_tell_kinds(tw_job *job, const tw_kind_evidence *evidence, tw_axis *axis);

/* The tip of like width that faces this one across a gap no wider than a bridge; or else the node
 * itself. */
uint32_t tw_axis_across_bridge(const tw_axis *axis, uint32_t node);
