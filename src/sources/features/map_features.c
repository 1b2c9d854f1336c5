#include "sources/features/map_features.h"

static bool warn_of_none(tw_job *job, const char *path, const tw_feature_file *file)
{
    tw_box extent = file->extent;
    /* The reader has said so, if it left everything out. */
    if (extent.min.x > extent.max.x)
        return file->left_out_count > 0 || tw_warn(job, "%s is empty", path);
    return tw_warn(job,
                   "%s adds nothing to the area; its shapes lie at latitudes %.2f to %.2f and "
                   "longitudes %.2f to %.2f",
                   path, extent.min.y, extent.max.y, extent.min.x, extent.max.x);
}

bool tw_import_features(tw_job *job, const tw_import *import, double reach_m,
                        tw_feature_query *query, const size_t *kept, tw_feature_file *file)
{
    if (!tw_frame_window(&import->frame, import->area.max.x + reach_m, &query->window))
        return tw_fail(job, TW_ERROR_LIMIT,
                       "%s: the area is too near the pole to take it. Move `center_lat` and "
                       "`center_lon`, or lower `size_m`.",
                       query->path);
    size_t before = *kept;
    return tw_features_read(job, &import->inputs, query, file) &&
           (*kept > before || warn_of_none(job, query->path, file));
}
