/* Coast, lakes and surveyed water merged into bodies that neither touch nor overlap, in degrees. */
#pragma once

#include "sources/banks/waters.h"
#include "sources/shapes/shapes.h"

typedef struct {
    /* Each outline is followed by its islands, and all are tagged with the marks of the sources
     * that went into the body: see kinds.h. */
    tw_rings outlines;
    tw_pieces united;    /* whose outlines those are */
    tw_pieces given;     /* the sources' own polygons, each with its mark */
    tw_prepared covered; /* where the survey looked; NULL with none */
} tw_bodies;

/* The shapes are the workshop's. It adds to the survey's count of repairs. */
bool tw_bodies_merge(tw_workshop *shop, const tw_water_sources *sources, tw_bodies *bodies);

/* Merges more water with them. */
bool tw_bodies_patch(tw_workshop *shop, const tw_pieces *patches, tw_bodies *bodies);
