/* Where the ends of a table's lines meet, and the steps of linking that work from that. */
#pragma once

#include "sources/rivers/link.h"

#define TW_NO_JUNCTION UINT32_MAX

typedef struct {
    tw_vec tips[2]; /* its start as drawn, and its end */
    tw_box box;     /* empty if it has no line */
    double length;  /* in degrees */
    tw_vec middle;  /* its centre of mass */
    bool in_sea[2]; /* by tip; false if it wasn't asked */
} tw_outline;

/* Reads a record's line into `line`, with no jump at the 180th meridian, and measures it. */
bool tw_outline_read(tw_river_files *files, uint32_t record, tw_line *line, tw_outline *outline);

/* Tip 2 * row is the start of that row's line as drawn, and 2 * row + 1 its end. */
typedef struct {
    uint64_t place;
    uint32_t tip;
} tw_placed_tip;

/* A junction is a run of `tips`, and is named by the index of its first. */
typedef struct {
    tw_job *job;
    tw_river_files *files;
    tw_river_table *table;
    TW_LIST(tw_outline) outlines; /* by row */
    tw_placed_tip *tips;          /* sorted by place */
    uint32_t tip_count;
    uint32_t *junction_of; /* by tip; TW_NO_JUNCTION for a row that has no line */
} tw_junctions;

/* Reads every row's line, and finds the junctions. */
bool tw_junctions_open(tw_river_files *files, tw_river_table *table, tw_junctions *g);

/* Finds them afresh, once rows have come or gone or their tips have moved. */
bool tw_junctions_find(tw_junctions *g);

/* Gives back their memory. */
void tw_junctions_close(tw_junctions *g);

/* Whether the sorted tip at `i` belongs to a junction. */
static inline bool tw_is_at(const tw_junctions *g, uint32_t junction, uint32_t i)
{
    return i < g->tip_count && g->tips[i].place == g->tips[junction].place;
}

/* Whether the sorted tip at `i` names a junction. */
static inline bool tw_is_junction(const tw_junctions *g, uint32_t i)
{
    return g->junction_of[g->tips[i].tip] == i;
}

/* The row that a tip belongs to. */
static inline tw_river_row *tw_row_of(const tw_junctions *g, uint32_t tip)
{
    return &g->table->rows.items[tip / 2];
}

/* Whether water leaves a junction by this tip. */
static inline bool tw_flows_out(const tw_junctions *g, uint32_t tip)
{
    return tip % 2 == tw_row_of(g, tip)->reversed;
}

/* Where a tip lies, in degrees. */
static inline tw_vec tw_tip_at(const tw_junctions *g, uint32_t tip)
{
    return g->outlines.items[tip / 2].tips[tip % 2];
}

/* Whether a junction is known to lie in the sea. */
/* Its first line is a staircase whose row says where it flows, so nothing is guessed from its tips
 * even among lines that don't. */
static inline bool tw_is_settled(const tw_junctions *g, uint32_t junction)
{
    const tw_river_row *row = tw_row_of(g, g->tips[junction].tip);
    return row->stair_m > 0 && row->meaning == TW_NEXT_ID;
}

static inline bool tw_is_in_sea(const tw_junctions *g, uint32_t junction)
{
    uint32_t tip = g->tips[junction].tip;
    return g->outlines.items[tip / 2].in_sea[tip % 2];
}

typedef struct {
    uint32_t inflows, outflows;
    double inflow_rank;       /* the sum of their tw_row_rank */
    uint32_t largest_outflow; /* a row, if there is any outflow */
} tw_junction_flows;

/* What enters and leaves a junction. A line that comes back to it is no outflow. */
tw_junction_flows tw_flows_at(const tw_junctions *g, uint32_t junction);

typedef enum {
    TW_JOIN_TOUCHING,  /* dead ends that lie on the side of a line */
    TW_JOIN_BRANCHING, /* those, and heads that do */
    TW_JOIN_NEAR,      /* dead ends, across a small gap, to any line */
    TW_JOIN_NAMED,     /* the same, but only to the row that is their `next` */
} tw_join_rule;

/* Brings tips to the lines that they fall short of, and cuts those in two where they are met. */
bool tw_junctions_join(tw_junctions *g, tw_join_rule rule);

/* Sets `reversed` in the rows that must have been drawn upstream. */
bool tw_junctions_turn_downstream(const tw_junctions *g);

/* Links a table from its lines alone. Staircases meet exactly and never split, so they need less
 * care. */
bool tw_table_link_by_ends(tw_river_files *files, tw_river_table *table, const tw_sea_finder *sea,
                           bool all_stairs);

/* Gives a table that is linked by ids its forks, and joins surveyed lines where they meet. */
bool tw_table_link_by_ids(tw_river_files *files, tw_river_table *table);
