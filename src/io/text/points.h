/* A table of points: finds its header, its delimiter and its two columns of coordinates. */
#pragma once

#include "io/text/heading.h"
#include "io/text/position.h"

typedef struct {
    tw_csv csv; /* stands at the first row of data */
    tw_csv_row header;
    bool in_metres;
    bool has_xy_flag; /* so that messages may suggest it */
    bool has_byte_order_mark;
    size_t columns[2]; /* by tw_coordinate */
    double factors[2]; /* that their headings give */
} tw_points;

/* A `path` of "-" is standard input. */
bool tw_points_open(tw_job *job, const char *path, bool in_metres, tw_points *points);

/* The same for text that has been read and decoded. `path` is for messages. */
bool tw_points_parse(tw_job *job, const char *path, tw_slice text, bool in_metres,
                     tw_points *points);

/* The index of a column, by any of the names (lower case, ending in NULL); SIZE_MAX if none. */
size_t tw_points_column(const tw_points *points, const char *const *names);

/* What a column's cells are to be multiplied by. Fails, naming it, if its heading leaves doubt. */
bool tw_points_factor(tw_job *job, const char *path, const tw_points *points, size_t column,
                      tw_quantity quantity, double *factor);

/* NULL if the row holds a position; otherwise what is wrong with it. */
const char *tw_points_position(const tw_points *points, const tw_csv_row *row, tw_vec *position);

/* The mark, point or comma, of the first coordinate that has one, unless commas part the cells. */
char tw_points_decimal_mark(tw_job *job, const tw_points *points);
