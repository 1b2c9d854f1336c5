/* Where a raster's pixels lie. In pixel coordinates, the first pixel spans (0, 0) to (1, 1). */
#pragma once

#include "runtime/geo/vec.h"

/* Pixel (x, y) lies at corner + x across + y down, in the raster's coordinate system. */
typedef struct {
    tw_vec corner, across, down;
} tw_placement;

/* False for the zeros of a raster that has no place. */
static inline bool tw_placement_has_area(const tw_placement *p)
{
    return isnormal(tw_cross(p->across, p->down));
}

/* From pixels to the coordinate system. */
static inline tw_vec tw_placement_apply(const tw_placement *p, tw_vec pixel)
{
    return tw_add(p->corner, tw_add(tw_scale(p->across, pixel.x), tw_scale(p->down, pixel.y)));
}

/* From the coordinate system to pixels. */
static inline tw_vec tw_placement_invert(const tw_placement *p, tw_vec at)
{
    tw_vec offset = tw_sub(at, p->corner);
    return tw_scale((tw_vec){tw_cross(offset, p->down), tw_cross(p->across, offset)},
                    1 / tw_cross(p->across, p->down));
}

/* Whether that many pixels could lie in degrees. Longitudes may run from -180 or from 0, and a
 * pixel may overhang. */
static inline bool tw_placement_fits_degrees(const tw_placement *p, uint32_t columns, uint32_t rows)
{
    const tw_box degrees = {{-365, -95}, {365, 95}};
    return tw_box_holds(degrees, p->corner) &&
           tw_box_holds(degrees, tw_placement_apply(p, (tw_vec){columns, rows}));
}
