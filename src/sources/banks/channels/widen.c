/* The cheapest way keeps near the guide, but water keeps to the wide channel. So the way is led
 * round the loops and the bars that it cut across. */
#include "sources/banks/channels/matcher.h"

/* Of the river's usual width: narrower water may be a short cut, or an island's lesser arm. */
static const double AMPLE_SHARE = 0.75;

/* In metres of wide water, what the longest detour may cost. A gap in the survey costs as a channel
 * a quarter as wide, but a long one is more likely real than a way round. */
static const double MOST_DETOUR_WIDTHS = 400, SHORT_GAP_RESISTANCE = 256, LONG_GAP_RESISTANCE = 4;

/* Land of up to this many widths may be a braid's bar. The river goes round one by narrow channels,
 * if they cost no more than this for each metre of it, and so many times the narrows that led
 * there. */
static const double MOST_BAR_WIDTHS = 5, BAR_RESISTANCE = 20, BAR_DETOURS = 4;

/* By Manning's law, the loss of head grows as about the fourth power of the narrowing. */
double tw_resistance(tw_matcher *m, uint32_t from, uint32_t to, double width_m)
{
    double ratio = width_m / tw_max(tw_across_m(m, to), 1e-3);
    return tw_apart_m(m, from, to) * (1 + ratio * ratio * ratio * ratio);
}

/* In a braid no one channel carries the river, so a narrow one is only that much less likely. */
static double braid_resistance(tw_matcher *m, uint32_t from, uint32_t to, double width_m)
{
    return tw_apart_m(m, from, to) * tw_max(width_m / tw_max(tw_across_m(m, to), 1e-3), 1);
}

/* A search for a way round a stretch of the path. */
typedef struct {
    double (*cost_of)(tw_matcher *m, uint32_t from, uint32_t to, double width_m);
    double budget;
    bool is_found;
} detour;

static bool find_detour(tw_matcher *m, uint32_t from, uint32_t to, detour *d)
{
    double width_m = tw_usual_m(m, from);
    bool ok = tw_search_begin(m, from);
    for (uint32_t node; ok && (node = tw_search_next(m)) != TW_NO_NODE;) {
        if (m->visits[node].cost > d->budget)
            break;
        d->is_found = node == to;
        if (d->is_found)
            break;
        for (uint32_t k = 0; ok && k < tw_axis_degree(m->axis, node); k++) {
            uint32_t next = tw_axis_neighbours(m->axis, node)[k];
            if (m->owner[next] == TW_NO_STEM && m->axis->nodes.items[next].kind != TW_SEA)
                ok = tw_search_offer(m, node, next, d->cost_of(m, node, next, width_m));
        }
    }
    return ok;
}

/* Appends the path after its step `from` and up to `to`, or an easier way between those two. */
static bool add_easiest(tw_matcher *m, size_t from, size_t to, tw_indices *way)
{
    const uint32_t *path = m->path.items;
    double width_m = tw_usual_m(m, path[from]);
    detour wide = {tw_resistance, 0, false};
    detour braid = {braid_resistance, 0, false};
    double gaps_m = 0;
    double longest_gap_m = 0;
    for (size_t i = from + 1; i <= to; i++) {
        if (path[i] == TW_NO_NODE) {
            gaps_m += tw_apart_m(m, path[i - 1], path[i + 1]);
            longest_gap_m = tw_max(longest_gap_m, tw_apart_m(m, path[i - 1], path[i + 1]));
        } else if (path[i - 1] != TW_NO_NODE) {
            wide.budget += tw_resistance(m, path[i - 1], path[i], width_m);
            braid.budget += braid_resistance(m, path[i - 1], path[i], width_m);
        }
    }
    /* An exact line has chosen its arm, and is only kept from leaving the water. */
    bool is_exact = tw_abreast_of(m, path[from])->is_exact && tw_abreast_of(m, path[to])->is_exact;
    wide.budget =
        tw_min(wide.budget + (is_exact ? LONG_GAP_RESISTANCE : SHORT_GAP_RESISTANCE) * gaps_m,
               MOST_DETOUR_WIDTHS * width_m + LONG_GAP_RESISTANCE * gaps_m);
    braid.budget = BAR_DETOURS * braid.budget + BAR_RESISTANCE * gaps_m;
    bool may_be_bar = m->waters && gaps_m > 0 && longest_gap_m <= MOST_BAR_WIDTHS * width_m;
    if (((gaps_m > 0 || !is_exact) && !find_detour(m, path[from], path[to], &wide)) ||
        (!wide.is_found && may_be_bar && !find_detour(m, path[from], path[to], &braid)))
        return false;
    if (wide.is_found || braid.is_found)
        return tw_search_trace(m, path[to], way);
    for (size_t i = from + 1; i <= to; i++)
        if (!TW_PUSH(m->job, way, path[i]))
            return false;
    return true;
}

bool tw_match_widen(tw_matcher *m, tw_indices *way)
{
    size_t added = 0; /* the last step of the path that the way has */
    bool ok = TW_PUSH(m->job, way, m->path.items[0]);
    for (size_t i = 1; ok && i < m->path.count; i++) {
        uint32_t node = m->path.items[i];
        bool is_last = i + 1 == m->path.count;
        if (node == TW_NO_NODE ||
            !(is_last || tw_across_m(m, node) >= AMPLE_SHARE * tw_usual_m(m, node)))
            continue;
        ok = i == added + 1 ? TW_PUSH(m->job, way, node) : add_easiest(m, added, i, way);
        added = i;
    }
    return ok;
}
