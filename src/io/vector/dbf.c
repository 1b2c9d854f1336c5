#include "io/vector/dbf.h"

#include "runtime/base/number.h"

#include <math.h>

enum {
    SCAN_BYTES = 1 << 17, /* over the 65,535 bytes of the longest row, and within a core's cache */
    NAMES_SHOWN = 40,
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

tw_dbf_column tw_dbf_find(const tw_dbf *table, const char *name)
{
    int i = DBFGetFieldIndex(table->handle, name);
    if (i < 0)
        return (tw_dbf_column){.name = name};
    char type = DBFGetNativeFieldType(table->handle, i);
    return (tw_dbf_column){name, (size_t)table->handle->panFieldOffset[i],
                           (size_t)table->handle->panFieldSize[i], type == 'N' || type == 'F'};
}

const char *tw_dbf_column_names(tw_job *job, const tw_dbf *table)
{
    int count = DBFGetFieldCount(table->handle);
    const char *names = count ? "" : "none";
    for (int i = 0; names && i < count; i++) {
        if (i == NAMES_SHOWN)
            return tw_format(job, "%s and %d more", names, count - i);
        char name[XBASE_FLDNAME_LEN_READ + 1];
        DBFGetFieldInfo(table->handle, i, name, NULL, NULL);
        names = tw_format(job, "%s%s%s", names, i ? ", " : "", name);
    }
    return names;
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

bool tw_dbf_number(tw_job *job, const tw_dbf *table, size_t index, const char *row,
                   const tw_dbf_column *column, double *value)
{
    const char *text = row + column->offset;
    size_t length = column->width;
    if (tw_parse_number(text, length, value))
        return true;
    tw_trim(&text, &length);
    *value = NAN;
    /* A number that is missing is written as blanks or as asterisks. */
    return length == 0 || text[0] == '*' ||
           tw_fail(job, TW_ERROR_FORMAT, "%s: in row %zu, %s is '%.*s'. It must be a number.",
                   table->path, index + 1, column->name, (int)length, text);
}
