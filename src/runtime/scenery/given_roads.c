/* The roads that came with the area: finding those near a place, and keeping things off them. */
#include "runtime/scenery/scenery.h"

enum {
    MAX_INDEX_SIDE = 1024
};

static const double LEAST_CELL_M = 200, KERB_M = 1;

static uint32_t cell_along(const tw_road_index *index, double offset_m)
{
    return (uint32_t)tw_clamp(offset_m / index->cell_m, 0, index->side - 1);
}

static size_t cell_of(const tw_scenery *scenery, const tw_road *road)
{
    tw_vec offset = tw_sub(tw_lerp(road->from, road->to, 0.5), scenery->box.min);
    const tw_road_index *index = &scenery->roads;
    return (size_t)cell_along(index, offset.y) * index->side + cell_along(index, offset.x);
}

bool tw_road_index_build(tw_scenery *scenery)
{
    const tw_road *roads = scenery->map_features.roads.items;
    uint32_t count = (uint32_t)scenery->map_features.roads.count;
    double side_m = 2 * tw_max(scenery->box.max.x, scenery->box.max.y);
    uint32_t side = count ? (uint32_t)tw_clamp(side_m / LEAST_CELL_M, 1, MAX_INDEX_SIDE) : 1;
    tw_road_index *index = &scenery->roads;
    *index = (tw_road_index){side, side_m / side, 0, {.count = (size_t)side * side}};
    for (uint32_t i = 0; i < count; i++)
        index->reach_m = tw_max(index->reach_m, tw_distance(roads[i].from, roads[i].to) / 2 +
                                                    roads[i].width_m + KERB_M);
    while (tw_buckets_next_pass(&scenery->job, &index->cells))
        for (uint32_t i = count; i-- > 0;)
            tw_buckets_add(&index->cells, cell_of(scenery, &roads[i]), i);
    return index->cells.members != NULL;
}

typedef bool road_test(const tw_road *road, void *context);

/* True as soon as the test is, of a road that may touch the box. */
static bool any_road_near(const tw_scenery *scenery, tw_box box, road_test *test, void *context)
{
    const tw_road_index *index = &scenery->roads;
    box = tw_box_grow(box, index->reach_m);
    tw_vec from = tw_sub(box.min, scenery->box.min);
    tw_vec to = tw_sub(box.max, scenery->box.min);
    for (size_t row = cell_along(index, from.y); row <= cell_along(index, to.y); row++) {
        const uint32_t *starts = &index->cells.starts[row * index->side];
        for (uint32_t i = starts[cell_along(index, from.x)];
             i < starts[cell_along(index, to.x) + 1]; i++)
            if (test(&scenery->map_features.roads.items[index->cells.members[i]], context))
                return true;
    }
    return false;
}

static bool emit_road(const tw_road *road, void *context)
{
    tw_visit *visit = context;
    if (road->width_m > visit->least_m * TW_FAINTEST_ROAD)
        tw_visit_road(visit, road->from, road->to, road->width_m,
                      road->is_main ? TW_BRIDGE_ALWAYS : TW_STOP_AT_WATER, TW_ASPHALT);
    return visit->stopped;
}

void tw_visit_given_roads(tw_visit *visit)
{
    any_road_near(visit->scenery, visit->box, emit_road, visit);
}

/* Compares the road with the quad's box in the road's own axes, which errs towards a meeting. */
static bool road_meets_quad(const tw_road *road, void *context)
{
    const tw_quad *quad = context;
    tw_vec span = tw_sub(road->to, road->from);
    tw_box box = TW_EMPTY_BOX;
    for (int i = 0; i < 4; i++) {
        tw_vec offset = tw_sub(quad->corners[i], road->from);
        box = tw_box_add(box, (tw_vec){tw_dot(span, offset), tw_cross(span, offset)});
    }
    double length_m = tw_length(span);
    tw_box paved = {{0, 0}, {length_m * length_m, 0}};
    return length_m > 0 &&
           tw_boxes_meet(box, tw_box_grow(paved, (road->width_m / 2 + KERB_M) * length_m));
}

bool tw_given_roads_meet(const tw_scenery *scenery, const tw_quad *quad)
{
    return scenery->map_features.roads.count > 0 &&
           any_road_near(scenery, tw_box_of(quad->corners, 4), road_meets_quad, (void *)quad);
}
