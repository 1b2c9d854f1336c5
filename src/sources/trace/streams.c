/* Following the cells that carry enough water, from junction to junction. */
#include "runtime/base/sort.h"
#include "runtime/geo/box_index.h"
#include "runtime/network/topology.h"
#include "sources/trace/trace.h"

/* Lists of these are sorted by their cell, for bsearch. */
typedef struct {
    uint32_t cell, index;
} landmark;

typedef TW_LIST(landmark) landmarks;

typedef struct {
    const tw_routing *routing;
    tw_streams *out;
    uint8_t *awaited; /* by cell: the streams that flow into it, and haven't been followed there */
    landmarks exits, heads;
    tw_indices last_cells; /* by stream */
} follower;

/* A count of streams is marked with this once it has been two or more. */
enum {
    JUNCTION = 0x80
};

static bool is_land(const tw_routing *r, uint32_t cell)
{
    return !(r->marks[cell] & (TW_IS_SEA | TW_IS_VOID | TW_IS_LAKE));
}

static void sort_landmarks(landmarks *list)
{
    TW_SORT(list, tw_index_compare);
}

static uint32_t index_at(const landmarks *list, uint32_t cell)
{
    const landmark *found =
        list->count ? bsearch(&cell, list->items, list->count, sizeof(landmark), tw_index_compare)
                    : NULL;
    return found ? found->index : TW_NO_REACH;
}

/* Even a lake with little catchment has its outlet. */
static void mark_streams(const tw_routing *r)
{
    double cell_m = tw_site_cell_m(r->site);
    double least_m2 =
        tw_max(r->rules->stream_area_km2 * 1e6, r->rules->stream_cells * cell_m * cell_m);
    for (uint32_t cell = 0; cell < r->count; cell++)
        if (r->catchments_m2[cell] >= least_m2 * (1 - 1e-6) && is_land(r, cell))
            r->marks[cell] |= TW_IS_STREAM;
    for (size_t i = 0; i < r->lakes.count; i++) {
        uint32_t cell = r->lakes.items[i].exit;
        do {
            r->marks[cell] |= TW_IS_STREAM;
            cell = tw_flows_on(r, cell) ? tw_downstream(r, cell) : cell;
        } while (is_land(r, cell) && !(r->marks[cell] & TW_IS_STREAM));
    }
}

static void count_inflows(const follower *f)
{
    const tw_routing *r = f->routing;
    for (uint32_t cell = 0; cell < r->count; cell++) {
        if (!(r->marks[cell] & TW_IS_STREAM) || !tw_flows_on(r, cell))
            continue;
        uint8_t *count = &f->awaited[tw_downstream(r, cell)];
        *count = *count ? (uint8_t)((*count + 1) | JUNCTION) : 1;
    }
}

static bool add_knot(const follower *f, tw_vec cell, float height_m, float catchment_m2)
{
    tw_knot knot = {tw_site_metres(f->routing->site, cell), height_m, catchment_m2};
    return TW_PUSH(f->routing->job, &f->out->knots, knot);
}

/* `source` is the cell whose water it carries: a tributary keeps its own to the end. */
static bool add_cell(const follower *f, uint32_t cell, uint32_t source)
{
    const tw_routing *r = f->routing;
    return add_knot(f, tw_cell_position(r, cell),
                    is_land(r, cell) ? r->heights[cell] : r->filled[cell],
                    r->catchments_m2[source]);
}

static bool add_way_out(const follower *f, uint32_t cell)
{
    const tw_routing *r = f->routing;
    int d = r->directions[cell];
    tw_vec edge =
        tw_add(tw_cell_position(r, cell), (tw_vec){TW_STEP_X[d] / 2.0, TW_STEP_Y[d] / 2.0});
    return add_knot(f, edge, r->heights[cell], r->catchments_m2[cell]);
}

static uint32_t lake_of(const follower *f, uint32_t cell)
{
    assert(f->routing->marks[cell] & TW_IS_LAKE);
    while (!(f->routing->marks[cell] & TW_IS_STREAM))
        cell = tw_downstream(f->routing, cell);
    return index_at(&f->exits, cell);
}

static bool leaves_the_data(const tw_routing *r, uint32_t cell)
{
    return !tw_flows_on(r, cell) || (r->marks[tw_downstream(r, cell)] & TW_IS_VOID);
}

/* Moves `cell` from the stream's head to its end. */
static bool follow(follower *f, uint32_t *cell, tw_stream *stream)
{
    const tw_routing *r = f->routing;
    for (;;) {
        uint32_t here = *cell;
        if (!add_cell(f, here, here))
            return false;
        if (leaves_the_data(r, here))
            return add_way_out(f, here);
        *cell = tw_downstream(r, here);
        if (!is_land(r, *cell)) {
            stream->end = r->marks[*cell] & TW_IS_SEA ? TW_END_SEA : TW_END_LAKE;
            stream->to_lake = stream->end == TW_END_LAKE ? lake_of(f, *cell) : TW_NO_LAKE;
        } else if (f->awaited[*cell] & JUNCTION) {
            stream->end = TW_END_JOIN;
        }
        if (stream->end != TW_END_EDGE)
            return add_cell(f, *cell, here);
    }
}

/* Goes on through each junction at which it is the last to arrive. */
static bool follow_down(follower *f, uint32_t cell)
{
    tw_job *job = f->routing->job;
    tw_streams *out = f->out;
    for (;;) {
        bool in_lake = f->routing->marks[cell] & TW_IS_LAKE;
        tw_stream stream = {(uint32_t)out->knots.count,
                            0,
                            TW_NO_REACH,
                            TW_NO_REACH,
                            in_lake ? index_at(&f->exits, cell) : TW_NO_LAKE,
                            TW_NO_LAKE,
                            TW_END_EDGE};
        if (!TW_PUSH(job, &f->heads, (landmark){cell, (uint32_t)out->streams.count}) ||
            !follow(f, &cell, &stream))
            return false;
        stream.count = (uint32_t)out->knots.count - stream.first;
        if (!TW_PUSH(job, &out->streams, stream) || !TW_PUSH(job, &f->last_cells, cell))
            return false;
        if (stream.end != TW_END_JOIN || --f->awaited[cell] != JUNCTION)
            return true;
    }
}

static tw_knot *last_knot(const tw_streams *out, uint32_t index)
{
    const tw_stream *stream = &out->streams.items[index];
    return &out->knots.items[stream->first + stream->count - 1];
}

static bool drains_more(const void *streams, uint32_t a, uint32_t b)
{
    return last_knot(streams, a)->catchment_m2 > last_knot(streams, b)->catchment_m2;
}

static void link_streams(follower *f)
{
    tw_stream *streams = f->out->streams.items;
    sort_landmarks(&f->heads);
    for (uint32_t i = 0; i < f->last_cells.count; i++) {
        if (streams[i].end != TW_END_JOIN)
            continue;
        streams[i].next = index_at(&f->heads, f->last_cells.items[i]);
        tw_main_stem_add(&streams[streams[i].next].main, i, drains_more, f->out);
    }
}

/* Each knot takes the lowest height that was met on the way down to it. */
static void lower_downstream(const tw_streams *out)
{
    for (uint32_t i = 0; i < out->streams.count; i++) {
        const tw_stream *stream = &out->streams.items[i];
        tw_knot *knots = &out->knots.items[stream->first];
        bool ends_still = stream->end == TW_END_SEA || stream->end == TW_END_LAKE;
        for (uint32_t k = 1; k + ends_still < stream->count; k++)
            knots[k].height_m = fminf(knots[k].height_m, knots[k - 1].height_m);
        if (stream->next != TW_NO_REACH) {
            tw_knot *head = &out->knots.items[out->streams.items[stream->next].first];
            head->height_m = fminf(head->height_m, last_knot(out, i)->height_m);
        }
    }
}

/* A pit on the way may have been lower than the lake ahead. Water backs up over it. */
static void raise_upstream(const tw_streams *out)
{
    for (uint32_t i = (uint32_t)out->streams.count; i-- > 0;) {
        const tw_stream *stream = &out->streams.items[i];
        tw_knot *knots = &out->knots.items[stream->first];
        if (stream->next != TW_NO_REACH)
            last_knot(out, i)->height_m =
                out->knots.items[out->streams.items[stream->next].first].height_m;
        for (uint32_t k = stream->count - 1; k-- > 0;)
            knots[k].height_m = fmaxf(knots[k].height_m, knots[k + 1].height_m);
    }
}

/* A spring that would leave the map at once isn't worth a reach. */
static bool is_source(const follower *f, uint32_t cell)
{
    const tw_routing *r = f->routing;
    return (r->marks[cell] & (TW_IS_STREAM | TW_IS_SINK)) == TW_IS_STREAM &&
           ((r->marks[cell] & TW_IS_LAKE) || (f->awaited[cell] == 0 && !leaves_the_data(r, cell)));
}

bool tw_trace_streams(const tw_routing *routing, tw_streams *streams)
{
    *streams = (tw_streams){0};
    follower f = {routing, streams, .awaited = TW_NEW(routing->job, uint8_t, routing->count)};
    bool ok = f.awaited != NULL;
    for (uint32_t i = 0; ok && i < routing->lakes.count; i++)
        ok = TW_PUSH(routing->job, &f.exits, (landmark){routing->lakes.items[i].exit, i});
    if (!ok)
        return false;
    sort_landmarks(&f.exits);
    mark_streams(routing);
    count_inflows(&f);
    for (uint32_t cell = 0; cell < routing->count; cell++)
        if (is_source(&f, cell) && !follow_down(&f, cell))
            return false;
    tw_release(routing->job, f.awaited);
    link_streams(&f);
    lower_downstream(streams);
    raise_upstream(streams);
    tw_release(routing->job, f.heads.items);
    tw_release(routing->job, f.last_cells.items);
    return true;
}
