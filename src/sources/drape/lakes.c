/* Which water is where, and the level that the heights suggest for each lake and for the sea. */
#include "runtime/base/sets.h"
#include "runtime/base/sort.h"
#include "sources/drape/draper.h"

enum {
    SAMPLES_ACROSS = 48,
    EDGES_A_LOOK = 4, /* of which one looks for the shore opposite */
};

/* Most heightmaps show a lake's surface. It is taken for one if its middle half is this level. */
static const double LEVEL_WITHIN_M = 1;

/* Otherwise the water stands near the lowest of its shore, but above the odd pit or the outlet. */
static const double SHORE_SHARE = 0.1;

/* A sea's floor may be nearly level, so its surface must be quite so: within this, over this share
 * of its samples, and over this many. */
static const double SEA_LEVEL_WITHIN_M = 0.05, SEA_LEVEL_SHARE = 1.0 / 3, LEAST_SEA_SAMPLES = 8;

/* Under the Dead Sea, a level stands for no data. */
static const double LOWEST_SEA_M = -450;

/* A level under 0 is an ocean's floor, unless this share of the land lies halfway down to it. */
static const double LOW_LAND_SHARE = 0.03;

/* A drawn coast strays on to both the land and the floor. */
static const double SEA_SHORE_SHARE = 0.25;

typedef TW_LIST(float) height_list;

uint32_t tw_draper_water_at(const tw_draper *d, tw_vec at)
{
    const tw_ring *ring = tw_ring_index_find(&d->shores, at);
    if (!ring)
        return TW_ON_LAND;
    if (ring->tag == TW_LAKE || d->network->banks.count == 0)
        return d->water_of[ring->first];
    return d->water_of[tw_edge_tree_nearest(&d->edges, &d->network->shores, at, INFINITY).edge];
}

/* Until the lakes are listed, they count as land. */
static bool index_waters(tw_draper *d)
{
    const tw_network *network = d->network;
    d->water_of = TW_NEW(d->job, uint32_t, network->shores.points.count);
    for (uint32_t i = 0; d->water_of && i < network->shores.points.count; i++) {
        tw_kind kind = tw_shore_kind(network, i);
        d->water_of[i] = kind == TW_SEA ? TW_IN_SEA : kind == TW_RIVER ? TW_IN_CHANNEL : TW_ON_LAND;
    }
    return d->water_of && tw_ring_index_build(d->job, &network->shores, &d->shores) &&
           (network->banks.count == 0 || tw_edge_tree_build(d->job, &network->shores, &d->edges));
}

static float quantile(const height_list *sorted, double share)
{
    return sorted->count ? sorted->items[(size_t)(share * (double)(sorted->count - 1))] : NAN;
}

static bool sample(const tw_draper *d, tw_vec at, height_list *heights)
{
    double ground_m = tw_draper_ground_m(d, at);
    return isnan(ground_m) || TW_PUSH(d->job, heights, (float)ground_m);
}

static bool sample_inside(const tw_draper *d, uint32_t index, tw_box box, height_list *heights)
{
    tw_vec step = tw_scale(tw_sub(box.max, box.min), 1.0 / SAMPLES_ACROSS);
    for (int y = 0; y < SAMPLES_ACROSS; y++) {
        for (int x = 0; x < SAMPLES_ACROSS; x++) {
            tw_vec at = tw_add(box.min, tw_mul(step, (tw_vec){x + 0.5, y + 0.5}));
            if (tw_draper_water_at(d, at) == index && !sample(d, at, heights))
                return false;
        }
    }
    TW_SORT(heights, tw_float_compare);
    return true;
}

static bool sample_shore(const tw_draper *d, const tw_vec *ring, uint32_t count,
                         height_list *heights)
{
    for (uint32_t i = 1; i < count; i++) {
        int pieces = (int)ceil(tw_distance(ring[i - 1], ring[i]) / d->cell_m);
        for (int k = 0; k < pieces; k++)
            if (!sample(d, tw_lerp(ring[i - 1], ring[i], (double)k / pieces), heights))
                return false;
    }
    return true;
}

static bool measure(const tw_draper *d, uint32_t index, const tw_buckets *outlines,
                    height_list *inside, height_list *shore)
{
    tw_box box = TW_EMPTY_BOX;
    inside->count = shore->count = 0;
    for (uint32_t i = outlines->starts[index]; i < outlines->starts[index + 1]; i++) {
        const tw_vec *edge = &d->network->shores.points.items[outlines->members[i]];
        box = tw_box_join(box, tw_box_of(edge, 2));
        if (!sample_shore(d, edge, 2, shore))
            return false;
    }
    if (!sample_inside(d, index, box, inside))
        return false;
    TW_SORT(shore, tw_float_compare);
    bool is_level = quantile(inside, 0.75) - quantile(inside, 0.25) <= LEVEL_WITHIN_M;
    d->stills.items[index] =
        (tw_still){is_level ? quantile(inside, 0.5) : quantile(shore, SHORE_SHARE),
                   quantile(inside, 0), (uint32_t)shore->count};
    return true;
}

/* Those that have rings to themselves. An outline runs anticlockwise, and its islands follow it. */
static bool list_lakes(tw_draper *d, tw_job *keeper)
{
    tw_network *network = d->network;
    for (uint32_t i = 0; i < network->shores.rings.count; i++) {
        tw_ring ring = network->shores.rings.items[i];
        if (ring.tag != TW_LAKE)
            continue;
        double area_m2 = tw_ring_area_m2(&network->shores, ring);
        bool is_island = area_m2 < 0 && i > 0 && tw_network_lake_of_ring(network, i - 1);
        tw_lake fresh = {
            .id = (int64_t)network->lakes.count + 1, .first_ring = i, .outflow = TW_NO_REACH};
        if (!is_island && (!TW_PUSH(keeper, &network->lakes, fresh) ||
                           !TW_PUSH(d->job, &d->stills, (tw_still){0})))
            return false;
        network->lakes.items[network->lakes.count - 1].ring_count++;
        network->lakes.items[network->lakes.count - 1].area_m2 += area_m2;
        for (uint32_t k = ring.first; k < ring.first + ring.count; k++)
            d->water_of[k] = (uint32_t)network->lakes.count - 1;
    }
    return true;
}

/* The edge that a circle in the water meets first, as it grows from the middle of this one. */
static uint32_t edge_opposite(const tw_draper *d, uint32_t edge)
{
    const tw_vec *ends = &d->network->shores.points.items[edge];
    tw_vec inward = tw_left(tw_unit(tw_sub(ends[1], ends[0])));
    for (int step = 0; step < 30; step++) {
        double radius_m = pow(1.5, step);
        tw_vec middle = tw_add(tw_lerp(ends[0], ends[1], 0.5), tw_scale(inward, radius_m));
        tw_nearest_edge met =
            tw_edge_tree_nearest(&d->edges, &d->network->shores, middle, INFINITY);
        if (tw_length(met.away) < 0.8 * radius_m)
            return met.is_inside ? met.edge : edge;
    }
    return edge;
}

/* A reservoir in a river's outline is the lake's edges that adjoin or face each other. */
static void join_reservoirs_edges(tw_draper *d, uint32_t *sets)
{
    const tw_rings *shores = &d->network->shores;
    const uint32_t *water_of = d->water_of;
    for (size_t r = 0; r < shores->rings.count; r++) {
        tw_ring ring = shores->rings.items[r];
        for (uint32_t k = 0, edges = ring.count - 1; k < edges; k++) {
            uint32_t edge = ring.first + k;
            if (water_of[edge] != TW_ON_LAND)
                continue;
            uint32_t next = ring.first + (k + 1) % edges;
            bool looks = k % EDGES_A_LOOK == 0 || water_of[next] != TW_ON_LAND;
            const uint32_t kin[] = {next, looks ? edge_opposite(d, edge) : edge};
            for (size_t i = 0; i < TW_COUNT(kin); i++)
                if (water_of[kin[i]] == TW_ON_LAND)
                    sets[tw_set_of(sets, kin[i])] = tw_set_of(sets, edge);
        }
    }
}

static bool list_reservoirs(tw_draper *d)
{
    const tw_rings *shores = &d->network->shores;
    uint32_t *water_of = d->water_of;
    uint32_t *sets = tw_sets_new(d->job, shores->points.count);
    if (!sets)
        return false;
    join_reservoirs_edges(d, sets);
    for (size_t r = 0; r < shores->rings.count; r++) {
        tw_ring ring = shores->rings.items[r];
        for (uint32_t edge = ring.first; edge + 1 < ring.first + ring.count; edge++) {
            uint32_t *named = &water_of[tw_set_of(sets, edge)];
            if (*named == TW_ON_LAND) {
                *named = (uint32_t)d->stills.count;
                if (!TW_PUSH(d->job, &d->stills, (tw_still){0}))
                    return false;
            }
            water_of[edge] = *named;
        }
        water_of[ring.first + ring.count - 1] = water_of[ring.first];
    }
    return true;
}

/* By still water, the edges at which it is measured: a lake's islands are left out. */
static bool list_outlines(const tw_draper *d, tw_buckets *outlines)
{
    const tw_network *network = d->network;
    *outlines = (tw_buckets){.count = d->stills.count};
    while (tw_buckets_next_pass(d->job, outlines)) {
        for (uint32_t r = 0; r < network->shores.rings.count; r++) {
            tw_ring ring = network->shores.rings.items[r];
            const tw_lake *lake = tw_network_lake_of_ring(network, r);
            for (uint32_t edge = ring.first; edge + 1 < ring.first + ring.count; edge++)
                if (d->water_of[edge] < d->stills.count && (!lake || lake->first_ring == r))
                    tw_buckets_add(outlines, d->water_of[edge], edge);
        }
    }
    return outlines->members != NULL;
}

bool tw_draper_list_stills(tw_draper *d, tw_job *keeper)
{
    tw_buckets outlines;
    if (!index_waters(d) || !list_lakes(d, keeper) ||
        (d->network->banks.count > 0 && !list_reservoirs(d)) || !list_outlines(d, &outlines))
        return false;
    height_list inside = {0};
    height_list shore = {0};
    for (uint32_t i = 0; i < d->stills.count; i++)
        if (!measure(d, i, &outlines, &inside, &shore))
            return false;
    for (size_t i = 0; i < d->network->lakes.count; i++) {
        tw_lake *lake = &d->network->lakes.items[i];
        lake->max_depth_m = fmaxf(d->stills.items[i].level_m - d->stills.items[i].floor_m, 0);
        lake->area_m2 = round(tw_max(lake->area_m2, 0));
    }
    return true;
}

/* The middle of the most heights that are level with each other. NaN if they are too few. */
static float commonest(const height_list *sorted)
{
    size_t most = 0;
    float level_m = NAN;
    for (size_t first = 0, past = 0; first < sorted->count; first++) {
        while (past < sorted->count &&
               sorted->items[past] - sorted->items[first] <= SEA_LEVEL_WITHIN_M)
            past++;
        if (past - first > most) {
            most = past - first;
            level_m = sorted->items[first + most / 2];
        }
    }
    return (double)most >= tw_max(SEA_LEVEL_SHARE * (double)sorted->count, LEAST_SEA_SAMPLES)
               ? level_m
               : NAN;
}

bool tw_sea_level_in_heights(tw_job *job, tw_network *network, const tw_terrain *terrain,
                             bool is_inland, float *level_m)
{
    tw_job scratch = tw_job_child(job);
    const tw_rings *shores = &network->shores;
    tw_draper d = {&scratch, network, terrain, .cell_m = terrain->grid.texel_m};
    height_list inside = {0};
    height_list land = {0};
    height_list shore = {0};
    bool ok = index_waters(&d) &&
              sample_inside(&d, TW_IN_SEA, tw_grid_box(&terrain->grid), &inside) &&
              sample_inside(&d, TW_ON_LAND, tw_grid_box(&terrain->grid), &land);
    for (size_t i = 0; ok && is_inland && i < shores->rings.count; i++) {
        tw_ring ring = shores->rings.items[i];
        ok = ring.tag != TW_SEA ||
             sample_shore(&d, &shores->points.items[ring.first], ring.count, &shore);
    }
    TW_SORT(&shore, tw_float_compare);
    float surface_m = commonest(&inside);
    size_t low = 0;
    for (size_t i = 0; i < land.count; i++)
        low += land.items[i] > surface_m + SEA_LEVEL_WITHIN_M && land.items[i] < surface_m / 2;
    bool is_floor =
        surface_m < 0 && !is_inland && (double)low <= LOW_LAND_SHARE * (double)land.count;
    /* Many heightmaps have 0 for any sea, so that tells nothing of an inland one. */
    bool is_shown = !is_floor && surface_m > LOWEST_SEA_M && fabsf(surface_m) > SEA_LEVEL_WITHIN_M;
    *level_m = is_shown ? surface_m : quantile(&shore, SEA_SHORE_SHARE);
    *level_m = *level_m > LOWEST_SEA_M ? roundf(*level_m * 100) / 100 + 0.0F : NAN;
    return tw_job_end_child(&scratch, job) && ok;
}
