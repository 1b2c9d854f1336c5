/* Settling which reach flows into which, for tables that don't quite say. */
#pragma once

#include "io/vector/river_files.h"
#include "runtime/geo/chain.h"

/* Sorts the rows by id, drops duplicates, and leaves no row's `next` unknown. */
bool tw_table_link(tw_river_files *files, tw_river_table *table);

/* The part of that which works from the ends of the lines alone. */
bool tw_table_link_by_ends(tw_river_files *files, tw_river_table *table);

typedef struct {
    tw_ends ends;
    tw_box box;    /* empty if it has no line */
    double length; /* in degrees */
    tw_vec middle; /* its centre of mass */
} tw_outline;

/* Reads a record's line into `line`, with no jump at the 180th meridian, and measures it. */
bool tw_outline_read(tw_river_files *files, uint32_t record, tw_line *line, tw_outline *outline);
