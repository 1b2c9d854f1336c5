/* GeoJSON (RFC 7946), and the forms that it is found in: behind a script's `var name =`, with the
 * `crs` member of 2008, or one object after another. */
#include "io/crs/projection.h"
#include "io/text/json_stream.h"
#include "io/vector/feature_reader.h"
#include "runtime/base/number.h"

#include <string.h>

typedef struct {
    tw_feature_reader *reader;
    tw_json_stream stream;
    tw_projection projection;
    uint32_t polygon_count;
    size_t wanted_count, unwanted_count;
    const char *unwanted_type;
} source;

typedef struct {
    const char *name;
    tw_shape_sort sort;
    int depth; /* of the arrays round each position */
} geometry_type;

static const geometry_type TYPES[] = {
    {"Point", TW_POINTS, 0},     {"MultiPoint", TW_POINTS, 1},
    {"LineString", TW_LINES, 1}, {"MultiLineString", TW_LINES, 2},
    {"Polygon", TW_POLYGONS, 2}, {"MultiPolygon", TW_POLYGONS, 3},
};

/* NULL unless the text opens with an object, or with a script's assignment of one. */
static const char *first_object(const char *text)
{
    static const char blanks[] = " \t\r\n\x1E";
    size_t name_length = strcspn(text, "={,;\"<");
    text += text[name_length] == '=' ? name_length + 1 : 0;
    text += strspn(text, blanks);
    return *text == '{' ? text : NULL;
}

bool tw_is_geojson(tw_slice text)
{
    return first_object(text.text) != NULL;
}

static const char *text_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool fail_feature(const source *s, const char *fault)
{
    return tw_fail(s->reader->job, TW_ERROR_FORMAT, "%s: in feature %zu, %s.", s->stream.path,
                   s->reader->feature.number, fault);
}

static bool number_of(const json_t *value, double *number)
{
    *number = json_number_value(value);
    return json_is_number(value) ||
           (json_is_string(value) &&
            tw_parse_number(json_string_value(value), json_string_length(value), number));
}

static bool add_position(const source *s, const json_t *position)
{
    tw_vec p;
    if (!number_of(json_array_get(position, 0), &p.x) ||
        !number_of(json_array_get(position, 1), &p.y))
        return fail_feature(s, "a position isn't two numbers. Mend it, or export the file again");
    p = tw_projection_to_degrees(&s->projection, p);
    if (!tw_box_holds(TW_DEGREES, p))
        return fail_feature(s, "a position isn't a longitude and then a latitude. Convert the "
                               "file: ogr2ogr -s_srs EPSG:CODE -t_srs EPSG:4326");
    return TW_PUSH(s->reader->job, &s->reader->feature.points,
                   (tw_vec){p.x, tw_clamp(p.y, -90, 90)});
}

static bool add_coordinates(source *s, const json_t *list, int depth)
{
    if (depth == 0)
        return add_position(s, list);
    if (!json_is_array(list))
        return fail_feature(s, "the coordinates don't suit the type. Export the file again");
    s->polygon_count += depth == 2;
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!add_coordinates(s, json_array_get(list, i), depth - 1))
            return false;
    return depth > 1 || tw_feature_end_part(s->reader, s->polygon_count);
}

static bool read_shape(source *s, const geometry_type *type, const json_t *coordinates)
{
    if (json_is_array(coordinates) && json_array_size(coordinates) == 0)
        return true;
    if (!(type->sort & s->reader->query->sorts)) {
        s->unwanted_count++;
        s->unwanted_type = type->name;
        return true;
    }
    s->wanted_count++;
    s->reader->feature.sort = type->sort;
    return add_coordinates(s, coordinates, type->depth) && tw_feature_end_part(s->reader, 0) &&
           tw_feature_deliver(s->reader);
}

static bool read_geometry(source *s, const json_t *geometry)
{
    const char *type = text_in(geometry, "type");
    for (size_t i = 0; i < TW_COUNT(TYPES); i++)
        if (strcasecmp(type, TYPES[i].name) == 0)
            return read_shape(s, &TYPES[i], json_object_get(geometry, "coordinates"));
    const json_t *members = json_object_get(geometry, "geometries");
    for (size_t i = 0; i < json_array_size(members); i++)
        if (!read_geometry(s, json_array_get(members, i)))
            return false;
    return json_is_array(members) || json_is_null(geometry) ||
           fail_feature(s,
                        "there is no GeoJSON geometry. Convert the file with ogr2ogr -f GeoJSON");
}

static tw_property property_of(const json_t *value)
{
    /* Where OSMnx has joined ways of several classes, it lists them. */
    if (json_is_array(value))
        value = json_array_get(value, 0);
    tw_property property = {{"", 0}, json_is_number(value) ? json_number_value(value) : NAN};
    if (json_is_boolean(value))
        property.number = json_is_true(value);
    if (json_is_string(value))
        property.text = (tw_slice){json_string_value(value), json_string_length(value)};
    tw_trim(&property.text.text, &property.text.length);
    return property;
}

static const json_t *find_property(json_t *properties, const char *const *names)
{
    for (; names && *names; names++)
        for (void *at = json_object_iter(properties); at;
             at = json_object_iter_next(properties, at))
            if (strcasecmp(json_object_iter_key(at), *names) == 0)
                return json_object_iter_value(at);
    return NULL;
}

static bool name_properties(const source *s, json_t *properties)
{
    enum {
        NAMES_SHOWN = 40
    };
    const char **names = s->reader->query->property_names;
    void *at = json_object_iter(properties);
    for (int i = 0; at && i < NAMES_SHOWN; i++, at = json_object_iter_next(properties, at)) {
        *names = tw_format(s->reader->job, "%s%s%.40s", i ? *names : "", i ? ", " : "",
                           json_object_iter_key(at));
        if (!*names)
            return false;
    }
    return true;
}

/* A bare geometry is a feature with no properties. */
static bool read_feature(source *s, const json_t *object)
{
    tw_feature *feature = &s->reader->feature;
    json_t *properties = json_object_get(object, "properties");
    const json_t *geometry = json_object_get(object, "geometry");
    if (feature->number++ == 0 && s->reader->query->property_names &&
        !name_properties(s, properties))
        return false;
    for (size_t i = 0; i < TW_MAX_PROPERTIES; i++)
        feature->properties[i] = property_of(find_property(properties, s->reader->query->names[i]));
    const tw_feature_query *query = s->reader->query;
    size_t shapes = s->wanted_count + s->unwanted_count;
    return read_geometry(s, geometry ? geometry : object) &&
           (!query->visits_empty || s->wanted_count + s->unwanted_count > shapes ||
            query->visit(query->context, feature));
}

static bool read_features(source *s)
{
    if (!tw_json_expect(&s->stream, '['))
        return false;
    if (tw_json_skip(&s->stream, ']'))
        return true;
    bool ok;
    do {
        json_t *feature = tw_json_take(&s->stream);
        ok = feature && read_feature(s, feature);
        json_decref(feature);
    } while (ok && tw_json_skip(&s->stream, ','));
    return ok && tw_json_expect(&s->stream, ']');
}

/* ETRS89 and NAD83 lie within two metres of WGS 84. */
static bool read_crs(source *s, const json_t *crs)
{
    static const char *const codes[] = {"CRS84", "CRS84h", "4326", "4979", "4258", "4269", "CRS83"};
    const json_t *properties = json_object_get(crs, "properties");
    double number;
    const char *name = number_of(json_object_get(properties, "code"), &number)
                           ? tw_format(s->reader->job, "EPSG:%.0f", number)
                           : text_in(properties, "name");
    if (!name || json_is_null(crs))
        return name != NULL;
    const char *code = name + strlen(name);
    while (code > name && code[-1] != ':' && code[-1] != '/')
        code--;
    for (size_t i = 0; i < TW_COUNT(codes); i++)
        if (strcasecmp(code, codes[i]) == 0)
            return true;
    /* PROJ would take much else for a name, such as a path or a whole pipeline. */
    if (s->reader->feature.number == 0 && !s->projection.context && strcasestr(name, "EPSG") &&
        *code && !code[strspn(code, "0123456789")]) {
        const char *system = tw_format(s->reader->job, "EPSG:%s", code);
        return system && tw_projection_open(s->reader->job, s->stream.path, system, &s->projection);
    }
    return tw_fail(s->reader->job, TW_ERROR_FORMAT,
                   "%s: its crs is '%.60s', which isn't an EPSG code that comes before the "
                   "features. Convert it: ogr2ogr "
                   "-t_srs EPSG:4326 converted.geojson '%s'",
                   s->stream.path, name, s->stream.path);
}

/* Features are read as they come. Other members are kept, for the object may be a feature itself.
 */
static bool read_member(source *s, const char *key, json_t *object)
{
    bool lists_features = strcmp(key, "features") == 0;
    json_t *value = lists_features ? json_null() : tw_json_take(&s->stream);
    if (json_object_set_new(object, key, value) != 0)
        return tw_fail(s->reader->job, TW_ERROR_MEMORY, "out of memory, while reading JSON");
    return lists_features ? read_features(s) : strcmp(key, "crs") != 0 || read_crs(s, value);
}

static bool read_object(source *s)
{
    json_t *object = json_object();
    bool ok;
    do {
        json_t *key = tw_json_take(&s->stream);
        ok = key && tw_json_expect(&s->stream, ':') &&
             read_member(s, json_is_string(key) ? json_string_value(key) : "", object);
        json_decref(key);
    } while (ok && tw_json_skip(&s->stream, ','));
    ok = ok && tw_json_expect(&s->stream, '}') &&
         (json_object_get(object, "features") || read_feature(s, object));
    json_decref(object);
    return ok;
}

static bool report_unwanted(const source *s)
{
    const char *demand = s->reader->query->demand;
    if (s->unwanted_count == 0)
        return true;
    if (s->wanted_count == 0)
        return tw_fail(s->reader->job, TW_ERROR_FORMAT, "%s: its shapes are of type %s, but %s.",
                       s->stream.path, s->unwanted_type, demand);
    return tw_warn(s->reader->job, "%zu of the shapes in %s are left out, since %s",
                   s->unwanted_count, s->stream.path, demand);
}

bool tw_geojson_features(tw_feature_reader *reader, tw_slice text)
{
    source s = {.reader = reader,
                .stream = {reader->job, reader->query->path, text.text, first_object(text.text),
                           text.text + text.length}};
    reader->feature.unit = "feature";
    bool ok = true;
    while (ok && s.stream.at < s.stream.end) {
        ok = tw_json_expect(&s.stream, '{') && read_object(&s);
        while (ok && tw_json_skip(&s.stream, ';'))
            continue;
    }
    tw_projection_close(&s.projection);
    return ok && report_unwanted(&s);
}
