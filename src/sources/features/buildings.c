/* Buildings: footprints with their courtyards and heights, each once. */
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
    uint32_t place; /* in its list */
    uint32_t walls; /* of a feature's ring: its own place, or that of the ring round it */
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
                         tw_building_counts *counts)
{
    tw_job job = tw_job_child(parent);
    outlines walls = {0};
    bool *is_repeat = TW_NEW(&job, bool, map->buildings.count);
    bool ok = is_repeat && index_walls(&job, map, &walls);
    for (size_t i = earlier_count; ok && i < walls.all.count; i++) {
        const outline *o = &walls.all.items[i];
        tw_box_search search;
        tw_box_search_begin(&search, &walls.tree, o->box, 0);
        for (uint32_t k; !is_repeat[i] && tw_box_search_next(&search, &k);) {
            const outline *other = &walls.all.items[k];
            is_repeat[i] = k < earlier_count &&
                           (holds(other, point_within(o)) || holds(o, point_within(other)));
        }
    }
    counts->repeated += ok ? tw_buildings_drop(map, is_repeat) : 0;
    return tw_job_end_child(&job, parent) && ok;
}

bool tw_import_buildings(tw_job *job, const tw_import *import, tw_map_features *map_features,
                         tw_building_counts *counts, tw_strings *credits)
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
            (earlier_count > 0 && !drop_repeats(job, map_features, earlier_count, counts)) ||
            (r.unclear_count > 0 && !r.query.extract &&
             !tw_warn(
                 job,
                 "%zu of the heights in %s are not a building's in metres, and count as missing",
                 r.unclear_count, r.query.path)))
            return false;
    }
    return true;
}

size_t tw_buildings_drop(tw_map_features *map_features, const bool *is_dropped)
{
    tw_rings *rings = &map_features->building_outlines;
    size_t count = map_features->buildings.count;
    const tw_ring *ring = rings->rings.items;
    map_features->buildings.count = rings->rings.count = rings->points.count = 0;
    for (size_t i = 0; i < count; i++) {
        tw_building building = map_features->buildings.items[i];
        for (uint32_t k = 0; !is_dropped[i] && k < building.ring_count; k++)
            tw_rings_keep(rings, ring[k]);
        if (!is_dropped[i])
            map_features->buildings.items[map_features->buildings.count++] = building;
        ring += building.ring_count;
    }
    return count - map_features->buildings.count;
}
