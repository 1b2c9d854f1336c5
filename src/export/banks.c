#include "export/geojson.h"
#include "export/outlines.h"

#include <stdlib.h>

static const tw_layer BANKS = {
    .name = "banks", .meaning = "One polygon for each body of water. Its holes are islands."};

/* Each outer ring, and then its islands. */
static int compare_rings(const void *first, const void *second)
{
    const tw_ring *a = first;
    const tw_ring *b = second;
    if (a->tag != b->tag)
        return a->tag < b->tag ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

/* Islands run clockwise, and so subtract themselves. */
static double area_m2(const tw_vec *points, const tw_ring *ring, const tw_ring *end)
{
    double twice = 0;
    for (; ring < end; ring++)
        for (const tw_vec *p = points + ring->first, *last = p + ring->count - 1; p < last; p++)
            twice += tw_cross(tw_sub(p[0], *last), tw_sub(p[1], *last));
    return twice / 2;
}

static void write_polygon(tw_features *features, const tw_vec *points, const tw_ring *outer,
                          const tw_ring *end)
{
    tw_feature_begin(features, "Polygon", "\"area_m2\": %.2f", area_m2(points, outer, end));
    for (const tw_ring *ring = outer; ring < end; ring++) {
        fputs(ring == outer ? "[" : ", ", features->output.stream);
        tw_feature_line(features, points + ring->first, ring->count);
    }
    fputc(']', features->output.stream);
    tw_feature_end(features);
}

static void write_polygons(tw_features *features, const tw_vec *points, tw_ring *rings,
                           size_t count)
{
    qsort(rings, count, sizeof *rings, compare_rings);
    for (size_t outer = 0, end = 0; outer < count; outer = end) {
        while (end < count && rings[end].tag == rings[outer].tag)
            end++;
        write_polygon(features, points, rings + outer, rings + end);
    }
}

bool tw_export_banks(const tw_export *export)
{
    tw_rings outlines = {0};
    tw_features features;
    if (!tw_outlines_trace(export, &outlines) || !tw_features_open(export, &features))
        return false;
    if (outlines.rings.count > 0)
        write_polygons(&features, outlines.points.items, outlines.rings.items,
                       outlines.rings.count);
    return tw_features_close(&features) && tw_export_note(export, BANKS);
}
