/* The scene of an island: heights from its recipe, and the water that tracing finds on them. */
#include "sources/generate/island/island.h"
#include "sources/sources.h"
#include "sources/trace/trace.h"

bool tw_scene_of_island(tw_job *job, const tw_generate_options *options, const tw_island *given,
                        int threads, tw_scene *scene)
{
    tw_island island = {.size = sizeof island};
    tw_copy_sized(&island, given);
    tw_recipe recipe;
    json_t *resolved;
    if (!tw_recipe_read(job, &(tw_inputs){options->files, options->file_count, NULL}, island.recipe,
                        island.variant, &recipe, &resolved))
        return false;
    tw_scene_sign(scene, "island", options->seed,
                  json_pack("{so so so}", "snow_line_m", tw_json_number(recipe.snow_line_m, 3),
                            "snow_lower_on_ridges_m",
                            tw_json_number(recipe.snow_lower_on_ridges_m, 3), "recipe", resolved));
    scene->climate = (tw_stored_climate){.snow_line_m = recipe.snow_line_m,
                                         .snow_lower_on_ridges_m = recipe.snow_lower_on_ridges_m,
                                         .has_snow_line = true,
                                         .is_wild = true};
    if (!tw_island_heights(job, &recipe, options->seed, threads, &scene->terrain))
        return false;
    scene->grid = scene->terrain.grid;
    tw_site site;
    tw_routing routing;
    return tw_site_of_grid(job, &scene->grid, &site) &&
           tw_route(job, &site, scene->terrain.heights, &recipe.water, threads, &routing) &&
           tw_trace_network(&routing, &scene->network);
}
