#include "sources/banks/flow/splice.h"

#include "runtime/base/sets.h"
#include "runtime/base/sort.h"
#include "sources/banks/centre_line.h"
#include "sources/hydraulics.h"

/* An arm's id names the cell, of this many to a degree, in which it joins other water. So it is the
 * same in every area. Arms that join in one cell are numbered in the order of their headings. */
enum {
    CELLS_A_DEGREE = 1000,
    IDS_A_CELL = 1000
};

/* A junction is a set of places: the points of the drawn network, and then the axis's nodes. */
typedef struct {
    tw_job *job;
    const tw_waters *waters;
    tw_arms *arms;
    const tw_network *drawn;
    tw_network made;
    TW_LIST(tw_span) spans; /* by reach that is made */
    uint32_t *sets;         /* by place */
    uint32_t *new_point;    /* by drawn point */
    tw_axis_points line;
} splicer;

/* The drawn point at which an arm meets a node. Arms end in the sea by themselves. */
static uint32_t drawn_point(const splicer *s, uint32_t node)
{
    bool is_sea = s->waters->axis.nodes.items[node].kind == TW_SEA;
    return is_sea ? TW_NO_POINT : s->arms->nodes[node].point;
}

static uint32_t junction_of(const splicer *s, uint32_t node)
{
    uint32_t point = drawn_point(s, node);
    return tw_set_of(s->sets,
                     point != TW_NO_POINT ? point : (uint32_t)s->drawn->points.count + node);
}

static const uint32_t *path_of(const splicer *s, const tw_arm *arm)
{
    return &s->arms->paths.items[arm->first];
}

/* Where the data has none, it is the one that the reach's speeds were made from. */
static double given_discharge_m3s(const tw_reach *reach, const tw_point *points)
{
    const tw_point *p = &points[reach->count / 2];
    double speed_mps = tw_length((tw_vec){p->flow_x_mps, p->flow_y_mps});
    return reach->discharge_m3s > 0 ? reach->discharge_m3s
                                    : tw_max(speed_mps * p->width_m * p->depth_m, 1e-3);
}

/* Copies a drawn reach from one of its points to another. */
static bool add_piece(splicer *s, uint32_t from, uint32_t to)
{
    const tw_point *points = s->drawn->points.items;
    const tw_reach *whole = &s->drawn->reaches.items[points[from].reach];
    tw_reach piece = *whole;
    piece.first = (uint32_t)s->made.points.count;
    piece.count = to - from + 1;
    piece.in_area = whole->in_area && piece.count == whole->count; /* else it is found later */
    for (uint32_t i = from; i <= to; i++) {
        tw_point point = points[i];
        point.reach = (uint32_t)s->made.reaches.count;
        s->new_point[i] = (uint32_t)s->made.points.count;
        if (!TW_PUSH(s->job, &s->made.points, point))
            return false;
    }
    tw_span span = {tw_set_of(s->sets, from), tw_set_of(s->sets, to), NULL,
                    given_discharge_m3s(whole, &points[whole->first])};
    return TW_PUSH(s->job, &s->made.reaches, piece) && TW_PUSH(s->job, &s->spans, span);
}

static bool cut_drawn(splicer *s)
{
    const tw_network *drawn = s->drawn;
    bool *is_cut = TW_NEW(s->job, bool, drawn->points.count);
    if (!is_cut)
        return false;
    for (size_t i = 0; i < drawn->links.count; i++) {
        const tw_reach *from = &drawn->reaches.items[drawn->links.items[i].from];
        const tw_reach *to = &drawn->reaches.items[drawn->links.items[i].to];
        s->sets[tw_set_of(s->sets, from->first + from->count - 1)] = tw_set_of(s->sets, to->first);
    }
    for (size_t i = 0; i < s->arms->arms.count; i++) {
        const tw_arm *arm = &s->arms->arms.items[i];
        uint32_t ends[] = {drawn_point(s, path_of(s, arm)[0]),
                           drawn_point(s, path_of(s, arm)[arm->count - 1])};
        for (int k = 0; k < 2; k++)
            if (ends[k] != TW_NO_POINT)
                is_cut[ends[k]] = true;
    }
    for (size_t r = 0; r < drawn->reaches.count; r++) {
        const tw_reach *reach = &drawn->reaches.items[r];
        uint32_t last = reach->first + reach->count - 1;
        for (uint32_t from = reach->first, to = from + 1; to <= last; to++) {
            if (!is_cut[to] && to < last)
                continue;
            if (!add_piece(s, from, to))
                return false;
            from = to;
        }
    }
    return true;
}

/* On its way across a wider river to the junction, an arm keeps its own width. Its flow would
 * otherwise take over that side of the river. `step` leads from the junction's point inward. */
static void keep_own_width(tw_axis_points *line, size_t end, int step, double junction_radius_m)
{
    tw_axis_point *first = &line->items[end];
    tw_axis_point *own = first;
    for (size_t i = 1; i < line->count && tw_distance(first->at, own->at) <= junction_radius_m; i++)
        own += step;
    for (tw_axis_point *p = first; p != own; p += step)
        p->width_m = fminf(p->width_m, own->across_m);
}

/* Along the water, by way of either end. */
static void set_blend(const splicer *s, const tw_arm *arm, tw_point *points, size_t count)
{
    const tw_axis_node *nodes = s->waters->axis.nodes.items;
    const tw_axis_node *head = &nodes[path_of(s, arm)[0]];
    const tw_axis_node *tail = &nodes[path_of(s, arm)[arm->count - 1]];
    const tw_axis_node *above = &nodes[path_of(s, arm)[arm->count - 2]];
    /* The mouth lies somewhere short of the first node in the sea. */
    double tail_m =
        tail->kind == TW_SEA ? above->to_sea_m - tw_distance(above->at, tail->at) : tail->to_sea_m;
    double length_m = tw_points_length_m(points, count);
    double passed_m = 0;
    for (size_t i = 0; i < count; i++) {
        passed_m += tw_distance(points[i - (i > 0)].at, points[i].at);
        points[i].blend =
            tw_blend_at(tw_min(head->to_sea_m + passed_m, tail_m + length_m - passed_m));
    }
}

static const tw_vec *pin_of(const splicer *s, uint32_t node)
{
    uint32_t point = drawn_point(s, node);
    return point == TW_NO_POINT ? NULL : &s->drawn->points.items[point].at;
}

/* How an arm ends at a node, if nothing leaves it. */
static tw_end end_at(const splicer *s, uint32_t node)
{
    uint32_t point = drawn_point(s, node);
    if (point != TW_NO_POINT)
        return (tw_end)s->drawn->reaches.items[s->drawn->points.items[point].reach].end;
    if (s->waters->axis.nodes.items[node].kind == TW_SEA)
        return TW_END_SEA;
    return s->arms->nodes[node].is_open ? TW_END_EDGE : TW_END_SINK;
}

static bool is_drawn(const tw_flow_node *node)
{
    return node->point != TW_NO_POINT && !node->is_inflow;
}

/* `point_of` takes the arm's point for each node that has no wider one. */
static bool add_arm(splicer *s, const tw_arm *arm, uint32_t *point_of)
{
    const uint32_t *path = path_of(s, arm);
    const tw_axis_node *nodes = s->waters->axis.nodes.items;
    uint32_t last = path[arm->count - 1];
    tw_axis_points *line = &s->line;
    if (!tw_axis_line(s->job, s->waters, path, arm->count, pin_of(s, path[0]), pin_of(s, last),
                      line) ||
        !TW_RESERVE(s->job, &s->made.points, line->count))
        return false;
    keep_own_width(line, 0, 1, nodes[path[0]].radius_m);
    keep_own_width(line, line->count - 1, -1, nodes[last].radius_m);

    tw_reach reach = {.first = (uint32_t)s->made.points.count,
                      .count = (uint32_t)line->count,
                      .end = end_at(s, last)};
    tw_point *points = &s->made.points.items[reach.first];
    double sum_m = 0;
    for (uint32_t i = 0; i < reach.count; i++) {
        points[i] = (tw_point){.at = line->items[i].at,
                               .width_m = line->items[i].width_m,
                               .reach = (uint32_t)s->made.reaches.count};
        sum_m += points[i].width_m;
    }
    reach.width_m = (float)(sum_m / reach.count);
    set_blend(s, arm, points, reach.count);
    s->made.points.count += reach.count;

    for (uint32_t k = 0, i = 0; k < arm->count; k++) {
        while (i + 1 < reach.count && line->items[i + 1].first <= k)
            i++;
        uint32_t *held = &point_of[path[k]];
        if (!is_drawn(&s->arms->nodes[path[k]]) &&
            (*held == TW_NO_POINT || s->made.points.items[*held].width_m < points[i].width_m))
            *held = reach.first + i;
    }
    tw_span span = {junction_of(s, path[0]), junction_of(s, last), arm, 0};
    return TW_PUSH(s->job, &s->made.reaches, reach) && TW_PUSH(s->job, &s->spans, span);
}

static bool list_junctions(splicer *s, tw_spliced *junctions)
{
    size_t count = s->drawn->points.count + s->waters->axis.nodes.count;
    *junctions = (tw_spliced){s->spans.items, {.count = count}, {.count = count}};
    while (tw_buckets_next_pass(s->job, &junctions->leaving))
        for (uint32_t i = (uint32_t)s->spans.count; i-- > 0;)
            tw_buckets_add(&junctions->leaving, s->spans.items[i].head, i);
    while (tw_buckets_next_pass(s->job, &junctions->arriving))
        for (uint32_t i = (uint32_t)s->spans.count; i-- > 0;)
            tw_buckets_add(&junctions->arriving, s->spans.items[i].tail, i);
    return junctions->leaving.members && junctions->arriving.members;
}

/* Links each reach to all that leave its junction. A mouth stays one only if none does. */
static bool link_reaches(splicer *s, const tw_spliced *junctions)
{
    tw_network *made = &s->made;
    const tw_buckets *leaving = &junctions->leaving;
    bool ok = true;
    for (uint32_t i = 0; i < made->reaches.count; i++) {
        uint32_t tail = s->spans.items[i].tail;
        for (uint32_t k = leaving->starts[tail]; ok && k < leaving->starts[tail + 1]; k++) {
            made->reaches.items[i].end = TW_END_JOIN;
            ok = TW_PUSH(s->job, &made->links, (tw_link){i, leaving->members[k]});
        }
    }
    for (size_t i = 0; ok && i < s->drawn->mouths.count; i++) {
        assert(made->reaches.items);
        tw_mouth mouth = s->drawn->mouths.items[i];
        const tw_reach *whole = &s->drawn->reaches.items[mouth.reach];
        mouth.reach = made->points.items[s->new_point[whole->first + whole->count - 1]].reach;
        ok = made->reaches.items[mouth.reach].end == TW_END_JOIN ||
             TW_PUSH(s->job, &made->mouths, mouth);
    }
    for (uint32_t i = 0; ok && i < made->reaches.count; i++)
        if (s->spans.items[i].arm && made->reaches.items[i].end == TW_END_SEA)
            ok = TW_PUSH(s->job, &made->mouths, (tw_mouth){tw_reach_tail(made, i)->at, 0, i, true});
    return ok;
}

typedef struct {
    int64_t cell;
    double heading;
    uint32_t reach;
} name;

static int by_cell_and_heading(const void *a, const void *b)
{
    const name *p = a;
    const name *q = b;
    if (p->cell != q->cell)
        return TW_COMPARE(p->cell, q->cell);
    return p->heading != q->heading ? TW_COMPARE(p->heading, q->heading)
                                    : TW_COMPARE(p->reach, q->reach);
}

static bool name_arms(splicer *s, const tw_frame *frame)
{
    TW_LIST(name) names = {0};
    for (uint32_t i = 0; i < s->made.reaches.count; i++) {
        if (!s->spans.items[i].arm)
            continue;
        /* An end at the edge of the data may be that of this area's window. */
        bool by_head = s->made.reaches.items[i].end == TW_END_EDGE;
        const tw_point *end = by_head ? tw_reach_head(&s->made, i) : tw_reach_tail(&s->made, i);
        tw_vec at = tw_frame_unproject(frame, end->at);
        tw_vec away = tw_sub(tw_frame_unproject(frame, end[by_head ? 1 : -1].at), at);
        int64_t row = (int64_t)floor((at.y + 90) * CELLS_A_DEGREE);
        int64_t column = (int64_t)floor((tw_longitude_near(at.x, 0) + 180) * CELLS_A_DEGREE);
        /* The order begins at an odd angle, since many canals run along the compass. */
        name n = {row * 360 * CELLS_A_DEGREE + column, atan2(away.y + 0.3 * away.x, away.x), i};
        if (!TW_PUSH(s->job, &names, n))
            return false;
    }
    TW_SORT(&names, by_cell_and_heading);
    for (size_t i = 0, rank = 0; i < names.count; i++) {
        rank = i > 0 && names.items[i].cell == names.items[i - 1].cell ? rank + 1 : 0;
        s->made.reaches.items[names.items[i].reach].id =
            TW_FIRST_ARM_ID + names.items[i].cell * IDS_A_CELL + (int64_t)rank;
    }
    return true;
}

bool tw_arms_splice(tw_job *job, const tw_waters *waters, const tw_frame *frame, tw_arms *arms,
                    tw_network *network, tw_spliced *junctions)
{
    assert(network->lakes.count == 0 && network->falls.count == 0);
    size_t node_count = waters->axis.nodes.count;
    splicer s = {.job = job,
                 .waters = waters,
                 .arms = arms,
                 .drawn = network,
                 .made = {.shores = network->shores, .sea_level_m = network->sea_level_m},
                 .sets = tw_sets_new(job, network->points.count + node_count),
                 .new_point = TW_NEW(job, uint32_t, network->points.count)};
    uint32_t *point_of = TW_NEW(job, uint32_t, node_count);
    if (!s.sets || !s.new_point || !point_of || !cut_drawn(&s))
        return false;
    for (size_t i = 0; i < node_count; i++)
        point_of[i] = is_drawn(&arms->nodes[i]) ? s.new_point[arms->nodes[i].point] : TW_NO_POINT;
    for (size_t i = 0; i < arms->arms.count; i++)
        if (!add_arm(&s, &arms->arms.items[i], point_of))
            return false;
    if (!list_junctions(&s, junctions) || !link_reaches(&s, junctions) || !name_arms(&s, frame))
        return false;
    for (size_t i = 0; i < node_count; i++)
        arms->nodes[i].point = point_of[i];
    *network = s.made;
    return true;
}
