/* Draping's steps in order, and the stems that they work on. */
#include "runtime/base/heap.h"
#include "runtime/geo/placed.h"
#include "runtime/network/topology.h"
#include "sources/drape/draper.h"
#include "sources/falls.h"

/* Lines are sought on a lattice as fine as the heights, within these bounds. The first keeps the
 * bends of a line on coarse heights, and the others bound the work. */
static const double LEAST_CELLS_ASIDE = 16, MOST_CELLS_ASIDE = 40, LEAST_CELL_M = 10;

static const tw_reach *reach_at(const tw_draper *d, uint32_t index)
{
    return &d->network->reaches.items[index];
}

/* The largest first. Those with no discharge come last, by their widths. */
static bool queue_stem(const tw_draper *d, tw_heap *queue, uint32_t last)
{
    const tw_reach *reach = reach_at(d, last);
    float size = reach->discharge_m3s > 0 ? reach->discharge_m3s : -1 / reach->width_m;
    return tw_heap_push(d->job, queue, ~tw_key_of_float(size), last);
}

static bool add_stem(tw_draper *d, const tw_kin *all, uint32_t last, tw_heap *queue)
{
    tw_stem stem = {.first = (uint32_t)d->members.count,
                    .joins =
                        all[last].next != TW_NO_REACH ? d->member_of[all[last].next] : TW_NOWHERE};
    for (uint32_t i = last; i != TW_NO_REACH; i = all[i].main)
        stem.count++;
    d->members.count += stem.count;
    uint32_t member = stem.first + stem.count;
    for (uint32_t i = last; i != TW_NO_REACH; i = all[i].main) {
        d->member_of[i] = --member;
        d->members.items[member] =
            (tw_stem_reach){.reach = i, .stem = (uint32_t)d->stems.count, .twin = TW_NO_REACH};
        for (uint32_t k = all[i].tributary; k != TW_NO_REACH; k = all[k].sibling)
            if (!queue_stem(d, queue, k))
                return false;
    }
    return TW_PUSH(d->job, &d->stems, stem);
}

/* A split's lesser arm begins a stem, where a reach of a larger one does. */
static bool find_twins(const tw_draper *d)
{
    tw_stem_reach *members = d->members.items;
    tw_placed *heads = TW_NEW(d->job, tw_placed, d->members.count);
    if (!heads)
        return false;
    for (uint32_t i = 0; i < d->members.count; i++)
        heads[i] = (tw_placed){tw_reach_head(d->network, members[i].reach)->at, i};
    qsort(heads, d->members.count, sizeof *heads, tw_placed_compare);
    for (size_t first = 0, end; first < d->members.count; first = end) {
        uint32_t parent = heads[first].index;
        for (end = first; end < d->members.count && tw_equal(heads[end].at, heads[first].at); end++)
            if (d->stems.items[members[heads[end].index].stem].first != heads[end].index)
                parent = heads[end].index;
        for (size_t i = first; i < end; i++) {
            tw_stem_reach *branch = &members[heads[i].index];
            if (heads[i].index != parent && d->stems.items[branch->stem].first == heads[i].index)
                branch->twin = members[parent].reach;
        }
    }
    return true;
}

bool tw_draper_list_stems(tw_draper *d)
{
    size_t count = d->network->reaches.count;
    const tw_kin *all =
        tw_network_kin(d->job, d->network, tw_reach_carries_more, tw_reach_carries_more);
    d->member_of = TW_NEW(d->job, uint32_t, count);
    if (!all || !d->member_of || !TW_RESERVE(d->job, &d->members, count))
        return false;
    tw_heap queue = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++)
        ok = all[i].next != TW_NO_REACH || queue_stem(d, &queue, i);
    for (uint32_t key; ok && queue.count > 0;)
        ok = add_stem(d, all, tw_heap_pop(&queue, &key), &queue);
    return ok && find_twins(d);
}

static double choose_cell_m(const tw_terrain *terrain, tw_box area, double corridor_m)
{
    double cell_m = tw_clamp(terrain->grid.texel_m, corridor_m / MOST_CELLS_ASIDE,
                             corridor_m / LEAST_CELLS_ASIDE);
    return tw_max(cell_m, tw_max(LEAST_CELL_M, (area.max.x - area.min.x) / TW_MAX_RESOLUTION));
}

tw_draper tw_draper_begin(tw_job *job, tw_network *network, const tw_terrain *terrain, tw_box area,
                          double corridor_m, tw_draped *draped)
{
    *draped = (tw_draped){0};
    return (tw_draper){.job = job,
                       .network = network,
                       .terrain = terrain,
                       .area = area,
                       .corridor_m = corridor_m,
                       .cell_m = choose_cell_m(terrain, area, corridor_m),
                       .draped = draped};
}

bool tw_draper_lay_lines(tw_draper *d, tw_job *keeper)
{
    bool ok = tw_draper_list_stills(d, keeper) && tw_draper_list_stems(d);
    for (size_t i = 0; ok && i < d->stems.count; i++)
        ok = tw_draper_move_stem(d, &d->stems.items[i]);
    return ok && tw_draper_redraw(d, keeper) && tw_draper_sound(d);
}

static void tally(const tw_draper *d)
{
    tw_draped *draped = d->draped;
    for (size_t i = 0; i < d->network->points.count; i++) {
        const tw_point *a = &d->network->points.items[i];
        if (!tw_is_segment(d->network, i) || !tw_box_holds(d->area, a->at))
            continue;
        double length_m = tw_distance(a[0].at, a[1].at);
        tw_sounding s = d->soundings[i];
        bool is_river = s.water == TW_ON_LAND || s.water == TW_IN_CHANNEL;
        draped->length_m += length_m;
        draped->covered_m += is_river && isnan(s.ground_m) ? 0 : length_m;
        if (!is_river)
            continue;
        tw_length_stat_add(&draped->cut, fmax(s.ground_m - a->height_m, 0), length_m);
        tw_length_stat_add(&draped->levee, fmax(a->height_m - s.ground_m, 0), length_m);
    }
}

static bool finish_lakes(const tw_draper *d, tw_job *keeper)
{
    tw_network *network = d->network;
    for (size_t i = 0; i < d->stills.count; i++) {
        tw_still *still = &d->stills.items[i];
        still->level_m = isnan(still->level_m) ? network->sea_level_m : still->level_m;
        if (i < network->lakes.count)
            network->lakes.items[i].level_m = still->level_m;
    }
    for (uint32_t i = 0; i < network->reaches.count; i++) {
        const tw_reach *reach = &network->reaches.items[i];
        uint32_t water = d->soundings[reach->first + reach->count - 1].water;
        if (reach->end == TW_END_LAKE && water < network->lakes.count &&
            !TW_PUSH(keeper, &network->inflows, (tw_link){i, water}))
            return false;
    }
    return true;
}

bool tw_draper_finish(tw_draper *d, tw_job *keeper)
{
    if (!finish_lakes(d, keeper) || !tw_draper_level_banks(d))
        return false;
    tally(d);
    return tw_network_find_falls(keeper, d->network, &TW_TRACE_RULES,
                                 2 * tw_max(d->cell_m, d->terrain->grid.texel_m));
}

bool tw_network_drape(tw_job *job, tw_network *network, const tw_terrain *terrain, tw_box area,
                      double corridor_m, tw_draped *draped)
{
    tw_job scratch = tw_job_child(job);
    tw_draper d = tw_draper_begin(&scratch, network, terrain, area, corridor_m, draped);
    bool ok =
        tw_draper_lay_lines(&d, job) && tw_draper_set_heights(&d) && tw_draper_finish(&d, job);
    return tw_job_end_child(&scratch, job) && ok;
}
