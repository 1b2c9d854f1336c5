/* Rasters that say where water is: plain ones, Copernicus' water body masks, and WorldCover. */
#pragma once

#include "io/raster/classes.h"
#include "io/vector/theme.h"

/* How one file's numbers are read. */
typedef struct {
    const char *path;
    enum {
        TW_MASK_PLAIN,
        TW_MASK_COPERNICUS,
        TW_MASK_WORLDCOVER
    } scheme;
    double wet_above;    /* of a plain one */
    bool nodata_is_land; /* it has no other */
} tw_mask_legend;

/* Threads may share it. */
typedef struct {
    tw_class_raster raster;
    TW_LIST(tw_mask_legend) legends;
} tw_water_mask;

/* Water is a cell of this or more: TW_MASK_WATER plus its tw_water_hint. */
enum {
    TW_MASK_UNKNOWN,
    TW_MASK_LAND,
    TW_MASK_WATER
};

/* A part of a mask. Its cells lie on a lattice that is fixed to the files, wherever the part is. */
typedef struct {
    tw_vec corner; /* in the view's pixels */
    double step;   /* pixels a side of a cell */
    uint32_t columns, rows;
    uint8_t *cells; /* those round the border are unknown */
} tw_mask_grid;

/* Describes the files, and tells how each is to be read from its name, or else from its numbers. */
bool tw_water_mask_open(tw_job *job, const tw_inputs *inputs, tw_path_list given,
                        tw_water_mask *mask);

/* Reads what a view is for, which is a square of this side. If the files have very many pixels
 * there, a cell stands for several. The grid has no cells if the files lie elsewhere. */
bool tw_water_mask_read(tw_job *job, const tw_water_mask *mask, const tw_mosaic_view *view,
                        double side_m, tw_mask_grid *grid);
