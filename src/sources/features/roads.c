/* Roads: lines with a class, cut into short straight pieces within the area. */
#include "runtime/geo/window.h"
#include "sources/features/map_features.h"

#include <string.h>

static const double MAX_PIECE_M = 500;

/* 400 MB of them. */
static const size_t MAX_PIECES = 10000000;

static const char *const CLASS_NAMES[] = {"highway", "fclass", "class", "type", NULL};

typedef struct {
    const char *prefix; /* so "primary" also takes "primary_link" */
    float width_m;      /* lanes of about 3.5 m, with shoulders; 0 for what carries no cars */
    bool is_main;
} road_class;

/* OpenStreetMap's, and Natural Earth's from "major highway" to "road". */
static const road_class CLASSES[] = {
    {"motorway", 24, true},     {"trunk", 18, true},         {"primary", 14, true},
    {"secondary", 11, true},    {"major highway", 24, true}, {"beltway", 18, true},
    {"bypass", 14, true},       {"road", 7, false},          {"tertiary", 9, false},
    {"unclassified", 7, false}, {"residential", 7, false},   {"minor", 7, false},
    {"unknown", 7, false},      {"busway", 7, false},        {"living_street", 6, false},
    {"service", 5, false},      {"track", 4, false},         {"footway", 0, false},
    {"path", 0, false},         {"pedestrian", 0, false},    {"steps", 0, false},
    {"cycleway", 0, false},     {"bridleway", 0, false},     {"corridor", 0, false},
    {"platform", 0, false},     {"elevator", 0, false},      {"proposed", 0, false},
    {"construction", 0, false}, {"abandoned", 0, false},     {"ferry", 0, false},
    {"rail", 0, false},
};

static const road_class UNKNOWN = {"", 7, false};

/* For a file that has no classes at all. */
static const road_class UNCLASSED = {"", 12, true};

typedef struct {
    tw_job *job;
    const tw_import *import;
    tw_feature_query query;
    tw_map_features *map_features;
    const road_class *class; /* of the feature in hand */
    size_t known_count, unknown_count;
} road_reader;

static const road_class *class_of(tw_slice name)
{
    for (size_t i = 0; i < TW_COUNT(CLASSES); i++) {
        size_t length = strlen(CLASSES[i].prefix);
        if (name.length >= length && strncasecmp(name.text, CLASSES[i].prefix, length) == 0)
            return &CLASSES[i];
    }
    return &UNKNOWN;
}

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
    return TW_PUSH(r->job, &r->map_features->roads,
                   (tw_road){tw_lerp(from, to, span.x), tw_lerp(to, from, 1 - span.y),
                             r->class->width_m, r->class->is_main});
}

/* Halving in degrees keeps a long segment on its course, and soon drops the part that is far off.
 */
static bool add_segment(const road_reader *r, tw_vec a, tw_vec b)
{
    if (!tw_window_meets(r->query.window, tw_box_add((tw_box){a, a}, b)))
        return true;
    tw_vec from = tw_network_round(tw_frame_project(&r->import->frame, a));
    tw_vec to = tw_network_round(tw_frame_project(&r->import->frame, b));
    if (tw_distance(from, to) <= MAX_PIECE_M)
        return add_piece(r, from, to);
    /* Near a pole, the window may hold places that the frame doesn't reach. */
    if (tw_ground_distance(a, b) < 1)
        return true;
    tw_vec middle = tw_lerp(a, b, 0.5);
    return add_segment(r, a, middle) && add_segment(r, middle, b);
}

static bool add_line(const road_reader *r, const tw_vec *points, uint32_t count)
{
    for (uint32_t i = 0; i + 1 < count; i++) {
        tw_vec next = {tw_longitude_near(points[i + 1].x, points[i].x), points[i + 1].y};
        if (!add_segment(r, points[i], next))
            return false;
    }
    return true;
}

static bool add_feature(void *context, const tw_feature *feature)
{
    road_reader *r = context;
    r->class = class_of(feature->properties[0].text);
    r->unknown_count += r->class == &UNKNOWN;
    r->known_count += r->class != &UNKNOWN;
    for (size_t i = 0; r->class->width_m > 0 && i < feature->parts.count; i++) {
        tw_ring part = feature->parts.items[i];
        if (!add_line(r, &feature->points.items[part.first], part.count))
            return false;
    }
    return true;
}

static bool settle_unknown(const road_reader *r)
{
    for (size_t i = 0; r->known_count == 0 && i < r->map_features->roads.count; i++) {
        r->map_features->roads.items[i].width_m = UNCLASSED.width_m;
        r->map_features->roads.items[i].is_main = UNCLASSED.is_main;
    }
    return r->known_count == 0 || r->unknown_count == 0 ||
           tw_warn(r->job,
                   "%zu of the roads in %s are of no known class, and count as lesser streets",
                   r->unknown_count, r->query.path);
}

bool tw_import_roads(tw_job *job, const tw_import *import, const char *path,
                     tw_map_features *map_features)
{
    road_reader r = {.job = job, .import = import, .map_features = map_features};
    r.query = (tw_feature_query){.path = path,
                                 .sorts = TW_LINES,
                                 .demand = "roads must be lines",
                                 .names = {CLASS_NAMES},
                                 .visit = add_feature,
                                 .context = &r};
    return tw_import_features(job, import, MAX_PIECE_M, &r.query, &map_features->roads.count) &&
           settle_unknown(&r);
}
