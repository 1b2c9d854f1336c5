/* The buildings that came with the area: standing them on the ground, and finding those near a
 * place. */
#include "runtime/area/report.h"
#include "runtime/scenery/given.h"

/* Between the heights from which a building's ground is judged, unless that would take more. */
static const double FOOTINGS_M = 4, MOST_FOOTINGS = 64;

static const double SHED_M2 = 30, HALL_M2 = 900, WHARF_M2 = 20000;
static const double TALLEST_PITCHED_M = 26, TALLEST_ROOF_M = 4.5;

/* Buildings within this reach of a point add up to a crowd. */
static const double CROWD_REACH_M = 45;

struct tw_given_building {
    const tw_building *record;
    const tw_thing_outline *outlines;
    tw_box box;
    double area_m2;
};

static void reverse(tw_vec *points, uint32_t count)
{
    for (uint32_t i = 0; i < count / 2; i++) {
        tw_vec point = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = point;
    }
}

/* A courtyard may have a pond, so a building with one is judged by its walls. */
static bool stands_in_water(const tw_area *area, const struct tw_given_building *building,
                            const tw_shape *whole)
{
    if (!tw_shape_stays_wet(area, whole, 0, 0))
        return false;
    for (uint32_t ring = 0; ring < building->record->ring_count; ring++) {
        const tw_thing_outline *walls = &building->outlines[ring];
        for (size_t i = 0; i + 1 < walls->point_count; i++)
            if (tw_shape_stays_wet(area, &(tw_shape){&walls->points[2 * i], 2, .turn = {1, 0}}, 0,
                                   0))
                return true;
    }
    return building->record->ring_count == 1;
}

bool tw_given_buildings_open(tw_scenery *scenery)
{
    tw_job *job = &scenery->job;
    tw_rings *rings = &scenery->map_features.building_outlines;
    size_t count = scenery->map_features.buildings.count;
    tw_thing_outline *outlines = TW_NEW(job, tw_thing_outline, rings->rings.count);
    scenery->buildings = TW_NEW(job, struct tw_given_building, count);
    if (!outlines || !scenery->buildings)
        return false;
    /* The baker has left out nearly all of those already. */
    double dropped = tw_report_number(scenery->area->report, "\"in_water\":", 0);
    scenery->wet_building_count = (size_t)tw_clamp(dropped, 0, UINT32_MAX);
    uint32_t kept = 0;
    for (size_t i = 0, first = 0; i < count; i++) {
        const tw_building *record = &scenery->map_features.buildings.items[i];
        for (size_t k = first; k < first + record->ring_count; k++) {
            tw_ring ring = rings->rings.items[k];
            if ((tw_ring_area_m2(rings, ring) > 0) != (k == first))
                reverse(&rings->points.items[ring.first], ring.count);
            outlines[k] = (tw_thing_outline){&rings->points.items[ring.first].x, ring.count};
        }
        tw_shape walls = {outlines[first].points, outlines[first].point_count, {0, 0}, {1, 0}, 0};
        struct tw_given_building building = {record, &outlines[first], tw_shape_box(&walls),
                                             tw_ring_area_m2(rings, rings->rings.items[first])};
        first += record->ring_count;
        if (!(building.area_m2 > 0) || !tw_box_holds_box(scenery->box, building.box))
            continue;
        if (stands_in_water(scenery->area, &building, &walls)) {
            scenery->wet_building_count++;
            continue;
        }
        scenery->buildings[kept] = building;
        if (!tw_leaves_add(job, &scenery->building_tree, kept++, building.box, 0))
            return false;
    }
    scenery->building_count = kept;
    return tw_box_tree_build(job, &scenery->building_tree);
}

static tw_vec wall_point(const tw_thing_outline *walls, size_t index)
{
    return (tw_vec){walls->points[2 * index], walls->points[2 * index + 1]};
}

/* Square to its longest wall. */
static tw_quad rectangle_round(const tw_thing_outline *walls)
{
    tw_vec longest = {0, 0};
    for (size_t i = 1; i < walls->point_count; i++) {
        tw_vec wall = tw_sub(wall_point(walls, i), wall_point(walls, i - 1));
        longest = tw_dot(wall, wall) > tw_dot(longest, longest) ? wall : longest;
    }
    tw_vec turn = tw_unit(longest);
    tw_vec origin = wall_point(walls, 0);
    tw_box box = TW_EMPTY_BOX;
    for (size_t i = 0; i < walls->point_count; i++)
        box = tw_box_add(box,
                         tw_turn(tw_sub(wall_point(walls, i), origin), (tw_vec){turn.x, -turn.y}));
    return tw_quad_lengthwise(tw_quad_turned(origin, turn, box));
}

/* Along every wall: a courtyard's too. Not habitable if any of it has no heights. */
static tw_lie lie_under(const tw_scenery *scenery, const struct tw_given_building *building)
{
    if (!scenery->ground)
        return (tw_lie){.habitable = true};
    tw_lie lie = {INFINITY, -INFINITY, true};
    for (uint32_t ring = 0; ring < building->record->ring_count; ring++) {
        const tw_thing_outline *walls = &building->outlines[ring];
        for (size_t i = 1; i < walls->point_count; i++) {
            tw_vec from = wall_point(walls, i - 1);
            tw_vec to = wall_point(walls, i);
            int steps = (int)tw_min(ceil(tw_distance(from, to) / FOOTINGS_M), MOST_FOOTINGS);
            for (int k = 0; k < steps; k++) {
                double height_m = tw_base_at(scenery, tw_lerp(from, to, (double)k / steps));
                lie = (tw_lie){tw_min(lie.lowest_m, height_m), tw_max(lie.highest_m, height_m),
                               lie.habitable && !isnan(height_m)};
            }
        }
    }
    return lie;
}

/* Of the walls. Houses are taller where they stand close together, and a vast outline is a wharf's
 * or a depot's. */
static double guess_height_m(const tw_scenery *scenery, const struct tw_given_building *building,
                             uint32_t seed)
{
    static const uint32_t TERRACED = 12;
    if (building->area_m2 < SHED_M2 || building->area_m2 > WHARF_M2)
        return TW_STOREY_M;
    double crowded =
        (double)tw_given_buildings_near(scenery, building->box, 15, TERRACED) / TERRACED;
    double storeys = 1.3 + 1.4 * crowded * crowded + (building->area_m2 > HALL_M2 / 3) +
                     (1 + crowded) * tw_random(seed, 44);
    return TW_STOREY_M * round(storeys);
}

static void visit_building(tw_visit *visit, const struct tw_given_building *building)
{
    const tw_scenery *scenery = visit->scenery;
    const tw_building *record = building->record;
    double extent_m = tw_max(sqrt(building->area_m2), 0.6 * record->height_m);
    if (extent_m < visit->least_m || !tw_boxes_meet(visit->box, building->box))
        return;
    tw_lie lie = lie_under(scenery, building);
    if (!lie.habitable)
        return;
    tw_quad round = rectangle_round(building->outlines);
    uint32_t seed = tw_seed_of_place(scenery, tw_quad_at(&round, 0.5, 0.5));
    double tiled_share = tw_tiled_share(scenery, round.corners[0]);
    bool could_be_pitched = building->area_m2 < HALL_M2 && record->height_m < TALLEST_PITCHED_M &&
                            tw_random(seed, 45) < tw_max(0.6, tiled_share + 0.1);
    bool is_pitched = record->ring_count == 1 && record->roof != TW_ROOF_FLAT &&
                      (record->roof == TW_ROOF_PITCHED || could_be_pitched);
    double roof_m = is_pitched ? tw_min(TW_ROOF_PITCH * tw_quad_size(&round).y, TALLEST_ROOF_M) : 0;
    double rise_m = lie.highest_m - lie.lowest_m;
    double walls_m;
    if (record->height_m > 0) {
        roof_m = tw_min(roof_m, record->height_m / 3);
        walls_m = record->height_m - roof_m;
    } else {
        walls_m = guess_height_m(scenery, building, seed) + rise_m / 2;
    }
    /* Heights may be too coarse for the terrace that it stands on. One storey shows uphill. */
    walls_m = tw_max(walls_m, rise_m + tw_min(walls_m, TW_STOREY_M));
    tw_thing thing = {.kind = TW_THING_BUILDING,
                      .variety = seed,
                      .extent_m = (float)extent_m,
                      .height_m = (float)walls_m,
                      .top_height_m = (float)(walls_m + roof_m),
                      .base_m = lie.lowest_m,
                      .is_given = true,
                      .outlines = building->outlines,
                      .outline_count = record->ring_count};
    tw_visit_emit(visit, thing, &round, tw_roof_color(tiled_share, is_pitched, seed));
}

void tw_visit_given_buildings(tw_visit *visit)
{
    tw_box_search search;
    tw_box_search_begin(&search, &visit->scenery->building_tree, visit->box, 0);
    for (uint32_t i; tw_visit_wants(visit, TW_THING_BUILDING) && tw_box_search_next(&search, &i);)
        visit_building(visit, &visit->scenery->buildings[i]);
}

static double gap_between(tw_box a, tw_box b)
{
    tw_box shared = tw_box_overlap(a, b);
    return tw_length(
        (tw_vec){tw_max(shared.min.x - shared.max.x, 0), tw_max(shared.min.y - shared.max.y, 0)});
}

uint32_t tw_given_buildings_near(const tw_scenery *scenery, tw_box box, double reach_m,
                                 uint32_t most)
{
    if (scenery->building_count == 0)
        return 0;
    uint32_t count = 0;
    tw_box_search search;
    tw_box_search_begin(&search, &scenery->building_tree, box, reach_m);
    for (uint32_t i; count < most && tw_box_search_next(&search, &i);)
        count += gap_between(scenery->buildings[i].box, box) <= reach_m;
    return count;
}

double tw_among_given(const tw_scenery *scenery, tw_vec at)
{
    double sum = 0;
    tw_box_search search;
    tw_box_search_begin(&search, &scenery->building_tree, (tw_box){at, at}, TW_AMONG_GIVEN_M);
    for (uint32_t i; sum < TW_AMONG_GIVEN && tw_box_search_next(&search, &i);)
        sum += tw_smoothstep(TW_AMONG_GIVEN_M, 0.9 * TW_AMONG_GIVEN_M,
                             gap_between(scenery->buildings[i].box, search.box));
    return tw_smoothstep(0.6 * TW_AMONG_GIVEN, TW_AMONG_GIVEN, sum);
}

double tw_given_crowding_m2(const tw_scenery *scenery, tw_vec at, double most_m2)
{
    double sum_m2 = 0;
    tw_box_search search;
    tw_box_search_begin(&search, &scenery->building_tree, (tw_box){at, at}, CROWD_REACH_M);
    for (uint32_t i; sum_m2 < most_m2 && tw_box_search_next(&search, &i);) {
        const struct tw_given_building *building = &scenery->buildings[i];
        sum_m2 += tw_min(building->area_m2, most_m2) *
                  tw_smoothstep(CROWD_REACH_M, 0, gap_between(building->box, search.box));
    }
    return tw_min(sum_m2, most_m2);
}
