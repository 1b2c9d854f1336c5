/* A picture of the ground, in any number of files. GDAL says where each lies and reads the parts
 * that are needed; a plain PNG or JPEG that is named alone is decoded once, by stb_image. */
#pragma once

#include "io/raster/mosaic.h"
#include "io/raster/raster_list.h"

/* Threads may share it, each with a view of its own (tw_mosaic_view_open). */
typedef struct {
    tw_inputs inputs;
    tw_mosaic mosaic;
    bool is_plain; /* it needs no GDAL */
    double white;  /* the sample that is full brightness, in files of over 8 bits */
    void *decoded; /* stb_image's pixels, if it has any */
} tw_geo_picture;

/* `bounds`, in degrees, overrides whatever one file says; NULL for none. */
bool tw_geo_picture_open(tw_job *job, const tw_inputs *inputs, tw_path_list given,
                         const tw_box *bounds, tw_geo_picture *picture);

/* Call it even if opening failed. */
void tw_geo_picture_close(tw_geo_picture *picture);

/* Allocates the window's cells and fills them with colours. Its step must be 1, unless
 * tw_geo_picture_shrinks. */
bool tw_geo_picture_read(tw_job *job, const tw_geo_picture *picture, const tw_mosaic_view *view,
                         tw_mosaic_window *window);

/* Whether that many of the view's pixels are better read shrunk than in full. */
static inline bool tw_geo_picture_shrinks(const tw_geo_picture *picture, const tw_mosaic_view *view,
                                          tw_vec size)
{
    return !picture->decoded && (view->has_overviews || size.x * size.y > TW_MAX_RASTER_PIXELS);
}
