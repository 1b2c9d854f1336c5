/* Slope and lines of sight: on shapes with a known answer, and on hills by brute force. */
#include "runtime/base/noise.h"
#include "support/terrains.h"

typedef struct {
    tw_area *area;
    tw_ground *ground;
} land;

static land open_land(const tw_terrain *terrain, const tw_trace_rules *rules)
{
    tw_error error;
    land l = {.area = trace_area(terrain, rules)};
    l.ground = tw_ground_open(l.area, NULL, &error);
    assert_ok(l.ground, error);
    return l;
}

static void close_land(land l)
{
    tw_ground_close(l.ground);
    tw_area_close(l.area);
}

/* With no water at all. */
static land dry_land(tw_grid grid, double (*height_m_at)(tw_vec))
{
    tw_job job = tw_job_begin(NULL);
    tw_terrain terrain = level_terrain(&job, grid, 0);
    for (uint32_t y = 0; y < grid.rows; y++)
        for (uint32_t x = 0; x < grid.columns; x++)
            *height_of(&terrain, x, y) =
                (float)height_m_at(tw_grid_to_metres(&grid, (tw_vec){x, y}));
    tw_trace_rules rules = TW_TRACE_RULES;
    rules.stream_area_km2 = rules.lake_area_ha = 1e6;
    land l = open_land(&terrain, &rules);
    tw_job_end(&job, NULL);
    return l;
}

static land hills(terrain_sort sort, uint32_t seed)
{
    tw_job job = tw_job_begin(NULL);
    tw_terrain terrain = random_terrain(&job, sort, seed, (tw_grid){96, 96, 10});
    land l = open_land(&terrain, NULL);
    tw_job_end(&job, NULL);
    return l;
}

static tw_vec somewhere(uint32_t seed, uint32_t i, double reach_m)
{
    return tw_scale((tw_vec){2 * tw_random(seed, 2 * i) - 1, 2 * tw_random(seed, 2 * i + 1) - 1},
                    reach_m);
}

/* ---- Slope ---------------------------------------------------------------------------------- */

/* Its slope is the distance from its top, over 500 m. */
static double dome(tw_vec at)
{
    return 1000 - tw_dot(at, at) / 1000;
}

TEST(slope_on_a_dome_is_as_calculus_says)
{
    land l = dry_land((tw_grid){101, 101, 10}, dome);
    for (uint32_t i = 0; i < 200; i++) {
        tw_vec at = somewhere(1, i, 450);
        assert_near(tw_slope_at(l.ground, at.x, at.y), tw_length(at) / 500, 0.004);
    }
    assert_true(isnan(tw_slope_at(l.ground, 600, 0)) && isnan(tw_slope_at(l.ground, NAN, 0)));
    close_land(l);
}

/* A slope of 0.2 is 100 m from the top, so a circle of 20 m must be within 80 m of it. */
TEST(the_nearest_level_site_on_a_dome_is_towards_its_top)
{
    land l = dry_land((tw_grid){101, 101, 10}, dome);
    tw_footprint f = {sizeof f, 240, -180, .radius_m = 20, .ground = l.ground, .max_slope = 0.2};
    tw_vec site;
    assert_false(tw_is_dry(l.area, &f));
    assert_false(tw_nearest_dry_site(l.area, &f, 215, 0.5, &site.x, &site.y));
    assert_true(tw_nearest_dry_site(l.area, &f, 1000, 0.5, &site.x, &site.y));
    assert_near(tw_distance(site, (tw_vec){240, -180}), 300 - 80 + 1, 1.5);
    f.max_slope = 0;
    assert_true(tw_is_dry(l.area, &f));
    close_land(l);
}

/* Of a rectangle grown by `more_m`, from samples finer than the slope's squares. */
static double steepest_under(const tw_ground *ground, const tw_footprint *f, double more_m)
{
    tw_vec turn = {cos(f->angle_rad), sin(f->angle_rad)};
    tw_vec size = {f->length_m + 2 * more_m, f->width_m + 2 * more_m};
    double steepest = 0;
    for (int u = 0; u <= 24; u++) {
        for (int v = 0; v <= 16; v++) {
            tw_vec at = tw_turn(tw_mul((tw_vec){u / 24.0 - 0.5, v / 16.0 - 0.5}, size), turn);
            steepest = fmax(steepest, tw_slope_at(ground, f->x_m + at.x, f->y_m + at.y));
        }
    }
    return steepest;
}

static tw_footprint hut(const land *l, uint32_t i)
{
    tw_vec at = somewhere(2, i, 400);
    return (tw_footprint){sizeof(tw_footprint),
                          at.x,
                          at.y,
                          7 * tw_random(3, i),
                          .length_m = 10,
                          .width_m = 6,
                          .ground = l->ground,
                          .max_slope = 0.18};
}

TEST(a_footprint_is_refused_for_slope_just_when_it_is_steep)
{
    land l = hills(HILLS, 1);
    size_t level = 0;
    size_t steep = 0;
    for (uint32_t i = 0; i < 200; i++) {
        tw_footprint f = hut(&l, i);
        tw_footprint unlimited = f;
        unlimited.max_slope = 0;
        if (tw_is_dry(l.area, &f)) {
            assert_true(steepest_under(l.ground, &f, 0) <= f.max_slope);
            level++;
        } else if (tw_is_dry(l.area, &unlimited)) {
            assert_true(steepest_under(l.ground, &f, 1.5) > f.max_slope);
            steep++;
        }
    }
    assert_that(level > 20 && steep > 20, "%zu level and %zu steep", level, steep);
    close_land(l);
}

/* One with a metre of play all round, which the search may not miss. */
static bool has_roomy_site_within(const land *l, tw_footprint f, double radius_m)
{
    tw_vec from = {f.x_m, f.y_m};
    f.radius_m += 1;
    for (int x = -(int)radius_m; x <= radius_m; x += 2) {
        for (int y = -(int)radius_m; y <= radius_m; y += 2) {
            f.x_m = from.x + x;
            f.y_m = from.y + y;
            if (hypot(x, y) < radius_m && tw_is_dry(l->area, &f))
                return true;
        }
    }
    return false;
}

TEST(no_level_site_is_nearer_than_the_one_found)
{
    land l = hills(HILLS, 2);
    size_t moved = 0;
    for (uint32_t i = 0; i < 16; i++) {
        tw_footprint f = hut(&l, i);
        tw_footprint site = f;
        bool found = tw_nearest_dry_site(l.area, &f, 50, 0.5, &site.x_m, &site.y_m);
        double distance_m = found ? hypot(site.x_m - f.x_m, site.y_m - f.y_m) : 50;
        assert_true(found == tw_is_dry(l.area, &site));
        assert_false(has_roomy_site_within(&l, f, distance_m - 0.5));
        moved += found && distance_m > 5;
    }
    assert_true(moved > 2);
    close_land(l);
}

TEST(a_limit_on_slope_chooses_among_the_same_scattered_points)
{
    enum {
        MOST = 1000
    };
    static double all_x[MOST];
    static double all_y[MOST];
    static double x[MOST];
    static double heights[MOST];
    land l = hills(MOUNTAINS, 3);
    tw_scattering s = {sizeof s, -500,      -500,     500,  500,   1,
                       8,        -INFINITY, INFINITY, MOST, all_x, .y_m = all_y};
    size_t all = tw_scatter(l.area, &s);
    s.x_m = x;
    s.y_m = NULL;
    s.ground = l.ground;
    s.max_slope = 0.4;
    s.ground_m = heights;
    size_t count = tw_scatter(l.area, &s);
    assert_true(all < MOST && count > all / 10 && count < all * 9 / 10);
    size_t kept = 0;
    for (size_t i = 0; i < all; i++) {
        if (tw_slope_at(l.ground, all_x[i], all_y[i]) > s.max_slope)
            continue;
        assert_near(x[kept], all_x[i], 0);
        assert_near(heights[kept++], tw_height_at(l.ground, all_x[i], all_y[i]), 0);
    }
    assert_int_equal(kept, count);
    close_land(l);
}

TEST(a_limit_that_cannot_be_checked_is_never_met)
{
    land l = dry_land((tw_grid){32, 32, 10}, dome);
    land other = dry_land((tw_grid){32, 32, 10}, dome);
    const tw_footprint bad[] = {{sizeof *bad, .max_slope = 1},
                                {sizeof *bad, .ground = other.ground, .max_slope = 1},
                                {sizeof *bad, .ground = l.ground, .max_slope = -1},
                                {sizeof *bad, .ground = l.ground, .max_slope = NAN}};
    for (size_t i = 0; i < TW_COUNT(bad); i++) {
        tw_footprint f = bad[i];
        tw_scattering s = {sizeof s,
                           0,
                           0,
                           99,
                           99,
                           1,
                           9,
                           0,
                           INFINITY,
                           .ground = f.ground,
                           .max_slope = f.max_slope};
        assert_false(tw_is_dry(l.area, &f));
        assert_int_equal(tw_scatter(l.area, &s), 0);
        /* A program built before these fields were added. */
        f.size = offsetof(tw_footprint, ground);
        s.size = offsetof(tw_scattering, ground);
        assert_true(tw_is_dry(l.area, &f) && tw_scatter(l.area, &s) > 0);
    }
    close_land(other);
    close_land(l);
}

/* ---- Sight ---------------------------------------------------------------------------------- */

static tw_sight sight_between(tw_vec eye, tw_vec landmark, double height_m)
{
    tw_sight s;
    tw_sight_init(&s, sizeof s);
    s.eye_x_m = eye.x;
    s.eye_y_m = eye.y;
    s.x_m = landmark.x;
    s.y_m = landmark.y;
    s.height_m = height_m;
    return s;
}

/* From an eye at the top of a parabola z = -r^2 / k, the ray that grazes it touches at sqrt(k eye),
 * and passes (d - sqrt(k eye))^2 / k over the ground at d. */
TEST(a_dome_hides_what_its_tangent_does)
{
    land l = dry_land((tw_grid){101, 101, 10}, dome);
    tw_sight s = sight_between((tw_vec){0, 0}, (tw_vec){240, 320}, 300);
    assert_near(tw_visible_m(l.ground, &s), 300 - 130, 0);
    s.step_m = s.ray_spacing_m = 0.1;
    assert_near(tw_visible_m(l.ground, &s), 300 - pow(400 - sqrt(1700), 2) / 1000, 0.1);
    s.eye_height_m = 160;
    assert_near(tw_visible_m(l.ground, &s), 300, 0);
    s = sight_between((tw_vec){0, 0}, (tw_vec){240, 320}, 120);
    assert_near(tw_visible_m(l.ground, &s), 0, 0);
    close_land(l);
}

static double plain(tw_vec at)
{
    return 100 + 0 * at.x;
}

TEST(a_plain_hides_nothing_unless_the_earth_is_curved)
{
    land l = dry_land((tw_grid){64, 16, 1000}, plain);
    tw_sight s = sight_between((tw_vec){-25e3, 0}, (tw_vec){25e3, 0}, 301);
    assert_near(tw_visible_m(l.ground, &s), 301, 0);
    s.curved = true;
    s.ray_spacing_m = 0.1;
    double k = 2 * 6371e3;
    assert_near(tw_visible_m(l.ground, &s), 301 - pow(50e3 - sqrt(k * 1.7), 2) / k, 0.1);
    close_land(l);
}

static double top_m(const tw_ground *ground, tw_vec at)
{
    tw_levels levels = {.size = sizeof levels};
    tw_levels_at(ground, at.x, at.y, &levels);
    return levels.ground_m + levels.depth_m;
}

static double visible_by_casting_every_ray(const tw_ground *ground, const tw_sight *s)
{
    tw_vec eye = {s->eye_x_m, s->eye_y_m};
    tw_vec foot = {s->x_m, s->y_m};
    double eye_m = top_m(ground, eye) + 1.7;
    double visible_m = isnan(eye_m + top_m(ground, foot)) ? NAN : 0;
    for (int band = 0; 5 * band < s->height_m; band++) {
        double band_m = fmin(5, s->height_m - 5 * band);
        double aim_m = top_m(ground, foot) + 5 * band + band_m / 2;
        bool clear = true;
        for (int i = 1; clear && 15 * i < tw_distance(eye, foot); i++) {
            double t = 15 * i / tw_distance(eye, foot);
            clear = !(top_m(ground, tw_lerp(eye, foot, t)) > tw_mix(eye_m, aim_m, t));
        }
        visible_m += clear * band_m;
    }
    return visible_m;
}

TEST(it_agrees_with_casting_every_ray)
{
    size_t partly = 0;
    for (terrain_sort sort = 0; sort < TERRAIN_SORTS; sort++) {
        land l = hills(sort, 4);
        for (uint32_t i = 0; i < 150; i++) {
            tw_sight s = sight_between(somewhere(5, i, 500), somewhere(6, i, 470),
                                       1 + 120 * tw_random(7, i));
            double visible_m = tw_visible_m(l.ground, &s);
            double expected_m = visible_by_casting_every_ray(l.ground, &s);
            assert_that(isnan(expected_m) ? isnan(visible_m) : fabs(visible_m - expected_m) < 1e-9,
                        "%g m is visible, not %g m", expected_m, visible_m);
            partly += visible_m > 0 && visible_m < s.height_m;
        }
        close_land(l);
    }
    assert_true(partly > 200);
}

TEST(a_sight_that_makes_no_sense_has_no_answer)
{
    land l = dry_land((tw_grid){32, 32, 10}, dome);
    tw_sight sound = sight_between((tw_vec){9, 9}, (tw_vec){9, 9}, 12);
    assert_near(tw_visible_m(l.ground, &sound), 12, 0);
    tw_sight bad[] = {sound, sound, sound, sound, sound, sound};
    bad[0].step_m = 0;
    bad[1].ray_spacing_m = NAN;
    bad[2].height_m = INFINITY;
    bad[3].eye_height_m = -1;
    bad[4].x_m = 1e300;
    bad[5].size = 0;
    for (size_t i = 0; i < TW_COUNT(bad); i++)
        assert_true(isnan(tw_visible_m(l.ground, &bad[i])));
    close_land(l);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slope_on_a_dome_is_as_calculus_says),
        cmocka_unit_test(the_nearest_level_site_on_a_dome_is_towards_its_top),
        cmocka_unit_test(a_footprint_is_refused_for_slope_just_when_it_is_steep),
        cmocka_unit_test(no_level_site_is_nearer_than_the_one_found),
        cmocka_unit_test(a_limit_on_slope_chooses_among_the_same_scattered_points),
        cmocka_unit_test(a_limit_that_cannot_be_checked_is_never_met),
        cmocka_unit_test(a_dome_hides_what_its_tangent_does),
        cmocka_unit_test(a_plain_hides_nothing_unless_the_earth_is_curved),
        cmocka_unit_test(it_agrees_with_casting_every_ray),
        cmocka_unit_test(a_sight_that_makes_no_sense_has_no_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
