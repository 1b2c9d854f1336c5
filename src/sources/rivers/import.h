/* Files of rivers, coast and lakes, made into one area's network. */
#pragma once

#include "runtime/area/terrain.h"
#include "sources/banks/channels/channels.h"
#include "sources/banks/survey.h"
#include "sources/rivers/rivers.h"

typedef struct {
    tw_inputs inputs;
    tw_strings rivers, lakes, towns, roads, buildings, parcels;
    tw_strings coast; /* none for the built-in world's land */
    tw_survey survey;
    const char *name; /* of the first file of rivers, or else of other water, for messages */
    tw_river_reading reading;
    bool coast_is_land;
    bool coast_is_picture; /* then it is for the caller to trace, into `polygons` */
    bool no_sea;
    tw_river_rules rules;
    tw_frame frame;
    bool is_off_earth; /* so it has no frame, and takes only towns, in metres */
    tw_box area;
    double margin_m; /* how far outside the area water still counts */
} tw_import;

/* What was read, before it is shaped. */
typedef struct {
    size_t read_count, kept_count; /* in the whole file */
    tw_irregularities found,
        found_in_waterways; /* the second are only counted, and not warned of */
    tw_rivers rivers;
    tw_rings polygons, lakes;
    tw_surveyed surveyed;
    tw_channels channels; /* once it is shaped, if the water has banks */
    tw_box river_window, sea_window;
    tw_strings credits; /* of the files of features, but for the rivers */
} tw_imported;

/* How far outside the area its network reaches: past the margin, if the natural shapes of these
 * rivers depend on that. */
double tw_import_margin_m(const tw_import *import, const tw_rivers *rivers);

/* Reads the rivers that the import's own area needs; or given `cover`, those that any area of a
 * world may need whose cell meets those degrees. */
bool tw_import_rivers(tw_job *job, const tw_import *import, const tw_box *cover,
                      tw_catalogue *catalogue);

/* Takes the area's rivers from the catalogue, and reads its coast and lakes. */
bool tw_import_read(tw_job *job, const tw_import *import, const tw_catalogue *catalogue,
                    tw_imported *imported);

/* Extends, smooths and projects what was read, and checks the network. `terrain`, if it has
 * heights, tells which way a surveyed channel with no line runs. */
bool tw_import_shape(tw_job *job, const tw_import *import, const tw_terrain *terrain,
                     tw_imported *imported, tw_network *network);
