#include "sources/banks/survey.h"

#include "io/file/credit.h"
#include "io/vector/features.h"
#include "io/vector/locate.h"
#include "runtime/geo/window.h"
#include "sources/banks/masks.h"

#include <string.h>

/* How far past an area a mask is traced: far enough that its neighbours find the same channels. */
static const double MASK_MARGIN_M = 12e3;

/* GEOS needs a few hundred bytes for each. */
enum {
    MAX_POINTS = 10000000
};

static bool open_extract(tw_job *job, const tw_inputs *inputs, tw_box window, tw_survey_extract *e)
{
    const char *layer;
    const char *path = tw_locate(job, inputs, e->path, TW_THEME_WATER, &layer);
    if (path && layer)
        return tw_fail(job, TW_ERROR_ARGUMENT, "%s: `osm` takes all of it. Leave out ':%s'.", path,
                       layer);
    return path && tw_osm_read(job, inputs, path, TW_OSM_ALL, window, &e->extract) &&
           tw_osm_coast_join(job, &e->extract, &e->coast);
}

bool tw_survey_open(tw_job *job, const tw_inputs *inputs, tw_path_list water, tw_path_list osm,
                    tw_box window, tw_survey *survey)
{
    *survey = (tw_survey){.source = water.first ? water.first : osm.first};
    tw_strings paths = {0};
    bool ok = tw_path_list_append(job, water, &paths) && tw_path_list_append(job, osm, &paths);
    for (size_t i = 0; ok && i < paths.count; i++) {
        const char *path = paths.items[i];
        bool is_osm = i >= tw_path_list_count(water);
        tw_strings *files = !is_osm && tw_names_rasters(job, inputs, path) ? &survey->mask_files
                                                                           : &survey->polygon_files;
        tw_survey_extract extract = {.path = path};
        ok =
            TW_PUSH(job, files, path) && (!is_osm || (open_extract(job, inputs, window, &extract) &&
                                                      TW_PUSH(job, &survey->extracts, extract)));
    }
    tw_path_list masks = tw_path_list_of(&survey->mask_files);
    return ok && (!masks.first || tw_water_mask_open(job, inputs, masks, &survey->mask));
}

const tw_osm_extract *tw_survey_find_extract(const tw_survey *survey, const char *path)
{
    for (size_t i = 0; i < survey->extracts.count; i++)
        if (strcmp(survey->extracts.items[i].path, path) == 0)
            return &survey->extracts.items[i].extract;
    return NULL;
}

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
    r->surveyed->repaired_count += feature->is_repaired;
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
    const tw_osm_extract *extract = r->query.extract;
    tw_box extent = extract ? tw_box_join(file.extent, extract->bounds) : file.extent;
    if (extract ? !tw_window_meets(r->query.window, extent) : surveyed->polygon_count == before)
        return tw_warn(r->job, "%s has no water near the area", r->query.path);
    return cover_box(r->job, extent, r->query.window, &surveyed->covered);
}

/* It comes first, so all that is covered after it is its own. */
static bool read_mask(tw_job *job, const tw_survey *survey, const tw_survey_need *need,
                      tw_surveyed *surveyed)
{
    double half_m = need->side_m / 2 + MASK_MARGIN_M;
    tw_box window;
    tw_frame_window(need->frame, half_m, &window);
    if (!tw_survey_trace_mask(job, &survey->mask, tw_box_overlap(window, need->window), 2 * half_m,
                              surveyed))
        return false;
    const tw_rings *covered = &surveyed->covered;
    for (size_t i = 0; need->wants_coast && i < covered->rings.count; i++) {
        tw_ring ring = covered->rings.items[i];
        if (!tw_rings_add(job, &surveyed->sea_covered, &covered->points.items[ring.first],
                          ring.count, ring.tag))
            return false;
    }
    return surveyed->polygon_count > 0 ||
           tw_warn(job, "%s has no water near the area", survey->mask.raster.mosaic.name);
}

bool tw_survey_read(tw_job *job, const tw_inputs *inputs, const tw_survey *survey,
                    const tw_survey_need *need, tw_surveyed *surveyed, tw_strings *credits)
{
    *surveyed = (tw_surveyed){.source = survey->source, .has_mask = survey->mask_files.count > 0};
    bool ok = survey->mask_files.count == 0 || read_mask(job, survey, need, surveyed);
    for (size_t i = 0; ok && i < survey->mask.legends.count; i++)
        ok = tw_credit_input(job, inputs, TW_THEMES[TW_THEME_WATER].title,
                             survey->mask.legends.items[i].path, NULL, credits);
    polygon_reader r = {job, .surveyed = surveyed};
    for (size_t i = 0; ok && i < survey->polygon_files.count; i++) {
        const char *path = survey->polygon_files.items[i];
        r.query = (tw_feature_query){path,         TW_THEME_WATER,
                                     need->window, add_polygon,
                                     &r,           .extract = tw_survey_find_extract(survey, path)};
        ok = read_polygons(inputs, &r, credits);
    }
    for (size_t i = 0; ok && need->wants_coast && i < survey->extracts.count; i++)
        ok = tw_osm_coast_sea(job, &survey->extracts.items[i].coast, need->window,
                              &surveyed->water[TW_HINT_SEA], &surveyed->sea_covered);
    return ok;
}
