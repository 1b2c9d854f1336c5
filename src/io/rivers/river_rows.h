/* Makes the rows of a table of rivers from the cells of one file after another. */
#pragma once

#include "io/rivers/river_cells.h"
#include "io/rivers/river_table.h"
#include "io/vector/features.h"

/* What the caller says of the files. */
typedef struct {
    const char *names[TW_COLUMN_COUNT]; /* in place of their datasets'; most are NULL */
    bool drawn_upstream;
    bool has_fallback_width; /* so a row with no size needs no guess */
    bool has_survey;         /* which may show that a missing column did no harm */
} tw_river_reading;

/* A row, by the number that other rows know it by. */
typedef struct {
    int64_t key;
    uint32_t row;
} tw_keyed_row;

typedef TW_LIST(tw_keyed_row) tw_keyed_rows;

/* The caller fills in the first three. */
typedef struct {
    tw_job *job;
    const tw_river_reading *reading;
    tw_river_table *table;

    tw_indices turned;   /* the records whose lines are drawn upstream, in order */
    tw_keyed_rows keyed; /* rows whose `next` is another's key, until the last file is read */
    TW_LIST(tw_branch) keyed_branches;
    tw_keyed_rows unmeasured; /* by id: rows whose catchments are to be told from those above */
    size_t fallback_count;
    unsigned found_columns;   /* a bit for each tw_column that any file has */
    const char *column_names; /* of the first file */

    struct {
        const char *path;
        const tw_columns *columns;
        const char *column_names, *size_name; /* for messages */
        bool has_stairs, lacks_sinks;
        size_t rows, sized, typical, unreadable;
        tw_spellings widths, discharges;
    } file;
} tw_row_maker;

/* Begins a file, or another layer of it. `count` is of its rows, or 0 if that isn't known. */
bool tw_rows_begin(tw_row_maker *maker, const char *path, const tw_columns *columns, size_t count);

/* Appends the row of the feature in hand. */
bool tw_rows_add(tw_row_maker *maker, const tw_feature *feature, uint32_t record);

/* Follows a file's last row. */
bool tw_rows_end_file(tw_row_maker *maker, const tw_feature_file *file);

/* Follows the last file, and settles what one row says of another. */
bool tw_rows_finish(tw_row_maker *maker);
