/* An id repeats where clips of one river overlap, or where a clip has cut a reach in pieces. */
#include "sources/rivers/link.h"

#include "runtime/base/sort.h"
#include "runtime/geo/frame.h"
#include "sources/hydraulics.h"
#include "sources/rivers/junctions.h"
#include "sources/rivers/stairs.h"

#include <inttypes.h>

/* About a metre: more than exporting rounds a position by. */
static const double SAME_PLACE_DEG = 1e-5;

/* Few of HydroRIVERS' reaches are this long, so no two pieces of one lie as far apart. */
static const double FAR_APART_DEG = 0.25;

/* Exporting may round a discharge by this much of itself, or by half a cubic metre. */
static const double SAME_DISCHARGE = 0.001;

double tw_row_rank(const tw_river_row *row)
{
    if (row->discharge_m3s > 0)
        return row->discharge_m3s;
    return row->width_m > 0 ? tw_usual_discharge_m3s(row->width_m) : 0;
}

static int by_id_then_record(const void *a, const void *b)
{
    const tw_river_row *first = a;
    const tw_river_row *second = b;
    if (first->id != second->id)
        return TW_COMPARE(first->id, second->id);
    return TW_COMPARE(first->record, second->record);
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
    return b->box.min.x > b->box.max.x || tw_box_holds_box(box, b->box);
}

static bool carry_the_same(const tw_river_row *a, const tw_river_row *b)
{
    return fabs(tw_row_rank(a) - tw_row_rank(b)) <= 0.5 + SAME_DISCHARGE * tw_row_rank(a);
}

/* Keeps whichever is not covered by another. */
static void admit(namesakes *group, tw_river_row row, const tw_outline *outline)
{
    size_t kept = 0;
    for (size_t i = 0; i < group->count; i++)
        if (carry_the_same(&group->rows[i], &row) && covers(&group->outlines[i], outline))
            return;
    for (size_t i = 0; i < group->count; i++) {
        group->rows[kept] = group->rows[i];
        group->outlines[kept] = group->outlines[i];
        kept += !carry_the_same(&group->rows[i], &row) || !covers(outline, &group->outlines[i]);
    }
    group->rows[kept] = row;
    group->outlines[kept] = *outline;
    group->count = kept + 1;
}

static bool fail_used_twice(tw_job *job, const tw_river_table *table, int64_t id)
{
    return tw_fail(job, TW_ERROR_FORMAT,
                   "%s: the id %" PRId64 " is used twice, for different reaches. Renumber them, "
                   "or remove that column.",
                   table->path, id);
}

static bool gather(tw_river_files *files, const tw_river_table *table, const tw_river_row *rows,
                   size_t count, namesakes *group)
{
    group->count = 0;
    for (size_t i = 0; i < count; i++) {
        bool disagrees = rows[i].meaning == TW_NEXT_ID && rows[0].meaning == TW_NEXT_ID &&
                         rows[i].next != rows[0].next;
        if (disagrees || count > TW_MAX_CHAINED)
            return fail_used_twice(files->job, table, rows->id);
        tw_outline outline;
        if (!tw_outline_read(files, rows[i].record, &group->scratch, &outline))
            return false;
        admit(group, rows[i], &outline);
    }
    return true;
}

static bool is_next_piece(const namesakes *group, size_t above, size_t below)
{
    tw_vec gap = tw_sub(group->outlines[below].tips[0], group->outlines[above].tips[1]);
    return carry_the_same(&group->rows[above], &group->rows[below]) &&
           hypot(tw_longitude_near(gap.x, 0), gap.y) < FAR_APART_DEG;
}

/* Each piece flows into the next, and the last one on to the reach's own NEXT_DOWN. Where there is
 * no NEXT_DOWN, different reaches may share an id, since nothing refers to it. */
static bool put_in_order(tw_job *job, const namesakes *group, tw_river_table *table, size_t first)
{
    tw_ends ends[TW_MAX_CHAINED];
    size_t order[TW_MAX_CHAINED];
    for (size_t i = 0; i < group->count; i++)
        ends[i] = (tw_ends){group->outlines[i].tips[0], group->outlines[i].tips[1]};
    tw_chain_order(ends, group->count, order);
    for (size_t i = 0; i < group->count; i++) {
        tw_river_row *row = &table->rows.items[first + i];
        *row = group->rows[order[i]];
        row->continues = i + 1 < group->count && is_next_piece(group, order[i], order[i + 1]);
        table->found.pieces += row->continues;
        if (i + 1 == group->count || row->meaning != TW_NEXT_ID)
            continue;
        if (!row->continues)
            return fail_used_twice(job, table, row->id);
        row->meaning = TW_NEXT_ROW;
        row->next = (int64_t)(first + i + 1);
    }
    return true;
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
        if (!gather(files, table, rows + i, count, group) ||
            !put_in_order(files->job, group, table, kept))
            return false;
        kept += group->count;
        table->found.duplicates += count - group->count;
    }
    table->rows.count = kept;
    return group != NULL;
}

/* A GIS that dissolves puts many lines in one record. Each becomes a row, to be linked by its ends.
 */
static bool split_multiparts(tw_river_files *files, tw_river_table *table)
{
    tw_line scratch = {0};
    for (size_t i = 0, count = table->rows.count; i < count; i++) {
        tw_river_row row = table->rows.items[i];
        scratch.count = 0;
        if (!tw_river_line(files, row.record, &scratch))
            return false;
        if (files->parts.parts.count < 2 || (row.id > 0 && files->gap_deg < TW_WIDE_GAP_DEG))
            continue;
        row.continues = false;
        row.record = files->record_count;
        table->rows.items[i] = row;
        table->found.multipart++;
        bool ok = tw_river_files_split(files);
        while (ok && ++row.record < files->record_count) {
            row.id = row.id > 0 ? row.id : -1 - (int64_t)row.record;
            ok = TW_PUSH(files->job, &table->rows, row);
        }
        if (!ok)
            return false;
    }
    return true;
}

static int by_twin_then_branch(const void *first, const void *second)
{
    const tw_fork *a = first;
    const tw_fork *b = second;
    if (a->twin != b->twin)
        return TW_COMPARE(a->twin, b->twin);
    return TW_COMPARE(a->branch, b->branch);
}

bool tw_table_link(tw_river_files *files, tw_river_table *table, const tw_sea_finder *sea)
{
    bool all_stairs;
    if (!tw_table_find_stairs(files, table, &all_stairs))
        return false;
    sort_rows(table);
    if (!merge_namesakes(files, table))
        return false;
    bool is_unknown = false;
    bool is_surveyed = false;
    for (size_t i = 0; i < table->rows.count; i++) {
        is_unknown |= table->rows.items[i].meaning == TW_NEXT_UNKNOWN;
        is_surveyed |= table->rows.items[i].stair_m == 0;
    }
    bool ok = true;
    if (is_unknown)
        ok = split_multiparts(files, table) && tw_table_link_by_ends(files, table, sea, all_stairs);
    else if (is_surveyed || table->branches.count > 0)
        ok = tw_table_link_by_ids(files, table);
    table->found.splits = table->forks.count;
    TW_SORT(&table->forks, by_twin_then_branch);
    return ok;
}
