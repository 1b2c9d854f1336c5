/* Photos: imagery that is fine enough to be shown as it is. The records are stored as they stand
 * (docs/format.md). They can be large, so only a viewer loads them. */
#pragma once

#include "runtime/area/map_features.h"

enum {
    TW_MAX_PHOTO_PIXELS = 1 << 26, /* of all of an area's together */
};

typedef struct {
    tw_vec corner; /* the north-west one, in the frame */
    double pixel_m;
    uint32_t columns, rows;
} tw_photo_grid;

/* Where they overlap, the first lies on top. They take up the pixels in order, north row first. */
typedef struct {
    TW_LIST(tw_photo_grid) grids;     /* section PHGD */
    TW_LIST(tw_imagery_pixel) pixels; /* section PHPX; `known` is how opaque it is */
} tw_photos;

static inline size_t tw_photo_pixel_count(const tw_photo_grid *grid)
{
    return (size_t)grid->columns * grid->rows;
}

static inline tw_box tw_photo_box(const tw_photo_grid *grid)
{
    return (tw_box){{grid->corner.x, grid->corner.y - grid->rows * grid->pixel_m},
                    {grid->corner.x + grid->columns * grid->pixel_m, grid->corner.y}};
}

/* A photo, and the same at half its size, and so on down to one pixel. */
typedef struct tw_photo {
    tw_photo_grid grid;
    const tw_imagery_pixel *pixels;
    const struct tw_photo *halved; /* NULL at the last */
} tw_photo;

typedef TW_LIST(tw_photo) tw_photo_list;

/* Unpacks and checks the area's photos, into the job's memory. */
bool tw_area_load_photos(tw_job *job, const tw_area *area, tw_photo_list *photos);

/* The size of it that best suits pixels of `pixel_m`. */
const tw_photo *tw_photo_shrunk(const tw_photo *photo, double pixel_m);

/* The pixel size of the photo that shows at a place; infinite if none does. */
double tw_photos_pixel_m(const tw_photo_list *photos, tw_vec at);

/* Returns how opaque it is at a place, and gives its sRGB colour there. Each is from 0 to 1. */
float tw_photo_sample(const tw_photo *photo, tw_vec at, float color[3]);
