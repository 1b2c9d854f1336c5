/* Tracing a heightmap into an area, for the library's users. */
#include "bake/trace.h"

#include "bake/options.h"
#include "bake/scene.h"
#include "runtime/platform/clock.h"
#include "sources/trace/grids.h"
#include "sources/trace/trace.h"

#include <string.h>

static const tw_trace_options DEFAULTS = {.size = sizeof DEFAULTS};

void tw_trace_options_init(tw_trace_options *options, size_t size)
{
    options->size = size;
    tw_copy_sized(options, &DEFAULTS);
}

void tw_trace_rules_init(tw_trace_rules *rules, size_t size)
{
    rules->size = size;
    tw_copy_sized(rules, &TW_TRACE_RULES);
}

bool tw_heightmap_read(tw_job *job, const tw_inputs *inputs, const tw_heightmap *given, tw_dem *dem)
{
    tw_heightmap map = {.size = sizeof map};
    tw_copy_sized(&map, given);
    bool has_range = map.low_m != 0 || map.high_m != 0;
    tw_dem_hints hints = {map.size_m != 0 ? map.size_m : NAN, has_range ? map.low_m : NAN,
                          has_range ? map.high_m : NAN, map.columns, map.rows};
    *dem = (tw_dem){0};
    if (!map.path)
        return tw_fail(job, TW_ERROR_ARGUMENT, "the heightmap has no path.");
    if (has_range &&
        !(map.low_m < map.high_m && map.low_m >= -TW_MAX_HEIGHT_M && map.high_m <= TW_MAX_HEIGHT_M))
        return tw_fail(
            job, TW_ERROR_ARGUMENT,
            "`low_m` and `high_m` must rise, and lie within %g km of the sea, not %g,%g.",
            TW_MAX_HEIGHT_M / 1000, map.low_m, map.high_m);
    return (map.size_m >= 0 || tw_fail(job, TW_ERROR_ARGUMENT, "`size_m` must be more than 0.")) &&
           tw_dem_read(job, inputs, map.path, &hints, dem);
}

const char *tw_heights_credit(tw_job *job, const char *path)
{
    const char *slash = strrchr(path, '/');
    return tw_format(job, "Heights: %s", slash ? slash + 1 : path);
}

json_t *tw_trace_rules_json(const tw_trace_rules *rules)
{
#define RULE(name)                                                                                 \
    {                                                                                              \
#name, rules->name                                                                         \
    }
    const struct {
        const char *key;
        double value;
    } all[] = {RULE(stream_area_km2),       RULE(stream_cells),       RULE(area_scale),
               RULE(discharge_coefficient), RULE(discharge_exponent), RULE(width_coefficient),
               RULE(width_exponent),        RULE(min_width_m),        RULE(max_width_m),
               RULE(depth_coefficient),     RULE(depth_exponent),     RULE(min_depth_m),
               RULE(max_depth_m),           RULE(lake_area_ha),       RULE(lake_depth_m),
               RULE(fall_drop_m),           RULE(fall_slope_deg)};
#undef RULE
    json_t *settings = json_object();
    for (size_t i = 0; i < TW_COUNT(all); i++)
        json_object_set_new(settings, all[i].key, tw_json_number(all[i].value, 9));
    return settings;
}

static bool trace_land(tw_job *job, const tw_trace_options *options, const tw_trace_rules *rules,
                       const tw_dem *dem, tw_scene *land)
{
    int threads = tw_bake_threads(options->threads);
    tw_site site;
    tw_routing routing;
    if (!tw_site_of_dem(job, dem, &site))
        return false;
    *land = (tw_scene){.grid = site.grid, .on_earth = site.on_earth, .center = site.center};
    if (!tw_route(job, &site, dem->heights, rules, threads, &routing) ||
        (options->grids_folder && !tw_routing_save(&routing, dem, options->grids_folder)) ||
        !tw_trace_network(&routing, &land->network) ||
        !tw_dem_resample(job, dem, site.center, &site.grid, threads, &land->terrain))
        return false;
    if (land->terrain.heights != dem->heights)
        tw_release(job, dem->heights);
    return land->network.reaches.count > 0 ||
           tw_warn(job, "no stream was found; lower `stream_area_km2` and `stream_cells`");
}

static bool run_steps(tw_job *job, const tw_trace_options *options, tw_baked_info *info)
{
    double mark_ms = tw_now_ms();
    tw_trace_rules rules = TW_TRACE_RULES;
    if (options->rules)
        tw_copy_sized(&rules, options->rules);
    if (!options->heightmap)
        return tw_fail(job, TW_ERROR_ARGUMENT, "no heightmap was named.");
    tw_scene_order order = {
        .backend = options->backend, .threads = options->threads, .spends_heights = true};
    tw_dem dem = {0};
    bool ok = tw_trace_rules_check(job, &rules) &&
              tw_bake_check_machine(job, options->backend, options->threads) &&
              tw_heightmap_read(job, &(tw_inputs){options->files, options->file_count, NULL},
                                options->heightmap, &dem);
    info->read_ms = tw_lap_ms(&mark_ms);

    ok = ok && trace_land(job, options, &rules, &dem, &order.land);
    order.source = dem.path;
    tw_dem_close(&dem);
    info->shape_ms = tw_lap_ms(&mark_ms);
    if (!ok)
        return false;
    order.credits = options->credits ? options->credits : tw_heights_credit(job, order.source);
    order.report =
        order.credits ? json_pack("{so}", "settings", tw_trace_rules_json(&rules)) : NULL;
    return order.credits && tw_scene_bake(job, &order, info);
}

tw_baked *tw_trace(const tw_trace_options *options, tw_error *error)
{
    tw_trace_options accepted = DEFAULTS;
    if (options)
        tw_copy_sized(&accepted, options);
    tw_job job = tw_job_begin(accepted.allocator);
    job.terms = accepted.terms;
    tw_baked_info info = {.size = sizeof info};
    if (job.error.status == TW_OK)
        run_steps(&job, &accepted, &info);
    return tw_baked_keep(&job, info, error);
}
