#include "formats/feature_reader.h"

#include "geo/window.h"

static const size_t MAX_TEXT_BYTES = (size_t)256 << 20;

bool tw_feature_end_part(tw_feature_reader *reader, uint32_t tag)
{
    tw_feature *feature = &reader->feature;
    const tw_ring *last =
        feature->parts.count ? &feature->parts.items[feature->parts.count - 1] : NULL;
    uint32_t first = last ? last->first + last->count : 0;
    uint32_t count = (uint32_t)feature->points.count - first;
    return count == 0 || TW_PUSH(reader->job, &feature->parts, (tw_ring){first, count, tag});
}

bool tw_feature_deliver(tw_feature_reader *reader)
{
    const tw_feature_query *query = reader->query;
    tw_feature *feature = &reader->feature;
    if (feature->points.count == 0)
        return true;
    tw_box box = tw_box_of(feature->points.items, feature->points.count);
    reader->extent = tw_box_add(tw_box_add(reader->extent, box.min), box.max);
    bool ok = !tw_window_meets(query->window, box) || query->visit(query->context, feature);
    feature->points.count = feature->parts.count = 0;
    return ok;
}

bool tw_features_read(tw_job *job, const tw_inputs *inputs, const tw_feature_query *query,
                      tw_box *extent)
{
    tw_feature_reader reader = {job, inputs, query, .extent = TW_EMPTY_BOX};
    tw_bytes bytes;
    tw_slice text;
    bool ok = tw_input_read(job, inputs, query->path, MAX_TEXT_BYTES, &bytes) &&
              tw_text_decode(job, query->path, bytes, &text) && tw_csv_features(&reader, text);
    *extent = reader.extent;
    return ok;
}
