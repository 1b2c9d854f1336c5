#include "export/geojson.h"

#include <inttypes.h>

static const tw_layer CENTRE_LINES = {
    .name = "centre_lines", .meaning = "The middle of each reach. Points run downstream."};

static const char *const END_NAMES[] = {"join", "sea", "lake", "sink", "edge", "stranded"};

static void write_reach(tw_features *features, size_t index, const tw_reach_info *reach)
{
    const tw_area *area = features->export->area;
    tw_reach_info next = {.size = sizeof next};
    if (reach->next >= 0)
        tw_area_reach(area, (size_t)reach->next, &next);
    tw_feature_begin(features, "LineString",
                     "\"id\": %" PRId64 ", \"width_m\": %.2f, \"discharge_m3s\": %.3f, "
                     "\"next_id\": %" PRId64 ", \"end\": \"%s\"",
                     reach->id, reach->width_m, reach->discharge_m3s, next.id,
                     END_NAMES[reach->end]);
    tw_reach_point point = {.size = sizeof point};
    for (size_t i = 0; tw_area_reach_point(area, index, i, &point); i++) {
        fputs(i ? ", " : "[", features->output.stream);
        tw_feature_position(features, (tw_vec){point.x_m, point.y_m});
    }
    fputc(']', features->output.stream);
    tw_feature_end(features);
}

bool tw_export_geojson(const tw_export *export)
{
    tw_features features;
    if (!tw_features_open(export, &features))
        return false;
    tw_reach_info reach = {.size = sizeof reach};
    for (size_t i = 0; tw_area_reach(export->area, i, &reach); i++)
        if (reach.in_area)
            write_reach(&features, i, &reach);
    return tw_features_close(&features) && tw_export_note(export, CENTRE_LINES);
}
