/* From the last lattice to square tiles. These yield once more to the water, to the very tile: a
 * river's floor is its bed, and no ground beside it or round a lake is left below the water. */
#include "runtime/geo/polyline.h"
#include "sources/generate/drainage/drainage.h"
#include "sources/generate/height_noise.h"

/* Beyond a river's floor, the ground is held up for the first of these many tiles, and free by the
 * second. */
static const double HELD_TILES = 1.5, FREE_TILES = 4;

typedef struct {
    const tw_level *level;
    tw_box window;
    double tile_m;
    tw_terrain *terrain;
    float *beyond_m, *beds_m; /* by tile: from the nearest floor, and its bed */
    float *least_m;           /* the highest bed that it lies beside, where two rivers come close */
} tiler;

/* Counted from the world's origin, so that every window puts a tile in the very same place. */
static tw_vec place_of(const tiler *t, size_t tile)
{
    size_t row = tile / t->terrain->grid.columns;
    return (tw_vec){t->window.min.x + ((double)(tile % t->terrain->grid.columns) + 0.5) * t->tile_m,
                    t->window.max.y - ((double)row + 0.5) * t->tile_m};
}

typedef void tile_visitor(const tiler *t, size_t tile, const void *what);

static void visit_box(const tiler *t, tw_box box, tile_visitor *visit, const void *what)
{
    const tw_grid *grid = &t->terrain->grid;
    size_t west = (size_t)tw_clamp((box.min.x - t->window.min.x) / t->tile_m, 0, grid->columns);
    size_t east = (size_t)tw_clamp((box.max.x - t->window.min.x) / t->tile_m + 1, 0, grid->columns);
    size_t north = (size_t)tw_clamp((t->window.max.y - box.max.y) / t->tile_m, 0, grid->rows);
    size_t south = (size_t)tw_clamp((t->window.max.y - box.min.y) / t->tile_m + 1, 0, grid->rows);
    for (size_t row = north; row < south; row++)
        for (size_t column = west; column < east; column++)
            visit(t, row * grid->columns + column, what);
}

static void meet_lake(const tiler *t, size_t tile, const void *lake)
{
    float *height_m = &t->terrain->heights[tile];
    *height_m = (float)tw_pool_height_m(lake, t->level->index, place_of(t, tile), *height_m);
}

typedef struct {
    const tw_river_point *ends[2];
    double floor_m;
    tw_vec onward; /* along the next edge */
    bool is_first;
} edge;

static void meet_edge(const tiler *t, size_t tile, const void *what)
{
    const edge *e = what;
    tw_vec at = place_of(t, tile);
    double along = tw_nearest_along(e->ends[0]->at, e->ends[1]->at, at);
    float beyond_m =
        (float)(tw_distance(at, tw_lerp(e->ends[0]->at, e->ends[1]->at, along)) - e->floor_m);
    /* Of this edge, of the corner at its end, or of a spring. */
    bool is_abreast =
        along == 0 ? e->is_first : along < 1 || tw_dot(tw_sub(at, e->ends[1]->at), e->onward) <= 0;
    float bed_m = (float)tw_mix(tw_river_height_m(t->level, e->ends[0]),
                                tw_river_height_m(t->level, e->ends[1]), along);
    if (beyond_m <= t->tile_m && is_abreast)
        t->least_m[tile] = fmaxf(t->least_m[tile], bed_m);
    if (beyond_m >= t->beyond_m[tile])
        return;
    t->beyond_m[tile] = beyond_m;
    t->beds_m[tile] = bed_m;
}

static void meet_rivers(const tiler *t)
{
    const tw_river_points *rivers = &t->level->rivers;
    tw_rivers_find_mains(rivers);
    for (const tw_river_point *from = rivers->items; from < rivers->items + rivers->count; from++) {
        if (from->next == TW_NONE || from->catchment_m2 < TW_LEAST_WET_M2)
            continue;
        const tw_river_point *to = &rivers->items[from->next];
        edge e = {{from, to},
                  tw_floor_m(from),
                  tw_sub(to->next == TW_NONE ? to->at : rivers->items[to->next].at, to->at),
                  from->main == TW_NONE ||
                      rivers->items[from->main].catchment_m2 < TW_LEAST_WET_M2};
        tw_box box = tw_segment_box(from->at, to->at);
        visit_box(t, tw_box_grow(box, e.floor_m + FREE_TILES * t->tile_m), meet_edge, &e);
    }
}

/* A lake's bed is left as it is. */
static void mark_lake(const tiler *t, size_t tile, const void *lake)
{
    if (t->beyond_m[tile] < FREE_TILES * t->tile_m &&
        tw_pool_beyond_m(lake, t->level->index, place_of(t, tile)) < 0)
        t->beyond_m[tile] = INFINITY;
}

static void visit_lakes(const tiler *t, tile_visitor *visit)
{
    for (size_t i = 0; i < t->level->lakes.count; i++) {
        const tw_pool *lake = &t->level->lakes.items[i];
        double reach_m = 1.6 * tw_pool_reach_m(lake) + 4 * TW_USUAL_TILE_M;
        visit_box(t, tw_box_grow((tw_box){lake->at, lake->at}, reach_m), visit, lake);
    }
}

static double yielded_height(const tiler *t, size_t tile)
{
    double height_m = t->terrain->heights[tile];
    double tiles = t->beyond_m[tile] / t->tile_m;
    double bed_m = t->beds_m[tile];
    if (tiles >= FREE_TILES)
        return height_m;
    double freedom = height_m > bed_m ? tw_smoothstep(0.5, HELD_TILES + 1, tiles)
                                      : tw_smoothstep(HELD_TILES, FREE_TILES, tiles);
    return tw_max(tw_mix(bed_m, height_m, freedom), t->least_m[tile]);
}

bool tw_drainage_tiles(const tw_level *level, const tw_drainage_request *request,
                       const tw_grid *grid, tw_terrain *terrain)
{
    size_t count = (size_t)grid->columns * grid->rows;
    tiler t = {level,
               request->window,
               (request->window.max.x - request->window.min.x) / grid->columns,
               terrain,
               TW_NEW(level->job, float, count),
               TW_NEW(level->job, float, count),
               TW_NEW(level->job, float, count)};
    if (!t.beyond_m || !t.beds_m || !t.least_m || !tw_terrain_new(level->job, *grid, terrain))
        return false;
#pragma omp parallel for num_threads(level->threads)
    for (size_t tile = 0; tile < count; tile++) {
        terrain->heights[tile] = (float)tw_hex_blur(&level->hex, level->heights, place_of(&t, tile),
                                                    level->index < TW_FINEST_LEVEL ? 0.3 : 0.9);
        t.beyond_m[tile] = INFINITY;
        t.least_m[tile] = -INFINITY;
    }
    visit_lakes(&t, meet_lake);
    meet_rivers(&t);
    visit_lakes(&t, mark_lake);
    for (size_t tile = 0; tile < count; tile++)
        terrain->heights[tile] = (float)(yielded_height(&t, tile) * request->scale);
    tw_release(level->job, t.beyond_m);
    tw_release(level->job, t.beds_m);
    tw_release(level->job, t.least_m);
    return true;
}
