/* Measures on the ground of shapes that are held in degrees. */
#pragma once

#include "runtime/geo/edge_tree.h"
#include "sources/shapes/shapes.h"

/* A millimetre, which is far more than rounding moves an edge. */
#define TW_HAIR_DEG 1e-8

/* Whether it touches or overlaps a shape. */
bool tw_prepared_meets(const tw_workshop *shop, tw_prepared probe, tw_geometry shape);

/* The metres in a degree of longitude and of latitude, at its middle. */
tw_vec tw_geometry_scale(const tw_workshop *shop, tw_geometry shape);

double tw_geometry_area_m2(const tw_workshop *shop, tw_geometry shape);

/* The diagonal of its box. */
double tw_geometry_extent_m(const tw_workshop *shop, tw_geometry shape);

/* Twice its area over its perimeter, which for a long strip is its width. */
double tw_geometry_mean_width_m(const tw_workshop *shop, tw_geometry shape);

bool tw_geometry_is_empty(const tw_workshop *shop, tw_geometry shape);

/* With round corners. */
tw_geometry tw_geometry_grow(tw_workshop *shop, tw_geometry shape, double by_deg);

/* Some pieces' outlines, for finding the nearest of their edges. */
typedef struct {
    tw_rings shores;
    tw_box_tree edges;
} tw_outline_index;

bool tw_outline_index_build(tw_workshop *shop, const tw_pieces *pieces, tw_outline_index *index);
