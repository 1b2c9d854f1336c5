#include "io/vector/tidy_json.h"

#include "io/file/input.h"
#include "io/text/json_stream.h"
#include "runtime/base/number.h"

#include <string.h>

enum {
    MAX_FEATURE_BYTES = 128 << 20, /* GDAL takes some twenty times as much to parse one */
    MAX_DEPTH = 1000,              /* just within GDAL's own limit */
};

typedef struct {
    tw_json_stream stream;
    tw_tidy_json *json;
} tidier;

/* A value, and what is known of it if it is a feature or a geometry. */
typedef struct {
    const char *start, *end;
    bool has_geometry, is_geometry, has_numbers;
} outline;

static const char *first_object(const char *text)
{
    size_t name_length = strcspn(text, "={,;\"<");
    text += text[name_length] == '=' ? name_length + 1 : 0;
    text += strspn(text, " \t\r\n\x1E");
    return *text == '{' ? text : NULL;
}

bool tw_is_json(tw_slice text)
{
    return first_object(text.text) != NULL;
}

static bool is_word(const char *quote, const char *word)
{
    return strncmp(quote + 1, word, strlen(word)) == 0 && quote[strlen(word) + 1] == '"';
}

/* Notes the name of one of the object's own members. True if its value is the shape. */
static bool note_key(const char *quote, outline *value)
{
    bool has_geometry = is_word(quote, "geometry");
    bool is_geometry = is_word(quote, "coordinates") || is_word(quote, "geometries");
    value->has_geometry |= has_geometry;
    value->is_geometry |= is_geometry;
    return has_geometry || is_geometry;
}

/* At or past `end` if there is none. */
static char *closing_quote(char *quote, const char *end)
{
    char *at = quote + 1;
    while (at < end && *at != '"')
        at += *at == '\\' ? 2 : 1;
    return at;
}

/* False if what lies between the quotes is no number. */
static bool unquote_number(char *opening, char *closing)
{
    size_t length = (size_t)(closing - opening - 1);
    if (!tw_parse_number(opening + 1, length, &(double){0}))
        return false;
    char *comma = memchr(opening + 1, ',', length);
    if (comma)
        *comma = '.';
    *opening = *closing = ' ';
    return true;
}

/* Passes an object or an array, following only brackets and quotes: whether it is JSON is for GDAL
 * to say. Numbers in its shape lose their quotes. */
static bool pass_value(tw_json_stream *stream, outline *value)
{
    *value = (outline){.start = stream->at};
    const char *end =
        stream->end - stream->at > MAX_FEATURE_BYTES ? stream->at + MAX_FEATURE_BYTES : stream->end;
    bool in_shape = false;
    int depth = 0;
    for (char *at = (char *)stream->at; at < end && depth <= MAX_DEPTH; at++) {
        if (*at == '"') {
            char *quote = at;
            at = closing_quote(quote, end);
            if (at >= end)
                break;
            if (depth == 1 && at[1 + strspn(at + 1, " \t\r\n")] == ':')
                in_shape = note_key(quote, value);
            else if (in_shape)
                value->has_numbers |= unquote_number(quote, at);
        } else if (*at == '[' || *at == '{') {
            depth++;
        } else if ((*at == ']' || *at == '}') && --depth == 0) {
            value->end = stream->at = at + 1;
            return true;
        } else {
            value->has_numbers |= in_shape && *at >= '0' && *at <= '9';
        }
    }
    if (depth > MAX_DEPTH)
        return tw_fail(stream->job, TW_ERROR_LIMIT,
                       "%s: it is nested past the maximum parsing depth of %d. Export it again.",
                       stream->path, MAX_DEPTH);
    if (end < stream->end)
        return tw_fail(stream->job, TW_ERROR_LIMIT,
                       "%s: one feature is over the limit of %d MiB. Clip or simplify it, or "
                       "convert the file to a GeoPackage.",
                       stream->path, MAX_FEATURE_BYTES >> 20);
    stream->at = end;
    return tw_json_expect(stream, '}');
}

static bool append(const tidier *t, const char *text, size_t length)
{
    if (!TW_RESERVE(t->stream.job, &t->json->text, length))
        return false;
    memcpy(t->json->text.items + t->json->text.count, text, length);
    t->json->text.count += length;
    return true;
}

static bool append_word(const tidier *t, const char *word)
{
    return append(t, word, strlen(word));
}

/* A bare geometry is a feature with no properties. */
static bool take_feature(tidier *t)
{
    outline value;
    if (!tw_json_expect(&t->stream, '{'))
        return false;
    t->stream.at--;
    if (!pass_value(&t->stream, &value))
        return false;
    if (!value.has_geometry && !value.is_geometry)
        return tw_fail(t->stream.job, TW_ERROR_FORMAT,
                       "%s: in feature %zu, there is no GeoJSON geometry. Export the file again.",
                       t->stream.path, t->json->has_shape.count + 1);
    /* GDAL loses the columns of a feature whose type is missing or misspelt. The last one counts.
     */
    size_t length = (size_t)(value.end - value.start);
    return append_word(t, t->json->has_shape.count ? ",\n" : "") &&
           append_word(t, value.has_geometry ? "" : "{\"geometry\":") &&
           append(t, value.start, value.has_geometry ? length - 1 : length) &&
           append_word(t, ",\"type\":\"Feature\"}") &&
           TW_PUSH(t->stream.job, &t->json->has_shape, value.has_numbers);
}

static bool take_features(tidier *t)
{
    if (!tw_json_expect(&t->stream, '['))
        return false;
    if (tw_json_skip(&t->stream, ']'))
        return true;
    do {
        if (!take_feature(t))
            return false;
    } while (tw_json_skip(&t->stream, ','));
    return tw_json_expect(&t->stream, ']');
}

/* GDAL would take a system that it doesn't know for WGS 84. ETRS89 and NAD83 lie within two metres
 * of that. */
static bool read_crs(const tidier *t, const json_t *crs)
{
    static const char *const codes[] = {"CRS84", "CRS84h", "4326", "4979", "4258", "4269", "CRS83"};
    tw_job *job = t->stream.job;
    const json_t *properties = json_object_get(crs, "properties");
    const json_t *number = json_object_get(properties, "code");
    const char *name = json_string_value(json_object_get(properties, "name"));
    if (json_is_string(number))
        name = tw_format(job, "EPSG:%s", json_string_value(number));
    else if (json_is_number(number))
        name = tw_format(job, "EPSG:%.0f", json_number_value(number));
    if (job->error.status != TW_OK || json_is_null(crs))
        return job->error.status == TW_OK;
    name = name ? name : "";
    const char *code = name + strlen(name);
    while (code > name && code[-1] != ':' && code[-1] != '/')
        code--;
    for (size_t i = 0; i < TW_COUNT(codes); i++)
        if (strcasecmp(code, codes[i]) == 0)
            return true;
    /* PROJ would take much else for a name, such as a path or a whole pipeline. */
    if (!t->json->system && strcasestr(name, "EPSG") && *code && !code[strspn(code, "0123456789")])
        return (t->json->system = tw_format(job, "EPSG:%s", code)) != NULL;
    return tw_fail(job, TW_ERROR_FORMAT,
                   "%s: its crs is '%.60s', which isn't one EPSG code. Convert it: ogr2ogr "
                   "-t_srs EPSG:4326 converted.geojson %s",
                   t->stream.path, name, tw_input_in_command(job, t->stream.path));
}

/* The stream stands at the value of one of an outermost object's members. */
static bool take_member(tidier *t, const char *key, bool *is_collection)
{
    static const char *const foreign[] = {"arcs", "objects", "geometryType", "spatialReference"};
    for (size_t i = 0; i < TW_COUNT(foreign); i++)
        t->json->is_geojson &= strcmp(key, foreign[i]) != 0;
    if (strcmp(key, "elements") == 0)
        return tw_fail(t->stream.job, TW_ERROR_FORMAT,
                       "%s: it is Overpass's own JSON, which GDAL doesn't read. In Overpass Turbo, "
                       "export it as GeoJSON; or ask for [out:xml], and end the query with "
                       "(._;>;);out;",
                       t->stream.path);
    if (strcmp(key, "features") == 0)
        return *is_collection = take_features(t);
    bool is_crs = strcmp(key, "crs") == 0;
    if (!is_crs && (tw_json_skip(&t->stream, '{') || tw_json_skip(&t->stream, '['))) {
        t->stream.at--;
        return pass_value(&t->stream, &(outline){0});
    }
    json_t *value = tw_json_take(&t->stream);
    bool ok = value && (!is_crs || read_crs(t, value));
    json_decref(value);
    return ok;
}

/* A collection, or a feature or a geometry by itself. */
static bool take_object(tidier *t)
{
    const char *start = t->stream.at;
    bool is_collection = false;
    bool ok = tw_json_expect(&t->stream, '{');
    for (bool more = true; ok && more && t->json->is_geojson;
         more = tw_json_skip(&t->stream, ',')) {
        json_t *key = tw_json_take(&t->stream);
        ok = key && tw_json_expect(&t->stream, ':') &&
             take_member(t, json_is_string(key) ? json_string_value(key) : "", &is_collection);
        json_decref(key);
    }
    if (!ok || !t->json->is_geojson || is_collection)
        return ok && (!t->json->is_geojson || tw_json_expect(&t->stream, '}'));
    t->stream.at = start;
    return take_feature(t);
}

bool tw_json_tidy(tw_job *job, const char *path, tw_slice text, tw_tidy_json *json)
{
    *json = (tw_tidy_json){.is_geojson = true};
    const char *start = first_object(text.text);
    tidier t = {{job, path, text.text, start, text.text + text.length}, json};
    bool ok = append_word(&t, "{\"type\":\"FeatureCollection\",\"features\":[");
    while (ok && json->is_geojson && t.stream.at < t.stream.end) {
        ok = take_object(&t);
        while (ok && tw_json_skip(&t.stream, ';'))
            continue;
    }
    if (!ok || json->is_geojson)
        return ok && append_word(&t, "]}");
    json->text.count = 0;
    return append(&t, start, (size_t)(t.stream.end - start));
}
