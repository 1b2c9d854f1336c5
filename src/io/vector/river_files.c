#include "io/vector/river_files.h"

#include "io/vector/locate.h"
#include "runtime/base/number.h"
#include "runtime/geo/chain.h"
#include "runtime/geo/frame.h"

static const char DEMAND[] = "rivers must be lines";

tw_river_files tw_river_files_begin(tw_job *job)
{
    return (tw_river_files){.job = job, .extent = TW_EMPTY_BOX};
}

void tw_river_files_close(tw_river_files *files)
{
    for (size_t i = 0; i < files->files.count; i++) {
        tw_shapefile_close(&files->files.items[i].shapes);
        tw_release(files->job, files->files.items[i].points.items);
    }
}

static bool append_joined(tw_river_files *files, tw_line *line)
{
    const tw_feature *feature = &files->parts;
    const tw_vec *points = feature->points.items;
    const tw_ring *parts = feature->parts.items;
    size_t count = feature->parts.count;
    bool chained = count > 1 && count <= TW_MAX_CHAINED;
    tw_ends ends[TW_MAX_CHAINED];
    size_t order[TW_MAX_CHAINED];
    for (size_t i = 0; chained && i < count; i++)
        ends[i] = (tw_ends){points[parts[i].first], points[parts[i].first + parts[i].count - 1]};
    if (chained)
        tw_chain_order(ends, count, order);
    if (!TW_RESERVE(files->job, line, feature->points.count))
        return false;
    files->gap_deg = 0;
    for (size_t i = 0; i < count; i++) {
        tw_ring part = parts[chained ? order[i] : i];
        tw_vec gap = i ? tw_sub(points[part.first], line->items[line->count - 1]) : (tw_vec){0, 0};
        files->gap_deg = tw_max(files->gap_deg, hypot(tw_longitude_near(gap.x, 0), gap.y));
        for (uint32_t k = 0; k < part.count; k++)
            line->items[line->count++] = points[part.first + k];
    }
    return true;
}

static bool add_shapefile(tw_river_files *files, const tw_inputs *inputs, const char *path,
                          const tw_sizing *sizing, tw_river_file *file, tw_river_table *table)
{
    tw_job *job = files->job;
    if (!tw_shapefile_open(job, inputs, path, TW_LINES, DEMAND, &file->shapes))
        return false;
    const char *dbf_path = tw_input_sibling(job, inputs, file->shapes.path, ".dbf");
    size_t count;
    if (!dbf_path ||
        !tw_hydrorivers_read(job, inputs, dbf_path, sizing, file->first_record, table, &count))
        return false;
    table->path = table->path ? table->path : dbf_path;
    files->record_count += (uint32_t)count;
    files->extent = tw_box_join(files->extent, file->shapes.extent);
    return tw_shapefile_matches_table(job, &file->shapes, dbf_path, count);
}

typedef struct {
    tw_row_maker maker;
    tw_river_files *files;
    tw_river_file *file;
    const tw_feature *feature;
} feature_reader;

static bool read_property(void *context, int column, double *value)
{
    feature_reader *r = context;
    tw_property property = r->feature->properties[column];
    *value = property.number;
    if (column == TW_COLUMN_SIZE)
        tw_river_note_text(&r->maker, property.text, r->feature->unit, r->feature->number);
    return property.text.length == 0 ||
           tw_parse_number(property.text.text, property.text.length, value) ||
           tw_fail(r->maker.job, TW_ERROR_FORMAT,
                   "%s: in %s %zu, %s is '%.*s'. It must be a number.", r->maker.path,
                   r->feature->unit, r->feature->number,
                   tw_river_column_name(r->maker.sizing, column),
                   (int)tw_min((double)property.text.length, 60), property.text.text);
}

static bool append_points(tw_job *job, const tw_line *from, tw_ring part, tw_line *to)
{
    if (!TW_RESERVE(job, to, part.count))
        return false;
    for (uint32_t i = 0; i < part.count; i++)
        to->items[to->count++] = from->items[part.first + i];
    return true;
}

/* Stores `count` of the feature's parts as the file's next record. */
static bool store_record(tw_job *job, const tw_feature *feature, size_t first, size_t count,
                         tw_river_file *file)
{
    for (size_t i = first; i < first + count; i++) {
        tw_ring part = feature->parts.items[i];
        if (!TW_PUSH(job, &file->parts, (tw_ring){(uint32_t)file->points.count, part.count, 0}) ||
            !append_points(job, &feature->points, part, &file->points))
            return false;
    }
    return TW_PUSH(job, &file->ends, (uint32_t)file->parts.count);
}

static bool add_feature(void *context, const tw_feature *feature)
{
    feature_reader *r = context;
    r->feature = feature;
    return tw_river_row_add(&r->maker, feature->unit, feature->number, r->files->record_count++) &&
           store_record(r->maker.job, feature, 0, feature->parts.count, r->file);
}

static bool add_features(tw_river_files *files, const tw_inputs *inputs, const char *path,
                         const tw_sizing *sizing, tw_river_file *file, tw_river_table *table)
{
    feature_reader r = {.maker = {.job = files->job,
                                  .path = path,
                                  .sizing = sizing,
                                  .table = table,
                                  .cell = read_property,
                                  .context = &r},
                        .files = files,
                        .file = file};
    const char *column_names = "none";
    tw_feature_query query = {.path = path,
                              .sorts = TW_LINES,
                              .demand = DEMAND,
                              .window = TW_DEGREES,
                              .visits_empty = true,
                              .visit = add_feature,
                              .context = &r,
                              .property_names = &column_names};
    const char *names[TW_RIVER_COLUMNS][2] = {{0}};
    for (int i = 0; i < TW_RIVER_COLUMNS; i++) {
        names[i][0] = tw_river_column_name(sizing, i);
        query.names[i] = names[i];
    }
    tw_box extent;
    if (!tw_features_read(files->job, inputs, &query, &extent))
        return false;
    table->path = table->path ? table->path : path;
    files->extent = tw_box_join(files->extent, extent);
    return tw_river_rows_finish(&r.maker, column_names);
}

bool tw_river_files_add(tw_river_files *files, const tw_inputs *inputs, const char *path,
                        const tw_sizing *sizing, tw_river_table *table)
{
    path = tw_locate(files->job, inputs, path, TW_LINES);
    if (!path ||
        !TW_PUSH(files->job, &files->files, (tw_river_file){.first_record = files->record_count}))
        return false;
    tw_river_file *file = &files->files.items[files->files.count - 1];
    return (tw_names_shapefile(inputs, path) ? add_shapefile : add_features)(files, inputs, path,
                                                                             sizing, file, table);
}

/* Makes `record` count from that file's first. */
static const tw_river_file *file_of(const tw_river_files *files, uint32_t *record)
{
    const tw_river_file *file = &files->files.items[files->files.count - 1];
    while (file->first_record > *record)
        file--;
    *record -= file->first_record;
    return file;
}

static uint32_t first_part(const tw_river_file *file, uint32_t record)
{
    return record ? file->ends.items[record - 1] : 0;
}

bool tw_river_box(const tw_river_files *files, uint32_t record, tw_box *box)
{
    const tw_river_file *file = file_of(files, &record);
    if (file->shapes.handle)
        return tw_shapefile_box(files->job, &file->shapes, record, box);
    *box = TW_EMPTY_BOX;
    for (uint32_t i = first_part(file, record); i < file->ends.items[record]; i++) {
        tw_ring part = file->parts.items[i];
        *box = tw_box_join(*box, tw_box_of(&file->points.items[part.first], part.count));
    }
    return true;
}

static bool load_record(tw_job *job, const tw_river_file *file, uint32_t record, tw_feature *into)
{
    if (file->shapes.handle)
        return tw_shapefile_parts(job, &file->shapes, record, into);
    for (uint32_t i = first_part(file, record); i < file->ends.items[record]; i++) {
        tw_ring part = file->parts.items[i];
        if (!TW_PUSH(job, &into->parts, (tw_ring){(uint32_t)into->points.count, part.count, 0}) ||
            !append_points(job, &file->points, part, &into->points))
            return false;
    }
    return true;
}

bool tw_river_line(tw_river_files *files, uint32_t record, tw_line *line)
{
    const tw_river_file *file = file_of(files, &record);
    files->parts.points.count = files->parts.parts.count = 0;
    return load_record(files->job, file, record, &files->parts) && append_joined(files, line);
}

bool tw_river_files_split(tw_river_files *files)
{
    if (files->files.items[files->files.count - 1].shapes.handle &&
        !TW_PUSH(files->job, &files->files, (tw_river_file){.first_record = files->record_count}))
        return false;
    tw_river_file *last = &files->files.items[files->files.count - 1];
    for (size_t i = 0; i < files->parts.parts.count; i++, files->record_count++)
        if (!store_record(files->job, &files->parts, i, 1, last))
            return false;
    return true;
}
