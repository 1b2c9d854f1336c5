#include "sources/features/map_features.h"

/* A straight line in degrees bends in the frame, but by under a metre in this length. */
static const double OUTLINE_PIECE_M = 2000;

static bool warn_of_none(tw_job *job, const tw_feature_query *query, const tw_feature_file *file)
{
    const char *path = query->path;
    tw_box extent = file->extent;
    /* The reader has said so, if it left everything out. */
    if (extent.min.x > extent.max.x)
        return file->left_out_count > 0 || tw_warn(job, "%s is empty", path);
    if (query->in_metres)
        return tw_warn(job, "%s adds nothing to the area; its points lie far outside", path);
    return tw_warn(job,
                   "%s adds nothing to the area; its shapes lie at latitudes %.2f to %.2f and "
                   "longitudes %.2f to %.2f",
                   path, extent.min.y, extent.max.y, extent.min.x, extent.max.x);
}

bool tw_import_features(tw_job *job, const tw_import *import, double reach_m,
                        tw_feature_query *query, const size_t *kept, tw_feature_file *file)
{
    if (!tw_frame_window(&import->frame, tw_import_half_side_m(import) + reach_m, &query->window))
        return tw_fail(job, TW_ERROR_LIMIT,
                       "%s: the area is too near the pole to take it. Move `center_lat` and "
                       "`center_lon`, or lower `size_m`.",
                       query->path);
    size_t before = *kept;
    query->extract = tw_survey_find_extract(&import->survey, query->path);
    return tw_features_read(job, &import->inputs, query, file) &&
           (*kept > before || query->extract || warn_of_none(job, query, file));
}

bool tw_import_ring(tw_job *job, const tw_import *import, const tw_rings *degrees, size_t ring,
                    tw_box window, tw_rings *outlines)
{
    const tw_vec *points = &degrees->points.items[degrees->rings.items[ring].first];
    tw_vec last = {NAN, NAN};
    for (uint32_t i = 0; i + 1 < degrees->rings.items[ring].count; i++) {
        int pieces = (int)ceil(tw_earth_distance(points[i], points[i + 1]) / OUTLINE_PIECE_M);
        for (int k = 0; k < pieces; k++) {
            tw_vec at =
                tw_box_nearest(window, tw_lerp(points[i], points[i + 1], (double)k / pieces));
            if (!tw_equal(at, last) &&
                !TW_PUSH(job, &outlines->points,
                         tw_network_round(tw_frame_project(&import->frame, at))))
                return false;
            last = at;
        }
    }
    return tw_rings_close(job, outlines, 0);
}
