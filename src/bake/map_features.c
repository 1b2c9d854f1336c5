#include "bake/map_features.h"

#include "sources/features/map_features.h"
#include "sources/imagery/imagery.h"

#include <pthread.h>
#include <string.h>

bool tw_imagery_open(tw_job *job, const tw_bake_options *options, const tw_import *import,
                     tw_geo_picture *picture)
{
    double east = options->ground_east + (options->ground_east < options->ground_west ? 360 : 0);
    tw_box bounds = {{options->ground_west, options->ground_south}, {east, options->ground_north}};
    return !options->ground || tw_geo_picture_open(job, &import->inputs, options->ground,
                                                   isnan(east) ? NULL : &bounds, picture);
}

/* A world may be larger than its picture, unless that is all it knows of the sea. */
static bool do_without_ground(tw_job *job, const tw_sources *sources, tw_map_features *map_features)
{
    if (job->error.status != TW_ERROR_NO_DATA || !sources->for_world ||
        sources->options->sea_from_ground)
        return false;
    job->error = (tw_error){0};
    *map_features = (tw_map_features){0};
    return tw_warn(job, "%s shows none of the area", sources->ground.path);
}

static bool take_ground(tw_job *job, const tw_sources *sources, tw_draft *draft)
{
    const tw_import *import = &draft->import;
    tw_geo_picture picture = tw_geo_picture_near(&sources->ground, import->frame.center);
    if (!tw_imagery_resample(job, &picture, &import->frame, import->area, &draft->map_features))
        return do_without_ground(job, sources, &draft->map_features);
    return !sources->options->sea_from_ground ||
           tw_imagery_trace_sea(job, &picture, draft->imported.sea_window,
                                &draft->imported.polygons);
}

/* Only one thread at a time may use a projection. */
static bool read_ground(tw_job *job, const tw_sources *sources, tw_draft *draft)
{
    if (!sources->ground.projection.transform)
        return take_ground(job, sources, draft);
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    bool ok = take_ground(job, sources, draft);
    pthread_mutex_unlock(&turn);
    return ok;
}

bool tw_map_features_read(tw_job *job, const tw_sources *sources, tw_draft *draft)
{
    const tw_bake_options *o = sources->options;
    return (!o->ground || read_ground(job, sources, draft)) &&
           (!o->towns || tw_import_towns(job, &draft->import, o->towns, &draft->map_features)) &&
           (!o->roads || tw_import_roads(job, &draft->import, o->roads, &draft->map_features));
}

const char *tw_imagery_credit(tw_job *job, const tw_bake_options *options)
{
    if (!options->ground)
        return "";
    const char *slash = strrchr(options->ground, '/');
    const char *name = slash ? slash + 1 : options->ground;
    return tw_format(job, "\nGround: %s", options->ground_credit ? options->ground_credit : name);
}
