/* Whatever one source's scene can carry through the baker, any other's can. */
#include "runtime/area/area.h"
#include "sources/sources.h"
#include "support/areas.h"
#include "support/case_job.h"

static const tw_town TOWN = {{-40, 25}, 5000};
static const tw_road ROAD = {{-150, -100}, {150, 90}, 8, true, TW_RAILWAY, true};

static void add_map_features(tw_scene *scene)
{
    tw_map_features *features = &scene->map_features;
    features->imagery = (tw_imagery_header){4, 3};
    for (uint8_t i = 0; i < 12; i++)
        assert_true(TW_PUSH(&job, &features->pixels, (tw_imagery_pixel){i, 100, 50, 255}));
    assert_true(TW_PUSH(&job, &features->towns, TOWN) && TW_PUSH(&job, &features->roads, ROAD));
}

static void assert_carries_map_features(tw_scene *scene)
{
    tw_area *bare = open_bytes(bytes_of_scene(&job, *scene, TW_BACKEND_CPU, 1));
    add_map_features(scene);
    tw_area *area = open_bytes(bytes_of_scene(&job, *scene, TW_BACKEND_CPU, 1));
    json_decref(scene->report);

    tw_map_features back;
    assert_ok(tw_area_load_map_features(&job, area, &back), job.error);
    assert_true(back.imagery.columns == 4 && back.imagery.rows == 3 && back.pixels.count == 12);
    assert_memory_equal(back.pixels.items, scene->map_features.pixels.items,
                        12 * sizeof(tw_imagery_pixel));
    assert_true(back.towns.count == 1 && back.roads.count == 1);
    assert_memory_equal(back.towns.items, &TOWN, sizeof TOWN);
    assert_memory_equal(back.roads.items, &ROAD, sizeof ROAD);

    size_t texels = (size_t)scene->grid.columns * scene->grid.rows;
    for (size_t i = 0; i < texels; i++)
        assert_near(area->terrain.heights[i], scene->terrain.heights[i], 0.5 / 1024);
    assert_true(scene->network.reaches.count > 0);
    assert_memory_equal(read_field(&job, area), read_field(&job, bare), texels * sizeof(int16_t));
    tw_area_close(area);
    tw_area_close(bare);
}

TEST(a_landform_carries_imagery_towns_and_roads)
{
    tw_scene scene = {0};
    tw_landform fan = {.size = sizeof fan, .kind = TW_LANDFORM_FAN};
    assert_ok(tw_scene_of_landform(&job, 1, &fan, &scene), job.error);
    assert_carries_map_features(&scene);
}

TEST(so_do_found_paths)
{
    tw_scene scene = {0};
    tw_paths paths = {.size = sizeof paths, .sources = 5, .size_m = 2000, .resolution = 64};
    assert_ok(tw_scene_of_paths(&job, &(tw_generate_options){.seed = 1}, &paths, 1, &scene),
              job.error);
    assert_carries_map_features(&scene);
}

TEST(real_rivers_carry_a_climate)
{
    tw_scene scene = {0};
    tw_bake_options options = sample_options(&job, 64);
    assert_ok(tw_scene_of_rivers(&job, &options, 1, &scene), job.error);
    scene.climate.is_dry = true;
    tw_area *area = open_bytes(bytes_of_scene(&job, scene, TW_BACKEND_CPU, 1));
    json_decref(scene.report);
    tw_climate climate = TW_INIT(tw_climate);
    tw_climate_at(area, 0, 0, &climate);
    assert_true(climate.is_dry && !climate.is_wild && climate.snow_line_m == 5000);
    assert_non_null(strstr(area->report, "\"climate\": \"dry\""));
    tw_area_close(area);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_landform_carries_imagery_towns_and_roads),
        CASE(so_do_found_paths),
        CASE(real_rivers_carry_a_climate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
