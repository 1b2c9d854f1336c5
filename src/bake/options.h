/* The defaults and the limits of a bake's options. */
#pragma once

#include "runtime/base/job.h"
#include "thalweg/bake.h"

/* Fills in what an older caller's struct lacks, and checks every value. */
bool tw_bake_options_accept(tw_job *job, const tw_bake_options *given, tw_bake_options *options);

/* 0 asks for every core. */
int tw_bake_threads(uint32_t asked);

/* Checks the two options that every source takes. */
bool tw_bake_check_machine(tw_job *job, tw_backend backend, uint32_t threads);

/* The same as tw_bake_options_accept, for the `map` of a trace. */
bool tw_map_options_accept(tw_job *job, const tw_trace_options *trace, tw_bake_options *map);
