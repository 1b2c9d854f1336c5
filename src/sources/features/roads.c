/* Roads: lines with a class, cut into short straight pieces within the area. */
#include "runtime/geo/window.h"
#include "sources/features/map_features.h"

static const double MAX_PIECE_M = 500;

/* 400 MB of them. */
static const size_t MAX_PIECES = 10000000;

static const float LANE_M = 3.25F, KERBS_M = 1, NARROWEST_M = 2, WIDEST_M = 60;

static const tw_class UNKNOWN = {.size = 7};

/* For a file that has no classes at all. */
static const tw_class UNCLASSED = {.size = 12, .is_main = true};

typedef struct {
    tw_job *job;
    const tw_import *import;
    tw_feature_query query;
    tw_map_features *map_features;
    tw_road road; /* the feature in hand, but for its ends */
    size_t known_count, unknown_count;
    bool has_last;
    tw_vec last_degrees, last_metres; /* the point that was last projected */
} road_reader;

/* Narrows `span`, a range of shares of a segment, to where one coordinate is within its limits. */
static tw_vec narrow(tw_vec span, double from, double to, double least, double most)
{
    if (from == to)
        return from >= least && from <= most ? span : (tw_vec){1, 0};
    double a = (least - from) / (to - from);
    double b = (most - from) / (to - from);
    return (tw_vec){tw_max(span.x, tw_min(a, b)), tw_min(span.y, tw_max(a, b))};
}

static bool add_piece(const road_reader *r, tw_vec from, tw_vec to)
{
    tw_box area = r->import->area;
    tw_vec span = narrow((tw_vec){0, 1}, from.x, to.x, area.min.x, area.max.x);
    span = narrow(span, from.y, to.y, area.min.y, area.max.y);
    if (span.x >= span.y || tw_equal(from, to))
        return true;
    if (r->map_features->roads.count == MAX_PIECES)
        return tw_fail(r->job, TW_ERROR_LIMIT,
                       "%s: it has over %zu pieces of road in the area. Leave out the lesser "
                       "streets, or lower `size_m`.",
                       r->query.path, MAX_PIECES);
    tw_road piece = r->road;
    piece.from = tw_lerp(from, to, span.x);
    piece.to = tw_lerp(to, from, 1 - span.y);
    return TW_PUSH(r->job, &r->map_features->roads, piece);
}

/* A segment begins where the last one ended, and projecting is most of the cost of a road. */
static tw_vec project(road_reader *r, tw_vec degrees)
{
    if (!r->has_last || !tw_equal(degrees, r->last_degrees))
        r->last_metres = tw_network_round(tw_frame_project(&r->import->frame, degrees));
    r->last_degrees = degrees;
    r->has_last = true;
    return r->last_metres;
}

/* Halving in degrees keeps a long segment on its course, and soon drops the part that is far off.
 */
static bool add_segment(road_reader *r, tw_vec a, tw_vec b)
{
    if (!tw_window_meets(r->query.window, tw_box_add((tw_box){a, a}, b)))
        return true;
    tw_vec from = project(r, a);
    tw_vec to = project(r, b);
    if (tw_distance(from, to) <= MAX_PIECE_M)
        return add_piece(r, from, to);
    /* Near a pole, the window may hold places that the frame doesn't reach. */
    if (tw_earth_distance(a, b) < 1)
        return true;
    tw_vec middle = tw_lerp(a, b, 0.5);
    return add_segment(r, a, middle) && add_segment(r, middle, b);
}

static bool add_line(road_reader *r, const tw_vec *points, uint32_t count)
{
    for (uint32_t i = 0; i + 1 < count; i++) {
        tw_vec next = {tw_longitude_near(points[i + 1].x, points[i].x), points[i + 1].y};
        if (!add_segment(r, points[i], next))
            return false;
    }
    return true;
}

/* A class's width is that of both ways, and each side of a divided road is drawn by itself. */
static float width_of(const tw_class *class, tw_structure given)
{
    float lanes_m = given.lanes * LANE_M + KERBS_M;
    if (given.width_m >= NARROWEST_M && given.width_m <= WIDEST_M)
        return given.width_m;
    if (given.lanes >= 1 && lanes_m <= WIDEST_M)
        return lanes_m;
    return given.is_one_way ? fminf(class->size, class->size / 2 + KERBS_M) : class->size;
}

static bool add_feature(void *context, const tw_feature *feature)
{
    road_reader *r = context;
    const tw_class *class = feature->class ? feature->class : &UNKNOWN;
    if (class->is_disused && !feature->structure.is_bridge)
        return true;
    r->road = (tw_road){.width_m = width_of(class, feature->structure),
                        .is_main = class->is_main,
                        .sort = class->sort,
                        .is_bridge = feature->structure.is_bridge};
    r->known_count += feature->class != NULL;
    r->unknown_count += feature->class == NULL;
    for (size_t i = 0; i < feature->parts.count; i++) {
        tw_ring part = feature->parts.items[i];
        if (!add_line(r, &feature->points.items[part.first], part.count))
            return false;
    }
    return true;
}

/* The file's roads begin at `first`. */
static bool settle_unknown(const road_reader *r, const tw_feature_file *file, size_t first)
{
    if (r->known_count > 0 || file->left_out_count > 0)
        return r->unknown_count == 0 || r->query.extract ||
               tw_warn(r->job,
                       "%zu of the roads in %s are of no known class, and count as lesser streets",
                       r->unknown_count, r->query.path);
    for (size_t i = first; i < r->map_features->roads.count; i++) {
        r->map_features->roads.items[i].width_m = UNCLASSED.size;
        r->map_features->roads.items[i].is_main = UNCLASSED.is_main;
    }
    return true;
}

static bool read_file(road_reader r, const char *path, tw_theme theme, tw_strings *credits)
{
    r.query = (tw_feature_query){path, theme, .visit = add_feature, .context = &r};
    const size_t *count = &r.map_features->roads.count;
    size_t first = *count;
    tw_feature_file file;
    return tw_import_features(r.job, r.import, MAX_PIECE_M, &r.query, count, &file) &&
           settle_unknown(&r, &file, first) &&
           tw_features_credit(r.job, &r.import->inputs, &r.query, &file, credits);
}

bool tw_import_roads(tw_job *job, const tw_import *import, tw_map_features *map_features,
                     tw_strings *credits)
{
    const road_reader r = {.job = job, .import = import, .map_features = map_features};
    bool ok = true;
    for (size_t i = 0; ok && i < import->roads.count; i++)
        ok = read_file(r, import->roads.items[i], TW_THEME_ROADS, credits);
    for (size_t i = 0; ok && i < import->survey.extracts.count; i++)
        ok = read_file(r, import->survey.extracts.items[i].path, TW_THEME_TRACKS, credits);
    return ok;
}
