#include "io/vector/river_table.h"

#include "io/vector/dbf.h"
#include "runtime/base/number.h"

#include <string.h>

/* Whole numbers are exact in a double up to here. */
static const double MAX_ID = 0x1p53;

/* The world has 8.5 million. */
enum {
    MAX_ROWS = 20000000
};

/* About the mean runoff of the world's land, 315 mm a year. */
static const double DISCHARGE_PER_KM2 = 0.01;

const char *tw_river_column_name(const tw_sizing *sizing, int column)
{
    static const char *const names[] = {"HYRIV_ID",  "NEXT_DOWN", "DIS_AV_CMS",
                                        "ENDORHEIC", "ORD_FLOW",  "UPLAND_SKM"};
    const char *given = sizing->width_field ? sizing->width_field : sizing->discharge_field;
    return column == TW_COLUMN_SIZE && given ? given : names[column];
}

static bool read_id(const tw_row_maker *m, int column, const char *unit, size_t number, double *id)
{
    return m->cell(m->context, column, id) &&
           (isnan(*id) || (fabs(*id) < MAX_ID && (double)(int64_t)*id == *id) ||
            tw_fail(m->job, TW_ERROR_FORMAT, "%s: in %s %zu, %s must be a whole number.", m->path,
                    unit, number, tw_river_column_name(m->sizing, column)));
}

/* The discharge that the width law turns into this width, and not into a hair less. */
static double discharge_for(const tw_sizing *sizing, double width_m)
{
    double discharge_m3s = pow(width_m / sizing->width_coefficient, 2);
    while (sizing->width_coefficient * sqrt(discharge_m3s) < width_m)
        discharge_m3s = nextafter(discharge_m3s, INFINITY);
    return width_m < 0 ? -1 : discharge_m3s;
}

/* ORD_FLOW counts down the powers of ten: class 4 is 100 to 1,000 m3/s. */
static bool estimate_discharge(tw_row_maker *m, double *discharge_m3s)
{
    double flow_class;
    double upland_km2;
    if (!m->cell(m->context, TW_COLUMN_FLOW_CLASS, &flow_class) ||
        !m->cell(m->context, TW_COLUMN_UPLAND, &upland_km2))
        return false;
    *discharge_m3s = flow_class >= 1 ? pow(10, 6.5 - flow_class) : upland_km2 * DISCHARGE_PER_KM2;
    m->table->found.estimated_discharge += *discharge_m3s >= 0;
    return true;
}

static bool read_discharge(tw_row_maker *m, double *discharge_m3s)
{
    const tw_sizing *sizing = m->sizing;
    double size = sizing->width_m;
    if (size == 0 && !m->cell(m->context, TW_COLUMN_SIZE, &size))
        return false;
    *discharge_m3s =
        sizing->width_m > 0 || sizing->width_field ? discharge_for(sizing, size) : size;
    if (isnan(size) && !sizing->width_field && !sizing->discharge_field &&
        !estimate_discharge(m, discharge_m3s))
        return false;
    m->sized += isnan(*discharge_m3s) ? 0 : 1;
    m->table->found.no_discharge += *discharge_m3s >= 0 ? 0 : 1;
    m->table->found.zero_discharge += *discharge_m3s == 0;
    *discharge_m3s = *discharge_m3s > 0 ? *discharge_m3s : 0;
    return true;
}

/* How a number is spelt: with no mark, or with one that may or can't part thousands. */
enum {
    BARE = 1,
    CLEAR_POINT = 2,
    CLEAR_COMMA = 4,
    DOUBTFUL_POINT = 8,
    DOUBTFUL_COMMA = 16,
    POINTS = CLEAR_POINT | DOUBTFUL_POINT,
};

static unsigned spelling_of(tw_slice text)
{
    const char *comma = memchr(text.text, ',', text.length);
    const char *mark = comma ? comma : memchr(text.text, '.', text.length);
    if (!mark)
        return text.text[0] >= '1' && text.text[0] <= '9' ? BARE : 0;
    if (text.text[0] < '1' || text.text[0] > '9' || mark - text.text > 3 ||
        text.text + text.length - mark != 4)
        return comma ? CLEAR_COMMA : CLEAR_POINT;
    return comma ? DOUBTFUL_COMMA : DOUBTFUL_POINT;
}

void tw_river_note_text(tw_row_maker *maker, tw_slice text, const char *unit, size_t number)
{
    tw_trim(&text.text, &text.length);
    unsigned spelling = text.length ? spelling_of(text) : 0;
    if (spelling >= DOUBTFUL_POINT && !(maker->spellings & spelling) &&
        (!maker->doubtful || spelling == DOUBTFUL_COMMA))
        maker->doubtful = tw_format(maker->job, "in %s %zu, %s is '%.*s'", unit, number,
                                    tw_river_column_name(maker->sizing, TW_COLUMN_SIZE),
                                    (int)text.length, text.text);
    maker->spellings |= spelling;
}

/* "1,200" is a decimal if the rest of its column has decimal commas, and "1.200" unless it has. */
static bool check_marks(const tw_row_maker *maker)
{
    unsigned seen = maker->spellings;
    bool comma_in_doubt =
        (seen & DOUBTFUL_COMMA) && ((seen & POINTS) || ((seen & BARE) && !(seen & CLEAR_COMMA)));
    bool point_in_doubt = (seen & DOUBTFUL_POINT) && (seen & CLEAR_COMMA);
    if (maker->job->error.status != TW_OK)
        return false;
    return !(comma_in_doubt || point_in_doubt) ||
           tw_fail(maker->job, TW_ERROR_FORMAT,
                   "%s: %s, which may mean thousands. Store that column as numbers.", maker->path,
                   maker->doubtful);
}

static bool check_row_count(tw_job *job, const char *path, size_t count)
{
    return count <= MAX_ROWS ||
           tw_fail(job, TW_ERROR_LIMIT, "%s: that makes over %d reaches, the limit. Clip it.", path,
                   MAX_ROWS);
}

bool tw_river_row_add(tw_row_maker *maker, const char *unit, size_t number, uint32_t record)
{
    double id;
    double next;
    double endorheic;
    tw_river_row row = {.width_m = NAN, .record = record};
    if (!read_id(maker, TW_COLUMN_ID, unit, number, &id) ||
        !read_id(maker, TW_COLUMN_NEXT, unit, number, &next) ||
        !read_discharge(maker, &row.discharge_m3s) ||
        !maker->cell(maker->context, TW_COLUMN_ENDORHEIC, &endorheic))
        return false;
    /* Tools fill a new column with 0, and mark a mouth with -1 as often as with 0. */
    bool linked = id > 0 && !isnan(next);
    /* A reach with no id gets a negative one, which can't be taken for another's. */
    row.id = id > 0 ? (int64_t)id : -1 - (int64_t)record;
    row.next = linked && next > 0 ? (int64_t)next : 0;
    row.meaning = linked ? TW_NEXT_ID : TW_NEXT_UNKNOWN;
    row.endorheic = endorheic > 0;
    bool is_named = maker->sizing->discharge_field || maker->sizing->width_field;
    row.stair_m =
        !isnan(id) || !(is_named || maker->sizing->width_m > 0) ? TW_HYDRORIVERS_STAIR_M : 0;
    maker->rows++;
    maker->sinks_told += isnan(endorheic) ? 0 : 1;
    return check_row_count(maker->job, maker->path, maker->table->rows.count + 1) &&
           TW_PUSH(maker->job, &maker->table->rows, row);
}

bool tw_river_rows_finish(const tw_row_maker *maker, const char *column_names)
{
    if (!check_marks(maker))
        return false;
    if (maker->rows > 0 && maker->sized == 0)
        return tw_fail(maker->job, TW_ERROR_FORMAT,
                       "%s: it has no %s column with numbers in it. Give `discharge_field`, "
                       "`width_field` or `width_m`. Its columns are: %s.",
                       maker->path, tw_river_column_name(maker->sizing, TW_COLUMN_SIZE),
                       column_names);
    return maker->rows == 0 || maker->sinks_told > 0 ||
           tw_warn(maker->job, "%s has no ENDORHEIC column, so inland sinks are taken for mouths",
                   maker->path);
}

typedef struct {
    tw_row_maker maker;
    tw_dbf dbf;
    tw_dbf_column columns[TW_RIVER_COLUMNS];
    uint32_t first_record;
    size_t index;
    const char *row;
} dbf_reader;

static bool read_cell(void *context, int column, double *value)
{
    dbf_reader *r = context;
    const tw_dbf_column *at = &r->columns[column];
    if (column == TW_COLUMN_SIZE && !at->is_numeric)
        tw_river_note_text(&r->maker, (tw_slice){r->row + at->offset, at->width}, "row",
                           r->index + 1);
    return tw_dbf_number(r->maker.job, &r->dbf, r->index, r->row, at, value);
}

static bool read_row(void *context, size_t index, const char *row)
{
    dbf_reader *r = context;
    r->index = index;
    r->row = row;
    return tw_river_row_add(&r->maker, "row", index + 1, r->first_record + (uint32_t)index);
}

bool tw_hydrorivers_read(tw_job *job, const tw_inputs *inputs, const char *dbf_path,
                         const tw_sizing *sizing, uint32_t first_record, tw_river_table *table,
                         size_t *record_count)
{
    dbf_reader r = {.maker = {.job = job,
                              .path = dbf_path,
                              .sizing = sizing,
                              .table = table,
                              .cell = read_cell,
                              .context = &r},
                    .first_record = first_record};
    if (!tw_dbf_open(job, inputs, dbf_path, &r.dbf))
        return false;
    for (int i = 0; i < TW_RIVER_COLUMNS; i++)
        r.columns[i] = tw_dbf_find(&r.dbf, tw_river_column_name(sizing, i));
    *record_count = r.dbf.row_count;
    const char *names = tw_dbf_column_names(job, &r.dbf);
    bool ok = names && check_row_count(job, dbf_path, first_record + r.dbf.row_count) &&
              TW_RESERVE(job, &table->rows, r.dbf.row_count) &&
              tw_dbf_scan(job, &r.dbf, read_row, &r) && tw_river_rows_finish(&r.maker, names);
    tw_dbf_close(&r.dbf);
    return ok;
}
