/* The rows of a table of points, as features. */
#include "io/text/points.h"
#include "io/vector/feature_reader.h"

static tw_cell_value cell_in(const tw_csv_row *row, size_t column)
{
    return (tw_cell_value){column < row->cells.count ? row->cells.items[column] : (tw_slice){"", 0},
                           NAN};
}

static bool read_row(tw_feature_reader *reader, const tw_points *table, size_t population,
                     const tw_csv_row *row)
{
    tw_feature *feature = &reader->feature;
    tw_vec at;
    const char *fault = tw_points_position(table, row, &at);
    if (fault)
        return tw_fail(reader->job, TW_ERROR_FORMAT, "%s: line %zu: %s.", reader->query->path,
                       row->line, fault);
    feature->number = row->line;
    feature->population = cell_in(row, population);
    return TW_PUSH(reader->job, &feature->points, at) && tw_feature_end_part(reader, 0) &&
           tw_feature_deliver(reader);
}

bool tw_csv_features(tw_feature_reader *reader, tw_slice text)
{
    const tw_feature_query *query = reader->query;
    tw_points table;
    if (!tw_points_parse(reader->job, query->path, text, &table))
        return false;
    reader->feature = (tw_feature){.sort = TW_POINTS, .unit = "line"};
    if (!tw_feature_begin_layer(reader, "", 0))
        return false;
    size_t population =
        tw_points_column(&table, reader->feature.dataset->names[TW_COLUMN_POPULATION]);
    tw_csv_row row = {0};
    while (tw_csv_next(reader->job, &table.csv, &row))
        if (!read_row(reader, &table, population, &row))
            return false;
    return reader->job->error.status == TW_OK;
}
