/* Each edge of a river's shores first gets a flow of its own: along it, the way that its centre
 * line runs. Each corner then takes the flow that clears both its edges, so that whatever drifts
 * along a bank is led round what lies ahead. */
#include "sources/banks/flow/bank_flow.h"

#include "runtime/geo/polyline.h"
#include "runtime/network/current.h"
#include "sources/hydraulics.h"

/* Of the speed on the centre line. */
static const double BANK_SPEED_SHARE = 0.7;

/* The flow leans this far off its bank, as a tangent: 9 degrees. A boat that moves in straight
 * steps drifts to the outside of a bend, by half a step over the bend's radius. */
static const double LEAN = 0.15;

/* How far ahead the flow looks for a bank to clear, at most, in metres and in corners. */
static const double LOOK_AHEAD_M = 60;
enum {
    LOOK_AHEAD_CORNERS = 12
};

/* In widths up a backwater: the flow has turned to lead out of it, begins to fade, and is gone. */
static const double TURNED_WIDTHS = 0.5, FADING_WIDTHS = 0.3, STILL_WIDTHS = 1.2;

/* An edge this deep in a ribbon, in half widths from its line, lies across the river. */
static const double ACROSS_SHARE = 0.75;

/* Where a corner's flow differs from its edge's by this share of the speed, the edge gets a point
 * of its own near the corner: this share of the river's half width away, and no nearer than this.
 */
static const double UNLIKE_SHARE = 0.3, INSET_SHARE = 0.25, LEAST_INSET_M = 3;

typedef struct {
    tw_vec along;   /* the edge's own direction, as a unit */
    tw_vec heading; /* of the flow, likewise */
    double length_m, speed_mps, half_width_m;
    uint32_t segment;
    int sense; /* 1 if the flow runs as the ring does, -1 if against it, 0 if across it or still */
} edge_flow;

typedef struct {
    tw_job *job;
    const tw_waters *waters;
    const tw_flow_node *nodes;
    const tw_network *network;
    const tw_vec *corners; /* of the ring in hand */
    uint32_t first, count; /* its edges */
    edge_flow *edges;      /* likewise */
    tw_line points;
    TW_LIST(tw_bank) banks;
} filler;

/* From a point of a reach, slides along that reach to its segment that is nearest to p. */
static uint32_t nearest_segment(const tw_network *network, uint32_t point, tw_vec p)
{
    const tw_point *points = network->points.items;
    const tw_reach *reach = &network->reaches.items[points[point].reach];
    uint32_t last = reach->first + reach->count - 2;
    uint32_t best = point > last ? last : point;
    double best_m = tw_segment_distance(points[best].at, points[best + 1].at, p);
    for (int step = -1; step <= 1; step += 2) {
        while (best != (step < 0 ? reach->first : last)) {
            uint32_t next = best + (uint32_t)step;
            double next_m = tw_segment_distance(points[next].at, points[next + 1].at, p);
            if (next_m >= best_m)
                break;
            best = next;
            best_m = next_m;
        }
    }
    return best;
}

static tw_current current_near(const tw_network *network, uint32_t segment, tw_vec p)
{
    const tw_point *a = &network->points.items[segment];
    return tw_current_on_line(a, tw_nearest_along(a[0].at, a[1].at, p));
}

/* Whether p lies beyond the last point of a river that leads nowhere. */
static bool is_past_end(const tw_network *network, uint32_t segment, tw_vec p)
{
    const tw_point *a = &network->points.items[segment];
    return network->reaches.items[a->reach].end != TW_END_JOIN &&
           a + 1 == tw_reach_tail(network, a->reach) &&
           tw_dot(tw_sub(p, a[1].at), tw_sub(a[1].at, a[0].at)) > 0;
}

static edge_flow flow_of_edge(const filler *f, uint32_t index)
{
    const tw_waters *waters = f->waters;
    const tw_vec *ends = &f->corners[index];
    uint32_t edge = f->first + index;
    uint32_t faced = waters->axis.node_of[edge];
    edge_flow e = {.along = tw_unit(tw_sub(ends[1], ends[0])),
                   .length_m = tw_distance(ends[0], ends[1]),
                   .segment = TW_NO_SEGMENT};
    if (waters->kinds[edge] != TW_RIVER || faced == TW_NO_NODE)
        return e;
    const tw_flow_node *node = &f->nodes[faced];
    if (node->root == TW_NO_NODE || f->nodes[node->root].point == TW_NO_POINT)
        return e;

    const tw_axis_node *axis = waters->axis.nodes.items;
    bool is_backwater = node->root != faced;
    tw_vec middle = tw_lerp(ends[0], ends[1], 0.5);
    tw_vec place = node->backwater > STILL_WIDTHS ? axis[node->root].at : middle;
    e.segment = nearest_segment(f->network, f->nodes[node->root].point, place);
    e.half_width_m = axis[faced].radius_m;
    const tw_point *line = &f->network->points.items[e.segment];
    tw_vec flow_mps = current_near(f->network, e.segment, middle).flow_mps;
    tw_vec ahead = tw_unit(flow_mps);
    tw_vec aside = tw_from_segment(line[0].at, line[1].at, middle);
    e.speed_mps = BANK_SPEED_SHARE * tw_length(flow_mps) *
                  tw_smoothstep(STILL_WIDTHS, FADING_WIDTHS, node->backwater);
    if (waters->is_cut[edge] || tw_length(aside) < ACROSS_SHARE * line->width_m / 2 ||
        is_past_end(f->network, e.segment, middle)) {
        e.heading = ahead;
        return e;
    }

    /* The water is on a ring's left, so a right bank runs downstream. But a line that the flow
     * crosses has no right and left. */
    tw_vec course = tw_unit(tw_sub(line[1].at, line[0].at));
    double alignment = tw_dot(e.along, ahead);
    bool is_plain = (fabs(alignment) > 0.5 || tw_dot(course, ahead) < 0.7) && !is_backwater;
    e.sense = (is_plain ? alignment > 0 : tw_cross(course, aside) < 0) ? 1 : -1;
    e.heading = tw_scale(e.along, e.sense);
    if (is_backwater) {
        tw_vec out = tw_unit(tw_sub(axis[node->toward].at, axis[faced].at));
        e.heading = tw_lerp(e.heading, out, tw_smoothstep(0, TURNED_WIDTHS, node->backwater));
        e.sense = tw_dot(e.heading, e.along) > 0 ? 1 : -1;
    }
    e.heading = tw_unit(tw_add(tw_unit(e.heading), tw_scale(tw_left(e.along), LEAN)));
    return e;
}

/* The edge that is some way round the ring from another. */
static uint32_t round_from(const filler *f, uint32_t index, int steps)
{
    assert(f->count > 0);
    return (index + f->count + (uint32_t)steps) % f->count;
}

/* Turns a heading at p, on an edge, towards the water until it clears the bank ahead. */
static tw_vec clear_ahead(const filler *f, uint32_t index, tw_vec p, tw_vec heading)
{
    int sense = f->edges[index].sense;
    double reach_m = tw_min(LOOK_AHEAD_M, 2 * f->edges[index].half_width_m);
    for (int i = 0; i < LOOK_AHEAD_CORNERS && f->edges[index].sense == sense; i++) {
        tw_vec from = f->corners[index + (sense < 0)];
        if (i > 0 && tw_distance(p, from) > reach_m)
            break;
        tw_vec to =
            tw_add(i > 0 ? from : p, tw_scale(f->edges[index].along,
                                              sense * tw_min(f->edges[index].length_m, reach_m)));
        tw_vec chord = tw_unit(tw_sub(to, p));
        chord = tw_unit(tw_add(chord, tw_scale(tw_left(chord), sense * LEAN)));
        if (sense * tw_cross(heading, chord) > 0 && tw_dot(heading, chord) > -0.5)
            heading = chord;
        index = round_from(f, index, sense);
    }
    return heading;
}

static tw_vec flow_of(const edge_flow *e)
{
    return tw_scale(e->heading, e->speed_mps);
}

/* At the corner where an edge begins. */
static tw_vec flow_at_corner(const filler *f, uint32_t index)
{
    uint32_t earlier = round_from(f, index, -1);
    const edge_flow *a = &f->edges[earlier];
    const edge_flow *b = &f->edges[index];
    if (a->segment == TW_NO_SEGMENT || b->segment == TW_NO_SEGMENT)
        return tw_add(flow_of(a), flow_of(b));
    double speed_mps = (a->speed_mps + b->speed_mps) / 2;
    if (a->sense == 0 || b->sense == 0)
        return a->sense != 0 ? flow_of(a) : flow_of(b);
    if (a->sense < b->sense) /* the water parts here, and the stronger side takes the corner */
        return flow_of(a->speed_mps * a->half_width_m > b->speed_mps * b->half_width_m ? a : b);
    if (a->sense > b->sense) /* it meets */
        return tw_scale(tw_unit(tw_add(flow_of(a), flow_of(b))), speed_mps);
    const edge_flow *above = a->sense > 0 ? a : b;
    uint32_t below = a->sense > 0 ? index : earlier;
    return tw_scale(clear_ahead(f, below, f->corners[index], above->heading), speed_mps);
}

/* `segment` is near enough to slide from. */
static bool add_point(filler *f, tw_vec at, tw_vec flow_mps, uint32_t edge, uint32_t segment)
{
    tw_bank bank = {.flow_x_mps = (float)flow_mps.x + 0.0F,
                    .flow_y_mps = (float)flow_mps.y + 0.0F,
                    .kind = f->waters->kinds[edge],
                    .segment = TW_NO_SEGMENT};
    uint32_t faced = f->waters->axis.node_of[edge];
    if (bank.kind == TW_SEA)
        bank.blend = 1;
    else if (segment != TW_NO_SEGMENT)
        bank.blend = (float)current_near(f->network, segment, at).blend;
    else if (bank.kind == TW_RIVER && faced != TW_NO_NODE)
        bank.blend = tw_blend_at(f->waters->axis.nodes.items[faced].to_sea_m);
    if (bank.kind == TW_RIVER)
        bank.segment = segment;
    return TW_PUSH(f->job, &f->points, at) && TW_PUSH(f->job, &f->banks, bank);
}

/* The segment for a point on an edge. A backwater's stays the one at its mouth. */
static uint32_t segment_at(const filler *f, const edge_flow *e, tw_vec p)
{
    return e->speed_mps > 0 ? nearest_segment(f->network, e->segment, p) : e->segment;
}

/* A corner's flow would otherwise be felt all along a long edge. */
static bool add_inset(filler *f, uint32_t index, tw_vec corner_mps, bool is_at_start)
{
    const edge_flow *e = &f->edges[index];
    double inset_m = tw_clamp(INSET_SHARE * e->half_width_m, LEAST_INSET_M, LOOK_AHEAD_M / 2);
    if (e->length_m < 3 * inset_m || e->segment == TW_NO_SEGMENT ||
        tw_distance(corner_mps, flow_of(e)) <=
            UNLIKE_SHARE * tw_max(e->speed_mps, tw_length(corner_mps)))
        return true;
    tw_vec at = tw_network_round(tw_add(
        f->corners[index], tw_scale(e->along, is_at_start ? inset_m : e->length_m - inset_m)));
    bool is_near_end = e->sense == (is_at_start ? -1 : 1);
    tw_vec heading = is_near_end ? clear_ahead(f, index, at, e->heading) : e->heading;
    return add_point(f, at, tw_scale(heading, e->speed_mps), f->first + index,
                     segment_at(f, e, at));
}

static bool fill_ring(filler *f)
{
    for (uint32_t i = 0; i < f->count; i++)
        f->edges[i] = flow_of_edge(f, i);
    size_t start = f->points.count;
    tw_vec flow_mps = flow_at_corner(f, 0);
    bool ok = true;
    for (uint32_t i = 0; ok && i < f->count; i++) {
        const edge_flow *e = &f->edges[i];
        const edge_flow *beside = e->segment != TW_NO_SEGMENT ? e : &f->edges[round_from(f, i, -1)];
        tw_vec next_mps = flow_at_corner(f, round_from(f, i, 1));
        ok = add_point(f, f->corners[i], flow_mps, f->first + i,
                       segment_at(f, beside, f->corners[i])) &&
             add_inset(f, i, flow_mps, true) && add_inset(f, i, next_mps, false);
        flow_mps = next_mps;
    }
    if (!ok)
        return false;
    tw_bank closing = f->banks.items[start];
    return TW_PUSH(f->job, &f->points, f->corners[0]) && TW_PUSH(f->job, &f->banks, closing);
}

bool tw_banks_set_flow(tw_job *job, const tw_waters *waters, const tw_flow_node *nodes,
                       tw_network *network)
{
    const tw_rings *shores = &waters->shores;
    assert(network->shores.points.count == shores->points.count);
    filler f = {.job = job,
                .waters = waters,
                .nodes = nodes,
                .network = network,
                .edges = TW_NEW(job, edge_flow, shores->points.count)};
    tw_rings filled = {0};
    bool ok = f.edges != NULL;
    for (size_t r = 0; ok && r < shores->rings.count; r++) {
        tw_ring ring = shores->rings.items[r];
        uint32_t first = (uint32_t)f.points.count;
        f.corners = &shores->points.items[ring.first];
        f.first = ring.first;
        f.count = ring.count - 1;
        ok = fill_ring(&f) && TW_PUSH(job, &filled.rings,
                                      (tw_ring){first, (uint32_t)f.points.count - first, ring.tag});
    }
    tw_release(job, f.edges);
    filled.points = f.points;
    network->shores = filled;
    network->banks.items = f.banks.items;
    network->banks.count = f.banks.count;
    network->banks.capacity = f.banks.capacity;
    return ok;
}
