/* Water sits in the ground of every real heightmap. */
#include "support/audit.h"
#include "thalweg/bake.h"

/* Frees what was baked. */
static void audit_baked(const char *name, tw_baked *baked, size_t places)
{
    tw_baked_info info = {.size = sizeof info};
    tw_baked_describe(baked, &info);
    tw_error error;
    tw_area *area = tw_area_open_memory(info.bytes, info.byte_count, NULL, &error);
    assert_ok(area, error);
    audit found = audit_area(area, places);
    print_audit(name, &found);
    tw_area_close(area);
    tw_baked_free(baked);
    assert_sound(name, &found);
}

static void audit_heightmap(tw_heightmap map)
{
    tw_job job = tw_job_begin(NULL);
    const char *name = map.path;
    map.size = sizeof map;
    map.path = real_data(&job, tw_format(&job, "elevation/%s", name));
    tw_trace_options options = tw_trace_defaults();
    options.heightmap = &map;
    tw_error error;
    tw_baked *baked = tw_trace(&options, &error);
    assert_ok(baked, error);
    audit_baked(name, baked, case_count(10, 400));
    tw_job_end(&job, NULL);
}

static void audit_survey(tw_vec center, const char *rivers, const char *osm, const char *heights)
{
    if (case_count(0, 1) == 0)
        skip();
    tw_job job = tw_job_begin(NULL);
    tw_heightmap map = {.size = sizeof map, .path = real_data(&job, heights)};
    tw_bake_options options = tw_bake_defaults();
    options.rivers = rivers ? real_data(&job, rivers) : NULL;
    options.osm = real_data(&job, osm);
    options.heightmap = &map;
    options.center_lat = center.y;
    options.center_lon = center.x;
    options.size_m = 12e3;
    options.resolution = 256;
    tw_error error;
    tw_baked *baked = tw_bake(&options, &error);
    assert_ok(baked, error);
    tw_job_end(&job, NULL);
    audit_baked(osm, baked, 100);
}

TEST(the_surveyed_douro)
{
    audit_survey((tw_vec){-8.61, 41.14}, "porto/riveratlas_porto.zip", "porto/porto.osm.pbf",
                 "porto/eudem_gaia_3035.tif");
}

TEST(surveyed_liechtenstein)
{
    audit_survey((tw_vec){9.52, 47.16}, NULL, "liechtenstein/liechtenstein.osm.pbf",
                 "liechtenstein/srtm1.tif");
}

TEST(mont_blanc)
{
    audit_heightmap(
        (tw_heightmap){.path = "alps-montblanc.png", .size_m = 60e3, .low_m = 454, .high_m = 4810});
}

TEST(those_that_say_their_own_size)
{
    static const char *const names[] = {"enogeo.tif", "sample.asc", "bigtujunga.tif", "S16E166.hgt",
                                        "rhine_elv0.tif"};
    for (size_t i = 0; i < TW_COUNT(names); i++)
        audit_heightmap((tw_heightmap){.path = names[i]});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mont_blanc),
        cmocka_unit_test(those_that_say_their_own_size),
        cmocka_unit_test(the_surveyed_douro),
        cmocka_unit_test(surveyed_liechtenstein),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
