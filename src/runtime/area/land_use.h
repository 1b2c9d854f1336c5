/* What the land is used for: as it was mapped, in outlines or in a raster, and roughly, from a
 * piece of the built-in globe. The records are stored as they stand (docs/format.md). */
#pragma once

#include "runtime/area/container.h"
#include "runtime/geo/box_tree.h"
#include "runtime/geo/rings.h"

typedef enum {
    TW_USE_UNKNOWN,
    TW_USE_FOREST,
    TW_USE_SHRUB,
    TW_USE_GRASS,
    TW_USE_FARM,
    TW_USE_TOWN,
    TW_USE_INDUSTRY,
    TW_USE_PARK,
    TW_USE_DESERT, /* and any other bare rock or sand */
    TW_USE_ICE,
    TW_USE_WETLAND,
    TW_USE_TUNDRA,
    TW_USE_COUNT,
} tw_land_use;

enum {
    TW_MAX_LAND_USE_SIDE = 4096,
};

/* The tag of a parcel's ring that no map gave: that of a made-up bar or island. Others have 0. */
#define TW_MADE_UP_PARCEL 1

/* One polygon: a run of rings, filled even-odd. */
typedef struct {
    uint32_t first_ring, ring_count;
    uint32_t use;
} tw_parcel;

/* Cells on a lattice of degrees, so that neighbouring areas hold the same ones. North row first. */
typedef struct {
    tw_vec corner; /* the north-west one, within 180 degrees of the area's centre */
    tw_vec step;   /* degrees east and south */
    uint32_t columns, rows;
} tw_degree_grid;

typedef struct {
    uint8_t red, green, blue; /* sRGB, as a satellite sees it */
    uint8_t use;
} tw_globe_cell;

typedef struct {
    TW_LIST(tw_parcel) parcels; /* where they overlap, the last one holds */
    tw_rings outlines;          /* in the frame */

    tw_degree_grid raster; /* under the parcels */
    TW_LIST(uint8_t) raster_uses;

    tw_degree_grid globe; /* under both */
    TW_LIST(tw_globe_cell) globe_cells;
} tw_land_use_map;

/* Unpacks and checks an area's sections of land use. */
bool tw_land_use_load(tw_job *job, const tw_container *file, tw_land_use_map *map);

/* A position in a grid's cells, where cell (0, 0) runs from 0 to 1. */
static inline tw_vec tw_degree_grid_place(const tw_degree_grid *grid, tw_vec degrees)
{
    return tw_div((tw_vec){degrees.x - grid->corner.x, grid->corner.y - degrees.y}, grid->step);
}

/* The raster's use at a place in its cells; unknown outside it. */
tw_land_use tw_raster_use_at(const tw_land_use_map *map, tw_vec place);

/* Each parcel's edges, sorted into horizontal bands of its own. */
typedef struct {
    const tw_land_use_map *map;
    tw_box_tree tree;
    struct tw_parcel_bands {
        tw_box box;
        uint32_t first, count;
    } * parcels;
    tw_buckets bands;
} tw_parcel_index;

/* The index points into the map, which must outlive it. */
bool tw_parcel_index_build(tw_job *job, const tw_land_use_map *map, tw_parcel_index *index);

/* The use of the last parcel that holds a point; unknown if none does. */
tw_land_use tw_parcel_use_at(const tw_parcel_index *index, tw_vec at);

/* 1 << use for each that tw_parcel_use_at may give somewhere in the box. */
uint32_t tw_parcel_uses_in(const tw_parcel_index *index, tw_box box);
