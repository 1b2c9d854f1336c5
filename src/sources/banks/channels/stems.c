#include "sources/banks/channels/stems.h"

#include "runtime/base/sort.h"
#include "runtime/geo/polyline.h"
#include "runtime/network/topology.h"
#include "sources/hydraulics.h"

/* A curve has a vertex every half width, within these limits. */
static const double LEAST_STEP_M = 5, MOST_STEP_M = 115;

enum {
    LEAF_SEGMENTS = 8
};

static double size_of(const tw_reach *reach)
{
    return reach->discharge_m3s > 0 ? reach->discharge_m3s : tw_usual_discharge_m3s(reach->width_m);
}

static bool is_larger(const void *network, uint32_t first, uint32_t second)
{
    const tw_reach *reaches = ((const tw_network *)network)->reaches.items;
    double a = size_of(&reaches[first]);
    double b = size_of(&reaches[second]);
    return a != b ? a > b : reaches[first].id < reaches[second].id;
}

static bool add_reach(tw_stems *stems, tw_channel_stem *stem, uint32_t index)
{
    const tw_reach *reach = &stems->drawn->reaches.items[index];
    if (!TW_PUSH(stems->job, &stems->reaches, index) ||
        !TW_RESERVE(stems->job, &stem->line, reach->count))
        return false;
    double along_m = stem->line.count ? tw_stem_tail(stem)->along_m : 0;
    stems->head_along_m[index] = along_m;
    for (uint32_t i = reach->first + (stem->count > 0); i < reach->first + reach->count; i++) {
        const tw_point *point = &stems->drawn->points.items[i];
        along_m += i > reach->first ? tw_distance(point[-1].at, point->at) : 0;
        stem->line.items[stem->line.count++] =
            (tw_stem_point){point->at, along_m, point->width_m, .blend = point->blend, .point = i};
    }
    stem->count++;
    stem->end = (tw_end)reach->end;
    stem->stray_m = tw_max(stem->stray_m, stems->input->stray_m[index]);
    stem->size_m3s = tw_max(stem->size_m3s, size_of(reach));
    stem->is_minor &= reach->discharge_m3s == 0 && reach->width_m < TW_LEAST_RIVER_M;
    return true;
}

/* One stem runs through each junction, and all the others there begin or end on it. */
static bool find_meetings(tw_stems *stems, const tw_kin *kin, const uint32_t *stem_of)
{
    const tw_network *drawn = stems->drawn;
    tw_indices downstream;
    bool *is_braided = TW_NEW(stems->job, bool, drawn->reaches.count);
    if (!is_braided || !tw_network_sort_downstream(stems->job, drawn, &downstream))
        return false;
    for (size_t i = 0; i < downstream.count; i++) {
        uint32_t reach = downstream.items[i];
        tw_channel_stem *stem = &stems->all.items[stem_of[reach]];
        stem->is_braided |= is_braided[reach];
        uint32_t next = kin[reach].next;
        if (next == TW_NO_REACH)
            continue;
        tw_meeting junction = {stem_of[next], next, 0};
        if (kin[next].main != reach)
            stem->tail = junction;
        tw_links links = tw_network_links_from(drawn, reach);
        stems->all.items[junction.stem].has_split |= links.count > 1;
        for (size_t k = 0; k < links.count; k++) {
            uint32_t arm = links.items[k].to;
            is_braided[arm] |= is_braided[reach] || links.count > 1;
            if (kin[arm].main == TW_NO_REACH)
                stems->all.items[stem_of[arm]].head = junction;
        }
    }
    return true;
}

bool tw_stems_build(tw_stems *stems)
{
    const tw_network *drawn = stems->drawn;
    const tw_kin *kin = tw_network_kin(stems->job, drawn, is_larger, is_larger);
    uint32_t *stem_of = TW_NEW(stems->job, uint32_t, drawn->reaches.count);
    stems->head_along_m = TW_NEW(stems->job, double, drawn->reaches.count);
    if (!kin || !stem_of || !stems->head_along_m)
        return false;
    for (uint32_t top = 0; top < drawn->reaches.count; top++) {
        if (kin[top].main != TW_NO_REACH)
            continue;
        tw_channel_stem stem = {.first = (uint32_t)stems->reaches.count,
                                .head.stem = TW_NO_STEM,
                                .tail.stem = TW_NO_STEM,
                                .is_minor = true};
        for (uint32_t reach = top;; reach = kin[reach].next) {
            stem_of[reach] = (uint32_t)stems->all.count;
            if (!add_reach(stems, &stem, reach))
                return false;
            if (kin[reach].next == TW_NO_REACH || kin[kin[reach].next].main != reach)
                break;
        }
        for (size_t i = 0; i < stem.line.count; i++)
            stem.line.items[i].is_exact = !tw_stem_is_rough(&stem);
        if (!TW_PUSH(stems->job, &stems->all, stem))
            return false;
    }
    return find_meetings(stems, kin, stem_of) && tw_stems_sort(stems);
}

typedef struct {
    bool is_rough;
    double size_m3s, length_m;
    uint32_t stem;
} rank;

static int by_rank(const void *first, const void *second)
{
    const rank *a = first;
    const rank *b = second;
    if (a->is_rough != b->is_rough)
        return TW_COMPARE(b->is_rough, a->is_rough);
    if (a->size_m3s != b->size_m3s)
        return TW_COMPARE(b->size_m3s, a->size_m3s);
    return a->length_m != b->length_m ? TW_COMPARE(b->length_m, a->length_m)
                                      : TW_COMPARE(a->stem, b->stem);
}

bool tw_stems_sort(tw_stems *stems)
{
    const tw_channel_stem *all = stems->all.items;
    TW_LIST(rank) ranks = {0};
    bool *is_listed = TW_NEW(stems->job, bool, stems->all.count);
    stems->order.count = 0;
    if (!is_listed || !TW_RESERVE(stems->job, &ranks, stems->all.count) ||
        !TW_RESERVE(stems->job, &stems->order, stems->all.count))
        return false;
    for (uint32_t i = 0; i < stems->all.count; i++)
        if (all[i].line.count > 0)
            ranks.items[ranks.count++] =
                (rank){tw_stem_is_rough(&all[i]), all[i].size_m3s,
                       tw_stem_tail(&all[i])->along_m - all[i].line.items->along_m, i};
    TW_SORT(&ranks, by_rank);
    for (size_t i = 0; i < ranks.count; i++) {
        /* Those below it that aren't listed yet go first, the lowest first. */
        uint32_t *chain = &stems->order.items[stems->order.count];
        size_t count = 0;
        for (uint32_t s = ranks.items[i].stem; s != TW_NO_STEM && !is_listed[s];
             s = all[s].tail.stem) {
            is_listed[s] = true;
            chain[count++] = s;
        }
        tw_indices_reverse(&(tw_indices){chain, count, count});
        stems->order.count += count;
    }
    return true;
}

bool tw_stem_may_join(const tw_stems *stems, uint32_t from, uint32_t to)
{
    const tw_channel_stem *all = stems->all.items;
    if (to == all[from].tail.stem)
        return true;
    /* Stems, unlike reaches, may flow round into one another. */
    for (size_t steps = 0; to != TW_NO_STEM; to = all[to].tail.stem)
        if (to == from || (all[from].is_braided && all[to].has_split) || ++steps > stems->all.count)
            return false;
    return true;
}

void tw_stem_join(tw_stems *stems, uint32_t from, uint32_t to)
{
    tw_channel_stem *all = stems->all.items;
    if (to == all[from].tail.stem)
        return;
    all[from].tail = (tw_meeting){to, TW_NO_REACH, 0};
    all[from].end = TW_END_JOIN;
    for (; all[from].is_braided && to != TW_NO_STEM && !all[to].is_braided; to = all[to].tail.stem)
        all[to].is_braided = true;
}

bool tw_stem_index(tw_job *job, tw_channel_stem *stem)
{
    if (stem->index.count > 0)
        return true;
    uint32_t segments = (uint32_t)stem->line.count - 1;
    for (uint32_t first = 0; first < segments; first += LEAF_SEGMENTS) {
        tw_box_node leaf = {TW_EMPTY_BOX, 0, first,
                            (uint32_t)tw_min(segments - first, LEAF_SEGMENTS)};
        for (uint32_t i = first; i <= first + leaf.count; i++)
            leaf.box = tw_box_add(leaf.box, stem->line.items[i].at);
        if (!TW_PUSH(job, &stem->index, leaf))
            return false;
    }
    return tw_box_tree_build(job, &stem->index);
}

void tw_stem_changed(tw_job *job, tw_channel_stem *stem)
{
    tw_release(job, stem->index.items);
    stem->index = (tw_box_tree){0};
    stem->is_changed = true;
}

double tw_stem_nearest(const tw_channel_stem *stem, tw_vec p, double reach_m, tw_place *place)
{
    assert(stem->index.count > 0);
    const tw_stem_point *line = stem->line.items;
    double least = reach_m * reach_m;
    bool is_found = false;
    tw_box_search search;
    tw_box_search_begin(&search, &stem->index, (tw_box){p, p}, reach_m);
    for (uint32_t i; tw_box_search_next(&search, &i);) {
        double t = tw_nearest_along(line[i].at, line[i + 1].at, p);
        tw_vec away = tw_sub(p, tw_lerp(line[i].at, line[i + 1].at, t));
        if (tw_dot(away, away) < least) {
            least = tw_dot(away, away);
            search.reach = sqrt(least);
            *place = i + t;
            is_found = true;
        }
    }
    return is_found ? search.reach : INFINITY;
}

static tw_stem_point mixed(const tw_stem_point *a, const tw_stem_point *b, double t)
{
    bool is_on_axis = a->across_m > 0 && b->across_m > 0;
    return (tw_stem_point){.at = tw_network_round(tw_lerp(a->at, b->at, t)),
                           .along_m = tw_mix(a->along_m, b->along_m, t),
                           .width_m = (float)tw_mix(a->width_m, b->width_m, t),
                           .across_m = is_on_axis ? (float)tw_mix(a->across_m, b->across_m, t) : 0,
                           .moved_m = (float)tw_mix(a->moved_m, b->moved_m, t),
                           .blend = (float)tw_mix(a->blend, b->blend, t),
                           .point = TW_NO_POINT,
                           .is_exact = a->is_exact && b->is_exact,
                           .is_bridge = a->is_bridge || b->is_bridge};
}

tw_stem_point tw_stem_point_at(const tw_stem_points *line, tw_place place)
{
    assert(place >= 0 && place <= (double)line->count - 1);
    const tw_stem_point *before = &line->items[(size_t)place];
    return place == floor(place) ? *before : mixed(before, before + 1, place - floor(place));
}

double tw_stem_gap(const tw_channel_stem *stem, tw_vec p, tw_stem_point *nearest)
{
    tw_place place = 0;
    double distance_m = tw_stem_nearest(stem, p, INFINITY, &place);
    *nearest = tw_stem_point_at(&stem->line, place);
    return distance_m - tw_max(nearest->width_m, nearest->across_m) / 2;
}

bool tw_stem_add_curve(tw_job *job, tw_stem_points *line, tw_stem_point from, tw_vec leaving,
                       tw_stem_point to, tw_vec arriving)
{
    double chord_m = tw_distance(from.at, to.at);
    double step_m = tw_clamp(tw_min(from.width_m, to.width_m) / 2, LEAST_STEP_M, MOST_STEP_M);
    size_t pieces = (size_t)ceil(chord_m / step_m);
    tw_vec second = tw_add(from.at, tw_scale(leaving, chord_m / 3));
    tw_vec third = tw_sub(to.at, tw_scale(arriving, chord_m / 3));
    from.across_m = 0;
    for (size_t i = 1; i < pieces; i++) {
        double t = (double)i / (double)pieces;
        tw_stem_point vertex = mixed(&from, &to, t);
        tw_vec middle = tw_lerp(second, third, t);
        vertex.at = tw_network_round(tw_lerp(tw_lerp(tw_lerp(from.at, second, t), middle, t),
                                             tw_lerp(middle, tw_lerp(third, to.at, t), t), t));
        if (!TW_PUSH(job, line, vertex))
            return false;
    }
    return true;
}
