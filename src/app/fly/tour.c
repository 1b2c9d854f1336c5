#include "app/fly/tour.h"

#include <stdlib.h>

static const double TOUR_LENGTH_M = 42e3;

enum {
    TOUR_STEPS = 400
};

const char *const TW_VIEW_NAMES[] = {"city", "plain", "mouth", "fall", NULL};

/* Across a lake too, if it has a level. -1 if there is none in the area. */
static int64_t reach_after(const tw_area *area, const tw_reach_info *reach)
{
    tw_lake_info lake = {.size = sizeof lake, .outflow = reach->next};
    if (reach->next < 0)
        tw_area_lake(area, (size_t)reach->lake, &lake);
    return tw_reach_of(area, (size_t)lake.outflow).in_area ? lake.outflow : -1;
}

/* The largest reach in the area that flows into `below`; or, if that is -1, the largest that
 * flows into no other there. Those that end in the sea come first. */
static int64_t largest_reach(const tw_area *area, int64_t below)
{
    int64_t best = -1;
    double most = -1;
    tw_reach_info reach = {.size = sizeof reach};
    for (size_t i = 0; tw_area_reach(area, i, &reach); i++) {
        int64_t next = reach_after(area, &reach);
        /* With no discharge, the width decides. */
        double size = reach.discharge_m3s > 0 ? reach.discharge_m3s : reach.width_m * 1e-9;
        double rank = size * (reach.end == TW_END_SEA ? 10 : 1);
        if (reach.in_area && next == below && rank > most) {
            most = rank;
            best = (int64_t)i;
        }
    }
    return best;
}

/* Lists the river's points from its end upstream. */
static bool walk_upstream(tw_job *job, const tw_area *area, tw_line *line, double *length_m)
{
    *length_m = 0;
    for (int64_t reach = largest_reach(area, -1); reach >= 0 && *length_m < TOUR_LENGTH_M;
         reach = largest_reach(area, reach)) {
        tw_reach_point point = {.size = sizeof point};
        for (size_t i = tw_reach_of(area, (size_t)reach).point_count;
             i-- > 0 && *length_m < TOUR_LENGTH_M;) {
            tw_area_reach_point(area, (size_t)reach, i, &point);
            tw_vec at = {point.x_m, point.y_m};
            if (tw_kind_at(area, at.x, at.y) == TW_OUTSIDE)
                continue;
            *length_m += line->count ? tw_distance(at, line->items[line->count - 1]) : 0;
            if (!TW_PUSH(job, line, at))
                return false;
        }
    }
    return true;
}

bool tw_tour_plan(tw_job *job, const tw_area *area, tw_tour *tour)
{
    tw_line line = {0};
    double length_m;
    if (!walk_upstream(job, area, &line, &length_m))
        return false;
    if (line.count < 2 || length_m == 0) {
        tw_area_info info = tw_info_of(area);
        length_m = tw_min(TOUR_LENGTH_M, info.rows * info.texel_m / 2);
        line.count = 0;
        if (!TW_PUSH(job, &line, (tw_vec){0, length_m / 2}) ||
            !TW_PUSH(job, &line, (tw_vec){0, -length_m / 2}))
            return false;
    }
    *tour = (tw_tour){.area = area,
                      .step_m = length_m / TOUR_STEPS,
                      .scale = tw_clamp(length_m / TOUR_LENGTH_M, 0.1, 1)};
    double passed_m = 0;
    for (size_t i = line.count - 1; i > 0; i--) {
        double piece_m = tw_distance(line.items[i], line.items[i - 1]);
        for (double at_m; (at_m = (double)tour->river.count * tour->step_m) < passed_m + piece_m;)
            if (!TW_PUSH(job, &tour->river,
                         tw_lerp(line.items[i], line.items[i - 1], (at_m - passed_m) / piece_m)))
                return false;
        passed_m += piece_m;
    }
    return TW_PUSH(job, &tour->river, line.items[0]);
}

/* The river runs on straight past both ends. */
static tw_vec river_at(const tw_tour *tour, double step)
{
    size_t i = (size_t)tw_clamp(step, 0, (double)tour->river.count - 3);
    return tw_lerp(tour->river.items[i], tour->river.items[i + 1], step - (double)i);
}

/* An aircraft cuts the corners that a river takes. */
static tw_vec flight_path_at(const tw_tour *tour, double step)
{
    enum {
        SPREAD = 16
    };
    tw_vec sum = {0, 0};
    for (int k = 1 - SPREAD; k < SPREAD; k++)
        sum = tw_add(sum, tw_scale(river_at(tour, step + k), SPREAD - abs(k)));
    return tw_scale(sum, 1.0 / (SPREAD * SPREAD));
}

/* The craft follows the valley's fall, and not each bump; but it keeps clear of them. */
static double altitude_over(const tw_tour *tour, double step, tw_vec at, double height_m)
{
    enum {
        SPREAD = 8
    };
    double mean_m = 0;
    for (int k = 1 - SPREAD; k < SPREAD; k++)
        mean_m += tw_surface_m(tour->area, tour->ground, flight_path_at(tour, step + 2 * k)) *
                  (SPREAD - abs(k)) / (SPREAD * SPREAD);
    return tw_max(mean_m + height_m, tw_surface_m(tour->area, tour->ground, at) + height_m / 2);
}

/* High at first, low in the middle, and climbing to see the mouth. */
tw_camera tw_tour_camera(const tw_tour *tour, double time_s)
{
    double share = tw_clamp(time_s / TW_TOUR_S, 0, 1);
    double step = share * (TOUR_STEPS - 12);
    tw_vec at = flight_path_at(tour, step);
    double altitude_m =
        320 + 1000 * tw_smoothstep(0.35, 0, share) + 500 * tw_smoothstep(0.7, 1, share);
    return (tw_camera){at, altitude_over(tour, step, at, altitude_m * tour->scale),
                       tw_heading_of(tw_sub(flight_path_at(tour, step + 22), at)),
                       -12 - altitude_m / 130};
}

bool tw_has_view(const tw_tour *tour, tw_view view)
{
    tw_fall_info fall = {.size = sizeof fall};
    return view != TW_VIEW_FALL || (tour->ground && tw_area_fall(tour->area, 0, &fall));
}

tw_camera tw_view_camera(const tw_area *area, const tw_tour *tour, tw_view view)
{
    assert(tw_has_view(tour, view));
    if (tour->ground)
        return tw_outlook(tour, view);
    /* `at` is in degrees. */
    static const tw_camera BANGKOK[] = {[TW_VIEW_CITY] = {{100.525, 13.675}, 4000, 335, -27},
                                        [TW_VIEW_PLAIN] = {{100.80, 13.41}, 20000, 318, -24},
                                        [TW_VIEW_MOUTH] = {{100.572, 13.588}, 1400, 150, -17}};
    static const double ALONG_TOUR[] = {0.3, 0.5, 0.9};
    tw_camera camera = BANGKOK[view];
    tw_area_to_xy(area, camera.at.y, camera.at.x, &camera.at.x, &camera.at.y);
    if (tw_kind_at(area, camera.at.x, camera.at.y) != TW_OUTSIDE)
        return camera;
    double step = ALONG_TOUR[view] * TOUR_STEPS;
    tw_vec ahead = tw_unit(tw_sub(river_at(tour, TOUR_STEPS), river_at(tour, step - 40)));
    tw_vec target = river_at(tour, view == TW_VIEW_MOUTH ? TOUR_STEPS - 8 : step);
    camera.altitude_m *= tour->scale;
    camera.at = tw_sub(target, tw_scale(ahead, camera.altitude_m /
                                                   tan(-camera.pitch_deg * TW_RADIANS_PER_DEGREE)));
    camera.heading_deg = tw_heading_of(ahead);
    return camera;
}
