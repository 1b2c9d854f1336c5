/* Towns: points with a population, or outlines. */
#include "runtime/base/number.h"
#include "sources/features/map_features.h"
#include "sources/shapes/merge.h"

#include <string.h>

/* A small market town. */
static const double DEFAULT_POPULATION = 10e3;

typedef struct {
    tw_job *job;
    const tw_import *import;
    tw_feature_query query;
    tw_map_features *map_features;
    tw_rings polygons; /* in degrees */
    size_t kept_count, unsized_count;
} town_reader;

static bool is_blank(tw_slice text)
{
    static const char *const words[] = {"", "-", "NA", "N/A", "#N/A", "NaN", "null", "None"};
    for (size_t i = 0; i < TW_COUNT(words); i++)
        if (text.length == strlen(words[i]) && strncasecmp(text.text, words[i], text.length) == 0)
            return true;
    return false;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The length of the mark for thousands that the text opens with; 0 if there is none. */
static size_t mark_length(const char *at, const char *end)
{
    static const char *const marks[] = {",", ".", " ", "'", "\u2019", "\u00A0", "\u202F"};
    for (size_t i = 0; i < TW_COUNT(marks); i++)
        if (strlen(marks[i]) <= (size_t)(end - at) && memcmp(at, marks[i], strlen(marks[i])) == 0)
            return strlen(marks[i]);
    return 0;
}

static size_t take_digits(const char **at, const char *end, double *value)
{
    const char *start = *at;
    for (; *at < end && is_digit(**at); ++*at)
        *value = *value * 10 + (**at - '0');
    return (size_t)(*at - start);
}

/* How many marks part the digits of "10,500,000" or "10 500 000"; 0 for any other form. */
static size_t parse_grouped(tw_slice text, double *value)
{
    const char *at = text.text;
    const char *end = at + text.length;
    *value = 0;
    size_t digits = take_digits(&at, end, value);
    const char *mark = at;
    size_t length = mark_length(mark, end);
    size_t count = 0;
    if (digits > 3 || *value == 0)
        return 0;
    for (; at < end; count++) {
        if (mark_length(at, end) != length || memcmp(at, mark, length) != 0)
            return 0;
        at += length;
        if (take_digits(&at, end, value) != 3)
            return 0;
    }
    return count;
}

/* People come whole, so "12,345" is thousands. But a program may well print 500 as "500.000". */
static bool parse_population(tw_slice text, double *population)
{
    size_t marks = parse_grouped(text, population);
    if (marks == 1 && memchr(text.text, '.', text.length))
        return false;
    return marks > 0 || tw_parse_number(text.text, text.length, population);
}

/* NaN or negative where it isn't known: gazetteers write -99. */
static bool read_population(const town_reader *r, const tw_feature *feature, double *population)
{
    tw_slice text = feature->population.text;
    *population = feature->population.number;
    bool is_clear = !isnan(*population) || is_blank(text) || parse_population(text, population);
    if (feature->dataset->is_free_text && (!is_clear || *population > TW_MAX_POPULATION))
        *population = NAN;
    else if (!is_clear)
        return tw_fail(r->job, TW_ERROR_FORMAT,
                       "%s: in %s %zu, the population '%.*s' is unclear. Write it in plain digits, "
                       "such as 25000.",
                       r->query.path, feature->unit, feature->number,
                       (int)tw_min((double)text.length, 40), text.text);
    return !(*population > TW_MAX_POPULATION) ||
           tw_fail(r->job, TW_ERROR_FORMAT,
                   "%s: in %s %zu, a population of %g is impossible. Check the column.",
                   r->query.path, feature->unit, feature->number, *population);
}

/* The points of one feature share its people. */
static bool add_points(town_reader *r, const tw_feature *feature)
{
    double population;
    if (!read_population(r, feature, &population))
        return false;
    /* Geofabrik writes 0 where a place has no population. */
    if (feature->class && !(population > 0))
        population = feature->class->size;
    bool is_known = population >= 0;
    double share = (is_known ? population : DEFAULT_POPULATION) / (double)feature->points.count;
    for (size_t i = 0; i < feature->points.count; i++) {
        tw_vec at = feature->points.items[i];
        at = r->query.in_metres ? at : tw_frame_project(&r->import->frame, at);
        if (!tw_box_holds(tw_box_grow(r->import->area, TW_TOWN_REACH_M), at))
            continue;
        r->kept_count++;
        r->unsized_count += !is_known;
        if (!TW_PUSH(r->job, &r->map_features->towns, (tw_town){tw_network_round(at), share}))
            return false;
    }
    return true;
}

static bool add_feature(void *context, const tw_feature *feature)
{
    town_reader *r = context;
    if (feature->sort == TW_POINTS)
        return add_points(r, feature);
    r->kept_count++;
    return tw_feature_rings(r->job, feature, r->query.window, &r->polygons);
}

static bool add_outlines(const town_reader *r)
{
    tw_merge merge = {.polygons = &r->polygons, .source = r->query.path, .window = r->query.window};
    tw_rings merged = {0};
    bool ok = r->polygons.rings.count == 0 || tw_polygons_merge(r->job, &merge, &merged);
    for (size_t i = 0; ok && i < merged.rings.count; i++)
        ok = tw_import_ring(r->job, r->import, &merged, i, r->query.window,
                            &r->map_features->town_outlines);
    return ok;
}

bool tw_import_towns(tw_job *job, const tw_import *import, tw_map_features *map_features,
                     tw_strings *credits)
{
    town_reader r = {.job = job, .import = import, .map_features = map_features};
    for (size_t i = 0; i < import->towns.count; i++) {
        r.query = (tw_feature_query){import->towns.items[i], TW_THEME_TOWNS, .visit = add_feature,
                                     .context = &r, .in_metres = import->is_off_earth};
        r.unsized_count = 0;
        tw_feature_file file;
        if (!tw_import_features(job, import, TW_TOWN_REACH_M, &r.query, &r.kept_count, &file) ||
            !tw_features_credit(job, &import->inputs, &r.query, &file, credits) ||
            (r.unsized_count > 0 &&
             !tw_warn(job,
                      "%zu of the towns in %s have no population, and get %.0f; give it in a "
                      "column named population",
                      r.unsized_count, r.query.path, DEFAULT_POPULATION)))
            return false;
    }
    return add_outlines(&r);
}
