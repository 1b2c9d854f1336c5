#include "sources/heightmap.h"

#include "io/file/credit.h"
#include "runtime/area/terrain.h"

bool tw_heightmap_read(tw_job *job, const tw_inputs *inputs, const tw_heightmap *given,
                       const tw_dem_need *need, tw_dem *dem)
{
    tw_heightmap map = {.size = sizeof map};
    tw_copy_sized(&map, given);
    bool has_range = map.low_m != 0 || map.high_m != 0;
    *dem = (tw_dem){0};
    if (!map.path)
        return tw_fail(job, TW_ERROR_ARGUMENT, "the heightmap has no path.");
    if (has_range &&
        !(map.low_m < map.high_m && map.low_m >= -TW_MAX_HEIGHT_M && map.high_m <= TW_MAX_HEIGHT_M))
        return tw_fail(
            job, TW_ERROR_ARGUMENT,
            "`low_m` and `high_m` must rise, and lie within %g km of the sea, not %g,%g.",
            TW_MAX_HEIGHT_M / 1000, map.low_m, map.high_m);
    if ((unsigned)map.encoding > TW_HEIGHTS_FLOAT32_BE)
        return tw_fail(job, TW_ERROR_ARGUMENT, "`encoding` can't be %d.", (int)map.encoding);
    return (map.size_m >= 0 || tw_fail(job, TW_ERROR_ARGUMENT, "`size_m` must be more than 0.")) &&
           tw_dem_read(job, inputs, &map, need, dem);
}

bool tw_heightmap_credit(tw_job *job, const tw_inputs *inputs, const tw_dem *dem, tw_scene *scene)
{
    tw_strings lines = {0};
    bool ok = tw_credits_add(job, scene->credits ? scene->credits : "", &lines) &&
              tw_raster_credit(job, inputs, "Heights", dem->given, &lines);
    scene->credits = ok ? tw_credits_text(job, &lines) : NULL;
    return scene->credits != NULL;
}
