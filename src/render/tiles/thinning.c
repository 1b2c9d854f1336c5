/* The cells are gathered into square blocks. A block is drawn as a fan through every corner of its
 * neighbours that lies on its outline, so that no crack opens between them. */
#include "render/tiles/thinning.h"

#include <stdlib.h>

/* A block keeps this many spacings from any bank, and this share of its own side. */
static const double CLEAR_SPACINGS = 1.5, CLEAR_SIDES = 0.4;

enum {
    CELLS = TW_TERRAIN_TILE_CELLS,
    SIDE = CELLS + 1,
};

typedef struct {
    uint32_t top, hem; /* its vertices; the same one if no skirt hangs here */
    float height_m, clear_m;
    bool is_meshed, has_cell, is_corner; /* the cell is the one to its north-east */
} knot;

typedef struct {
    int x, y, side;
} block;

typedef struct {
    double spacing_m, slack_m;
    knot knots[SIDE * SIDE];
    block blocks[CELLS * CELLS];
    size_t block_count;
    tw_indices indices;
} thinner;

static knot *knot_at(thinner *t, int x, int y)
{
    assert(x >= 0 && x < SIDE && y >= 0 && y < SIDE);
    return &t->knots[y * SIDE + x];
}

static tw_vec in_cells(const thinner *t, const tw_mesh_vertex *v)
{
    return (tw_vec){round(v->position[0] / t->spacing_m), round(v->position[1] / t->spacing_m)};
}

/* A hem comes after the vertex that it hangs from. */
static void read_vertices(thinner *t, const tw_mesh *mesh, const tw_vertex_extra *field)
{
    tw_carving carving;
    tw_carving_init(&carving, sizeof carving);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const tw_mesh_vertex *v = &mesh->vertices[i];
        /* A vertex's own bank stops at the carving's reach. */
        float own_m = v->bank_m > -carving.reach_m ? v->bank_m : -INFINITY;
        float clear_m = fabsf(field ? field[i].values[3] : own_m);
        tw_vec at = in_cells(t, v);
        knot *k = knot_at(t, (int)at.x, (int)at.y);
        if (!k->is_meshed)
            *k = (knot){i, i, v->position[2], clear_m, .is_meshed = true};
        k->hem = i;
    }
}

/* From above, a skirt's triangles have no area. */
static void read_cells(thinner *t, const tw_mesh *mesh)
{
    for (const uint32_t *i = mesh->indices; i < mesh->indices + mesh->index_count; i += 3) {
        tw_vec corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = in_cells(t, &mesh->vertices[i[k]]);
        tw_box box = tw_box_of(corners, 3);
        if (box.min.x < box.max.x && box.min.y < box.max.y)
            knot_at(t, (int)box.min.x, (int)box.min.y)->has_cell = true;
    }
}

/* Anticlockwise from the south-west. */
static knot *corner_of(thinner *t, block b, int k)
{
    return knot_at(t, b.x + ((k + 1) & 2 ? b.side : 0), b.y + (k & 2 ? b.side : 0));
}

/* Both diagonals are near the bilinear surface if its twist is small. */
static bool is_plain(thinner *t, block b)
{
    double h[4];
    for (int k = 0; k < 4; k++)
        h[k] = corner_of(t, b, k)->height_m;
    double slack_m = t->slack_m - fabs(h[0] + h[2] - h[1] - h[3]) / 8;
    double clear_m = t->spacing_m * tw_max(CLEAR_SPACINGS, CLEAR_SIDES * b.side);
    for (int y = 0; y <= b.side; y++)
        for (int x = 0; x <= b.side; x++) {
            const knot *k = knot_at(t, b.x + x, b.y + y);
            double east = (double)x / b.side;
            double plane_m =
                tw_mix(tw_mix(h[0], h[1], east), tw_mix(h[3], h[2], east), (double)y / b.side);
            if (k->clear_m < clear_m || fabs(k->height_m - plane_m) > slack_m ||
                (x < b.side && y < b.side && !k->has_cell))
                return false;
        }
    return true;
}

static void gather(thinner *t, block b)
{
    if (b.side > 1 && !is_plain(t, b)) {
        int half = b.side / 2;
        for (int k = 0; k < 4; k++)
            gather(t, (block){b.x + (k & 1) * half, b.y + (k >> 1) * half, half});
    } else if (knot_at(t, b.x, b.y)->has_cell) {
        t->blocks[t->block_count++] = b;
        for (int k = 0; k < 4; k++)
            corner_of(t, b, k)->is_corner = true;
    }
}

/* The corners on its outline, anticlockwise, with the first again at the end. */
static size_t outline_of(thinner *t, block b, const knot **outline)
{
    static const ptrdiff_t STEPS[] = {1, SIDE, -1, -SIDE};
    size_t count = 0;
    const knot *k = corner_of(t, b, 0);
    for (int i = 0; i < 4 * b.side; k += STEPS[i++ / b.side])
        if (k->is_corner)
            outline[count++] = k;
    outline[count] = k;
    return count;
}

static bool is_rim(const thinner *t, const knot *from, const knot *to)
{
    div_t a = div((int)(from - t->knots), SIDE);
    div_t b = div((int)(to - t->knots), SIDE);
    return (a.rem == b.rem && a.rem % CELLS == 0) || (a.quot == b.quot && a.quot % CELLS == 0);
}

static void draw_block(thinner *t, block b)
{
    const knot *k[4 * CELLS + 1] = {0};
    size_t count = outline_of(t, b, k);
    if (count == 4) {
        /* Along the lower diagonal, as the mesh itself is cut. */
        int first = k[0]->height_m + k[2]->height_m > k[1]->height_m + k[3]->height_m;
        tw_add_triangle(&t->indices, k[first]->top, k[first + 1]->top, k[first + 2]->top);
        tw_add_triangle(&t->indices, k[first]->top, k[first + 2]->top, k[first + 3]->top);
    }
    const knot *middle = knot_at(t, b.x + b.side / 2, b.y + b.side / 2);
    for (size_t i = 0; i < count; i++) {
        if (count > 4)
            tw_add_triangle(&t->indices, middle->top, k[i]->top, k[i + 1]->top);
        if (k[i]->hem == k[i]->top || !is_rim(t, k[i], k[i + 1]))
            continue;
        tw_add_triangle(&t->indices, k[i]->top, k[i]->hem, k[i + 1]->hem);
        tw_add_triangle(&t->indices, k[i]->top, k[i + 1]->hem, k[i + 1]->top);
    }
}

bool tw_thin_mesh(tw_job *job, double spacing_m, double slack, const tw_vertex_extra *field,
                  tw_mesh *mesh)
{
    if (slack == 0 || mesh->index_count == 0)
        return true;
    thinner *t = TW_NEW(job, thinner, 1);
    if (!t || !TW_RESERVE(job, &t->indices, mesh->index_count))
        return false;
    t->spacing_m = spacing_m;
    t->slack_m = slack * spacing_m;
    read_vertices(t, mesh, field);
    read_cells(t, mesh);
    gather(t, (block){0, 0, CELLS});
    for (size_t i = 0; i < t->block_count; i++)
        draw_block(t, t->blocks[i]);
    mesh->indices = t->indices.items;
    mesh->index_count = t->indices.count;
    tw_release(job, t);
    return true;
}
