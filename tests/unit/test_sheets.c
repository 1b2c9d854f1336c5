/* The meshes: rivers' sheets, and squares of ground. */
#include "support/audit.h"
#include "support/channels.h"

enum {
    MIDDLE = TW_SHEET_STRANDS / 2
};

typedef struct {
    tw_vec at;
    double height_m, time_s, opacity, foam;
} section;

typedef TW_LIST(section) sections;

static double at_100(double x, double y)
{
    (void)x, (void)y;
    return 100;
}

static double cliff(double x, double y)
{
    (void)y;
    return x < 0 ? 100 : 60;
}

static section section_of(const tw_mesh *mesh, size_t index)
{
    const tw_mesh_vertex *v = &mesh->vertices[index * TW_SHEET_STRANDS + MIDDLE];
    return (section){{mesh->origin_x_m + v->position[0], mesh->origin_y_m + v->position[1]},
                     v->position[2],
                     mesh->time_s + v->time_s,
                     v->opacity,
                     v->foam};
}

/* Also checks that each chunk is whole, lies in its box, and begins where the last one ended. */
static sections sections_of_chain(tw_job *job, const tw_ground *ground, size_t chain)
{
    sections all = {0};
    tw_sheet_info info = {.size = sizeof info};
    for (size_t chunk = 0; tw_sheet_describe(ground, chunk, &info); chunk++) {
        tw_mesh *mesh = info.chain == chain ? tw_sheet_mesh(ground, chunk, NULL) : NULL;
        size_t count = mesh ? mesh->vertex_count / TW_SHEET_STRANDS : 0;
        if (mesh) {
            assert_in_range(count, 2, 64);
            assert_int_equal(all.count % 63, all.count > 0);
            assert_int_equal(mesh->index_count, (count - 1) * 24);
            assert_near(fmod(mesh->time_s, TW_SHEET_PERIOD_S), 0, 0);
        }
        for (size_t i = 0; i < count; i++) {
            section s = section_of(mesh, i);
            assert_true(tw_box_holds(
                (tw_box){{info.min_x_m, info.min_y_m}, {info.max_x_m, info.max_y_m}}, s.at));
            if (i > 0 || all.count == 0) {
                assert_true(TW_PUSH(job, &all, s));
                continue;
            }
            assert_near(tw_distance(s.at, all.items[all.count - 1].at), 0, 1e-4);
            assert_near(s.time_s, all.items[all.count - 1].time_s, 1e-4);
        }
        tw_mesh_free(mesh);
    }
    assert_that(all.count > 1 && all.items, "chain %zu has no sections", chain);
    return all;
}

static void assert_sound_at(const carved *c, tw_vec at)
{
    audit found = {0};
    audit_square(c->area, c->ground, at, &found);
    assert_sound("the square", &found);
}

TEST(sections_lie_2_m_apart_and_closer_on_a_steep_face_and_are_timed_by_their_slope)
{
    tw_job job = tw_job_begin(NULL);
    tw_scene land = plain_land(&job, cliff);
    DRAW_REACH(&job, &land, {-600, 0, 100, 3, 0.3}, {0, 0, 100, 3, 0.3}, {1, 0, 60, 3, 0.3},
               {301, 0, 60, 3, 0.3});
    carved c = carve(&job, &land, NULL);
    sections all = sections_of_chain(&job, c.ground, 0);
    size_t on_face = 0;
    for (const section *s = all.items; s + 1 < all.items + all.count; s++) {
        double drop_m = s[0].height_m - s[1].height_m;
        double length_m = hypot(tw_distance(s[0].at, s[1].at), drop_m);
        if (s->at.x < -600.01 || s->at.x > 300.9)
            continue;
        on_face += drop_m > 0;
        assert_near(length_m, drop_m > 0 ? 2.5 : 2, 0.01);
        assert_near(length_m / (s[1].time_s - s[0].time_s), drop_m > 0 ? 6.4 : 1.6, 0.01);
        if (drop_m > 0 || s->at.x < -1 || s->at.x > 30)
            assert_near(s[drop_m > 0].foam, drop_m > 0, 0.01);
    }
    assert_int_equal(on_face, 16);
    assert_sound_at(&c, (tw_vec){0, 0});
    close_carved(&c);
    tw_job_end(&job, NULL);
}

TEST(the_outer_vertices_are_buried_in_the_banks)
{
    tw_job job = tw_job_begin(NULL);
    tw_scene land = plain_land(&job, at_100);
    DRAW_REACH(&job, &land, {-200, 0, 100, 6, 1}, {200, 0, 100, 6, 1});
    carved c = carve(&job, &land, NULL);
    tw_mesh *mesh = tw_sheet_mesh(c.ground, 1, NULL);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const tw_mesh_vertex *v = &mesh->vertices[i];
        double ground_m = tw_height_at(c.ground, mesh->origin_x_m + v->position[0], v->position[1]);
        bool is_edge = i % TW_SHEET_STRANDS % (TW_SHEET_STRANDS - 1) == 0;
        assert_near(v->position[2], is_edge ? 99.54 : 99.7, 1e-4);
        assert_near(v->across_m, v->position[1], 1e-4);
        if (is_edge)
            assert_near(ground_m, 99.7 + 0.35, 1e-3);
    }
    tw_mesh_free(mesh);
    tw_error error;
    assert_null(tw_sheet_mesh(c.ground, 4, &error));
    assert_error(error, TW_ERROR_ARGUMENT, "no chunk 4");
    close_carved(&c);
}

TEST(a_sheet_runs_34_m_into_a_lake_and_fades)
{
    tw_job job = tw_job_begin(NULL);
    tw_scene land = plain_land(&job, at_100);
    DRAW_REACH(&job, &land, {-100, 0, 100, 3, 0.4}, {4, 0, 99, 3, 0.4});
    end_in_lake(&job, &land, 0, (tw_box){{0, -200}, {400, 200}}, 99);
    carved c = carve(&job, &land, NULL);
    sections all = sections_of_chain(&job, c.ground, 0);
    assert_near(all.items[all.count - 1].at.x, 34, 0.2);
    for (const section *s = all.items; s < all.items + all.count; s++)
        assert_near(s->opacity, tw_clamp((10 - s->at.x) / 7.5, 0, 1), 0.02);
    assert_sound_at(&c, (tw_vec){0, 0});
    close_carved(&c);
    tw_job_end(&job, NULL);
}

TEST(a_wide_sheet_that_enters_a_lake_aslant_fades_as_gently)
{
    tw_job job = tw_job_begin(NULL);
    tw_scene land = plain_land(&job, at_100);
    DRAW_REACH(&job, &land, {-100, -100, 100, 14, 1}, {2, 2, 99, 14, 1});
    end_in_lake(&job, &land, 0, (tw_box){{0, -200}, {400, 200}}, 99);
    carved c = carve(&job, &land, NULL);
    sections all = sections_of_chain(&job, c.ground, 0);
    assert_near(all.items[all.count - 1].opacity, 0, 0);
    /* The two fades, by the shore and by the end, may each take their share. */
    for (const section *s = all.items + 1; s < all.items + all.count; s++)
        assert_near(s->opacity, s[-1].opacity, 2 * tw_distance(s->at, s[-1].at) / 7.5);
    assert_sound_at(&c, (tw_vec){0, 0});
    close_carved(&c);
    tw_job_end(&job, NULL);
}

TEST(a_chain_follows_the_wider_branch_and_the_other_gives_way_to_it)
{
    tw_job job = tw_job_begin(NULL);
    tw_scene land = plain_land(&job, at_100);
    DRAW_REACH(&job, &land, {-100, 100, 140, 2, 0.2}, {0, 0, 100, 2, 0.2});
    DRAW_REACH(&job, &land, {-300, 0, 101, 14, 1}, {0, 0, 100, 14, 1});
    DRAW_REACH(&job, &land, {0, 0, 100, 15, 1}, {300, 0, 99, 15, 1});
    join_reaches(&job, &land, 0, 2);
    join_reaches(&job, &land, 1, 2);
    carved c = carve(&job, &land, NULL);
    sections river = sections_of_chain(&job, c.ground, 0);
    sections creek = sections_of_chain(&job, c.ground, 1);
    assert_true(river.items[0].at.x < -300 && river.items[river.count - 1].at.x > 300);
    for (const section *s = river.items; s < river.items + river.count; s++)
        assert_near(s->opacity, 1, 0);
    for (const section *s = creek.items; s < creek.items + creek.count; s++) {
        assert_true(s->opacity == 1 || s->at.y < 7.5);
        if (s->at.y < 9)
            assert_near(s->height_m, 99.7, 0.07);
    }
    assert_near(creek.items[creek.count - 1].opacity, 0, 0);
    /* The river keeps its own width to the junction, as it does for a query. */
    assert_near(tw_height_at(c.ground, -30, -7), 99.8, 1e-3);
    assert_sound_at(&c, (tw_vec){-5, 5});
    close_carved(&c);
    tw_job_end(&job, NULL);
}

TEST(no_hairpin_flips_a_triangle_or_leaves_a_gap)
{
    static const double widths_m[] = {0.8, 4, 20};
    static const int turns_deg[] = {60, 90, 135, 170, 180};
    for (size_t i = 0; i < TW_COUNT(widths_m) * TW_COUNT(turns_deg); i++) {
        double width_m = widths_m[i % TW_COUNT(widths_m)];
        int turn_deg = turns_deg[i / TW_COUNT(widths_m)];
        tw_vec onward = {cos(turn_deg * TW_RADIANS_PER_DEGREE),
                         sin(turn_deg * TW_RADIANS_PER_DEGREE)};
        waypoint points[51];
        for (int k = -25; k <= 25; k++) {
            tw_vec at = tw_network_round(tw_scale(k < 0 ? (tw_vec){1, 0} : onward, 4 * k));
            points[k + 25] = (waypoint){at.x, at.y, 100 - 0.001 * k, width_m, 0.3};
        }
        tw_job job = tw_job_begin(NULL);
        tw_scene land = plain_land(&job, at_100);
        draw_reach(&job, &land, points, TW_COUNT(points));
        carved c = carve(&job, &land, NULL);
        audit found = {0};
        audit_square(c.area, c.ground, (tw_vec){0, 0}, &found);
        assert_sound(tw_format(&job, "%g m turning %d degrees", width_m, turn_deg), &found);
        close_carved(&c);
        tw_job_end(&job, NULL);
    }
}

/* As at a junction that lies off the line of the river, with arms of any length. */
TEST(a_river_that_doubles_back_at_a_point_leaves_no_notch)
{
    for (uint32_t seed = 0; seed < case_count(25, 2000); seed++) {
        dice d = {seed};
        double width_m = 0.8 * pow(20, roll(&d, 0, 1));
        double first = roll(&d, 0, 2 * M_PI);
        double second = first + roll(&d, -75, 75) * TW_RADIANS_PER_DEGREE;
        tw_vec back = {cos(first), sin(first)};
        tw_vec onward = {cos(second), sin(second)};
        const double along_m[] = {-100, -roll(&d, 2, 20), 0, roll(&d, 2, 20), 100};
        waypoint points[TW_COUNT(along_m)];
        for (size_t k = 0; k < TW_COUNT(along_m); k++) {
            tw_vec at = tw_network_round(tw_scale(k < 2 ? back : onward, fabs(along_m[k])));
            points[k] = (waypoint){at.x, at.y, 100 - 0.001 * along_m[k], width_m, 0.15};
        }
        tw_job job = tw_job_begin(NULL);
        tw_scene land = plain_land(&job, at_100);
        draw_reach(&job, &land, points, TW_COUNT(points));
        carved c = carve(&job, &land, NULL);
        assert_sound_at(&c, (tw_vec){0, 0});
        close_carved(&c);
    }
}

TEST(the_bed_narrows_at_once_where_a_narrower_reach_begins)
{
    tw_job job = tw_job_begin(NULL);
    tw_scene land = plain_land(&job, at_100);
    DRAW_REACH(&job, &land, {-200, 0, 100, 12, 0.5}, {0, 0, 100, 12, 0.5});
    DRAW_REACH(&job, &land, {0, 0, 100, 3, 0.5}, {200, 0, 100, 3, 0.5});
    join_reaches(&job, &land, 0, 1);
    carved c = carve(&job, &land, NULL);
    for (int x = -20; x < 100; x += 3)
        for (int y = 0; y < 8; y++) {
            double bank_m = tw_min(hypot(tw_max(x, 0), y) - 6, hypot(tw_min(x, 0), y) - 1.5);
            if (fabs(bank_m) > 0.01)
                assert_int_equal(tw_height_at(c.ground, x, y) < 99.7, bank_m < 0);
        }
    assert_sound_at(&c, (tw_vec){0, 0});
    close_carved(&c);
}

TEST(the_chunks_near_a_place_are_those_that_brute_force_finds)
{
    tw_job job = tw_job_begin(NULL);
    tw_scene land = plain_land(&job, at_100);
    for (int y = -600; y <= 600; y += 60)
        DRAW_REACH(&job, &land, {-600, y, 100, 2, 0.2}, {600, y + 30, 99, 2, 0.2});
    carved c = carve(&job, &land, NULL);
    size_t chunks[300];
    size_t count = tw_sheets_near(c.ground, 100, -250, 200, chunks, TW_COUNT(chunks));
    assert_int_equal(tw_sheets_near(c.ground, 100, -250, 200, NULL, 0), count);
    size_t met = 0;
    tw_sheet_info info = {.size = sizeof info};
    for (size_t i = 0; tw_sheet_describe(c.ground, i, &info); i++)
        if (hypot(100 - tw_clamp(100, info.min_x_m, info.max_x_m),
                  -250 - tw_clamp(-250, info.min_y_m, info.max_y_m)) <= 200)
            assert_true(met < count && chunks[met++] == i);
    assert_int_equal(met, count);
    assert_in_range(count, 10, 60);
    close_carved(&c);
}

static const tw_mesh_vertex *vertex_at(const tw_mesh *mesh, double x, double y)
{
    for (const tw_mesh_vertex *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++)
        if (mesh->origin_x_m + v->position[0] == x && mesh->origin_y_m + v->position[1] == y)
            return v;
    fail_at(__FILE__, __LINE__, "no vertex at %g,%g", x, y);
}

TEST(squares_meet_exactly_and_hang_skirts)
{
    tw_job job = tw_job_begin(NULL);
    tw_scene land = plain_land(&job, cliff);
    DRAW_REACH(&job, &land, {-90, -7, 100, 1, 0.1}, {-2, 9, 100, 1, 0.1}, {6, 11, 60, 1, 0.1});
    carved c = carve(&job, &land, NULL);
    tw_error error;
    tw_mesh_square square = {sizeof square, -32, 0, 32, 32, 0};
    tw_mesh *west = tw_ground_mesh(c.ground, &square, NULL, &error);
    square = (tw_mesh_square){sizeof square, 0, 0, 32, 32, 5};
    tw_mesh *east = tw_ground_mesh(c.ground, &square, NULL, &error);
    for (int y = 0; y <= 32; y++)
        assert_memory_equal(&vertex_at(west, 0, y)->position[2],
                            &vertex_at(east, 0, y)->position[2], 4 * sizeof(float));
    assert_int_equal(west->index_count, 32 * 32 * 6);
    assert_int_equal(east->index_count, 32 * 36 * 6);
    assert_near(east->low_m, 55, 1);
    square.cells = 0;
    assert_null(tw_ground_mesh(c.ground, &square, NULL, &error));
    assert_error(error, TW_ERROR_ARGUMENT, "cells");
    tw_mesh_free(west);
    tw_mesh_free(east);
    close_carved(&c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            sections_lie_2_m_apart_and_closer_on_a_steep_face_and_are_timed_by_their_slope),
        cmocka_unit_test(the_outer_vertices_are_buried_in_the_banks),
        cmocka_unit_test(a_sheet_runs_34_m_into_a_lake_and_fades),
        cmocka_unit_test(a_wide_sheet_that_enters_a_lake_aslant_fades_as_gently),
        cmocka_unit_test(a_chain_follows_the_wider_branch_and_the_other_gives_way_to_it),
        cmocka_unit_test(no_hairpin_flips_a_triangle_or_leaves_a_gap),
        cmocka_unit_test(a_river_that_doubles_back_at_a_point_leaves_no_notch),
        cmocka_unit_test(the_bed_narrows_at_once_where_a_narrower_reach_begins),
        cmocka_unit_test(the_chunks_near_a_place_are_those_that_brute_force_finds),
        cmocka_unit_test(squares_meet_exactly_and_hang_skirts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
