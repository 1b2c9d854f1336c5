/* Each area's reaches, cut at its cell's border, and made whole with their other halves. */
#include "runtime/base/sort.h"
#include "sources/cut/cutter.h"

/* Neighbours' lines meet within millimetres as a rule. One that misses by more than this, and by
 * more than half its width, is left to end at the border. */
static const double MEETING_M = 1;

/* A reach whose head or tail is on a border. */
typedef struct {
    uint32_t reach;
    const tw_cut_part *part;
} stump;

typedef struct {
    tw_cutter *c;
    TW_LIST(stump) heads, tails;
} joiner;

/* Narrows a range of a segment to where one of its coordinates is within limits. */
static void clip(double from, double to, double least, double most, double range[2])
{
    if (from == to) {
        range[1] = from >= least && from < most ? range[1] : 0;
        return;
    }
    double a = (least - from) / (to - from);
    double b = (most - from) / (to - from);
    range[0] = tw_max(range[0], tw_min(a, b));
    range[1] = tw_min(range[1], tw_max(a, b));
}

static float between(float a, float b, double t)
{
    return t == 1 ? b : (float)tw_mix(a, b, t);
}

/* Adds to the last reach the point that lies `t` of the way down a part's segment. */
static bool add_point(const tw_cutter *c, const tw_cut_part *part, const tw_point *a, double t)
{
    tw_network *network = c->network;
    tw_vec at = t == 1 ? a[1].at : tw_lerp(a[0].at, a[1].at, t);
    tw_point p = {.at = tw_network_round(tw_frame_project(&c->frame, tw_cut_degrees(c, part, at))),
                  .height_m = between(a[0].height_m, a[1].height_m, t),
                  .width_m = between(a[0].width_m, a[1].width_m, t),
                  .depth_m = between(a[0].depth_m, a[1].depth_m, t),
                  .discharge_m3s = between(a[0].discharge_m3s, a[1].discharge_m3s, t),
                  .flow_x_mps = between(a[0].flow_x_mps, a[1].flow_x_mps, t),
                  .flow_y_mps = between(a[0].flow_y_mps, a[1].flow_y_mps, t),
                  .blend = between(a[0].blend, a[1].blend, t),
                  .reach = (uint32_t)network->reaches.count - 1};
    tw_cut_turn_flow(c, part, at, &p.flow_x_mps, &p.flow_y_mps);
    network->reaches.items[p.reach].count++;
    return TW_PUSH(c->job, &network->points, p);
}

/* Adds the pieces of one reach that lie in the part's box. Sets those that have its own head and
 * its own tail, if any do. */
static bool add_pieces(joiner *j, const tw_cut_part *part, const tw_reach *whole, uint32_t *head,
                       uint32_t *tail)
{
    tw_cutter *c = j->c;
    tw_network *network = c->network;
    const tw_point *points = part->area->network.points.items;
    *head = *tail = TW_NO_REACH;
    bool is_open = false;
    tw_vec to = tw_cut_degrees(c, part, points[whole->first].at);
    for (uint32_t i = whole->first, last = i + whole->count - 2; i <= last; i++) {
        tw_vec from = to;
        to = tw_cut_degrees(c, part, points[i + 1].at);
        double range[] = {0, 1};
        clip(from.x, to.x, part->box.min.x, part->box.max.x, range);
        clip(from.y, to.y, part->box.min.y, part->box.max.y, range);
        if (!(range[0] < range[1])) {
            is_open = false;
            continue;
        }
        if (!is_open) {
            stump begun = {(uint32_t)network->reaches.count, part};
            tw_reach piece = *whole;
            piece.first = (uint32_t)network->points.count;
            piece.count = 0;
            piece.end = TW_END_EDGE;
            *head = i == whole->first && range[0] == 0 ? begun.reach : *head;
            if (!TW_PUSH(c->job, &network->reaches, piece) ||
                !add_point(c, part, &points[i], range[0]) ||
                (*head != begun.reach && !TW_PUSH(c->job, &j->heads, begun)))
                return false;
        }
        stump piece = {(uint32_t)network->reaches.count - 1, part};
        part->segment_of[i] = (uint32_t)network->points.count - 1;
        is_open = range[1] == 1;
        *tail = i == last && is_open ? piece.reach : *tail;
        if (!add_point(c, part, &points[i], range[1]) ||
            (!is_open && !TW_PUSH(c->job, &j->tails, piece)))
            return false;
    }
    if (*tail != TW_NO_REACH && whole->end != TW_END_JOIN)
        network->reaches.items[*tail].end = whole->end;
    return true;
}

static bool add_link(const tw_cutter *c, uint32_t from, uint32_t to)
{
    c->network->reaches.items[from].end = TW_END_JOIN;
    tw_reach_tail(c->network, from)->at = tw_reach_head(c->network, to)->at;
    return TW_PUSH(c->job, &c->network->links, (tw_link){from, to});
}

static bool add_part(joiner *j, tw_cut_part *part)
{
    tw_job *job = j->c->job;
    const tw_network *whole = &part->area->network;
    uint32_t *heads = TW_NEW(job, uint32_t, whole->reaches.count);
    uint32_t *tails = TW_NEW(job, uint32_t, whole->reaches.count);
    part->segment_of = TW_NEW(job, uint32_t, whole->points.count);
    bool ok = heads && tails && part->segment_of;
    for (size_t i = 0; ok && i < whole->points.count; i++)
        part->segment_of[i] = TW_NO_SEGMENT;
    for (size_t i = 0; ok && i < whole->reaches.count; i++)
        ok = add_pieces(j, part, &whole->reaches.items[i], &heads[i], &tails[i]);
    for (size_t i = 0; ok && i < whole->links.count; i++) {
        tw_link link = whole->links.items[i];
        if (tails[link.from] != TW_NO_REACH && heads[link.to] != TW_NO_REACH)
            ok = add_link(j->c, tails[link.from], heads[link.to]);
    }
    return ok;
}

static bool join_across_border(const joiner *j, stump tail)
{
    const tw_network *network = j->c->network;
    const tw_point *end = tw_reach_tail(network, tail.reach);
    double least_m = tw_max(MEETING_M, end->width_m / 2);
    uint32_t nearest = TW_NO_REACH;
    for (size_t i = 0; i < j->heads.count; i++) {
        stump head = j->heads.items[i];
        const tw_point *start = tw_reach_head(network, head.reach);
        /* One that flows back over the border is this river's own, where it dips across. */
        bool goes_on = tw_dot(tw_sub(end->at, end[-1].at), tw_sub(start[1].at, start->at)) > 0;
        double gap_m = tw_distance(end->at, start->at);
        if (head.part == tail.part || !goes_on || gap_m >= least_m)
            continue;
        /* A piece that is shorter than the way back to it might lead round in a ring. */
        if (gap_m < MEETING_M ||
            gap_m < tw_points_length_m(start, network->reaches.items[head.reach].count)) {
            least_m = gap_m;
            nearest = head.reach;
        }
    }
    return nearest == TW_NO_REACH || add_link(j->c, tail.reach, nearest);
}

/* Neighbours may differ on a level by centimetres. The upper one gives way, lest a mouth sink. */
static bool level_borders(const tw_cutter *c)
{
    const tw_network *network = c->network;
    tw_indices sorted;
    if (!tw_network_sort_downstream(c->job, network, &sorted))
        return false;
    for (size_t i = sorted.count; i-- > 0;) {
        tw_links links = tw_network_links_from(network, sorted.items[i]);
        float least_m = -INFINITY;
        for (size_t k = 0; k < links.count; k++)
            least_m = fmaxf(least_m, tw_reach_head(network, links.items[k].to)->height_m);
        for (tw_point *p = tw_reach_head(network, sorted.items[i]);
             p <= tw_reach_tail(network, sorted.items[i]); p++)
            p->height_m = fmaxf(p->height_m, least_m);
    }
    return true;
}

static int compare_links(const void *first, const void *second)
{
    const tw_link *a = first;
    const tw_link *b = second;
    return a->from != b->from ? TW_COMPARE(a->from, b->from) : TW_COMPARE(a->to, b->to);
}

/* By piece: the one that carries the same reach on beyond a border, or TW_NO_REACH. The links from
 * `first_crossing` on are those across borders. */
static uint32_t *find_sequels(const tw_cutter *c, size_t first_crossing)
{
    const tw_network *network = c->network;
    uint32_t *sequels = TW_NEW(c->job, uint32_t, network->reaches.count);
    uint32_t *inflow_counts = TW_NEW(c->job, uint32_t, network->reaches.count);
    if (!sequels || !inflow_counts)
        return NULL;
    for (size_t i = 0; i < network->reaches.count; i++)
        sequels[i] = TW_NO_REACH;
    for (size_t i = 0; i < network->links.count; i++)
        inflow_counts[network->links.items[i].to]++;
    for (size_t i = first_crossing; i < network->links.count; i++) {
        tw_link link = network->links.items[i];
        if (inflow_counts[link.to] == 1 &&
            network->reaches.items[link.from].id == network->reaches.items[link.to].id)
            sequels[link.from] = link.to;
    }
    return sequels;
}

/* Adds one reach of a piece and its sequels, and notes where each of their points went. */
static bool add_whole(const tw_cutter *c, const tw_network *pieces, const uint32_t *sequels,
                      uint32_t first, uint32_t *moved_to)
{
    tw_network *network = c->network;
    tw_reach whole = pieces->reaches.items[first];
    whole.first = (uint32_t)network->points.count;
    for (uint32_t r = first; r != TW_NO_REACH; r = sequels[r]) {
        const tw_reach *piece = &pieces->reaches.items[r];
        network->points.count -= r != first; /* its head stands for the tail before it */
        for (uint32_t i = piece->first; i < piece->first + piece->count; i++) {
            tw_point point = pieces->points.items[i];
            point.reach = (uint32_t)network->reaches.count;
            moved_to[i] = (uint32_t)network->points.count;
            if (!TW_PUSH(c->job, &network->points, point))
                return false;
        }
        whole.end = piece->end;
    }
    whole.count = (uint32_t)network->points.count - whole.first;
    return TW_PUSH(c->job, &network->reaches, whole);
}

/* Replaces the network's pieces with whole reaches. */
static bool mend(const tw_cutter *c, const uint32_t *sequels)
{
    tw_network *network = c->network;
    const tw_network pieces = *network;
    *network = (tw_network){0};
    uint32_t *moved_to = TW_NEW(c->job, uint32_t, pieces.points.count);
    bool *is_sequel = TW_NEW(c->job, bool, pieces.reaches.count);
    bool ok = moved_to && is_sequel;
    for (size_t i = 0; ok && i < pieces.reaches.count; i++)
        if (sequels[i] != TW_NO_REACH)
            is_sequel[sequels[i]] = true;
    for (uint32_t i = 0; ok && i < pieces.reaches.count; i++)
        ok = is_sequel[i] || add_whole(c, &pieces, sequels, i, moved_to);
    for (size_t i = 0; ok && i < pieces.links.count; i++) {
        tw_link link = pieces.links.items[i];
        uint32_t from =
            network->points.items[moved_to[pieces.reaches.items[link.from].first]].reach;
        uint32_t to = network->points.items[moved_to[pieces.reaches.items[link.to].first]].reach;
        ok = sequels[link.from] == link.to || TW_PUSH(c->job, &network->links, (tw_link){from, to});
    }
    TW_SORT(&network->links, compare_links);
    for (const tw_cut_part *part = c->parts; ok && part < c->parts + c->part_count; part++)
        for (size_t i = 0; i < part->area->network.points.count; i++)
            if (part->segment_of[i] != TW_NO_SEGMENT)
                part->segment_of[i] = moved_to[part->segment_of[i]];
    return ok;
}

bool tw_cut_lines(tw_cutter *c)
{
    joiner j = {.c = c};
    bool ok = true;
    for (size_t i = 0; ok && i < c->part_count; i++)
        ok = add_part(&j, &c->parts[i]);
    size_t first_crossing = c->network->links.count;
    for (size_t i = 0; ok && i < j.tails.count; i++)
        ok = join_across_border(&j, j.tails.items[i]);
    const uint32_t *sequels = ok ? find_sequels(c, first_crossing) : NULL;
    TW_SORT(&c->network->links, compare_links);
    return sequels && level_borders(c) && mend(c, sequels);
}
