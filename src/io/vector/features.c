#include "io/vector/feature_reader.h"

#include "io/vector/feature_store.h"
#include "io/vector/locate.h"
#include "io/vector/shapefile.h"
#include "runtime/geo/frame.h"
#include "runtime/geo/window.h"

#include <string.h>

static const size_t MAX_TEXT_BYTES = (size_t)1 << 30;

/* See unwrap_ring. */
static const double LEAP_DEG = 350;
static const double TALL_DEG = 30;
static const double ROUNDING_DEG = 1e-3;

bool tw_feature_end_part(tw_feature_reader *reader, uint32_t tag)
{
    tw_feature *feature = &reader->feature;
    const tw_ring *parts = feature->parts.items;
    size_t before = feature->parts.count;
    uint32_t first = before ? parts[before - 1].first + parts[before - 1].count : 0;
    uint32_t count = (uint32_t)feature->points.count - first;
    return count == 0 || TW_PUSH(reader->job, &feature->parts, (tw_ring){first, count, tag});
}

/* A ring that was drawn across the seam of its longitudes, at 180 or at 360, leaps round the world
 * and back. One that really spans the world is taller, or has the seam for its sides. */
static void unwrap_ring(tw_vec *points, size_t count)
{
    tw_box box = tw_box_of(points, count);
    if (box.max.x - box.min.x < LEAP_DEG || box.max.y - box.min.y > TALL_DEG)
        return;
    bool crosses = false;
    for (size_t i = 0; i < count; i++) {
        double away = fabs(tw_longitude_near(points[i].x - box.min.x, 0));
        if (away > TALL_DEG)
            return;
        crosses |= away > ROUNDING_DEG;
    }
    for (size_t i = 0; crosses && i < count; i++)
        points[i].x = tw_longitude_near(points[i].x, box.min.x);
}

bool tw_feature_deliver(tw_feature_reader *reader)
{
    const tw_feature_query *query = reader->query;
    tw_feature *feature = &reader->feature;
    if (feature->points.count == 0)
        return true;
    for (size_t i = 0; feature->sort == TW_POLYGONS && i < feature->parts.count; i++)
        unwrap_ring(&feature->points.items[feature->parts.items[i].first],
                    feature->parts.items[i].count);
    tw_box box = tw_box_of(feature->points.items, feature->points.count);
    reader->extent = tw_box_join(reader->extent, box);
    bool ok = !tw_window_meets(query->window, box) || query->visit(query->context, feature);
    feature->points.count = feature->parts.count = 0;
    return ok;
}

/* Not if it is named .json, .geojson or .js, or looks like XML, a JSON array or binary data. */
static bool may_be_table(const char *path, tw_slice text)
{
    return !strcasestr(tw_path_extension(path), "js") && text.text[0] != '<' &&
           text.text[0] != '[' && !memchr(text.text, '\0', text.length);
}

static bool read_text(tw_feature_reader *reader)
{
    const tw_feature_query *query = reader->query;
    tw_bytes bytes;
    tw_slice text;
    if (!tw_input_read(reader->job, reader->inputs, query->path, MAX_TEXT_BYTES, &bytes) ||
        !tw_text_decode(reader->job, query->path, bytes, &text))
        return false;
    bool takes_table = query->sorts & TW_POINTS;
    bool ok;
    if (tw_is_geojson(text))
        ok = tw_geojson_features(reader, text);
    else if (takes_table && may_be_table(query->path, text))
        ok = tw_csv_features(reader, text);
    else
        ok =
            tw_fail(reader->job, TW_ERROR_FORMAT,
                    "%s: it isn't a shapefile%s or GeoJSON. Convert it: ogr2ogr converted.shp '%s'",
                    query->path, takes_table ? ", CSV" : "", query->path);
    tw_release(reader->job, (void *)bytes.data);
    return ok;
}

bool tw_features_read(tw_job *job, const tw_inputs *inputs, const tw_feature_query *query,
                      tw_box *extent)
{
    if (inputs->store)
        return tw_feature_store_read(job, inputs, query, extent);
    tw_feature_query located = *query;
    located.path = tw_locate(job, inputs, query->path, query->sorts);
    if (!located.path)
        return false;
    tw_feature_reader reader = {job, inputs, &located, .extent = TW_EMPTY_BOX};
    bool ok = tw_names_shapefile(inputs, located.path) ? tw_shapefile_features(&reader)
                                                       : read_text(&reader);
    tw_release(job, reader.feature.points.items);
    tw_release(job, reader.feature.parts.items);
    *extent = reader.extent;
    return ok;
}

bool tw_feature_rings(tw_job *job, const tw_feature *feature, tw_box window, tw_rings *rings)
{
    for (size_t i = 0; i < feature->parts.count; i++) {
        tw_ring part = feature->parts.items[i];
        tw_line ring = {feature->points.items + part.first, part.count, part.count};
        if (!tw_rings_keep_near(job, rings, &ring, part.tag, window))
            return false;
    }
    return true;
}
