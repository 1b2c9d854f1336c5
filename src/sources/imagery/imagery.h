/* What an area takes from a satellite picture. */
#pragma once

#include "io/raster/geo_picture.h"
#include "runtime/area/photos.h"
#include "runtime/geo/frame.h"

/* Sentinel-2's 10 and 20 m show fields and streets. Landsat's 30 m doesn't. */
#define TW_COARSEST_PHOTO_M 20.5

/* Fills in `imagery` and `pixels`, with colours of land only. */
bool tw_imagery_resample(tw_job *job, const tw_geo_picture *picture, const tw_mosaic_view *view,
                         const tw_frame *frame, tw_box area, tw_map_features *map_features);

/* Keeps the area's part of each layer that is fine enough to be shown as it is. */
bool tw_photos_take(tw_job *job, const tw_geo_picture *picture, const tw_mosaic_view *view,
                    const tw_frame *frame, tw_box area, tw_photos *photos);

/* Appends the outlines, in degrees, of the picture's sea within `bounds`: one polygon, filled
 * even-odd. Past the picture's edge the coast runs straight on. */
bool tw_imagery_trace_sea(tw_job *job, const tw_geo_picture *picture, const tw_mosaic_view *view,
                          tw_box bounds, tw_rings *sea);

/* Black tells nothing: it is the shadow of a slope on the sea floor, or a warped picture's border.
 */
static inline bool tw_is_black(const uint8_t *rgb)
{
    return rgb[0] < 10 && rgb[1] < 10 && rgb[2] < 16;
}
