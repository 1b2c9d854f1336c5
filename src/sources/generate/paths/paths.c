/* Scattering the springs, adding up their water, and cutting the beds. */
#include "sources/generate/paths/paths.h"

#include "runtime/base/noise.h"
#include "runtime/base/sort.h"

#include <string.h>

/* Tracing sizes a river by its catchment, so each spring stands for this one. Sums of it are exact.
 */
static const float SPRING_M2 = 0x1p30F;

/* Springs lie above this share of the land, by height. */
static const double UPLAND_SHARE = 0.55;

/* A cut widens upward at this slope, so that it is a gorge and not a slot. */
static const double GORGE_SLOPE = 0.45;

static const float LEAST_LAKE_DEPTH_M = 1.5F;

enum {
    HEIGHT_SAMPLES = 2048,
    TRIES_A_SPRING = 400,
    CANDIDATES = 6, /* of which the farthest from the others is taken, so that they spread evenly */
    WIDEST_GORGE_CELLS = 40,
};

/* Beside a void, a spring would leave the map before it had made a river. */
static bool is_free_land(const tw_pathfinder *f, uint32_t cell)
{
    const tw_routing *r = &f->routing;
    bool is_free = r->marks[cell] == 0 && f->to_sea[cell] != UINT32_MAX;
    for (int d = 0; is_free && d < TW_DIRECTIONS; d++)
        is_free = !(r->marks[tw_neighbour(r, cell, d)] & TW_IS_VOID);
    return is_free;
}

static uint32_t random_cell(const tw_routing *r, uint32_t seed, uint32_t draw)
{
    return (uint32_t)(tw_random(seed, draw) * (double)r->count);
}

static float upland_height(const tw_pathfinder *f, uint32_t seed)
{
    float heights[HEIGHT_SAMPLES] = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < 50 * HEIGHT_SAMPLES && count < HEIGHT_SAMPLES; i++) {
        uint32_t cell = random_cell(&f->routing, seed, i);
        if (is_free_land(f, cell))
            heights[count++] = f->routing.heights[cell];
    }
    qsort(heights, count, sizeof *heights, tw_float_compare);
    return heights[(size_t)(UPLAND_SHARE * (double)count)];
}

static double from_other_springs(const tw_pathfinder *f, uint32_t cell)
{
    double least = INFINITY;
    for (size_t i = 0; i < f->springs.count; i++)
        least = tw_min(least, tw_distance(tw_cell_position(&f->routing, cell),
                                          tw_cell_position(&f->routing, f->springs.items[i])));
    return least;
}

static bool choose_spring(const tw_pathfinder *f, uint32_t seed, float upland_m, uint32_t *spring)
{
    double farthest = 0;
    for (uint32_t i = 0, found = 0; i < TRIES_A_SPRING && found < CANDIDATES; i++) {
        uint32_t cell = random_cell(&f->routing, seed, i);
        if (!is_free_land(f, cell) || f->routing.heights[cell] < upland_m)
            continue;
        found++;
        double distance = from_other_springs(f, cell);
        *spring = distance > farthest ? cell : *spring;
        farthest = tw_max(farthest, distance);
    }
    return farthest > 0;
}

static bool route_springs(tw_pathfinder *f, const tw_paths_rules *paths)
{
    float upland_m = upland_height(f, ~paths->seed);
    for (uint32_t i = 0, spring = 0; i < paths->sources; i++) {
        if (!choose_spring(f, tw_hash(paths->seed, i), upland_m, &spring))
            continue;
        if (!tw_paths_search(f, spring) || !tw_paths_lay(f) ||
            (f->path.count > 0 && !TW_PUSH(f->routing.job, &f->springs, spring)))
            return false;
    }
    return true;
}

/* Carries a spring's water to its end. No level on the way is left above the lowest before it; a
 * lake's is that of its exit. */
static void pour(const tw_pathfinder *f, uint32_t cell, float lowest_m)
{
    const tw_routing *r = &f->routing;
    for (float level_m = INFINITY; !(r->marks[cell] & (TW_IS_SEA | TW_IS_VOID));
         cell = tw_downstream(r, cell)) {
        level_m = r->filled[cell] = fmaxf(fminf(level_m, r->filled[cell]), lowest_m);
        r->catchments_m2[cell] += SPRING_M2;
        if (!tw_flows_on(r, cell))
            return;
    }
}

static void cut_gorge(const tw_routing *r, uint32_t cell, double cell_m)
{
    const tw_site *site = r->site;
    double bed_m = r->filled[cell];
    double radius =
        tw_min(2 * (r->heights[cell] - bed_m) / GORGE_SLOPE / cell_m, WIDEST_GORGE_CELLS);
    tw_vec at = tw_cell_position(r, cell);
    tw_box box = tw_box_overlap(tw_box_grow((tw_box){at, at}, ceil(radius)),
                                (tw_box){{0, 0}, {site->columns - 1, site->rows - 1}});
    for (size_t row = (size_t)box.min.y; row <= (size_t)box.max.y; row++) {
        for (size_t column = (size_t)box.min.x; column <= (size_t)box.max.x; column++) {
            size_t i = row * site->columns + column;
            double away = tw_distance(at, (tw_vec){(double)column, (double)row});
            double wall_m = tw_mix(bed_m + GORGE_SLOPE * away * cell_m, r->heights[i],
                                   tw_smoothstep(radius / 2, radius + 1, away));
            /* Another river keeps its own bed. */
            if (wall_m < r->heights[i] &&
                (i == cell || !(r->marks[i] & (TW_IS_STREAM | TW_IS_LAKE))))
                r->heights[i] = (float)wall_m;
        }
    }
}

static void sink_lake(const tw_routing *r, tw_basin *lake)
{
    lake->level_m = r->filled[lake->exit];
    for (uint32_t i = 0; i < lake->count; i++) {
        uint32_t cell = r->lake_cells.items[lake->first + i];
        r->filled[cell] = lake->level_m;
        r->heights[cell] = fminf(r->heights[cell], lake->level_m - LEAST_LAKE_DEPTH_M);
        lake->max_depth_m = fmaxf(lake->max_depth_m, lake->level_m - r->heights[cell]);
    }
}

static void cut_beds(const tw_pathfinder *f)
{
    const tw_routing *r = &f->routing;
    for (size_t i = 0; i < f->springs.count; i++)
        pour(f, f->springs.items[i], f->to_edge ? -INFINITY : (float)r->sea_level_m);
    for (size_t i = 0; i < r->lakes.count; i++)
        sink_lake(r, &r->lakes.items[i]);
    for (uint32_t cell = 0; cell < r->count; cell++) {
        if ((r->marks[cell] & (TW_IS_STREAM | TW_IS_LAKE)) != TW_IS_STREAM)
            continue;
        if (r->heights[cell] > r->filled[cell])
            cut_gorge(r, cell, tw_site_cell_m(r->site));
        r->heights[cell] = r->filled[cell];
    }
}

static double noise_at(const void *seed, tw_vec at)
{
    return tw_noise_at(*(const uint32_t *)seed, at, 8, 2, 0.6);
}

static bool fill_basins(tw_pathfinder *f)
{
    tw_routing *r = &f->routing;
    float *surface = TW_NEW(r->job, float, r->count);
    if (!surface)
        return false;
    memcpy(surface, r->filled, r->count * sizeof *surface);
    bool ok = tw_route_fill(r);
    f->brimful = r->filled;
    r->filled = surface;
    return ok;
}

static bool prepare(tw_pathfinder *f, uint32_t seed)
{
    tw_routing *r = &f->routing;
    f->to_sea = TW_NEW(r->job, uint32_t, r->count);
    f->costs = TW_NEW(r->job, uint32_t, r->count);
    f->visits = TW_NEW(r->job, uint32_t, r->count);
    f->came_by = TW_NEW(r->job, uint8_t, r->count);
    f->is_silt = TW_NEW(r->job, bool, r->count);
    r->directions = TW_NEW(r->job, uint8_t, r->count);
    r->catchments_m2 = TW_NEW(r->job, float, r->count);
    tw_terrain noise;
    if (!tw_terrain_new(r->job, (tw_grid){r->site->columns, r->site->rows, 1}, &noise) ||
        r->job->error.status != TW_OK)
        return false;
    tw_terrain_fill(&noise, noise_at, &seed, 1);
    f->noise = noise.heights;
    f->to_edge = true;
    for (uint32_t cell = 0; cell < r->count; cell++) {
        f->to_edge &= !(r->marks[cell] & TW_IS_SEA);
        if (r->marks[cell] & TW_IS_BORDER)
            r->directions[cell] = tw_way_out(r, cell);
    }
    return tw_paths_measure_to_sea(f) &&
           (!f->to_edge || r->rules->no_sea ||
            tw_warn(r->job,
                    "the map has no sea, so its rivers run to its edge; see `sea_level_m`"));
}

bool tw_paths_find(tw_job *job, const tw_site *site, float *heights, const tw_paths_rules *paths,
                   const tw_trace_rules *rules, tw_network *network, size_t *spring_count)
{
    tw_trace_rules by_springs = *rules;
    by_springs.stream_area_km2 = SPRING_M2 / 2e6;
    by_springs.stream_cells = 0;
    by_springs.area_scale = by_springs.discharge_exponent = 1;
    by_springs.discharge_coefficient = paths->spring_m3s * 1e6 / SPRING_M2;
    tw_pathfinder f = {0};
    if (!tw_route_begin(job, site, heights, &by_springs, 1, &f.routing) || !fill_basins(&f) ||
        !prepare(&f, paths->seed) || !route_springs(&f, paths))
        return false;
    cut_beds(&f);
    *spring_count = f.springs.count;
    return (f.springs.count == paths->sources ||
            tw_warn(job, "the uplands have room for only %zu of the springs", f.springs.count)) &&
           tw_trace_network(&f.routing, network);
}
