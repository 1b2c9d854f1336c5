#include "export/geojson.h"
#include "runtime/area/area.h"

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

/* One more property, of the linked reaches' ids or their indices. NULL on failure. */
static const char *linked(const tw_export *export, const char *key, link_lister *list, size_t reach,
                          bool by_id)
{
    const char *text = tw_format(export->job, ", \"%s\": [", key);
    for (size_t i = 0; text && list(export->area, reach, i) >= 0; i++) {
        int64_t other = list(export->area, reach, i);
        text = tw_format(export->job, "%s%s%" PRId64, text, i ? ", " : "",
                         by_id ? id_of(export->area, other) : other);
    }
    return text ? tw_format(export->job, "%s]", text) : NULL;
}

/* `next_id` is all the links that an area has, until one of its reaches splits. The pieces of a
 * surveyed river share its id, so there only indices tell them apart. */
static const char *more_links(const tw_export *export, size_t index, bool has_splits)
{
    const char *parts[] = {"", "", "", "", ""};
    if (has_splits) {
        parts[0] = linked(export, "downstream_ids", tw_area_reach_downstream, index, true);
        parts[1] = linked(export, "upstream_ids", tw_area_reach_upstream, index, true);
    }
    if (export->area->network.banks.count > 0) {
        parts[2] = tw_format(export->job, ", \"index\": %zu", index);
        parts[3] = linked(export, "downstream", tw_area_reach_downstream, index, false);
        parts[4] = linked(export, "upstream", tw_area_reach_upstream, index, false);
    }
    return export->job->error.status != TW_OK ? NULL
                                              : tw_format(export->job, "%s%s%s%s%s", parts[0],
                                                          parts[1], parts[2], parts[3], parts[4]);
}

static bool write_reach(tw_features *features, size_t index, const tw_reach_info *reach,
                        bool has_splits)
{
    const tw_area *area = features->export->area;
    const char *links = more_links(features->export, index, has_splits);
    if (!links)
        return false;
    tw_feature_begin(features, "LineString",
                     "\"id\": %" PRId64 ", \"width_m\": %.2f, \"discharge_m3s\": %.3f, "
                     "\"next_id\": %" PRId64 ", \"end\": \"%s\"%s",
                     reach->id, reach->width_m, reach->discharge_m3s, id_of(area, reach->next),
                     END_NAMES[reach->end], links);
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
