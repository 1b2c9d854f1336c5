#include "sources/shapes/water_mesh.h"

/* An edge is as long as the water is wide if the far shore sees it under 53 degrees. */
static const double LEAST_COTANGENT = 0.75;

/* Halving stops at these lengths: for an edge that is only long, for one whose circle has its
 * centre on land, and for one that is no side at all. Sharp corners would go on for ever. */
static const double LONG_EDGE_M = 40, OBTUSE_EDGE_M = 0.5, MISSING_EDGE_M = 0.05;

/* That is 30,000 km of canals 15 m wide. Past it the axis is only rougher. */
enum {
    MAX_ADDED_POINTS = 4000000
};

/* The first samples are the shores' own points, and those that are added follow. */
typedef struct {
    tw_vec at;
    uint32_t vertex;
    uint32_t next; /* along its ring; its own number at the ring's end */
} sample;

typedef TW_LIST(sample) samples;

/* Every 2^k-th point, for falling k. In the order of the rings each point would undo a fan of
 * triangles, and this way it lands beside one that is in already. */
static bool insert_all(tw_job *job, tw_delaunay *delaunay, const tw_indices *order, sample *all)
{
    size_t step = 1;
    while (2 * step <= order->count)
        step *= 2;
    for (; step > 0; step /= 2) {
        for (size_t i = step; i <= order->count; i += 2 * step) {
            sample *s = &all[order->items[i - 1]];
            s->vertex = i > step ? all[order->items[i - step - 1]].vertex : 0;
            if (!tw_delaunay_insert(job, delaunay, s->at, &s->vertex))
                return false;
        }
    }
    return true;
}

static bool needs_halving(const tw_delaunay *delaunay, const sample *from, const sample *to)
{
    double length_m = tw_distance(from->at, to->at);
    if (length_m < MISSING_EDGE_M)
        return false;
    uint32_t side = tw_delaunay_side(delaunay, from->vertex, to->vertex);
    if (side == TW_NO_SIDE)
        return true;
    tw_vec apex = tw_side_start(delaunay, tw_side_previous(side));
    tw_vec a = tw_sub(from->at, apex);
    tw_vec b = tw_sub(to->at, apex);
    if (tw_dot(a, b) < 0)
        return length_m > OBTUSE_EDGE_M;
    return length_m > LONG_EDGE_M && tw_dot(a, b) < LEAST_COTANGENT * tw_cross(a, b);
}

/* A new point may spoil an edge that was good, so this goes round until none changes. */
static bool refine(tw_job *job, tw_delaunay *delaunay, samples *all)
{
    size_t most = all->count + MAX_ADDED_POINTS;
    tw_indices long_edges = {0};
    do {
        long_edges.count = 0;
        for (uint32_t i = 0; i < all->count; i++) {
            const sample *s = &all->items[i];
            if (s->next != i && delaunay->vertices.items[s->vertex].changed &&
                needs_halving(delaunay, s, &all->items[s->next]) && !TW_PUSH(job, &long_edges, i))
                return false;
        }
        for (size_t v = 0; v < delaunay->vertices.count; v++)
            delaunay->vertices.items[v].changed = false;
        if (!TW_RESERVE(job, all, long_edges.count))
            return false;
        for (size_t i = 0; i < long_edges.count; i++) {
            sample *from = &all->items[long_edges.items[i]];
            sample middle = *from;
            middle.at = tw_lerp(from->at, all->items[from->next].at, 0.5);
            if (!tw_delaunay_insert(job, delaunay, middle.at, &middle.vertex))
                return false;
            delaunay->vertices.items[from->vertex].changed = true;
            delaunay->vertices.items[middle.vertex].changed = true;
            from->next = (uint32_t)all->count;
            all->items[all->count++] = middle;
        }
    } while (long_edges.count > 0 && all->count < most);
    return true;
}

static bool list_shores(tw_job *job, const tw_rings *given, const samples *all, tw_water_mesh *mesh)
{
    tw_line *points = &mesh->shores.points;
    mesh->vertex_of = TW_NEW(job, uint32_t, all->count);
    mesh->side_of = TW_NEW(job, uint32_t, all->count);
    if (!mesh->vertex_of || !mesh->side_of || !TW_RESERVE(job, points, all->count))
        return false;
    for (size_t r = 0; r < given->rings.count; r++) {
        tw_ring ring = given->rings.items[r];
        for (uint32_t i = ring.first, end = ring.first + ring.count - 1;;) {
            const sample *s = &all->items[i];
            mesh->vertex_of[points->count] = s->vertex;
            mesh->side_of[points->count] =
                s->next == i
                    ? TW_NO_SIDE
                    : tw_delaunay_side(&mesh->delaunay, s->vertex, all->items[s->next].vertex);
            points->items[points->count++] = s->at;
            if (i == end)
                break;
            i = s->next == i ? i + 1 : s->next;
        }
        if (!tw_rings_close(job, &mesh->shores, ring.tag))
            return false;
    }
    return true;
}

/* Water and land spread from their sides of the shores at once, so that neither can leak far
 * through an edge that is no side. */
static bool find_wet_triangles(tw_job *job, tw_water_mesh *mesh)
{
    const tw_side *sides = mesh->delaunay.sides.items;
    size_t count = mesh->delaunay.sides.count / 3;
    mesh->is_shore = TW_NEW(job, bool, 3 * count);
    mesh->is_wet = TW_NEW(job, bool, count);
    bool *is_known = TW_NEW(job, bool, count);
    uint32_t *queue = TW_NEW(job, uint32_t, count);
    if (!mesh->is_shore || !mesh->is_wet || !is_known || !queue)
        return false;
    size_t end = 0;
    for (int wet = 1; wet >= 0; wet--) {
        for (size_t i = 0; i < mesh->shores.points.count; i++) {
            uint32_t side = mesh->side_of[i];
            if (side == TW_NO_SIDE)
                continue;
            mesh->is_shore[side] = true;
            uint32_t triangle = (wet ? side : sides[side].twin) / 3;
            if (!is_known[triangle]) {
                is_known[triangle] = true;
                mesh->is_wet[triangle] = wet;
                queue[end++] = triangle;
            }
        }
    }
    for (size_t next = 0; next < end; next++) {
        for (uint32_t side = 3 * queue[next]; side < 3 * queue[next] + 3; side++) {
            uint32_t beyond = sides[side].twin / 3;
            if (sides[side].twin == TW_NO_SIDE || is_known[beyond])
                continue;
            is_known[beyond] = true;
            mesh->is_wet[beyond] = mesh->is_wet[queue[next]];
            queue[end++] = beyond;
        }
    }
    tw_release(job, is_known);
    tw_release(job, queue);
    return true;
}

bool tw_water_mesh_build(tw_job *job, const tw_rings *shores, const bool *wanted,
                         tw_water_mesh *mesh)
{
    *mesh = (tw_water_mesh){0};
    samples all = {0};
    tw_indices order = {0};
    if (!TW_RESERVE(job, &all, shores->points.count))
        return false;
    for (size_t r = 0; r < shores->rings.count; r++) {
        tw_ring ring = shores->rings.items[r];
        assert(shores->points.items && all.items && all.count + ring.count <= all.capacity);
        for (uint32_t i = ring.first, end = ring.first + ring.count; i < end; i++) {
            all.items[all.count++] =
                (sample){shores->points.items[i], TW_NO_VERTEX, i + (wanted[r] && i + 1 < end)};
            if (wanted[r] && !TW_PUSH(job, &order, i))
                return false;
        }
    }
    bool ok = tw_delaunay_begin(job, 2 * order.count, &mesh->delaunay) &&
              insert_all(job, &mesh->delaunay, &order, all.items) &&
              refine(job, &mesh->delaunay, &all) && list_shores(job, shores, &all, mesh);
    tw_release(job, all.items);
    return ok && find_wet_triangles(job, mesh);
}
