/* The nodes, ways and relations of an OpenStreetMap file, one at a time.
 *
 * ReadOSM reads them. GDAL would drop a relation that a clip has left incomplete, which is what
 * most large rivers are in a town's extract. */
#pragma once

#include "io/file/input.h"
#include "runtime/geo/vec.h"

typedef enum {
    TW_OSM_NODE = 1,
    TW_OSM_WAY = 2,
    TW_OSM_RELATION = 4,
} tw_osm_type;

/* What an element's tags suggest that it is. The datasets' classes have the last word. */
typedef enum {
    TW_OSM_WATERWAY = 1 << 0,
    TW_OSM_COAST = 1 << 1,
    TW_OSM_ROAD = 1 << 2,
    TW_OSM_WATER = 1 << 3,
    TW_OSM_LAND_USE = 1 << 4,
    TW_OSM_BUILDING = 1 << 5,
    TW_OSM_PLACE = 1 << 6,

    TW_OSM_LINES = TW_OSM_WATERWAY | TW_OSM_COAST | TW_OSM_ROAD,
    TW_OSM_AREAS = TW_OSM_WATER | TW_OSM_LAND_USE | TW_OSM_BUILDING,
    TW_OSM_ALL = TW_OSM_LINES | TW_OSM_AREAS | TW_OSM_PLACE,

    /* These two say how it is drawn. */
    TW_OSM_MULTIPOLYGON = 1 << 7,
    TW_OSM_FILLED = 1 << 8,
} tw_osm_kind;

/* A way's node, or a relation's way. */
typedef struct {
    int64_t id;
    bool is_inner;
} tw_osm_member;

typedef struct {
    tw_osm_type type;
    int64_t id;
    tw_vec at; /* of a node */
    TW_LIST(tw_osm_member) members;
    unsigned kinds;
    TW_LIST(char) tags; /* as GDAL lists them: "key"=>"value","key"=>"value" */
} tw_osm_element;

typedef struct {
    const char *path;
    tw_box bounds; /* that it states; empty if it doesn't */
    char *copy;    /* on the disk and with the usual name, if it isn't so itself */
} tw_osm_file;

/* Whether its name is one that extracts have. */
bool tw_names_osm(const char *path);

/* It may be PBF or XML under any name, in memory, zipped or gzipped. Close it even if this fails.
 */
bool tw_osm_open(tw_job *job, const tw_inputs *inputs, const char *path, tw_osm_file *file);
void tw_osm_close(tw_osm_file *file);

/* Visits the elements of those types, in the file's order, until the visitor returns false. */
typedef bool tw_osm_visitor(void *context, const tw_osm_element *element);
bool tw_osm_scan(tw_job *job, const tw_osm_file *file, unsigned types, tw_osm_visitor *visit,
                 void *context);
