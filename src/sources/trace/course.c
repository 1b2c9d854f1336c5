/* Drawing each stream as a reach: a uniform Catmull-Rom curve through its cells, with a vertex each
 * step. Along the curve, `t` counts knots from the stream's head. */
#include "runtime/base/search.h"
#include "sources/trace/trace.h"

static const double FINE_STEP_M = 4;

/* A coarse grid gets this many vertices to a cell, and a very large one as few as one. */
static const double VERTICES_A_CELL = 4, VERTEX_BUDGET = 1.2e6;

/* As for any other area: a gigabyte of network. */
static const double MAX_VERTICES = 20e6;

static const double SHORE_TOLERANCE_CELLS = 1.0 / 128;

typedef struct {
    tw_job *job;
    const tw_streams *all;
    const tw_trace_rules *rules;
    tw_network *network;
    tw_ring_index shores;
    double step_m;

    const tw_knot *knots; /* of the stream in hand */
    uint32_t last;
    tw_vec before, after; /* steer its ends */
    double from, to;      /* the part that runs over land */
} drawer;

static tw_vec position_at(const drawer *d, double t)
{
    uint32_t i = (uint32_t)tw_min(t, d->last - 1);
    return tw_catmull_rom(i > 0 ? d->knots[i - 1].at : d->before, d->knots[i].at,
                          d->knots[i + 1].at, i + 2 <= d->last ? d->knots[i + 2].at : d->after,
                          t - i);
}

/* The water has come to the level of a lake or the sea by the time that it meets the shore. */
static double height_at(const drawer *d, double t)
{
    uint32_t i = (uint32_t)tw_min(t, d->last - 1);
    double from = tw_max(i, d->from);
    double to = tw_min(i + 1, d->to);
    if (t <= from || t >= to)
        return d->knots[t <= from ? i : i + 1].height_m;
    return tw_mix(d->knots[i].height_m, d->knots[i + 1].height_m, (t - from) / (to - from));
}

static double discharge_at(const drawer *d, double t)
{
    const tw_trace_rules *rules = d->rules;
    uint32_t i = (uint32_t)tw_min(t, d->last - 1);
    double km2 = tw_mix(d->knots[i].catchment_m2, d->knots[i + 1].catchment_m2, t - i) / 1e6;
    return rules->discharge_coefficient * pow(km2 * rules->area_scale, rules->discharge_exponent);
}

/* Rounded, so that the last bit of a power doesn't reach the file, and a table reads well. */
static float rounded(double value, double steps)
{
    return (float)(rint(value * steps) / steps);
}

static bool add_vertex(const drawer *d, double t)
{
    const tw_trace_rules *rules = d->rules;
    double discharge = discharge_at(d, t);
    double width_m = rules->width_coefficient * pow(discharge, rules->width_exponent);
    double depth_m = rules->depth_coefficient * pow(discharge, rules->depth_exponent);
    tw_point point = {
        .at = tw_network_round(t == d->last ? d->knots[d->last].at : position_at(d, t)),
        .height_m = (float)height_at(d, t),
        .width_m = rounded(tw_clamp(width_m, rules->min_width_m, rules->max_width_m), 1e3),
        .depth_m = rounded(tw_clamp(depth_m, rules->min_depth_m, rules->max_depth_m), 1e3),
        .discharge_m3s = rounded(discharge, 1e5),
        .reach = (uint32_t)d->network->reaches.count};
    return TW_PUSH(d->job, &d->network->points, point);
}

static bool is_wet(const drawer *d, double t)
{
    return tw_ring_index_find(&d->shores, position_at(d, t)) != NULL;
}

static double shore_between(const drawer *d, double dry, double wet)
{
    double t;
    TW_BISECT(t, dry, wet, SHORE_TOLERANCE_CELLS, is_wet(d, t));
    return wet;
}

static double span_m(const drawer *d, uint32_t i)
{
    return tw_distance(d->knots[i].at, d->knots[i + 1].at);
}

/* One step out from the shore, or at most to the knot that lies in the water. */
static bool add_offshore(const drawer *d, double shore, uint32_t wet)
{
    double step = d->step_m / span_m(d, wet ? wet - 1 : 0);
    double t = wet ? tw_min(shore + step, wet) : tw_max(shore - step, 0);
    return shore == wet || add_vertex(d, is_wet(d, t) ? t : wet);
}

static bool add_vertices(const drawer *d)
{
    double length_m = -d->from * span_m(d, 0) - (d->last - d->to) * span_m(d, d->last - 1);
    for (uint32_t i = 0; i < d->last; i++)
        length_m += span_m(d, i);
    uint32_t pieces = (uint32_t)tw_max(round(length_m / d->step_m), 1);
    double into_span_m = d->from * span_m(d, 0);
    for (uint32_t k = 0, i = 0; k < pieces; k++) {
        for (; i + 1 < d->last && into_span_m >= span_m(d, i); i++)
            into_span_m -= span_m(d, i);
        if (!add_vertex(d, k ? i + into_span_m / span_m(d, i) : d->from))
            return false;
        into_span_m += length_m / pieces;
    }
    return add_vertex(d, d->to);
}

/* The larger river runs smoothly through a junction. All other ends run straight. */
static void load_stream(drawer *d, uint32_t index)
{
    const tw_stream *streams = d->all->streams.items;
    const tw_stream *stream = &streams[index];
    const tw_knot *all = d->all->knots.items;
    assert(stream->count >= 2);
    d->knots = all + stream->first;
    d->last = stream->count - 1;
    d->before = stream->main == TW_NO_REACH
                    ? tw_lerp(d->knots[1].at, d->knots[0].at, 2)
                    : all[streams[stream->main].first + streams[stream->main].count - 2].at;
    d->after = stream->next != TW_NO_REACH && streams[stream->next].main == index
                   ? all[streams[stream->next].first + 1].at
                   : tw_lerp(d->knots[d->last - 1].at, d->knots[d->last].at, 2);
    bool ends_still = stream->end == TW_END_SEA || stream->end == TW_END_LAKE;
    d->from = stream->from_lake == TW_NO_LAKE ? 0 : shore_between(d, 1, 0);
    d->to = ends_still ? shore_between(d, d->last - 1, d->last) : d->last;
}

static bool add_reach(drawer *d, uint32_t index)
{
    tw_network *network = d->network;
    const tw_stream *stream = &d->all->streams.items[index];
    tw_reach reach = {
        .id = index + 1, .first = (uint32_t)network->points.count, .end = stream->end};
    load_stream(d, index);
    if (!add_offshore(d, d->from, 0) || !add_vertices(d) || !add_offshore(d, d->to, d->last))
        return false;
    reach.count = (uint32_t)network->points.count - reach.first;
    if (stream->from_lake != TW_NO_LAKE)
        network->lakes.items[stream->from_lake].outflow = index;
    return TW_PUSH(d->job, &network->reaches, reach) &&
           (stream->next == TW_NO_REACH ||
            TW_PUSH(d->job, &network->links, (tw_link){index, stream->next})) &&
           (stream->to_lake == TW_NO_LAKE ||
            TW_PUSH(d->job, &network->inflows, (tw_link){index, stream->to_lake}));
}

static double length_of_all(const tw_streams *all)
{
    double length_m = 0;
    for (size_t s = 0; s < all->streams.count; s++) {
        const tw_knot *knots = &all->knots.items[all->streams.items[s].first];
        for (uint32_t i = 1; i < all->streams.items[s].count; i++)
            length_m += tw_distance(knots[i - 1].at, knots[i].at);
    }
    return length_m;
}

bool tw_trace_courses(tw_job *job, const tw_streams *streams, const tw_trace_rules *rules,
                      double cell_m, tw_network *network)
{
    double length_m = length_of_all(streams);
    double own_step_m =
        tw_max(FINE_STEP_M, tw_clamp(length_m / VERTEX_BUDGET, cell_m / VERTICES_A_CELL, cell_m));
    drawer d = {job, streams, rules, network,
                .step_m = rules->step_m > 0 ? rules->step_m : own_step_m};
    double most = length_m / d.step_m + 4 * (double)streams->streams.count;
    if (most > MAX_VERTICES)
        return tw_fail(
            job, TW_ERROR_LIMIT,
            "the streams need over %.0f million vertices. Raise `step_m` or `stream_area_km2`.",
            MAX_VERTICES / 1e6);
    bool ok = TW_RESERVE(job, &network->points, (size_t)most) &&
              tw_ring_index_build(job, &network->shores, &d.shores);
    for (uint32_t i = 0; ok && i < streams->streams.count; i++)
        ok = add_reach(&d, i);
    return ok;
}
