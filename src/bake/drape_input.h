/* The heights under a bake of rivers. */
#pragma once

#include "bake/steps.h"

/* Neither does anything if the options name no heightmap. The heights reach past the area until
 * the rivers have been laid on them. */
bool tw_drape_input_read(tw_job *job, const tw_sources *sources, tw_draft *draft);
bool tw_drape_input_drape(tw_job *job, tw_draft *draft);

/* A line to add to the credits, or an empty text. */
const char *tw_drape_input_credit(tw_job *job, const tw_bake_options *options);
