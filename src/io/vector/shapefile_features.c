/* The records of a shapefile, as features. */
#include "io/vector/dbf.h"
#include "io/vector/feature_reader.h"
#include "io/vector/shapefile.h"
#include "runtime/base/number.h"
#include "runtime/geo/window.h"

#include <string.h>

typedef struct {
    tw_feature_reader *reader;
    tw_shapefile file;
    tw_dbf table; /* closed if there is no .dbf; it alone says which records are deleted */
    tw_dbf_column columns[TW_MAX_PROPERTIES];
} source;

static bool open_table(source *s)
{
    const tw_feature_reader *r = s->reader;
    const char *path = tw_input_sibling(r->job, r->inputs, s->file.path, ".dbf");
    if (!path || !tw_input_exists(r->inputs, path))
        return path != NULL;
    if (!tw_dbf_open(r->job, r->inputs, path, &s->table))
        return false;
    for (size_t i = 0; i < TW_MAX_PROPERTIES; i++)
        for (const char *const *name = r->query->names[i]; name && *name && !s->columns[i].width;
             name++)
            s->columns[i] = tw_dbf_find(&s->table, *name);
    return tw_shapefile_matches_table(r->job, &s->file, path, s->table.row_count);
}

static tw_property property_in(const char *row, const tw_dbf_column *column)
{
    tw_property property = {{row + column->offset, column->width}, NAN};
    tw_slice *text = &property.text;
    text->length = strnlen(text->text, text->length);
    tw_trim(&text->text, &text->length);
    /* A number that is missing is written as blanks or as asterisks. */
    if (text->length > 0 && text->text[0] == '*')
        text->length = 0;
    if (!column->is_numeric || !tw_parse_number(text->text, text->length, &property.number))
        property.number = NAN;
    return property;
}

static bool read_record(void *context, size_t record, const char *row)
{
    source *s = context;
    tw_feature_reader *reader = s->reader;
    tw_box box;
    if (!tw_shapefile_box(reader->job, &s->file, record, &box))
        return false;
    if (!tw_window_meets(reader->query->window, box))
        return true;
    reader->feature.number = record + 1;
    for (size_t i = 0; i < TW_MAX_PROPERTIES; i++)
        reader->feature.properties[i] = property_in(row, &s->columns[i]);
    return tw_shapefile_parts(reader->job, &s->file, record, &reader->feature) &&
           tw_feature_deliver(reader);
}

static bool read_records(source *s)
{
    if (s->table.handle)
        return tw_dbf_scan(s->reader->job, &s->table, read_record, s);
    for (size_t record = 0; record < s->file.count; record++)
        if (!read_record(s, record, ""))
            return false;
    return true;
}

bool tw_shapefile_features(tw_feature_reader *reader)
{
    const tw_feature_query *query = reader->query;
    source s = {.reader = reader};
    if (!tw_shapefile_open(reader->job, reader->inputs, query->path, query->sorts, query->demand,
                           &s.file))
        return false;
    reader->feature = (tw_feature){.sort = s.file.sort, .unit = "record"};
    bool ok = open_table(&s) && read_records(&s);
    reader->extent = s.file.extent;
    tw_dbf_close(&s.table);
    tw_shapefile_close(&s.file);
    return ok;
}
