/* From shaped rivers and sea in degrees to one area's network. */
#include "sources/rivers/rivers.h"

/* A straight line in degrees bends in the frame. Pieces this long stay within 0.5 m of it to 80
 * degrees of latitude, and within 0.1 m to 50. */
static const double SHORE_PIECE_M = 2000;

/* Even a reach with no recorded discharge shows which way it flows. */
static const double MIN_SPEED_MPS = 0.1;

typedef struct {
    tw_job *job;
    const tw_rivers *rivers;
    const tw_frame *frame;
    tw_box area;
    double margin_m;
    tw_network *network;
    uint32_t *reach_of; /* by river: its index in the network, plus one */
} projector;

/* A usual fit of hydraulic geometry: 3.7 m for the Chao Phraya in Bangkok. */
static double depth_of(double discharge_m3s)
{
    return 0.27 * pow(discharge_m3s, 0.39);
}

/* The discharge over a channel of that depth and of the default width, 13.9 Q^0.5. */
static double speed_of(double discharge_m3s)
{
    return tw_max(pow(discharge_m3s, 0.11) / (13.9 * 0.27), MIN_SPEED_MPS);
}

static tw_vec project(const projector *p, tw_vec degrees)
{
    return tw_network_round(tw_frame_project(p->frame, degrees));
}

/* Smoothing may move a short reach over the area's edge. It still counts, as it would in a GIS. */
static bool is_drawn_in_area(const projector *p, const tw_river *river)
{
    const tw_vec *line = &p->rivers->drawn.items[river->drawn.first];
    for (uint32_t i = 1; i < river->drawn.count; i++)
        if (tw_box_meets_segment(p->area, project(p, line[i - 1]), project(p, line[i])))
            return true;
    return false;
}

static bool add_reach(const projector *p, uint32_t index)
{
    tw_network *network = p->network;
    const tw_river *river = &p->rivers->kept.items[index];
    const tw_course_point *course = &p->rivers->courses.items[river->course.first];
    uint32_t count = river->course.count;
    if (!TW_RESERVE(p->job, &network->points, count))
        return false;
    tw_point *points = &network->points.items[network->points.count];
    float depth_m = (float)depth_of(river->discharge_m3s);
    for (uint32_t i = 0; i < count; i++)
        points[i] =
            (tw_point){.at = project(p, course[i].at),
                       .width_m = (float)course[i].width_m,
                       .depth_m = depth_m,
                       .discharge_m3s = (float)river->discharge_m3s,
                       .blend = (float)tw_max(1 - course[i].to_sea_m / TW_BLEND_LENGTH_M, 0),
                       .reach = (uint32_t)network->reaches.count};
    if (!tw_points_meet_box(points, count, p->area, p->margin_m))
        return true;
    double speed_mps = speed_of(river->discharge_m3s);
    for (uint32_t i = 0; i < count; i++)
        tw_points_set_flow(points, count, i, speed_mps);
    tw_reach reach = {.id = river->id,
                      .first = (uint32_t)network->points.count,
                      .count = count,
                      .width_m = (float)river->width_m,
                      .discharge_m3s = (float)river->discharge_m3s,
                      .end = river->end,
                      .in_area = tw_points_meet_box(points, count, p->area, 0) ||
                                 is_drawn_in_area(p, river)};
    network->points.count += count;
    p->reach_of[index] = (uint32_t)network->reaches.count + 1;
    return TW_PUSH(p->job, &network->reaches, reach);
}

static bool add_links(const projector *p)
{
    for (uint32_t i = 0; i < p->rivers->kept.count; i++) {
        uint32_t next = p->rivers->kept.items[i].next;
        if (!p->reach_of[i] || next == TW_NO_RIVER)
            continue;
        tw_link link = {p->reach_of[i] - 1, p->reach_of[next] - 1};
        if (!p->reach_of[next])
            p->network->reaches.items[link.from].end = TW_END_EDGE;
        else if (!TW_PUSH(p->job, &p->network->links, link))
            return false;
    }
    return true;
}

static bool add_mouths(const projector *p)
{
    for (size_t i = 0; i < p->rivers->mouths.count; i++) {
        tw_mouth mouth = p->rivers->mouths.items[i];
        if (!p->reach_of[mouth.reach])
            continue;
        mouth.at = project(p, mouth.at);
        mouth.reach = p->reach_of[mouth.reach] - 1;
        if (!TW_PUSH(p->job, &p->network->mouths, mouth))
            return false;
    }
    return true;
}

static bool add_shore(const projector *p, const tw_vec *ring, uint32_t count, uint32_t kind)
{
    tw_line *points = &p->network->shores.points;
    size_t first = points->count;
    for (uint32_t i = 1; i < count; i++) {
        int pieces = (int)ceil(tw_ground_distance(ring[i - 1], ring[i]) / SHORE_PIECE_M);
        for (int k = 0; k < pieces; k++) {
            tw_vec at = project(p, tw_lerp(ring[i - 1], ring[i], (double)k / pieces));
            bool repeats = points->count > first && tw_equal(at, points->items[points->count - 1]);
            if (!repeats && !TW_PUSH(p->job, points, at))
                return false;
        }
    }
    return tw_rings_close(p->job, &p->network->shores, kind);
}

static bool end_sinks_in_lakes(tw_job *job, tw_network *network)
{
    tw_ring_index index;
    if (!tw_ring_index_build(job, &network->shores, &index))
        return false;
    for (uint32_t i = 0; i < network->reaches.count; i++) {
        tw_reach *reach = &network->reaches.items[i];
        const tw_ring *around = tw_ring_index_find(&index, tw_reach_tail(network, i)->at);
        if (reach->end == TW_END_SINK && around && around->tag == TW_LAKE)
            reach->end = TW_END_LAKE;
    }
    return true;
}

bool tw_rivers_to_network(tw_job *job, const tw_rivers *rivers, const tw_rings *shores,
                          const tw_frame *frame, tw_box area, double margin_m, tw_network *network)
{
    *network = (tw_network){0};
    projector p = {
        job, rivers, frame, area, margin_m, network, TW_NEW(job, uint32_t, rivers->kept.count)};
    bool ok = p.reach_of != NULL;
    for (uint32_t i = 0; ok && i < rivers->kept.count; i++)
        ok = rivers->kept.items[i].course.count == 0 || add_reach(&p, i);
    tw_box near;
    tw_frame_window(frame, area.max.x + margin_m, &near);
    for (size_t i = 0; ok && i < shores->rings.count; i++) {
        tw_ring ring = shores->rings.items[i];
        const tw_vec *points = &shores->points.items[ring.first];
        ok = (ring.tag == TW_LAKE && !tw_boxes_meet(near, tw_box_of(points, ring.count))) ||
             add_shore(&p, points, ring.count, ring.tag);
    }
    return ok && add_links(&p) && add_mouths(&p) && end_sinks_in_lakes(job, network);
}
