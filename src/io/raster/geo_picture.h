/* A picture with a place on Earth: a GeoTIFF, or a PNG, JPEG or TIFF with a world file or bounds.
 * In pixel coordinates, the first pixel spans (0, 0) to (1, 1). */
#pragma once

#include "io/crs/projection.h"
#include "io/file/input.h"
#include "io/raster/picture.h"

/* Pixel (x, y) lies at corner + x across + y down, in the picture's coordinate system. */
typedef struct {
    tw_vec corner, across, down;
} tw_placement;

static inline bool tw_placement_has_area(const tw_placement *p)
{
    return isnormal(tw_cross(p->across, p->down));
}

static inline tw_vec tw_placement_apply(const tw_placement *p, tw_vec pixel)
{
    return tw_add(p->corner, tw_add(tw_scale(p->across, pixel.x), tw_scale(p->down, pixel.y)));
}

static inline tw_vec tw_placement_invert(const tw_placement *p, tw_vec at)
{
    tw_vec offset = tw_sub(at, p->corner);
    return tw_scale((tw_vec){tw_cross(offset, p->down), tw_cross(p->across, offset)},
                    1 / tw_cross(p->across, p->down));
}

typedef struct {
    const char *path;
    tw_picture rgba;
    tw_placement placement;
    tw_projection projection;
    tw_vec near;   /* the degrees that this view is for */
    double turn;   /* 0 or +-360: brings longitudes round `near` to the picture's own */
    bool wraps;    /* it circles the Earth, so its first column follows its last */
    void *decoded; /* the pixels, if stb_image owns them */
} tw_geo_picture;

/* `bounds`, in degrees, overrides whatever the files say; NULL for none. */
bool tw_geo_picture_open(tw_job *job, const tw_inputs *inputs, const char *path,
                         const tw_box *bounds, tw_geo_picture *picture);

/* A view that shares the pixels and the projection, and isn't closed. Positions asked of it must
 * have longitudes within 180 degrees of `near`. */
tw_geo_picture tw_geo_picture_near(const tw_geo_picture *picture, tw_vec near);

/* Call it even if opening failed. */
void tw_geo_picture_close(tw_job *job, tw_geo_picture *picture);

/* Neither is finite where the picture's coordinate system doesn't reach. */
tw_vec tw_geo_picture_pixel(const tw_geo_picture *picture, tw_vec degrees);
tw_vec tw_geo_picture_degrees(const tw_geo_picture *picture, tw_vec pixel);

/* For its readers: refuses a picture that is too large to hold. */
bool tw_geo_picture_fits(tw_job *job, const char *path, uint32_t width, uint32_t height);
