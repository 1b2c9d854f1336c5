#include "sources/region/region.h"

#include "io/vector/world_coast.h"
#include "runtime/platform/clock.h"

static tw_river_rules rules_of(const tw_bake_options *o)
{
    bool min_width_is_given = o->min_width_m != TW_DEFAULT_MIN_WIDTH_M;
    bool smooth_is_given = o->smooth_m != TW_DEFAULT_SMOOTH_M;
    return (tw_river_rules){.width_coefficient = o->width_coefficient,
                            .min_width_m =
                                min_width_is_given ? o->min_width_m : round(o->min_width_m),
                            .max_extension_m = o->max_extension_m,
                            .smooth_m = smooth_is_given ? o->smooth_m : round(o->smooth_m),
                            .fall_back_width_m = o->width_m,
                            .min_width_is_given = min_width_is_given,
                            .smooth_is_given = smooth_is_given};
}

static tw_import import_of(const tw_bake_options *options, const tw_grid *grid)
{
    const char *sea = options->sea_from_ground ? options->ground : options->sea;
    return (tw_import){.inputs = {options->files, options->file_count, NULL},
                       .rivers = options->rivers,
                       .more_rivers = options->more_rivers,
                       .more_rivers_count = options->more_rivers_count,
                       .sizing = {options->width_coefficient, options->discharge_field,
                                  options->width_field, options->width_m},
                       .lakes = options->lakes,
                       .coast = sea ? sea : options->land,
                       .coast_is_land = !sea,
                       .coast_is_picture = options->sea_from_ground,
                       .no_sea = options->no_sea,
                       .rules = rules_of(options),
                       .frame = tw_frame_at((tw_vec){tw_longitude_near(options->center_lon, 0),
                                                     options->center_lat}),
                       .area = tw_grid_box(grid),
                       .margin_m = (TW_CLAMP_TEXELS + TW_MIN_WIDTH_TEXELS) * grid->texel_m};
}

/* Either may be the NULL of a failure. */
static const char *add_line(tw_job *job, const char *text, const char *line)
{
    return text && line ? tw_format(job, "%s\n%s", text, line) : NULL;
}

static const char *credits_of(tw_job *job, const tw_bake_options *o, const tw_import *import)
{
    const char *credits = o->credits ? o->credits : TW_HYDRORIVERS_CREDIT;
    if (!import->coast && !import->no_sea)
        credits = add_line(job, credits, TW_WORLD_COAST_CREDIT);
    if (o->ground)
        credits = add_line(job, credits,
                           o->ground_credit ? tw_format(job, "Ground: %s", o->ground_credit)
                                            : tw_credit_by_name(job, "Ground", o->ground));
    tw_heightmap map = {.size = sizeof map};
    if (o->heightmap)
        tw_copy_sized(&map, o->heightmap);
    return map.path ? add_line(job, credits, tw_credit_by_name(job, "Heights", map.path)) : credits;
}

bool tw_region_open(tw_job *job, const tw_bake_options *options, const tw_box *cover,
                    tw_region *region)
{
    tw_grid grid = {options->resolution, options->resolution,
                    options->size_m / options->resolution};
    *region = (tw_region){.options = options,
                          .for_world = cover != NULL,
                          .grid = grid,
                          .import = import_of(options, &grid)};
    size_t earlier = job->warnings.count;
    region->credits = credits_of(job, options, &region->import);
    bool ok = region->credits &&
              tw_import_rivers(job, &region->import, cover, &region->catalogue) &&
              tw_imagery_open(job, region);
    for (size_t i = earlier; ok && i < job->warnings.count; i++)
        ok = TW_PUSH(job, &region->warnings, job->warnings.items[i]);
    return ok;
}

void tw_region_close(tw_job *job, tw_region *region)
{
    tw_geo_picture_close(job, &region->imagery);
}

bool tw_draft_read(tw_job *job, const tw_region *region, tw_vec center, int threads,
                   tw_draft *draft)
{
    *draft = (tw_draft){.import = region->import};
    draft->import.frame = tw_frame_at(center);
    return (!region->for_world || tw_warn_again(job, &region->warnings)) &&
           tw_import_read(job, &draft->import, &region->catalogue, &draft->imported) &&
           tw_map_features_read(job, region, draft) &&
           tw_drape_input_read(job, region, threads, draft);
}

bool tw_draft_shape(tw_job *job, const tw_region *region, tw_draft *draft, tw_scene *scene)
{
    *scene = (tw_scene){.grid = region->grid,
                        .on_earth = true,
                        .center = draft->import.frame.center,
                        .map_features = draft->map_features,
                        .name = draft->import.rivers,
                        .credits = region->credits,
                        .is_excerpt = true};
    if (!tw_import_shape(job, &draft->import, &draft->imported, &scene->network) ||
        !tw_drape_input_drape(job, draft, scene))
        return false;
    scene->report = tw_draft_report(draft, &scene->network);
    return tw_reaches_in_area(&scene->network) > 0 ||
           tw_warn(job, "no river %g m wide or more touches the area",
                   draft->import.rules.min_width_m);
}

bool tw_scene_of_rivers(tw_job *job, const tw_bake_options *options, int threads, tw_scene *scene)
{
    double mark_ms = tw_now_ms();
    tw_region region;
    tw_draft draft;
    bool ok = tw_region_open(job, options, NULL, &region) &&
              tw_draft_read(job, &region, region.import.frame.center, threads, &draft);
    tw_region_close(job, &region);
    double read_ms = tw_lap_ms(&mark_ms);
    ok = ok && tw_draft_shape(job, &region, &draft, scene);
    scene->read_ms = read_ms;
    return ok;
}
