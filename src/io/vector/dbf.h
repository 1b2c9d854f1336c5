/* A shapefile's table. shapelib reads the header; the fixed-width rows are scanned in bulk, which
 * is many times quicker than asking it for each cell. */
#pragma once

#include "io/file/input.h"
#include "io/vector/columns.h"
#include "io/vector/shapelib.h"

typedef struct {
    const char *path;
    DBFHandle handle;
    size_t row_count;
} tw_dbf;

/* Reads the header, and checks that the file holds the rows that it promises. */
bool tw_dbf_open(tw_job *job, const tw_inputs *inputs, const char *path, tw_dbf *table);

/* A table that isn't open is allowed. */
void tw_dbf_close(tw_dbf *table);

/* Appends them, in order. */
bool tw_dbf_column_names(tw_job *job, const tw_dbf *table, tw_strings *names);

/* Visits each row that isn't marked as deleted, until the visitor returns false. */
typedef bool tw_dbf_visitor(void *context, size_t index, const char *row);
bool tw_dbf_scan(tw_job *job, const tw_dbf *table, tw_dbf_visitor *visit, void *context);

/* One cell of a row that is being visited. */
tw_cell_value tw_dbf_cell(const tw_dbf *table, const char *row, size_t column);
