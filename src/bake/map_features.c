#include "bake/map_features.h"

#include "sources/features/map_features.h"
#include "sources/imagery/imagery.h"

#include <pthread.h>
#include <string.h>

bool tw_ground_picture_open(tw_job *job, const tw_bake_options *options, const tw_import *import,
                            tw_geo_picture *picture)
{
    double east = options->ground_east + (options->ground_east < options->ground_west ? 360 : 0);
    tw_box bounds = {{options->ground_west, options->ground_south}, {east, options->ground_north}};
    return !options->ground || tw_geo_picture_open(job, &import->inputs, options->ground,
                                                   isnan(east) ? NULL : &bounds, picture);
}

/* A world may be larger than its picture, unless that is all it knows of the sea. */
static bool do_without_ground(tw_job *job, const tw_sources *sources, tw_setting *setting)
{
    if (job->error.status != TW_ERROR_NO_DATA || !sources->for_world ||
        sources->options->sea_from_ground)
        return false;
    job->error = (tw_error){0};
    *setting = (tw_setting){0};
    return tw_warn(job, "%s shows none of the area", sources->ground.path);
}

static bool take_ground(tw_job *job, const tw_sources *sources, tw_draft *draft)
{
    const tw_import *import = &draft->import;
    tw_geo_picture picture = tw_geo_picture_near(&sources->ground, import->frame.center);
    if (!tw_ground_resample(job, &picture, &import->frame, import->area, &draft->setting))
        return do_without_ground(job, sources, &draft->setting);
    return !sources->options->sea_from_ground ||
           tw_ground_trace_sea(job, &picture, draft->imported.sea_window,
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

bool tw_setting_read(tw_job *job, const tw_sources *sources, tw_draft *draft)
{
    const tw_bake_options *o = sources->options;
    return (!o->ground || read_ground(job, sources, draft)) &&
           (!o->towns || tw_import_towns(job, &draft->import, o->towns, &draft->setting)) &&
           (!o->roads || tw_import_roads(job, &draft->import, o->roads, &draft->setting));
}

const char *tw_ground_credit(tw_job *job, const tw_bake_options *options)
{
    if (!options->ground)
        return "";
    const char *slash = strrchr(options->ground, '/');
    const char *name = slash ? slash + 1 : options->ground;
    return tw_format(job, "\nGround: %s", options->ground_credit ? options->ground_credit : name);
}
