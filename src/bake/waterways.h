#pragma once

#include "runtime/base/job.h"
#include "thalweg/bake.h"

/* Bakes the table that accepted options name, with their heights if they have any. */
bool tw_waterways_bake(tw_job *job, const tw_bake_options *options, tw_baked_info *info);
