/* Which reaches are kept, how wide they are, and which stem each belongs to. */
#include "runtime/base/search.h"
#include "runtime/network/topology.h"
#include "sources/rivers/link.h"
#include "sources/rivers/rivers.h"

#include <inttypes.h>

/* With a minimum width of 0, a dry reach still needs some; and with none, enough to be seen. */
static const double LEAST_WIDTH_M = 0.01, DRY_WIDTH_M = 1;

/* A row that is kept. Rivers are four times the size, and are made once their count is known. */
typedef struct {
    uint32_t row, next, twin;
    bool closes_cycle;
} choice;

typedef struct {
    tw_job *job;
    tw_river_table *table;
    const tw_river_rules *rules;
    uint32_t *kept_as; /* by row: its index in `chosen`, plus one */
    TW_LIST(choice) chosen;
    tw_rivers *rivers;
} keeper;

static bool takes_fall_back(const tw_river_rules *rules, const tw_river_row *row)
{
    return rules->fall_back_width_m > 0 && !(row->width_m > 0) && !(row->discharge_m3s > 0);
}

/* A measured width wins, then the width law, and then the fall-back. */
static double width_of(const tw_river_rules *rules, const tw_river_row *row)
{
    if (row->width_m > 0)
        return row->width_m;
    return row->discharge_m3s > 0 ? rules->width_coefficient * sqrt(row->discharge_m3s)
                                  : rules->fall_back_width_m;
}

static double min_width_of(const tw_river_rules *rules, const tw_river_row *row)
{
    if ((row->uncut && !rules->min_width_is_given) || takes_fall_back(rules, row))
        return 0;
    /* A measured width that equals the minimum is a float, and must not fall a hair short. */
    return row->width_m > 0 ? (float)rules->min_width_m : rules->min_width_m;
}

/* Discharge often falls downstream, so cutting reach by reach would leave gaps. */
static bool keep_downstream(keeper *k, const tw_river_row *row)
{
    uint32_t first = (uint32_t)k->chosen.count;
    while (row && !k->kept_as[row - k->table->rows.items]) {
        const tw_river_row *below = tw_row_below(k->table, row);
        uint32_t index = (uint32_t)k->chosen.count;
        k->kept_as[row - k->table->rows.items] = index + 1;
        uint32_t met = below ? k->kept_as[below - k->table->rows.items] : 0;
        /* A river that comes round to itself ends there, as a sink. */
        bool closes_cycle = met > first;
        k->table->found.cycles += closes_cycle;
        below = closes_cycle ? NULL : below;
        uint32_t next = !below ? TW_NO_RIVER : (met ? met - 1 : index + 1);
        if (!TW_PUSH(
                k->job, &k->chosen,
                (choice){(uint32_t)(row - k->table->rows.items), next, TW_NO_RIVER, closes_cycle}))
            return false;
        row = below;
    }
    return true;
}

/* The first of the forks whose twin is that row or a later one. */
static size_t first_fork(const tw_river_table *table, uint32_t twin)
{
    size_t low;
    TW_SEARCH(low, table->forks.count, table->forks.items[low].twin < twin);
    return low;
}

/* Every arm of a kept river is kept, however narrow. The list grows as it is read. */
static bool keep_arms(keeper *k)
{
    const tw_river_table *table = k->table;
    for (size_t i = 0; i < k->chosen.count; i++) {
        uint32_t next = k->chosen.items[i].next;
        if (next == TW_NO_RIVER)
            continue;
        uint32_t twin = k->chosen.items[next].row;
        for (size_t f = first_fork(table, twin);
             f < table->forks.count && table->forks.items[f].twin == twin; f++)
            if (!keep_downstream(k, &table->rows.items[table->forks.items[f].branch]))
                return false;
    }
    for (size_t i = 0; i < table->forks.count; i++) {
        tw_fork fork = table->forks.items[i];
        if (k->kept_as[fork.branch] && k->kept_as[fork.twin])
            k->chosen.items[k->kept_as[fork.branch] - 1].twin = k->kept_as[fork.twin] - 1;
    }
    return true;
}

static tw_end end_of(const tw_river_row *row, choice chosen)
{
    if (chosen.next != TW_NO_RIVER || chosen.closes_cycle)
        return chosen.closes_cycle ? TW_END_SINK : TW_END_JOIN;
    if (row->meaning != TW_NEXT_ID || row->next != 0)
        return TW_END_EDGE;
    return row->endorheic ? TW_END_SINK : TW_END_STRANDED;
}

static bool make_rivers(const keeper *k)
{
    tw_rivers *rivers = k->rivers;
    if (!TW_RESERVE(k->job, &rivers->kept, k->chosen.count))
        return false;
    for (size_t i = 0; i < k->chosen.count; i++) {
        choice chosen = k->chosen.items[i];
        const tw_river_row *row = &k->table->rows.items[chosen.row];
        rivers->kept.items[rivers->kept.count++] =
            (tw_river){.id = row->id,
                       .discharge_m3s = row->discharge_m3s > 0 ? row->discharge_m3s : 0,
                       .width_m = width_of(k->rules, row),
                       .record = row->record,
                       .next = chosen.next,
                       .main = TW_NO_RIVER,
                       .twin = chosen.twin,
                       .stair_m = row->stair_m,
                       .is_measured = row->width_m > 0 || takes_fall_back(k->rules, row),
                       .is_waterway = k->table->is_waterways,
                       .covered = row->covered,
                       .cut_above = row->cut_above,
                       .reversed = row->reversed,
                       .endorheic = row->endorheic && !chosen.closes_cycle,
                       .end = end_of(row, chosen)};
    }
    return true;
}

/* A width that comes of the law follows the discharge as it was shared, and is no less than the
 * minimum. A measured one stays as it is. */
static void set_widths(const keeper *k)
{
    tw_rivers *rivers = k->rivers;
    assert(rivers->kept.count == k->chosen.count);
    for (size_t i = 0; i < k->chosen.count; i++) {
        tw_river *river = &rivers->kept.items[i];
        const tw_river_row *row = &k->table->rows.items[k->chosen.items[i].row];
        if (!river->is_measured) {
            bool is_dry = river->discharge_m3s == 0 && row->uncut;
            river->width_m = tw_max(k->rules->width_coefficient * sqrt(river->discharge_m3s),
                                    tw_max(min_width_of(k->rules, row), is_dry ? DRY_WIDTH_M : 0));
        }
        river->width_m = tw_max(river->width_m, LEAST_WIDTH_M);
        rivers->widest_m = tw_max(rivers->widest_m, river->width_m);
        rivers->most_smooth_m = tw_max(rivers->most_smooth_m, tw_river_smooth_m(k->rules, river));
    }
}

static bool is_larger(const void *kept, uint32_t first, uint32_t second)
{
    const tw_river *a = (const tw_river *)kept + first;
    const tw_river *b = (const tw_river *)kept + second;
    if (a->width_m != b->width_m && (a->discharge_m3s == 0 || b->discharge_m3s == 0))
        return a->width_m > b->width_m;
    return a->discharge_m3s != b->discharge_m3s ? a->discharge_m3s > b->discharge_m3s
                                                : a->id < b->id;
}

static void chain_stems(tw_rivers *rivers)
{
    tw_river *kept = rivers->kept.items;
    for (uint32_t i = 0; i < rivers->kept.count; i++)
        if (kept[i].next != TW_NO_RIVER && kept[i].next != kept[i].twin)
            tw_main_stem_add(&kept[kept[i].next].main, i, is_larger, kept);
}

static bool check_widest(const keeper *k, const tw_river_row *widest)
{
    if (k->chosen.count == 0 && k->table->is_waterways)
        return true;
    if (!widest)
        return tw_fail(k->job, TW_ERROR_FORMAT, "%s: it has no rows. Export it again.",
                       k->table->path);
    double width_m = width_of(k->rules, widest);
    if (k->chosen.count == 0)
        return tw_fail(k->job, TW_ERROR_NO_DATA,
                       "%s: no reach is %g m wide; the widest is %.1f m. Lower `min_width_m`.",
                       k->table->path, k->rules->min_width_m, floor(width_m * 10) / 10);
    return width_m <= TW_MAX_RIVER_WIDTH_M ||
           tw_fail(k->job, TW_ERROR_LIMIT,
                   "%s: reach %" PRId64
                   " would be %.3g km wide, and the limit is %g km. Check its %s.",
                   k->table->path, widest->id, width_m / 1000, TW_MAX_RIVER_WIDTH_M / 1000,
                   widest->width_m > 0 ? "width" : "discharge and `width_coefficient`");
}

bool tw_rivers_keep(tw_job *job, tw_river_table *table, const tw_river_rules *rules,
                    tw_rivers *rivers)
{
    *rivers = (tw_rivers){.linked_by_ends = table->found.linked_by_ends > 0};
    keeper k = {job, table, rules, TW_NEW(job, uint32_t, table->rows.count), .rivers = rivers};
    if (!k.kept_as)
        return false;
    const tw_river_row *widest = NULL;
    double widest_m = -1;
    for (size_t i = 0; i < table->rows.count; i++) {
        const tw_river_row *row = &table->rows.items[i];
        double width_m = width_of(rules, row);
        if (width_m > widest_m) {
            widest = row;
            widest_m = width_m;
        }
        if (width_m >= min_width_of(rules, row) && !keep_downstream(&k, row))
            return false;
    }
    bool has_splits = table->forks.count > 0;
    if (!check_widest(&k, widest) || (has_splits && !keep_arms(&k)))
        return false;
    tw_release(job, k.kept_as);
    /* Where the data goes by width, that is what a row with no size lacks. */
    if (widest && widest->width_m > 0 && !(widest->discharge_m3s > 0)) {
        table->found.no_width = table->found.no_discharge;
        table->found.no_discharge = 0;
    }
    if (!make_rivers(&k) || (has_splits && !tw_rivers_share_splits(job, rivers, &table->found)))
        return false;
    set_widths(&k);
    chain_stems(rivers);
    tw_release(job, k.chosen.items);
    return true;
}
