/* The scene of one window of the endless drainage. */
#include "runtime/base/range.h"
#include "sources/generate/drainage/drainage.h"
#include "sources/sources.h"

/* In tiles. Out to here, a double still holds a place to a ten-millionth of a tile. */
static const double FARTHEST = 1e8;

enum {
    USUAL_TILES = 1024,
    LEAST_TILES = 16,
    MOST_CELLS = 2048,  /* a side, of the last level */
    LEAST_TEXELS = 256, /* a far view has more texels than cells, until it has this many */
};

static bool accept_window(tw_job *job, const tw_drainage *given, tw_drainage *d)
{
    *d = (tw_drainage){.size = sizeof *d};
    tw_copy_sized(d, given);
    d->tiles = d->tiles ? d->tiles : USUAL_TILES;
    d->tile_m = d->tile_m != 0 ? d->tile_m : TW_USUAL_TILE_M;
    d->rain = d->rain != 0 ? d->rain : 1;
    const tw_allowed_range settings[] = {
        {"6 less `levels_left_out`", "", (double)TW_FINEST_LEVEL - d->levels_left_out, 0,
         TW_FINEST_LEVEL},
        {"`tile_m`", " m", d->tile_m, 0.5, 100},
        {"`rain`", "", d->rain, 0.01, 4},
    };
    if (!tw_check_ranges(job, settings, TW_COUNT(settings)))
        return false;
    double cell_tiles =
        tw_level_spacing_m(TW_FINEST_LEVEL - (int)d->levels_left_out) / TW_USUAL_TILE_M;
    const tw_allowed_range window[] = {
        {"`x`", " tiles", (double)d->x, -FARTHEST, FARTHEST},
        {"`y`", " tiles", (double)d->y, -FARTHEST, FARTHEST},
        {"with this `levels_left_out`, `tiles`", " tiles", d->tiles, LEAST_TILES,
         floor(tw_min(MOST_CELLS * cell_tiles, TW_MAX_SIDE_M / d->tile_m))},
    };
    return tw_check_ranges(job, window, TW_COUNT(window));
}

bool tw_scene_of_drainage(tw_job *job, uint32_t seed, const tw_drainage *given, int threads,
                          tw_scene *scene)
{
    tw_drainage d;
    if (!accept_window(job, given, &d))
        return false;
    int level = TW_FINEST_LEVEL - (int)d.levels_left_out;
    uint32_t step = (uint32_t)(tw_level_spacing_m(level) / TW_USUAL_TILE_M);
    while (step > 1 && d.tiles / step < LEAST_TEXELS)
        step /= 3;
    uint32_t side = (d.tiles + step - 1) / step;
    tw_vec corner = tw_scale((tw_vec){(double)d.x, (double)d.y}, TW_USUAL_TILE_M);
    double side_m = side * step * TW_USUAL_TILE_M;
    tw_drainage_request request = {seed,
                                   level,
                                   {corner, tw_add(corner, (tw_vec){side_m, side_m})},
                                   d.rain,
                                   d.tile_m / TW_USUAL_TILE_M,
                                   threads};
    if (!tw_drainage_make(job, &request, &(tw_grid){side, side, step * d.tile_m}, scene))
        return false;
    scene->climate.is_dry = d.rain < 0.25;
    tw_scene_sign(scene, "drainage", seed,
                  json_pack("{s[III] si so so}", "window", (json_int_t)d.x, (json_int_t)d.y,
                            (json_int_t)side * step, "level", level, "tile_m",
                            tw_json_number(d.tile_m, 6), "rain", tw_json_number(d.rain, 6)));
    return true;
}
