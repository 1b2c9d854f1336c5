/* Files of towns, roads, buildings and land use, brought into an area's frame. */
#pragma once

#include "io/raster/classes.h"
#include "io/vector/features.h"
#include "runtime/area/map_features.h"
#include "runtime/geo/window.h"
#include "sources/rivers/import.h"
#include "sources/scene.h"

/* The suburbs of the largest cities reach about this far from their centres. */
#define TW_TOWN_REACH_M 50e3

#define TW_GLOBE_CREDIT "Land: NASA's Blue Marble (public domain)."
#define TW_GLOBE_TOWNS_CREDIT "Towns: GeoNames, www.geonames.org, CC BY 4.0."

/* Of the square round the area, which when it is traced may be oblong. */
static inline double tw_import_half_side_m(const tw_import *import)
{
    return tw_max(import->area.max.x, import->area.max.y);
}

/* Fills in `towns` and `town_outlines`, and adds the files' credits. */
bool tw_import_towns(tw_job *job, const tw_import *import, tw_map_features *map_features,
                     tw_strings *credits);

/* Fills in `roads`, streets first, and adds the files' credits. */
bool tw_import_roads(tw_job *job, const tw_import *import, tw_map_features *map_features,
                     tw_strings *credits);

/* Of the buildings that were not kept as they were drawn. */
typedef struct {
    size_t repeated; /* an earlier file had one in the same place */
    size_t in_water;
    size_t set_back; /* from the water's edge, and so kept */
} tw_building_counts;

/* Fills in `buildings` and `building_outlines`, and adds the files' credits. */
bool tw_import_buildings(tw_job *job, const tw_import *import, tw_map_features *map_features,
                         tw_building_counts *counts, tw_strings *credits);

/* Returns how many were dropped. */
size_t tw_buildings_drop(tw_map_features *map_features, const bool *is_dropped);

/* Sets back the walls that touch the network's water, or else drops their building. */
bool tw_buildings_keep_dry(tw_job *job, const tw_network *network, tw_map_features *map_features,
                           tw_building_counts *counts);

/* Fills in `parcels` and `outlines`, and adds the files' credits. */
bool tw_import_parcels(tw_job *job, const tw_import *import, tw_land_use_map *map,
                       tw_strings *credits);

/* Fills in `raster` and `raster_uses`, from WorldCover's classes. */
bool tw_import_cover_raster(tw_job *job, const tw_import *import, const tw_class_raster *raster,
                            tw_land_use_map *map);

/* Fills in the land use's `globe`, and if asked `globe_towns`, from the built-in data. */
bool tw_import_globe(tw_job *job, const tw_import *import, bool with_towns,
                     tw_map_features *map_features);

/* Adds one of the rings in `degrees` to outlines in the frame. What lies outside the window is
 * pressed flat against it, which changes nothing from 2 km inside. */
bool tw_import_ring(tw_job *job, const tw_import *import, const tw_rings *degrees, size_t ring,
                    tw_box window, tw_rings *outlines);

/* Reads a file's features within `reach_m` of the area, and warns if `*kept` hasn't grown. */
bool tw_import_features(tw_job *job, const tw_import *import, double reach_m,
                        tw_feature_query *query, const size_t *kept, tw_feature_file *file);

/* Who is to live on land that is generated or traced, as in tw_generate_options. */
typedef struct {
    double population;
    const char *towns, *roads;
    tw_inputs inputs;
} tw_settlers;

/* For before the land is made, which may take long. */
bool tw_settlers_check(tw_job *job, const tw_settlers *settlers);

/* Gives a finished scene its towns and roads. With no settlers it stays wild. */
bool tw_scene_settle(tw_job *job, const tw_settlers *settlers, tw_scene *scene);
