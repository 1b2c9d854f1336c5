/* The surface and the depth of the water within the shores. A lake or the sea has one level. A
 * surveyed river's is a mix of its nearest bank's and its centre line's, as its flow is. */
#include "runtime/geo/edge_tree.h"
#include "runtime/network/current.h"
#include "runtime/terrain/ground.h"

/* Heightmaps show the surface of a sea, and not its floor. */
static const double LEAST_DEPTH_M = 2;

/* The segment whose ribbon is nearest to a point, or deepest round it; NULL if there is none. */
static const tw_point *line_beside(const tw_area *area, tw_vec at)
{
    const tw_point *nearest = NULL;
    tw_box_search search;
    tw_box_search_begin(&search, &area->river_tree, (tw_box){at, at}, INFINITY);
    for (uint32_t i; tw_box_search_next(&search, &i);) {
        double bank_m = tw_river_range(&area->network.points.items[i], at, 0).least_m;
        if (bank_m < search.reach) {
            search.reach = bank_m;
            nearest = &area->network.points.items[i];
        }
    }
    return nearest;
}

/* The river's own along its middle, and the least at its banks and at the sea. */
static double depth_beside(const tw_point *line, double to_bank_m, tw_vec at)
{
    double t = tw_nearest_along(line[0].at, line[1].at, at);
    float share =
        tw_midstream_share((float)to_bank_m, (float)tw_segment_distance(line[0].at, line[1].at, at),
                           (float)tw_mix(line[0].width_m, line[1].width_m, t) / 2, false);
    double own_m = tw_max(tw_mix(line[0].depth_m, line[1].depth_m, t), LEAST_DEPTH_M);
    return tw_mix(LEAST_DEPTH_M, own_m,
                  tw_smoothstep(0, 1, share) * (1 - tw_mix(line[0].blend, line[1].blend, t)));
}

tw_open_water tw_ground_open_water(const tw_ground *ground, double level_m,
                                   const tw_nearest_edge *edge, tw_vec at)
{
    const tw_area *area = ground->area;
    const tw_network *network = &area->network;
    tw_open_water water = {level_m, .depth_m = LEAST_DEPTH_M};
    if (!isinf(level_m))
        return water;
    tw_nearest_edge shore =
        edge ? *edge : tw_edge_tree_nearest(&area->shore_tree, &network->shores, at, INFINITY);
    const tw_bank *bank = &network->banks.items[shore.edge];
    water.level_m = bank->kind == TW_SEA ? network->sea_level_m : bank->height_m;
    if (bank->kind != TW_RIVER)
        return water;
    const tw_point *line = shore.is_inside ? line_beside(area, at) : NULL;
    tw_current current = tw_current_at(network, shore.edge, shore.is_inside, line, at);
    return (tw_open_water){current.height_m,
                           line ? depth_beside(line, tw_length(shore.away), at) : LEAST_DEPTH_M,
                           (float)current.flow_mps.x, (float)current.flow_mps.y};
}
