#include "io/text/points.h"

#include "runtime/base/number.h"

#include <string.h>

enum {
    MAX_TITLE_ROWS = 50, /* above the header */
};

static const size_t MAX_TABLE_BYTES = INT32_MAX;

/* By tw_axis, and in order of preference. */
static const char *const DEGREE_NAMES[2][8] = {
    {"lon", "longitude", "lng", "long", "decimallongitude", "x"},
    {"lat", "latitude", "decimallatitude", "y"}};
static const char *const METRE_NAMES[2][8] = {{"x", "x_m", "east", "easting"},
                                              {"y", "y_m", "north", "northing"}};

/* Case doesn't matter, and nor does a unit in brackets: "Latitude (deg)". */
static bool is_named(tw_slice cell, const char *name)
{
    size_t length = 0;
    while (length < cell.length && cell.text[length] != '(' && cell.text[length] != '[')
        length++;
    tw_trim(&cell.text, &length);
    return length == strlen(name) && strncasecmp(cell.text, name, length) == 0;
}

size_t tw_points_column(const tw_points *points, const char *const *names)
{
    for (; *names; names++)
        for (size_t i = 0; i < points->header.cells.count; i++)
            if (is_named(points->header.cells.items[i], *names))
                return i;
    return SIZE_MAX;
}

static bool find_header(tw_job *job, tw_points *points)
{
    const char *const(*names)[8] = points->in_metres ? METRE_NAMES : DEGREE_NAMES;
    for (int i = 0; i < MAX_TITLE_ROWS && tw_csv_next(job, &points->csv, &points->header); i++) {
        points->columns[0] = tw_points_column(points, names[0]);
        points->columns[1] = tw_points_column(points, names[1]);
        if (points->columns[0] != SIZE_MAX && points->columns[1] != SIZE_MAX)
            return true;
    }
    return false;
}

static bool check_unambiguous(tw_job *job, const char *path, const tw_points *points)
{
    const tw_slice *cells = points->header.cells.items;
    for (int axis = 0; axis < 2; axis++) {
        tw_slice name = cells[points->columns[axis]];
        for (size_t i = points->columns[axis] + 1; i < points->header.cells.count; i++)
            if (cells[i].length == name.length &&
                !strncasecmp(cells[i].text, name.text, name.length))
                return tw_fail(job, TW_ERROR_FORMAT,
                               "%s: two columns are named '%.*s'. Rename one.", path,
                               (int)name.length, name.text);
    }
    return true;
}

static bool find_columns(tw_job *job, const char *path, tw_slice text, tw_points *points)
{
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
        points->csv = (tw_csv){text.text, text.text + text.length, *delimiter, 0};
        if (find_header(job, points))
            return check_unambiguous(job, path, points);
    }
    const char *degrees = points->has_xy_flag
                              ? "lat and lon (or x and y, with `in_metres` for metres)"
                              : "lat and lon";
    return tw_fail(job, TW_ERROR_FORMAT, "%s: no row names the coordinates. Add a header with %s.",
                   path, points->in_metres ? "x and y" : degrees);
}

bool tw_points_parse(tw_job *job, const char *path, tw_slice text, tw_points *points)
{
    *points = (tw_points){0};
    return find_columns(job, path, text, points);
}

bool tw_points_open(tw_job *job, const char *path, bool in_metres, tw_points *points)
{
    *points = (tw_points){.in_metres = in_metres, .has_xy_flag = true};
    tw_bytes bytes;
    tw_slice text;
    return tw_file_read(job, strcmp(path, "-") ? path : "/dev/stdin", MAX_TABLE_BYTES, &bytes) &&
           tw_text_decode(job, path, bytes, &text) && find_columns(job, path, text, points);
}

/* Where commas also part the cells, "12,345" is as likely to mean thousands as thousandths. */
static bool parse_metres(tw_slice cell, char delimiter, double *metres)
{
    bool may_be_thousands =
        delimiter == ',' && cell.length > 4 && cell.text[cell.length - 4] == ',';
    return !may_be_thousands && tw_parse_number(cell.text, cell.length, metres);
}

const char *tw_points_position(const tw_points *points, const tw_csv_row *row, tw_vec *position)
{
    const tw_slice *cells = row->cells.items;
    size_t x = points->columns[TW_AXIS_LONGITUDE];
    size_t y = points->columns[TW_AXIS_LATITUDE];
    if (row->unclosed)
        return "a quote is never closed";
    for (size_t i = points->header.cells.count; i < row->cells.count; i++)
        if (cells[i].length > 0)
            return "it has more cells than the header; put quotes round any with a delimiter in it";
    if (x >= row->cells.count || y >= row->cells.count)
        return "it has fewer cells than the header";
    if (points->in_metres)
        return parse_metres(cells[x], points->csv.delimiter, &position->x) &&
                       parse_metres(cells[y], points->csv.delimiter, &position->y)
                   ? NULL
                   : "x and y must be numbers, with no mark for thousands";
    if (!tw_parse_degrees(cells[y], TW_AXIS_LATITUDE, &position->y))
        return points->has_xy_flag
                   ? "the latitude must be a number from -90 to 90 (for metres, add `in_metres`)"
                   : "the latitude must be a number from -90 to 90";
    return tw_parse_degrees(cells[x], TW_AXIS_LONGITUDE, &position->x)
               ? NULL
               : "the longitude must be a number from -180 to 360";
}

char tw_points_decimal_mark(tw_job *job, const tw_points *points)
{
    tw_csv csv = points->csv;
    for (tw_csv_row row = {0}; csv.delimiter != ',' && tw_csv_next(job, &csv, &row);) {
        for (int axis = 0; axis < 2 && points->columns[axis] < row.cells.count; axis++) {
            tw_slice cell = row.cells.items[points->columns[axis]];
            for (size_t i = 0; i < cell.length; i++)
                if (cell.text[i] == '.' || cell.text[i] == ',')
                    return cell.text[i];
        }
    }
    return '.';
}
