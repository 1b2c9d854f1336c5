/* Water runs down a potential, which on a drawn river is the distance to the sea. The rest of the
 * axis falls into connected pieces, and each is one of three things:
 *
 * - a way from one potential to another, which is solved as a circuit;
 * - a tributary, whose largest branch becomes a stem, with a potential of its own;
 * - a backwater.
 *
 * What is left of the first two falls into smaller pieces, which are treated alike. So a piece
 * depends only on the rivers that it touches, and no water can come round to where it has been. */
#include "sources/banks/flow/arms.h"

#include "runtime/base/sort.h"
#include "sources/banks/flow/outlet.h"
#include "sources/banks/flow/potential.h"
#include "sources/hydraulics.h"

/* A dead end is a tributary if it is this long, both in metres and in its own widths. Few docks are
 * over 2 km. */
static const double TRIBUTARY_M = 2500, TRIBUTARY_WIDTHS = 10;

/* Less will do for a creek that opens on the sea, and still less where the water is known to go on:
 * past the data's edge, or past the end of a drawn line. */
static const double CREEK_M = 1000, CREEK_WIDTHS = 3, OPEN_WIDTHS = 1.5;

/* A branch that leaves the data within 60 degrees of the river's own heading is an arm of it. */
static const double ARM_COSINE = 0.5;

/* A square corner lies 1.41 radii from the middle of its channel. Where a polygon just stops, it
 * may do so at any slant, or by a ditch. */
static const double CORNER_RADII = 1.6, LOOSE_END_RADII = 4;

/* A ditch that carries less than this share of a tributary's water can't turn it round. */
static const double TRICKLE_SHARE = 0.03;

/* Any town has ditches and moats that lead nowhere. A guess about those is not worth a warning. */
static const double NOTABLE_WIDTH_M = 40, NOTABLE_SPAN_M = 3000;

/* Less is the solver's rounding. */
static const double LEAST_CURRENT_M3S = 1e-4;

/* Of two branches, the one that holds more water is the stem. One that leaves the data holds more
 * than is seen, and one that stops half way round an island is a last resort. */
static const float OPEN_WEIGHT = 2, LOOP_WEIGHT = 0.75F;

typedef struct {
    double potential_m;
    tw_vec heading;
    float resistance;             /* of the way from its root */
    float river_m, area_m2, bulk; /* of that way's part in a river: the width's powers, summed */
    uint32_t piece, index;        /* the last piece that it was in, and its place there */
    uint8_t want;
    bool runs, is_fed;
    bool is_blind; /* a tributary begins here, at a dead end */
} place;

/* The potentials of the running water that a piece touches. With none, the least is the greater. */
typedef struct {
    double least_m, most_m;
    uint32_t widest; /* its widest node that isn't sea, or TW_NO_NODE */
    bool has_river;  /* the piece itself has some */
} contacts;

/* Water runs from one node to its neighbour. */
typedef struct {
    uint32_t from, to;
    double current_m3s;
    bool is_stem;
    double potential_m; /* at `from` */
} passage;

typedef struct {
    tw_job *job;
    const tw_axis *axis;
    const tw_axis_node *nodes;
    tw_arms *arms;
    place *places;
    TW_LIST(passage) passages;
    tw_indices pending; /* nodes whose pieces are yet to be looked at */
    tw_indices piece, path;
    contacts touched; /* by the piece */
    uint32_t piece_number;
    tw_heap heap;
    tw_circuit circuit;
    tw_evidence evidence;
} finder;

static double step_m(const finder *f, uint32_t a, uint32_t b)
{
    return tw_distance(f->nodes[a].at, f->nodes[b].at);
}

static double usual_m3s_at(const finder *f, uint32_t node)
{
    return tw_usual_discharge_m3s(tw_max(2.0 * f->nodes[node].radius_m, 1));
}

/* A channel carries its usual discharge where the potential falls as it does on a drawn river. */
static double conductance(const finder *f, uint32_t a, uint32_t b)
{
    double width_m = (double)f->nodes[a].radius_m + f->nodes[b].radius_m;
    return tw_usual_discharge_m3s(tw_max(width_m, 1)) / tw_max(step_m(f, a, b), 1);
}

static void set_running(finder *f, uint32_t node, double potential_m)
{
    f->places[node].runs = true;
    f->places[node].potential_m = potential_m;
    tw_flow_node *n = &f->arms->nodes[node];
    *n = (tw_flow_node){.point = n->point, .root = node, .toward = TW_NO_NODE};
}

static bool add_passage(finder *f, uint32_t from, uint32_t to, double current_m3s, bool is_stem)
{
    if (f->arms->nodes[from].point == TW_NO_POINT && f->nodes[from].kind != TW_SEA)
        f->places[from].heading = tw_unit(tw_sub(f->nodes[to].at, f->nodes[from].at));
    return TW_PUSH(f->job, &f->passages,
                   (passage){from, to, current_m3s, is_stem, f->places[from].potential_m});
}

static void start_from_drawn(finder *f, const tw_drawn_flow *drawn)
{
    for (uint32_t i = 0; i < f->axis->nodes.count; i++) {
        uint32_t point = drawn->point_of[i];
        f->arms->nodes[i] =
            (tw_flow_node){.point = point, .root = TW_NO_NODE, .toward = TW_NO_NODE};
        if (f->nodes[i].kind == TW_SEA) {
            set_running(f, i, 0);
        } else if (point != TW_NO_POINT) {
            const tw_point *p = &drawn->network->points.items[point];
            set_running(f, i, drawn->potential_m[point]);
            f->places[i].heading = tw_unit((tw_vec){p->flow_x_mps, p->flow_y_mps});
            f->places[i].want = drawn->wants[point];
        }
    }
}

/* ---- One piece ------------------------------------------------------------------------------ */

/* Gathers the still nodes that are connected to a seed. */
static bool gather_piece(finder *f, uint32_t seed)
{
    contacts *touched = &f->touched;
    *touched = (contacts){INFINITY, -INFINITY, TW_NO_NODE, false};
    f->piece.count = 0;
    f->places[seed].piece = ++f->piece_number;
    bool ok = TW_PUSH(f->job, &f->piece, seed);
    for (uint32_t i = 0; ok && i < f->piece.count; i++) {
        uint32_t node = f->piece.items[i];
        f->places[node].index = i;
        touched->has_river |= f->nodes[node].kind == TW_RIVER;
        for (uint32_t k = 0; ok && k < tw_axis_degree(f->axis, node); k++) {
            uint32_t next = tw_axis_neighbours(f->axis, node)[k];
            place *p = &f->places[next];
            if (p->runs) {
                touched->least_m = tw_min(touched->least_m, p->potential_m);
                touched->most_m = tw_max(touched->most_m, p->potential_m);
                if (f->nodes[next].kind != TW_SEA &&
                    (touched->widest == TW_NO_NODE ||
                     f->nodes[next].radius_m > f->nodes[touched->widest].radius_m))
                    touched->widest = next;
            } else if (p->piece != f->piece_number) {
                p->piece = f->piece_number;
                ok = TW_PUSH(f->job, &f->piece, next);
            }
        }
    }
    return ok;
}

/* Leads the node `to` out by way of `from`, if that is its easiest way yet. The way from running
 * water counts too, so that no river is led into a ditch that happens to be near. */
static bool relax(finder *f, uint32_t from, uint32_t to)
{
    place start = {0};
    const place *before = f->places[from].runs ? &start : &f->places[from];
    if (f->places[from].runs && f->places[from].potential_m > f->touched.least_m)
        start.resistance =
            (float)((f->places[from].potential_m - f->touched.least_m) / usual_m3s_at(f, from));
    const tw_flow_node *above = &f->arms->nodes[from];
    float length_m = (float)step_m(f, from, to);
    float width_m = fmaxf(f->nodes[from].radius_m + f->nodes[to].radius_m, 1);
    float resistance = before->resistance + (float)(1 / conductance(f, from, to));
    place *p = &f->places[to];
    if (resistance >= p->resistance)
        return true;
    /* Only what the node's circle adds to the last one is new water. */
    float gain_m = fmaxf(length_m + f->nodes[to].radius_m - f->nodes[from].radius_m, 0);
    float river_m = f->nodes[to].kind == TW_RIVER ? fminf(gain_m, length_m) : 0;
    p->resistance = resistance;
    p->river_m = before->river_m + river_m;
    p->area_m2 = before->area_m2 + river_m * width_m;
    p->bulk = before->bulk + river_m * width_m * width_m;
    f->arms->nodes[to] = (tw_flow_node){.point = TW_NO_POINT,
                                        .root = above->root,
                                        .toward = from,
                                        .backwater = above->backwater + gain_m / width_m};
    return tw_heap_push(f->job, &f->heap, tw_key_of_float(resistance), to);
}

static double mean_width_m(const place *p)
{
    return p->area_m2 / tw_max(p->river_m, 1);
}

/* Whether water would run from a node of the piece to its root, or back. */
static bool is_long_enough(const finder *f, uint32_t tip)
{
    const place *p = &f->places[tip];
    uint32_t root = f->arms->nodes[tip].root;
    double widths = p->river_m / tw_max(mean_width_m(p), 1);
    if (f->nodes[tip].kind != TW_RIVER)
        return false;
    if (f->nodes[tip].is_open || f->places[root].want != TW_WANTS_NOTHING)
        return widths >= OPEN_WIDTHS;
    if (f->nodes[root].kind == TW_SEA)
        return p->river_m >= CREEK_M && widths >= CREEK_WIDTHS;
    return p->river_m >= TRIBUTARY_M && widths >= TRIBUTARY_WIDTHS;
}

static float weight_as_tip(const finder *f, uint32_t node)
{
    uint32_t rivers = 0;
    for (uint32_t k = 0; k < tw_axis_degree(f->axis, node); k++)
        rivers += f->nodes[tw_axis_neighbours(f->axis, node)[k]].kind == TW_RIVER;
    if (f->nodes[node].is_open)
        return OPEN_WEIGHT;
    return rivers <= 1 ? 1 : LOOP_WEIGHT;
}

/* Dijkstra's search from all the running water round the piece. `tip` is the end of the branch that
 * holds the most water, of those that are long enough to run; or TW_NO_NODE. */
static bool find_ways_out(finder *f, uint32_t *tip)
{
    for (size_t i = 0; i < f->piece.count; i++) {
        uint32_t node = f->piece.items[i];
        f->places[node].resistance = INFINITY;
        for (uint32_t k = 0; k < tw_axis_degree(f->axis, node); k++) {
            uint32_t next = tw_axis_neighbours(f->axis, node)[k];
            if (f->places[next].runs && !relax(f, next, node))
                return false;
        }
    }
    *tip = TW_NO_NODE;
    for (float most = 0; f->heap.count > 0;) {
        uint32_t key;
        uint32_t node = tw_heap_pop(&f->heap, &key);
        if (key != tw_key_of_float(f->places[node].resistance))
            continue;
        float bulk = f->places[node].bulk * weight_as_tip(f, node);
        if (bulk > most && is_long_enough(f, node)) {
            most = bulk;
            *tip = node;
        }
        for (uint32_t k = 0; k < tw_axis_degree(f->axis, node); k++) {
            uint32_t next = tw_axis_neighbours(f->axis, node)[k];
            if (!f->places[next].runs && !relax(f, node, next))
                return false;
        }
    }
    return true;
}

/* Lists the nodes from a tip to its root, both included. */
static bool trace_path(finder *f, uint32_t tip)
{
    f->path.count = 0;
    for (uint32_t node = tip; node != TW_NO_NODE; node = f->arms->nodes[node].toward)
        if (!TW_PUSH(f->job, &f->path, node))
            return false;
    return true;
}

/* A branch may end by running into a corner. Of a path that begins at a tip and goes on by `step`,
 * returns how many nodes it takes to open out from there; at least two are left. */
static size_t nodes_in_corner(const finder *f, const uint32_t *tip, ptrdiff_t step, size_t count)
{
    double least_rate = 1 / (f->nodes[*tip].is_open ? CORNER_RADII : LOOSE_END_RADII);
    size_t in_corner = 0;
    double length_m = 0;
    double most_m = f->nodes[*tip].radius_m;
    for (size_t i = 1; i + 1 < count && i <= count / 2; i++) {
        uint32_t node = tip[(ptrdiff_t)i * step];
        length_m += step_m(f, tip[(ptrdiff_t)(i - 1) * step], node);
        double spare_m = f->nodes[node].radius_m - least_rate * length_m;
        if (spare_m > most_m) {
            most_m = spare_m;
            in_corner = i;
        }
    }
    return in_corner;
}

/* Sets a branch running: into its root as a tributary, or out of it as an arm. */
static bool add_stem(finder *f, uint32_t tip)
{
    if (!trace_path(f, tip))
        return false;
    size_t first = nodes_in_corner(f, f->path.items, 1, f->path.count);
    uint32_t end = f->path.items[first];
    uint32_t root = f->arms->nodes[tip].root;
    place *base = &f->places[root];
    bool is_open = f->nodes[tip].is_open;
    bool is_side = base->want == TW_WANTS_NOTHING && f->nodes[root].kind != TW_SEA;
    tw_vec away = tw_unit(tw_sub(f->nodes[tip].at, f->nodes[root].at));
    bool flows_out = base->want == TW_WANTS_OUTLET ||
                     (is_side && is_open && tw_dot(away, base->heading) > ARM_COSINE);
    double usual_m3s = tw_usual_discharge_m3s(mean_width_m(&f->places[tip]));
    base->want = TW_WANTS_NOTHING;
    bool ok = true;
    for (size_t i = f->path.count - 1; ok && i-- > first;) {
        uint32_t near = f->path.items[i + 1];
        uint32_t far = f->path.items[i];
        double rise_m = tw_max(step_m(f, near, far), 1);
        set_running(f, far, f->places[near].potential_m + (flows_out ? -rise_m : rise_m));
        ok = flows_out ? add_passage(f, near, far, usual_m3s, false)
                       : add_passage(f, far, near, usual_m3s, true);
    }
    f->arms->nodes[end].is_open = is_open;
    f->places[end].is_blind = is_side && !is_open && tw_axis_degree(f->axis, tip) == 1 &&
                              usual_m3s < usual_m3s_at(f, root) / 2;
    return ok;
}

/* A piece that touches no running water: finds its two ends by searching from each in turn, and
 * makes the likelier one its outlet. One that is too short gets none. */
static bool add_outlet(finder *f)
{
    uint32_t start = f->piece.items[0];
    for (size_t i = 1; i < f->piece.count; i++)
        if (f->nodes[f->piece.items[i]].radius_m > f->nodes[start].radius_m)
            start = f->piece.items[i];
    uint32_t tip = start;
    for (int sweep = 0; sweep < 2 && tip != TW_NO_NODE; sweep++) {
        start = tip;
        set_running(f, start, TW_FAR_FROM_SEA_M);
        f->places[start].want = TW_WANTS_SOURCE;
        if (!find_ways_out(f, &tip))
            return false;
        f->places[start].runs = false;
        f->places[start].want = TW_WANTS_NOTHING;
    }
    if (tip == TW_NO_NODE) {
        for (size_t i = 0; i < f->piece.count; i++)
            f->arms->nodes[f->piece.items[i]].root = TW_NO_NODE;
        return true;
    }
    bool is_forward;
    if (!trace_path(f, tip) ||
        !tw_guess_way(f->job, &f->evidence, f->path.items, f->path.count, &is_forward))
        return false;
    ptrdiff_t step = is_forward ? -1 : 1;
    const uint32_t *end = &f->path.items[is_forward ? f->path.count - 1 : 0];
    const uint32_t *outlet = end + step * (ptrdiff_t)nodes_in_corner(f, end, step, f->path.count);
    set_running(f, *outlet, TW_FAR_FROM_SEA_M);
    f->arms->nodes[*outlet].is_open = f->nodes[*end].is_open;
    f->places[*outlet].want = TW_WANTS_SOURCE;
    bool is_cut_off = f->nodes[start].is_open || f->nodes[tip].is_open;
    bool is_notable = mean_width_m(&f->places[tip]) >= NOTABLE_WIDTH_M &&
                      (is_cut_off || step_m(f, start, tip) >= NOTABLE_SPAN_M);
    return !is_notable || TW_PUSH(f->job, &f->arms->guessed, *outlet);
}

/* From a node of the piece to its neighbour. The potentials of two lines may be far apart where the
 * lines are close, so lesser running water lies behind enough of its own channel to lose that
 * difference. It then gives or takes no more than it can carry, and can't turn a river round. */
static double conductance_from_piece(const finder *f, uint32_t node, uint32_t next)
{
    if (!f->places[next].runs || f->nodes[next].kind == TW_SEA)
        return conductance(f, node, next);
    uint32_t widest = f->touched.widest;
    double apart_m = fabs(f->places[next].potential_m - f->places[widest].potential_m);
    double behind = apart_m / usual_m3s_at(f, next) - apart_m / usual_m3s_at(f, widest);
    return 1 / (1 / conductance(f, node, next) + behind);
}

/* Sets the piece's potentials, and adds a passage wherever they drive a current. `through_m3s` is
 * all that enters it. */
static bool solve_piece(finder *f, double *through_m3s)
{
    double base_m = f->touched.least_m;
    bool ok = tw_circuit_reset(f->job, &f->circuit, f->piece.count);
    for (uint32_t i = 0; ok && i < f->piece.count; i++) {
        uint32_t node = f->piece.items[i];
        for (uint32_t k = 0; ok && k < tw_axis_degree(f->axis, node); k++) {
            uint32_t next = tw_axis_neighbours(f->axis, node)[k];
            const place *p = &f->places[next];
            if (p->runs)
                tw_circuit_ground(&f->circuit, i, conductance_from_piece(f, node, next),
                                  p->potential_m - base_m);
            else
                ok = tw_circuit_wire(f->job, &f->circuit, i, p->index, conductance(f, node, next));
        }
    }
    if (!ok || !tw_circuit_solve(f->job, &f->circuit))
        return false;
    for (uint32_t i = 0; i < f->piece.count; i++)
        f->places[f->piece.items[i]].potential_m = base_m + f->circuit.nodes.items[i].potential;
    for (uint32_t i = 0; ok && i < f->piece.count; i++) {
        uint32_t node = f->piece.items[i];
        for (uint32_t k = 0; ok && k < tw_axis_degree(f->axis, node); k++) {
            uint32_t next = tw_axis_neighbours(f->axis, node)[k];
            double out_m3s = conductance_from_piece(f, node, next) *
                             (f->places[node].potential_m - f->places[next].potential_m);
            if (out_m3s > LEAST_CURRENT_M3S) {
                ok = add_passage(f, node, next, out_m3s, false);
            } else if (-out_m3s > LEAST_CURRENT_M3S && f->places[next].runs &&
                       f->nodes[next].kind != TW_SEA) {
                *through_m3s -= out_m3s;
                ok = add_passage(f, next, node, -out_m3s, false);
            }
        }
    }
    return ok;
}

static int by_falling_potential(const void *a, const void *b)
{
    const passage *p = a;
    const passage *q = b;
    if (p->potential_m != q->potential_m)
        return TW_COMPARE(q->potential_m, p->potential_m);
    return p->from != q->from ? TW_COMPARE(p->from, q->from) : TW_COMPARE(p->to, q->to);
}

/* Of the passages from `first` on, keeps those that lead all the way from running water to running
 * water: a current may dwindle to nothing as it divides. */
static void keep_through_passages(finder *f, size_t first)
{
    passage *all = f->passages.items;
    size_t end = f->passages.count;
    if (end == first)
        return;
    qsort(all + first, end - first, sizeof *all, by_falling_potential);
    size_t fed = first;
    for (size_t i = first; i < end; i++) {
        if (f->places[all[i].from].runs || f->places[all[i].from].is_fed) {
            f->places[all[i].to].is_fed = true;
            all[fed++] = all[i];
        }
    }
    for (size_t i = fed; i-- > first;) {
        f->places[all[i].to].is_fed = false;
        if (f->places[all[i].to].runs)
            set_running(f, all[i].from, all[i].potential_m);
    }
    f->passages.count = first;
    for (size_t i = first; i < fed; i++)
        if (f->places[all[i].to].runs)
            all[f->passages.count++] = all[i];
}

/* Sets some of a piece running, or leaves it all a backwater. */
static bool route_piece(finder *f)
{
    contacts touched = f->touched;
    if (touched.least_m > touched.most_m)
        return add_outlet(f);
    uint32_t tip;
    if (!find_ways_out(f, &tip))
        return false;
    size_t first = f->passages.count;
    double through_m3s = 0;
    if (touched.least_m < touched.most_m && !solve_piece(f, &through_m3s))
        return false;
    if (tip != TW_NO_NODE &&
        through_m3s < TRICKLE_SHARE * tw_usual_discharge_m3s(mean_width_m(&f->places[tip]))) {
        f->passages.count = first;
        return add_stem(f, tip);
    }
    keep_through_passages(f, first);
    return true;
}

/* A piece of which some part began to run has fallen into smaller ones, which go on the stack. */
static bool route_from(finder *f, uint32_t seed)
{
    bool ok = TW_PUSH(f->job, &f->pending, seed);
    while (ok && f->pending.count > 0) {
        seed = f->pending.items[--f->pending.count];
        if (f->places[seed].runs || f->places[seed].piece != 0)
            continue;
        ok = gather_piece(f, seed) && (!f->touched.has_river || route_piece(f));
        bool has_fallen = false;
        for (size_t i = 0; i < f->piece.count; i++)
            has_fallen |= f->places[f->piece.items[i]].runs;
        for (size_t i = 0; ok && has_fallen && i < f->piece.count; i++) {
            f->places[f->piece.items[i]].piece = 0;
            ok = TW_PUSH(f->job, &f->pending, f->piece.items[i]);
        }
    }
    return ok;
}

/* A line that stops in the middle of an arm flows into it. The arm is pinned to the line's end. */
static void join_loose_ends(finder *f, const tw_drawn_flow *drawn)
{
    const tw_network *network = drawn->network;
    for (size_t i = 0; i < network->reaches.count; i++) {
        uint32_t tail = network->reaches.items[i].first + network->reaches.items[i].count - 1;
        if (drawn->wants[tail] != TW_WANTS_OUTLET || drawn->is_on_axis[tail])
            continue;
        tw_vec at = network->points.items[tail].at;
        uint32_t node = tw_axis_nearest(f->axis, at, 0);
        if (node != TW_NO_NODE && f->places[node].runs && f->nodes[node].kind == TW_RIVER &&
            f->arms->nodes[node].point == TW_NO_POINT &&
            drawn->potential_m[tail] > f->places[node].potential_m) {
            f->arms->nodes[node].point = tail;
            f->arms->nodes[node].is_inflow = true;
        }
    }
}

/* ---- Passages into arms --------------------------------------------------------------------- */

static bool list_arms(finder *f)
{
    size_t count = f->axis->nodes.count;
    uint32_t *inflows = TW_NEW(f->job, uint32_t, count);
    uint32_t *outflows = TW_NEW(f->job, uint32_t, count);
    uint32_t *onward = TW_NEW(f->job, uint32_t, count); /* along an arm: the next node, plus one */
    if (!inflows || !outflows || !onward)
        return false;
    const passage *passages = f->passages.items;
    for (size_t i = 0; i < f->passages.count; i++) {
        outflows[passages[i].from]++;
        inflows[passages[i].to]++;
    }
    for (size_t i = 0; i < f->passages.count; i++) {
        uint32_t node = passages[i].from;
        if (inflows[node] == 1 && outflows[node] == 1 && f->arms->nodes[node].point == TW_NO_POINT)
            onward[node] = passages[i].to + 1;
    }
    tw_indices *paths = &f->arms->paths;
    bool ok = true;
    for (size_t i = 0; ok && i < f->passages.count; i++) {
        passage p = passages[i];
        if (onward[p.from])
            continue;
        uint32_t first = (uint32_t)paths->count;
        ok = TW_PUSH(f->job, paths, p.from);
        for (uint32_t next = p.to + 1; ok && next; next = onward[next - 1])
            ok = TW_PUSH(f->job, paths, next - 1);
        tw_arm arm = {first, (uint32_t)paths->count - first, p.current_m3s, p.is_stem,
                      p.is_stem && f->places[p.from].is_blind};
        ok = ok && TW_PUSH(f->job, &f->arms->arms, arm);
    }
    return ok;
}

bool tw_arms_find(tw_job *job, const tw_waters *waters, const tw_network *network,
                  const uint32_t *point_of, const tw_terrain *terrain, tw_arms *arms)
{
    const tw_axis *axis = &waters->axis;
    *arms = (tw_arms){.nodes = TW_NEW(job, tw_flow_node, axis->nodes.count)};
    finder f = {.job = job,

                .axis = axis,
                .nodes = axis->nodes.items,
                .arms = arms,
                .places = TW_NEW(job, place, axis->nodes.count)};
    tw_drawn_flow drawn;
    if (!arms->nodes || !f.places ||
        !tw_drawn_flow_measure(job, waters, network, point_of, &drawn) ||
        !tw_evidence_gather(job, waters, terrain, &f.evidence))
        return false;
    start_from_drawn(&f, &drawn);
    for (uint32_t node = 0; node < axis->nodes.count; node++)
        if (!route_from(&f, node))
            return false;
    join_loose_ends(&f, &drawn);
    return list_arms(&f);
}
