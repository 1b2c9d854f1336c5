/* Outlines that are cut up, clipped and put together again hold the places that they held. */
#include "io/osm/coast.h"
#include "io/osm/outlines.h"
#include "support/case_job.h"

/* A wavy ring round the middle, anticlockwise. */
static void add_star(dice *d, tw_vec middle, double radius, tw_rings *rings)
{
    enum {
        CORNERS = 90
    };
    for (int i = 0; i < CORNERS; i++) {
        double angle = 2 * M_PI * i / CORNERS;
        tw_vec way = tw_scale((tw_vec){cos(angle), sin(angle)}, radius * roll(d, 0.6, 1));
        assert_true(TW_PUSH(&job, &rings->points, tw_add(middle, way)));
    }
    assert_true(tw_rings_close(&job, rings, 0));
}

/* The last piece comes first, and if `may_turn` half of them are turned round. */
static tw_rings cut_up(dice *d, const tw_rings *rings, bool may_turn)
{
    tw_rings lines = {0};
    for (size_t r = 0; r < rings->rings.count; r++) {
        const tw_vec *points = &rings->points.items[rings->rings.items[r].first];
        for (uint32_t end = rings->rings.items[r].count - 1, start; end > 0; end = start) {
            start = end - 1 - roll_below(d, end < 20 ? end : 20);
            bool turns = may_turn && roll_below(d, 2);
            for (uint32_t i = start; i <= end; i++)
                assert_true(TW_PUSH(&job, &lines.points, points[turns ? start + end - i : i]));
            assert_true(tw_lines_end(&job, &lines));
        }
    }
    return lines;
}

static tw_vec place_in(dice *d, tw_box box)
{
    double x = roll(d, box.min.x, box.max.x);
    return (tw_vec){x, roll(d, box.min.y, box.max.y)};
}

static tw_ring_index index_of(const tw_rings *rings)
{
    tw_ring_index index;
    assert_true(tw_ring_index_build(&job, rings, &index));
    return index;
}

TEST(a_clipped_polygon_is_closed_along_its_box)
{
    for (uint64_t seed = 1; seed <= 100; seed++) {
        dice d = {seed};
        tw_rings whole = {0};
        add_star(&d, (tw_vec){0, 0}, 1, &whole);
        add_star(&d, (tw_vec){0.1, 0}, 0.3, &whole);
        tw_rings lines = cut_up(&d, &whole, true);
        tw_box box = {.min = place_in(&d, (tw_box){{-1.2, -1.2}, {0.2, 0.2}})};
        box.max = tw_add(box.min, place_in(&d, (tw_box){{0.1, 0.1}, {2, 2}}));

        tw_ring_index truth = index_of(&whole);
        tw_rings joined = {0};
        tw_rings pieces = {0};
        tw_rings closed = {0};
        assert_true(tw_lines_join(&job, &lines, true, &joined));
        assert_int_equal(joined.rings.count, 2);
        assert_true(tw_lines_clip(&job, &joined, box, &pieces) && tw_pieces_span_box(&pieces, box));
        assert_true(tw_pieces_close_in_box(&job, &pieces, box,
                                           tw_ring_index_find(&truth, box.min) != NULL, &closed));
        tw_ring_index found = index_of(&closed);
        for (int i = 0; i < 200; i++) {
            tw_vec at = place_in(&d, box);
            assert_true(!tw_ring_index_find(&found, at) == !tw_ring_index_find(&truth, at));
        }
    }
}

TEST(two_banks_are_closed_across_the_river)
{
    tw_vec points[] = {{0, 0}, {5, 0}, {10, 0}, {0, 1}, {5, 1}, {10, 1}, {20, 0}, {21, 2}, {22, 0}};
    tw_ring parts[] = {{0, 3, 0}, {3, 3, 0}, {6, 3, 0}};
    tw_rings rings = {0};
    assert_true(tw_lines_close_straight(&job, &(tw_rings){{points, 9, 9}, {parts, 3, 3}}, &rings));
    assert_int_equal(rings.rings.count, 2);
    assert_near(tw_ring_area_m2(&rings, rings.rings.items[0]), 10, 0);
    assert_near(tw_ring_area_m2(&rings, rings.rings.items[1]), -2, 0);
}

/* With a border, the ways east of it are missing, as another country's would be. */
TEST(the_sea_is_right_wherever_a_coast_says_that_it_knows)
{
    const tw_box bounds = {{9.8, 49.7}, {10.5, 50.2}};
    for (uint64_t seed = 1; seed <= 10; seed++) {
        dice d = {seed};
        double border = seed % 2 ? 10.15 : INFINITY;
        tw_rings land = {0};
        add_star(&d, (tw_vec){10, 50}, 0.3, &land);
        add_star(&d, (tw_vec){9.83, 49.73}, 0.01, &land);
        tw_osm_extract extract = {.bounds = bounds, .parts = cut_up(&d, &land, false)};
        for (uint32_t i = 0; i < extract.parts.rings.count; i++) {
            tw_ring way = extract.parts.rings.items[i];
            if (tw_box_of(&extract.parts.points.items[way.first], way.count).min.x < border)
                assert_true(TW_PUSH(
                    &job, &extract.shapes,
                    (tw_osm_shape){.kinds = TW_OSM_COAST, .first_part = i, .part_count = 1}));
        }
        tw_osm_coast coast;
        tw_rings sea = {0};
        tw_rings known = {0};
        assert_true(tw_osm_coast_join(&job, &extract, &coast) &&
                    tw_osm_coast_sea(&job, &coast, tw_box_grow(bounds, 1), &sea, &known));
        tw_ring_index indices[] = {index_of(&land), index_of(&sea), index_of(&known)};
        for (int i = 0; i < 2000; i++) {
            tw_vec at = place_in(&d, tw_box_grow(bounds, 0.05));
            bool is_known = tw_ring_index_find(&indices[2], at);
            bool is_sea = tw_ring_index_find(&indices[1], at);
            assert_true(tw_box_holds(bounds, at) || !is_known);
            if (at.x > border - 0.07)
                continue;
            assert_true(is_sea == (is_known && !tw_ring_index_find(&indices[0], at)));
            bool is_by_coast = fabs(tw_distance(at, (tw_vec){10, 50}) - 0.2) < 0.02;
            assert_true(is_known || !is_by_coast || !tw_box_holds(bounds, at));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_clipped_polygon_is_closed_along_its_box),
        CASE(two_banks_are_closed_across_the_river),
        CASE(the_sea_is_right_wherever_a_coast_says_that_it_knows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
