/* Once the stems have moved, each that begins or ends on another is brought to that one's line. */
#include "sources/banks/centre_line.h"
#include "sources/banks/channels/stems.h"

/* A tributary turns to its river once a metre of its own line brings it less than this nearer. */
static const double LEAST_APPROACH = 0.3;

/* An exact line is drawn on this far to meet a river's bank. */
static const double MOST_EXACT_GAP_M = 100;

/* A side arm takes a tributary if it is this many times as wide. */
static const double LEAST_ARM_RATIO = 1.5;

/* A mouth may end on the shore itself. */
static const double ON_BANK_M = 5;

/* From an end in a wide river, how many links of the axis may lead to the stem that runs in it. */
enum {
    MOST_LINKS_TO_STEM = 16
};

static void reverse(tw_job *job, tw_channel_stem *stem)
{
    tw_stem_points *line = &stem->line;
    tw_release(job, stem->index.items);
    stem->index = (tw_box_tree){0};
    for (size_t i = 0; i < line->count / 2; i++) {
        tw_stem_point first = line->items[i];
        line->items[i] = line->items[line->count - 1 - i];
        line->items[line->count - 1 - i] = first;
    }
}

/* How many vertices of a rough tributary to keep. Its ribbon ends where it first touches the river,
 * or else where it stops coming nearer. */
static size_t count_to_river(const tw_stem_points *line, const tw_channel_stem *other)
{
    size_t count = line->count;
    double least = INFINITY;
    double back_m = 0;
    for (size_t i = line->count; i-- > 0 && line->items[i].across_m == 0;) {
        tw_stem_point nearest;
        double gap_m = tw_stem_gap(other, line->items[i].at, &nearest);
        back_m += i + 1 < line->count ? tw_distance(line->items[i].at, line->items[i + 1].at) : 0;
        bool touches = gap_m <= 0 && nearest.point == TW_NO_POINT;
        double cost = touches ? -INFINITY : gap_m + LEAST_APPROACH * back_m;
        if (cost <= least) {
            least = cost;
            count = i + 1;
        }
    }
    return count;
}

/* And of any other line: of its last ribbon within the river, only the first vertex. */
static size_t count_to_bank(const tw_stem_points *line, const tw_channel_stem *other)
{
    size_t count = line->count;
    for (tw_stem_point nearest; count > 1 && line->items[count - 1].across_m == 0; count--)
        if (tw_stem_gap(other, line->items[count - 2].at, &nearest) > 0 &&
            tw_stem_gap(other, line->items[count - 1].at, &nearest) > -nearest.width_m / 4)
            break;
    return count;
}

/* A tributary's channel opens into the river's, but it must not take the river's width. */
static void keep_own_width(tw_stem_points *line, const tw_channel_stem *other)
{
    size_t outside = line->count - 1;
    for (tw_stem_point nearest; outside > 0; outside--)
        if (tw_stem_gap(other, line->items[outside].at, &nearest) >
            line->items[outside].across_m / 2)
            break;
    const tw_stem_point *mouth = &line->items[outside];
    for (tw_stem_point *v = line->items + outside + 1; v < line->items + line->count; v++) {
        if (v->across_m == 0)
            continue;
        v->width_m = fminf(v->width_m, mouth->width_m);
        v->across_m = fminf(v->across_m, fmaxf(mouth->across_m, mouth->width_m));
    }
}

/* Brings the last vertex of a stem's line on to another's. */
static bool lead_to(tw_stems *stems, tw_channel_stem *stem, const tw_channel_stem *other,
                    bool may_cut_short)
{
    tw_stem_points *line = &stem->line;
    tw_stem_point end = *tw_stem_tail(stem);
    tw_stem_point target;
    tw_stem_gap(other, end.at, &target);
    if (tw_equal(target.at, end.at) && target.point != TW_NO_POINT && end.point != TW_NO_POINT)
        return true;
    tw_stem_changed(stems->job, stem);
    line->count = may_cut_short ? count_to_river(line, other) : count_to_bank(line, other);
    keep_own_width(line, other);
    tw_stem_point *last = tw_stem_tail(stem);
    double gap_m = tw_stem_gap(other, last->at, &target);
    if (tw_equal(last->at, target.at) && line->count > 1)
        return true;
    const tw_waters *waters = stems->input->waters;
    if (last->across_m > 0 && gap_m < last->across_m / 2)
        last->width_m = (float)tw_max(
            tw_inscribed_width_m(waters, last->at, target.at, last->width_m), last->width_m / 2);
    end = (tw_stem_point){target.at,
                          end.along_m,
                          last->width_m,
                          gap_m < last->across_m / 2 ? last->across_m : 0,
                          .blend = target.blend,
                          .point = TW_NO_POINT};
    tw_vec across = tw_unit(tw_sub(end.at, last->at));
    tw_vec heading = line->count > 1 ? tw_unit(tw_sub(last->at, last[-1].at)) : across;
    return (gap_m <= last->width_m ||
            tw_stem_add_curve(stems->job, line, *last, heading, end, across)) &&
           TW_PUSH(stems->job, line, end);
}

/* The stem that runs in the river or the lake at p, found by going toward ever wider water. */
static uint32_t stem_at(const tw_axis *axis, const uint32_t *owner, tw_vec p)
{
    uint32_t node = tw_axis_nearest(axis, p, MOST_EXACT_GAP_M);
    for (int links = 0; node != TW_NO_NODE && links < MOST_LINKS_TO_STEM; links++) {
        if (axis->nodes.items[node].kind == TW_SEA || owner[node] != TW_NO_STEM)
            return owner[node];
        uint32_t widest = node;
        for (uint32_t k = 0; k < tw_axis_degree(axis, node); k++) {
            uint32_t next = tw_axis_neighbours(axis, node)[k];
            if (axis->nodes.items[next].radius_m > axis->nodes.items[widest].radius_m)
                widest = next;
        }
        node = widest == node ? TW_NO_NODE : widest;
    }
    return TW_NO_STEM;
}

/* A river whose mouth proves to lie in another river is its tributary. */
static void join_if_in_river(tw_stems *stems, const uint32_t *owner, uint32_t index)
{
    tw_channel_stem *stem = &stems->all.items[index];
    const tw_waters *waters = stems->input->waters;
    uint32_t edge;
    if (stem->tail.stem != TW_NO_STEM || stem->end == TW_END_EDGE || !stem->is_near_water ||
        tw_waters_distance(waters, tw_stem_tail(stem)->at, &edge) > ON_BANK_M ||
        waters->kinds[edge] == TW_SEA ||
        (waters->kinds[edge] == TW_LAKE && stem->end != TW_END_SEA))
        return;
    const tw_stem_point *end = tw_stem_tail(stem);
    uint32_t other = stem_at(&waters->axis, owner, end->at);
    if (other == index && end->end_claim > end->first_claim) {
        uint32_t node = stems->claims.items[end->end_claim - 1];
        for (uint32_t k = 0; other == index && k < tw_axis_degree(&waters->axis, node); k++)
            if (owner[tw_axis_neighbours(&waters->axis, node)[k]] != TW_NO_STEM)
                other = owner[tw_axis_neighbours(&waters->axis, node)[k]];
    }
    if (other != TW_NO_STEM && stems->all.items[other].size_m3s >= stem->size_m3s &&
        tw_stem_may_join(stems, index, other))
        tw_stem_join(stems, index, other);
    else if (stem->end == TW_END_SEA && !tw_stem_is_rough(stem))
        stem->end = TW_END_SINK;
}

/* An exact line that met a rough one where that was wrong doesn't follow it overland. */
static bool is_left_behind(const tw_channel_stem *stem, const tw_channel_stem *other)
{
    tw_stem_point nearest;
    return !tw_stem_is_rough(stem) && tw_stem_is_rough(other) &&
           tw_stem_gap(other, tw_stem_tail(stem)->at, &nearest) > MOST_EXACT_GAP_M &&
           nearest.point == TW_NO_POINT;
}

/* The node of a side arm that a vertex lies in: one of the river `body`, that no stem runs in. */
static uint32_t side_arm_at(const tw_axis *axis, const uint32_t *owner, uint32_t body,
                            const tw_stem_point *vertex)
{
    uint32_t node = tw_axis_nearest(axis, vertex->at, vertex->width_m / 2);
    if (node == TW_NO_NODE || owner[node] != TW_NO_STEM)
        return TW_NO_NODE;
    const tw_axis_node *arm = &axis->nodes.items[node];
    return arm->kind == TW_RIVER && arm->body == body &&
                   2 * arm->radius_m >= LEAST_ARM_RATIO * vertex->width_m
               ? node
               : TW_NO_NODE;
}

/* Whether a survey says where a vertex is. */
static bool is_placed(const tw_stem_point *vertex)
{
    return vertex->across_m > 0 || vertex->is_exact;
}

/* The first vertex, past the head, below which most of a line is still only rough. */
static size_t first_of_guess(const tw_stem_points *line)
{
    size_t first = line->count;
    double balance_m = 0;
    for (size_t i = line->count - 1; i > 0; i--) {
        const tw_stem_point *v = &line->items[i];
        balance_m += (is_placed(v) ? -1 : 1) * tw_distance(v[-1].at, v->at);
        first = balance_m > 0 ? i : first;
    }
    return first;
}

/* Those that joined a stem below where it now ends join its river. */
static void hand_over_tributaries(tw_stems *stems, const tw_channel_stem *stem)
{
    const tw_channel_stem *all = stems->all.items;
    for (uint32_t i = 0; i < stems->all.count; i++) {
        const tw_meeting *junction = &all[i].tail;
        if (junction->stem == stem - all && junction->reach != TW_NO_REACH &&
            stems->head_along_m[junction->reach] > tw_stem_tail(stem)->along_m &&
            tw_stem_may_join(stems, i, stem->tail.stem))
            tw_stem_join(stems, i, stem->tail.stem);
    }
}

/* A rough ribbon that reaches a side arm of its river ends there, and doesn't go on over the
 * island. It claims no node, so that the arm still carries the river's water. */
static bool end_in_side_arm(tw_stems *stems, const uint32_t *owner, tw_channel_stem *stem)
{
    if (!tw_stem_is_rough(stem) || stem->tail.stem == TW_NO_STEM || !stem->is_near_water)
        return true;
    const tw_axis *axis = &stems->input->waters->axis;
    tw_channel_stem *river = &stems->all.items[stem->tail.stem];
    tw_stem_point nearest;
    if (!tw_stem_index(stems->job, river))
        return false;
    tw_stem_gap(river, tw_stem_tail(stem)->at, &nearest);
    uint32_t junction = nearest.across_m > 0 ? tw_axis_nearest(axis, nearest.at, 0) : TW_NO_NODE;
    if (junction == TW_NO_NODE)
        return true;
    tw_stem_point *line = stem->line.items;
    for (size_t i = first_of_guess(&stem->line); i < stem->line.count; i++) {
        if (is_placed(&line[i]))
            continue;
        uint32_t node = side_arm_at(axis, owner, axis->nodes.items[junction].body, &line[i]);
        if (node == TW_NO_NODE)
            continue;
        const tw_axis_node *arm = &axis->nodes.items[node];
        if (tw_stem_gap(river, arm->at, &nearest) < arm->radius_m)
            break; /* a bay in the river's own bank */
        line[i].at = tw_network_round(arm->at);
        line[i].point = TW_NO_POINT;
        stem->line.count = i + 1;
        hand_over_tributaries(stems, stem);
        stem->tail.stem = TW_NO_STEM;
        stem->end = TW_END_SINK;
        tw_stem_changed(stems->job, stem);
        break;
    }
    return true;
}

/* Settles the end that the line now has last. */
static bool meet(tw_stems *stems, tw_channel_stem *stem, tw_meeting *meeting, bool may_cut_short)
{
    if (meeting->stem == TW_NO_STEM)
        return true;
    tw_channel_stem *other = &stems->all.items[meeting->stem];
    if (!stem->is_changed && !other->is_changed && meeting->reach != TW_NO_REACH)
        return true;
    if (!tw_stem_index(stems->job, other))
        return false;
    if (meeting->reach == TW_NO_REACH || !is_left_behind(stem, other))
        return lead_to(stems, stem, other, may_cut_short);
    meeting->stem = TW_NO_STEM;
    return true;
}

bool tw_stems_meet(tw_stems *stems, const uint32_t *owner)
{
    for (size_t i = 0; i < stems->order.count; i++)
        join_if_in_river(stems, owner, stems->order.items[i]);
    bool ok = tw_stems_sort(stems);
    for (size_t i = 0; ok && i < stems->order.count; i++) {
        tw_channel_stem *stem = &stems->all.items[stems->order.items[i]];
        ok = end_in_side_arm(stems, owner, stem) &&
             meet(stems, stem, &stem->tail, tw_stem_is_rough(stem) && !stem->is_braided);
        if (stem->end == TW_END_JOIN && stem->tail.stem == TW_NO_STEM)
            stem->end = TW_END_SINK;
        if (ok && stem->head.stem != TW_NO_STEM) {
            reverse(stems->job, stem);
            ok = meet(stems, stem, &stem->head, false);
            reverse(stems->job, stem);
        }
    }
    return ok;
}
