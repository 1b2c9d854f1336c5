/* A landform, as a scene or as tiles. */
#include "runtime/base/range.h"
#include "sources/generate/landform/landform.h"
#include "sources/sources.h"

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

static tw_landform with_defaults(const tw_landform *given)
{
    tw_landform l = {.size = sizeof l};
    tw_copy_sized(&l, given);
    l.columns = l.columns ? l.columns : 96;
    l.rows = l.rows ? l.rows : 64;
    l.tile_m = l.tile_m != 0 ? l.tile_m : 4;
    return l;
}

static bool check(tw_job *job, const tw_landform *l)
{
    if ((size_t)l->kind >= TW_COUNT(RECIPES))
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

bool tw_scene_of_landform(tw_job *job, uint32_t seed, const tw_landform *given, tw_scene *scene)
{
    tw_landform l = with_defaults(given);
    tw_scape scape;
    if (!draw(job, seed, &l, &scape) || !tw_scape_to_scene(&scape, l.tile_m, scene))
        return false;
    scene->climate.is_dry = l.kind == TW_LANDFORM_ARROYO;
    tw_scene_sign(scene, RECIPES[l.kind].name, seed,
                  json_pack("{si sb}", "erode", (int)l.erode_passes, "flood", (int)l.flood));
    return true;
}

bool tw_tiles_of_landform(tw_job *job, uint32_t seed, const tw_landform *given,
                          tw_tile_map_info *map)
{
    tw_landform l = with_defaults(given);
    tw_scape scape;
    if (!draw(job, seed, &l, &scape))
        return false;
    *map = (tw_tile_map_info){sizeof *map, l.columns, l.rows, scape.tiles};
    return true;
}
