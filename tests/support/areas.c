#include "support/areas.h"

#include "app/cli/sample.h"
#include "bake/baker.h"

tw_bytes bytes_of_scene(tw_job *job, tw_scene scene, tw_backend backend, int threads)
{
    scene.name = "the test's scene";
    scene.credits = "Made by a test.";
    if (scene.terrain.heights) {
        size_t size = sizeof(float) * scene.terrain.grid.columns * scene.terrain.grid.rows;
        scene.terrain.heights = memcpy(tw_alloc(job, size, 1), scene.terrain.heights, size);
    }
    tw_baked_info info = {.size = sizeof info};
    tw_filler *filler = tw_filler_open(job, backend);
    assert_ok(filler && tw_scene_bake(job, &scene, filler, threads, &info), job->error);
    tw_filler_close(filler);
    bool on_gpu = strstr(info.report, "\"backend\": \"gpu\"");
    assert_true(backend == TW_BACKEND_AUTO || (backend == TW_BACKEND_GPU) == on_gpu);
    return (tw_bytes){info.bytes, info.byte_count};
}

static tw_scene flat_scene(const tw_network *network, const tw_grid *grid)
{
    return (tw_scene){.grid = *grid, .on_earth = true, .center = {10, 45}, .network = *network};
}

tw_bytes bake_bytes(tw_job *job, const tw_network *network, const tw_grid *grid, tw_backend backend,
                    int threads)
{
    return bytes_of_scene(job, flat_scene(network, grid), backend, threads);
}

tw_area *open_bytes(tw_bytes bytes)
{
    tw_error error;
    tw_area *area = tw_area_open_memory(bytes.data, bytes.size, NULL, &error);
    assert_ok(area, error);
    return area;
}

tw_area *bake_area(const tw_network *network, const tw_grid *grid, tw_backend backend)
{
    tw_job job = tw_job_begin(NULL);
    tw_area *area = open_bytes(bake_bytes(&job, network, grid, backend, 1));
    tw_job_end(&job, NULL);
    return area;
}

tw_area *bake_with_features(const tw_network *network, const tw_grid *grid,
                            const tw_map_features *map_features)
{
    tw_job job = tw_job_begin(NULL);
    tw_scene scene = flat_scene(network, grid);
    if (map_features)
        scene.map_features = *map_features;
    tw_area *area = open_bytes(bytes_of_scene(&job, scene, TW_BACKEND_CPU, 1));
    tw_job_end(&job, NULL);
    return area;
}

tw_area *open_bangkok(void)
{
    tw_job job = tw_job_begin(NULL);
    tw_bake_options options = sample_options(&job, tw_bake_defaults().resolution);
    tw_baked *baked = tw_bake(&options, &job.error);
    assert_ok(baked, job.error);
    tw_baked_info info = {.size = sizeof info};
    tw_baked_describe(baked, &info);
    tw_area *area = open_bytes((tw_bytes){info.bytes, info.byte_count});
    tw_baked_free(baked);
    tw_job_end(&job, NULL);
    return area;
}

tw_vec place_of(const tw_area *area, double lat, double lon)
{
    tw_vec at;
    tw_area_to_xy(area, lat, lon, &at.x, &at.y);
    return at;
}

int16_t *read_field(tw_job *job, const tw_area *area)
{
    tw_area_info info = {.size = sizeof info};
    tw_area_describe(area, &info);
    int16_t *steps = TW_NEW(job, int16_t, (size_t)info.columns * info.rows);
    assert_ok(steps && tw_area_read_field(area, 0, info.rows, steps), job->error);
    return steps;
}

tw_texel *read_surface(tw_job *job, const tw_area *area)
{
    tw_area_info info = {.size = sizeof info};
    tw_area_describe(area, &info);
    tw_texel *texels = TW_NEW(job, tw_texel, (size_t)info.columns * info.rows);
    assert_ok(texels && tw_area_read_surface(area, texels, &job->error), job->error);
    return texels;
}

tw_bake_options sample_options(tw_job *job, uint32_t resolution)
{
    tw_bake_options options = tw_bake_defaults();
    options.resolution = resolution;
    options.backend = TW_BACKEND_CPU;
    tw_cli cli = {.job = *job};
    assert_ok(tw_sample_apply(&cli, TW_SAMPLE_BANGKOK, &options), cli.job.error);
    *job = cli.job;
    return options;
}
