/* The files that a caller's paths stand for, and what their names say. */
#pragma once

#include "io/file/input.h"
#include "io/file/path_list.h"
#include "io/raster/placement.h"

/* Whether a path that may be either stands for rasters and not for features, going by names. */
bool tw_names_rasters(tw_job *job, const tw_inputs *inputs, const char *path);

/* Appends every raster, in the order given. Each path may be a file, a folder or a zip, whose
 * rasters are in order of name. */
bool tw_raster_list(tw_job *job, const tw_inputs *inputs, tw_path_list given, tw_strings *paths);

/* The same, but of a folder that has Copernicus' masks of water, it takes those and not the
 * heights. */
bool tw_raster_list_masks(tw_job *job, const tw_inputs *inputs, tw_path_list given,
                          tw_strings *paths);

/* Adds the credits that the files have, as tw_credit_input does. Those that have none are credited
 * by the path that was given for them. */
bool tw_raster_credit(tw_job *job, const tw_inputs *inputs, const char *what, tw_path_list given,
                      tw_strings *credits);

/* Fails if writing `output` would destroy one of the rasters, its zip, a file beside it that
 * belongs to it, or a VRT's source. `given.first` and `output` may be NULL. */
bool tw_raster_protect(tw_job *job, tw_path_list given, const char *output);

/* Whether the name ends in one of these, such as ".raw .r16", whatever its case and any ".gz". */
bool tw_raster_is_named(const char *path, const char *extensions);

/* The path of the raster's world file; NULL if it has none, or if memory runs out. */
const char *tw_world_file_find(tw_job *job, const tw_inputs *inputs, const char *path);

/* Whether it is gzipped, is a web tile, or has a sidecar that only GDAL reads. */
bool tw_raster_needs_gdal(tw_job *job, const tw_inputs *inputs, const char *path);

/* The place in Web Mercator of a tile whose path ends in Z/X/Y. False for any other path. */
bool tw_place_of_web_tile(tw_job *job, const tw_inputs *inputs, const char *path, uint32_t columns,
                          uint32_t rows, tw_placement *p);

/* The place in degrees of an SRTM tile with "N45E006" in its name. False for any other name. */
bool tw_place_of_srtm_tile(const char *path, uint32_t columns, uint32_t rows, tw_placement *p);
