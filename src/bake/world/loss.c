/* The old water is sampled, and each sample looks for the like among the new vectors. So nothing
 * here depends on the resolution of either field. */
#include "bake/world/loss.h"

#include "runtime/base/search.h"
#include "runtime/geo/polyline.h"
#include "runtime/geo/quick_frame.h"
#include "runtime/network/shore_index.h"
#include "sources/waterways/lookup.h"

/* Water is still there if the like is this near to it. */
static const double NEAR_M = 50;

/* A reach is still there if one with its id is this near. Smoothing moves it less. */
static const double SHIFTED_M = 2000;

static const double RIVER_STEP_M = 100, WIDEST_RIVER_M = 20e3;

/* A rough bank is a little nearer to a point than the place on it that the point was reached from.
 */
static const double MIDDLE_SHARE = 0.98;

/* Imagery fades at its edge, by less than this share of an area. */
static const double LEAST_IMAGERY_SHARE = 0.02;

enum {
    SIDE = 128, /* of the lattice of samples of still water, and of the grid of segments */
    /* A lake that would get fewer samples than this is looked for by itself. */
    LEAST_LAKE_SAMPLES = 8,
};

typedef struct {
    const tw_network *network; /* NULL for open sea */
    tw_shore_index shores;
} water;

typedef struct {
    tw_frame frame;
    tw_box box;    /* of the cell, in degrees */
    double side_m; /* of a square round the origin that holds it */
    water before, after;
    tw_buckets segments; /* of the rivers after, by their first points */
    tw_names ids;        /* of those reaches */
    tw_loss *loss;
} comparison;

static bool is_in_cell(const comparison *c, tw_vec metres, double margin_m)
{
    return tw_box_holds(tw_box_grow(c->box, margin_m / tw_metres_per_degree(c->frame.center.y).x),
                        tw_frame_unproject(&c->frame, metres));
}

/* ---- Within the shores ---------------------------------------------------------------------- */

static tw_kind shore_kind_at(const water *w, tw_vec at)
{
    return w->network ? tw_shore_index_kind(&w->shores, at) : TW_SEA;
}

static void add_shore_water(const comparison *c, tw_kind kind, tw_vec at, double area_m2)
{
    const tw_vec around[] = {{0, 0}, {NEAR_M, 0}, {-NEAR_M, 0}, {0, NEAR_M}, {0, -NEAR_M}};
    tw_held held = kind == TW_SEA ? TW_HELD_SEA : kind == TW_LAKE ? TW_HELD_LAKES : TW_HELD_BANKS;
    c->loss->held[held] += area_m2 / 1e6;
    for (size_t i = 0; i < TW_COUNT(around); i++)
        if (shore_kind_at(&c->after, tw_add(at, around[i])) != TW_LAND)
            return;
    c->loss->gone[held] += area_m2 / 1e6;
}

static void compare_shores(const comparison *c)
{
    tw_quick_frame quick = tw_quick_frame_fit(&c->frame, c->side_m / 2);
    tw_vec step = tw_scale(tw_sub(c->box.max, c->box.min), 1.0 / SIDE);
    tw_vec step_m = tw_mul(step, tw_metres_per_degree(c->frame.center.y));
    double sample_m2 = step_m.x * step_m.y;
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            tw_vec at = tw_quick_frame_project(&quick, c->box.min.y + (row + 0.5) * step.y,
                                               c->box.min.x + (column + 0.5) * step.x);
            tw_kind kind = shore_kind_at(&c->before, at);
            if (kind == TW_LAKE || kind == TW_SEA)
                add_shore_water(c, kind, at, sample_m2);
        }
    }
    const tw_rings *shores = c->before.network ? &c->before.network->shores : &(tw_rings){0};
    for (size_t i = 0; i < shores->rings.count; i++) {
        tw_ring ring = shores->rings.items[i];
        const tw_vec *edge = &shores->points.items[ring.first];
        double area_m2 = tw_ring_area_m2(shores, ring);
        /* A step to the left of a shore is in its water. */
        tw_vec in = tw_scale(tw_left(tw_unit(tw_sub(edge[1], edge[0]))), 0.01);
        tw_vec at = tw_add(tw_lerp(edge[0], edge[1], 0.5), in);
        if (ring.tag != TW_RIVER && area_m2 > 0 && area_m2 < LEAST_LAKE_SAMPLES * sample_m2 &&
            is_in_cell(c, at, 0))
            add_shore_water(c, (tw_kind)ring.tag, at, area_m2);
    }
}

/* How far a point can go from a bank, along the unit vector `in`, before another bank is nearer. */
static double to_middle_m(const comparison *c, tw_vec bank, tw_vec in)
{
    double least_m = 0;
    double most_m = WIDEST_RIVER_M / 2;
    double out_m;
    TW_BISECT(out_m, least_m, most_m, 1 + least_m / 16,
              tw_length(tw_shore_index_nearest(&c->before.shores, tw_add(bank, tw_scale(in, out_m)))
                            .away) < MIDDLE_SHARE * out_m);
    return out_m;
}

/* A river is too narrow for the lattice. So each stretch of its bank answers for the water out to
 * the middle. */
static void compare_banks(const comparison *c)
{
    const tw_network *network = c->before.network;
    for (size_t r = 0; network && network->banks.count && r < network->shores.rings.count; r++) {
        tw_ring ring = network->shores.rings.items[r];
        double passed_m = 0;
        for (uint32_t i = ring.first, last = i + ring.count - 2; i <= last; i++) {
            const tw_vec *ends = &network->shores.points.items[i];
            if (tw_shore_kind(network, i) != TW_RIVER)
                continue;
            passed_m += tw_distance(ends[0], ends[1]);
            if (passed_m < RIVER_STEP_M && i < last)
                continue;
            tw_vec at = tw_lerp(ends[0], ends[1], 0.5);
            tw_vec in = tw_left(tw_unit(tw_sub(ends[1], ends[0])));
            double out_m = to_middle_m(c, at, in);
            if (is_in_cell(c, at, 0))
                add_shore_water(c, TW_RIVER, tw_add(at, tw_scale(in, out_m / 2)), passed_m * out_m);
            passed_m = 0;
        }
    }
}

/* ---- Rivers --------------------------------------------------------------------------------- */

typedef struct {
    size_t west, south, east, north;
} block;

static size_t bucket_at(const comparison *c, double metres)
{
    return (size_t)tw_clamp((metres / c->side_m + 0.5) * SIDE, 0, SIDE - 1);
}

static block block_of(const comparison *c, tw_box box)
{
    return (block){bucket_at(c, box.min.x), bucket_at(c, box.min.y), bucket_at(c, box.max.x),
                   bucket_at(c, box.max.y)};
}

static bool index_rivers(tw_job *job, comparison *c)
{
    const tw_network *network = c->after.network ? c->after.network : &(tw_network){0};
    c->segments = (tw_buckets){.count = (size_t)SIDE * SIDE};
    while (tw_buckets_next_pass(job, &c->segments)) {
        for (uint32_t i = 0; i + 1 < network->points.count; i++) {
            const tw_point *p = &network->points.items[i];
            block b = block_of(c, tw_segment_box(p[0].at, p[1].at));
            for (size_t y = b.south; y <= b.north && p[0].reach == p[1].reach; y++)
                for (size_t x = b.west; x <= b.east; x++)
                    tw_buckets_add(&c->segments, y * SIDE + x, i);
        }
    }
    if (!c->segments.members || !tw_names_of_reaches(job, network, &c->ids))
        return false;
    tw_names_sort(&c->ids);
    return true;
}

/* Any river; or if `id` isn't NULL, one that has it. */
static bool has_river_near(const comparison *c, tw_vec at, double radius_m, const int64_t *id)
{
    const tw_network *network = c->after.network;
    block b = block_of(c, tw_box_grow((tw_box){at, at}, radius_m));
    for (size_t y = b.south; y <= b.north; y++) {
        const uint32_t *starts = c->segments.starts + y * SIDE;
        for (uint32_t i = starts[b.west]; i < starts[b.east + 1]; i++) {
            const tw_point *p = &network->points.items[c->segments.members[i]];
            if ((!id || network->reaches.items[p->reach].id == *id) &&
                tw_segment_distance(p[0].at, p[1].at, at) <= radius_m)
                return true;
        }
    }
    return false;
}

static void add_river(const comparison *c, const tw_point *p, tw_vec at, double length_km)
{
    int64_t id = c->before.network->reaches.items[p->reach].id;
    c->loss->held[TW_HELD_RIVERS] += length_km;
    tw_kind after = shore_kind_at(&c->after, at);
    if (has_river_near(c, at, NEAR_M + p->width_m / 2, NULL) ||
        shore_kind_at(&c->before, at) != TW_LAND || after == TW_LAKE || after == TW_RIVER)
        return;
    if (tw_names_find(&c->ids, id) == TW_NOT_FOUND)
        c->loss->gone[TW_HELD_RIVERS] += length_km;
    else if (!has_river_near(c, at, SHIFTED_M, &id))
        c->loss->moved_km += length_km;
    else if (id < 0)
        c->loss->shifted_km += length_km;
}

static void compare_rivers(const comparison *c)
{
    const tw_network *network = c->before.network;
    for (size_t i = 0; network && i + 1 < network->points.count; i++) {
        const tw_point *p = &network->points.items[i];
        double length_m = p[0].reach == p[1].reach ? tw_distance(p[0].at, p[1].at) : 0;
        size_t steps = (size_t)tw_min(ceil(length_m / RIVER_STEP_M), c->side_m / RIVER_STEP_M);
        for (size_t k = 0; k < steps; k++) {
            tw_vec at = tw_lerp(p[0].at, p[1].at, ((double)k + 0.5) / (double)steps);
            if (is_in_cell(c, at, p->width_m / 2))
                add_river(c, p, at, length_m / (double)steps / 1000);
        }
    }
}

/* ---- The rest ------------------------------------------------------------------------------- */

static size_t count_given_land_use(const tw_land_use_map *map)
{
    size_t count = map->raster_uses.count;
    for (size_t i = 0; i < map->parcels.count; i++)
        count +=
            map->outlines.rings.items[map->parcels.items[i].first_ring].tag != TW_MADE_UP_PARCEL;
    return count;
}

static double amount_of(const tw_map_features *features, tw_held kind)
{
    if (!features)
        return 0;
    if (kind == TW_HELD_TOWNS)
        return (double)(features->towns.count + features->town_outlines.rings.count);
    if (kind == TW_HELD_LAND_USE)
        return (double)count_given_land_use(&features->land_use);
    if (kind == TW_HELD_BUILDINGS)
        return (double)features->buildings.count;
    if (kind == TW_HELD_ROADS)
        return (double)features->roads.count;
    double known = 0;
    for (size_t i = 0; i < features->pixels.count; i++)
        known += features->pixels.items[i].known;
    return known > 0 ? known / UINT8_MAX / (double)features->pixels.count : 0;
}

bool tw_loss_measure(tw_job *job, const tw_cells *cells, tw_cell cell, tw_contents before,
                     tw_contents after, tw_loss *loss)
{
    *loss = (tw_loss){0};
    comparison c = {.frame = tw_frame_at(tw_cell_center(cells, cell)),
                    .box = tw_cell_box(cells, cell),
                    .side_m = 1.2 * cells->pitch_m,
                    .before.network = before.network,
                    .after.network = after.network,
                    .loss = loss};
    if ((before.network && !tw_shore_index_build(job, before.network, &c.before.shores)) ||
        (after.network && !tw_shore_index_build(job, after.network, &c.after.shores)) ||
        !index_rivers(job, &c))
        return false;
    compare_shores(&c);
    compare_banks(&c);
    compare_rivers(&c);
    loss->held[TW_HELD_HEIGHTS] = before.has_heights;
    loss->gone[TW_HELD_HEIGHTS] = before.has_heights && !after.has_heights;
    for (tw_held kind = TW_HELD_TOWNS; kind < TW_HELD_KINDS; kind++) {
        loss->held[kind] = amount_of(before.map_features, kind);
        double gone = loss->held[kind] - amount_of(after.map_features, kind);
        loss->gone[kind] = gone > LEAST_IMAGERY_SHARE ? gone : 0;
    }
    return true;
}
