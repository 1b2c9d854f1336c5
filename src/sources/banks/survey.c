#include "sources/banks/survey.h"

#include "io/vector/features.h"

/* GEOS needs a few hundred bytes for each. */
enum {
    MAX_POINTS = 10000000
};

typedef struct {
    tw_job *job;
    tw_feature_query query;
    tw_surveyed *surveyed;
    size_t point_count;
} polygon_reader;

static bool add_polygon(void *context, const tw_feature *feature)
{
    polygon_reader *r = context;
    r->point_count += feature->points.count;
    if (r->point_count > MAX_POINTS)
        return tw_fail(r->job, TW_ERROR_LIMIT,
                       "%s: it has over %d points near the area, the limit. Lower `size_m`, or "
                       "simplify it: ogr2ogr -simplify 0.00005",
                       r->query.path, MAX_POINTS);
    tw_water_hint hint = feature->class ? feature->class->hint : feature->dataset->hint;
    r->surveyed->polygon_count++;
    return tw_feature_rings(r->job, feature, r->query.window, &r->surveyed->water[hint]);
}

/* Only as much as the window holds, so that a change far away doesn't touch a world's area. */
static bool cover_box(tw_job *job, tw_box box, tw_box window, tw_rings *covered)
{
    for (int turn = -1; turn <= 1; turn++) {
        tw_box b = tw_box_overlap(tw_box_move(box, (tw_vec){360.0 * turn, 0}), window);
        const tw_vec corners[] = {b.min, {b.max.x, b.min.y}, b.max, {b.min.x, b.max.y}};
        if (b.min.x < b.max.x && b.min.y < b.max.y &&
            !tw_rings_add(job, covered, corners, TW_COUNT(corners), (uint32_t)covered->rings.count))
            return false;
    }
    return true;
}

static bool read_polygons(const tw_inputs *inputs, polygon_reader *r, tw_strings *credits)
{
    tw_surveyed *surveyed = r->surveyed;
    size_t before = surveyed->polygon_count;
    tw_feature_file file;
    if (!tw_features_read(r->job, inputs, &r->query, &file) ||
        !tw_features_credit(r->job, inputs, &r->query, &file, credits))
        return false;
    surveyed->left_out_count += file.left_out_count;
    if (surveyed->polygon_count == before)
        return tw_warn(r->job, "%s has no water near the area", r->query.path);
    return cover_box(r->job, file.extent, r->query.window, &surveyed->covered);
}

bool tw_survey_read(tw_job *job, const tw_inputs *inputs, const tw_survey *survey, tw_box window,
                    tw_surveyed *surveyed, tw_strings *credits)
{
    *surveyed = (tw_surveyed){.source = survey->files.count ? survey->files.items[0] : NULL};
    polygon_reader r = {job, .surveyed = surveyed};
    for (size_t i = 0; i < survey->files.count; i++) {
        r.query = (tw_feature_query){survey->files.items[i], TW_THEME_WATER, window, add_polygon,
                                     .context = &r};
        if (!read_polygons(inputs, &r, credits))
            return false;
    }
    return true;
}
