/* Surveyed water as it was read: polygons in degrees, before they are merged or told apart. */
#pragma once

#include "io/vector/theme.h"
#include "runtime/geo/rings.h"

/* In each set of rings, those that share a tag are one polygon, filled even-odd. Polygons may
 * overlap, be wound either way, be invalid, and run past the window that was asked for. */
typedef struct {
    tw_rings water[TW_HINT_COUNT];

    /* Where a survey looked: a file's extent, or a mask's cells that hold data. Water that ends on
     * this outline, or outside it, was cut off there and has no bank. */
    tw_rings covered;

    /* The part of that in which the survey shows all of the sea, so that no other coast is wanted:
     * a mask's, or an OpenStreetMap extract's. */
    tw_rings sea_covered;

    bool has_mask;         /* some of the water was traced from one */
    const char *source;    /* the first file, for messages; NULL if none was given */
    size_t polygon_count;  /* that were read */
    size_t repaired_count; /* of those; merging adds the ones that it repairs */
    size_t left_out_count; /* of features that aren't open water, such as wetlands and pools */
} tw_surveyed;
