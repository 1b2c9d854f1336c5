/* The water at a point by brute force: every segment and every shore, in doubles, with no tiles.
 * It shares no geometry with the library. */
#pragma once

#include "runtime/network/network.h"

typedef struct {
    double bank_m; /* signed, and not clamped */
    tw_kind kind;  /* of the shores' water round the point, or else of the nearest water */

    /* Of the nearest river. */
    uint32_t reach;
    double ribbon_m; /* to its edge, whatever the shores say */
    double width_m, flow_x_mps, flow_y_mps, blend;
    double lean; /* to the right, as a tangent, where the water is its ribbon's */

    bool is_off_corner; /* of a surveyed bank, whose two edges may name different reaches */

    /* The least change in any distance that could alter the kind, or the river's point. */
    double kind_margin_m, river_margin_m;
} true_water;

/* Rivers narrower than `min_width_m` are taken to be that wide. */
true_water true_water_at(const tw_network *network, tw_vec p, double min_width_m);
