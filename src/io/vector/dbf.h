/* A shapefile's table. shapelib reads the header; the fixed-width rows are scanned in bulk, which
 * is many times quicker than asking it for each cell. */
#pragma once

#include "io/file/input.h"
#include "io/vector/shapelib.h"

typedef struct {
    const char *path;
    DBFHandle handle;
    size_t row_count;
} tw_dbf;

/* Where a column lies in a row. Its width is 0 if the table has no such column. */
typedef struct {
    const char *name;
    size_t offset, width;
    bool is_numeric;
} tw_dbf_column;

bool tw_dbf_open(tw_job *job, const tw_inputs *inputs, const char *path, tw_dbf *table);
void tw_dbf_close(tw_dbf *table);

tw_dbf_column tw_dbf_find(const tw_dbf *table, const char *name);

/* For messages: "A, B, C", cut short if there are very many. */
const char *tw_dbf_column_names(tw_job *job, const tw_dbf *table);

/* Visits each row that isn't marked as deleted, until the visitor returns false. */
typedef bool tw_dbf_visitor(void *context, size_t index, const char *row);
bool tw_dbf_scan(tw_job *job, const tw_dbf *table, tw_dbf_visitor *visit, void *context);

/* An empty cell, or an absent column, is NaN. Other text that isn't a number is an error. */
bool tw_dbf_number(tw_job *job, const tw_dbf *table, size_t index, const char *row,
                   const tw_dbf_column *column, double *value);
