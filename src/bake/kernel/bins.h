/* Sorting a network's segments into the tiles where they can be the nearest. Both kernels work
 * from these bins. Everything here is in grid coordinates, with lengths in texels. */
#pragma once

#include "runtime/area/format.h"
#include "runtime/network/shore_index.h"

typedef struct {
    tw_vec start, direction;
    double length;
    float half_start, half_end; /* half widths in the field; 0 for a shore */
    float half_true;            /* the least true half width, which the field may have widened */
    uint32_t kind;              /* a tw_kind; TW_LAND if this point begins no segment */
} tw_segment;

typedef struct {
    tw_grid grid;
    const tw_network *network;
    tw_shore_index shore_index;
    tw_segment *rivers, *shores; /* each named by its first point */

    uint8_t *covers; /* by tile */
    TW_LIST(tw_bin) bins;
    tw_indices lists;
    uint32_t *list_starts, *surface_starts; /* by bin, and one more for the totals */
} tw_bins;

/* The bins point into the network, which must outlive them. */
bool tw_bins_build(tw_job *job, const tw_network *network, const tw_grid *grid, int threads,
                   tw_bins *bins);
