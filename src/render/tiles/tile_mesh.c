/* A tile's triangles. A software renderer shades whole blocks of pixels round each triangle, so
 * small ones cost it many times their size. So where the ground is smooth, cells are gathered into
 * square blocks. A block is drawn as a fan through every corner of its neighbours that lies on its
 * outline, so that no crack opens between them. */
#include "render/tiles/tile.h"

/* Within this many cells of a bank there is only this share of the slack, so that the ground stays
 * under a river's sheet, and water stays level. */
static const double BY_BANK_CELLS = 1.5, BY_BANK_SLACK = 0.1;

/* A skirt on hills is at least this deep, for where a mesh gives way beside water. */
static const double LEAST_SKIRT_M = 2, LEAST_SKIRT_CELLS = 0.5;

/* Any skirt hangs and flares by this share of the tile's side, to hide the hairline between tiles
 * that follow the Earth's curve with different vertices. */
static const double HAIR = 0.001;

enum {
    MOST_CELLS = TW_WATER_CELLS
};

typedef struct {
    int x, y, side;
    int part; /* as in tw_mesh_parts */
} block;

typedef struct {
    tw_tile_content *tile;
    int cells;
    double spacing_m, skirt_m;
    size_t block_count;
    block blocks[MOST_CELLS * MOST_CELLS];
    bool is_corner[(MOST_CELLS + 1) * (MOST_CELLS + 1)];
} mesher;

static uint32_t index_at(const mesher *m, int x, int y)
{
    assert(x >= 0 && x <= m->cells && y >= 0 && y <= m->cells);
    return (uint32_t)(y * (m->cells + 1) + x);
}

static double height_of(const mesher *m, uint32_t index)
{
    return m->tile->vertices.items[index].position[2];
}

/* Anticlockwise from the south-west. */
static uint32_t corner_of(const mesher *m, block b, int k)
{
    return index_at(m, b.x + ((k + 1) & 2 ? b.side : 0), b.y + (k & 2 ? b.side : 0));
}

/* Both diagonals are near the bilinear surface if its twist is small. */
static bool is_plain(const mesher *m, block b)
{
    double h[4];
    for (int k = 0; k < 4; k++)
        h[k] = height_of(m, corner_of(m, b, k));
    double twist_m = fabs(h[0] + h[2] - h[1] - h[3]) / 8;
    for (int y = 0; y <= b.side; y++)
        for (int x = 0; x <= b.side; x++) {
            const tw_ground_vertex *v = &m->tile->vertices.items[index_at(m, b.x + x, b.y + y)];
            double east = (double)x / b.side;
            double plane_m =
                tw_mix(tw_mix(h[0], h[1], east), tw_mix(h[3], h[2], east), (double)y / b.side);
            double share = v->bank_m < BY_BANK_CELLS * m->spacing_m ? BY_BANK_SLACK : 1;
            if (fabs(v->position[2] - plane_m) + twist_m >
                share * m->tile->quality->slack * m->spacing_m)
                return false;
        }
    return true;
}

static tw_wetness wetness_of(const mesher *m, block b)
{
    int per_cell = TW_WATER_CELLS / m->cells;
    uint8_t first = m->tile->wetness[(ptrdiff_t)b.y * per_cell][(ptrdiff_t)b.x * per_cell];
    for (int y = b.y * per_cell; y < (b.y + b.side) * per_cell; y++)
        for (int x = b.x * per_cell; x < (b.x + b.side) * per_cell; x++)
            if (m->tile->wetness[y][x] != first)
                return TW_LAND_AND_WATER;
    return (tw_wetness)first;
}

/* A shore's shader is dear, so it is kept to the small blocks that need it. */
static bool is_mixed(const mesher *m, block b)
{
    bool has_plain_quarter = false;
    for (int k = 0, half = b.side / 2; k < 4; k++)
        has_plain_quarter |= wetness_of(m, (block){b.x + (k & 1) * half, b.y + (k >> 1) * half,
                                                   .side = half}) != TW_LAND_AND_WATER;
    return has_plain_quarter && wetness_of(m, b) == TW_LAND_AND_WATER;
}

static void gather(mesher *m, block b)
{
    if (b.side >
            m->cells / TW_LEVEL_CELLS * (m->tile->relief.side || m->tile->is_drowned ? 2 : 1) ||
        (b.side > 1 && (!is_plain(m, b) || is_mixed(m, b)))) {
        int half = b.side / 2;
        for (int k = 0; k < 4; k++)
            gather(m, (block){b.x + (k & 1) * half, b.y + (k >> 1) * half, .side = half});
        return;
    }
    b.part = 4 * (int)wetness_of(m, b) + (2 * b.x >= m->cells) + 2 * (2 * b.y >= m->cells);
    m->blocks[m->block_count++] = b;
    for (int k = 0; k < 4; k++)
        m->is_corner[corner_of(m, b, k)] = true;
}

/* Deep enough to close the crack beside a tile that is two levels coarser or finer, and no deeper:
 * a software renderer pays even for the pixels that are hidden. */
static double skirt_for(const mesher *m)
{
    double hair_m = HAIR * m->cells * m->spacing_m;
    if (!m->tile->relief.side)
        return hair_m;
    double bend_m = 0;
    for (int side = 0; side < 4; side++) {
        int rim = side & 1 ? m->cells : 0;
        uint32_t first = side & 2 ? index_at(m, rim, 0) : index_at(m, 0, rim);
        uint32_t step = side & 2 ? index_at(m, 0, 1) : 1;
        for (uint32_t i = 0; i < (uint32_t)m->cells; i++) {
            uint32_t from = first + (i & ~3U) * step;
            double chord_m = tw_mix(height_of(m, from), height_of(m, from + 4 * step), i % 4 / 4.0);
            bend_m = tw_max(bend_m, fabs(height_of(m, first + i * step) - chord_m));
        }
    }
    return 1.5 * bend_m + LEAST_SKIRT_M +
           (LEAST_SKIRT_CELLS + 2 * m->tile->quality->slack) * m->spacing_m;
}

/* From an edge that runs anticlockwise round the tile. */
static void hang_skirt(const mesher *m, uint32_t from, uint32_t to)
{
    tw_tile_content *tile = m->tile;
    uint32_t hem = (uint32_t)tile->vertices.count;
    double side_m = m->cells * m->spacing_m;
    for (int k = 0; k < 2; k++) {
        tw_ground_vertex v = tile->vertices.items[k ? to : from];
        for (int axis = 0; axis < 2; axis++)
            v.position[axis] += (float)(HAIR * (2 * v.position[axis] - side_m));
        v.position[2] -= (float)m->skirt_m;
        tile->vertices.items[tile->vertices.count++] = v;
    }
    tw_add_triangle(&tile->indices, from, hem, hem + 1);
    tw_add_triangle(&tile->indices, from, hem + 1, to);
}

static void draw_block(const mesher *m, block b)
{
    const int steps[] = {1, m->cells + 1, -1, -m->cells - 1};
    const bool is_rim[] = {b.y == 0, b.x + b.side == m->cells, b.y + b.side == m->cells, b.x == 0};
    uint32_t k[4 * MOST_CELLS + 1] = {corner_of(m, b, 0)}; /* its outline, with the first twice */
    size_t count = 0;
    for (int i = 0, at = (int)k[0]; i < 4 * b.side; i++) {
        at += steps[i / b.side];
        if (!m->is_corner[at])
            continue;
        k[++count] = (uint32_t)at;
        if (is_rim[i / b.side])
            hang_skirt(m, k[count - 1], k[count]);
    }
    tw_indices *indices = &m->tile->indices;
    if (count == 4) {
        /* Along the lower diagonal, so that a channel isn't dammed. */
        int first =
            height_of(m, k[0]) + height_of(m, k[2]) > height_of(m, k[1]) + height_of(m, k[3]);
        tw_add_triangle(indices, k[first], k[first + 1], k[first + 2]);
        tw_add_triangle(indices, k[first], k[first + 2], k[first + 3]);
    }
    for (size_t i = 0; i < count && count > 4; i++)
        tw_add_triangle(indices, index_at(m, b.x + b.side / 2, b.y + b.side / 2), k[i], k[i + 1]);
}

bool tw_tile_triangulate(tw_job *job, tw_tile_content *tile)
{
    size_t cells = (size_t)tile->heights.cells;
    assert(cells <= MOST_CELLS);
    mesher *m = TW_NEW(job, mesher, 1);
    if (!m || !TW_RESERVE(job, &tile->indices, 6 * cells * (cells + 4)) ||
        !TW_RESERVE(job, &tile->vertices, 8 * cells))
        return false;
    m->tile = tile;
    m->cells = (int)cells;
    m->spacing_m = tw_lattice_spacing_m(&tile->heights);
    m->skirt_m = skirt_for(m);
    gather(m, (block){.side = m->cells});
    for (int part = 0; part < 4 * TW_WETNESSES; part++) {
        for (size_t i = 0; i < m->block_count; i++)
            if (m->blocks[i].part == part)
                draw_block(m, m->blocks[i]);
        tile->parts[part + 1] = (uint32_t)tile->indices.count;
    }
    tw_release(job, m);
    return true;
}
