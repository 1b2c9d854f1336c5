/* The height of the water along each stem.
 *
 * First, from the smallest stem to the largest, each is fitted to the ground under it. Then, from
 * the largest, each is tied to the levels that it must meet: its host's, the lakes' and the sea's.
 */
#include "runtime/base/heap.h"
#include "runtime/network/topology.h"
#include "sources/drape/channel.h"

/* A metre of water above the ground counts as this many below it. Heightmaps dam a valley far more
 * often than they dig a pit in it, so the fit follows the lowest fifth of the ground. */
enum {
    LEVEE_WEIGHT = 4
};

/* Ground this far above the fit is more than noise. */
static const double DAM_M = 5;
enum {
    DAM_FACE_POINTS = 3 /* from there to its foot: a little over a cell of the heights */
};

/* The fit is a flight of level steps. Their edges are worn down, by no more than leaves a fall. */
static const double WEAR_M = 1.5;
enum {
    WEAR_PASSES = 32
};

/* A tributary with less of its length in surveyed water, in its host's widths and in metres, has no
 * channel of its own there. */
static const double CROSSING_WIDTHS = 1.5, CROSSING_M = 50;

typedef tw_stem_sample sample;

typedef struct {
    const tw_draper *d;
    TW_LIST(sample) line; /* of the stem in hand; a junction is in it twice */
    tw_heap heap;
    float *ceilings_m; /* by member, for its head */
    bool *is_settled;  /* by still water */
} leveller;

static bool load_stem(leveller *l, const tw_stem *stem)
{
    const tw_draper *d = l->d;
    double along_m = 0;
    double held_m = 0;
    l->line.count = 0;
    for (uint32_t i = stem->first; i < stem->first + stem->count; i++) {
        uint32_t reach = d->members.items[i].reach;
        tw_point *points = tw_reach_head(d->network, reach);
        for (uint32_t k = 0; k < d->network->reaches.items[reach].count; k++) {
            tw_sounding sounding = d->soundings[points + k - d->network->points.items];
            double step_m = k > 0 ? tw_distance(points[k - 1].at, points[k].at) : 0;
            along_m += step_m;
            if (sounding.water == TW_IN_CHANNEL)
                held_m += step_m * (1 - tw_channel_slope(&points[k]) / TW_APPROACH_SLOPE);
            sample s = {.point = &points[k],
                        .along_m = along_m,
                        .easing_m = along_m - held_m,
                        .water = sounding.water,
                        .ground_m = sounding.ground_m,
                        .doubt_m = sounding.doubt_m,
                        .height_m = points[k].height_m,
                        .ceiling_m = k == 0 ? l->ceilings_m[i] : NAN,
                        .tie_m = NAN};
            if (!TW_PUSH(d->job, &l->line, s))
                return false;
        }
    }
    return l->line.count > 0; /* as it always is: every reach has points */
}

/* The end of one reach and the head of the next are one place, and take the head's height. */
static void store_stem(const leveller *l)
{
    const sample *line = l->line.items;
    for (size_t i = l->line.count; i-- > 0;) {
        bool repeats = i + 1 < l->line.count && line[i].along_m == line[i + 1].along_m;
        line[i].point->height_m = repeats ? line[i + 1].point->height_m : line[i].height_m;
    }
}

/* ---- Fitting -------------------------------------------------------------------------------- */

/* Isotonic quantile regression. Going upstream, the heap holds the corners of the least cost so far
 * as a function of the height here, highest first; the highest is the best height. */
static bool fit(leveller *l)
{
    sample *line = l->line.items;
    l->heap.count = 0;
    for (size_t i = l->line.count; i-- > 0;) {
        line[i].height_m = NAN;
        if (isnan(line[i].ground_m))
            continue;
        uint32_t key = ~tw_key_of_float(line[i].ground_m);
        for (int k = 0; k <= LEVEE_WEIGHT; k++)
            if (!tw_heap_push(l->d->job, &l->heap, key, (uint32_t)i))
                return false;
        for (int k = 0; k < LEVEE_WEIGHT; k++)
            tw_heap_pop(&l->heap, &key);
        line[i].height_m = line[(uint32_t)l->heap.items[0]].ground_m;
    }
    float above_m = NAN;
    for (size_t i = 0; i < l->line.count; i++)
        if (!isnan(line[i].height_m))
            line[i].height_m = above_m = fminf(above_m, line[i].height_m);
    return true;
}

/* The fit is level through a dam and drops at its far side, where the river itself runs on evenly.
 * A drop that is greater than the dam is the valley's own. */
static void forget_dams(sample *line, size_t count)
{
    for (size_t first = 1, past; first < count; first = past + 1) {
        double dam_m = 0;
        for (past = first; past < count && line[past].ground_m - line[past].height_m > DAM_M;
             past++)
            dam_m = tw_max(dam_m, line[past].ground_m - line[past].height_m);
        size_t foot = past + DAM_FACE_POINTS;
        if (foot >= count || !(line[first].height_m - line[foot].height_m < dam_m))
            continue;
        for (size_t i = first; i < foot; i++)
            line[i].height_m = NAN;
        past = foot;
    }
}

/* Straight across a void or a dam, and level beyond the heights; but under any tributary that has
 * some. */
static void bridge(sample *line, size_t count, size_t first, size_t past)
{
    const sample *above = first > 0 ? &line[first - 1] : NULL;
    float below_m = past < count ? line[past].height_m : NAN;
    float ceiling_m = above ? above->height_m : below_m;
    for (size_t i = first; i < past; i++) {
        double straight_m = NAN;
        if (above && past < count)
            straight_m =
                tw_mix(above->height_m, below_m,
                       (line[i].along_m - above->along_m) / (line[past].along_m - above->along_m));
        ceiling_m = fminf(fminf(ceiling_m, line[i].ceiling_m), (float)straight_m);
        line[i].height_m = fmaxf(ceiling_m, below_m);
    }
    for (size_t i = past - 1; i > first; i--)
        line[i - 1].height_m = fmaxf(line[i - 1].height_m, line[i].height_m);
}

static void bridge_voids(sample *line, size_t count)
{
    for (size_t first = 0, past; first < count; first = past + 1) {
        for (past = first; past < count && isnan(line[past].height_m);)
            past++;
        if (past > first)
            bridge(line, count, first, past);
    }
}

static void wear_steps(sample *line, size_t count)
{
    for (size_t i = 0; i < count; i++)
        line[i].worn_m = line[i].height_m;
    for (int pass = 0; pass < WEAR_PASSES; pass++) {
        float before_m = line[0].worn_m;
        for (size_t i = 1; i + 1 < count; i++) {
            float here_m = line[i].worn_m;
            double mean_m = (before_m + 2.0 * here_m + line[i + 1].worn_m) / 4;
            line[i].worn_m = (float)tw_clamp(mean_m, line[i].height_m - WEAR_M, line[i].height_m);
            before_m = here_m;
        }
    }
    for (size_t i = 0; i < count; i++)
        line[i].height_m = line[i].worn_m;
}

/* A stem with no heights under it or its tributaries is left at NaN. */
static bool fit_stem(leveller *l, const tw_stem *stem)
{
    if (!load_stem(l, stem) || !fit(l))
        return false;
    forget_dams(l->line.items, l->line.count);
    bridge_voids(l->line.items, l->line.count);
    wear_steps(l->line.items, l->line.count);
    tw_channels_even_out(l->line.items, l->line.count);
    store_stem(l);
    if (stem->joins != TW_NOWHERE)
        l->ceilings_m[stem->joins] =
            fminf(l->ceilings_m[stem->joins], l->line.items[l->line.count - 1].height_m);
    return true;
}

/* ---- Tying ---------------------------------------------------------------------------------- */

static float sea_level_at(const leveller *l, const sample *s)
{
    return l->d->sea_levels_m ? l->d->sea_levels_m[s->point->reach] : l->d->network->sea_level_m;
}

/* The first river to meet a lake settles its level, which can't be under the water below it. */
static float level_of(const leveller *l, const sample *s, float below_m)
{
    uint32_t water = s->water;
    if (water >= l->d->stills.count)
        return water == TW_IN_SEA ? sea_level_at(l, s) : NAN;
    float *level_m = &l->d->stills.items[water].level_m;
    if (!l->is_settled[water])
        *level_m = fmaxf(isnan(*level_m) ? s->height_m : *level_m, below_m);
    *level_m = isnan(*level_m) ? sea_level_at(l, s) : *level_m;
    l->is_settled[water] = true;
    return *level_m;
}

/* A tributary is level from its host's bank on. An arm that never left the water meets no bank. */
static void tie_end(const leveller *l, const tw_stem *stem)
{
    const tw_network *network = l->d->network;
    sample *last = &l->line.items[l->line.count - 1];
    if (network->reaches.items[last->point->reach].end == TW_END_SEA)
        last->tie_m = sea_level_at(l, last);
    if (stem->joins == TW_NOWHERE)
        return;
    const tw_point *junction = tw_reach_head(network, l->d->members.items[stem->joins].reach);
    const sample *dry = last;
    while (dry > l->line.items && dry->water != TW_ON_LAND)
        dry--;
    double level_m = junction->width_m / 2;
    if (last->water == TW_IN_CHANNEL && dry->water != TW_ON_LAND &&
        l->d->members.items[stem->first].twin != TW_NO_REACH)
        level_m = 0;
    else if (last->water == TW_IN_CHANNEL &&
             last->along_m - dry->along_m < CROSSING_WIDTHS * junction->width_m + CROSSING_M)
        level_m = last->along_m - dry->along_m;
    for (size_t i = l->line.count; i-- > 0;) {
        l->line.items[i].tie_m = junction->height_m;
        if (last->along_m - l->line.items[i].along_m >= level_m)
            break;
    }
}

/* The shore lies between two points, so the dry one has the level too. Water that lies under the
 * river's way on can't be met, and is passed over. */
static void tie_to_still_water(const leveller *l)
{
    sample *line = l->line.items;
    float below_m = line[l->line.count - 1].tie_m;
    for (size_t i = l->line.count; i-- > 0;) {
        float level_m = level_of(l, &line[i], below_m);
        if (isnan(level_m) || level_m < below_m)
            continue;
        line[i - (i > 0)].tie_m = level_m;
        if (i + 1 < l->line.count || isnan(line[i].tie_m))
            line[i].tie_m = level_m;
        if (i + 1 < l->line.count && isnan(line[i + 1].tie_m))
            line[i + 1].tie_m = level_m;
        below_m = level_m;
    }
}

/* A drop that the ground itself has is kept, and may be a fall. */
static void hold_above_ties(sample *line, size_t count)
{
    const sample *tie = NULL;
    double cut_m = 0;
    float below_m = NAN;
    for (size_t i = count; i-- > 0;) {
        sample *s = &line[i];
        if (!isnan(s->tie_m)) {
            tie = s;
            cut_m = s->height_m - s->tie_m;
            s->height_m = s->tie_m;
            below_m = s->tie_m;
        } else if (tie) {
            s->height_m -=
                (float)fmax(cut_m - TW_APPROACH_SLOPE * (tie->easing_m - s->easing_m), 0);
        }
        s->height_m = below_m = fmaxf(s->height_m, below_m);
    }
}

static void hold_below_ties(sample *line, size_t count, float sea_level_m)
{
    float above_m = NAN;
    for (size_t i = 0; i < count; i++) {
        above_m = fminf(line[i].height_m, above_m);
        line[i].height_m = isnan(above_m) ? sea_level_m : above_m;
    }
}

/* A branch begins at the height of the river that it leaves, if it can still run down from there.
 */
static void tie_head(const leveller *l, uint32_t twin)
{
    sample *line = l->line.items;
    if (twin == TW_NO_REACH || !isnan(line->tie_m))
        return;
    line->tie_m = tw_reach_head(l->d->network, twin)->height_m;
    for (size_t i = 1; i < l->line.count; i++)
        line->tie_m = fmaxf(line->tie_m, line[i].tie_m);
}

static bool tie_stem(leveller *l, const tw_stem *stem)
{
    if (!load_stem(l, stem))
        return false;
    sample *line = l->line.items;
    tie_end(l, stem);
    tie_to_still_water(l);
    tie_head(l, l->d->members.items[stem->first].twin);
    tw_channel_leave_split(line, l->line.count);
    hold_above_ties(line, l->line.count);
    hold_below_ties(line, l->line.count, sea_level_at(l, &line[l->line.count - 1]));
    store_stem(l);
    return true;
}

bool tw_draper_back_up(const tw_draper *d)
{
    const tw_network *network = d->network;
    tw_indices sorted;
    if (!tw_network_sort_downstream(d->job, network, &sorted))
        return false;
    for (size_t i = sorted.count; i-- > 0;) {
        uint32_t reach = sorted.items[i];
        tw_links links = tw_network_links_from(network, reach);
        float level_m = -INFINITY;
        for (size_t k = 0; k < links.count; k++)
            level_m = fmaxf(level_m, tw_reach_head(network, links.items[k].to)->height_m);
        tw_point *points = tw_reach_head(network, reach);
        for (uint32_t k = network->reaches.items[reach].count; k-- > 0;)
            points[k].height_m = level_m = fmaxf(points[k].height_m, level_m);
    }
    return true;
}

bool tw_draper_set_heights(tw_draper *d)
{
    leveller l = {d, .ceilings_m = TW_NEW(d->job, float, d->members.count),
                  .is_settled = TW_NEW(d->job, bool, d->stills.count)};
    bool ok = l.ceilings_m && l.is_settled;
    for (size_t i = 0; ok && i < d->members.count; i++)
        l.ceilings_m[i] = NAN;
    for (size_t i = d->stems.count; ok && i-- > 0;)
        ok = fit_stem(&l, &d->stems.items[i]);
    bool has_arms = false;
    for (size_t i = 0; ok && i < d->stems.count; i++) {
        ok = tie_stem(&l, &d->stems.items[i]);
        has_arms |= d->members.items[d->stems.items[i].first].twin != TW_NO_REACH;
    }
    /* An arm may have come before the river that it leaves, and must follow it again. */
    for (size_t i = 0; ok && has_arms && i < d->stems.count; i++)
        ok = tie_stem(&l, &d->stems.items[i]);
    /* An arm may be unable to run down from its split, if it meets higher water further on. */
    return ok && tw_draper_back_up(d);
}
