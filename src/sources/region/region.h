/* Real places. A region is the input files, opened once. Each area is drafted from it, and the
 * draft is shaped into a scene. One area and a world's cell take the same steps, so their bytes
 * agree; but a world's rivers are laid on its heights for all of its cells at once. */
#pragma once

#include "io/raster/classes.h"
#include "io/raster/geo_picture.h"
#include "sources/drape/world.h"
#include "sources/features/map_features.h"
#include "sources/natural/natural.h"
#include "sources/sources.h"

/* Any number of threads may draft from it. */
typedef struct {
    const tw_bake_options *options;
    bool for_world; /* then an area may lie beyond the rivers or the imagery */
    tw_grid grid;
    tw_import import;
    tw_catalogue catalogue;
    tw_geo_picture imagery;
    tw_strings cover_files; /* those of `cover` that are rasters */
    tw_class_raster cover;
    const char *credits;       /* but for the files that only a draft reads */
    tw_strings warnings;       /* of opening these, which every area repeats */
    const tw_laid_world *laid; /* of a world with heights, once its rivers are laid */
} tw_region;

/* The heights under the rivers. They reach past the area until the rivers are laid on them. */
typedef struct {
    const char *path;
    tw_terrain terrain; /* its heights are NULL if none were given */
    uint32_t margin;    /* texels past the area on each side */
    double corridor_m;
    double sea_level_m; /* NaN if none was given */
    tw_draped draped;
    const float *side_slopes; /* by point of the rivers, once they are laid, if they are natural */
    bool is_laid;             /* the rivers are those of a world, and are these: */
    tw_laid_area laid;
} tw_drape_input;

/* All that was read for one area. */
typedef struct {
    tw_import import;
    tw_imported imported;
    tw_map_features map_features;
    tw_strings map_credits;
    tw_building_counts building_counts;
    tw_photos photos;
    tw_drape_input drape_input;
    size_t reach_count; /* in the area once it is shaped, before islands cut any */
    tw_natural_counts natural;
    tw_rings islets;     /* as in tw_natural_input */
    const char *credits; /* of every input, and so the same for every draft */
} tw_draft;

/* `cover` is the degrees of a world; NULL for the one area of the options. Close the region even if
 * opening failed; its grid and its credits outlast that. */
bool tw_region_open(tw_job *job, const tw_bake_options *options, const tw_box *cover,
                    tw_region *region);
void tw_region_close(tw_region *region);

/* Reads what the area round `center` needs. */
bool tw_draft_read(tw_job *job, const tw_region *region, tw_vec center, int threads,
                   tw_draft *draft);

/* Uses the draft up. */
bool tw_draft_shape(tw_job *job, const tw_region *region, tw_draft *draft, tw_scene *scene);

/* ---- The parts of those steps. Each does nothing if the options don't name its input. -------- */

/* Opens the region's picture. */
bool tw_imagery_open(tw_job *job, tw_region *region);

/* Follows tw_import_read. With `sea_from_ground`, it also fills in the imported polygons. */
bool tw_imagery_read(tw_job *job, const tw_region *region, tw_draft *draft);

/* Towns, roads, buildings and land use. It touches nothing that shaping the water does. */
bool tw_map_features_read(tw_job *job, const tw_region *region, tw_draft *draft);

/* Resamples the heights into the draft's frame; and in a world, cuts out the area's rivers. */
bool tw_drape_input_read(tw_job *job, const tw_region *region, int threads, tw_draft *draft);

/* Lays the scene's rivers on the heights, and gives it those that lie in the area. */
bool tw_drape_input_drape(tw_job *job, tw_draft *draft, tw_scene *scene);

/* Drafts the area of a world's cell, to lay its pieces of the rivers. Any error is left in its job.
 */
void tw_drape_input_lay(const tw_region *region, tw_box degrees, tw_laid_cell *cell);

/* What real rivers add to an area's report. */
json_t *tw_draft_report(const tw_draft *draft, const tw_network *network);

/* Adds the counts of the scene's buildings and roads to its report, if the draft had files of them.
 */
void tw_map_report(const tw_draft *draft, tw_scene *scene);
