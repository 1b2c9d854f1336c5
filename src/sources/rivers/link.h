/* Settling which reach flows into which, for tables that don't quite say. */
#pragma once

#include "io/rivers/river_files.h"
#include "runtime/geo/chain.h"

/* A place in degrees, and whether the sea lies there. */
typedef struct {
    tw_vec at;
    uint32_t owner;
    bool in_sea;
} tw_sea_probe;

/* Answers for probes that are in order of longitude. */
typedef struct {
    bool (*find)(tw_job *job, const void *context, tw_sea_probe *probes, size_t count);
    const void *context;
} tw_sea_finder;

/* Sorts the rows by id and drops duplicates. It leaves no row's `next` unknown: where a river
 * splits that is the largest arm, and the table's forks list the others in the order of their
 * twins. `sea` may be NULL. */
bool tw_table_link(tw_river_files *files, tw_river_table *table, const tw_sea_finder *sea);

/* The row that one of a linked table flows into, or NULL. */
const tw_river_row *tw_row_below(const tw_river_table *table, const tw_river_row *row);

/* Ranks a row among others: its discharge, or else what a river of its width usually carries. */
double tw_row_rank(const tw_river_row *row);
