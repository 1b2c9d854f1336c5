/* Main stems, the downstream order and Strahler's orders, on networks worked out by hand. */
#include "runtime/network/topology.h"
#include "support/case_job.h"
#include "support/networks.h"

/* Reaches of these widths, with these links. Only who flows into whom matters here. */
static tw_network linked(const double *widths_m, size_t count, const tw_link *links,
                         size_t link_count)
{
    tw_network network = {0};
    for (size_t i = 0; i < count; i++)
        add_straight_river(&job, &network, (tw_vec){0, 0}, (tw_vec){1, 0}, widths_m[i]);
    for (size_t i = 0; i < link_count; i++)
        join_rivers(&job, &network, links[i].from, links[i].to);
    return network;
}

/* Reaches 0, 1 and 2 meet in 3, which splits into 4 and 5. These meet again in 6. */
static tw_network braid(void)
{
    const double widths_m[] = {10, 30, 30, 50, 20, 40, 50};
    const tw_link links[] = {{0, 3}, {1, 3}, {2, 3}, {3, 4}, {3, 5}, {4, 6}, {5, 6}};
    return linked(widths_m, TW_COUNT(widths_m), links, TW_COUNT(links));
}

static bool is_wider(const void *network, uint32_t a, uint32_t b)
{
    return tw_reach_head(network, a)->width_m > tw_reach_head(network, b)->width_m;
}

TEST(a_reach_lists_all_its_links)
{
    tw_network network = braid();
    tw_links links = tw_network_links_from(&network, 3);
    assert_int_equal(links.count, 2);
    assert_true(links.items[0].to == 4 && links.items[1].to == 5);
    assert_int_equal(tw_network_links_from(&network, 5).count, 1);
    assert_int_equal(tw_network_links_from(&network, 6).count, 0);
}

TEST(and_all_that_lead_to_it)
{
    tw_network network = braid();
    tw_buckets inflows;
    assert_ok(tw_network_inflows(&job, &network, &inflows), job.error);
    const uint32_t starts[] = {0, 0, 0, 0, 3, 4, 5, 7};
    const uint32_t members[] = {0, 1, 2, 3, 3, 4, 5};
    assert_memory_equal(inflows.starts, starts, sizeof starts);
    assert_memory_equal(inflows.members, members, sizeof members);
}

TEST(the_main_stem_is_the_largest_or_the_first_of_equals)
{
    tw_network network = braid();
    const tw_kin *kin = tw_network_kin(&job, &network, is_wider, is_wider);
    assert_int_equal(kin[3].main, 1);
    assert_int_equal(kin[3].tributary, 2);
    assert_int_equal(kin[2].sibling, 0);
    assert_int_equal(kin[0].sibling, TW_NO_REACH);
    assert_true(kin[3].next == 5 && kin[5].main == 3);
    assert_true(kin[6].main == 5 && kin[6].tributary == 4 && kin[6].next == TW_NO_REACH);
    assert_true(kin[4].main == TW_NO_REACH && kin[4].is_fed); /* a branch begins a stem */
    assert_false(kin[0].is_fed);
}

TEST(every_reach_is_sorted_after_those_that_feed_it)
{
    tw_network network = braid();
    tw_indices sorted;
    assert_ok(tw_network_sort_downstream(&job, &network, &sorted), job.error);
    assert_int_equal(sorted.count, 7);
    size_t place[7] = {0};
    for (size_t i = 0; i < sorted.count; i++)
        place[sorted.items[i]] = i;
    for (size_t i = 0; i < network.links.count; i++)
        assert_true(place[network.links.items[i].from] < place[network.links.items[i].to]);
}

TEST(a_cycle_and_all_below_it_are_left_out)
{
    const tw_link links[] = {{0, 1}, {1, 2}, {2, 1}, {2, 3}};
    tw_network network = linked((double[]){1, 1, 1, 1}, 4, links, TW_COUNT(links));
    tw_indices sorted;
    assert_ok(tw_network_sort_downstream(&job, &network, &sorted), job.error);
    assert_true(sorted.count == 1 && sorted.items[0] == 0);
}

TEST(arms_that_meet_again_keep_their_order)
{
    tw_network network = braid();
    const uint32_t expected[] = {1, 1, 1, 2, 2, 2, 2};
    assert_memory_equal(tw_network_orders(&job, &network), expected, sizeof expected);
}

TEST(a_lake_is_a_junction)
{
    tw_network network = linked((double[]){1, 1, 1}, 3, NULL, 0);
    assert_ok(TW_PUSH(&job, &network.lakes, (tw_lake){.outflow = 0}) &&
                  TW_PUSH(&job, &network.inflows, (tw_link){1, 0}) &&
                  TW_PUSH(&job, &network.inflows, (tw_link){2, 0}),
              job.error);
    const uint32_t expected[] = {2, 1, 1};
    assert_memory_equal(tw_network_orders(&job, &network), expected, sizeof expected);
}

TEST(flow_runs_along_the_chord_of_the_neighbours)
{
    tw_point points[] = {{.at = {0, 0}}, {.at = {3, 0}}, {.at = {3, 4}}};
    const tw_vec expected[] = {{5, 0}, {3, 4}, {0, 5}};
    for (size_t i = 0; i < 3; i++) {
        tw_points_set_flow(points, 3, i, 5);
        assert_near(points[i].flow_x_mps, expected[i].x, 1e-6);
        assert_near(points[i].flow_y_mps, expected[i].y, 1e-6);
    }
}

TEST(a_line_meets_a_box_with_its_width)
{
    const tw_point points[] = {{.at = {0, 15}, .width_m = 8}, {.at = {10, 15}, .width_m = 8}};
    tw_box box = {{0, 0}, {10, 10}};
    assert_false(tw_points_meet_box(points, 2, box, 0.9));
    assert_true(tw_points_meet_box(points, 2, box, 1.1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_reach_lists_all_its_links),
        CASE(and_all_that_lead_to_it),
        CASE(the_main_stem_is_the_largest_or_the_first_of_equals),
        CASE(every_reach_is_sorted_after_those_that_feed_it),
        CASE(a_cycle_and_all_below_it_are_left_out),
        CASE(arms_that_meet_again_keep_their_order),
        CASE(a_lake_is_a_junction),
        CASE(flow_runs_along_the_chord_of_the_neighbours),
        CASE(a_line_meets_a_box_with_its_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
