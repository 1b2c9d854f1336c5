/* Water never leaves its channel through a bank. So each run of the way is followed on to its
 * channel's end, and one that has none must be long to be believed. */
#include "sources/banks/channels/matcher.h"

/* Of the river's usual width: narrower water may be a side canal, and is followed to no end. */
static const double FULL_SHARE = 0.5, LEAST_SHARE = 0.25;

/* How far past a run its channel is followed: in corridors, or for an exact line in widths. */
static const double FOLLOWED_CORRIDORS = 10, FOLLOWED_WIDTHS = 20;

/* Of the ends of a channel, the river takes the one that is farthest on, less these shares of its
 * distance from the guide and of the resistance on the way. */
static const double TIP_OFF_SHARE = 0.5, TIP_RESISTANCE_SHARE = 0.05;

/* A side channel that ends within this many radii of a channel's middle is a bay in its bank. */
static const double BAY_RADII = 1.5;

/* Two arms within this many widths run side by side. */
static const double BESIDE_WIDTHS = 2;

/* A channel that the river would enter or leave through a bank is another's, unless they run
 * together for this many widths, and this many times the distance between them. */
static const double THROUGH_BANK_WIDTHS = 40, THROUGH_BANK_OFFSETS = 4;

/* An exact line that only crosses some water, or passes a bay, has under this many widths of it
 * between the circles at the two ends. */
static const double LEAST_EXACT_WIDTHS = 1.5;

static bool is_full(tw_matcher *m, uint32_t node)
{
    return tw_across_m(m, node) >= FULL_SHARE * tw_usual_m(m, node);
}

/* The geometric mean, along the path's river water. */
static double measure_scale(tw_matcher *m)
{
    double sum = 0;
    double length_m = 0;
    for (size_t i = 1; i < m->path.count; i++) {
        uint32_t from = m->path.items[i - 1];
        uint32_t to = m->path.items[i];
        if (from == TW_NO_NODE || to == TW_NO_NODE || m->axis->nodes.items[to].kind != TW_RIVER)
            continue;
        double ratio = tw_max(tw_across_m(m, to), 1e-3) / tw_abreast_of(m, to)->expected_m;
        sum += tw_apart_m(m, from, to) * log(ratio);
        length_m += tw_apart_m(m, from, to);
    }
    return length_m > 0 ? exp(sum / length_m) : 1;
}

static void drop_last_node(tw_matcher *m, tw_run *run)
{
    m->owner[run->nodes.items[--run->nodes.count]] = TW_NO_STEM;
}

static void drop_run(tw_matcher *m, tw_run *run)
{
    while (run->nodes.count > 0)
        drop_last_node(m, run);
    tw_release(m->job, run->nodes.items);
    run->nodes = (tw_indices){0};
}

/* Cuts a way into runs, and claims them. Where it comes back to a node, the loop is left out. */
static bool claim(tw_matcher *m, const tw_indices *way)
{
    bool ok = TW_PUSH(m->job, &m->runs, (tw_run){0});
    for (size_t i = 0; ok && i < way->count; i++) {
        uint32_t node = way->items[i];
        if (node == TW_NO_NODE) {
            ok = TW_PUSH(m->job, &m->runs, (tw_run){0});
            continue;
        }
        while (m->owner[node] == m->index) {
            tw_run *last = &m->runs.items[m->runs.count - 1];
            if (last->nodes.count > 0)
                drop_last_node(m, last);
            else
                m->runs.count--;
        }
        m->owner[node] = m->index;
        ok = TW_PUSH(m->job, &m->runs.items[m->runs.count - 1].nodes, node);
    }
    return ok;
}

/* The way may have left for the guide by a side canal, where the river itself goes on. */
static void back_out_of_side_channel(tw_matcher *m, tw_run *run)
{
    size_t full = run->nodes.count;
    while (full > 0 && !is_full(m, run->nodes.items[full - 1]))
        full--;
    for (size_t i = full; i-- > 0 && full < run->nodes.count;) {
        uint32_t node = run->nodes.items[i];
        if (tw_apart_m(m, node, run->nodes.items[full - 1]) > tw_usual_m(m, node))
            return;
        for (uint32_t k = 0; k < tw_axis_degree(m->axis, node); k++) {
            uint32_t next = tw_axis_neighbours(m->axis, node)[k];
            if (m->owner[next] != TW_NO_STEM || !is_full(m, next))
                continue;
            while (run->nodes.count > i + 1)
                drop_last_node(m, run);
            return;
        }
    }
}

/* What a search past one end of a run looks for, and what it found. */
typedef struct {
    double direction;   /* 1 downstream, and -1 upstream */
    double budget;      /* of resistance */
    double goal_budget; /* within which the sea or another stem ends the river; -1 if none does */
    bool keeps_to_corridor;

    uint32_t tip, goal; /* TW_NO_NODE for none */
    uint32_t ford;      /* the last place at which the guide itself is in this water; likewise */
    uint32_t joined;    /* the stem beside the goal, unless that is in the sea */
    bool meets_lake;
    bool leads_away;  /* at full width: out of reach, or into other water */
    bool comes_round; /* to the run again */
} outlook;

static bool may_end_in(const tw_matcher *m, uint32_t other)
{
    return other != TW_NO_STEM && other != m->index &&
           (other == m->stem->tail.stem || tw_stem_is_rough(m->stem)) &&
           tw_stem_may_join(m->stems, m->index, other);
}

/* Whether a node that the search has reached is only a bay of a channel that runs on past it. */
static bool is_bay(const tw_matcher *m, uint32_t tip)
{
    const tw_axis_node *nodes = m->axis->nodes.items;
    for (uint32_t node = m->visits[tip].from, last = tip;
         node != TW_NO_NODE && tw_apart_m(m, tip, node) <= BAY_RADII * nodes[node].radius_m;
         last = node, node = m->visits[node].from) {
        uint32_t ways = 0;
        for (uint32_t k = 0; k < tw_axis_degree(m->axis, node); k++) {
            uint32_t next = tw_axis_neighbours(m->axis, node)[k];
            ways += next != last && !tw_tapers(&nodes[node], &nodes[next]);
        }
        if (ways >= 2 && m->waters)
            return true;
    }
    return false;
}

/* One that the river may end in; TW_NO_STEM if there is none. */
static uint32_t stem_beside(const tw_matcher *m, uint32_t node)
{
    for (uint32_t k = 0; k < tw_axis_degree(m->axis, node); k++) {
        uint32_t owner = m->owner[tw_axis_neighbours(m->axis, node)[k]];
        if (may_end_in(m, owner))
            return owner;
    }
    return TW_NO_STEM;
}

/* Offers a node's free neighbours to the search, and counts the ways that the river could go. */
static bool look_round(tw_matcher *m, uint32_t node, double width_m, outlook *o, uint32_t *ways)
{
    uint32_t from = m->visits[node].from;
    for (uint32_t k = 0; k < tw_axis_degree(m->axis, node); k++) {
        uint32_t next = tw_axis_neighbours(m->axis, node)[k];
        if (tw_across_m(m, next) < LEAST_SHARE * width_m)
            continue;
        bool is_free = m->owner[next] == TW_NO_STEM;
        bool is_own = m->owner[next] == m->index;
        o->leads_away |= !is_free && !is_own && is_full(m, next);
        o->comes_round |= is_own && from != TW_NO_NODE && next != from;
        *ways += is_free || is_own;
        if (is_free && !tw_search_offer(m, node, next, tw_resistance(m, node, next, width_m)))
            return false;
    }
    return true;
}

static bool look_past(tw_matcher *m, uint32_t end, outlook *o)
{
    const tw_axis_node *nodes = m->axis->nodes.items;
    double width_m = tw_min(tw_usual_m(m, end), tw_across_m(m, end));
    double best = -INFINITY;
    double ford_m = o->direction * tw_abreast_of(m, end)->down_m + tw_across_m(m, end);
    o->tip = o->ford = o->goal = TW_NO_NODE;
    o->joined = TW_NO_STEM;
    bool ok = tw_search_begin(m, end);
    for (uint32_t node; ok && (node = tw_search_next(m)) != TW_NO_NODE;) {
        double cost = m->visits[node].cost;
        const tw_abreast *seen = tw_abreast_of(m, node);
        bool is_near =
            seen->off_m - nodes[node].radius_m <= seen->corridor_m && !tw_is_outside_banks(m, node);
        o->leads_away |= (!is_near || cost > o->budget || nodes[node].kind == TW_SEA) &&
                         tw_across_m(m, node) >= FULL_SHARE * width_m;
        if (cost > tw_max(o->budget, o->goal_budget) || (!is_near && o->keeps_to_corridor))
            continue;
        bool may_end = cost <= o->goal_budget;
        if (nodes[node].kind == TW_SEA) {
            if (!may_end || !tw_stem_is_rough(m->stem))
                continue;
            o->goal = node;
            return true;
        }
        o->meets_lake |= nodes[node].kind == TW_LAKE && cost <= FOLLOWED_WIDTHS * width_m;
        o->joined = may_end ? stem_beside(m, node) : TW_NO_STEM;
        if (o->joined != TW_NO_STEM) {
            o->goal = node;
            return true;
        }
        uint32_t ways = 0;
        ok = look_round(m, node, width_m, o, &ways);
        if (seen->off_m < nodes[node].radius_m && o->direction * seen->down_m > ford_m &&
            cost <= o->budget) {
            ford_m = o->direction * seen->down_m;
            o->ford = node;
        }
        double score =
            o->direction * seen->down_m - TIP_OFF_SHARE * seen->off_m - TIP_RESISTANCE_SHARE * cost;
        if (ways < 2 && is_near && tw_is_channel(m, node) && cost <= o->budget && score > best &&
            !is_bay(m, node)) {
            best = score;
            o->tip = node;
        }
    }
    return ok;
}

static bool extend_to(tw_matcher *m, tw_run *run, uint32_t node)
{
    size_t first = run->nodes.count;
    if (!tw_search_trace(m, node, &run->nodes))
        return false;
    for (size_t i = first; i < run->nodes.count; i++)
        m->owner[run->nodes.items[i]] = m->index;
    return true;
}

static uint32_t last_of(const tw_run *run)
{
    return run->nodes.items[run->nodes.count - 1];
}

/* Whether the guide has its head, or its tail, about abreast of a node. */
static bool is_at_end(tw_matcher *m, uint32_t node, double direction)
{
    const tw_abreast *seen = tw_abreast_of(m, node);
    double left_m =
        direction < 0 ? seen->down_m : m->down_m.items[m->down_m.count - 1] - seen->down_m;
    return left_m <= 2 * (seen->off_m + tw_across_m(m, node));
}

/* Whether one node is well past another that the search has reached, by water and by the guide. */
static bool is_past(tw_matcher *m, uint32_t node, uint32_t other, double direction)
{
    return m->visits[node].cost > m->visits[other].cost &&
           direction * (tw_abreast_of(m, node)->down_m - tw_abreast_of(m, other)->down_m) >
               tw_across_m(m, node);
}

/* A channel may curl back to its tip. But one that doubles back along the run, or comes round to
 * it, is the other arm beside an island. */
static bool is_other_arm(tw_matcher *m, const tw_run *run, const outlook *o)
{
    double near_m = BESIDE_WIDTHS * tw_usual_m(m, last_of(run));
    if (o->direction * (tw_abreast_of(m, last_of(run))->down_m - tw_abreast_of(m, o->tip)->down_m) <
        near_m / 2)
        return false;
    for (size_t i = 0; i < run->nodes.count && !o->comes_round; i++)
        if (tw_apart_m(m, o->tip, run->nodes.items[i]) < near_m)
            return true;
    return o->comes_round;
}

/* Takes a rough stem's run on to where its channel ends. `o` says what it met there. */
static bool follow(tw_matcher *m, tw_run *run, bool is_outermost, outlook *o, bool *is_suspect)
{
    if (tw_abreast_of(m, last_of(run))->is_exact &&
        !(is_outermost && o->direction > 0 && is_at_end(m, last_of(run), 1)))
        return true;
    back_out_of_side_channel(m, run);
    /* Its last nodes may lie in a bay, from which the only way on is back. */
    size_t count = run->nodes.count;
    uint32_t end = last_of(run);
    while (run->nodes.count > (count + 1) / 2 &&
           tw_apart_m(m, end, last_of(run)) <=
               BAY_RADII * m->axis->nodes.items[run->nodes.items[run->nodes.count - 2]].radius_m)
        drop_last_node(m, run);
    const tw_channel_stem *stem = m->stem;
    bool is_mouth = stem->end == TW_END_SEA || stem->end == TW_END_STRANDED;
    bool seeks_outlet = o->direction > 0 && is_outermost && (is_mouth || stem->end == TW_END_JOIN);
    o->budget = FOLLOWED_CORRIDORS * tw_abreast_of(m, end)->corridor_m;
    o->goal_budget = o->direction > 0 ? FOLLOWED_WIDTHS * tw_across_m(m, end) : -1;
    if (seeks_outlet)
        o->goal_budget = is_mouth ? INFINITY : o->budget;
    o->keeps_to_corridor = !(seeks_outlet && is_mouth);
    if (!look_past(m, last_of(run), o))
        return false;
    if (o->goal != TW_NO_NODE)
        return extend_to(m, run, o->goal);
    if (o->tip != TW_NO_NODE && is_other_arm(m, run, o))
        o->tip = TW_NO_NODE;
    /* Where the data begins or stops in mid-channel, so does the river. */
    bool stops = is_outermost && is_at_end(m, end, o->direction);
    /* A ribbon must not leave the water only to cross it further on. */
    bool has_ford = !stops && o->ford != TW_NO_NODE &&
                    (o->tip == TW_NO_NODE || is_past(m, o->ford, o->tip, o->direction));
    bool has_tip =
        !has_ford && o->tip != TW_NO_NODE && tw_is_channel(m, end) &&
        (!stops || m->visits[o->tip].cost <= FOLLOWED_WIDTHS * tw_across_m(m, end) || seeks_outlet);
    run->goes_on[o->direction > 0] =
        !has_tip && (stops || has_ford || o->leads_away || o->meets_lake);
    *is_suspect = !has_tip && !stops && o->leads_away && !o->meets_lake;
    if (has_ford)
        return extend_to(m, run, o->ford);
    while (!has_tip && run->nodes.count < count)
        m->owner[run->nodes.items[run->nodes.count++]] = m->index;
    return !has_tip || extend_to(m, run, o->tip);
}

double tw_run_length_m(const tw_matcher *m, const tw_run *run)
{
    double length_m = 0;
    for (size_t i = 1; i < run->nodes.count; i++)
        length_m += tw_apart_m(m, run->nodes.items[i - 1], run->nodes.items[i]);
    return length_m;
}

static double through_bank_m(tw_matcher *m, uint32_t node)
{
    const tw_abreast *seen = tw_abreast_of(m, node);
    return THROUGH_BANK_WIDTHS * tw_max(seen->expected_m, tw_across_m(m, node)) +
           THROUGH_BANK_OFFSETS * seen->off_m;
}

static double least_exact_m(tw_matcher *m, const tw_run *run)
{
    const tw_axis_node *nodes = m->axis->nodes.items;
    return nodes[run->nodes.items[0]].radius_m + nodes[last_of(run)].radius_m +
           LEAST_EXACT_WIDTHS * tw_across_m(m, run->nodes.items[run->nodes.count / 2]);
}

/* Sets `least_m` to how long the run must be to be believed. */
static bool settle_rough(tw_matcher *m, tw_run *run, bool is_first, bool is_last, outlook *below,
                         double *least_m)
{
    bool is_suspect[2] = {false, false};
    tw_indices_reverse(&run->nodes);
    if (!follow(m, run, is_first, &(outlook){.direction = -1}, &is_suspect[0]))
        return false;
    tw_indices_reverse(&run->nodes);
    if (!follow(m, run, is_last, below, &is_suspect[1]))
        return false;
    *least_m = tw_max(is_suspect[0] ? through_bank_m(m, run->nodes.items[0]) : 0,
                      is_suspect[1] ? through_bank_m(m, last_of(run)) : 0);
    if (tw_abreast_of(m, last_of(run))->is_exact)
        *least_m = tw_max(*least_m, least_exact_m(m, run));
    /* No other river has this estuary, and the line was led into it. */
    if (is_last && below->goal != TW_NO_NODE && below->joined == TW_NO_STEM && m->ends_in_estuary)
        *least_m = 0;
    return true;
}

/* An exact line says itself where its channel ends. It is only led the last step to its parent. */
static bool settle_exact(tw_matcher *m, tw_run *run, bool is_first, bool is_last, outlook *below,
                         double *least_m)
{
    uint32_t end = last_of(run);
    bool stops = is_last && is_at_end(m, end, 1);
    const tw_stem_point *guide = m->stem->line.items;
    const tw_axis_node *first = &m->axis->nodes.items[run->nodes.items[0]];
    const tw_axis_node *last = &m->axis->nodes.items[end];

    bool is_whole = is_first && is_last &&
                    tw_distance(first->at, guide->at) < 2 * first->radius_m &&
                    tw_distance(last->at, tw_stem_tail(m->stem)->at) < 2 * last->radius_m;
    *least_m = is_whole ? 0 : least_exact_m(m, run);
    if (!stops || m->stem->tail.stem == TW_NO_STEM)
        return true;
    below->goal_budget = FOLLOWED_WIDTHS / 2 * tw_across_m(m, end);
    return look_past(m, end, below) &&
           (below->goal == TW_NO_NODE || extend_to(m, run, below->goal));
}

bool tw_match_runs(tw_matcher *m)
{
    bool is_rough = tw_stem_is_rough(m->stem);
    m->scale = measure_scale(m);
    tw_indices way = {0};
    bool ok = is_rough ? tw_match_widen(m, &way) && claim(m, &way) : claim(m, &m->path);
    tw_release(m->job, way.items);
    size_t kept = 0;
    for (size_t i = 0; ok && i < m->runs.count; i++) {
        tw_run run = m->runs.items[i];
        outlook below = {.direction = 1, .goal = TW_NO_NODE};
        double least_m = INFINITY;
        if (!m->is_complete)
            ok = (is_rough ? settle_rough : settle_exact)(m, &run, kept == 0,
                                                          i + 1 == m->runs.count, &below, &least_m);
        if (!ok || run.nodes.count < 2 || tw_run_length_m(m, &run) < least_m) {
            drop_run(m, &run);
            continue;
        }
        m->runs.items[kept++] = run;
        m->is_complete = below.goal != TW_NO_NODE;
        if (m->is_complete && below.joined != TW_NO_STEM) {
            tw_stem_join(m->stems, m->index, below.joined);
        } else if (m->is_complete) {
            m->stem->tail.stem = TW_NO_STEM;
            m->stem->end = TW_END_SEA;
        }
    }
    m->runs.count = kept;
    return ok;
}
