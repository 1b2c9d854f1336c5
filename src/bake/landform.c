/* Generating a landform, as tiles or as an area, for the library's users. */
#include "sources/generate/landform/landform.h"
#include "bake/generate.h"
#include "io/write/tile_map.h"
#include "runtime/base/range.h"

enum {
    LEAST_SIDE = 24, /* room for two channels, a bar between them, and their banks */
    MOST_SIDE = 4096,
    MOST_PASSES = 100,
};

static const struct {
    const char *name;
    bool (*lay)(tw_scape *scape);
} RECIPES[] = {
    [TW_LANDFORM_ARROYO] = {"arroyo", tw_scape_arroyo},
    [TW_LANDFORM_FAN] = {"fan", tw_scape_fan},
    [TW_LANDFORM_BRAIDED] = {"braided", tw_scape_braided},
};

struct tw_tile_map {
    tw_job job; /* owns the tiles, and the map itself */
    tw_tile_map_info info;
};

static tw_landform with_defaults(const tw_landform *given)
{
    tw_landform l = {.size = sizeof l};
    if (given)
        tw_copy_sized(&l, given);
    l.columns = l.columns ? l.columns : 96;
    l.rows = l.rows ? l.rows : 64;
    l.tile_m = l.tile_m != 0 ? l.tile_m : 4;
    return l;
}

static bool is_known(tw_landform_kind kind)
{
    return (size_t)kind < TW_COUNT(RECIPES);
}

static bool check(tw_job *job, const tw_landform *l)
{
    if (!is_known(l->kind))
        return tw_fail(job, TW_ERROR_ARGUMENT, "a landform's kind can't be %d.", (int)l->kind);
    if (l->flood && l->kind != TW_LANDFORM_ARROYO)
        return tw_fail(job, TW_ERROR_ARGUMENT, "`flood` is for an arroyo: the others have water.");
    const tw_allowed_range ranges[] = {
        {"`columns`", "", l->columns, LEAST_SIDE, MOST_SIDE},
        {"`rows`", "", l->rows, LEAST_SIDE, MOST_SIDE},
        {"`tile_m`", " m", l->tile_m, 1, 100},
        {"`erode_passes`", "", l->erode_passes, 0, MOST_PASSES},
    };
    return tw_check_ranges(job, ranges, TW_COUNT(ranges));
}

static bool draw(tw_job *job, uint32_t seed, const tw_landform *l, tw_scape *scape)
{
    if (!check(job, l) || !tw_scape_begin(job, seed, l, scape) || !RECIPES[l->kind].lay(scape))
        return false;
    tw_scape_erode(scape, l->erode_passes);
    tw_release(job, scape->queue.items);
    tw_release(job, scape->reached);
    return true;
}

static bool make_land(tw_job *job, const tw_generate_options *options, const void *kind,
                      tw_scene_order *order)
{
    const tw_landform *l = kind;
    tw_scape scape;
    if (!draw(job, options->seed, l, &scape))
        return false;
    json_object_update_new(order->report, json_pack("{si sb ss*}", "erode", (int)l->erode_passes,
                                                    "flood", (int)l->flood, "climate",
                                                    l->kind == TW_LANDFORM_ARROYO ? "dry" : NULL));
    return tw_scape_to_scene(&scape, l->tile_m, &order->land);
}

tw_baked *tw_generate_landform(const tw_generate_options *options, const tw_landform *landform,
                               tw_error *error)
{
    tw_landform l = with_defaults(landform);
    return tw_generate_with(make_land, is_known(l.kind) ? RECIPES[l.kind].name : "landform",
                            options, &l, error);
}

tw_tile_map *tw_generate_tiles(const tw_generate_options *options, const tw_landform *landform,
                               tw_error *error)
{
    tw_generate_options accepted = {.size = sizeof accepted};
    if (options)
        tw_copy_sized(&accepted, options);
    tw_landform l = with_defaults(landform);
    tw_job job = tw_job_begin(accepted.allocator);
    job.terms = accepted.terms;
    tw_scape scape;
    tw_tile_map *map = job.error.status == TW_OK && draw(&job, accepted.seed, &l, &scape)
                           ? TW_NEW(&job, tw_tile_map, 1)
                           : NULL;
    if (!map) {
        tw_job_end(&job, error);
        return NULL;
    }
    *map = (tw_tile_map){job, {sizeof map->info, l.columns, l.rows, scape.tiles}};
    if (error)
        *error = job.error;
    return map;
}

void tw_tile_map_free(tw_tile_map *map)
{
    if (!map)
        return;
    tw_job job = map->job;
    tw_job_end(&job, NULL);
}

void tw_tile_map_describe(const tw_tile_map *map, tw_tile_map_info *info)
{
    tw_copy_sized(info, &map->info);
}

bool tw_tile_map_save(const tw_tile_map *map, const char *path, tw_error *error)
{
    tw_job job = tw_job_child(&map->job);
    tw_tiles_write(&job, &map->info, path);
    return tw_job_end(&job, error);
}
