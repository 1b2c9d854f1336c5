/* Reading a draft's imagery, towns, roads, buildings and land use. */
#include "sources/features/map_features.h"

#include "sources/imagery/imagery.h"
#include "sources/region/paths.h"
#include "sources/region/region.h"

bool tw_imagery_open(tw_job *job, tw_region *region)
{
    const tw_bake_options *options = region->options;
    double east = options->ground_east + (options->ground_east < options->ground_west ? 360 : 0);
    tw_box bounds = {{options->ground_west, options->ground_south}, {east, options->ground_north}};
    tw_path_list paths = tw_input_paths(options, TW_INPUT_GROUND);
    return !options->ground || tw_geo_picture_open(job, &region->import.inputs, paths,
                                                   isnan(east) ? NULL : &bounds, &region->imagery);
}

/* A world may be larger than its picture, unless that is all it knows of the sea. */
static bool do_without_imagery(tw_job *job, const tw_region *region, tw_map_features *map_features)
{
    if (job->error.status != TW_ERROR_NO_DATA || !region->for_world ||
        region->options->sea_from_ground)
        return false;
    job->error = (tw_error){0};
    *map_features = (tw_map_features){0};
    return tw_warn(job, "%s shows none of the area", region->imagery.mosaic.name);
}

static bool take_imagery(tw_job *job, const tw_region *region, const tw_mosaic_view *view,
                         tw_draft *draft)
{
    const tw_import *import = &draft->import;
    if (!tw_imagery_resample(job, &region->imagery, view, &import->frame, import->area,
                             &draft->map_features))
        return do_without_imagery(job, region, &draft->map_features);
    return tw_photos_take(job, &region->imagery, view, &import->frame, import->area,
                          &draft->photos) &&
           (!region->options->sea_from_ground ||
            tw_imagery_trace_sea(job, &region->imagery, view, draft->imported.sea_window,
                                 &draft->imported.polygons));
}

bool tw_imagery_read(tw_job *job, const tw_region *region, tw_draft *draft)
{
    if (!region->options->ground)
        return true;
    tw_box degrees = draft->imported.sea_window;
    if (!region->options->sea_from_ground)
        tw_frame_window(&draft->import.frame, tw_import_half_side_m(&draft->import), &degrees);
    tw_mosaic_view view;
    bool ok = tw_mosaic_view_open(job, &region->imagery.mosaic, &degrees, &view) &&
              take_imagery(job, region, &view, draft);
    tw_mosaic_view_close(&view);
    return ok;
}

bool tw_map_features_read(tw_job *job, const tw_region *region, tw_draft *draft)
{
    tw_strings *credits = &draft->map_credits;
    return tw_import_towns(job, &draft->import, &draft->map_features, credits) &&
           tw_import_roads(job, &draft->import, &draft->map_features, credits) &&
           tw_import_buildings(job, &draft->import, &draft->map_features, &draft->building_counts,
                               credits) &&
           tw_import_parcels(job, &draft->import, &draft->map_features.land_use, credits) &&
           (region->cover_files.count == 0 ||
            tw_import_cover_raster(job, &draft->import, &region->cover,
                                   &draft->map_features.land_use)) &&
           (region->options->no_globe ||
            tw_import_globe(job, &draft->import, !region->options->towns, &draft->map_features));
}
