/* The geometry of a shapefile, in WGS 84 degrees. */
#pragma once

#include "io/crs/projection.h"
#include "io/vector/features.h"
#include "io/vector/shapelib.h"

typedef struct {
    const char *path;
    SHPHandle handle;
    tw_shape_sort sort;
    size_t count;
    tw_box extent; /* empty if there are no records */
    tw_projection projection;
} tw_shapefile;

/* Of one of shapelib's SHPT types; 0 for those that are never read. */
tw_shape_sort tw_shape_sort_of(int type);

/* Whether the path is a part of a shapefile, or their common stem. */
bool tw_names_shapefile(const tw_inputs *inputs, const char *path);

/* `path` may name any of the shapefile's parts. Its shapes must suit the theme. */
bool tw_shapefile_open(tw_job *job, const tw_inputs *inputs, const char *path, tw_theme theme,
                       tw_shapefile *file);

/* One that isn't open is allowed. */
void tw_shapefile_close(tw_shapefile *file);

/* Reads a record's box and nothing more. It is empty for a null shape. */
bool tw_shapefile_box(tw_job *job, const tw_shapefile *file, size_t record, tw_box *box);

/* Fails unless the table has a row for each shape. */
bool tw_shapefile_matches_table(tw_job *job, const tw_shapefile *file, const char *dbf_path,
                                size_t row_count);

/* Appends a record's points and parts, which are tagged with the record. */
bool tw_shapefile_parts(tw_job *job, const tw_shapefile *file, size_t record, tw_feature *feature);
