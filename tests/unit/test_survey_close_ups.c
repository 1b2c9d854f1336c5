/* The survey of land with heights: where it looks, and that it can fail. */
#include "app/survey/close_up.h"
#include "runtime/area/area.h"
#include "support/terrains.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    tw_job job;
    tw_area *area;
    tw_ground *ground;
    tw_courses courses;
    tw_sites sites;
} region;

static void open_region(terrain_sort sort, uint32_t seed, region *c)
{
    *c = (region){.job = tw_job_begin(NULL)};
    tw_terrain terrain = random_terrain(&c->job, sort, seed, (tw_grid){96, 96, 20});
    c->area = trace_area(&terrain, NULL);
    c->ground = tw_ground_open(c->area, NULL, &c->job.error);
    assert_ok(c->ground && tw_courses_open(&c->job, c->area, &c->courses) &&
                  tw_survey_find_sites(&c->job, c->area, &c->sites),
              c->job.error);
}

static void close_region(region *c)
{
    tw_ground_close(c->ground);
    tw_area_close(c->area);
    tw_job_end(&c->job, NULL);
}

static tw_close_up plan_of(region *c, const tw_survey_site *site)
{
    tw_close_up plan;
    assert_ok(tw_close_up_plan(&c->job, &c->courses, c->ground, site, &plan), c->job.error);
    return plan;
}

/* One with a full probe: 26 m, and both ends. */
static tw_survey_site an_inflow(region *c)
{
    for (const tw_survey_site *s = c->sites.items; s < c->sites.items + c->sites.count; s++)
        if (s->kind == TW_SITE_LAKE_INFLOW && plan_of(c, s).probes.count == 66)
            return *s;
    fail_at(__FILE__, __LINE__, "no river enters a lake");
}

static void inspect(region *c, tw_sites *sites)
{
    char folder[] = "/tmp/thalweg-survey-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_ok(tw_survey_inspect(&c->job, c->area, folder, sites), c->job.error);
    for (const tw_survey_site *s = sites->items; s < sites->items + sites->count; s++) {
        assert_int_equal(remove(tw_format(&c->job, "%s/%s", folder, s->look.picture)), 0);
        assert_int_equal(remove(tw_format(&c->job, "%s/%s", folder, s->aslant.picture)), 0);
    }
    assert_int_equal(rmdir(folder), 0);
}

static bool has_site(const region *c, tw_site_kind kind, size_t reach)
{
    for (size_t i = 0; i < c->sites.count; i++)
        if (c->sites.items[i].kind == kind && c->sites.items[i].reach == reach)
            return true;
    return false;
}

static void check_sites_are_complete(const region *c)
{
    const tw_network *network = &c->area->network;
    for (size_t i = 0; i < network->reaches.count; i++) {
        tw_end end = network->reaches.items[i].end;
        assert_true(end != TW_END_LAKE || has_site(c, TW_SITE_LAKE_INFLOW, i));
        assert_true(end != TW_END_SEA || has_site(c, TW_SITE_MOUTH, i));
        size_t inflows = 0;
        for (size_t k = 0; k < network->links.count; k++)
            inflows += network->links.items[k].to == i;
        assert_true((inflows > 1) == has_site(c, TW_SITE_CONFLUENCE, i));
    }
    tw_lake_info lake = {.size = sizeof lake};
    for (size_t i = 0; tw_area_lake(c->area, i, &lake); i++)
        assert_true(lake.outflow < 0 || has_site(c, TW_SITE_LAKE_OUTFLOW, (size_t)lake.outflow));
}

static void check_fall_camera(const region *c, const tw_survey_site *site, const tw_camera *camera)
{
    tw_fall_info fall = {.size = sizeof fall};
    assert_true(tw_area_fall(c->area, site->fall, &fall));
    assert_true(camera->altitude_m > tw_height_at(c->ground, camera->at.x, camera->at.y) + 1.69);
    tw_vec lip = {fall.lip[0], fall.lip[1]};
    tw_vec foot = {fall.foot[0], fall.foot[1]};
    tw_lens lens = tw_lens_of(camera, 100, 100);
    tw_vec aim =
        tw_lens_project(&lens, tw_lerp(foot, lip, 0.35), fall.foot[2] + 0.35 * fall.drop_m);
    assert_near(tw_distance(aim, (tw_vec){50, 50}), 0, 0.1);
    if (!tw_box_holds(tw_box_grow(tw_grid_box(&c->area->header.grid), -1), camera->at))
        return;
    tw_vec down = tw_unit(tw_sub(foot, lip));
    assert_near(tw_dot(down, tw_sub(camera->at, foot)), 14 + 0.6 * fall.drop_m, 1e-6);
    assert_near(fabs(tw_cross(down, tw_sub(camera->at, foot))), 6 + 0.15 * fall.drop_m, 1e-6);
}

/* No picture is needed for this, so it can try every site. */
TEST(every_join_is_found_and_every_probe_is_over_water)
{
    unsigned kinds = 0;
    for (terrain_sort sort = 0; sort < TERRAIN_SORTS; sort++) {
        region c;
        open_region(sort, 1, &c);
        check_sites_are_complete(&c);
        for (const tw_survey_site *s = c.sites.items; s < c.sites.items + c.sites.count; s++) {
            tw_close_up plan = plan_of(&c, s);
            kinds |= 1U << s->kind;
            if (s->kind == TW_SITE_FALL)
                check_fall_camera(&c, s, &plan.camera);
            int dry = 0;
            for (size_t i = 0; i < plan.probes.count; i++) {
                const tw_survey_probe *probe = &plan.probes.items[i];
                dry = probe->height_m > tw_height_at(c.ground, probe->at.x, probe->at.y) ? 0
                                                                                         : dry + 1;
                assert_that(dry < 3, "terrain %d is dry at %.1f, %.1f, in a %s", sort, probe->at.x,
                            probe->at.y, TW_SITE_NAMES[s->kind]);
            }
        }
        close_region(&c);
    }
    /* Traced land has no surveyed banks. */
    assert_int_equal(kinds | 1U << TW_SITE_BANK, (1U << TW_SITE_KINDS) - 1);
}

/* In a picture of nothing but water, but for a disc round the probe at the shore. */
static tw_survey_site judged_with_gap(region *c, double gap_m)
{
    tw_survey_site site = an_inflow(c);
    tw_close_up plan = plan_of(c, &site);
    tw_picture water;
    tw_picture color;
    assert_ok(tw_picture_new(&c->job, 400, 400, 1, &water) &&
                  tw_picture_new(&c->job, 400, 400, 3, &color),
              c->job.error);
    double pixel_m = (plan.camera.altitude_m - plan.probes.items[40].height_m) / 400;
    for (int y = 0; y < 400; y++)
        for (int x = 0; x < 400; x++)
            water.pixels[400 * y + x] = hypot(x - 199.5, y - 199.5) * pixel_m < gap_m / 2 ? 0 : 255;
    assert_ok(tw_close_up_judge(&c->job, c->ground, &plan, &water, &color, &site), c->job.error);
    assert_near(site.look.walked_m, 26.4, 1e-9);
    return site;
}

TEST(a_metre_without_water_fails_and_less_does_not)
{
    region c;
    open_region(HILLS, 1, &c);
    assert_int_equal(judged_with_gap(&c, 0.6).dry_runs.count, 0);
    tw_survey_site site = judged_with_gap(&c, 1);
    assert_int_equal(site.dry_runs.count, 1);
    assert_near(site.dry_runs.items[0].length_m, 1.2, 1e-9);
    assert_near(tw_distance(site.dry_runs.items[0].at, site.at), 0.4, 0.01);
    close_region(&c);
}

/* The picture is all water, and then its further half is dry. */
TEST(water_that_is_missing_only_aslant_is_a_dry_run)
{
    region c;
    open_region(HILLS, 1, &c);
    tw_survey_site site = an_inflow(&c);
    tw_close_up plan;
    tw_picture water;
    tw_picture color;
    assert_ok(tw_close_up_plan_aslant(&c.job, &c.courses, c.ground, &site, &plan) &&
                  tw_picture_new(&c.job, 400, 400, 1, &water) &&
                  tw_picture_new(&c.job, 400, 400, 3, &color),
              c.job.error);
    assert_true(plan.camera.pitch_deg < -30 && plan.camera.pitch_deg > -50);
    memset(water.pixels, 255, (size_t)400 * 400);
    assert_ok(tw_close_up_judge(&c.job, c.ground, &plan, &water, &color, &site), c.job.error);
    assert_true(site.aslant.walked_m > 15 && site.look.walked_m == 0 && site.dry_runs.count == 0);
    memset(water.pixels, 0, (size_t)200 * 400);
    assert_ok(tw_close_up_judge(&c.job, c.ground, &plan, &water, &color, &site), c.job.error);
    assert_true(site.dry_runs.count > 0 && site.dry_runs.items[0].is_aslant);
    close_region(&c);
}

/* No file could hold this, since the checker would refuse it. */
TEST(a_river_that_stops_short_of_its_lake_is_caught_in_the_picture)
{
    region c;
    open_region(HILLS, 1, &c);
    tw_survey_site site = an_inflow(&c);
    tw_sites one = {&site, 1, 1};
    inspect(&c, &one);
    assert_true(site.look.walked_m > 26 && site.dry_runs.count == 0);

    tw_reach *reach = &c.area->network.reaches.items[site.reach];
    tw_point *points = &c.area->network.points.items[reach->first];
    while (tw_distance(points[reach->count - 1].at, site.at) < 6 ||
           tw_still_water_at(&c.courses, points[reach->count - 1].at) == TW_LAKE)
        reach->count--;
    double gap_m = tw_distance(points[reach->count - 1].at, site.at);
    c.sites.count = 0;
    assert_ok(tw_survey_find_sites(&c.job, c.area, &c.sites), c.job.error);
    for (size_t i = 0; i < c.sites.count; i++)
        if (c.sites.items[i].kind == site.kind && c.sites.items[i].reach == site.reach)
            site = c.sites.items[i];
    inspect(&c, &one);
    double dry_m = 0;
    for (size_t i = 0; i < site.dry_runs.count; i++)
        dry_m += site.dry_runs.items[i].length_m;
    /* The channel's round end and the lake's bank each take a little of it. */
    assert_that(dry_m > gap_m / 2 && dry_m < gap_m, "%g m of %g m is dry", dry_m, gap_m);
    close_region(&c);
}

TEST(a_sample_is_spread_over_the_area)
{
    tw_job job = tw_job_begin(NULL);
    tw_sites sites = {0};
    for (int y = 0; y < 32; y++)
        for (int x = 0; x < 32; x++)
            assert_true(
                TW_PUSH(&job, &sites, (tw_survey_site){.kind = TW_SITE_FALL, .at = {x, y}}));
    assert_true(TW_PUSH(&job, &sites, (tw_survey_site){.kind = TW_SITE_MOUTH}));
    tw_site_counts tally;
    assert_true(tw_survey_sample(&job, 16, &sites, &tally));
    assert_true(tally.found[TW_SITE_FALL] == 1024 && tally.surveyed[TW_SITE_FALL] == 16 &&
                tally.surveyed[TW_SITE_MOUTH] == 1 && sites.count == 17);
    unsigned sixteenths = 0;
    for (size_t i = 0; i < 16; i++)
        sixteenths |= 1U << ((int)sites.items[i].at.y / 8 * 4 + (int)sites.items[i].at.x / 8);
    assert_int_equal(sixteenths, 0xFFFF);
    tw_job_end(&job, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_join_is_found_and_every_probe_is_over_water),
        cmocka_unit_test(a_metre_without_water_fails_and_less_does_not),
        cmocka_unit_test(water_that_is_missing_only_aslant_is_a_dry_run),
        cmocka_unit_test(a_river_that_stops_short_of_its_lake_is_caught_in_the_picture),
        cmocka_unit_test(a_sample_is_spread_over_the_area),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
