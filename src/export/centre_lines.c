#include "export/geojson.h"

#include <inttypes.h>

static const tw_layer CENTRE_LINES = {
    .name = "centre_lines", .meaning = "The middle of each reach. Points run downstream."};

static const char *const END_NAMES[] = {"join", "sea", "lake", "sink", "edge", "stranded"};

typedef int64_t link_lister(const tw_area *area, size_t reach, size_t index);

static int64_t id_of(const tw_area *area, int64_t index)
{
    tw_reach_info reach = {.size = sizeof reach};
    return index >= 0 && tw_area_reach(area, (size_t)index, &reach) ? reach.id : 0;
}

/* One more property, or NULL on failure. */
static const char *linked_ids(const tw_export *export, const char *key, link_lister *list,
                              size_t reach)
{
    const char *text = tw_format(export->job, ", \"%s\": [", key);
    for (size_t i = 0; text && list(export->area, reach, i) >= 0; i++)
        text = tw_format(export->job, "%s%s%" PRId64, text, i ? ", " : "",
                         id_of(export->area, list(export->area, reach, i)));
    return text ? tw_format(export->job, "%s]", text) : NULL;
}

/* `next_id` is all the links that an area has, until one of its reaches splits. */
static bool write_reach(tw_features *features, size_t index, const tw_reach_info *reach,
                        bool has_splits)
{
    const tw_export *export = features->export;
    const tw_area *area = export->area;
    const char *down =
        has_splits ? linked_ids(export, "downstream_ids", tw_area_reach_downstream, index) : "";
    const char *up =
        has_splits ? linked_ids(export, "upstream_ids", tw_area_reach_upstream, index) : "";
    if (!down || !up)
        return false;
    tw_feature_begin(features, "LineString",
                     "\"id\": %" PRId64 ", \"width_m\": %.2f, \"discharge_m3s\": %.3f, "
                     "\"next_id\": %" PRId64 ", \"end\": \"%s\"%s%s",
                     reach->id, reach->width_m, reach->discharge_m3s, id_of(area, reach->next),
                     END_NAMES[reach->end], down, up);
    tw_reach_point point = {.size = sizeof point};
    for (size_t i = 0; tw_area_reach_point(area, index, i, &point); i++) {
        fputs(i ? ", " : "[", features->output.stream);
        tw_feature_position(features, (tw_vec){point.x_m, point.y_m});
    }
    fputc(']', features->output.stream);
    tw_feature_end(features);
    return true;
}

bool tw_export_geojson(const tw_export *export)
{
    tw_features features;
    if (!tw_features_open(export, &features))
        return false;
    tw_reach_info reach = {.size = sizeof reach};
    bool has_splits = false;
    for (size_t i = 0; tw_area_reach(export->area, i, &reach); i++)
        has_splits |= tw_area_reach_downstream(export->area, i, 1) >= 0;
    bool ok = true;
    for (size_t i = 0; ok && tw_area_reach(export->area, i, &reach); i++)
        ok = !reach.in_area || write_reach(&features, i, &reach, has_splits);
    return tw_features_close(&features) && ok && tw_export_note(export, CENTRE_LINES);
}
