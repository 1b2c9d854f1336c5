/* A chunk's ground and still water, as one watertight surface each.
 *
 * Cells are halved until they are farther from every bank than they are wide. A cell takes in every
 * vertex that smaller ones put on its rim, so there are no T-junctions, and no skirts. Each chunk
 * also divides its neighbours' cells along its edge, which is how they agree without meeting. */
#include "export/chunk.h"
#include "runtime/terrain/mesh.h"

#include <string.h>

enum {
    SIDE = TW_CHUNK_CELLS,
    BLOCK = 16, /* the finest cells are fetched in squares of this many a side */
    SURFACES = TW_STILL_MESH + 1,
};

/* In spacings from the chunk's corner. */
typedef struct {
    int x, y, side;
} cell;

typedef struct {
    bool is_corner;
    bool is_coarse; /* on a larger cell's rim: far from banks, so it has the ground's own height */
    bool exists[SURFACES];
    uint32_t numbers[SURFACES]; /* in each mesh, plus one */
} knot;

typedef struct {
    tw_chunk *chunk;
    TW_LIST(cell) cells;
    bool wanted[SIDE / BLOCK][SIDE / BLOCK];
    knot knots[SIDE + 1][SIDE + 1];
    TW_LIST(tw_mesh_vertex) found;
    uint32_t places[SIDE + 1][SIDE + 1][SURFACES]; /* in `found` */
} lattice;

static tw_vec metres_of(const tw_chunk *chunk, int x, int y)
{
    return tw_scale(tw_add(chunk->corner, (tw_vec){x, y}), chunk->plan->spacing_m);
}

/* ---- Dividing ------------------------------------------------------------------------------- */

static bool is_in_chunk(int x, int y)
{
    return x >= 0 && x <= SIDE && y >= 0 && y <= SIDE;
}

/* Anticlockwise from its south-west corner, for 4 * side steps. */
static cell rim_point(cell c, int step)
{
    int along = step % c.side;
    const cell points[] = {{c.x + along, c.y, 0},
                           {c.x + c.side, c.y + along, 0},
                           {c.x + c.side - along, c.y + c.side, 0},
                           {c.x, c.y + c.side - along, 0}};
    return points[step / c.side];
}

static bool keep_cell(lattice *l, cell c)
{
    for (int step = 0; step < 4 * c.side; step++) {
        cell at = rim_point(c, step);
        if (is_in_chunk(at.x, at.y)) {
            l->knots[at.y][at.x].is_corner |= step % c.side == 0;
            l->knots[at.y][at.x].is_coarse |= c.side > 1;
        }
    }
    if (!is_in_chunk(c.x, c.y) || !is_in_chunk(c.x + c.side, c.y + c.side))
        return true;
    l->wanted[c.y / BLOCK][c.x / BLOCK] |= c.side == 1;
    return TW_PUSH(&l->chunk->job, &l->cells, c);
}

static bool data_ends_in(const tw_area *area, tw_box box)
{
    int voids = 0;
    for (int k = 0; k < 4; k++) {
        tw_vec at = tw_box_corner(box, k);
        voids += isnan(tw_uncarved_height_at(area, at.x, at.y)) != 0;
    }
    return voids % 4 != 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): it halves, so it goes 8 deep at most */
static bool divide(lattice *l, cell c, tw_waterline *lines, size_t count)
{
    assert(c.side > 0 && (c.side & (c.side - 1)) == 0);
    const tw_chunk *chunk = l->chunk;
    const tw_mesh_plan *plan = chunk->plan;
    tw_box cells = tw_box_move((tw_box){{c.x, c.y}, {c.x + c.side, c.y + c.side}}, chunk->corner);
    if (c.x > SIDE || c.y > SIDE || c.x + c.side < 0 || c.y + c.side < 0 ||
        !tw_boxes_meet(tw_box_grow(cells, -0.5), plan->cells))
        return true;
    if (c.side == 1)
        return keep_cell(l, c);
    tw_box box = {metres_of(chunk, c.x, c.y), metres_of(chunk, c.x + c.side, c.y + c.side)};
    double margin_m =
        tw_max(c.side * plan->spacing_m, c.side > TW_CARVED_CELL ? plan->carving.reach_m : 0);
    count = tw_waterlines_near(lines, count, box, margin_m);
    if (count == 0 && c.side <= plan->coarsest && tw_box_holds_box(plan->cells, cells) &&
        !data_ends_in(chunk->area, box))
        return keep_cell(l, c);
    int half = c.side / 2;
    for (int k = 0; k < 4; k++)
        if (!divide(l, (cell){c.x + k % 2 * half, c.y + k / 2 * half, half}, lines, count))
            return false;
    return true;
}

static bool divide_all(lattice *l, const tw_waterline *lines, size_t count)
{
    tw_waterline *own = TW_NEW(&l->chunk->job, tw_waterline, count);
    if (!own)
        return false;
    memcpy(own, lines, count * sizeof *own);
    for (int k = 0; k < 9; k++)
        if (!divide(l, (cell){(k % 3 - 1) * SIDE, (k / 3 - 1) * SIDE, SIDE}, own, count))
            return false;
    return true;
}

/* ---- Vertices ------------------------------------------------------------------------------- */

static bool set_vertex(lattice *l, int x, int y, tw_chunk_mesh surface, tw_mesh_vertex vertex)
{
    assert(is_in_chunk(x, y));
    if (isnan(vertex.position[2]))
        return true;
    vertex.position[0] = (float)(x * l->chunk->plan->spacing_m);
    vertex.position[1] = (float)(y * l->chunk->plan->spacing_m);
    l->knots[y][x].exists[surface] = true;
    l->places[y][x][surface] = (uint32_t)l->found.count;
    return TW_PUSH(&l->chunk->job, &l->found, vertex);
}

static float height_of(const lattice *l, cell at, tw_chunk_mesh surface)
{
    assert(l->knots[at.y][at.x].exists[surface]);
    return l->found.items[l->places[at.y][at.x][surface]].position[2];
}

static bool copy_vertices(lattice *l, cell block, tw_chunk_mesh surface, const tw_mesh *mesh)
{
    double spacing_m = l->chunk->plan->spacing_m;
    for (const tw_mesh_vertex *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++) {
        int x = block.x + (int)lrint(v->position[0] / spacing_m);
        int y = block.y + (int)lrint(v->position[1] / spacing_m);
        const knot *k = &l->knots[y][x];
        if (k->is_corner && !k->is_coarse && !set_vertex(l, x, y, surface, *v))
            return false;
    }
    return true;
}

/* Beside water, the library's meshes give way so that no triangle rises through it. */
static bool fetch_block(lattice *l, cell block)
{
    tw_chunk *chunk = l->chunk;
    tw_vec min = metres_of(chunk, block.x, block.y);
    tw_mesh_square square = {sizeof square, min.x, min.y, BLOCK * chunk->plan->spacing_m,
                             .cells = BLOCK};
    tw_mesh *still = NULL;
    tw_mesh *ground = tw_ground_mesh(chunk->ground, &square, &still, &chunk->job.error);
    bool ok = ground && copy_vertices(l, block, TW_GROUND_MESH, ground) &&
              copy_vertices(l, block, TW_STILL_MESH, still);
    tw_mesh_free(ground);
    tw_mesh_free(still);
    return ok;
}

/* Where the ground ends, the side that is there serves alone. */
static double slope_at(const tw_ground *ground, tw_vec at, double height_m, tw_vec step)
{
    double ahead_m = tw_height_at(ground, at.x + step.x, at.y + step.y) - height_m;
    double behind_m = height_m - tw_height_at(ground, at.x - step.x, at.y - step.y);
    double rise_m = (fmin(ahead_m, behind_m) + fmax(ahead_m, behind_m)) / 2;
    return isnan(rise_m) ? 0 : rise_m / tw_length(step);
}

/* Any water this far from a river is a lake or the sea. */
static bool probe_vertex(lattice *l, int x, int y)
{
    const tw_chunk *chunk = l->chunk;
    double step_m = chunk->plan->spacing_m;
    double reach_m = chunk->plan->carving.reach_m;
    tw_vec at = metres_of(chunk, x, y);
    tw_levels levels = {.size = sizeof levels};
    tw_levels_at(chunk->ground, at.x, at.y, &levels);
    tw_vec slope = {slope_at(chunk->ground, at, levels.ground_m, (tw_vec){step_m, 0}),
                    slope_at(chunk->ground, at, levels.ground_m, (tw_vec){0, step_m})};

    tw_mesh_vertex still = {.position[2] = (float)levels.level_m,
                            .normal[2] = 1,
                            .bank_m = (float)(isnan(levels.level_m) ? reach_m : -reach_m),
                            .depth_m = (float)levels.depth_m,
                            .opacity = 1};
    tw_mesh_vertex ground = {.position[2] = (float)levels.ground_m,

                             .bank_m = still.bank_m,
                             .opacity = 1};
    tw_mesh_set_normal(&ground, slope);
    return set_vertex(l, x, y, TW_GROUND_MESH, ground) && set_vertex(l, x, y, TW_STILL_MESH, still);
}

static bool find_vertices(lattice *l)
{
    for (int y = 0; y < SIDE; y += BLOCK)
        for (int x = 0; x < SIDE; x += BLOCK)
            if (l->wanted[y / BLOCK][x / BLOCK] && !fetch_block(l, (cell){x, y, BLOCK}))
                return false;
    for (int y = 0; y <= SIDE; y++)
        for (int x = 0; x <= SIDE; x++)
            if (l->knots[y][x].is_corner && l->knots[y][x].is_coarse && !probe_vertex(l, x, y))
                return false;
    return true;
}

/* ---- Triangles ------------------------------------------------------------------------------ */

static bool add_triangle(lattice *l, tw_chunk_mesh surface, cell a, cell b, cell c)
{
    const cell corners[] = {a, b, c};
    uint32_t v[3];
    for (int k = 0; k < 3; k++) {
        uint32_t *number = &l->knots[corners[k].y][corners[k].x].numbers[surface];
        uint32_t place = l->places[corners[k].y][corners[k].x][surface];
        if (!*number) {
            if (!tw_chunk_add_vertex(l->chunk, surface, &l->found.items[place]))
                return false;
            *number = (uint32_t)l->chunk->meshes[surface].vertices.count;
        }
        v[k] = *number - 1;
    }
    return tw_chunk_add_triangle(l->chunk, surface, v[0], v[1], v[2]);
}

/* It is cut along its lower diagonal, so that a channel isn't dammed. */
static bool add_square(lattice *l, tw_chunk_mesh surface, const cell rim[4])
{
    int first = height_of(l, rim[0], surface) + height_of(l, rim[2], surface) >
                height_of(l, rim[1], surface) + height_of(l, rim[3], surface);
    return add_triangle(l, surface, rim[first], rim[first + 1], rim[first + 2]) &&
           add_triangle(l, surface, rim[first], rim[first + 2], rim[(first + 3) % 4]);
}

static bool add_fan(lattice *l, tw_chunk_mesh surface, cell c, const cell *rim, int count)
{
    assert(c.side >= 2 && count > 4);
    cell hub = {c.x + c.side / 2, c.y + c.side / 2, 0};
    const bool *exists = &l->knots[hub.y][hub.x].exists[surface];
    bool ok = *exists || probe_vertex(l, hub.x, hub.y);
    for (int k = 0; ok && *exists && k < count; k++)
        ok = add_triangle(l, surface, hub, rim[k], rim[(k + 1) % count]);
    return ok;
}

static bool add_cell(lattice *l, tw_chunk_mesh surface, cell c)
{
    cell rim[4 * SIDE];
    int count = 0;
    for (int step = 0; step < 4 * c.side; step++) {
        cell at = rim_point(c, step);
        const knot *k = &l->knots[at.y][at.x];
        if (k->is_corner && !k->exists[surface])
            return true;
        if (k->is_corner)
            rim[count++] = at;
    }
    return count == 4 ? add_square(l, surface, rim) : add_fan(l, surface, c, rim, count);
}

bool tw_chunk_mesh_ground(tw_chunk *chunk, const tw_waterline *lines, size_t count)
{
    lattice *l = TW_NEW(&chunk->job, lattice, 1);
    if (!l)
        return false;
    l->chunk = chunk;
    bool ok = divide_all(l, lines, count) && find_vertices(l);
    for (size_t i = 0; ok && i < l->cells.count; i++)
        ok = add_cell(l, TW_GROUND_MESH, l->cells.items[i]) &&
             add_cell(l, TW_STILL_MESH, l->cells.items[i]);
    tw_release(&chunk->job, l->found.items);
    tw_release(&chunk->job, l);
    return ok;
}
