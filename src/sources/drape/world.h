/* Laying a world's rivers once, for all of its areas.
 *
 * Each cell moves the lines round it to their valleys, and keeps the pieces that were drawn within
 * it, with the ground under them. The pieces are joined into one network, whose heights are set as
 * one area's would be. Each area then takes its rivers from that, so neighbours have the same. */
#pragma once

#include "runtime/geo/cells.h"
#include "sources/drape/border.h"
#include "sources/drape/draper.h"

/* A void in a cell is filled from the land and water this many cells' widths round it. */
#define TW_SPOT_REACH_PITCHES 0.75

/* A place by which two cells know the same piece of water. */
typedef struct {
    tw_vec degrees;
    uint32_t item; /* a piece, or what tw_draper_water_at gives */
} tw_laid_mark;

typedef TW_LIST(tw_laid_mark) tw_laid_marks;

typedef struct {
    tw_cell cell; /* first, for tw_cell_compare */
    tw_job job;   /* owns the lists, and has the error if the cell couldn't be laid */
    tw_frame frame;

    tw_network pieces; /* until they are joined; it has no shores */
    TW_LIST(tw_sounding) soundings;
    TW_LIST(float) side_slopes; /* by point of the pieces, even once they are joined */
    TW_LIST(tw_still) stills;
    tw_laid_marks entries, exits; /* of pieces, where they were drawn across the border */
    tw_laid_marks shores;
    tw_spot_heights spots; /* in degrees: of its land, and once it is joined of its water too */

    bool has_heights;
    bool has_sea, is_inland; /* it has heights beside a sea; that is no ocean */
    float sea_level_m;
    double void_share; /* of its land */
    tw_length_stat moved;
    uint32_t first_reach, reach_count, first_still; /* in the world, once it is joined */
} tw_laid_cell;

typedef struct {
    tw_cells grid;
    TW_LIST(tw_laid_cell) cells; /* in order */
    tw_network network;          /* each piece is still in its own cell's frame */
    float *still_levels_m;
} tw_laid_world;

/* One area's share of that. */
typedef struct {
    tw_network lines;           /* in its frame, with the sea's level and no shores */
    TW_LIST(float) side_slopes; /* by point of those, as the cell that laid each found it */
    TW_LIST(float) still_levels_m;
    tw_length_stat moved;
    tw_border border;
} tw_laid_area;

/* The degrees whose cells must be laid, for an area to be cut for the cell that has these. */
tw_box tw_laid_surroundings(const tw_cells *grid, tw_box degrees);

/* Uses up the draper, which has taken no step. The cell needs its job and its frame. */
bool tw_laid_cell_make(tw_draper *d, tw_box degrees, tw_laid_cell *cell);

/* Joins the pieces of all the cells, and sets their heights. */
bool tw_laid_world_join(tw_job *job, tw_laid_world *world);

/* For the area round `center`: the rivers within `margin_m` of it. The border has spot heights only
 * if `has_voids`. Fails as the cell did, if it wasn't laid. */
bool tw_laid_world_cut(tw_job *job, const tw_laid_world *world, tw_vec center, tw_box area,
                       double margin_m, bool has_voids, tw_laid_area *laid);

/* In place of draping: gives the draper's network those rivers, and its own waters their levels. */
bool tw_draper_take_laid(tw_draper *d, tw_job *keeper, const tw_laid_area *laid);
