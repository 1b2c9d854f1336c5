/* An id repeats where clips of one river overlap, or where a clip has cut a reach in pieces. */
#include "shape/link.h"

#include "geo/frame.h"

#include <inttypes.h>
#include <stdlib.h>

/* About a metre: more than exporting rounds a position by. */
static const double SAME_PLACE_DEG = 1e-5;

bool tw_outline_read(tw_river_files *files, uint32_t record, tw_line *line, tw_outline *outline)
{
    line->count = 0;
    *outline = (tw_outline){.box = TW_EMPTY_BOX};
    if (!tw_river_line(files, record, line))
        return false;
    if (line->count < 2)
        return true;
    tw_vec *points = line->items;
    for (size_t i = 0; i < line->count; i++) {
        points[i].x = tw_longitude_near(points[i].x, i ? points[i - 1].x : 0);
        outline->length += i ? tw_distance(points[i - 1], points[i]) : 0;
    }
    outline->ends = (tw_ends){points[0], points[line->count - 1]};
    outline->box = tw_box_of(points, line->count);
    return true;
}

static int by_id_then_record(const void *a, const void *b)
{
    const tw_river_row *first = a;
    const tw_river_row *second = b;
    if (first->id != second->id)
        return first->id > second->id ? 1 : -1;
    return (first->record > second->record) - (first->record < second->record);
}

static void sort_rows(tw_river_table *table)
{
    for (size_t i = 1; i < table->rows.count; i++) {
        if (table->rows.items[i].id < table->rows.items[i - 1].id) {
            qsort(table->rows.items, table->rows.count, sizeof *table->rows.items,
                  by_id_then_record);
            return;
        }
    }
}

typedef struct {
    size_t count;
    tw_river_row rows[TW_MAX_CHAINED];
    tw_outline outlines[TW_MAX_CHAINED];
    tw_line scratch;
} namesakes;

static bool covers(const tw_outline *a, const tw_outline *b)
{
    tw_box box = tw_box_grow(a->box, SAME_PLACE_DEG);
    return b->box.min.x > b->box.max.x ||
           (tw_box_holds(box, b->box.min) && tw_box_holds(box, b->box.max));
}

/* Keeps whichever is not covered by another. */
static void admit(namesakes *group, tw_river_row row, const tw_outline *outline)
{
    size_t kept = 0;
    for (size_t i = 0; i < group->count; i++)
        if (covers(&group->outlines[i], outline))
            return;
    for (size_t i = 0; i < group->count; i++) {
        group->rows[kept] = group->rows[i];
        group->outlines[kept] = group->outlines[i];
        kept += !covers(outline, &group->outlines[i]);
    }
    group->rows[kept] = row;
    group->outlines[kept] = *outline;
    group->count = kept + 1;
}

static bool gather(tw_river_files *files, const tw_river_table *table, const tw_river_row *rows,
                   size_t count, namesakes *group)
{
    group->count = 0;
    for (size_t i = 0; i < count; i++) {
        bool disagrees = rows[i].meaning == TW_NEXT_ID && rows[0].meaning == TW_NEXT_ID &&
                         rows[i].next != rows[0].next;
        if (disagrees || count > TW_MAX_CHAINED)
            return tw_fail(files->job, TW_ERROR_FORMAT,
                           "%s: HYRIV_ID %" PRId64
                           " is used twice, for different reaches. Renumber them, or "
                           "remove that column.",
                           table->path, rows->id);
        tw_outline outline;
        if (!tw_outline_read(files, rows[i].record, &group->scratch, &outline))
            return false;
        admit(group, rows[i], &outline);
    }
    return true;
}

/* Each piece flows into the next, and the last one on to the reach's own NEXT_DOWN. */
static void put_in_order(const namesakes *group, tw_river_row *rows, size_t first)
{
    tw_ends ends[TW_MAX_CHAINED];
    size_t order[TW_MAX_CHAINED];
    for (size_t i = 0; i < group->count; i++)
        ends[i] = group->outlines[i].ends;
    tw_chain_order(ends, group->count, order);
    for (size_t i = 0; i < group->count; i++) {
        tw_river_row *row = &rows[first + i];
        *row = group->rows[order[i]];
        if (i + 1 < group->count && row->meaning == TW_NEXT_ID) {
            row->meaning = TW_NEXT_ROW;
            row->next = (int64_t)(first + i + 1);
        }
    }
}

static bool merge_namesakes(tw_river_files *files, tw_river_table *table)
{
    tw_river_row *rows = table->rows.items;
    namesakes *group = TW_NEW(files->job, namesakes, 1);
    size_t kept = 0;
    for (size_t i = 0, count; group && i < table->rows.count; i += count) {
        for (count = 1; i + count < table->rows.count && rows[i + count].id == rows[i].id;)
            count++;
        if (count == 1) {
            rows[kept++] = rows[i];
            continue;
        }
        if (!gather(files, table, rows + i, count, group))
            return false;
        put_in_order(group, rows, kept);
        kept += group->count;
        table->found.duplicates += count - group->count;
        table->found.pieces += group->count - 1;
    }
    table->rows.count = kept;
    return group != NULL;
}

bool tw_table_link(tw_river_files *files, tw_river_table *table)
{
    sort_rows(table);
    if (!merge_namesakes(files, table))
        return false;
    for (size_t i = 0; i < table->rows.count; i++)
        if (table->rows.items[i].meaning == TW_NEXT_UNKNOWN)
            return tw_table_link_by_ends(files, table);
    return true;
}
