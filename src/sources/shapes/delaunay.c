/* Lawson's algorithm: walk to the triangle, split it in three, and flip sides until all is well. */
#include "sources/shapes/delaunay.h"

/* Differences then fit in 31 bits, their products in 63, and the circle test in 127. */
enum {
    CORNER = (1 << 29) - 1
};

__extension__ typedef __int128 int128;

/* Positive if p is to the left of a-b. */
static int64_t side_of(tw_delaunay_vertex a, tw_delaunay_vertex b, tw_delaunay_vertex p)
{
    return (int64_t)(b.x - a.x) * (p.y - a.y) - (int64_t)(b.y - a.y) * (p.x - a.x);
}

static int64_t squared_distance(tw_delaunay_vertex a, tw_delaunay_vertex b)
{
    return (int64_t)(b.x - a.x) * (b.x - a.x) + (int64_t)(b.y - a.y) * (b.y - a.y);
}

/* Whether p is strictly inside the circle round an anticlockwise triangle. */
static bool is_in_circle(tw_delaunay_vertex a, tw_delaunay_vertex b, tw_delaunay_vertex c,
                         tw_delaunay_vertex p)
{
    return (int128)squared_distance(p, a) * side_of(p, b, c) +
               (int128)squared_distance(p, b) * side_of(p, c, a) +
               (int128)squared_distance(p, c) * side_of(p, a, b) >
           0;
}

static tw_delaunay_vertex start_of(const tw_delaunay *mesh, uint32_t side)
{
    return mesh->vertices.items[mesh->sides.items[side].from];
}

static void set_side(tw_delaunay *mesh, uint32_t side, tw_side value)
{
    mesh->sides.items[side] = value;
    mesh->vertices.items[value.from].side = side;
    mesh->vertices.items[value.from].changed = true;
    if (value.twin != TW_NO_SIDE)
        mesh->sides.items[value.twin].twin = side;
}

bool tw_delaunay_begin(tw_job *job, size_t count, tw_delaunay *mesh)
{
    static const tw_side SIDES[] = {{0, TW_NO_SIDE}, {1, TW_NO_SIDE}, {3, 3},
                                    {0, 2},          {3, TW_NO_SIDE}, {2, TW_NO_SIDE}};
    *mesh = (tw_delaunay){0};
    if (!TW_RESERVE(job, &mesh->vertices, count + 4) ||
        !TW_RESERVE(job, &mesh->sides, 6 * count + TW_COUNT(SIDES)))
        return false;
    for (int k = 0; k < 4; k++)
        mesh->vertices.items[mesh->vertices.count++] =
            (tw_delaunay_vertex){.x = k & 1 ? CORNER : -CORNER, .y = k & 2 ? CORNER : -CORNER};
    for (; mesh->sides.count < TW_COUNT(SIDES); mesh->sides.count++)
        set_side(mesh, (uint32_t)mesh->sides.count, SIDES[mesh->sides.count]);
    return true;
}

/* A side of the triangle that holds p. In a Delaunay triangulation this walk always ends. */
static uint32_t locate(const tw_delaunay *mesh, uint32_t side, tw_delaunay_vertex p)
{
    for (int passed = 0; passed < 3; passed++) {
        if (side_of(start_of(mesh, side), start_of(mesh, tw_side_next(side)), p) < 0) {
            side = mesh->sides.items[side].twin;
            passed = 0;
        }
        side = tw_side_next(side);
    }
    return side;
}

/* Each unchecked side faces the new vertex. If that lies on one, its flat triangle is flipped away
 * like any other. */
static bool flip_until_sound(tw_job *job, tw_delaunay *mesh, uint32_t vertex)
{
    const tw_side *sides = mesh->sides.items;
    while (mesh->unchecked.count > 0) {
        uint32_t near = mesh->unchecked.items[--mesh->unchecked.count];
        uint32_t far = sides[near].twin;
        if (far == TW_NO_SIDE)
            continue;
        uint32_t far_next = tw_side_next(far);
        uint32_t far_previous = tw_side_previous(far);
        if (!is_in_circle(start_of(mesh, far), start_of(mesh, far_next),
                          start_of(mesh, far_previous), mesh->vertices.items[vertex]))
            continue;
        uint32_t near_next = tw_side_next(near);
        tw_side beyond = sides[far_next];
        tw_side within = sides[near_next];
        set_side(mesh, near, beyond);
        set_side(mesh, far, within);
        set_side(mesh, near_next, (tw_side){sides[far_previous].from, far_next});
        set_side(mesh, far_next, (tw_side){vertex, near_next});
        if (!TW_PUSH(job, &mesh->unchecked, near) || !TW_PUSH(job, &mesh->unchecked, far_previous))
            return false;
    }
    return true;
}

static int32_t snap(double metres)
{
    return (int32_t)tw_clamp(rint(metres * TW_DELAUNAY_STEPS_PER_M), 1 - CORNER, CORNER - 1);
}

bool tw_delaunay_insert(tw_job *job, tw_delaunay *mesh, tw_vec point, uint32_t *vertex)
{
    tw_delaunay_vertex p = {.x = snap(point.x), .y = snap(point.y)};
    uint32_t found = locate(mesh, mesh->vertices.items[*vertex].side, p);
    uint32_t first = found - found % 3;
    tw_side outer[3];
    for (uint32_t k = 0; k < 3; k++) {
        outer[k] = mesh->sides.items[first + k];
        *vertex = outer[k].from;
        if (squared_distance(mesh->vertices.items[*vertex], p) == 0)
            return true;
    }
    *vertex = (uint32_t)mesh->vertices.count;
    if (!TW_PUSH(job, &mesh->vertices, p) || !TW_RESERVE(job, &mesh->sides, 6) ||
        !TW_RESERVE(job, &mesh->unchecked, 3))
        return false;
    uint32_t bases[3] = {first, (uint32_t)mesh->sides.count, (uint32_t)mesh->sides.count + 3};
    mesh->sides.count += 6;
    for (int k = 0; k < 3; k++) {
        set_side(mesh, bases[k], outer[k]);
        set_side(mesh, bases[k] + 1, (tw_side){outer[(k + 1) % 3].from, bases[(k + 1) % 3] + 2});
        set_side(mesh, bases[k] + 2, (tw_side){*vertex, bases[(k + 2) % 3] + 1});
        mesh->unchecked.items[mesh->unchecked.count++] = bases[k];
    }
    return flip_until_sound(job, mesh, *vertex);
}

uint32_t tw_delaunay_side(const tw_delaunay *mesh, uint32_t from, uint32_t to)
{
    uint32_t first = mesh->vertices.items[from].side;
    uint32_t side = first;
    while (mesh->sides.items[tw_side_next(side)].from != to) {
        side = tw_side_turn(mesh, side);
        if (side == first)
            return TW_NO_SIDE;
    }
    return side;
}
