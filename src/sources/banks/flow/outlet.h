/* Which way a channel runs, when it meets neither the sea nor a drawn river. */
#pragma once

#include "runtime/area/terrain.h"
#include "sources/banks/waters.h"

enum {
    TW_SEA_MARKS = 256
};

/* What there is to go by. */
typedef struct {
    const tw_axis *axis;
    const tw_terrain *terrain;  /* it may have no heights */
    tw_vec coast[TW_SEA_MARKS]; /* spread along the sea's shores */
    size_t coast_count;
    bool *is_seen; /* by node, while a channel's branches are looked at */
} tw_evidence;

/* Picks the marks on the coast. */
bool tw_evidence_gather(tw_job *job, const tw_waters *waters, const tw_terrain *terrain,
                        tw_evidence *evidence);

/* Whether water more likely runs from the first of a path's nodes to the last than back: downhill,
 * towards the sea, widening, and away from its branches. Once for each body of water. */
bool tw_guess_way(tw_job *job, tw_evidence *evidence, const uint32_t *path, size_t count,
                  bool *is_forward);
