/* The survey of a made basin: two rivers join, cross a lake and reach the sea. */
#include "app/survey/survey.h"
#include "support/areas.h"

#include <stdio.h>
#include <unistd.h>

static const tw_vec CONFLUENCE = {0, 3000}, INFLOW = {0, 1000}, OUTFLOW = {0, -1000},
                    MOUTH = {0, -4000};

/* The stem has a point every 100 m, and runs on through the lake and a little into the sea. */
static tw_area *bake_basin(tw_job *job)
{
    tw_network n = {0};
    tw_vec line[73];
    for (size_t i = 0; i < TW_COUNT(line); i++)
        line[i] = (tw_vec){0, CONFLUENCE.y - 100.0 * (double)i};
    uint32_t west = add_straight_river(job, &n, (tw_vec){-2000, 5000}, CONFLUENCE, 30);
    uint32_t east = add_straight_river(job, &n, (tw_vec){2000, 5000}, CONFLUENCE, 120);
    uint32_t stem = add_river(job, &n, line, TW_COUNT(line), 150);
    join_rivers(job, &n, west, stem);
    join_rivers(job, &n, east, stem);
    n.reaches.items[stem].end = TW_END_SEA;
    add_box_of_water(job, &n, (tw_box){{-800, OUTFLOW.y}, {800, INFLOW.y}}, TW_LAKE);
    add_box_of_water(job, &n, (tw_box){{-20e3, -20e3}, {20e3, MOUTH.y}}, TW_SEA);
    return bake_area(&n, &(tw_grid){256, 256, 50}, TW_BACKEND_CPU);
}

static void inspect(tw_job *job, const tw_area *area, tw_sites *sites)
{
    char folder[] = "/tmp/thalweg-survey-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_ok(tw_survey_inspect(job, area, folder, sites), job->error);
    for (size_t i = 0; i < sites->count; i++)
        assert_int_equal(remove(tw_format(job, "%s/%s", folder, sites->items[i].look.picture)), 0);
    assert_int_equal(rmdir(folder), 0);
}

TEST(each_meeting_of_waters_is_walked_and_is_wet)
{
    const tw_vec places[] = {[TW_SITE_MOUTH] = MOUTH,
                             [TW_SITE_CONFLUENCE] = CONFLUENCE,
                             [TW_SITE_LAKE_INFLOW] = INFLOW,
                             [TW_SITE_LAKE_OUTFLOW] = OUTFLOW};
    tw_job job = tw_job_begin(NULL);
    tw_area *area = bake_basin(&job);
    tw_sites sites = {0};
    assert_ok(tw_survey_find_sites(&job, area, &sites), job.error);
    inspect(&job, area, &sites);
    unsigned kinds = 0;
    for (const tw_survey_site *site = sites.items; site < sites.items + sites.count; site++) {
        kinds |= 1U << site->kind;
        assert_near(tw_distance(site->at, places[site->kind]), 0, 200);
        assert_true(site->look.walked_m > 900);
    }
    assert_int_equal(sites.count, 4);
    assert_int_equal(kinds, 0xF);
    assert_int_equal(tw_survey_dry_runs(&sites), 0);
    tw_area_close(area);
    tw_job_end(&job, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_meeting_of_waters_is_walked_and_is_wet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
