#pragma once

#include "thalweg/bake.h"

/* How large a stream is for its catchment, and what counts as a lake or a fall: tracing's defaults,
 * and the rules of the sources that take none. */
extern const tw_trace_rules TW_TRACE_RULES;
