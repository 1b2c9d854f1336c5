/* Footprints and dry sites, against dense sampling of tw_bank_distance. */
#include "runtime/area/area.h"
#include "support/oracle.h"
#include "support/scenes.h"

enum {
    MOST_CORNERS = 12
};

typedef struct {
    tw_footprint footprint;
    tw_vec corners[MOST_CORNERS]; /* every one is in sight of the origin, however it is bent */
    size_t count;
} figure;

static tw_vec towards(double angle, double length)
{
    return (tw_vec){length * cos(angle), length * sin(angle)};
}

static void make_star(dice *d, double size_m, figure *f)
{
    double turn = roll_below(d, 2) ? 2 * M_PI : -2 * M_PI;
    f->count = 3 + roll_below(d, MOST_CORNERS - 2);
    for (size_t i = 0; i < f->count; i++)
        f->corners[i] = towards(turn * (double)i / (double)f->count, size_m * roll(d, 0.1, 1));
    f->footprint.outline = &f->corners[0].x;
    f->footprint.outline_count = f->count;
}

static void make_rectangle(double length_m, double width_m, figure *f)
{
    f->footprint.length_m = length_m;
    f->footprint.width_m = width_m;
    f->count = 4;
    for (int i = 0; i < 4; i++)
        f->corners[i] = (tw_vec){length_m * (i < 2 ? 0.5 : -0.5), width_m * (i % 3 ? 0.5 : -0.5)};
}

/* Stars, rectangles, lines and circles, some of them rounded. */
static void make_figure(const scene *s, dice *d, figure *f)
{
    tw_vec at = awkward_point(s, d);
    double size_m = s->grid.texel_m * pow(10, roll(d, -1.5, 1.2));
    uint32_t sort = roll_below(d, 6);
    *f = (figure){.footprint = {sizeof f->footprint, at.x, at.y, .angle_rad = roll(d, -7, 7)}};
    if (sort < 2)
        make_star(d, size_m, f);
    else
        make_rectangle(sort < 5 ? size_m : 0, sort < 4 ? size_m * roll(d, 0, 1) : 0, f);
    if (sort == 5 || roll_below(d, 4) == 0)
        f->footprint.radius_m = size_m * roll(d, 0, 0.5);
}

typedef struct {
    const scene *scene;
    const figure *figure;
    double radius_m;
    double least_m; /* NaN once a sample is outside the area */
    size_t edge;
    double place[4]; /* of the least: along the edge, out from the origin, round the rim, over it */
} survey;

static void try_place(survey *v, size_t edge, const double place[4])
{
    const figure *f = v->figure;
    tw_vec p = tw_lerp(f->corners[edge], f->corners[(edge + 1) % f->count], place[0]);
    p = tw_turn(tw_scale(p, place[1]), towards(f->footprint.angle_rad, 1));
    p = tw_add(p, towards(4 * M_PI * place[2], v->radius_m * place[3]));
    double bank_m =
        tw_bank_distance(v->scene->area, f->footprint.x_m + p.x, f->footprint.y_m + p.y);
    if (bank_m >= v->least_m || isnan(v->least_m))
        return;
    v->least_m = bank_m;
    v->edge = edge;
    memcpy(v->place, place, sizeof v->place);
}

/* Samples all over, a third of them on the outline, then ever closer round the least. */
static double least_bank_m(const scene *s, const figure *f, double grown_m, uint32_t samples)
{
    dice d = {samples};
    survey v = {s, f, f->footprint.radius_m + grown_m, .least_m = INFINITY};
    double place[4];
    for (uint32_t i = 0; i < samples; i++) {
        for (int k = 0; k < 4; k++)
            place[k] = tw_min(roll(&d, 0, k % 2 ? 2.5 : 1), 1);
        try_place(&v, i % f->count, place);
    }
    for (uint32_t i = 0; i < samples / 4; i++) {
        double reach = pow(10, roll(&d, -5, -0.5));
        for (int k = 0; k < 4; k++)
            place[k] = tw_clamp(v.place[k] + roll(&d, -reach, reach), 0, 1);
        try_place(&v, v.edge, place);
    }
    return v.least_m;
}

/* One search settles in one dip, which may not be the deepest. */
static bool is_close_shave(const scene *s, const figure *f, double doubt_m)
{
    for (uint32_t samples = 4000; samples < 4500; samples++)
        if (!(least_bank_m(s, f, doubt_m, samples) >= f->footprint.margin_m + doubt_m))
            return true;
    return false;
}

/* A margin a hair either side of the truth is the hardest question that can be asked. */
static void check_footprint(const scene *s, dice *d)
{
    figure f;
    make_figure(s, d, &f);
    double least_m = least_bank_m(s, &f, 0, 1500);
    f.footprint.margin_m = isnan(least_m) ? -INFINITY : least_m + 1e-6;
    assert_that(!tw_is_dry(s->area, &f.footprint), "a false dry, with %g m to the bank", least_m);

    double doubt_m = 0.004;
    f.footprint.margin_m = least_m - doubt_m * roll(d, 1, 4);
    if (!isnan(least_m) && !tw_is_dry(s->area, &f.footprint))
        assert_that(is_close_shave(s, &f, doubt_m), "a false wet, with %g m to the bank", least_m);
}

TEST(footprints_agree_with_dense_sampling)
{
    check_random_scenes(case_count(30, 600), 50, check_footprint);
}

static void check_nearness(const scene *s, dice *d)
{
    tw_vec at = awkward_point(s, d);
    double radius_m = s->grid.texel_m * pow(10, roll(d, -3, 1.7));
    double margin_m = true_water_at(&s->network, at, 0).bank_m + radius_m * roll(d, -1.5, 1.5);
    tw_nearness said = tw_nearness_of(s->area, at, radius_m, margin_m);
    for (int i = 0; i < 20 && said != TW_IN_DOUBT; i++) {
        tw_vec p = tw_add(at, towards(roll(d, 0, 7), radius_m * tw_min(roll(d, 0, 2), 1)));
        double bank_m = true_water_at(&s->network, p, 0).bank_m;
        assert_that((bank_m < margin_m) == (said == TW_WITHIN), "%.9f, %.9f", bank_m, margin_m);
    }
}

TEST(what_is_said_of_a_disc_holds_at_every_point_of_it)
{
    check_random_scenes(case_count(30, 1000), 100, check_nearness);
}

/* It runs north to south through the middle, and is a 500th of a texel wide. */
static scene creek_scene(void)
{
    scene s = {.job = tw_job_begin(NULL), .grid = {256, 256, 50}};
    add_straight_river(&s.job, &s.network, (tw_vec){0, 7000}, (tw_vec){0, -7000}, 0.1);
    bake_scene(&s);
    return s;
}

TEST(a_creek_between_the_corners_is_found)
{
    scene s = creek_scene();
    tw_footprint tower = {sizeof tower, 31, 17, .length_m = 240, .width_m = 240};
    assert_false(tw_is_dry(s.area, &tower));
    tower.x_m = 120.3;
    assert_true(tw_is_dry(s.area, &tower));
    tower.length_m = 240.6;
    assert_false(tw_is_dry(s.area, &tower));
    tw_footprint quay = {sizeof quay, 5.3, 0, .length_m = 10, .width_m = 12000};
    assert_true(tw_is_dry(s.area, &quay));
    close_scene(&s);
}

TEST(a_pond_in_a_courtyard_leaves_the_building_dry)
{
    scene s = {.job = tw_job_begin(NULL), .grid = {64, 64, 5}};
    add_box_of_water(&s.job, &s.network, (tw_box){{-20, -20}, {20, 20}}, TW_LAKE);
    bake_scene(&s);
    const double u[] = {-60, -60, 60, -60, 60, 60, 30, 60, 30, -30, -30, -30, -30, 60, -60, 60};
    tw_footprint f = {.size = sizeof f, .outline = u, .outline_count = 8, .margin_m = 9.9};
    assert_true(tw_is_dry(s.area, &f));
    f.margin_m = 10.1;
    assert_false(tw_is_dry(s.area, &f));
    f = (tw_footprint){.size = sizeof f, .length_m = 120, .width_m = 120};
    assert_false(tw_is_dry(s.area, &f));
    close_scene(&s);
}

TEST(nonsense_is_never_dry_and_has_no_site)
{
    scene s = creek_scene();
    const tw_footprint sound = {sizeof sound, 3000, 0, .length_m = 10, .width_m = 10};
    tw_footprint f = sound;
    double *const fields[] = {&f.x_m,     &f.y_m,      &f.radius_m, &f.length_m,
                              &f.width_m, &f.margin_m, &f.angle_rad};
    const double values[] = {NAN, INFINITY, 1e300};
    tw_vec site;
    assert_true(tw_is_dry(s.area, &f));
    /* The last pair is left out: a huge angle is still an angle. */
    for (size_t i = 0; i + 1 < TW_COUNT(fields) * TW_COUNT(values); i++, f = sound) {
        *fields[i / TW_COUNT(values)] = values[i % TW_COUNT(values)];
        assert_false(tw_is_dry(s.area, &f));
        assert_false(tw_nearest_dry_site(s.area, &f, INFINITY, 1, &site.x, &site.y));
    }
    assert_false(tw_nearest_dry_site(s.area, &f, NAN, 1, &site.x, &site.y));
    assert_false(tw_is_dry(s.area, &(tw_footprint){sizeof f, 3000, .radius_m = -1}));
    assert_false(tw_is_dry(s.area, &(tw_footprint){sizeof f, 3000, .outline_count = 3}));
    assert_false(tw_is_dry(s.area, &(tw_footprint){0, 3000, .margin_m = 0}));
    close_scene(&s);
}

static void assert_site(const scene *s, tw_footprint f, double tolerance_m, double move_m)
{
    tw_vec from = {f.x_m, f.y_m};
    assert_false(tw_nearest_dry_site(s->area, &f, move_m - 0.01, tolerance_m, &f.x_m, &f.y_m));
    assert_true(tw_nearest_dry_site(s->area, &f, INFINITY, tolerance_m, &f.x_m, &f.y_m));
    assert_true(tw_is_dry(s->area, &f));
    assert_near(tw_distance(from, (tw_vec){f.x_m, f.y_m}), move_m + tolerance_m / 2,
                tolerance_m / 2 + 1e-9);
}

TEST(a_tower_steps_off_a_creek_and_in_from_outside)
{
    scene s = creek_scene();
    tw_footprint tower = {sizeof tower, 31, 17, .length_m = 240, .width_m = 240, .margin_m = 5};
    assert_site(&s, tower, 1, 120 + 5.05 - 31);
    tower.angle_rad = M_PI / 4;
    assert_site(&s, tower, 0.5, 120 * M_SQRT2 + 5.05 - 31);
    assert_site(&s, (tw_footprint){sizeof tower, 1000, 9000, .radius_m = 100}, 1, 2700);
    assert_site(&s, (tw_footprint){sizeof tower, 1000, 0, .radius_m = 100}, 0, 0);
    close_scene(&s);
}

static bool has_play(const scene *s, tw_footprint f, tw_vec at, double play_m)
{
    f.x_m = at.x;
    f.y_m = at.y;
    f.radius_m += play_m;
    return tw_is_dry(s->area, &f);
}

static void check_site(const scene *s, dice *d)
{
    figure f;
    make_figure(s, d, &f);
    f.footprint.margin_m = s->grid.texel_m * roll(d, -0.5, 2) * (roll_below(d, 5) ? 1 : 30);
    double limit_m = s->grid.texel_m * roll(d, 0, 60);
    double tolerance_m = s->grid.texel_m * pow(10, roll(d, -2, 0));
    tw_vec from = {f.footprint.x_m, f.footprint.y_m};
    tw_vec site = tw_add(from, (tw_vec){limit_m, 0});
    if (tw_nearest_dry_site(s->area, &f.footprint, limit_m, tolerance_m, &site.x, &site.y))
        assert_true(has_play(s, f.footprint, site, 0) && tw_distance(from, site) <= limit_m);
    double clear_m = tw_distance(from, site) - tolerance_m;
    for (int i = 0; clear_m > 0 && i < 1000; i++) {
        double move_m = clear_m * tw_min(sqrt(roll(d, 0, 2)), 1);
        tw_vec rival = tw_add(from, towards(roll(d, 0, 2 * M_PI), move_m));
        assert_that(!has_play(s, f.footprint, rival, tolerance_m),
                    "a site %g m off was passed over for one at %g m", move_m, clear_m);
    }
}

TEST(no_site_is_nearer_than_the_one_found)
{
    check_random_scenes(case_count(20, 600), 15, check_site);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_said_of_a_disc_holds_at_every_point_of_it),
        cmocka_unit_test(footprints_agree_with_dense_sampling),
        cmocka_unit_test(a_creek_between_the_corners_is_found),
        cmocka_unit_test(a_pond_in_a_courtyard_leaves_the_building_dry),
        cmocka_unit_test(nonsense_is_never_dry_and_has_no_site),
        cmocka_unit_test(a_tower_steps_off_a_creek_and_in_from_outside),
        cmocka_unit_test(no_site_is_nearer_than_the_one_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
