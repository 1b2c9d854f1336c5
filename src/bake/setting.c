#include "bake/setting.h"

#include "shape/ground.h"
#include "shape/setting.h"

#include <string.h>

static bool read_ground(tw_job *job, const tw_bake_options *o, const tw_import *import,
                        tw_imported *imported, tw_setting *setting)
{
    double east = o->ground_east + (o->ground_east < o->ground_west ? 360 : 0);
    tw_box bounds = {{o->ground_west, o->ground_south}, {east, o->ground_north}};
    tw_geo_picture picture;
    bool ok = tw_geo_picture_open(job, &import->inputs, o->ground, isnan(east) ? NULL : &bounds,
                                  import->frame.center, &picture) &&
              tw_ground_resample(job, &picture, &import->frame, import->area, setting) &&
              (!o->sea_from_ground ||
               tw_ground_trace_sea(job, &picture, imported->sea_window, &imported->polygons));
    tw_geo_picture_close(job, &picture);
    return ok;
}

bool tw_setting_read(tw_job *job, const tw_bake_options *options, const tw_import *import,
                     tw_imported *imported, tw_setting *setting)
{
    *setting = (tw_setting){0};
    return (!options->ground || read_ground(job, options, import, imported, setting)) &&
           (!options->towns || tw_import_towns(job, import, options->towns, setting)) &&
           (!options->roads || tw_import_roads(job, import, options->roads, setting));
}

const char *tw_ground_credit(tw_job *job, const tw_bake_options *options)
{
    if (!options->ground)
        return "";
    const char *slash = strrchr(options->ground, '/');
    const char *name = slash ? slash + 1 : options->ground;
    return tw_format(job, "\nGround: %s", options->ground_credit ? options->ground_credit : name);
}
