/* The counts of what was irregular in the river data, each with its name and its warning. */
#pragma once

#include "io/rivers/river_table.h"

typedef struct {
    const char *key;       /* in the report */
    const char *warning;   /* follows the count; NULL for none, or one of its own */
    size_t offset;         /* in tw_irregularities */
    bool is_always_listed; /* in the report; the others are only if they aren't 0 */
    bool in_area;          /* it is counted as an area is shaped */
} tw_irregularity;

extern const tw_irregularity TW_IRREGULARITIES[]; /* ends with a NULL key */

/* One of the counts. */
size_t tw_irregularity_count(const tw_irregularities *found, const tw_irregularity *which);

/* Adds each count of `more`. */
void tw_irregularities_add(tw_irregularities *found, const tw_irregularities *more);

/* Gives one warning for each count that has one, and isn't 0: those of the area, or the others. */
bool tw_warn_of_irregularities(tw_job *job, const tw_irregularities *found, bool in_area);
