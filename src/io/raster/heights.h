/* From the numbers in a raster to heights in metres. */
#pragma once

#include "io/raster/raster.h"

typedef struct {
    tw_job *job;
    const tw_heightmap *map;

    /* Of the file that is being read. */
    const char *path;
    double scale, offset, unit_m;
    double grey_slack; /* how far the channels of grey may differ; NaN if it has one channel */
    bool is_packed;    /* as the caller's encoding says */
    bool spans_range;  /* of `low_m` and `high_m`, so that every sample is a height */

    /* Of all so far. */
    const char *lacks_range; /* the path of one that needs it */
    bool used_range, used_encoding, used_cells, has_integers, has_other_unit;
    unsigned warned;
} tw_heights_decoding;

/* The decoder for tw_mosaic_read. `decoding` needs its `job` and `map`, and zeros. */
tw_raster_decoder tw_heights_decoder(tw_heights_decoding *decoding);

/* Settles what takes all the heights to know, and warns of what the caller said needlessly. `name`
 * is for the messages. */
bool tw_heights_finish(tw_heights_decoding *decoding, const char *name, bool on_earth,
                       float *heights, size_t count);
