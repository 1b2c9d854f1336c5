/* An OpenStreetMap extract in memory: those of its nodes, ways and relations that were asked for,
 * as points, lines and polygons. Any number of threads may share it. */
#pragma once

#include "io/file/input.h"
#include "io/osm/elements.h"
#include "runtime/geo/rings.h"

typedef struct {
    int64_t id;
    unsigned kinds;   /* all of TW_OSM_LINES, all of TW_OSM_AREAS, or TW_OSM_PLACE */
    bool is_repaired; /* it is an area, and a clip or a mistake had left its outline open */
    uint32_t first_part, part_count; /* lines, or rings that fill it even-odd */
    size_t first_tag, tag_length;
    tw_box box;
} tw_osm_shape;

typedef struct tw_osm_extract {
    const char *path;
    tw_box bounds; /* those that it states, or else those of its nodes */
    TW_LIST(tw_osm_shape) shapes;
    tw_rings parts;
    TW_LIST(char) tags;
    size_t way_count; /* of every kind, wanted or not */
} tw_osm_extract;

/* Reads the shapes of those kinds. Roads and buildings are nearly all of a country's extract, so
 * those far from the window of degrees may be left out. */
bool tw_osm_read(tw_job *job, const tw_inputs *inputs, const char *path, unsigned kinds,
                 tw_box window, tw_osm_extract *extract);
