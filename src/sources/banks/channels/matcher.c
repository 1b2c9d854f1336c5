#include "sources/banks/channels/matcher.h"

/* A rough line misses a wide river by more than a narrow one, as the bends that it skips are
 * larger. And a wide channel is rare, so one that lies far off is still likely to be the river. */
static const double CORRIDOR_STRAYS = 2, CORRIDOR_WIDTHS = 20, COARSE_STRAY_M = 460;

/* An area knows the water only so far beyond itself. */
static const double MOST_CORRIDOR_M = 10000;

/* An exact line may miss its banks by a mask's cell. The next canal may be just over the road. */
static const double EXACT_SLACK_M = 40, MINOR_SLACK_M = 8;

/* A minor line's width is a guess for its class, which may be this much too low. */
static const double MINOR_LEEWAY = 1.5;

/* Another line has no width to tell by, so it must be nearer than a channel. */
static const double LINE_CORRIDOR_WIDTHS = 3;

static const double MOST_CHANNEL_RATIO = 2;

double tw_corridor_m(const tw_matcher *m, double width_m)
{
    const tw_channel_stem *stem = m->stem;
    if (!tw_stem_is_rough(stem))
        return (stem->is_minor ? MINOR_SLACK_M : EXACT_SLACK_M) + stem->stray_m + width_m / 2;
    double widths = (m->waters ? CORRIDOR_WIDTHS : LINE_CORRIDOR_WIDTHS) *
                    tw_min(stem->stray_m / COARSE_STRAY_M, 1);
    return tw_min(CORRIDOR_STRAYS * stem->stray_m + widths * width_m, MOST_CORRIDOR_M);
}

tw_abreast *tw_abreast_of(tw_matcher *m, uint32_t node)
{
    tw_abreast *seen = &m->sightings[node];
    if (seen->stem == m->index + 1)
        return seen;
    tw_place place = 0;
    double off_m = tw_stem_nearest(m->stem, m->axis->nodes.items[node].at, INFINITY, &place);
    size_t i = (size_t)tw_min(place, (double)m->stem->line.count - 2);
    *seen = (tw_abreast){.stem = m->index + 1,
                         .place = place,
                         .down_m =
                             tw_mix(m->down_m.items[i], m->down_m.items[i + 1], place - (double)i),
                         .off_m = (float)off_m,
                         .expected_m = m->stem->line.items[i].width_m};
    return seen;
}

/* A line that may be a river's could be any river's, but for one whose banks it lies outside. */
double tw_across_m(tw_matcher *m, uint32_t node)
{
    double width_m = 2 * m->axis->nodes.items[node].radius_m;
    if (m->waters)
        return width_m;
    const tw_abreast *seen = tw_abreast_of(m, node);
    double across_m = m->stem->line.items[(size_t)seen->place].across_m;
    if (across_m > 0 && seen->off_m > across_m / 2 + EXACT_SLACK_M)
        return 0;
    return width_m < TW_LEAST_RIVER_M ? MINOR_LEEWAY * width_m : seen->expected_m;
}

bool tw_is_channel(tw_matcher *m, uint32_t node)
{
    uint8_t kind = m->axis->nodes.items[node].kind;
    return kind == TW_RIVER ||
           (kind == TW_LAKE &&
            tw_across_m(m, node) <= MOST_CHANNEL_RATIO * tw_abreast_of(m, node)->expected_m);
}

bool tw_search_begin(tw_matcher *m, uint32_t start)
{
    m->search++;
    m->heap.count = 0;
    m->visits[start] = (tw_search_step){m->search, TW_NO_NODE, 0};
    return tw_heap_push(m->job, &m->heap, tw_key_of_float(0), start);
}

bool tw_search_offer(tw_matcher *m, uint32_t from, uint32_t to, double cost)
{
    tw_search_step offer = {m->search, from, (float)(m->visits[from].cost + cost)};
    tw_search_step *held = &m->visits[to];
    if (held->search == m->search && held->cost <= offer.cost)
        return true;
    *held = offer;
    return tw_heap_push(m->job, &m->heap, tw_key_of_float(offer.cost), to);
}

uint32_t tw_search_next(tw_matcher *m)
{
    while (m->heap.count > 0) {
        uint32_t key;
        uint32_t step = tw_heap_pop(&m->heap, &key);
        if (key == tw_key_of_float(m->visits[step].cost))
            return step;
    }
    return TW_NO_NODE;
}

bool tw_search_trace(tw_matcher *m, uint32_t last, tw_indices *steps)
{
    size_t first = steps->count;
    for (; m->visits[last].from != TW_NO_NODE; last = m->visits[last].from)
        if (!TW_PUSH(m->job, steps, last))
            return false;
    if (steps->count > first)
        tw_indices_reverse(&(tw_indices){steps->items + first, steps->count - first, 0});
    return true;
}

static bool match_stem(tw_matcher *m, uint32_t index)
{
    m->index = index;
    m->stem = &m->stems->all.items[index];
    m->down_m.count = m->path.count = m->runs.count = 0;
    m->is_complete = false;
    const tw_stem_points *guide = &m->stem->line;
    if (!TW_RESERVE(m->job, &m->down_m, guide->count))
        return false;
    double down_m = 0;
    for (size_t i = 0; i < guide->count; i++) {
        down_m += tw_distance(guide->items[i - (i > 0)].at, guide->items[i].at);
        m->down_m.items[m->down_m.count++] = down_m;
    }
    return tw_match_path(m) && (m->path.count == 0 || tw_match_runs(m)) &&
           (m->runs.count == 0 || tw_match_redraw(m));
}

uint32_t *tw_owners_new(tw_job *job, const tw_axis *axis)
{
    uint32_t *owner = TW_NEW(job, uint32_t, axis->nodes.count);
    for (size_t i = 0; owner && i < axis->nodes.count; i++)
        owner[i] = TW_NO_STEM;
    return owner;
}

bool tw_stems_match(tw_stems *stems, const tw_waters *waters, const tw_axis *axis, bool only_rough,
                    uint32_t *owner)
{
    size_t longest = 0;
    for (size_t i = 0; i < stems->all.count; i++)
        longest = (size_t)tw_max((double)longest, (double)stems->all.items[i].line.count);
    tw_matcher m = {.job = stems->job,
                    .stems = stems,
                    .waters = waters,
                    .axis = axis,
                    .owner = owner,
                    .sightings = TW_NEW(stems->job, tw_abreast, axis->nodes.count),
                    .visits = TW_NEW(stems->job, tw_search_step, axis->nodes.count + longest)};
    bool ok = m.sightings && m.visits;
    for (size_t i = 0; ok && i < stems->order.count; i++) {
        uint32_t index = stems->order.items[i];
        tw_channel_stem *stem = &stems->all.items[index];
        if ((only_rough && !tw_stem_is_rough(stem)) || (waters && stem->is_matched))
            continue;
        ok = match_stem(&m, index);
        stem->is_matched = waters || (stem->is_matched && m.runs.count == 0);
    }
    tw_release(m.job, m.sightings);
    tw_release(m.job, m.visits);
    return ok;
}
