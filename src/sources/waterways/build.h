/* The steps from a table to a network. Each refuses what makes no sense, and says how to fix it. */
#pragma once

#include "sources/waterways/lookup.h"
#include "sources/waterways/waterways.h"

#include <inttypes.h>

typedef struct {
    tw_job *job;
    tw_table *table;
    tw_network *network;
    const tw_grid *grid;
    tw_vec half; /* of the grid's sides */
    tw_names reach_names, lake_names;
    tw_ring_index shores; /* until the last step, a ring's tag is its lake in the table */
    uint32_t *level_of; /* by the table's lake: the network's, or TW_NOT_FOUND if it has no level */
} tw_builder;

/* The tag of the sea's rings, until the last step. */
#define TW_THE_SEA (TW_NOT_FOUND - 1)

/* Of one of the table's lakes or channels, or of TW_THE_SEA. */
static inline tw_kind tw_kind_of_water(const tw_builder *b, uint32_t water)
{
    if (water == TW_THE_SEA)
        return TW_SEA;
    return b->table->lakes.items[water].is_channel ? TW_RIVER : TW_LAKE;
}

/* "lake" or "channel". */
static inline const char *tw_water_noun(const tw_builder *b, uint32_t water)
{
    return tw_kind_of_water(b, water) == TW_RIVER ? "channel" : "lake";
}

/* The text follows "reach 7 ", or "lake 7 ", "channel 7 " or "the sea ". Both return false. */
bool tw_refuse_reach(const tw_builder *b, uint32_t reach, const char *format, ...) TW_PRINTF(3);
bool tw_refuse_water(const tw_builder *b, uint32_t water, const char *format, ...) TW_PRINTF(3);

/* The rings of the sea, the lakes and the channels, and the lakes that have levels. */
bool tw_build_shores(tw_builder *b);

/* Adds the banks of a ring of the table, which has just become the last of the network's shores. */
bool tw_build_banks(const tw_builder *b, const tw_table_rings *from, tw_ring ring, uint32_t water);

/* For a ring whose points have been put in reverse. */
void tw_reverse_banks(tw_network *network, tw_ring ring);

/* What each reach begins and ends in: links, inflows and outflows. */
bool tw_build_joins(const tw_builder *b);

/* Puts the falls on the points of their reaches, or finds them if the table lists none. */
bool tw_build_falls(const tw_builder *b);
