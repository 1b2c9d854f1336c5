/* The last level's rivers and lakes, as the window's network. Only here does the rain count. */
#include "sources/generate/drainage/drainage.h"
#include "sources/rules.h"

/* Rivers are kept this far round the window, so that its edge is carved as any other place is. */
static const double KEPT_M = 120;

typedef struct {
    const tw_level *level;
    const tw_drainage_request *request;
    tw_network *network;
    tw_vec middle;
    tw_box kept;
    uint32_t *lake_numbers; /* by the level's lake: its place in the network, or TW_NONE */
    uint32_t *submerged;    /* by point: the network's lake that it lies in, or TW_NONE */
    uint8_t *inflows;
    uint32_t *reaches; /* by point: the reach that begins there */
    tw_indices ends;   /* by reach: its last point */
} drawer;

static tw_vec in_frame(const drawer *d, tw_vec at)
{
    return tw_network_round(tw_scale(tw_sub(tw_network_round(at), d->middle), d->request->scale));
}

/* The ways are spaced round a square, which needs no sine. */
static tw_vec way_round(size_t i, size_t a_side)
{
    static const tw_vec turns[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    return tw_unit(
        tw_turn((tw_vec){1, 2 * (double)(i % a_side) / (double)a_side - 1}, turns[i / a_side]));
}

static bool add_lake(const drawer *d, const tw_pool *pool)
{
    tw_job *job = d->level->job;
    tw_network *network = d->network;
    double scale = d->request->scale;
    tw_lake lake = {.id = (int64_t)pool->seed + 1,
                    .level_m = (float)(pool->level_m * scale),
                    .max_depth_m =
                        (float)((pool->depth_m - pool->highest_m + pool->level_m) * scale),
                    .first_ring = (uint32_t)network->shores.rings.count,
                    .ring_count = 1,
                    .outflow = TW_NO_REACH};
    size_t a_side = (size_t)tw_max(3 * pool->radius_m / d->level->hex.spacing_m, 12);
    for (size_t i = 0; i < 4 * a_side; i++) {
        tw_vec way = way_round(i, a_side);
        tw_vec at = tw_add(pool->at, tw_scale(way, tw_pool_radius_m(pool, d->level->index, way)));
        if (!TW_PUSH(job, &network->shores.points, in_frame(d, at)))
            return false;
    }
    return tw_rings_close(job, &network->shores, TW_LAKE) && TW_PUSH(job, &network->lakes, lake);
}

static bool add_lakes(const drawer *d)
{
    for (size_t i = 0; i < d->level->lakes.count; i++) {
        const tw_pool *pool = &d->level->lakes.items[i];
        bool is_near =
            tw_distance(pool->at, tw_box_nearest(d->kept, pool->at)) < tw_pool_reach_m(pool);
        d->lake_numbers[i] = is_near ? (uint32_t)d->network->lakes.count : TW_NONE;
        if (is_near && !add_lake(d, pool))
            return false;
    }
    return true;
}

/* An edge is drawn if it carries water near the window, and isn't wholly in a lake. */
static bool is_drawn(const drawer *d, uint32_t index)
{
    const tw_river_point *from = &d->level->rivers.items[index];
    return from->next != TW_NONE && from->catchment_m2 >= TW_LEAST_WET_M2 &&
           tw_box_meets_segment(d->kept, from->at, d->level->rivers.items[from->next].at) &&
           (d->submerged[index] == TW_NONE || d->submerged[index] != d->submerged[from->next]);
}

static bool classify_points(const drawer *d)
{
    const tw_river_points *rivers = &d->level->rivers;
    tw_ring_index shores;
    if (!tw_ring_index_build(d->level->job, &d->network->shores, &shores))
        return false;
    for (size_t i = 0; i < rivers->count; i++) {
        uint32_t lake =
            rivers->items[i].lake == TW_NONE ? TW_NONE : d->lake_numbers[rivers->items[i].lake];
        bool is_in =
            lake != TW_NONE && tw_ring_index_find(&shores, in_frame(d, rivers->items[i].at)) ==
                                   &d->network->shores.rings.items[lake];
        d->submerged[i] = is_in ? lake : TW_NONE;
    }
    for (uint32_t i = 0; i < rivers->count; i++)
        if (is_drawn(d, i))
            d->inflows[rivers->items[i].next]++;
    return true;
}

static bool is_break(const drawer *d, uint32_t index)
{
    return d->inflows[index] != 1 || d->submerged[index] != TW_NONE || !is_drawn(d, index);
}

/* `source` is the point whose water it carries: a tributary keeps its own to the end. */
static bool add_point(const drawer *d, uint32_t index, uint32_t source)
{
    const tw_river_point *points = d->level->rivers.items;
    double scale = d->request->scale;
    double usual_m3s = d->request->rain * tw_catchment_discharge_m3s(points[source].catchment_m2);
    double depth_m =
        TW_TRACE_RULES.depth_coefficient * pow(usual_m3s, TW_TRACE_RULES.depth_exponent);
    tw_point point = {.at = in_frame(d, points[index].at),
                      .height_m = (float)(tw_river_height_m(d->level, &points[index]) * scale),
                      .width_m = (float)(tw_max(tw_discharge_width_m(usual_m3s), 0.01) * scale),
                      .depth_m = (float)(round(depth_m * 1e3) / 1e3 * scale),
                      .discharge_m3s = (float)(round(usual_m3s * 1e6) / 1e6 * scale * scale),
                      .reach = (uint32_t)d->network->reaches.count};
    return TW_PUSH(d->level->job, &d->network->points, point);
}

/* A winding outflow may cross the shore more than once. The last crossing is the outlet. */
static bool is_outlet(const drawer *d, uint32_t head)
{
    const tw_river_point *points = d->level->rivers.items;
    if (d->submerged[head] == TW_NONE || !points[head].is_outflow)
        return false;
    uint32_t i = points[head].next;
    while (i != TW_NONE && points[i].lake == points[head].lake && d->submerged[i] == TW_NONE)
        i = points[i].next;
    return i != TW_NONE && points[i].lake != points[head].lake;
}

static bool add_reach(drawer *d, uint32_t head)
{
    tw_job *job = d->level->job;
    tw_network *network = d->network;
    uint32_t index = d->reaches[head] = (uint32_t)network->reaches.count;
    tw_reach reach = {
        .id = index + 1, .first = (uint32_t)network->points.count, .end = TW_END_EDGE};
    if (is_outlet(d, head))
        network->lakes.items[d->submerged[head]].outflow = index;
    uint32_t source;
    uint32_t end = head;
    do {
        source = end;
        end = d->level->rivers.items[source].next;
        if (!add_point(d, source, source))
            return false;
    } while (!is_break(d, end));
    if (!add_point(d, end, source))
        return false;
    reach.count = (uint32_t)network->points.count - reach.first;
    return TW_PUSH(job, &network->reaches, reach) && TW_PUSH(job, &d->ends, end);
}

static bool link_reach(const drawer *d, uint32_t index)
{
    tw_network *network = d->network;
    uint32_t end = d->ends.items[index];
    uint32_t *how = &network->reaches.items[index].end;
    if (d->submerged[end] != TW_NONE) {
        *how = TW_END_LAKE;
        return TW_PUSH(d->level->job, &network->inflows, (tw_link){index, d->submerged[end]});
    }
    if (!is_drawn(d, end)) {
        *how = tw_box_holds(d->request->window, d->level->rivers.items[end].at) ? TW_END_SINK
                                                                                : TW_END_EDGE;
        return true;
    }
    *how = TW_END_JOIN;
    return TW_PUSH(d->level->job, &network->links, (tw_link){index, d->reaches[end]});
}

bool tw_drainage_network(const tw_level *level, const tw_drainage_request *request,
                         tw_network *network)
{
    tw_job *job = level->job;
    size_t count = level->rivers.count;
    drawer d = {level,
                request,
                network,
                tw_box_middle(request->window),
                tw_box_grow(request->window, KEPT_M),
                TW_NEW(job, uint32_t, level->lakes.count),
                TW_NEW(job, uint32_t, count),
                TW_NEW(job, uint8_t, count),
                TW_NEW(job, uint32_t, count),
                {0}};
    bool ok = job->error.status == TW_OK && add_lakes(&d) && classify_points(&d);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = !is_drawn(&d, i) || !is_break(&d, i) || add_reach(&d, i);
    for (uint32_t i = 0; ok && i < d.ends.count; i++)
        ok = link_reach(&d, i);
    return ok;
}
