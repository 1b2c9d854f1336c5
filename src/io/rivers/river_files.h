/* The files of rivers, as one table and its lines. A shapefile's lines are read only when they are
 * asked for, so that a continent costs little memory; other files' are read at once. */
#pragma once

#include "io/rivers/river_rows.h"
#include "io/vector/shapefile.h"

/* About a kilometre. A clip that shaves a bend off a reach leaves less of a gap. */
#define TW_WIDE_GAP_DEG 0.01

typedef struct {
    uint32_t first_record;
    tw_shapefile shapes; /* if it is open; otherwise: */
    tw_line points;
    TW_LIST(tw_ring) parts;
    tw_indices ends; /* by record: where its parts end */
} tw_river_file;

typedef struct {
    tw_job *job;
    TW_LIST(tw_river_file) files;
    uint32_t record_count;
    tw_indices turned; /* the records that their files draw upstream, in order */
    tw_feature parts;  /* of the record that was read last */
    double gap_deg;    /* the widest that was bridged between them */
} tw_river_files;

/* An empty set of files, which must be closed. */
tw_river_files tw_river_files_begin(tw_job *job);
void tw_river_files_close(tw_river_files *files);

typedef struct {
    const char *path;
    const struct tw_osm_extract *extract; /* that file, if it has been read already */
} tw_river_source;

/* Opens the files, and makes their rows, in the order of their records. Adds their credits. The
 * rows of OpenStreetMap's files go in `waterways`, unless that is NULL. */
bool tw_river_files_read(tw_river_files *files, const tw_inputs *inputs,
                         const tw_river_source *sources, size_t count,
                         const tw_river_reading *reading, tw_river_table *table,
                         tw_river_table *waterways, tw_strings *credits);

/* Empty for a record with no line. */
bool tw_river_box(const tw_river_files *files, uint32_t record, tw_box *box);

/* Appends a record's points, with its parts joined into one line. It runs downstream, as far as its
 * file says. */
bool tw_river_line(tw_river_files *files, uint32_t record, tw_line *line);

/* Makes a new record of each part of the record that was read last. */
bool tw_river_files_split(tw_river_files *files);
