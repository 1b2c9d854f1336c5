/* Roads in a city on a river: what crosses, what stops, and what keeps out of their way. */
#include "support/areas.h"
#include "support/things.h"

/* The river runs north along x = 0. */
static const double HALF_RIVER_M = 150;
static const tw_box CITY = {{-2500, -2500}, {2500, 2500}};

typedef struct {
    tw_job job;
    tw_area *area;
    tw_scenery *scenery;
} city;

/* With no roads given, they are generated. */
static city build_city(tw_road *roads, size_t count, uint32_t seed)
{
    city c = {.job = tw_job_begin(NULL)};
    tw_network network = {0};
    add_straight_river(&c.job, &network, (tw_vec){0, -9e3}, (tw_vec){0, 9e3}, 2 * HALF_RIVER_M);
    tw_map_features map_features = {.towns = {&(tw_town){{0, 0}, 3e6}, 1, 1},
                                    .roads = {roads, count, count}};
    c.area = bake_with_features(&network, &(tw_grid){256, 256, 50}, &map_features);
    c.scenery = tw_scenery_open(c.area, seed, &c.job.error);
    assert_ok(c.scenery, c.job.error);
    return c;
}

static void close_city(city *c)
{
    tw_scenery_close(c->scenery);
    tw_area_close(c->area);
    tw_job_end(&c->job, NULL);
}

static void assert_roads_are_clear(city *c)
{
    tw_things roads = things_in(&c->job, c->scenery, CITY, ROADS | BRIDGES, 0);
    tw_things buildings = things_in(&c->job, c->scenery, CITY, BUILDINGS, 0);
    assert_true(roads.count > 20 && buildings.count > 5000);
    for (const tw_thing *road = roads.items; road < roads.items + roads.count; road++) {
        tw_things near = things_in(&c->job, c->scenery, box_of_thing(road), BUILDINGS, 0);
        for (size_t i = 0; i < near.count; i++) {
            const tw_thing *b = &near.items[i];
            assert_that(!things_overlap(road, b),
                        "the building at %.1f, %.1f is on a road %.0f m wide", b->x_m, b->y_m,
                        tw_distance(tw_thing_corner(road, 0), tw_thing_corner(road, 3)));
        }
        tw_release(&c->job, near.items);
    }
}

TEST(buildings_keep_off_generated_roads)
{
    for (uint32_t seed = 0; seed < case_count(3, 40); seed++) {
        city c = build_city(NULL, 0, seed);
        assert_roads_are_clear(&c);
        close_city(&c);
    }
}

TEST(buildings_keep_off_given_roads)
{
    dice d = {1};
    tw_road roads[200];
    for (uint32_t i = 0; i < TW_COUNT(roads); i++) {
        tw_vec from = random_point(&d, CITY);
        roads[i] = (tw_road){
            from, random_point(&d, box_round(from, 300)), (float)roll(&d, 4, 30), i % 2, TW_STREET,
            false};
    }
    city c = build_city(roads, TW_COUNT(roads), 0);
    assert_roads_are_clear(&c);
    close_city(&c);
}

/* A paved road has both heights at 0, so it carries on from the foot of a ramp. */
static bool is_continued(const tw_things *pieces, const tw_thing *span, int end)
{
    tw_vec at = tw_thing_at(span, end, 0.5);
    double height_m = end ? span->top_height_m : span->height_m;
    for (size_t i = 0; i < 2 * pieces->count; i++) {
        const tw_thing *other = &pieces->items[i / 2];
        bool is_itself = other->x_m == span->x_m && other->y_m == span->y_m;
        if (!is_itself && tw_distance(tw_thing_at(other, (double)(i % 2), 0.5), at) < 0.01 &&
            fabs((i % 2 ? other->top_height_m : other->height_m) - height_m) < 0.01)
            return true;
    }
    return false;
}

/* Returns how many spans are over the middle of the river, given or generated. */
static size_t count_unbroken_bridges(city *c, bool given)
{
    tw_things spans = things_in(&c->job, c->scenery, CITY, BRIDGES, 0);
    tw_things pieces = things_in(&c->job, c->scenery, tw_box_grow(CITY, 100), ROADS | BRIDGES, 0);
    size_t count = 0;
    for (size_t i = 0; i < spans.count; i++) {
        const tw_thing *span = &spans.items[i];
        assert_that(is_continued(&pieces, span, 0) && is_continued(&pieces, span, 1),
                    "the deck breaks at %.1f, %.1f", span->x_m, span->y_m);
        bool midstream = (tw_thing_at(span, 0, 0.5).x < 0) != (tw_thing_at(span, 1, 0.5).x < 0);
        assert_true(!midstream || span->height_m > 3);
        count += midstream && span->is_given == given;
    }
    return count;
}

/* Returns how many come within 10 m of the bank. */
static size_t count_dry_roads_at_the_bank(city *c, bool given)
{
    tw_things roads = things_in(&c->job, c->scenery, CITY, ROADS, 0);
    size_t count = 0;
    for (size_t i = 0; i < roads.count; i++) {
        tw_box box = box_of_thing(&roads.items[i]);
        double clear_m = tw_max(box.min.x, -box.max.x) - HALF_RIVER_M;
        assert_that(clear_m > 0, "the road at y = %.1f is in the river", box.min.y);
        count += clear_m < 10 && roads.items[i].is_given == given;
    }
    return count;
}

TEST(generated_avenues_cross_and_streets_stop)
{
    for (uint32_t seed = 0; seed < case_count(5, 100); seed++) {
        city c = build_city(NULL, 0, seed);
        assert_in_range(count_unbroken_bridges(&c, false), 1, 8);
        assert_true(count_dry_roads_at_the_bank(&c, false) > 10);
        close_city(&c);
    }
}

/* A road across the river, with a joint at each of these. */
static city build_crossing(const double joints_x_m[3], bool is_main)
{
    const double x[] = {-600, joints_x_m[0], joints_x_m[1], joints_x_m[2], 600};
    tw_road pieces[4];
    for (size_t i = 0; i < TW_COUNT(pieces); i++)
        pieces[i] = (tw_road){
            {x[i], 0.3 * x[i]}, {x[i + 1], 0.3 * x[i + 1]}, 14, is_main, TW_STREET, false};
    return build_city(pieces, TW_COUNT(pieces), 0);
}

TEST(a_main_road_has_one_deck_wherever_its_pieces_join)
{
    for (int inland_m = -20; inland_m < 60; inland_m += 4) {
        double x_m = HALF_RIVER_M + inland_m;
        city c = build_crossing((double[]){-x_m, x_m - 12, x_m}, true);
        assert_int_equal(count_unbroken_bridges(&c, true), 1);
        close_city(&c);
    }
}

TEST(a_lesser_street_stops_at_both_banks)
{
    city c = build_crossing((double[]){-300, 20, 300}, false);
    assert_int_equal(count_unbroken_bridges(&c, true), 0);
    assert_int_equal(count_dry_roads_at_the_bank(&c, true), 2);
    close_city(&c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buildings_keep_off_generated_roads),
        cmocka_unit_test(buildings_keep_off_given_roads),
        cmocka_unit_test(generated_avenues_cross_and_streets_stop),
        cmocka_unit_test(a_main_road_has_one_deck_wherever_its_pieces_join),
        cmocka_unit_test(a_lesser_street_stops_at_both_banks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
