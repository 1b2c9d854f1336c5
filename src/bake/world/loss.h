/* How much of what a cell holds would be gone if its area were replaced by another. */
#pragma once

#include "bake/world/origin.h"
#include "runtime/geo/cells.h"

/* Rivers are in km, and water within shores in km2. Towns and pieces of road are counted, and
 * imagery is the share of the area that it shows. */
typedef struct {
    double held[TW_HELD_KINDS], gone[TW_HELD_KINDS];
    /* Rivers that aren't counted as gone only because their ids turn up elsewhere in the area: */
    double moved_km;   /* far off */
    double shifted_km; /* near by, but with ids that are only their rows' places in a file */
} tw_loss;

/* What an area holds. With neither, it is open sea. */
typedef struct {
    const tw_network *network;
    const tw_map_features *map_features;
    bool has_heights;
} tw_contents;

/* Both lie in the frame of that cell's area. Water counts only within the cell. */
bool tw_loss_measure(tw_job *job, const tw_cells *cells, tw_cell cell, tw_contents before,
                     tw_contents after, tw_loss *loss);
