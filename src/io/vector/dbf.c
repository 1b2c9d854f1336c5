#include "io/vector/dbf.h"

#include "runtime/base/number.h"

#include <math.h>
#include <string.h>

enum {
    SCAN_BYTES = 1 << 17, /* over the 65,535 bytes of the longest row, and within a core's cache */
};

static bool fail_cut(tw_job *job, const tw_dbf *table)
{
    return tw_fail(job, TW_ERROR_DAMAGED, "%s: the table is cut short. Copy or download it again.",
                   table->path);
}

static bool holds_its_rows(const tw_dbf *table)
{
    FILE *stream = (FILE *)table->handle->fp;
    off_t rows_end =
        table->handle->nHeaderLength + (off_t)table->row_count * table->handle->nRecordLength;
    return fseeko(stream, 0, SEEK_END) == 0 && ftello(stream) >= rows_end;
}

bool tw_dbf_open(tw_job *job, const tw_inputs *inputs, const char *path, tw_dbf *table)
{
    *table = (tw_dbf){.path = path};
    FILE *stream = tw_input_open(job, inputs, path);
    if (!stream)
        return false;
    table->handle = tw_shapelib_open_dbf(stream);
    if (!table->handle)
        return tw_fail(job, TW_ERROR_FORMAT,
                       "%s: it isn't a dBASE table. Copy or download the shapefile again.", path);
    table->row_count = (uint32_t)DBFGetRecordCount(table->handle);
    if (holds_its_rows(table))
        return true;
    tw_dbf_close(table);
    return fail_cut(job, table);
}

void tw_dbf_close(tw_dbf *table)
{
    DBFClose(table->handle);
    table->handle = NULL;
}

bool tw_dbf_column_names(tw_job *job, const tw_dbf *table, tw_strings *names)
{
    size_t count = (size_t)DBFGetFieldCount(table->handle);
    char *name = tw_alloc(job, count, XBASE_FLDNAME_LEN_READ + 1);
    if (!name || !TW_RESERVE(job, names, count))
        return false;
    for (size_t i = 0; i < count; i++, name += XBASE_FLDNAME_LEN_READ + 1) {
        DBFGetFieldInfo(table->handle, (int)i, name, NULL, NULL);
        names->items[names->count++] = name;
    }
    return true;
}

bool tw_dbf_scan(tw_job *job, const tw_dbf *table, tw_dbf_visitor *visit, void *context)
{
    FILE *stream = (FILE *)table->handle->fp;
    size_t row_size = (size_t)table->handle->nRecordLength;
    char *rows = TW_NEW(job, char, SCAN_BYTES);
    bool ok = rows &&
              (fseeko(stream, table->handle->nHeaderLength, SEEK_SET) == 0 || fail_cut(job, table));
    for (size_t index = 0; ok && index < table->row_count;) {
        size_t count = fread(rows, row_size, SCAN_BYTES / row_size, stream);
        ok = count > 0 || fail_cut(job, table);
        for (size_t i = 0; ok && i < count && index < table->row_count; i++, index++)
            ok = rows[i * row_size] == '*' || visit(context, index, rows + i * row_size);
    }
    tw_release(job, rows);
    return ok;
}

/* Nearly every number is blanks, a few digits and perhaps a point, and a continent's table has
 * millions. Up to 15 digits are exact, so this agrees with tw_parse_number. */
static bool parse_plain(tw_slice text, double *number)
{
    const char *at = text.text;
    const char *end = at + text.length;
    while (at < end && *at == ' ')
        at++;
    if (at == end || end - at > 15 || end[-1] == '.')
        return false;
    int64_t digits = 0;
    int64_t divisor = 1;
    for (; at < end && *at >= '0' && *at <= '9'; at++)
        digits = digits * 10 + (*at - '0');
    if (at < end && *at == '.')
        for (at++; at < end && *at >= '0' && *at <= '9'; at++, divisor *= 10)
            digits = digits * 10 + (*at - '0');
    *number = (double)digits / (double)divisor;
    return at == end;
}

tw_cell_value tw_dbf_cell(const tw_dbf *table, const char *row, size_t column)
{
    const DBFInfo *info = table->handle;
    tw_slice text = {row + info->panFieldOffset[column], (size_t)info->panFieldSize[column]};
    char type = info->pachFieldType[column];
    double number;
    if ((type == 'N' || type == 'F') &&
        (parse_plain(text, &number) || tw_parse_number(text.text, text.length, &number)))
        return (tw_cell_value){text, number};
    tw_trim(&text.text, &text.length);
    text.length = strnlen(text.text, text.length);
    /* A number that is missing is written as blanks or as asterisks. */
    return text.length == 0 || text.text[0] == '*' ? TW_EMPTY_CELL : (tw_cell_value){text, NAN};
}
