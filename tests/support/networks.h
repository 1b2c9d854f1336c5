/* Networks made by hand or at random, in an area's metres. Any failure fails the test. */
#pragma once

#include "runtime/geo/grid.h"
#include "runtime/network/network.h"
#include "support/testing.h"

/* 200 km over 4096 texels. */
#define DEFAULT_TEXEL_M 48.828125

/* Adds a reach that flows along its line at 1 m/s and ends in a sink. Returns its index; its id is
 * that plus 100. */
uint32_t add_river(tw_job *job, tw_network *network, const tw_vec *line, uint32_t count,
                   double width_m);
uint32_t add_straight_river(tw_job *job, tw_network *network, tw_vec from, tw_vec to,
                            double width_m);

/* Call in the order of `from`, whose last point must be the first of `to`. */
void join_rivers(tw_job *job, tw_network *network, uint32_t from, uint32_t to);

/* Adds a shore of TW_SEA or TW_LAKE. The corners run anticlockwise round water. */
void add_shore(tw_job *job, tw_network *network, const tw_vec *corners, uint32_t count,
               tw_kind kind);
void add_box_of_water(tw_job *job, tw_network *network, tw_box box, tw_kind kind);

/* Wandering rivers with tributaries, from `thinnest_texels` wide up, which stray past the grid's
 * edge; and for most seeds a jagged sea with an island, and a lake. */
tw_network random_network(tw_job *job, dice *d, const tw_grid *grid, double thinnest_texels);

/* Cuts each edge of the shores into `parts`, and gives them banks with random flow, blend and
 * centre lines. The sea's ring has runs of river, lake and sea; a lake's becomes a river's. */
void add_random_banks(tw_job *job, dice *d, tw_network *network, uint32_t parts);

/* Oblong, seldom a whole number of tiles, and with a texel of 1 m to 1 km. */
tw_grid random_grid(dice *d, uint32_t longest_side);

tw_vec random_point(dice *d, tw_box box);
