/* Buildings: footprints with their courtyards and heights, each once, and none in the water. */
#include "runtime/base/sort.h"
#include "runtime/place/dry.h"
#include "sources/features/map_features.h"

/* 320 MB of them. */
static const size_t MAX_POINTS = 20000000;

/* A building is kept only whole, so one that the window bends must still show as outside. */
static const double MARGIN_M = 100;

static const double LEAST_AREA_M2 = 1;

/* Storeys don't count the roof. One of unknown shape is given half. */
static const float STOREY_M = 3, PITCHED_ROOF_M = 3;

/* ---- Outlines ------------------------------------------------------------------------------- */

typedef struct {
    tw_shape shape;
    tw_box box;
    double area_m2;
    uint32_t place;  /* in its list */
    uint32_t walls;  /* of a feature's ring: its own place, or that of the ring round it */
    bool is_dropped; /* of a building */
} outline;

/* They point into the rings that they were made from. */
typedef struct {
    TW_LIST(outline) all;
    tw_box_tree tree;
} outlines;

static bool add_outline(tw_job *job, const tw_rings *rings, size_t index, outlines *set)
{
    tw_ring ring = rings->rings.items[index];
    const tw_vec *points = &rings->points.items[ring.first];
    outline o = {{&points->x, ring.count, .turn = {1, 0}},
                 tw_box_of(points, ring.count),
                 fabs(tw_ring_area_m2(rings, ring)),
                 .place = (uint32_t)set->all.count};
    return TW_PUSH(job, &set->all, o) &&
           TW_PUSH(job, &set->tree, (tw_box_node){o.box, 0, o.place, 1});
}

/* Of the walls of every building. */
static bool index_walls(tw_job *job, const tw_map_features *map, outlines *set)
{
    for (size_t i = 0, ring = 0; i < map->buildings.count;
         ring += map->buildings.items[i++].ring_count)
        if (!add_outline(job, &map->building_outlines, ring, set))
            return false;
    return tw_box_tree_build(job, &set->tree);
}

/* Midway between the first two walls on a line across it. Its middle may be outside, as an L's is,
 * and its corners may be shared. */
static tw_vec point_within(const outline *o)
{
    const tw_vec *points = (const tw_vec *)o->shape.outline;
    double y = tw_box_middle(o->box).y;
    double first = o->box.max.x;
    double second = first;
    for (size_t i = 1; i < o->shape.count; i++) {
        tw_vec a = points[i - 1];
        tw_vec b = points[i];
        if ((a.y > y) == (b.y > y))
            continue;
        double x = tw_mix(a.x, b.x, (y - a.y) / (b.y - a.y));
        second = tw_min(second, tw_max(first, x));
        first = tw_min(first, x);
    }
    return (tw_vec){(first + second) / 2, y};
}

static bool holds(const outline *o, tw_vec at)
{
    return tw_box_holds(o->box, at) && tw_shape_distance(&o->shape, at) < 0;
}

/* Returns how many were dropped. */
static size_t drop_buildings(tw_map_features *map, const outlines *walls)
{
    tw_rings *rings = &map->building_outlines;
    size_t count = map->buildings.count;
    const tw_ring *ring = rings->rings.items;
    map->buildings.count = rings->rings.count = rings->points.count = 0;
    for (size_t i = 0; i < count; i++) {
        tw_building building = map->buildings.items[i];
        bool is_kept = !walls->all.items[i].is_dropped;
        for (uint32_t k = 0; is_kept && k < building.ring_count; k++)
            tw_rings_keep(rings, ring[k]);
        if (is_kept)
            map->buildings.items[map->buildings.count++] = building;
        ring += building.ring_count;
    }
    return count - map->buildings.count;
}

/* ---- Reading -------------------------------------------------------------------------------- */

typedef struct {
    tw_job *job;
    const tw_import *import;
    tw_feature_query query;
    tw_map_features *map;
    size_t unclear_count;

    /* Of the feature in hand. */
    tw_rings degrees, metres;
    outlines rings;
} building_reader;

static float height_of(tw_structure given)
{
    static const float roof_shares[] = {[TW_ROOF_UNKNOWN] = 0.5F, [TW_ROOF_PITCHED] = 1};
    if (given.height_m > 0 || given.storeys == 0)
        return given.height_m;
    float height_m = given.storeys * STOREY_M + roof_shares[given.roof] * PITCHED_ROOF_M;
    return height_m <= TW_MAX_BUILDING_M ? height_m : 0;
}

static int walls_then_courtyards(const void *a, const void *b)
{
    const outline *one = a;
    const outline *other = b;
    if (one->walls != other->walls)
        return TW_COMPARE(one->walls, other->walls);
    return one->area_m2 != other->area_m2 ? TW_COMPARE(other->area_m2, one->area_m2)
                                          : TW_COMPARE(one->place, other->place);
}

/* Few formats say which rings are holes. A ring within an odd number of others is one, and is a
 * courtyard of the least of those. */
static void nest_rings(outlines *rings)
{
    for (outline *o = rings->all.items; o < rings->all.items + rings->all.count; o++) {
        tw_vec at = point_within(o);
        const outline *least = NULL;
        bool is_hole = false;
        tw_box_search search;
        tw_box_search_begin(&search, &rings->tree, (tw_box){at, at}, 0);
        for (uint32_t i; tw_box_search_next(&search, &i);) {
            const outline *round = &rings->all.items[i];
            if (round->area_m2 > o->area_m2 && tw_box_holds_box(round->box, o->box) &&
                holds(round, at)) {
                is_hole = !is_hole;
                least = least && least->area_m2 < round->area_m2 ? least : round;
            }
        }
        o->walls = is_hole ? least->place : o->place;
    }
    TW_SORT(&rings->all, walls_then_courtyards);
}

static bool project_rings(building_reader *r, const tw_feature *feature)
{
    r->degrees.points.count = r->degrees.rings.count = 0;
    r->metres.points.count = r->metres.rings.count = 0;
    r->rings.all.count = r->rings.tree.count = 0;
    bool ok = tw_feature_rings(r->job, feature, r->query.window, &r->degrees);
    for (size_t i = 0; ok && i < r->degrees.rings.count; i++)
        ok = tw_import_ring(r->job, r->import, &r->degrees, i, r->query.window, &r->metres);
    for (size_t i = 0; ok && i < r->metres.rings.count; i++)
        ok = add_outline(r->job, &r->metres, i, &r->rings);
    return ok && tw_box_tree_build(r->job, &r->rings.tree);
}

static bool add_feature(void *context, const tw_feature *feature)
{
    building_reader *r = context;
    tw_map_features *map = r->map;
    if (map->building_outlines.points.count + feature->points.count > MAX_POINTS)
        return tw_fail(r->job, TW_ERROR_LIMIT,
                       "%s: its buildings in the area have over %zu corners. Lower `size_m`.",
                       r->query.path, MAX_POINTS);
    if (!project_rings(r, feature))
        return false;
    if (r->rings.all.count == 0)
        return true;
    nest_rings(&r->rings);
    r->unclear_count += feature->structure.is_unclear;
    const tw_building building = {0, height_of(feature->structure), feature->structure.roof};
    const outline *walls = NULL;
    for (size_t i = 0; i < r->rings.all.count; i++) {
        const outline *o = &r->rings.all.items[i];
        if (o->area_m2 < LEAST_AREA_M2 || !tw_box_holds_box(r->import->area, o->box))
            continue;
        if (o->walls == o->place) {
            walls = o;
            if (!TW_PUSH(r->job, &map->buildings, building))
                return false;
        }
        if (!walls || o->walls != walls->place)
            continue;
        if (!tw_rings_add(r->job, &map->building_outlines, (const tw_vec *)o->shape.outline,
                          o->shape.count, 0))
            return false;
        map->buildings.items[map->buildings.count - 1].ring_count++;
    }
    return true;
}

/* Two surveys draw one building differently, so it is enough that either holds the other's heart.
 */
static bool drop_repeats(tw_job *parent, tw_map_features *map, size_t earlier_count,
                         tw_building_losses *losses)
{
    tw_job job = tw_job_child(parent);
    outlines walls = {0};
    bool ok = index_walls(&job, map, &walls);
    for (size_t i = earlier_count; ok && i < walls.all.count; i++) {
        outline *o = &walls.all.items[i];
        tw_box_search search;
        tw_box_search_begin(&search, &walls.tree, o->box, 0);
        for (uint32_t k; !o->is_dropped && tw_box_search_next(&search, &k);) {
            const outline *other = &walls.all.items[k];
            o->is_dropped = k < earlier_count &&
                            (holds(other, point_within(o)) || holds(o, point_within(other)));
        }
    }
    losses->repeated += ok ? drop_buildings(map, &walls) : 0;
    return tw_job_end_child(&job, parent) && ok;
}

bool tw_import_buildings(tw_job *job, const tw_import *import, tw_map_features *map_features,
                         tw_building_losses *losses, tw_strings *credits)
{
    building_reader r = {.job = job, .import = import, .map = map_features};
    const size_t *count = &map_features->buildings.count;
    for (size_t i = 0; i < import->buildings.count; i++) {
        r.query = (tw_feature_query){import->buildings.items[i], TW_THEME_BUILDINGS,
                                     .visit = add_feature, .context = &r};
        r.unclear_count = 0;
        size_t earlier_count = *count;
        tw_feature_file file;
        if (!tw_import_features(job, import, MARGIN_M, &r.query, count, &file) ||
            !tw_features_credit(job, &import->inputs, &r.query, &file, credits) ||
            (earlier_count > 0 && !drop_repeats(job, map_features, earlier_count, losses)) ||
            (r.unclear_count > 0 && !r.query.extract &&
             !tw_warn(
                 job,
                 "%zu of the heights in %s are not a building's in metres, and count as missing",
                 r.unclear_count, r.query.path)))
            return false;
    }
    return true;
}

/* ---- Water ---------------------------------------------------------------------------------- */

static void drop_near_segment(const outlines *walls, tw_vec from, tw_vec to, double reach_m)
{
    tw_box_search search;
    tw_box_search_begin(&search, &walls->tree, tw_box_add((tw_box){from, from}, to), reach_m);
    for (uint32_t i; tw_box_search_next(&search, &i);) {
        outline *o = &walls->all.items[i];
        o->is_dropped = o->is_dropped || tw_shape_gap_m(&o->shape, from, to) < reach_m;
    }
}

bool tw_buildings_keep_dry(tw_job *job, const tw_network *network, tw_map_features *map_features,
                           tw_building_losses *losses)
{
    if (map_features->buildings.count == 0)
        return true;
    tw_job scratch = tw_job_child(job);
    outlines walls = {0};
    const tw_rings *shores = &network->shores;
    tw_ring_index within;
    bool ok = index_walls(&scratch, map_features, &walls) &&
              tw_ring_index_build(&scratch, shores, &within);
    for (size_t i = 0; ok && i < network->points.count; i++) {
        const tw_point *p = &network->points.items[i];
        if (tw_is_segment(network, i))
            drop_near_segment(&walls, p[0].at, p[1].at, tw_min(p[0].width_m, p[1].width_m) / 2);
    }
    for (size_t i = 0; ok && i < shores->rings.count; i++) {
        const tw_vec *points = &shores->points.items[shores->rings.items[i].first];
        for (uint32_t k = 1; k < shores->rings.items[i].count; k++)
            drop_near_segment(&walls, points[k - 1], points[k], 0);
    }
    for (size_t i = 0; ok && i < walls.all.count; i++) {
        outline *o = &walls.all.items[i];
        o->is_dropped = o->is_dropped || tw_ring_index_find(&within, point_within(o));
    }
    losses->in_water += ok ? drop_buildings(map_features, &walls) : 0;
    return tw_job_end_child(&scratch, job) && ok;
}
