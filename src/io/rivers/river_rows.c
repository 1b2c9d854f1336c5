#include "io/rivers/river_rows.h"

#include "io/text/length.h"
#include "runtime/base/number.h"
#include "runtime/base/sort.h"

#include <string.h>

/* Whole numbers are exact in a double up to here. */
static const double MAX_ID = 0x1p53;

/* No row has it, so a river that flows to it ends at the edge of the data. */
static const int64_t ABSENT_ID = INT64_MAX;

enum {
    MAX_ROWS = 20000000, /* HydroRIVERS has 8.5 million */
    NAMES_SHOWN = 40,
};

/* About the mean runoff of the world's land, 315 mm a year. */
static const double DISCHARGE_PER_KM2 = 0.01;

/* ---- Cells ---------------------------------------------------------------------------------- */

typedef struct {
    tw_row_maker *maker;
    const tw_columns *columns;
    const tw_feature *feature;
} row_reader;

static const char *describe(const row_reader *r, tw_column column, tw_slice text)
{
    return tw_format(r->maker->job, "in %s %zu, %s is '%.*s'", r->feature->unit, r->feature->number,
                     r->columns->bound[column].name, (int)tw_min((double)text.length, 60),
                     text.text);
}

/* NaN if the cell is empty. */
static bool number_in(const row_reader *r, tw_column column, tw_cell_value cell, double *value)
{
    *value = cell.number;
    if (!isnan(*value) || cell.text.length == 0 ||
        tw_parse_number(cell.text.text, cell.text.length, value))
        return true;
    *value = NAN;
    if (r->columns->dataset->is_free_text && !r->maker->reading->names[column])
        return true;
    const char *where = describe(r, column, cell.text);
    return where && tw_fail(r->maker->job, TW_ERROR_FORMAT, "%s: %s. It must be a number.",
                            r->maker->file.path, where);
}

static bool read_number(const row_reader *r, tw_column column, double *value)
{
    *value = NAN;
    return !r->columns->bound[column].count ||
           number_in(r, column, tw_columns_cell(r->columns, column), value);
}

static bool is_whole(double id)
{
    return fabs(id) < MAX_ID && (double)(int64_t)id == id;
}

static bool check_whole(const row_reader *r, tw_column column, double id)
{
    return isnan(id) || is_whole(id) ||
           tw_fail(r->maker->job, TW_ERROR_FORMAT, "%s: in %s %zu, %s must be a whole number.",
                   r->maker->file.path, r->feature->unit, r->feature->number,
                   r->columns->bound[column].name);
}

/* Surveys often name their reaches, as "RL26000001" or by a UUID. If the caller says which column
 * holds the ids, such a name stands for a number: its FNV-1a hash, in the top half of the ids. */
static bool id_in(const row_reader *r, tw_column column, tw_cell_value cell, double *id)
{
    if (!r->maker->reading->names[TW_COLUMN_ID] || !isnan(cell.number) || cell.text.length == 0)
        return number_in(r, column, cell, id) && check_whole(r, column, *id);
    if (tw_parse_number(cell.text.text, cell.text.length, id) && is_whole(*id))
        return true;
    uint64_t hash = 0xCBF29CE484222325;
    for (size_t i = 0; i < cell.text.length; i++)
        hash = (hash ^ (uint8_t)cell.text.text[i]) * 0x100000001B3;
    *id = MAX_ID / 2 + (double)((hash ^ hash >> 52) & (((uint64_t)1 << 52) - 1));
    return true;
}

static bool read_id(const row_reader *r, tw_column column, double *id)
{
    return id_in(r, column, tw_columns_cell(r->columns, column), id);
}

static bool note_spelling(const row_reader *r, tw_column column, tw_slice text,
                          tw_spellings *spellings)
{
    return !tw_spellings_note(spellings, text) ||
           (spellings->doubtful = describe(r, column, text)) != NULL;
}

/* ---- Links ---------------------------------------------------------------------------------- */

static bool is_keyed(const row_reader *r)
{
    return r->columns->bound[TW_COLUMN_KEY].count && !r->maker->reading->names[TW_COLUMN_NEXT];
}

/* The first way down is the row's own, and any other a branch. Tools mark a mouth with -1 as often
 * as with 0. */
static bool add_link(const row_reader *r, double to, tw_river_row *row)
{
    tw_row_maker *m = r->maker;
    if (isnan(to))
        return true;
    row->meaning = TW_NEXT_ID;
    if (to <= 0 || (int64_t)to == row->next)
        return true;
    if (row->next == 0) {
        row->next = (int64_t)to;
        return true;
    }
    tw_branch branch = {row->id, (int64_t)to};
    return is_keyed(r) ? TW_PUSH(m->job, &m->keyed_branches, branch)
                       : TW_PUSH(m->job, &m->table->branches, branch);
}

static bool read_links(const row_reader *r, tw_column column, tw_river_row *row)
{
    tw_cell_value cell = tw_columns_cell(r->columns, column);
    double to;
    if (!isnan(cell.number))
        return id_in(r, column, cell, &to) && add_link(r, to, row);
    for (tw_slice word; tw_next_listed(&cell.text, &word);)
        if (!(id_in(r, column, (tw_cell_value){word, NAN}, &to) && add_link(r, to, row)))
            return false;
    return true;
}

static bool read_identity(const row_reader *r, tw_river_row *row)
{
    tw_row_maker *m = r->maker;
    const tw_bound_column *bound = r->columns->bound;
    double id;
    if (!read_id(r, TW_COLUMN_ID, &id))
        return false;
    /* Tools fill a new column with 0. A reach with no id gets a negative one, which can't be taken
     * for another's. */
    row->id = id > 0 ? (int64_t)id : -1 - (int64_t)row->record;
    row->meaning = TW_NEXT_UNKNOWN;
    if (row->id < 0 || !bound[TW_COLUMN_NEXT].count)
        return true;
    if (r->columns->dataset->blank_next_is_end || m->reading->names[TW_COLUMN_NEXT])
        row->meaning = TW_NEXT_ID;
    if (!is_keyed(r))
        return read_links(r, TW_COLUMN_NEXT, row);

    double key;
    double terminal;
    if (!read_id(r, TW_COLUMN_KEY, &key) || !read_number(r, TW_COLUMN_TERMINAL, &terminal) ||
        !TW_PUSH(m->job, &m->keyed,
                 (tw_keyed_row){key > 0 ? (int64_t)key : 0, (uint32_t)m->table->rows.count}))
        return false;
    if (terminal > 0)
        return add_link(r, 0, row);
    return read_links(r, TW_COLUMN_NEXT, row) && read_links(r, TW_COLUMN_BRANCH, row);
}

/* ---- Sizes ---------------------------------------------------------------------------------- */

/* Widths are often typed by people, so one that makes no sense is only missing. */
static bool read_width(const row_reader *r, float *width_m)
{
    *width_m = NAN;
    if (!r->columns->bound[TW_COLUMN_WIDTH].count)
        return true;
    tw_cell_value cell = tw_columns_cell(r->columns, TW_COLUMN_WIDTH);
    if (isnan(cell.number) && cell.text.length > 0) {
        tw_slice digits;
        cell.number = tw_parse_length(cell.text, &digits);
        r->maker->file.unreadable += isnan(cell.number) != 0;
        if (!r->columns->dataset->is_free_text && !isnan(cell.number) &&
            !note_spelling(r, TW_COLUMN_WIDTH, digits, &r->maker->file.widths))
            return false;
    }
    /* One slip in a country's extract must not stop the bake, since the user can't well fix it. */
    if (cell.number > TW_MAX_RIVER_WIDTH_M && r->columns->dataset->is_uncut)
        r->maker->file.unreadable++;
    else if (cell.number > 0)
        *width_m = (float)tw_min(cell.number, MAX_ID);
    return true;
}

static bool read_discharge(const row_reader *r, double *discharge_m3s)
{
    tw_cell_value cell = tw_columns_cell(r->columns, TW_COLUMN_DISCHARGE);
    if (!number_in(r, TW_COLUMN_DISCHARGE, cell, discharge_m3s))
        return false;
    double unit_m3s = r->columns->dataset->discharge_unit_m3s;
    const char *name = r->columns->bound[TW_COLUMN_DISCHARGE].name;
    /* A column that the caller names is in m3/s, unless it is one of NHDPlus' many flows. */
    if (unit_m3s != 0 && (*name == 'Q' || *name == 'q'))
        *discharge_m3s *= unit_m3s;
    /* A negative code says only that NHDPlus has no figure, so the catchment will serve. */
    if (unit_m3s != 0 && *discharge_m3s < 0)
        *discharge_m3s = NAN;
    return !isnan(cell.number) ||
           note_spelling(r, TW_COLUMN_DISCHARGE, cell.text, &r->maker->file.discharges);
}

/* For a row with no size of its own. It may be left with none. */
static bool guess_size(const row_reader *r, tw_river_row *row)
{
    tw_row_maker *m = r->maker;
    const tw_dataset *dataset = r->columns->dataset;
    double flow_class = NAN;
    double catchment_km2 = NAN;
    bool is_named = m->reading->names[TW_COLUMN_WIDTH] || m->reading->names[TW_COLUMN_DISCHARGE];
    if (!is_named && !(read_number(r, TW_COLUMN_FLOW_CLASS, &flow_class) &&
                       read_number(r, TW_COLUMN_CATCHMENT, &catchment_km2)))
        return false;
    if (flow_class >= 1 || catchment_km2 >= 0) {
        row->discharge_m3s =
            flow_class >= 1 ? pow(10, 6.5 - flow_class) : catchment_km2 * DISCHARGE_PER_KM2;
        m->table->found.estimated_discharge++;
    } else if (dataset->km2_per_reach > 0 && !is_named) {
        row->discharge_m3s = dataset->km2_per_reach * DISCHARGE_PER_KM2;
        m->table->found.estimated_discharge++;
        return TW_PUSH(m->job, &m->unmeasured,
                       (tw_keyed_row){row->id, (uint32_t)m->table->rows.count});
    } else if (dataset->typical_width_m > 0) {
        const tw_class *class = r->feature->class;
        row->width_m = class ? class->size : (float)dataset->typical_width_m;
        m->file.typical += !row->covered;
    }
    return true;
}

static bool read_size(const row_reader *r, tw_river_row *row)
{
    tw_row_maker *m = r->maker;
    double given_m3s;
    if (!read_width(r, &row->width_m) || !read_discharge(r, &given_m3s))
        return false;
    row->discharge_m3s = given_m3s >= 0 ? given_m3s : NAN;
    bool has_fallback = m->reading->has_fallback_width;
    if (isnan(row->width_m) && isnan(given_m3s) && !has_fallback && !guess_size(r, row))
        return false;
    bool has_none = isnan(row->width_m) && isnan(row->discharge_m3s) && !has_fallback;
    m->file.sized += !has_none || !isnan(given_m3s);
    m->fallback_count += isnan(row->width_m) && !(row->discharge_m3s > 0);
    m->table->found.no_discharge += has_none;
    m->table->found.zero_discharge += row->discharge_m3s == 0;
    return true;
}

/* ---- Files ---------------------------------------------------------------------------------- */

static bool check_row_count(const tw_row_maker *m, size_t more)
{
    return m->table->rows.count + more <= MAX_ROWS ||
           tw_fail(m->job, TW_ERROR_LIMIT, "%s: that makes over %d reaches, the limit. Clip it.",
                   m->file.path, MAX_ROWS);
}

static bool has_hydrosheds_columns(const tw_strings *columns)
{
    const char *const *names =
        TW_NAMES("HYRIV_ID", "NEXT_DOWN", "DIS_AV_CMS", "ORD_FLOW", "UPLAND_SKM");
    for (; *names; names++)
        for (size_t i = 0; i < columns->count; i++)
            if (strcasecmp(columns->items[i], *names) == 0)
                return true;
    return false;
}

bool tw_rows_begin(tw_row_maker *maker, const char *path, const tw_columns *columns, size_t count)
{
    const tw_bound_column *bound = columns->bound;
    bool by_width = !maker->reading->names[TW_COLUMN_DISCHARGE] && bound[TW_COLUMN_WIDTH].name;
    maker->table->path = maker->table->path ? maker->table->path : path;
    maker->file.path = path;
    maker->file.columns = columns;
    maker->file.column_names = tw_names_text(maker->job, &columns->names, NAMES_SHOWN);
    maker->file.size_name = bound[by_width ? TW_COLUMN_WIDTH : TW_COLUMN_DISCHARGE].name;
    maker->file.has_stairs = has_hydrosheds_columns(&columns->names);
    maker->file.lacks_sinks = maker->file.has_stairs;
    for (int i = 0; i < TW_COLUMN_COUNT; i++)
        maker->found_columns |= bound[i].count ? 1U << i : 0;
    return maker->file.column_names && check_row_count(maker, count) &&
           TW_RESERVE(maker->job, &maker->table->rows, count);
}

bool tw_rows_add(tw_row_maker *maker, const tw_feature *feature, uint32_t record)
{
    const tw_columns *columns = maker->file.columns;
    const row_reader r = {maker, columns, feature};
    tw_river_row row = {.record = record,
                        .covered = (feature->class && feature->class->is_covered) ||
                                   tw_columns_say_tunnel(columns),
                        .uncut = columns->dataset->is_uncut,
                        .stair_m = maker->file.has_stairs ? TW_HYDRORIVERS_STAIR_M : 0};
    double endorheic;
    if (!read_identity(&r, &row) || !read_size(&r, &row) ||
        !read_number(&r, TW_COLUMN_ENDORHEIC, &endorheic))
        return false;
    row.endorheic = endorheic > 0;
    maker->file.rows++;
    maker->file.lacks_sinks &= isnan(endorheic) != 0;

    bool is_upstream = columns->dataset->drawn_upstream;
    if (columns->bound[TW_COLUMN_DIRECTION].count)
        is_upstream = tw_says_upstream(tw_columns_cell(columns, TW_COLUMN_DIRECTION));
    return (!(is_upstream || maker->reading->drawn_upstream) ||
            TW_PUSH(maker->job, &maker->turned, record)) &&
           check_row_count(maker, 1) && TW_PUSH(maker->job, &maker->table->rows, row);
}

static bool check_spellings(const tw_row_maker *m, const tw_spellings *spellings)
{
    return !tw_spellings_are_in_doubt(spellings) ||
           tw_fail(m->job, TW_ERROR_FORMAT,
                   "%s: %s, which may mean thousands. Store that column as numbers.", m->file.path,
                   spellings->doubtful);
}

static bool warn_of_file(const tw_row_maker *m)
{
    const char *path = m->file.path;
    bool lacks_sinks = m->file.rows > 0 && m->file.lacks_sinks;
    m->table->found.lacks_sinks |= lacks_sinks && m->reading->has_survey;
    return (m->file.unreadable == 0 ||
            tw_warn(m->job, "%zu of the widths in %s are no length, and count as missing",
                    m->file.unreadable, path)) &&
           (m->file.typical == 0 ||
            tw_warn(m->job,
                    "%zu of the rivers in %s have no width, and get one that is typical of their "
                    "class; `width_m` sets another",
                    m->file.typical, path)) &&
           (!lacks_sinks || m->reading->has_survey ||
            tw_warn(m->job, "%s has no ENDORHEIC column, so inland sinks are taken for mouths",
                    path));
}

bool tw_rows_end_file(tw_row_maker *maker, const tw_feature_file *file)
{
    if (maker->file.rows == 0 && file->left_out_count > 0 && !maker->table->is_waterways)
        return tw_fail(maker->job, TW_ERROR_NO_DATA,
                       "%s: none of its %zu features is classed as a river, stream, canal, drain "
                       "or ditch. Name another file or layer.",
                       maker->file.path, file->left_out_count);
    if (maker->file.rows > 0 && maker->file.sized == 0)
        return tw_fail(maker->job, TW_ERROR_FORMAT,
                       "%s: it has no %s column with numbers in it. Give `discharge_field`, "
                       "`width_field` or `width_m`. Its columns are: %s.",
                       maker->file.path, maker->file.size_name ? maker->file.size_name : "known",
                       maker->file.column_names);
    bool ok = check_spellings(maker, &maker->file.widths) &&
              check_spellings(maker, &maker->file.discharges) &&
              (maker->table->is_waterways || warn_of_file(maker));
    maker->column_names = maker->column_names ? maker->column_names : maker->file.column_names;
    memset(&maker->file, 0, sizeof maker->file);
    return ok;
}

/* ---- What one row says of another ----------------------------------------------------------- */

static int by_key(const void *a, const void *b)
{
    return TW_COMPARE(((const tw_keyed_row *)a)->key, ((const tw_keyed_row *)b)->key);
}

static const tw_keyed_row *find_key(const tw_keyed_rows *sorted, int64_t key)
{
    return bsearch(&(tw_keyed_row){.key = key}, sorted->items, sorted->count, sizeof *sorted->items,
                   by_key);
}

static int64_t id_of_key(const tw_row_maker *m, int64_t key)
{
    const tw_keyed_row *found = find_key(&m->keyed, key);
    return found ? m->table->rows.items[found->row].id : ABSENT_ID;
}

static bool turn_keys_to_ids(tw_row_maker *m)
{
    qsort(m->keyed.items, m->keyed.count, sizeof *m->keyed.items, by_key);
    for (size_t i = 0; i < m->keyed.count; i++) {
        tw_river_row *row = &m->table->rows.items[m->keyed.items[i].row];
        row->next = row->next ? id_of_key(m, row->next) : 0;
    }
    for (size_t i = 0; i < m->keyed_branches.count; i++) {
        tw_branch branch = m->keyed_branches.items[i];
        branch.to_id = id_of_key(m, branch.to_id);
        if (!TW_PUSH(m->job, &m->table->branches, branch))
            return false;
    }
    return true;
}

/* Each row begins with the runoff of its own land, and passes all that it has downstream once every
 * row above it has done so. */
static bool accumulate_discharge(tw_row_maker *m)
{
    const tw_keyed_rows *list = &m->unmeasured;
    tw_river_row *rows = m->table->rows.items;
    qsort(list->items, list->count, sizeof *list->items, by_key);
    int32_t *waiting = TW_NEW(m->job, int32_t, list->count);
    if (!waiting)
        return false;
    for (size_t i = 0; i < list->count; i++) {
        const tw_keyed_row *below = find_key(list, rows[list->items[i].row].next);
        if (below)
            waiting[below - list->items]++;
    }
    for (size_t i = 0; i < list->count; i++)
        for (const tw_keyed_row *at = &list->items[i]; at && waiting[at - list->items] == 0;) {
            waiting[at - list->items] = -1;
            const tw_river_row *row = &rows[at->row];
            if ((at = find_key(list, row->next)) != NULL) {
                rows[at->row].discharge_m3s += row->discharge_m3s;
                waiting[at - list->items]--;
            }
        }
    tw_release(m->job, waiting);
    return true;
}

bool tw_rows_finish(tw_row_maker *maker)
{
    /* One file may lack a column that the caller names, so long as another has it. */
    const char *const *names = maker->reading->names;
    for (int i = 0; i < TW_COLUMN_COUNT; i++)
        if (names[i] && !(maker->found_columns >> i & 1) && maker->table->rows.count > 0)
            return tw_fail(maker->job, TW_ERROR_FORMAT,
                           "%s: it has no %s column. Its columns are: %s.", maker->table->path,
                           names[i], maker->column_names);
    if (names[TW_COLUMN_NEXT] && !(maker->found_columns >> TW_COLUMN_ID & 1))
        return tw_fail(maker->job, TW_ERROR_FORMAT,
                       "%s: %s refers to ids, so give `id_field` too. Its columns are: %s.",
                       maker->table->path, names[TW_COLUMN_NEXT], maker->column_names);
    if (names[TW_COLUMN_DIRECTION] && maker->turned.count == 0 &&
        !tw_warn(maker->job,
                 "no value of %s says that a line is drawn upstream; those that do are negative, "
                 "or begin with up, against, back, reverse, inverse or opposite",
                 names[TW_COLUMN_DIRECTION]))
        return false;
    return (maker->keyed.count == 0 || turn_keys_to_ids(maker)) &&
           (maker->unmeasured.count == 0 || accumulate_discharge(maker)) &&
           (!maker->reading->has_fallback_width || maker->fallback_count > 0 ||
            tw_warn(maker->job, "no river takes the width of `width_m`, since each has a width or "
                                "a discharge of its own"));
}
