/* The scene of rivers that are found by path-finding, on a heightmap or on noise. */
#include "runtime/base/range.h"
#include "sources/generate/paths/paths.h"
#include "sources/heightmap.h"
#include "sources/sources.h"

static bool accept_paths(tw_job *job, const tw_paths *given, tw_paths *p)
{
    *p = (tw_paths){.size = sizeof *p};
    tw_copy_sized(p, given);
    if (p->heightmap && (p->size_m != 0 || p->resolution != 0))
        return tw_fail(job, TW_ERROR_ARGUMENT,
                       "a heightmap has its own cells, so `resolution` is not for `heightmap`.");
    p->sources = p->sources ? p->sources : 200;
    p->spring_m3s = p->spring_m3s != 0 ? p->spring_m3s : 4;
    p->size_m = p->size_m != 0 ? p->size_m : 50e3;
    p->resolution = p->resolution ? p->resolution : 1024;
    const tw_allowed_range ranges[] = {
        {"`sources`", "", p->sources, 1, 10000},
        {"`spring_m3s`", " m3/s", p->spring_m3s, 0.001, 1000},
        {"`size_m`", " m", p->size_m, 500, TW_MAX_SIDE_M},
        {"`resolution`", "", p->resolution, 64, 4096},
    };
    return tw_check_ranges(job, ranges, TW_COUNT(ranges));
}

static bool find_paths(tw_job *job, uint32_t seed, const tw_paths *paths, const tw_site *site,
                       float *heights, tw_scene *scene)
{
    tw_trace_rules rules = TW_TRACE_RULES;
    tw_copy_sized(&rules, paths->rules);
    if (!paths->heightmap && !rules.no_sea && isnan(rules.sea_level_m))
        rules.sea_level_m = 0;
    scene->grid = site->grid;
    scene->on_earth = site->on_earth;
    scene->center = site->center;
    size_t springs;
    if (!tw_trace_rules_check(job, &rules) ||
        !tw_paths_find(job, site, heights,
                       &(tw_paths_rules){seed, paths->sources, paths->spring_m3s}, &rules,
                       &scene->network, &springs))
        return false;
    tw_scene_sign(scene, "paths", seed, json_pack("{sI}", "springs", (json_int_t)springs));
    return true;
}

bool tw_scene_of_paths(tw_job *job, const tw_generate_options *options, const tw_paths *given,
                       int threads, tw_scene *scene)
{
    tw_paths paths;
    tw_site site;
    if (!accept_paths(job, given, &paths))
        return false;
    if (!paths.heightmap) {
        tw_grid grid = {paths.resolution, paths.resolution, paths.size_m / paths.resolution};
        return tw_paths_terrain(job, options->seed, grid, threads, &scene->terrain) &&
               tw_site_of_grid(job, &grid, &site) &&
               find_paths(job, options->seed, &paths, &site, scene->terrain.heights, scene);
    }
    tw_dem dem;
    const tw_inputs inputs = {options->files, options->file_count, NULL};
    bool ok = tw_heightmap_read(job, &inputs, paths.heightmap, NULL, &dem) &&
              tw_site_of_dem(job, &dem, &site) &&
              find_paths(job, options->seed, &paths, &site, dem.heights, scene) &&
              tw_dem_resample(job, &dem, site.center, &site.grid, threads, &scene->terrain);
    ok = ok && tw_heightmap_credit(job, &inputs, &dem, scene);
    tw_dem_close(&dem);
    return ok;
}
