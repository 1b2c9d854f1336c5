#include "export/geojson.h"
#include "export/outlines.h"
#include "runtime/area/area.h"
#include "runtime/base/sort.h"

static const tw_layer BANKS = {
    .name = "banks", .meaning = "One polygon for each body of water. Its holes are islands."};

/* Each outer ring, and then its islands. */
static int compare_rings(const void *first, const void *second)
{
    const tw_ring *a = first;
    const tw_ring *b = second;
    if (a->tag != b->tag)
        return TW_COMPARE(a->tag, b->tag);
    return TW_COMPARE(a->first, b->first);
}

static void write_polygon(tw_features *features, const tw_rings *outlines, const tw_ring *outer,
                          const tw_ring *end)
{
    tw_feature_begin(features, "Polygon", "\"area_m2\": %.2f",
                     tw_rings_area_m2(outlines, outer, (size_t)(end - outer)));
    for (const tw_ring *ring = outer; ring < end; ring++) {
        fputs(ring == outer ? "[" : ", ", features->output.stream);
        tw_feature_line(features, outlines->points.items + ring->first, ring->count);
    }
    fputc(']', features->output.stream);
    tw_feature_end(features);
}

static void write_polygons(tw_features *features, const tw_rings *outlines)
{
    tw_ring *rings = outlines->rings.items;
    size_t count = outlines->rings.count;
    qsort(rings, count, sizeof *rings, compare_rings);
    for (size_t outer = 0, end = 0; outer < count; outer = end) {
        while (end < count && rings[end].tag == rings[outer].tag)
            end++;
        write_polygon(features, outlines, rings + outer, rings + end);
    }
}

bool tw_export_banks(const tw_export *export)
{
    tw_rings outlines = {0};
    tw_features features;
    bool is_surveyed = export->area->network.banks.count > 0;
    if (!(is_surveyed ? tw_outlines_unite : tw_outlines_trace)(export, &outlines) ||
        !tw_features_open(export, &features))
        return false;
    if (outlines.rings.count > 0)
        write_polygons(&features, &outlines);
    return tw_features_close(&features) && tw_export_note(export, BANKS);
}
