#include "support/estuary.h"

#include "runtime/geo/polyline.h"

static const double LONGEST_EDGE_M = 50, BLEND_M = 2500;

/* Anticlockwise, from the river's head. */
static const tw_vec OUTLINE[] = {
    {-3900, -100}, {-2600, -100}, {-2600, -400}, {-1600, -400}, {-1600, -100}, {-800, -100},
    {-450, -220},  {50, -220},    {400, -100},   {1200, -100},  {1200, -40},   {1206, -40},
    {1206, -100},  {2500, -100},  {2500, -6000}, {9000, -6000}, {9000, 6000},  {2500, 6000},
    {2500, 100},   {1615, 100},   {1615, 1200},  {1600, 1200},  {1600, 100},   {780, 100},
    {780, 400},    {700, 400},    {700, 100},    {400, 100},    {50, 220},     {-450, 220},
    {-800, 100},   {-1600, 100},  {-1600, 400},  {-2600, 400},  {-2600, 100},  {-3900, 100},
    {-3900, -100}};
static const tw_vec ISLAND[] = {{-500, 0},  {-350, 60},  {-50, 60}, {100, 0},
                                {-50, -60}, {-350, -60}, {-500, 0}};
static const tw_vec ISLET[] = {{1900, 50}, {1900, 60}, {1910, 60}, {1910, 50}, {1900, 50}};

static tw_line cut_up(tw_job *job, const tw_vec *corners, size_t count)
{
    tw_line line = {0};
    for (size_t i = 1; i < count; i++) {
        int parts = (int)ceil(tw_distance(corners[i - 1], corners[i]) / LONGEST_EDGE_M);
        for (int k = i > 1; k <= parts; k++) {
            tw_vec at = tw_lerp(corners[i - 1], corners[i], (double)k / parts);
            assert_ok(TW_PUSH(job, &line, tw_network_round(at)), job->error);
        }
    }
    return line;
}

static void add_ring(tw_job *job, tw_network *network, const tw_vec *corners, size_t count)
{
    tw_line line = cut_up(job, corners, count);
    add_shore(job, network, line.items, (uint32_t)line.count, TW_SEA);
}

static float height_at(tw_vec at, double slope)
{
    tw_box lake = ESTUARY_RESERVOIR;
    double in_lake_m = lake.max.x - tw_clamp(at.x, lake.min.x, lake.max.x);
    return (float)(slope * (tw_max(ESTUARY_MOUTH_X_M - at.x, 0) - in_lake_m));
}

static float blend_at(tw_vec at)
{
    return (float)tw_clamp(1 - (ESTUARY_MOUTH_X_M - at.x) / BLEND_M, 0, 1);
}

/* From a segment that crosses no shore. */
static double room_m(const tw_rings *shores, tw_vec a, tw_vec b)
{
    double least_m = INFINITY;
    for (const tw_ring *r = shores->rings.items; r < shores->rings.items + shores->rings.count; r++)
        for (const tw_vec *p = shores->points.items + r->first;
             p + 1 < shores->points.items + r->first + r->count; p++)
            least_m = tw_min(
                tw_min(least_m, tw_segment_distance(a, b, p[0])),
                tw_min(tw_segment_distance(p[0], p[1], a), tw_segment_distance(p[0], p[1], b)));
    return least_m;
}

/* A reach of 1 m/s. If it has no width, it takes the most that the shores leave it. */
static void add_line(tw_job *job, tw_network *network, const tw_vec *corners, size_t count,
                     double width_m, double slope)
{
    tw_line line = cut_up(job, corners, count);
    uint32_t reach =
        add_river(job, network, line.items, (uint32_t)line.count, width_m > 0 ? width_m : 200);
    tw_point *points = tw_reach_head(network, reach);
    for (size_t i = 0; i < line.count; i++) {
        tw_vec at = line.items[i];
        double half_m = tw_min(room_m(&network->shores, line.items[i - (i > 0)], at),
                               room_m(&network->shores, at, line.items[i + (i + 1 < line.count)]));
        points[i].width_m = (float)(width_m > 0 ? width_m : floor(2 * tw_min(half_m, 100)));
        points[i].depth_m = 3;
        points[i].height_m = height_at(at, slope);
        points[i].blend = blend_at(at);
    }
}

static tw_kind kind_at(tw_vec at)
{
    if (at.x >= ESTUARY_MOUTH_X_M)
        return TW_SEA;
    return tw_box_holds(ESTUARY_RESERVOIR, at) ? TW_LAKE : TW_RIVER;
}

static uint32_t nearest_segment(const tw_network *network, tw_vec at)
{
    const tw_point *p = network->points.items;
    uint32_t nearest = 0;
    for (uint32_t i = 0; i + 1 < network->points.count; i++)
        if (p[i].reach == p[i + 1].reach && p[i].reach != ESTUARY_BROOK &&
            tw_segment_distance(p[i].at, p[i + 1].at, at) <
                tw_segment_distance(p[nearest].at, p[nearest + 1].at, at))
            nearest = i;
    return nearest;
}

/* The water runs along a bank as much as the bank runs along the centre line. */
static tw_bank bank_at(const tw_network *network, tw_vec before, tw_vec at, tw_vec after,
                       double slope)
{
    tw_bank bank = {.height_m = height_at(at, slope),
                    .blend = blend_at(at),
                    .kind = kind_at(tw_lerp(at, after, 0.5)),
                    .segment = TW_NO_SEGMENT};
    if (bank.kind == TW_RIVER)
        bank.segment = nearest_segment(network, at);
    if (bank.kind != TW_RIVER || (tw_box_holds(ESTUARY_DOCK, at) && at.y > ESTUARY_DOCK.min.y))
        return bank;
    const tw_point *line = &network->points.items[bank.segment];
    tw_vec tangent = tw_unit(tw_add(tw_unit(tw_sub(at, before)), tw_unit(tw_sub(after, at))));
    tw_vec flow = tw_scale(tangent, tw_dot(tangent, tw_unit(tw_sub(line[1].at, line[0].at))));
    bank.flow_x_mps = (float)flow.x;
    bank.flow_y_mps = (float)flow.y;
    return bank;
}

tw_network estuary_network(tw_job *job, double slope)
{
    tw_network n = {0};
    add_ring(job, &n, OUTLINE, TW_COUNT(OUTLINE));
    add_ring(job, &n, ISLAND, TW_COUNT(ISLAND));
    add_ring(job, &n, ISLET, TW_COUNT(ISLET));

    add_line(job, &n, (tw_vec[]){{-3800, 0}, {-700, 0}}, 2, 0, slope);
    for (int side = 1; side >= -1; side -= 2)
        add_line(job, &n, (tw_vec[]){{-700, 0}, {-400, 140 * side}, {0, 140 * side}, {300, 0}}, 4,
                 0, slope);
    add_line(job, &n, (tw_vec[]){{300, -1500}, {300, 0}}, 2, 30, slope);
    add_line(job, &n, (tw_vec[]){{300, 0}, {1607.5, 0}}, 2, 0, slope);
    add_line(job, &n, (tw_vec[]){{1607.5, 1190}, {1607.5, 0}}, 2, 0, slope);
    add_line(job, &n, (tw_vec[]){{1607.5, 0}, {2600, 0}}, 2, 0, slope);
    join_rivers(job, &n, ESTUARY_UPPER, ESTUARY_NORTH_ARM);
    join_rivers(job, &n, ESTUARY_UPPER, ESTUARY_SOUTH_ARM);
    for (uint32_t reach = ESTUARY_NORTH_ARM; reach < ESTUARY_LOWER; reach++)
        join_rivers(job, &n, reach, reach < ESTUARY_MIDDLE ? ESTUARY_MIDDLE : ESTUARY_LOWER);
    n.reaches.items[ESTUARY_LOWER].end = TW_END_SEA;
    assert_ok(TW_PUSH(job, &n.mouths, (tw_mouth){{2600, 0}, 0, ESTUARY_LOWER, true}), job->error);

    for (size_t r = 0; r < n.shores.rings.count; r++) {
        const tw_vec *at = &n.shores.points.items[n.shores.rings.items[r].first];
        uint32_t corners = n.shores.rings.items[r].count - 1;
        for (uint32_t i = 0; i <= corners; i++) {
            tw_bank bank =
                bank_at(&n, at[(i + corners - 1) % corners], at[i], at[(i + 1) % corners], slope);
            assert_ok(TW_PUSH(job, &n.banks, bank), job->error);
        }
    }
    return n;
}
