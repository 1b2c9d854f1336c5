/* Rasters whose numbers are classes, such as a mask of water or a map of land cover. */
#pragma once

#include "io/raster/mosaic.h"

/* Threads may share it, each with a view of its own (tw_mosaic_view_open). */
typedef struct {
    tw_inputs inputs;
    tw_mosaic mosaic;
} tw_class_raster;

/* Describes the files, which must have a place on Earth. It holds nothing open. */
bool tw_class_raster_open(tw_job *job, const tw_inputs *inputs, tw_path_list given,
                          tw_class_raster *raster);

/* Allocates the window's cells and fills them, each from one pixel of its block. With a NULL
 * decoder, a cell has its class in its first byte, and its last byte is 0 where there is no data.
 * Only where files of different lattices meet may classes then be mixed. */
bool tw_class_raster_read(tw_job *job, const tw_class_raster *raster, const tw_mosaic_view *view,
                          const tw_raster_decoder *decoder, tw_mosaic_window *window);

/* Shows a decoder a few thousand pixels from all over each file for which `begin` leaves it wanting
 * them, as `*is_wanted` says. */
bool tw_class_raster_sample(tw_job *job, const tw_class_raster *raster,
                            const tw_raster_decoder *decoder, const bool *is_wanted);
