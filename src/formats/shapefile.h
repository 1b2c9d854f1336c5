/* The geometry of a shapefile, in WGS 84 degrees. */
#pragma once

#include "formats/input.h"
#include "formats/shapelib.h"
#include "geo/rings.h"

typedef enum {
    TW_SHAPES_LINES,
    TW_SHAPES_POLYGONS,
} tw_shape_sort;

typedef struct {
    const char *path;
    SHPHandle handle;
    size_t count;
    tw_box extent;
} tw_shapefile;

/* `path` may name any of the shapefile's parts. */
bool tw_shapefile_open(tw_job *job, const tw_inputs *inputs, const char *path, tw_shape_sort sort,
                       tw_shapefile *file);
void tw_shapefile_close(tw_shapefile *file);

/* Reads a record's box and nothing more. It is empty for a null shape. */
bool tw_shapefile_box(tw_job *job, const tw_shapefile *file, size_t record, tw_box *box);

/* Appends a record's points as one line: each part is followed by the one that starts nearest. */
bool tw_shapefile_line(tw_job *job, const tw_shapefile *file, size_t record, tw_line *line);

/* Appends the rings that meet the window, tagged by polygon. See tw_rings_keep_near. */
bool tw_shapefile_rings(tw_job *job, const tw_shapefile *file, tw_box window, tw_rings *rings);
