/* The public functions for a landform's map of tiles, which needs no baking. */
#include "io/write/tile_map.h"

#include "sources/sources.h"

struct tw_tile_map {
    tw_job job; /* owns the tiles, and the map itself */
    tw_tile_map_info info;
};

tw_tile_map *tw_generate_tiles(const tw_generate_options *options, const tw_landform *landform,
                               tw_error *error)
{
    tw_generate_options accepted = {.size = sizeof accepted};
    tw_copy_sized(&accepted, options);
    tw_job job = tw_job_begin(accepted.allocator);
    job.terms = accepted.terms;
    tw_tile_map *map = job.error.status == TW_OK ? TW_NEW(&job, tw_tile_map, 1) : NULL;
    if (!map || !tw_check_size(&job, options, "TW_INIT(tw_generate_options)") ||
        !tw_check_size(&job, landform, "TW_INIT(tw_landform)") ||
        !tw_tiles_of_landform(&job, accepted.seed, landform, &map->info)) {
        tw_job_end(&job, error);
        return NULL;
    }
    map->job = job;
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
