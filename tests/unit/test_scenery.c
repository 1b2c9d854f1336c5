/* Scenery is one fixed world, whichever part of it is asked for, in any kind of area. */
#include "support/areas.h"
#include "support/things.h"

static tw_job job;
static tw_area *bangkok;
static tw_scenery *scenery;

static tw_scenery *open_scenery(const tw_area *area, uint32_t seed)
{
    tw_error error;
    tw_scenery *opened = tw_scenery_open(area, seed, &error);
    assert_ok(opened, error);
    return opened;
}

static int set_up(void **state __attribute__((unused)))
{
    job = tw_job_begin(NULL);
    bangkok = open_bangkok();
    scenery = open_scenery(bangkok, 0);
    return 0;
}

static int tear_down(void **state __attribute__((unused)))
{
    tw_scenery_close(scenery);
    tw_area_close(bangkok);
    return !tw_job_end(&job, NULL);
}

static tw_box downtown(void)
{
    return box_round(place_of(bangkok, 13.73, 100.51), 1800);
}

static tw_box outskirts(void)
{
    return box_round(place_of(bangkok, 13.93, 100.51), 1800);
}

/* A visit may also give things that come near the box without touching it. */
static tw_things those_in(const tw_things *all, tw_box box, double least_extent_m)
{
    tw_thing frame = {.corners = {{box.min.x, box.min.y},
                                  {box.max.x, box.min.y},
                                  {box.max.x, box.max.y},
                                  {box.min.x, box.max.y}}};
    tw_things some = {0};
    for (const tw_thing *t = all->items; t < all->items + all->count; t++)
        if (t->extent_m >= least_extent_m && things_overlap(&frame, t))
            assert_true(TW_PUSH(&job, &some, *t));
    return some;
}

static void assert_boxes_agree(tw_box whole, dice *d)
{
    tw_things all = things_in(&job, scenery, whole, 0, 0);
    assert_true(count_of(&all, TW_THING_BUILDING) > 0 && count_of(&all, TW_THING_TREE) > 0);
    for (uint32_t i = 0; i < case_count(100, 1000); i++) {
        tw_box box = box_round(random_point(d, tw_box_grow(whole, -300)), pow(300, roll(d, 0, 1)));
        tw_things expected = those_in(&all, box, 0);
        tw_things found = things_in(&job, scenery, box, 0, 0);
        found = those_in(&found, box, 0);
        assert_same_things(&found, &expected);
    }
}

TEST(any_box_holds_its_part_of_one_world)
{
    assert_boxes_agree(downtown(), &(dice){1});
    assert_boxes_agree(outskirts(), &(dice){2});
}

TEST(a_least_extent_only_leaves_out_what_is_smaller)
{
    tw_things all = things_in(&job, scenery, downtown(), BUILDINGS | TREES, 0);
    for (int least_m = 3; least_m < 100; least_m += 4) {
        tw_things expected = those_in(&all, downtown(), least_m);
        tw_things found = things_in(&job, scenery, downtown(), BUILDINGS | TREES, least_m);
        found = those_in(&found, downtown(), 0);
        assert_same_things(&found, &expected);
    }
}

TEST(a_kind_is_the_same_alone_as_with_the_others)
{
    tw_things all = things_in(&job, scenery, downtown(), 0, 0);
    for (tw_thing_kind kind = TW_THING_BUILDING; kind <= TW_THING_YARD; kind++) {
        tw_things alone = things_in(&job, scenery, downtown(), 1U << kind, 0);
        assert_int_equal(alone.count, count_of(&all, kind));
        for (size_t i = 0; i < alone.count; i++)
            assert_true(has_thing(&all, &alone.items[i]));
    }
}

static tw_things buildings_of_seed(uint32_t seed)
{
    tw_scenery *other = open_scenery(bangkok, seed);
    tw_things buildings = things_in(&job, other, downtown(), BUILDINGS, 0);
    tw_scenery_close(other);
    return buildings;
}

TEST(the_seed_decides_the_town)
{
    tw_things first = things_in(&job, scenery, downtown(), BUILDINGS, 0);
    tw_things again = buildings_of_seed(0);
    tw_things other = buildings_of_seed(1);
    assert_same_things(&again, &first);
    assert_true(other.count > 1000);
    for (size_t i = 0; i < other.count; i++)
        assert_false(has_thing(&first, &other.items[i]));
}

static bool stop_at_the_tenth(void *count, const tw_thing *thing __attribute__((unused)))
{
    return ++*(int *)count < 10;
}

static bool note_kind(void *kinds, const tw_thing *thing)
{
    *(uint32_t *)kinds |= 1U << thing->kind;
    return true;
}

TEST(quays_and_boats_come_only_by_name)
{
    const uint32_t later = 1U << TW_THING_QUAY | 1U << TW_THING_BOAT;
    const uint32_t asked[] = {0, UINT32_MAX, ~(1U << TW_THING_TREE), later};
    tw_box box = box_round(place_of(bangkok, 13.73, 100.51), 900);
    for (size_t i = 0; i < TW_COUNT(asked); i++) {
        tw_scenery_request request = {sizeof request, box.min.x, box.min.y,
                                      box.max.x,      box.max.y, .kinds = asked[i]};
        uint32_t kinds = 0;
        assert_true(tw_scenery_visit(scenery, &request, note_kind, &kinds));
        assert_int_equal(kinds & later, asked[i] == later ? later : 0);
    }
}

TEST(a_visitor_can_stop)
{
    tw_scenery_request request = {sizeof request, -INFINITY, -INFINITY,
                                  INFINITY,       INFINITY,  .kinds = 0};
    int count = 0;
    assert_false(tw_scenery_visit(scenery, &request, stop_at_the_tenth, &count));
    assert_int_equal(count, 10);
}

TEST(a_box_that_is_nowhere_in_the_area_is_empty)
{
    const tw_box boxes[] = {box_round((tw_vec){300e3, 0}, 1000), box_round((tw_vec){NAN, 0}, 1000),
                            box_round((tw_vec){1e300, -1e300}, 1), box_round((tw_vec){0, 0}, -1)};
    for (size_t i = 0; i < TW_COUNT(boxes); i++)
        assert_int_equal(things_in(&job, scenery, boxes[i], 0, 0).count, 0);
}

TEST(a_town_polygon_holds_its_buildings)
{
    const tw_box town = {{-1000, -700}, {1000, 700}};
    tw_map_features map_features = {0};
    tw_network outline = {0};
    add_box_of_water(&job, &outline, town, 0);
    map_features.town_outlines = outline.shores;
    tw_area *area = bake_with_features(&(tw_network){0}, &(tw_grid){256, 256, 50}, &map_features);
    tw_scenery *s = open_scenery(area, 0);
    tw_things inside = things_in(&job, s, town, BUILDINGS, 0);
    tw_things beside = things_in(&job, s, tw_box_move(town, (tw_vec){2300, 0}), BUILDINGS, 0);
    tw_things fields = things_in(&job, s, tw_box_grow(town, -300), 1 << TW_THING_FIELD, 0);
    print_message("%zu buildings in the town, %zu beside it\n", inside.count, beside.count);
    assert_true(inside.count > 1000 && beside.count < inside.count / 5);
    assert_int_equal(fields.count, 0);
    tw_scenery_close(s);
    tw_area_close(area);
}

/* Puts a city in the middle, and returns how many buildings and trees are near that. */
static size_t count_sound_things(const tw_network *network, tw_grid grid)
{
    tw_map_features map_features = {.towns = {&(tw_town){{0, 0}, 1e6}, 1, 1}};
    tw_area *area = bake_with_features(network, &grid, &map_features);
    tw_scenery *s = open_scenery(area, 0);
    tw_things things = things_in(&job, s, box_round((tw_vec){0, 0}, 700), BUILDINGS | TREES, 0);
    for (const tw_thing *t = things.items; t < things.items + things.count; t++) {
        tw_box box = box_round((tw_vec){t->x_m, t->y_m}, 0);
        assert_true(tw_boxes_meet(tw_grid_box(&grid), box) && clearance_m(area, t) > 1);
    }
    tw_cover cover = {.size = sizeof cover};
    tw_scenery_cover(s, 0, 0, &cover);
    assert_true(cover.town > 0 && cover.town <= 1);
    tw_scenery_close(s);
    tw_area_close(area);
    return things.count;
}

TEST(areas_of_any_size_and_shape_have_dry_scenery)
{
    tw_network network = {0};
    add_straight_river(&job, &network, (tw_vec){-900, -800}, (tw_vec){900, 850}, 40);
    const tw_grid grids[] = {{16, 16, 20}, {512, 512, 4000}, {2000, 16, 30}, {16, 2000, 30}};
    for (size_t i = 0; i < TW_COUNT(grids); i++)
        assert_that(count_sound_things(&network, grids[i]) > 0, "grid %zu is bare", i);
    assert_int_equal(count_sound_things(&network, (tw_grid){16, 16, 1}), 0); /* all river */
}

TEST(a_town_needs_land_but_no_river)
{
    tw_network sea = {0};
    add_box_of_water(&job, &sea, box_round((tw_vec){0, 0}, 50e3), TW_SEA);
    assert_int_equal(count_sound_things(&sea, (tw_grid){64, 64, 50}), 0);
    assert_true(count_sound_things(&(tw_network){0}, (tw_grid){64, 64, 50}) > 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_box_holds_its_part_of_one_world),
        cmocka_unit_test(a_least_extent_only_leaves_out_what_is_smaller),
        cmocka_unit_test(a_kind_is_the_same_alone_as_with_the_others),
        cmocka_unit_test(the_seed_decides_the_town),
        cmocka_unit_test(quays_and_boats_come_only_by_name),
        cmocka_unit_test(a_visitor_can_stop),
        cmocka_unit_test(a_box_that_is_nowhere_in_the_area_is_empty),
        cmocka_unit_test(a_town_polygon_holds_its_buildings),
        cmocka_unit_test(areas_of_any_size_and_shape_have_dry_scenery),
        cmocka_unit_test(a_town_needs_land_but_no_river),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
