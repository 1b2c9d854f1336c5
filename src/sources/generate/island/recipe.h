/* An island's recipe, as docs/generating.md describes it. Places and radii are in metres, in the
 * area's frame. */
#pragma once

#include "io/file/input.h"
#include "io/text/json.h"

/* All that lies within a radius of a straight line. */
typedef struct {
    tw_vec from, to;
    double radius_m;
    double uplift; /* of a range */
} tw_stroke_of_land;

typedef TW_LIST(tw_stroke_of_land) tw_strokes_of_land;

enum {
    TW_MAX_RIDGES = 6
};

typedef struct {
    const char *name;
    tw_vec at;
    double peak_m, hold_above_m;
    double face_deg, ridge_deg, scree_deg, crest_m, roughness;
    double bearings_deg[TW_MAX_RIDGES];
    size_t ridge_count;
} tw_summit;

typedef struct {
    double size_m, cells;
    double land_share, coast_roughness;
    tw_strokes_of_land lobes, ranges;
    double top_m, lowland, ledges;
    TW_LIST(tw_summit) summits;
    double lake_count, lake_radius_m, lake_depth_m;
    double snow_line_m, snow_lower_on_ridges_m;
    tw_trace_rules water;
} tw_recipe;

/* Lays the file at `path` over the default recipe, and a variant over that; either may be NULL.
 * `resolved` is the outcome as JSON, for the caller to free, and is NULL on failure. */
bool tw_recipe_read(tw_job *job, const tw_inputs *inputs, const char *path, const char *variant,
                    tw_recipe *recipe, json_t **resolved);
