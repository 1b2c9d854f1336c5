/* Making a coarse coast agree with a survey, which it may miss by a kilometre or two either way. */
#pragma once

#include "sources/shapes/shapes.h"

typedef struct {
    const tw_pieces *water;                      /* united */
    uint32_t river_marks, lake_marks, sea_marks; /* that its tags give */
    uint32_t coast_marks;                        /* for the pieces that are made */
    const tw_pieces *covered;                    /* where the survey looked */
    const tw_pieces *sea_covered;                /* where it says that it shows all of the sea */
} tw_coast_survey;

/* Takes from the `sea` what the survey shows dry. */
bool tw_coast_draw_back(tw_workshop *shop, const tw_coast_survey *survey, tw_pieces *sea);

/* Lists the `inlets` that carry the sea over false land, to where the survey's water stops short of
 * it: at the survey's edge, or at the blunt end of a river. */
bool tw_coast_find_inlets(tw_workshop *shop, const tw_coast_survey *survey, const tw_pieces *sea,
                          tw_pieces *inlets);
