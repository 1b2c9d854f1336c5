#include "formats/hydrorivers.h"

#include "formats/dbf.h"

#include <math.h>

/* Whole numbers are exact in a double up to here. */
static const double MAX_ID = 0x1p53;

typedef struct {
    tw_job *job;
    const tw_dbf *dbf;
    tw_dbf_column id, next, discharge, endorheic;
    tw_river_table *table;
    size_t without_discharge;
} reader;

static bool read_id(const reader *r, size_t index, const char *row, const tw_dbf_column *column,
                    int64_t *id)
{
    double value;
    if (!tw_dbf_number(r->job, r->dbf, index, row, column, &value))
        return false;
    *id = fabs(value) < MAX_ID ? (int64_t)value : 0;
    return (double)*id == value ||
           tw_fail(r->job, TW_ERROR_FORMAT, "%s: in row %zu, %s must be a whole number.",
                   r->dbf->path, index + 1, column->name);
}

static bool read_row(void *context, size_t index, const char *text)
{
    reader *r = context;
    tw_river_row row = {.record = (uint32_t)index};
    double endorheic;
    if (!read_id(r, index, text, &r->id, &row.id) ||
        !read_id(r, index, text, &r->next, &row.next_id) ||
        !tw_dbf_number(r->job, r->dbf, index, text, &r->discharge, &row.discharge_m3s) ||
        !tw_dbf_number(r->job, r->dbf, index, text, &r->endorheic, &endorheic))
        return false;
    row.endorheic = endorheic > 0;
    if (!(row.discharge_m3s >= 0)) {
        row.discharge_m3s = 0;
        r->without_discharge++;
    }
    return TW_PUSH(r->job, &r->table->rows, row);
}

static bool require(const reader *r, const tw_dbf_column *column)
{
    if (column->width > 0)
        return true;
    const char *names = tw_dbf_column_names(r->job, r->dbf);
    return names && tw_fail(r->job, TW_ERROR_FORMAT,
                            "%s: it has no %s column. Export it again with HYRIV_ID, NEXT_DOWN "
                            "and DIS_AV_CMS. Its columns are: %s.",
                            r->dbf->path, column->name, names);
}

static bool warn_of_gaps(const reader *r)
{
    return (r->endorheic.width > 0 ||
            tw_warn(r->job, "%s has no ENDORHEIC column, so inland sinks are taken for mouths",
                    r->dbf->path)) &&
           (r->without_discharge == 0 ||
            tw_warn(r->job, "%zu reaches have an empty or negative discharge, taken as 0",
                    r->without_discharge));
}

bool tw_hydrorivers_read(tw_job *job, const tw_inputs *inputs, const char *dbf_path,
                         tw_river_table *table)
{
    tw_dbf dbf;
    if (!tw_dbf_open(job, inputs, dbf_path, &dbf))
        return false;
    *table = (tw_river_table){.path = dbf_path, .record_count = dbf.row_count};
    reader r = {.job = job,
                .dbf = &dbf,
                .id = tw_dbf_find(&dbf, "HYRIV_ID"),
                .next = tw_dbf_find(&dbf, "NEXT_DOWN"),
                .discharge = tw_dbf_find(&dbf, "DIS_AV_CMS"),
                .endorheic = tw_dbf_find(&dbf, "ENDORHEIC"),
                .table = table};
    bool ok = require(&r, &r.id) && require(&r, &r.next) && require(&r, &r.discharge) &&
              TW_RESERVE(job, &table->rows, dbf.row_count) &&
              tw_dbf_scan(job, &dbf, read_row, &r) && warn_of_gaps(&r);
    tw_dbf_close(&dbf);
    return ok;
}
