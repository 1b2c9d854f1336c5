/* Which reaches are kept, how wide they are, and which stem each belongs to. */
#include "runtime/base/search.h"
#include "runtime/network/topology.h"
#include "sources/rivers/rivers.h"

#include <assert.h>
#include <inttypes.h>

/* Eight times the Amazon's. Anything wider is a mistake in the data or the settings. */
static const double MAX_WIDTH_M = 50e3;

/* With a minimum width of 0, a dry reach still needs some. */
static const double LEAST_WIDTH_M = 0.01;

typedef struct {
    tw_job *job;
    tw_river_table *table;
    const tw_river_rules *rules;
    uint32_t *kept_as; /* by row: its index in `kept`, plus one */
    tw_rivers *rivers;
} keeper;

static double width_of(const tw_river_rules *rules, const tw_river_row *row)
{
    return rules->width_coefficient * sqrt(row->discharge_m3s);
}

/* The first row with that id: a reach that is in pieces begins there. */
static const tw_river_row *row_with_id(const tw_river_table *table, int64_t id)
{
    size_t i;
    TW_SEARCH(i, table->rows.count, table->rows.items[i].id < id);
    return i < table->rows.count && table->rows.items[i].id == id ? &table->rows.items[i] : NULL;
}

static const tw_river_row *row_below(const tw_river_table *table, const tw_river_row *row)
{
    assert(row->meaning != TW_NEXT_UNKNOWN);
    if (row->meaning == TW_NEXT_ROW)
        return &table->rows.items[row->next];
    return row->next ? row_with_id(table, row->next) : NULL;
}

static tw_end end_of(const tw_river_row *row, const tw_river_row *below)
{
    if (row->meaning != TW_NEXT_ID || row->next != 0)
        return below ? TW_END_JOIN : TW_END_EDGE;
    return row->endorheic ? TW_END_SINK : TW_END_STRANDED;
}

/* Discharge often falls downstream, so cutting reach by reach would leave gaps. */
static bool keep_downstream(const keeper *k, const tw_river_row *row)
{
    tw_rivers *rivers = k->rivers;
    uint32_t first = (uint32_t)rivers->kept.count;
    while (row && !k->kept_as[row - k->table->rows.items]) {
        const tw_river_row *below = row_below(k->table, row);
        uint32_t index = (uint32_t)rivers->kept.count;
        k->kept_as[row - k->table->rows.items] = index + 1;
        uint32_t met = below ? k->kept_as[below - k->table->rows.items] : 0;
        /* A river that comes round to itself ends there, as a sink. */
        bool closes_cycle = met > first;
        k->table->found.cycles += closes_cycle;
        below = closes_cycle ? NULL : below;
        double least_m = tw_max(k->rules->min_width_m, LEAST_WIDTH_M);
        tw_river river = {.id = row->id,
                          .discharge_m3s = row->discharge_m3s,
                          .width_m = tw_max(width_of(k->rules, row), least_m),
                          .record = row->record,
                          .next = !below ? TW_NO_RIVER : (met ? met - 1 : index + 1),
                          .main = TW_NO_RIVER,
                          .twin = TW_NO_RIVER,
                          .reversed = row->reversed,
                          .endorheic = row->endorheic && !closes_cycle,
                          .end = closes_cycle ? TW_END_SINK : end_of(row, below)};
        if (!TW_PUSH(k->job, &rivers->kept, river))
            return false;
        row = below;
    }
    return true;
}

static void keep_forks(const keeper *k)
{
    for (size_t i = 0; i < k->table->forks.count; i++) {
        tw_fork fork = k->table->forks.items[i];
        if (k->kept_as[fork.branch] && k->kept_as[fork.twin])
            k->rivers->kept.items[k->kept_as[fork.branch] - 1].twin = k->kept_as[fork.twin] - 1;
    }
}

static bool is_larger(const void *kept, uint32_t first, uint32_t second)
{
    const tw_river *a = (const tw_river *)kept + first;
    const tw_river *b = (const tw_river *)kept + second;
    return a->discharge_m3s != b->discharge_m3s ? a->discharge_m3s > b->discharge_m3s
                                                : a->id < b->id;
}

static void chain_stems(tw_rivers *rivers)
{
    tw_river *kept = rivers->kept.items;
    for (uint32_t i = 0; i < rivers->kept.count; i++)
        if (kept[i].next != TW_NO_RIVER)
            tw_main_stem_add(&kept[kept[i].next].main, i, is_larger, kept);
}

static bool check_widest(const keeper *k, const tw_river_row *widest)
{
    if (!widest)
        return tw_fail(k->job, TW_ERROR_FORMAT, "%s: it has no rows. Export it again.",
                       k->table->path);
    double width_m = k->rivers->widest_m = width_of(k->rules, widest);
    if (width_m < k->rules->min_width_m)
        return tw_fail(k->job, TW_ERROR_NO_DATA,
                       "%s: no reach is %g m wide; the widest is %.1f m. Lower `min_width_m`.",
                       k->table->path, k->rules->min_width_m, floor(width_m * 10) / 10);
    return width_m <= MAX_WIDTH_M ||
           tw_fail(k->job, TW_ERROR_LIMIT,
                   "%s: reach %" PRId64 " would be %.3g km wide, and the limit is %g km. Check "
                   "its discharge and `width_coefficient`.",
                   k->table->path, widest->id, width_m / 1000, MAX_WIDTH_M / 1000);
}

bool tw_rivers_keep(tw_job *job, tw_river_table *table, const tw_river_rules *rules,
                    tw_rivers *rivers)
{
    *rivers = (tw_rivers){0};
    keeper k = {job, table, rules, TW_NEW(job, uint32_t, table->rows.count), rivers};
    if (!k.kept_as)
        return false;
    const tw_river_row *widest = NULL;
    for (size_t i = 0; i < table->rows.count; i++) {
        const tw_river_row *row = &table->rows.items[i];
        if (!widest || row->discharge_m3s > widest->discharge_m3s)
            widest = row;
        if (width_of(rules, row) >= rules->min_width_m && !keep_downstream(&k, row))
            return false;
    }
    keep_forks(&k);
    tw_release(job, k.kept_as);
    chain_stems(rivers);
    return check_widest(&k, widest);
}
