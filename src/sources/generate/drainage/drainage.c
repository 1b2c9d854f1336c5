/* The levels in turn, each over just the ground that the next needs of it. */
#include "sources/generate/drainage/drainage.h"

#include "sources/falls.h"
#include "sources/finish.h"
#include "sources/generate/height_noise.h"

#include <string.h>

/* A level needs its parent's edges for this far round it: some cells, and the widest river's
 * valley. */
static const double PARENT_CELLS = 6, PARENT_M = 200;

/* Of the spacing: a level's noise on a plain, and what high mountains add. */
static const double PLAIN_RELIEF = 0.045, MOUNTAIN_RELIEF = 0.24;

/* Of a fall's drop, the least that the ground must show. */
static const double REAL_DROP_SHARE = 0.6;

double tw_level_noise(uint32_t seed, int level, tw_vec at)
{
    /* Turned, so that no level's noise lines up with another's. */
    for (int i = 0; i <= level; i++)
        at = tw_turn(at, (tw_vec){0.8, 0.6});
    at = tw_scale(at, 1 / (3.1 * tw_level_spacing_m(level)));
    return tw_noise(seed + 16 + (uint32_t)level, at.x, at.y, 0);
}

double tw_level_amplitude_m(int level, double ruggedness)
{
    return tw_level_spacing_m(level) * (PLAIN_RELIEF + MOUNTAIN_RELIEF * ruggedness) *
           (level >= 4 ? 0.6 : 1);
}

double tw_catchment_discharge_m3s(double catchment_m2)
{
    return TW_TRACE_RULES.discharge_coefficient *
           pow(catchment_m2 / 1e6, TW_TRACE_RULES.discharge_exponent);
}

/* Leopold and Maddock's square root. Rounded, so that the last bit of a power sways nothing. */
double tw_discharge_width_m(double discharge_m3s)
{
    return round(4e3 * sqrt(discharge_m3s)) / 1e3;
}

static bool begin_level(tw_level *level, tw_box box)
{
    tw_job *job = level->job;
    level->hex = tw_hex_over(box, tw_level_spacing_m(level->index));
    size_t count = tw_hex_count(&level->hex);
    level->heights = TW_NEW(job, float, count);
    level->ruggedness = TW_NEW(job, float, count);
    level->outlets = TW_NEW(job, uint32_t, count);
    level->receivers = TW_NEW(job, uint32_t, count);
    level->cells = TW_NEW(job, uint32_t, count);
    level->near_lake = TW_NEW(job, bool, count);
    if (job->error.status != TW_OK)
        return false;
    memset(level->outlets, 0xFF, count * sizeof *level->outlets);
    memset(level->receivers, 0xFF, count * sizeof *level->receivers);
    return true;
}

static void release_all(tw_job *job, void *const *blocks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tw_release(job, blocks[i]);
}

/* The parent's ridges run along its lattice, so they are pushed about. The finest are too small to
 * show. */
static tw_vec stray(const tw_level *level, tw_vec at)
{
    double spacing_m = level->hex.spacing_m;
    return level->index < TW_FINEST_LEVEL ? tw_warp_at(level->seed + (uint32_t)level->index, at,
                                                       5 * spacing_m, 0.9 * spacing_m)
                                          : at;
}

static void inherit_ground(const tw_level *parent, const tw_level *level)
{
#pragma omp parallel for num_threads(level->threads)
    for (uint32_t node = 0; node < tw_hex_count(&level->hex); node++) {
        tw_vec at = tw_hex_place(&level->hex, node);
        double height_m = tw_hex_blur(&parent->hex, parent->heights, stray(level, at), 0.3);
        double ruggedness = tw_hex_sample(&parent->hex, parent->ruggedness, at);
        level->ruggedness[node] = (float)ruggedness;
        level->heights[node] =
            (float)(height_m + tw_level_amplitude_m(level->index, ruggedness) *
                                   tw_level_noise(level->seed, level->index, at));
    }
}

/* A node's height hangs on its stream's catchments, those on the ways of all the nodes in them, and
 * each of those on the water within a stream's length; and the border of a lattice spoils a few
 * cells more. */
static double margin_m(int level)
{
    return (level ? 3 * tw_longest_stream(level) + 8 : 3 * TW_PLATE_CELLS) *
           tw_level_spacing_m(level);
}

static tw_box needed_of_parent(tw_box box, int level)
{
    return tw_box_grow(box, PARENT_CELLS * tw_level_spacing_m(level - 1) + PARENT_M);
}

/* Within `exact`, the level is what it would be in any other window. */
static bool make_level(tw_level *level, tw_box exact)
{
    tw_box box = tw_box_grow(exact, margin_m(level->index));
    tw_level parent = {level->job, level->seed, level->index - 1, .threads = level->threads};
    if ((level->index > 0 && !make_level(&parent, needed_of_parent(box, level->index))) ||
        !begin_level(level, box))
        return false;
    if (level->index > 0)
        inherit_ground(&parent, level);
    bool ok = level->index > 0
                  ? tw_level_inherit_rivers(&parent, needed_of_parent(box, level->index), level) &&
                        tw_level_yield(level) && tw_level_route(level)
                  : tw_level_from_plates(level);
    ok = ok && tw_level_cut(level);
    void *const spent[] = {parent.heights,   parent.ruggedness, parent.rivers.items,
                           level->outlets,   level->receivers,  level->cells,
                           level->near_lake, level->order.items};
    release_all(level->job, spent, TW_COUNT(spent));
    return ok;
}

bool tw_drainage_levels(tw_job *job, const tw_drainage_request *request, tw_level *level)
{
    *level =
        (tw_level){job, tw_hash(request->seed, 0), request->level, .threads = request->threads};
    return make_level(level, tw_box_grow(request->window, 16 * tw_level_spacing_m(request->level)));
}

static double ground_at(const tw_terrain *terrain, const tw_point *point)
{
    return tw_terrain_sample(terrain, tw_grid_from_metres(&terrain->grid, point->at));
}

/* Square tiles can round a small step away, and then it is only a rapid. Beyond the window there
 * are none to ask. */
static void keep_real_falls(tw_scene *land)
{
    tw_network *network = &land->network;
    size_t kept = 0;
    for (size_t i = 0; i < network->falls.count; i++) {
        tw_fall fall = network->falls.items[i];
        const tw_point *points = network->points.items + network->reaches.items[fall.reach].first;
        const tw_point *lip = &points[fall.lip];
        const tw_point *foot = &points[fall.foot];
        double drop_m = ground_at(&land->terrain, lip) - ground_at(&land->terrain, foot);
        if (isnan(drop_m) || drop_m >= REAL_DROP_SHARE * (lip->height_m - foot->height_m))
            network->falls.items[kept++] = fall;
    }
    network->falls.count = kept;
}

bool tw_drainage_make(tw_job *job, const tw_drainage_request *request, const tw_grid *grid,
                      tw_scene *land)
{
    tw_level level;
    *land = (tw_scene){.grid = *grid};
    if (!tw_drainage_levels(job, request, &level) ||
        !tw_drainage_tiles(&level, request, grid, &land->terrain) ||
        !tw_drainage_network(&level, request, &land->network))
        return false;
    void *const spent[] = {level.heights, level.ruggedness, level.rivers.items};
    release_all(job, spent, TW_COUNT(spent));
    if (!tw_network_find_falls(job, &land->network, &TW_TRACE_RULES, 8 * grid->texel_m))
        return false;
    keep_real_falls(land);
    return tw_network_finish(job, &land->network);
}
