/* Where a heightmap's cells lie in an area's frame. Whole numbers are the centres of cells. */
#pragma once

#include "io/raster/dem.h"
#include "runtime/area/terrain.h"
#include "runtime/geo/frame.h"

/* A smooth map of the plane, sampled on a coarse lattice. With no nodes, it is a grid's own. */
typedef struct {
    uint32_t columns, rows;
    tw_vec *nodes;
} tw_warp;

typedef struct {
    uint32_t columns, rows; /* of the heightmap */
    tw_vec *cell_m;         /* by row: a cell's sides on the ground */
    tw_warp to_metres;

    tw_grid grid; /* of the area that holds it all */
    bool on_earth;
    tw_vec center;
} tw_site;

/* For cells that are the texels of the area's own grid. */
bool tw_site_of_grid(tw_job *job, const tw_grid *grid, tw_site *site);

/* For a heightmap's cells, with an area's grid that holds them all. */
bool tw_site_of_dem(tw_job *job, const tw_dem *dem, tw_site *site);

/* Carries on straight beyond the heightmap. */
tw_vec tw_site_metres(const tw_site *site, tw_vec cell);

/* The side of a square as large as the middle cell. */
double tw_site_cell_m(const tw_site *site);

/* The heightmap on a grid in the frame round `center`. That is ignored for one that isn't on Earth,
 * whose middle is the origin. Heights that need no resampling are shared, not copied. */
bool tw_dem_resample(tw_job *job, const tw_dem *dem, tw_vec center, const tw_grid *grid,
                     int threads, tw_terrain *terrain);
