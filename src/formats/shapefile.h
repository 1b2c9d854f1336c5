/* The geometry of a shapefile, in WGS 84 degrees. */
#pragma once

#include "formats/features.h"
#include "formats/shapelib.h"

typedef struct {
    const char *path;
    SHPHandle handle;
    tw_shape_sort sort;
    size_t count;
    tw_box extent;
} tw_shapefile;

/* Whether the path is a part of a shapefile, their common stem, or their folder or zip. */
bool tw_names_shapefile(const tw_inputs *inputs, const char *path);

/* `path` may name any of the shapefile's parts. `sorts` and `demand` are as in a tw_feature_query.
 */
bool tw_shapefile_open(tw_job *job, const tw_inputs *inputs, const char *path, unsigned sorts,
                       const char *demand, tw_shapefile *file);
void tw_shapefile_close(tw_shapefile *file);

/* Reads a record's box and nothing more. It is empty for a null shape. */
bool tw_shapefile_box(tw_job *job, const tw_shapefile *file, size_t record, tw_box *box);

/* Appends a record's points as one line: each part is followed by the one that starts nearest. */
bool tw_shapefile_line(tw_job *job, const tw_shapefile *file, size_t record, tw_line *line);

/* Appends a record's points and parts, which are tagged with the record. */
bool tw_shapefile_parts(tw_job *job, const tw_shapefile *file, size_t record, tw_feature *feature);
