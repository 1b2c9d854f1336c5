/* One band of a TIFF as numbers, a tile or a strip at a time. */
#pragma once

#include "io/raster/tiff_reader.h"

/* Of the reader's current picture. */
typedef struct {
    uint32_t columns, rows;
    uint16_t bands, bits, format, photometric;
} tw_tiff_layout;

tw_tiff_layout tw_tiff_layout_of(const tw_tiff_reader *reader);

/* Takes part of a row, which begins at that cell of the picture. */
typedef void tw_tiff_visit(void *context, size_t cell, const double *values, size_t count);

/* Blocks that a sparse file leaves out are full of `absent`. */
bool tw_tiff_band_read(tw_job *job, const tw_tiff_reader *reader, uint16_t band, double absent,
                       tw_tiff_visit *visit, void *context);
