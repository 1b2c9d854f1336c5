#pragma once

#include "runtime/geo/rings.h"

/* Merges lake polygons with the sea into `shores`. A lake that touches the sea becomes part of it,
 * so that no shore lies between two waters; `sea` then grows to match. */
bool tw_lakes_merge(tw_job *job, const tw_rings *lakes, const char *source, tw_box window,
                    tw_rings *sea, tw_rings *shores);
