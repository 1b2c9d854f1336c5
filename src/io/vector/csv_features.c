/* The rows of a table of points, as features. */
#include "io/text/points.h"
#include "io/vector/feature_reader.h"

static tw_property property_in(const tw_csv_row *row, size_t column)
{
    return (tw_property){column < row->cells.count ? row->cells.items[column] : (tw_slice){"", 0},
                         NAN};
}

static bool read_row(tw_feature_reader *reader, const tw_points *table, const size_t *columns,
                     const tw_csv_row *row)
{
    tw_feature *feature = &reader->feature;
    tw_vec at;
    const char *fault = tw_points_position(table, row, &at);
    if (fault)
        return tw_fail(reader->job, TW_ERROR_FORMAT, "%s: line %zu: %s.", reader->query->path,
                       row->line, fault);
    feature->number = row->line;
    for (size_t i = 0; i < TW_MAX_PROPERTIES; i++)
        feature->properties[i] = property_in(row, columns[i]);
    return TW_PUSH(reader->job, &feature->points, at) && tw_feature_end_part(reader, 0) &&
           tw_feature_deliver(reader);
}

bool tw_csv_features(tw_feature_reader *reader, tw_slice text)
{
    const tw_feature_query *query = reader->query;
    tw_points table;
    if (!tw_points_parse(reader->job, query->path, text, &table))
        return false;
    size_t columns[TW_MAX_PROPERTIES];
    for (size_t i = 0; i < TW_MAX_PROPERTIES; i++)
        columns[i] = query->names[i] ? tw_points_column(&table, query->names[i]) : SIZE_MAX;
    reader->feature = (tw_feature){.sort = TW_POINTS, .unit = "line"};
    tw_csv_row row = {0};
    while (tw_csv_next(reader->job, &table.csv, &row))
        if (!read_row(reader, &table, columns, &row))
            return false;
    return reader->job->error.status == TW_OK;
}
