/* The centres of the wet triangles' circles, linked across their sides, are the Voronoi diagram of
 * the shores' points. Peeling off its twigs and thinning the rest leaves the medial axis. */
#include "sources/shapes/axis.h"

#include "runtime/base/heap.h"
#include "runtime/geo/polyline.h"

/* A branch stays if its water reaches this far beyond one of its circles: in radii, and outright.
 */
static const double LEAST_BRANCH_RADII = 1.5, LEAST_BRANCH_M = 10;

/* A tip runs on until the radius falls faster than this, which into a square corner is 0.7. */
static const double TIP_SLOPE = 0.4;

/* Circles whose centres are within this many radii become one node. */
static const double SPACING_RADII = 0.25, LEAST_SPACING_M = 0.5;

/* A longer link than a radius is cut, but not below this. */
static const double LEAST_LINK_M = 12;

#define NONE UINT32_MAX

typedef struct {
    tw_vec centre;
    float radius_m;
    float reach_m;   /* to the farthest shore of what has been peeled back to here */
    uint32_t parent; /* that it was peeled back to; NONE while it stands */
    uint32_t heir;   /* the peeled neighbour that has that farthest shore */
    uint32_t node;
    uint32_t degree; /* its neighbours that stand */
} circle;

/* A point of the shores, the one before it, and the outer ring of their water. */
typedef struct {
    uint32_t point, before, body;
} corner;

typedef struct {
    uint32_t a, b;
} node_pair;

typedef struct {
    tw_job *job, *scratch;
    const tw_water_mesh *mesh;
    uint32_t count;    /* of triangles */
    circle *circles;   /* by triangle */
    corner *corners;   /* by vertex */
    tw_indices peeled; /* in order */
    TW_LIST(node_pair) links;
    tw_axis *axis;
} builder;

/* The wet triangle beyond a side of another, or NONE. */
static uint32_t beyond(const builder *b, uint32_t side)
{
    uint32_t twin = b->mesh->delaunay.sides.items[side].twin;
    return twin != TW_NO_SIDE && b->mesh->is_wet[twin / 3] && !b->mesh->is_shore[side] &&
                   !b->mesh->is_shore[twin]
               ? twin / 3
               : NONE;
}

static uint32_t standing_beyond(const builder *b, uint32_t side)
{
    uint32_t triangle = beyond(b, side);
    return triangle != NONE && b->circles[triangle].parent == NONE ? triangle : NONE;
}

static circle circle_of(const builder *b, uint32_t triangle)
{
    tw_vec corners[3];
    circle c = {.parent = NONE, .heir = NONE, .node = TW_NO_NODE};
    for (uint32_t k = 0; k < 3; k++)
        corners[k] = tw_side_start(&b->mesh->delaunay, 3 * triangle + k);
    tw_vec u = tw_sub(corners[1], corners[0]);
    tw_vec v = tw_sub(corners[2], corners[0]);
    tw_vec offset = tw_scale(tw_left(tw_sub(tw_scale(u, tw_dot(v, v)), tw_scale(v, tw_dot(u, u)))),
                             0.5 / tw_cross(u, v));
    c.centre = tw_add(corners[0], offset);
    c.radius_m = (float)tw_length(offset);
    bool is_ashore = !tw_is_position(c.centre);
    for (uint32_t k = 0; k < 3; k++) {
        bool is_open = beyond(b, 3 * triangle + k) != NONE;
        tw_vec span = tw_sub(corners[(k + 1) % 3], corners[k]);
        c.degree += is_open;
        is_ashore |= !is_open && tw_cross(span, tw_sub(c.centre, corners[k])) < 0;
    }
    /* In a sliver too thin to refine. */
    if (is_ashore) {
        c.centre = tw_add(corners[0], tw_scale(tw_add(u, v), 1.0 / 3));
        c.radius_m = 0;
    }
    c.reach_m = c.radius_m;
    return c;
}

/* Takes leaves off, the shortest twigs first, until each that is left stands for a true branch. */
static bool peel(builder *b)
{
    tw_heap leaves = {0};
    for (uint32_t t = 0; t < b->count; t++) {
        if (!b->mesh->is_wet[t])
            continue;
        b->circles[t] = circle_of(b, t);
        if (b->circles[t].degree == 1 &&
            !tw_heap_push(b->scratch, &leaves, tw_key_of_float(b->circles[t].reach_m), t))
            return false;
    }
    for (uint32_t key; leaves.count > 0;) {
        uint32_t t = tw_heap_pop(&leaves, &key);
        circle *leaf = &b->circles[t];
        if (leaf->degree != 1 || leaf->reach_m - leaf->radius_m >
                                     tw_max(LEAST_BRANCH_RADII * leaf->radius_m, LEAST_BRANCH_M))
            continue;
        for (uint32_t side = 3 * t; leaf->parent == NONE; side++)
            leaf->parent = standing_beyond(b, side);
        circle *parent = &b->circles[leaf->parent];
        float reach_m = leaf->reach_m + (float)tw_distance(leaf->centre, parent->centre);
        if (reach_m >= parent->reach_m) {
            parent->reach_m = reach_m;
            parent->heir = t;
        }
        if (!TW_PUSH(b->scratch, &b->peeled, t) ||
            (--parent->degree == 1 &&
             !tw_heap_push(b->scratch, &leaves, tw_key_of_float(parent->reach_m), leaf->parent)))
            return false;
    }
    return true;
}

/* Peeling stops well short of a channel's end. This puts back what lay on the way there. */
static void regrow(builder *b, uint32_t tip)
{
    circle *circles = b->circles;
    uint32_t best = tip;
    double best_m = circles[tip].radius_m;
    double passed_m = 0;
    for (uint32_t t = tip, next; (next = circles[t].heir) != NONE; t = next) {
        passed_m += tw_distance(circles[t].centre, circles[next].centre);
        double score_m = circles[next].radius_m + TIP_SLOPE * passed_m;
        if (score_m > best_m && circles[next].radius_m >= LEAST_SPACING_M) {
            best_m = score_m;
            best = next;
        }
    }
    for (uint32_t t = tip; t != best; t = circles[t].heir) {
        circles[t].degree++;
        circles[circles[t].heir].parent = NONE;
    }
    circles[best].heir = NONE;
}

/* Lists the ways to p from the edges that meet at a triangle's corners. */
static size_t ways_from_shore(const builder *b, uint32_t triangle, tw_vec p, tw_vec ways[6])
{
    const tw_rings *shores = &b->mesh->shores;
    size_t count = 0;
    for (uint32_t side = 3 * triangle; side < 3 * triangle + 3; side++) {
        const corner *c = &b->corners[b->mesh->delaunay.sides.items[side].from];
        const tw_vec *at = &shores->points.items[c->point];
        ways[count++] = tw_from_segment(shores->points.items[c->before], at[0], p);
        ways[count++] = tw_from_segment(at[0], at[1], p);
    }
    return count;
}

/* The shortest of the ways that has a negative product with `against`, or else that itself. */
static tw_vec shortest(const tw_vec *ways, size_t count, const tw_vec *against)
{
    const tw_vec *best = NULL;
    for (const tw_vec *way = ways; way < ways + count; way++)
        if ((!against || tw_dot(*way, *against) < 0) &&
            (!best || tw_dot(*way, *way) < tw_dot(*best, *best)))
            best = way;
    assert(best || against);
    return best ? *best : *against;
}

/* A circle through points bulges over the edges between them. This one only touches those. */
static tw_axis_node inscribe(const builder *b, uint32_t triangle)
{
    tw_vec ways[6];
    tw_vec at = b->circles[triangle].centre;
    size_t count = ways_from_shore(b, triangle, at, ways);
    tw_vec near = shortest(ways, count, NULL);
    double excess_m = tw_length(shortest(ways, count, &near)) - tw_length(near);
    at = tw_add(at, tw_scale(tw_unit(near), excess_m / 2));
    near = shortest(ways, ways_from_shore(b, triangle, at, ways), NULL);
    const corner *c = &b->corners[b->mesh->delaunay.sides.items[3 * (size_t)triangle].from];
    return (tw_axis_node){
        .at = at, .radius_m = (float)tw_length(near), .to_sea_m = INFINITY, .body = c->body};
}

/* Makes a node of a circle, and of all near it that have none yet. */
static bool found_node(builder *b, uint32_t seed, tw_indices *stack)
{
    circle *circles = b->circles;
    double spacing_m = tw_max(SPACING_RADII * circles[seed].radius_m, LEAST_SPACING_M);
    circles[seed].node = (uint32_t)b->axis->nodes.count;
    if (!TW_PUSH(b->job, &b->axis->nodes, inscribe(b, seed)) || !TW_PUSH(b->scratch, stack, seed))
        return false;
    while (stack->count > 0) {
        uint32_t t = stack->items[--stack->count];
        for (uint32_t side = 3 * t; side < 3 * t + 3; side++) {
            uint32_t next = standing_beyond(b, side);
            if (next == NONE || circles[next].node != TW_NO_NODE ||
                tw_distance(circles[next].centre, circles[seed].centre) > spacing_m)
                continue;
            circles[next].node = circles[seed].node;
            if (!TW_PUSH(b->scratch, stack, next))
                return false;
        }
    }
    return true;
}

static bool stands(const builder *b, uint32_t triangle)
{
    return b->mesh->is_wet[triangle] && b->circles[triangle].parent == NONE;
}

/* Forks and tips go first, so that they keep their places. Then the widest circles do: the order of
 * the triangles depends on the area, and neighbours must find the same nodes. */
static bool found_nodes(builder *b)
{
    tw_indices stack = {0};
    tw_heap seeds = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t t = 0; t < b->count; t++) {
            const circle *c = &b->circles[t];
            if (stands(b, t) && c->node == TW_NO_NODE && (pass == 1 || c->degree != 2) &&
                !tw_heap_push(b->scratch, &seeds, tw_key_of_float(-c->radius_m), t))
                return false;
        }
        for (uint32_t key; seeds.count > 0;) {
            uint32_t t = tw_heap_pop(&seeds, &key);
            if (b->circles[t].node == TW_NO_NODE && !found_node(b, t, &stack))
                return false;
        }
    }
    for (size_t i = b->peeled.count; i-- > 0;) {
        circle *c = &b->circles[b->peeled.items[i]];
        if (c->parent != NONE)
            c->node = b->circles[c->parent].node;
    }
    return true;
}

/* Links the nodes on either hand of a side, through more nodes if they are far apart. */
static bool link_across(builder *b, uint32_t side, uint32_t from, uint32_t to)
{
    tw_axis *axis = b->axis;
    tw_axis_node end = axis->nodes.items[to];
    for (;;) {
        tw_axis_node node = axis->nodes.items[from];
        double length_m = tw_distance(node.at, end.at);
        double step_m = tw_max(node.radius_m, LEAST_LINK_M);
        if (length_m <= 1.25 * tw_max(tw_min(node.radius_m, end.radius_m), LEAST_LINK_M))
            return TW_PUSH(b->scratch, &b->links, (node_pair){from, to});
        node.at = tw_lerp(node.at, end.at, tw_min(step_m / length_m, 0.5));
        tw_vec ways[12];
        size_t count = ways_from_shore(b, side / 3, node.at, ways);
        count += ways_from_shore(b, beyond(b, side), node.at, ways + count);
        node.radius_m = (float)tw_length(shortest(ways, count, NULL));
        uint32_t added = (uint32_t)axis->nodes.count;
        if (!TW_PUSH(b->scratch, &b->links, (node_pair){from, added}) ||
            !TW_PUSH(b->job, &axis->nodes, node))
            return false;
        from = added;
    }
}

static bool link_nodes(builder *b)
{
    for (uint32_t side = 0; side < 3 * b->count; side++) {
        uint32_t other = stands(b, side / 3) ? standing_beyond(b, side) : NONE;
        if (other != NONE && b->circles[side / 3].node < b->circles[other].node &&
            !link_across(b, side, b->circles[side / 3].node, b->circles[other].node))
            return false;
    }
    tw_buckets *links = &b->axis->links;
    links->count = b->axis->nodes.count;
    while (tw_buckets_next_pass(b->job, links)) {
        for (size_t i = 0; i < b->links.count; i++) {
            tw_buckets_add(links, b->links.items[i].a, b->links.items[i].b);
            tw_buckets_add(links, b->links.items[i].b, b->links.items[i].a);
        }
    }
    return links->members != NULL;
}

/* Of the nodes of the wet triangles round a vertex. */
static uint32_t widest_node(const builder *b, uint32_t vertex)
{
    const tw_axis_node *nodes = b->axis->nodes.items;
    uint32_t widest = TW_NO_NODE;
    uint32_t first = b->mesh->delaunay.vertices.items[vertex].side;
    uint32_t side = first;
    do {
        uint32_t node = b->mesh->is_wet[side / 3] ? b->circles[side / 3].node : TW_NO_NODE;
        if (node != TW_NO_NODE &&
            (widest == TW_NO_NODE || nodes[node].radius_m > nodes[widest].radius_m))
            widest = node;
        side = tw_side_turn(&b->mesh->delaunay, side);
    } while (side != first);
    return widest;
}

static bool tie_to_shores(const builder *b)
{
    const tw_water_mesh *mesh = b->mesh;
    tw_axis *axis = b->axis;
    axis->node_of = TW_NEW(b->job, uint32_t, mesh->shores.points.count);
    axis->widest_of = TW_NEW(b->job, uint32_t, mesh->shores.points.count);
    if (!axis->node_of || !axis->widest_of)
        return false;
    for (uint32_t r = 0; r < mesh->shores.rings.count; r++) {
        tw_ring ring = mesh->shores.rings.items[r];
        uint32_t last = ring.first + ring.count - 1;
        for (uint32_t i = ring.first; i <= last; i++) {
            uint32_t side = mesh->side_of[i == last ? ring.first : i];
            uint32_t vertex = mesh->vertex_of[i];
            axis->widest_of[i] = vertex == TW_NO_VERTEX ? TW_NO_NODE : widest_node(b, vertex);
            axis->node_of[i] = side == TW_NO_SIDE ? axis->widest_of[i] : b->circles[side / 3].node;
        }
    }
    for (uint32_t n = 0; n < axis->nodes.count; n++) {
        tw_axis_node *node = &axis->nodes.items[n];
        if (!TW_PUSH(b->job, &axis->tree,
                     (tw_box_node){{node->at, node->at}, node->radius_m, n, 1}))
            return false;
    }
    return tw_box_tree_build(b->job, &axis->tree);
}

static void list_corners(const builder *b)
{
    const tw_rings *shores = &b->mesh->shores;
    for (uint32_t r = 0, body = 0; r < shores->rings.count; r++) {
        tw_ring ring = shores->rings.items[r];
        body = tw_ring_area_m2(shores, ring) >= 0 ? r : body;
        uint32_t last = ring.first + ring.count - 1;
        for (uint32_t i = ring.first; i < last && b->mesh->vertex_of[i] != TW_NO_VERTEX; i++)
            b->corners[b->mesh->vertex_of[i]] =
                (corner){i, i > ring.first ? i - 1 : last - 1, body};
    }
}

bool tw_axis_build(tw_job *job, const tw_water_mesh *mesh, tw_axis *axis)
{
    *axis = (tw_axis){0};
    tw_job scratch = tw_job_child(job);
    builder b = {job, &scratch, mesh, (uint32_t)(mesh->delaunay.sides.count / 3), .axis = axis};
    b.circles = TW_NEW(&scratch, circle, b.count);
    b.corners = TW_NEW(&scratch, corner, mesh->delaunay.vertices.count);
    bool ok = b.circles && b.corners && peel(&b);
    if (ok)
        list_corners(&b);
    for (uint32_t t = 0; ok && t < b.count; t++)
        if (stands(&b, t) && b.circles[t].degree <= 1)
            regrow(&b, t);
    ok = ok && found_nodes(&b) && link_nodes(&b) && tie_to_shores(&b);
    return tw_job_end_child(&scratch, job) && ok;
}

uint32_t tw_axis_nearest(const tw_axis *axis, tw_vec p, double reach_m)
{
    uint32_t nearest = TW_NO_NODE;
    tw_box_search search;
    tw_axis_search(axis, p, reach_m, &search);
    for (uint32_t n; tw_box_search_next(&search, &n);) {
        double gap_m = tw_distance(p, axis->nodes.items[n].at) - axis->nodes.items[n].radius_m;
        if (gap_m <= search.reach) {
            search.reach = gap_m;
            nearest = n;
        }
    }
    return nearest;
}
