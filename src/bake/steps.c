#include "bake/steps.h"

#include "bake/drape_input.h"
#include "bake/map_features.h"
#include "bake/pack.h"
#include "bake/report.h"
#include "io/vector/world_coast.h"
#include "runtime/platform/clock.h"

static tw_import import_of(const tw_bake_options *options, const tw_grid *grid)
{
    const char *sea = options->sea_from_ground ? options->ground : options->sea;
    double min_width_m = options->width_m > 0 ? options->width_m : options->min_width_m;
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
                       .rules = {options->width_coefficient, min_width_m, options->max_extension_m,
                                 options->smooth_m},
                       .frame = tw_frame_at((tw_vec){tw_longitude_near(options->center_lon, 0),
                                                     options->center_lat}),
                       .area = tw_grid_box(grid),
                       .margin_m = (TW_CLAMP_TEXELS + TW_MIN_WIDTH_TEXELS) * grid->texel_m};
}

static const char *credits_of(tw_job *job, const tw_bake_options *options, const tw_import *import)
{
    bool world_coast = !import->coast && !import->no_sea;
    const char *ground = tw_imagery_credit(job, options);
    const char *heights = tw_drape_input_credit(job, options);
    if (!ground || !heights)
        return NULL;
    return tw_format(job, "%s%s%s%s", options->credits ? options->credits : TW_HYDRORIVERS_CREDIT,
                     world_coast ? "\n" TW_WORLD_COAST_CREDIT : "", ground, heights);
}

bool tw_sources_open(tw_job *job, const tw_bake_options *options, const tw_box *cover,
                     tw_sources *sources)
{
    tw_grid grid = {options->resolution, options->resolution,
                    options->size_m / options->resolution};
    *sources = (tw_sources){.options = options,
                            .for_world = cover != NULL,
                            .grid = grid,
                            .import = import_of(options, &grid)};
    size_t earlier = job->warnings.count;
    sources->credits = credits_of(job, options, &sources->import);
    bool ok = sources->credits &&
              tw_import_rivers(job, &sources->import, cover, &sources->catalogue) &&
              tw_imagery_open(job, options, &sources->import, &sources->ground);
    for (size_t i = earlier; ok && i < job->warnings.count; i++)
        ok = TW_PUSH(job, &sources->warnings, job->warnings.items[i]);
    return ok;
}

void tw_sources_close(tw_job *job, tw_sources *sources)
{
    tw_geo_picture_close(job, &sources->ground);
}

bool tw_draft_read(tw_job *job, const tw_sources *sources, tw_vec center, tw_draft *draft)
{
    *draft = (tw_draft){.import = sources->import};
    draft->import.frame = tw_frame_at(center);
    return (!sources->for_world || tw_warn_again(job, &sources->warnings)) &&
           tw_import_read(job, &draft->import, &sources->catalogue, &draft->imported) &&
           tw_map_features_read(job, sources, draft) && tw_drape_input_read(job, sources, draft);
}

bool tw_draft_shape(tw_job *job, tw_draft *draft)
{
    return tw_import_shape(job, &draft->import, &draft->imported, &draft->network) &&
           tw_drape_input_drape(job, draft) &&
           (tw_reaches_in_area(&draft->network) > 0 ||
            tw_warn(job, "no river %g m wide or more touches the area",
                    draft->import.rules.min_width_m));
}

bool tw_draft_bake(tw_job *job, const tw_sources *sources, const tw_draft *draft, tw_filler *filler,
                   int threads, tw_baked_info *info)
{
    double mark_ms = tw_now_ms();
    tw_field field;
    if (!tw_field_bake(job, &draft->network, &sources->grid, filler, threads, &field))
        return false;
    info->field_ms = tw_lap_ms(&mark_ms);

    tw_labels labels = {&draft->import.frame.center, sources->credits,
                        tw_report_json(job, draft, &field), &draft->map_features,
                        &draft->drape_input.terrain};
    tw_bytes file;
    if (!labels.report || !tw_pack_area(job, &field, &labels, threads, &file))
        return false;
    info->pack_ms = tw_lap_ms(&mark_ms);
    info->bytes = file.data;
    info->byte_count = file.size;
    info->report = labels.report;
    return true;
}
