/* What a world's folder holds at one moment. The stamps have the latest news, the index knows what
 * they have forgotten, and an area that neither knows speaks for itself. */
#pragma once

#include "bake/world/origin.h"
#include "runtime/area/index.h"

typedef struct {
    tw_cell_record record;
    uint32_t resolution;
    uint32_t origin; /* among the census's */
} tw_census_cell;

typedef struct {
    TW_LIST(tw_census_cell) cells; /* on the grid that was asked for, in order */
    tw_origins origins;

    tw_world_header listed; /* of the index; zero if there is none that can be read */
    size_t listed_count;    /* of its cells that aren't missing, whatever its grid */
    size_t strays;          /* areas of other grids */
} tw_census;

/* `header` gives the grid. An area of another resolution counts only if the index lists it. */
bool tw_census_take(tw_job *job, const char *folder, const tw_world_header *header,
                    tw_census *census);

/* Finds an origin among the census's, or adds a copy of it. */
bool tw_census_origin(tw_job *job, tw_census *census, const tw_origin *origin, uint32_t *index);

/* Among the first `count` cells, which must be in order. NULL if it isn't there. */
tw_census_cell *tw_census_find(const tw_census *census, size_t count, tw_cell cell);

/* Puts the cells in order again, after some were added. */
void tw_census_sort(tw_census *census);
