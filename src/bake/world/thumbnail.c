#include "bake/world/thumbnail.h"

#include "runtime/geo/quick_frame.h"
#include "runtime/network/shore_index.h"

#include <string.h>

static tw_vec pixel_deg(tw_box cell)
{
    return tw_scale(tw_sub(cell.max, cell.min), 1.0 / TW_THUMBNAIL_SIDE);
}

static void draw_still_water(const tw_shore_index *shores, const tw_quick_frame *quick, tw_box cell,
                             tw_thumbnail *thumbnail)
{
    tw_vec step = pixel_deg(cell);
    for (int row = 0; row < TW_THUMBNAIL_SIDE; row++) {
        for (int column = 0; column < TW_THUMBNAIL_SIDE; column++) {
            tw_vec at = tw_quick_frame_project(quick, cell.max.y - (row + 0.5) * step.y,
                                               cell.min.x + (column + 0.5) * step.x);
            tw_kind kind = tw_shore_index_kind(shores, at);
            if (kind == TW_LAKE || kind == TW_SEA)
                thumbnail->pixels[row][column] = TW_THUMBNAIL_STILL;
        }
    }
}

static void plot_river(tw_vec degrees, double width_m, tw_box cell, tw_thumbnail *thumbnail)
{
    tw_vec at = tw_div((tw_vec){degrees.x - cell.min.x, cell.max.y - degrees.y}, pixel_deg(cell));
    if (!(at.x >= 0 && at.x < TW_THUMBNAIL_SIDE && at.y >= 0 && at.y < TW_THUMBNAIL_SIDE))
        return;
    uint8_t *pixel = &thumbnail->pixels[(int)at.y][(int)at.x];
    double code = tw_clamp(sqrt(width_m) * TW_THUMBNAIL_WIDTH_SCALE, 1, TW_THUMBNAIL_STILL - 1);
    *pixel = (uint8_t)tw_max(*pixel, code);
}

static void draw_rivers(const tw_network *network, const tw_frame *frame, tw_box cell,
                        double step_m, tw_thumbnail *thumbnail)
{
    double ahead_m = 0;
    for (size_t i = 0; i + 1 < network->points.count; i++) {
        const tw_point *a = &network->points.items[i];
        double length_m = a[0].reach == a[1].reach ? tw_distance(a[0].at, a[1].at) : 0;
        while (ahead_m < length_m) {
            tw_vec at = tw_lerp(a[0].at, a[1].at, ahead_m / length_m);
            plot_river(tw_frame_unproject(frame, at), a->width_m, cell, thumbnail);
            ahead_m += step_m;
        }
        ahead_m -= length_m;
    }
}

bool tw_thumbnail_draw(tw_job *job, const tw_network *network, const tw_frame *frame, tw_box cell,
                       tw_thumbnail *thumbnail)
{
    double side_m = (cell.max.y - cell.min.y) * tw_metres_per_degree(frame->center.y).y;
    tw_shore_index shores;
    memset(thumbnail, 0, sizeof *thumbnail);
    if (!tw_shore_index_build(job, network, &shores))
        return false;
    if (network->shores.rings.count > 0) {
        tw_quick_frame quick = tw_quick_frame_fit(frame, 0.6 * side_m);
        draw_still_water(&shores, &quick, cell, thumbnail);
    }
    draw_rivers(network, frame, cell, side_m / TW_THUMBNAIL_SIDE / 2, thumbnail);
    return true;
}
