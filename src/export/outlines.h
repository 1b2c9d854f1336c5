/* The water's outlines: the lines along which the field is zero. */
#pragma once

#include "export/export.h"
#include "runtime/geo/rings.h"

/* Rings in the area's metres that never touch, with the water on their left. They are closed along
 * the area's edge. Each is tagged with the index of its water's outer ring, which comes first. */
bool tw_outlines_trace(const tw_export *export, tw_rings *rings);

/* The same from the vectors, for an area with surveyed banks. Rings may touch at a point. */
bool tw_outlines_unite(const tw_export *export, tw_rings *rings);
