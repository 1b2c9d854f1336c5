#include "sources/shapes/measures.h"

#include "runtime/geo/frame.h"

bool tw_prepared_meets(const tw_workshop *shop, tw_prepared probe, tw_geometry shape)
{
    return GEOSPreparedIntersects_r(shop->geos, probe, shape) == 1;
}

static double area_of(const tw_workshop *shop, tw_geometry shape)
{
    double area = 0;
    return shape && GEOSArea_r(shop->geos, shape, &area) ? area : 0;
}

static double perimeter_of(const tw_workshop *shop, tw_geometry shape)
{
    double length = 0;
    return shape && GEOSLength_r(shop->geos, shape, &length) ? length : 0;
}

tw_vec tw_geometry_scale(const tw_workshop *shop, tw_geometry shape)
{
    return tw_metres_per_degree(tw_box_middle(tw_geometry_box(shop, shape)).y);
}

double tw_geometry_area_m2(const tw_workshop *shop, tw_geometry shape)
{
    double area = area_of(shop, shape);
    tw_vec scale = area > 0 ? tw_geometry_scale(shop, shape) : (tw_vec){0, 0};
    return area * scale.x * scale.y;
}

double tw_geometry_extent_m(const tw_workshop *shop, tw_geometry shape)
{
    tw_box box = tw_geometry_box(shop, shape);
    return tw_earth_distance(box.min, box.max);
}

bool tw_geometry_is_empty(const tw_workshop *shop, tw_geometry shape)
{
    return GEOSisEmpty_r(shop->geos, shape) == 1;
}

tw_geometry tw_geometry_grow(tw_workshop *shop, tw_geometry shape, double by_deg)
{
    return shape ? tw_geometry_keep(shop, GEOSBuffer_r(shop->geos, shape, by_deg, 4)) : NULL;
}

double tw_geometry_mean_width_m(const tw_workshop *shop, tw_geometry shape)
{
    double area = area_of(shop, shape);
    if (area == 0)
        return 0;
    tw_vec scale = tw_geometry_scale(shop, shape);
    return 2 * area / perimeter_of(shop, shape) * sqrt(scale.x * scale.y);
}

bool tw_outline_index_build(tw_workshop *shop, const tw_pieces *pieces, tw_outline_index *index)
{
    *index = (tw_outline_index){0};
    for (size_t i = 0; i < pieces->count; i++)
        if (!tw_piece_outlines(shop, pieces->items[i].polygon, 0, &index->shores))
            return false;
    return tw_edge_tree_build(shop->job, &index->shores, &index->edges);
}
