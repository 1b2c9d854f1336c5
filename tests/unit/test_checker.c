/* The network's checker, shown each broken invariant in turn. */
#include "support/estuary.h"

enum {
    LOWER,
    LEFT,
    RIGHT
};

static tw_job job;

/* Two rivers join, and the third runs on into the sea. */
static tw_network sound_network(void)
{
    tw_network n = {0};
    add_straight_river(&job, &n, (tw_vec){0, 0}, (tw_vec){0, -1100}, 90);
    add_straight_river(&job, &n, (tw_vec){-500, 500}, (tw_vec){0, 0}, 60);
    add_straight_river(&job, &n, (tw_vec){500, 500}, (tw_vec){0, 0}, 70);
    join_rivers(&job, &n, LEFT, LOWER);
    join_rivers(&job, &n, RIGHT, LOWER);
    add_box_of_water(&job, &n, (tw_box){{-2000, -3000}, {2000, -1000}}, TW_SEA);
    n.reaches.items[LOWER].end = TW_END_SEA;
    assert_true(TW_PUSH(&job, &n.mouths, (tw_mouth){{0, -800}, 200, LOWER, true}));
    return n;
}

/* A NULL `fault` means that the network must pass. */
static void assert_verdict(const tw_network *network, const char *fault)
{
    bool passed = tw_network_check(&job, network, "rivers.shp");
    tw_error error;
    tw_job_end(&job, &error);
    job = tw_job_begin(NULL);
    assert_that(passed == !fault, "wanted \"%s\", but got \"%s\"", fault ? fault : "",
                error.message);
    if (fault) {
        assert_error(error, TW_ERROR_DAMAGED, fault);
        assert_error(error, TW_ERROR_DAMAGED, "rivers.shp: ");
    }
}

/* Applies `change`, an expression in `n`, to a fresh sound network. */
#define assert_after(change, fault)                                                                \
    do {                                                                                           \
        tw_network n = sound_network();                                                            \
        (void)(change);                                                                            \
        assert_verdict(&n, fault);                                                                 \
    } while (0)

TEST(sound_and_empty_networks_pass)
{
    assert_after(n, NULL);
    assert_verdict(&(tw_network){0}, NULL);
}

TEST(a_reach_may_split)
{
    tw_network n = sound_network();
    join_rivers(&job, &n, RIGHT, add_straight_river(&job, &n, (tw_vec){0, 0}, (tw_vec){9, 0}, 5));
    assert_verdict(&n, NULL);
}

/* The second arm of a split, which begins at `head` and ends at `tail`. */
static uint32_t add_arm(tw_network *n, tw_vec head, tw_vec tail)
{
    uint32_t arm = add_straight_river(&job, n, head, tail, 5);
    join_rivers(&job, n, RIGHT, arm);
    return arm;
}

TEST(every_arm_of_a_split_is_held_to_the_rules)
{
    const tw_vec split = {0, 0};
    assert_after(add_arm(&n, (tw_vec){1, 0}, (tw_vec){9, 0}), "ends short of the reach");
    assert_after(tw_reach_head(&n, add_arm(&n, split, (tw_vec){9, 0}))->height_m = 1,
                 "ends below the reach");
    assert_after(join_rivers(&job, &n, add_arm(&n, split, (tw_vec){500, 500}), RIGHT), "cycle");
}

TEST(every_value_must_be_possible)
{
    const char *fault = "reach 101 has a point with an impossible value";
    assert_after(n.points.items[2].at.x = NAN, fault);
    assert_after(n.points.items[2].at.y = 1e200, fault);
    assert_after(n.points.items[2].height_m = INFINITY, fault);
    assert_after(n.points.items[2].width_m = 0, fault);
    assert_after(n.points.items[2].depth_m = -1, fault);
    assert_after(n.points.items[2].discharge_m3s = NAN, fault);
    assert_after(n.points.items[2].flow_x_mps = NAN, fault);
    assert_after(n.points.items[2].flow_y_mps = INFINITY, fault);
    assert_after(n.points.items[2].blend = 1.01F, fault);
    assert_after(n.points.items[2].reach = RIGHT, fault);
    assert_after(n.reaches.items[LEFT].width_m = -1, "reach 101 has an impossible width");
    assert_after(n.reaches.items[LEFT].discharge_m3s = NAN, "reach 101 has an impossible width");
}

TEST(every_point_belongs_to_one_line)
{
    assert_after(n.reaches.items[LEFT].count = 1, "reach 101 has no line");
    assert_after(n.reaches.items[LEFT].first = 0, "reach 101 has no line");
    assert_after(n.reaches.items[RIGHT].count = UINT32_MAX, "reach 102 has no line");
    assert_after(n.reaches.count--, "some points belong to no reach");
}

TEST(water_never_rises)
{
    assert_after(n.points.items[0].height_m = -1, "reach 100 runs uphill");
    assert_after(n.points.items[0].height_m = 1, "reach 101 ends below the reach that it joins");
    assert_after(n.sea_level_m = n.points.items[1].height_m = -1, NULL);
}

TEST(water_is_unbroken_at_joins)
{
    assert_after(n.points.items[5].at.x = 0.001, "reach 102 ends short of the reach");
    assert_after(n.links.items[0].to = 3, "names no reach");
    assert_after(n.links.items[1].from = 3, "names no reach");
    assert_after((n.links.items[0].from = RIGHT, n.links.items[1].from = LEFT), "out of order");
}

TEST(every_reach_leads_somewhere)
{
    assert_after(n.links.count--, "reach 102 must either join another or say how it ends");
    assert_after(n.reaches.items[LEFT].end = TW_END_SINK, "reach 101 must either join");
    assert_after(n.reaches.items[LOWER].end = 99, "reach 100 must either join");
    assert_after(n.points.items[1].at.y = -990, "reach 100 ends short of the sea");
    assert_after(n.points.items[1].at.y = -999, NULL);
    assert_after(n.shores.rings.items[0].tag = TW_LAKE, "reach 100 ends short of the sea");
    assert_after(n.reaches.items[LOWER].end = TW_END_LAKE, "reach 100 ends short of its lake");
}

TEST(water_never_flows_in_a_circle)
{
    tw_network n = {0};
    add_straight_river(&job, &n, (tw_vec){0, 0}, (tw_vec){100, 0}, 10);
    add_straight_river(&job, &n, (tw_vec){100, 0}, (tw_vec){0, 0}, 10);
    join_rivers(&job, &n, 0, 1);
    join_rivers(&job, &n, 1, 0);
    assert_verdict(&n, "reach 100 is in or below a cycle");
}

/* The same, from the surveyed estuary. */
#define assert_after_survey(change, fault)                                                         \
    do {                                                                                           \
        tw_network n = estuary_network(&job, 0.001);                                               \
        (void)(change);                                                                            \
        assert_verdict(&n, fault);                                                                 \
    } while (0)

TEST(each_point_of_a_surveyed_shore_has_a_possible_bank)
{
    assert_after_survey(n, NULL);
    assert_after_survey(n.banks.count--, "banks don't match");
    assert_after_survey(n.banks.items[3].flow_x_mps = NAN, "a bank has an impossible value");
    assert_after_survey(n.banks.items[3].height_m = INFINITY, "a bank has an impossible value");
    assert_after_survey(n.banks.items[3].blend = -1, "a bank has an impossible value");
    assert_after_survey(n.banks.items[3].kind = TW_LAND, "a kind that its shore can't hold");
    assert_after_survey(n.shores.rings.items[0].tag = TW_RIVER, "a kind that its shore can't");
    assert_after_survey(n.shores.rings.items[1].tag = TW_LAKE, "a kind that its shore can't");
    assert_after_survey(n.shores.rings.items[2].tag = TW_RIVER, NULL);
    assert_after_survey(n.banks.items[3].segment = (uint32_t)n.points.count, "names no segment");
    assert_after_survey(n.banks.items[3].segment = n.reaches.items[0].count - 1, "no segment");
}

TEST(a_river_may_end_in_a_lake_that_shares_its_ring)
{
    for (int y = 0; y <= 500; y += 500) {
        tw_network n = estuary_network(&job, 0);
        uint32_t reach = add_straight_river(&job, &n, (tw_vec){-2000, 900}, (tw_vec){-2000, y}, 9);
        n.reaches.items[reach].end = TW_END_LAKE;
        assert_verdict(&n, y == 0 ? NULL : "ends short of its lake");
    }
}

TEST(shores_are_closed_rings_of_sea_or_lake)
{
    assert_after(n.shores.points.items[4].x = 1, "isn't a closed ring");
    assert_after(n.shores.rings.items[0].count = 6, "isn't a closed ring");
    assert_after(n.shores.rings.items[0].first = 1, "isn't a closed ring");
    assert_after(n.shores.rings.items[0].tag = TW_RIVER, "neither sea nor lake");
    assert_after(n.shores.points.items[2].y = NAN, "ring of real points");
    assert_after(n.shores.rings.count = 0, "ring of real points");
}

TEST(mouths_agree_with_their_reaches)
{
    assert_after(n.mouths.items[0].reaches_sea = false, "a mouth disagrees");
    assert_after(n.mouths.items[0].reach = LEFT, "a mouth disagrees");
    assert_after(n.mouths.items[0].reach = 3, "a mouth disagrees");
    assert_after(n.mouths.items[0].at.x = NAN, "a mouth disagrees");
}

enum {
    INFLOW,
    OUTFLOW
};

/* A river falls into a lake at 50 m, and another leaves it for a sea at 10 m. */
static tw_network network_with_levels(void)
{
    tw_network n = {.sea_level_m = 10};
    add_straight_river(&job, &n, (tw_vec){0, 500}, (tw_vec){0, 90}, 5);
    add_straight_river(&job, &n, (tw_vec){0, -90}, (tw_vec){0, -1100}, 5);
    add_box_of_water(&job, &n, (tw_box){{-100, -100}, {100, 100}}, TW_LAKE);
    add_box_of_water(&job, &n, (tw_box){{400, -100}, {600, 100}}, TW_LAKE);
    add_box_of_water(&job, &n, (tw_box){{-2000, -3000}, {2000, -1000}}, TW_SEA);
    const float heights_m[] = {400, 50, 50, 10};
    for (size_t i = 0; i < TW_COUNT(heights_m); i++)
        n.points.items[i].height_m = heights_m[i];
    n.reaches.items[INFLOW].end = TW_END_LAKE;
    n.reaches.items[OUTFLOW].end = TW_END_SEA;
    assert_true(TW_PUSH(&job, &n.lakes, (tw_lake){7, 4e4, 50, 3, 0, 1, OUTFLOW, 0}) &&
                TW_PUSH(&job, &n.lakes, (tw_lake){8, 4e4, 50, 3, 1, 1, TW_NO_REACH, 0}) &&
                TW_PUSH(&job, &n.inflows, (tw_link){INFLOW, 0}) &&
                TW_PUSH(&job, &n.falls, (tw_fall){INFLOW, 0, 1, TW_FALL_STEP}));
    return n;
}

#define assert_levels_after(change, fault) assert_after((n = network_with_levels(), change), fault)

TEST(a_lake_has_possible_values_and_rings_of_its_own)
{
    const char *fault = "lake 8 has an impossible value";
    assert_levels_after(n, NULL);
    assert_levels_after(n.lakes.items[1].level_m = NAN, fault);
    assert_levels_after(n.lakes.items[1].max_depth_m = -1, fault);
    assert_levels_after(n.lakes.items[1].area_m2 = INFINITY, fault);
    assert_levels_after(n.lakes.items[1].outflow = 2, fault);
    assert_levels_after(n.lakes.items[1].first_ring = 0, fault);
    assert_levels_after(n.lakes.items[1].ring_count = 0, fault);
    assert_levels_after(n.lakes.items[1].ring_count = 2, fault);
    assert_levels_after(n.lakes.items[1].ring_count = UINT32_MAX, fault);
}

TEST(rivers_meet_still_water_at_its_shore_and_level)
{
    assert_levels_after(n.points.items[2].at.y = -110, "reach 101 begins away from the lake");
    assert_levels_after(n.points.items[2].height_m = 49.9F, "reach 101 doesn't begin at the level");
    assert_levels_after(n.points.items[1].height_m = 50.1F,
                        "reach 100 doesn't finish at the level");
    assert_levels_after(n.points.items[3].height_m = 9.9F, "reach 101 ends below the sea");
    assert_levels_after(n.inflows.items[0].to = 1, "reach 100 ends short of its lake");
    assert_levels_after(n.reaches.items[INFLOW].end = TW_END_SINK, "reach 100 ends short of its");
    assert_levels_after(n.inflows.items[0].to = 2, "names no reach or lake");
    assert_levels_after(n.inflows.items[0].from = 2, "names no reach or lake");
    assert_levels_after(TW_PUSH(&job, &n.inflows, (tw_link){INFLOW, 0}), "out of order");
}

TEST(a_lake_does_not_feed_itself)
{
    tw_network n = network_with_levels();
    n.points.items[0] = n.points.items[1];
    n.lakes.items[0].outflow = INFLOW;
    assert_verdict(&n, "reach 100 is in or below a cycle");
}

TEST(a_fall_drops_along_its_reach)
{
    const char *fault = "reach 100 has a fall that doesn't drop";
    assert_levels_after(n.falls.items[0].reach = 2, "a fall names no reach");
    assert_levels_after(n.falls.items[0].lip = 1, fault);
    assert_levels_after(n.falls.items[0].foot = 2, fault);
    assert_levels_after(n.points.items[0].height_m = 50, fault);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_and_empty_networks_pass),
        cmocka_unit_test(a_reach_may_split),
        cmocka_unit_test(every_arm_of_a_split_is_held_to_the_rules),
        cmocka_unit_test(every_value_must_be_possible),
        cmocka_unit_test(every_point_belongs_to_one_line),
        cmocka_unit_test(water_never_rises),
        cmocka_unit_test(water_is_unbroken_at_joins),
        cmocka_unit_test(every_reach_leads_somewhere),
        cmocka_unit_test(water_never_flows_in_a_circle),
        cmocka_unit_test(each_point_of_a_surveyed_shore_has_a_possible_bank),
        cmocka_unit_test(a_river_may_end_in_a_lake_that_shares_its_ring),
        cmocka_unit_test(shores_are_closed_rings_of_sea_or_lake),
        cmocka_unit_test(mouths_agree_with_their_reaches),
        cmocka_unit_test(a_lake_has_possible_values_and_rings_of_its_own),
        cmocka_unit_test(rivers_meet_still_water_at_its_shore_and_level),
        cmocka_unit_test(a_lake_does_not_feed_itself),
        cmocka_unit_test(a_fall_drops_along_its_reach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
