/* Where ids say which reach is next, what is left is to gather the arms of each split. */
#include "runtime/base/search.h"
#include "runtime/base/sets.h"
#include "sources/rivers/junctions.h"

#include <assert.h>

/* The first row with that id, or NULL: a reach that is in pieces begins there. */
static tw_river_row *row_with_id(const tw_river_table *table, int64_t id)
{
    size_t low;
    TW_SEARCH(low, table->rows.count, table->rows.items[low].id < id);
    return low < table->rows.count && table->rows.items[low].id == id ? &table->rows.items[low]
                                                                      : NULL;
}

const tw_river_row *tw_row_below(const tw_river_table *table, const tw_river_row *row)
{
    assert(row->meaning != TW_NEXT_UNKNOWN);
    if (row->meaning == TW_NEXT_ROW)
        return &table->rows.items[row->next];
    return row->next ? row_with_id(table, row->next) : NULL;
}

/* Lists as forks the pairs of rows that one reach flows into. Rows may then be added in any order.
 */
static bool resolve_ids(tw_job *job, tw_river_table *table)
{
    tw_river_row *rows = table->rows.items;
    for (tw_river_row *row = rows; row < rows + table->rows.count; row++) {
        const tw_river_row *below = tw_row_below(table, row);
        if (below || row->next != 0) {
            row->meaning = below ? TW_NEXT_ROW : TW_NEXT_EDGE;
            row->next = below ? below - rows : 0;
        }
    }
    for (size_t i = 0; i < table->branches.count; i++) {
        tw_river_row *from = row_with_id(table, table->branches.items[i].from_id);
        const tw_river_row *to = row_with_id(table, table->branches.items[i].to_id);
        if (!from || !to)
            continue;
        while (from->continues)
            from++;
        if (from->meaning != TW_NEXT_ROW) {
            from->meaning = TW_NEXT_ROW;
            from->next = to - rows;
        }
        if (!TW_PUSH(job, &table->forks, (tw_fork){(uint32_t)(to - rows), (uint32_t)from->next}))
            return false;
    }
    return true;
}

/* The columns may have no room for a third arm, or for any. It begins where one that is fed does.
 */
static bool find_unnamed_arms(const tw_junctions *g)
{
    tw_river_table *table = g->table;
    bool *is_fed = TW_NEW(g->job, bool, table->rows.count);
    if (!is_fed)
        return false;
    for (size_t i = 0; i < table->rows.count; i++)
        if (table->rows.items[i].meaning == TW_NEXT_ROW)
            is_fed[table->rows.items[i].next] = true;
    for (uint32_t row = 0; row < table->rows.count; row++) {
        uint32_t junction = g->junction_of[2 * (size_t)row];
        if (is_fed[row] || junction == TW_NO_JUNCTION)
            continue;
        /* One that seems to begin at its own next is only drawn upstream. */
        size_t next = (size_t)table->rows.items[row].next;
        if (table->rows.items[row].meaning == TW_NEXT_ROW &&
            (g->junction_of[2 * next] == junction || g->junction_of[2 * next + 1] == junction))
            continue;
        for (uint32_t i = junction; tw_is_at(g, junction, i) && i - junction < TW_MAX_CHAINED;
             i++) {
            uint32_t tip = g->tips[i].tip;
            if (tip % 2 == 0 && is_fed[tip / 2] &&
                !TW_PUSH(g->job, &table->forks, (tw_fork){row, tip / 2}))
                return false;
        }
    }
    return true;
}

/* The forks so far are mere pairs. Each set of them is one split, whose largest arm leads. */
static bool choose_largest_arms(tw_job *job, tw_river_table *table)
{
    tw_river_row *rows = table->rows.items;
    uint32_t *leads = tw_sets_new(job, table->rows.count);
    if (!leads)
        return false;
    for (size_t i = 0; i < table->forks.count; i++) {
        uint32_t branch = tw_set_of(leads, table->forks.items[i].branch);
        uint32_t twin = tw_set_of(leads, table->forks.items[i].twin);
        leads[branch] = leads[twin] =
            tw_row_rank(&rows[branch]) > tw_row_rank(&rows[twin]) ? branch : twin;
    }
    table->forks.count = 0;
    for (uint32_t i = 0; i < table->rows.count; i++) {
        if (rows[i].meaning == TW_NEXT_ROW)
            rows[i].next = tw_set_of(leads, (uint32_t)rows[i].next);
        if (leads[i] != i && !TW_PUSH(job, &table->forks, (tw_fork){i, tw_set_of(leads, i)}))
            return false;
    }
    return true;
}

bool tw_table_link_by_ids(tw_river_files *files, tw_river_table *table)
{
    tw_junctions g;
    if (!resolve_ids(files->job, table) || !tw_junctions_open(files, table, &g) ||
        !tw_junctions_join(&g, TW_JOIN_NAMED) || !find_unnamed_arms(&g))
        return false;
    tw_junctions_close(&g);
    return choose_largest_arms(files->job, table);
}
