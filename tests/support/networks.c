#include "support/networks.h"

enum {
    MAX_CORNERS = 40
};

uint32_t add_river(tw_job *job, tw_network *network, const tw_vec *line, uint32_t count,
                   double width_m)
{
    uint32_t index = (uint32_t)network->reaches.count;
    tw_reach reach = {.id = 100 + index,
                      .first = (uint32_t)network->points.count,
                      .count = count,
                      .width_m = (float)width_m,
                      .discharge_m3s = (float)pow(width_m / 13.9, 2),
                      .end = TW_END_SINK,
                      .in_area = true};
    assert_ok(TW_PUSH(job, &network->reaches, reach), job->error);
    for (uint32_t i = 0; i < count; i++) {
        tw_vec flow = tw_unit(tw_sub(line[i + (i + 1 < count)], line[i - (i > 0)]));
        tw_point point = {.at = line[i],
                          .width_m = reach.width_m,
                          .depth_m = 1,
                          .discharge_m3s = reach.discharge_m3s,
                          .flow_x_mps = (float)flow.x,
                          .flow_y_mps = (float)flow.y,
                          .reach = index};
        assert_ok(TW_PUSH(job, &network->points, point), job->error);
    }
    return index;
}

uint32_t add_straight_river(tw_job *job, tw_network *network, tw_vec from, tw_vec to,
                            double width_m)
{
    return add_river(job, network, (tw_vec[]){from, to}, 2, width_m);
}

void join_rivers(tw_job *job, tw_network *network, uint32_t from, uint32_t to)
{
    network->reaches.items[from].end = TW_END_JOIN;
    assert_ok(TW_PUSH(job, &network->links, (tw_link){from, to}), job->error);
}

void add_shore(tw_job *job, tw_network *network, const tw_vec *corners, uint32_t count,
               tw_kind kind)
{
    for (uint32_t i = 0; i < count; i++)
        assert_ok(TW_PUSH(job, &network->shores.points, corners[i]), job->error);
    assert_ok(tw_rings_close(job, &network->shores, kind), job->error);
}

void add_box_of_water(tw_job *job, tw_network *network, tw_box box, tw_kind kind)
{
    tw_vec corners[] = {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
    add_shore(job, network, corners, 4, kind);
}

tw_vec random_point(dice *d, tw_box box)
{
    double x = roll(d, box.min.x, box.max.x);
    return (tw_vec){x, roll(d, box.min.y, box.max.y)};
}

tw_grid random_grid(dice *d, uint32_t longest_side)
{
    uint32_t columns = 16 + roll_below(d, longest_side - 15);
    uint32_t rows = 16 + roll_below(d, longest_side - 15);
    return (tw_grid){columns, rows, pow(10, roll(d, 0, 3))};
}

static tw_vec towards(double angle, double length)
{
    return (tw_vec){length * cos(angle), length * sin(angle)};
}

/* Walks upstream from `end`. Steps run from far under a texel to several tiles, and some are 0. */
static uint32_t add_wandering_river(tw_job *job, dice *d, tw_network *network, tw_vec end,
                                    double texel_m, double thinnest_texels)
{
    tw_vec line[MAX_CORNERS];
    uint32_t count = 2 + roll_below(d, 12);
    double heading = roll(d, 0, 2 * M_PI);
    line[count - 1] = end;
    for (uint32_t i = count - 1; i > 0; i--) {
        heading += roll(d, -1.2, 1.2);
        double step_m = roll_below(d, 20) == 0 ? 0 : texel_m * pow(10, roll(d, -0.7, 1.7));
        line[i - 1] = tw_add(line[i], towards(heading, step_m));
    }
    double width_m = texel_m * thinnest_texels * pow(10, roll(d, 0, 1.2));
    uint32_t index = add_river(job, network, line, count, width_m);
    tw_point *points = &network->points.items[network->reaches.items[index].first];
    for (uint32_t i = 0; i < count; i++) {
        bool repeats = i > 0 && tw_equal(line[i], line[i - 1]);
        points[i].width_m = repeats ? points[i - 1].width_m : (float)(width_m * roll(d, 1.01, 1.4));
        points[i].blend = (float)roll(d, 0, 1);
    }
    return index;
}

/* A star, whose corners lie from 0.5 to 1 radius out. `turn` is 1 round water, -1 round land. */
static void add_star(tw_job *job, dice *d, tw_network *network, tw_vec center, double radius_m,
                     double turn, tw_kind kind)
{
    tw_vec corners[MAX_CORNERS];
    uint32_t count = 8 + roll_below(d, MAX_CORNERS - 8);
    for (uint32_t i = 0; i < count; i++)
        corners[i] =
            tw_add(center, towards(turn * 2 * M_PI * i / count, radius_m * roll(d, 0.5, 1)));
    add_shore(job, network, corners, count, kind);
}

static void add_still_water(tw_job *job, dice *d, tw_network *network, tw_box box)
{
    tw_vec sea = random_point(d, box);
    double radius_m = tw_distance(box.min, box.max) * roll(d, 0.1, 0.5);
    add_star(job, d, network, sea, radius_m, 1, TW_SEA);
    add_star(job, d, network, sea, radius_m * roll(d, 0.02, 0.4), -1, TW_SEA);
    tw_vec inland = tw_add(sea, tw_scale(tw_unit(sea), -1.4 * radius_m));
    add_star(job, d, network, inland, radius_m * 0.35, 1, TW_LAKE);
}

tw_network random_network(tw_job *job, dice *d, const tw_grid *grid, double thinnest_texels)
{
    tw_network network = {0};
    tw_box box = tw_box_grow(tw_grid_box(grid), 20 * grid->texel_m);
    for (uint32_t i = 0, count = 1 + roll_below(d, 10); i < count; i++) {
        bool joins = i > 0 && roll_below(d, 2);
        uint32_t parent = roll_below(d, i);
        tw_vec end = joins ? network.points.items[network.reaches.items[parent].first].at
                           : random_point(d, box);
        add_wandering_river(job, d, &network, end, grid->texel_m, thinnest_texels);
        if (joins)
            join_rivers(job, &network, i, parent);
    }
    if (roll_below(d, 4) > 0)
        add_still_water(job, d, &network, box);
    return network;
}

void add_random_banks(tw_job *job, dice *d, tw_network *network, uint32_t parts)
{
    tw_rings whole = network->shores;
    network->shores = (tw_rings){0};
    for (size_t r = 0; r < whole.rings.count; r++) {
        tw_ring ring = whole.rings.items[r];
        const tw_vec *corners = &whole.points.items[ring.first];
        tw_bank bank = {.kind = TW_RIVER};
        size_t first = network->banks.count;
        for (uint32_t i = 0; i < (ring.count - 1) * parts; i++) {
            if (ring.tag == TW_SEA && roll_below(d, 4 * parts) == 0)
                bank.kind = TW_RIVER + roll_below(d, 3);
            bank.flow_x_mps = (float)roll(d, -1.4, 1.4);
            bank.flow_y_mps = (float)roll(d, -1.4, 1.4);
            bank.blend = (float)roll(d, 0, 1);
            bank.segment = roll_below(d, (uint32_t)network->points.count);
            bank.segment = tw_is_segment(network, bank.segment) ? bank.segment : TW_NO_SEGMENT;
            tw_vec at =
                tw_lerp(corners[i / parts], corners[i / parts + 1], (double)(i % parts) / parts);
            assert_ok(TW_PUSH(job, &network->shores.points, at) &&
                          TW_PUSH(job, &network->banks, bank),
                      job->error);
        }
        bank = network->banks.items[first];
        assert_ok(tw_rings_close(job, &network->shores, ring.tag == TW_SEA ? TW_SEA : TW_RIVER) &&
                      TW_PUSH(job, &network->banks, bank),
                  job->error);
    }
}
