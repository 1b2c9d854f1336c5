/* The rows of a table of points, as features. */
#include "io/text/points.h"
#include "io/vector/feature_reader.h"

typedef struct {
    size_t column;
    double factor; /* 1000 for "Population (thousands)" */
    char decimal_mark;
} population_column;

/* A plain count of people is left as text, since it is read alike in every format. */
static bool read_population(tw_feature_reader *reader, const population_column *p,
                            const tw_csv_row *row)
{
    tw_cell_value *value = &reader->feature.population;
    *value = TW_EMPTY_CELL;
    if (p->column < row->cells.count)
        value->text = row->cells.items[p->column];
    tw_slice text = value->text;
    bool has_digit = false;
    for (size_t i = 0; i < text.length; i++)
        has_digit |= text.text[i] >= '0' && text.text[i] <= '9';
    if (p->factor == 1 || !has_digit)
        return true;
    if (!tw_cell_number(text, p->decimal_mark, &value->number))
        return tw_fail(reader->job, TW_ERROR_FORMAT,
                       "%s: in line %zu, the population is unclear. Write it in plain digits, "
                       "such as 12.5.",
                       reader->query->path, row->line);
    value->number = round(value->number * p->factor);
    return true;
}

static bool read_row(tw_feature_reader *reader, const tw_points *table,
                     const population_column *population, const tw_csv_row *row)
{
    tw_feature *feature = &reader->feature;
    tw_vec at;
    const char *fault = tw_points_position(table, row, &at);
    if (fault)
        return tw_fail(reader->job, TW_ERROR_FORMAT, "%s: line %zu: %s.", reader->query->path,
                       row->line, fault);
    feature->number = row->line;
    return read_population(reader, population, row) && TW_PUSH(reader->job, &feature->points, at) &&
           tw_feature_end_part(reader, 0) && tw_feature_deliver(reader);
}

bool tw_csv_features(tw_feature_reader *reader, tw_slice text)
{
    const tw_feature_query *query = reader->query;
    tw_points table;
    if (!tw_points_parse(reader->job, query->path, text, query->in_metres, &table))
        return false;
    reader->feature = (tw_feature){.sort = TW_POINTS, .unit = "line"};
    if (!tw_feature_begin_layer(reader, "", 0))
        return false;
    population_column population = {
        tw_points_column(&table, reader->feature.dataset->names[TW_COLUMN_POPULATION]), 1,
        tw_points_decimal_mark(reader->job, &table)};
    if (population.column != SIZE_MAX &&
        !tw_points_factor(reader->job, query->path, &table, population.column, TW_PEOPLE,
                          &population.factor))
        return false;
    tw_csv_row row = {0};
    while (tw_csv_next(reader->job, &table.csv, &row))
        if (!read_row(reader, &table, &population, &row))
            return false;
    return reader->job->error.status == TW_OK;
}
