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

double tw_corridor_m(const tw_matcher *m, const tw_stem_point *vertex)
{
    const tw_channel_stem *stem = m->stem;
    if (vertex->is_exact)
        return (stem->is_minor ? MINOR_SLACK_M : EXACT_SLACK_M) +
               (tw_stem_is_rough(stem) ? 0 : stem->stray_m) + vertex->width_m / 2;
    double widths = (m->waters ? CORRIDOR_WIDTHS : LINE_CORRIDOR_WIDTHS) *
                    tw_min(stem->stray_m / COARSE_STRAY_M, 1);
    return tw_min(CORRIDOR_STRAYS * stem->stray_m + widths * vertex->width_m, MOST_CORRIDOR_M);
}

tw_abreast *tw_abreast_of(tw_matcher *m, uint32_t node)
{
    tw_abreast *seen = &m->sightings[node];
    if (seen->turn == m->turn)
        return seen;
    tw_place place = 0;
    double off_m = tw_stem_nearest(m->stem, m->axis->nodes.items[node].at, INFINITY, &place);
    size_t i = (size_t)tw_min(place, (double)m->stem->line.count - 2);
    const tw_stem_point *nearest = &m->stem->line.items[(size_t)round(place)];
    *seen = (tw_abreast){.turn = m->turn,
                         .place = place,
                         .down_m =
                             tw_mix(m->down_m.items[i], m->down_m.items[i + 1], place - (double)i),
                         .off_m = (float)off_m,
                         .expected_m = nearest->width_m,
                         .corridor_m = (float)tw_corridor_m(m, nearest),
                         .is_exact = nearest->is_exact};
    return seen;
}

/* A river's line has no width to tell by, so it could be any river's. */
double tw_across_m(tw_matcher *m, uint32_t node)
{
    double width_m = 2 * m->axis->nodes.items[node].radius_m;
    if (m->waters)
        return width_m;
    return width_m < TW_LEAST_RIVER_M ? MINOR_LEEWAY * width_m : tw_abreast_of(m, node)->expected_m;
}

bool tw_is_outside_banks(tw_matcher *m, uint32_t node)
{
    if (m->waters)
        return false;
    const tw_abreast *seen = tw_abreast_of(m, node);
    const tw_stem_point *vertex = &m->stem->line.items[(size_t)seen->place];
    if (vertex->end_claim == vertex->first_claim)
        return vertex->across_m > 0 && seen->off_m > vertex->across_m / 2 + EXACT_SLACK_M;
    /* In a lake, the guide is narrower than its water. */
    const tw_axis_node *nodes = m->stems->input->waters->axis.nodes.items;
    return seen->off_m > tw_max(nodes[m->stems->claims.items[vertex->first_claim]].radius_m,
                                vertex->across_m / 2) +
                             EXACT_SLACK_M;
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

bool tw_matcher_begin(tw_stems *stems, const tw_waters *waters, const tw_axis *axis,
                      uint32_t *owner, tw_matcher *m)
{
    size_t longest = 0;
    for (size_t i = 0; i < stems->all.count; i++)
        longest = (size_t)tw_max((double)longest, (double)stems->all.items[i].line.count);
    *m = (tw_matcher){.job = stems->job,
                      .stems = stems,
                      .waters = waters,
                      .axis = axis,
                      .sightings = TW_NEW(stems->job, tw_abreast, axis->nodes.count),
                      .visits = TW_NEW(stems->job, tw_search_step, axis->nodes.count + longest)};
    m->owner = owner;
    return m->sightings && m->visits;
}

void tw_matcher_end(tw_matcher *m)
{
    tw_release(m->job, m->sightings);
    tw_release(m->job, m->visits);
}

bool tw_matcher_take(tw_matcher *m, uint32_t index)
{
    m->turn++;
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
    return true;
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
    tw_matcher m;
    bool ok = tw_matcher_begin(stems, waters, axis, owner, &m);
    for (size_t i = 0; ok && i < stems->order.count; i++) {
        uint32_t index = stems->order.items[i];
        tw_channel_stem *stem = &stems->all.items[index];
        if ((only_rough && !tw_stem_is_rough(stem)) || (waters && stem->is_matched))
            continue;
        ok = tw_matcher_take(&m, index) && tw_match_path(&m) &&
             (m.path.count == 0 || tw_match_runs(&m)) && (m.runs.count == 0 || tw_match_redraw(&m));
        stem->is_matched = waters || (stem->is_matched && m.runs.count == 0);
    }
    tw_matcher_end(&m);
    return ok;
}
