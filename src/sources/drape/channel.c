#include "sources/drape/channel.h"

/* A channel is sounded at this many places to each side of its line, out to this share of its half
 * width. The lowest counts. */
enum {
    SOUNDINGS_ASIDE = 3
};
static const double SOUNDED_SHARE = 0.75;

/* How far a height is blurred by the survey that took it and by resampling. */
static const double BLUR_TEXELS = 3;

/* A narrow stream may really be steep, so its doubt is at most this share of its width. */
static const double MOST_DOUBT_WIDTHS = 0.1;

/* A surface is averaged over this many widths each way, and again over fewer to ease the steps that
 * are left. Each time it may sink and rise by only so much, which leaves a dam or a fall standing.
 */
static const double EVEN_WIDTHS = 8, EASED_WIDTHS = 2, MOST_SINK_M = 2.5, MOST_RISE_M = 1;

/* An arm may have a slope of its own only this far from its ends: short of that, it has the level
 * of the water on the other side of its island. */
static const double SHARED_ARM_M = 1000;

/* Between walls of one slope, a blur wider than the floor lifts it by a cubic in the overlap. */
static tw_sounding sound_channel(const tw_draper *d, const tw_point *point, tw_vec left)
{
    double half_m = point->width_m / 2;
    double ground_m = NAN;
    for (int k = -SOUNDINGS_ASIDE; k <= SOUNDINGS_ASIDE; k++) {
        tw_vec aside = tw_scale(left, SOUNDED_SHARE * half_m * k / SOUNDINGS_ASIDE);
        ground_m = fmin(ground_m, tw_draper_ground_m(d, tw_add(point->at, aside)));
    }
    double blur_m = BLUR_TEXELS * d->terrain->grid.texel_m;
    tw_vec out = tw_scale(left, half_m + blur_m);
    double rise_m = fmax(fmin(tw_draper_ground_m(d, tw_add(point->at, out)),
                              tw_draper_ground_m(d, tw_sub(point->at, out))) -
                             ground_m,
                         0);
    double overlap = tw_max(1 - half_m / blur_m, 0);
    double doubt_m =
        tw_min(rise_m * overlap * overlap * overlap, MOST_DOUBT_WIDTHS * point->width_m);
    return (tw_sounding){(float)ground_m, (float)doubt_m, TW_IN_CHANNEL};
}

float tw_side_slope(const tw_terrain *terrain, const tw_point *point)
{
    double run_m = 1.5 * point->width_m;
    tw_vec left = tw_left(tw_unit((tw_vec){point->flow_x_mps, point->flow_y_mps}));
    double ground_m[3];
    for (int k = 0; k < 3; k++) {
        tw_vec at = tw_add(point->at, tw_scale(left, (k - 1) * run_m));
        ground_m[k] = tw_terrain_sample(terrain, tw_grid_from_metres(&terrain->grid, at));
    }
    double rise_m = fmax(fabs(ground_m[0] - ground_m[1]), fabs(ground_m[2] - ground_m[1]));
    return (float)fmax(rise_m / run_m, 0);
}

bool tw_draper_sound(tw_draper *d)
{
    const tw_network *network = d->network;
    d->soundings = TW_NEW(d->job, tw_sounding, network->points.count);
    for (size_t i = 0; d->soundings && i < network->points.count; i++) {
        const tw_point *point = &network->points.items[i];
        const tw_point *a = tw_is_segment(network, i) ? point : point - 1;
        uint32_t water = tw_draper_water_at(d, point->at);
        d->soundings[i] = water == TW_IN_CHANNEL
                              ? sound_channel(d, point, tw_left(tw_unit(tw_sub(a[1].at, a[0].at))))
                              : (tw_sounding){(float)tw_draper_ground_m(d, point->at), 0, water};
    }
    return d->soundings != NULL;
}

/* Going upstream, the surface rises gently unless the ground puts it higher beyond doubt. */
static void allow_for_doubt(tw_stem_sample *run, size_t count, float below_m)
{
    for (size_t i = count; i-- > 0;) {
        tw_stem_sample *s = &run[i];
        double step_m = i + 1 < count ? s[1].along_m - s[0].along_m : 0;
        float gentle_m = below_m + (float)(tw_channel_slope(s->point) * step_m);
        if (!isnan(below_m))
            s->height_m = fmaxf(s->height_m - s->doubt_m, fminf(s->height_m, gentle_m));
        below_m = s->height_m;
    }
}

/* The mean over a window that narrows towards the ends, so that they stay and a slope is kept. */
static void average(tw_stem_sample *run, size_t count, double widths)
{
    double width_m = 0;
    for (size_t i = 0; i < count; i++)
        width_m += run[i].point->width_m / (double)count;
    size_t first = 0;
    size_t last = 0;
    double sum_m2 = 0; /* under the surface, from `first` to `last` */
    for (size_t i = 0; i < count; i++) {
        double along_m = run[i].along_m;
        double window_m = tw_min(
            widths * width_m, tw_min(along_m - run[0].along_m, run[count - 1].along_m - along_m));
        for (; last + 1 < count && run[last + 1].along_m <= along_m + window_m; last++)
            sum_m2 += (run[last + 1].along_m - run[last].along_m) *
                      (run[last + 1].height_m + run[last].height_m) / 2;
        for (; first < i && run[first].along_m < along_m - window_m; first++)
            sum_m2 -= (run[first + 1].along_m - run[first].along_m) *
                      (run[first + 1].height_m + run[first].height_m) / 2;
        double length_m = run[last].along_m - run[first].along_m;
        run[i].worn_m = length_m > 1 ? (float)(sum_m2 / length_m) : run[i].height_m;
    }
    for (tw_stem_sample *s = run; s < run + count; s++)
        s->height_m =
            (float)tw_clamp(s->worn_m, s->height_m - MOST_SINK_M, s->height_m + MOST_RISE_M);
}

void tw_channels_even_out(tw_stem_sample *line, size_t count)
{
    for (size_t first = 0, past; first < count; first = past + 1) {
        for (past = first; past < count && line[past].water == TW_IN_CHANNEL;)
            past++;
        if (past == first || isnan(line[first].height_m))
            continue;
        allow_for_doubt(line + first, past - first, past < count ? line[past].height_m : NAN);
        average(line + first, past - first, EVEN_WIDTHS);
        average(line + first, past - first, EASED_WIDTHS);
    }
}

void tw_channel_leave_split(tw_stem_sample *line, size_t count)
{
    if (line->water != TW_IN_CHANNEL || isnan(line->tie_m))
        return;
    tw_stem_sample *end = line + 1;
    while (end + 1 < line + count && end->water == TW_IN_CHANNEL && isnan(end->tie_m))
        end++;
    double step_m = line->tie_m - line->height_m;
    for (tw_stem_sample *s = line + 1; s <= end; s++) {
        if (isnan(end->tie_m)) {
            s->height_m += (float)fmax(step_m - TW_APPROACH_SLOPE * s->easing_m, 0);
            continue;
        }
        double even_m = tw_mix(line->tie_m, end->tie_m, s->along_m / tw_max(end->along_m, 1e-3));
        double free_m = tw_max(tw_min(s->along_m, end->along_m - s->along_m) - SHARED_ARM_M, 0);
        s->height_m = (float)fmax(fmin(s->height_m + MOST_RISE_M, even_m),
                                  even_m - tw_channel_slope(s->point) * free_m);
    }
}
