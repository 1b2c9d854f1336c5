/* One stem's new line: sought, joined to its host, smoothed, and shared out among its reaches. */
#include "runtime/geo/polyline.h"
#include "sources/drape/draper.h"

#include <string.h>

/* The Gaussian's sigma hides the stairs of the lattice and those of the heights. */
static const double SIGMA_CELLS = 2, SIGMA_TEXELS = 1, SIGMA_WIDTHS = 0.5;

/* At half a width, the inner bank would fold on itself. */
static const double LEAST_RADIUS_WIDTHS = 0.75;

/* In a narrower corridor, the lattice has no room beside the line. */
static const double LEAST_CORRIDOR_CELLS = 2;

/* This many corridors past the heights, a line stays as it was drawn. A reach may run on for
 * hundreds of kilometres, and seeking beside all of it would cost more than the area does. */
static const double FREE_CORRIDORS = 2;

/* A line that crosses a smaller lake in a survey does so by chance, and may leave it. */
static const double LEAST_PINNING_LAKE_M2 = 1e5;

enum {
    MOST_PASSES = 2000, /* a sigma of 30 cells */
    NEAR_STATIONS = 8,  /* smoothing slides a point by fewer than this */
};

/* In the sea, only a line that came there through surveyed water is. */
static bool is_pinned_in(const tw_draper *d, uint32_t water, const tw_station *last)
{
    if (d->network->banks.count == 0 || water == TW_ON_LAND)
        return false;
    if (water == TW_IN_SEA)
        return last && last->is_pinned;
    return water >= d->network->lakes.count ||
           d->network->lakes.items[water].area_m2 >= LEAST_PINNING_LAKE_M2;
}

static bool add_station(tw_draper *d, tw_vec at, float width_m, uint32_t point)
{
    const tw_station *last = d->stations.count ? &d->stations.items[d->stations.count - 1] : NULL;
    uint32_t water = tw_draper_water_at(d, at);
    tw_box near = tw_box_grow(tw_grid_box(&d->terrain->grid), FREE_CORRIDORS * d->corridor_m);
    tw_station station = {at,
                          last ? last->along_m + tw_distance(last->at, at) : 0,
                          width_m,
                          .ground_m = water == TW_ON_LAND ? (float)tw_draper_ground_m(d, at) : NAN,
                          .floor_m = INFINITY,
                          .slack_m = tw_box_holds(near, at) ? INFINITY : 0,
                          .point = point,
                          .is_pinned = is_pinned_in(d, water, last)};
    return TW_PUSH(d->job, &d->stations, station);
}

static bool add_segment(tw_draper *d, uint32_t segment, double step_m)
{
    const tw_point *a = &d->network->points.items[segment];
    int pieces = (int)ceil(tw_distance(a[0].at, a[1].at) / step_m);
    for (int i = 1; i < pieces; i++)
        if (!add_station(d, tw_lerp(a[0].at, a[1].at, (double)i / pieces), a[1].width_m,
                         TW_NOWHERE))
            return false;
    return add_station(d, a[1].at, a[1].width_m, segment + 1);
}

/* A line runs straight out of a survey for its own width, and is then ever freer. */
static void measure_slack(const tw_draper *d)
{
    size_t count = d->stations.count;
    for (int way = 0; way < 2; way++) {
        const tw_station *pin = NULL;
        for (size_t i = 0; i < count; i++) {
            tw_station *s = &d->stations.items[way ? count - 1 - i : i];
            pin = s->is_pinned ? s : pin;
            if (pin)
                s->slack_m =
                    (float)tw_clamp(fabs(s->along_m - pin->along_m) - s->width_m, 0, s->slack_m);
        }
    }
}

static bool list_stations(tw_draper *d, const tw_stem *stem, double step_m)
{
    d->stations.count = 0;
    for (uint32_t i = 0; i < stem->count; i++) {
        tw_stem_reach *member = &d->members.items[stem->first + i];
        const tw_reach *reach = &d->network->reaches.items[member->reach];
        const tw_point *head = tw_reach_head(d->network, member->reach);
        if (i == 0 && !add_station(d, head->at, head->width_m, reach->first))
            return false;
        member->station = (uint32_t)d->stations.count - 1;
        member->drawn_m = d->stations.items[member->station].along_m;
        for (uint32_t k = 0; k + 1 < reach->count; k++)
            if (!add_segment(d, reach->first + k, step_m))
                return false;
    }
    measure_slack(d);
    return true;
}

static bool seek(tw_draper *d, const tw_stem *stem, uint32_t *junction)
{
    bool has_slack = false;
    for (size_t i = 0; i < d->stations.count; i++)
        has_slack |= d->stations.items[i].slack_m > 0;
    if (!has_slack)
        return true;
    tw_job job = tw_job_child(d->job);
    tw_corridor corridor;
    bool ok = tw_corridor_price(&job, d, stem, &corridor) &&
              tw_corridor_seek(&corridor, d, stem, junction);
    return tw_job_end_child(&job, d->job) && ok;
}

static bool keep_as_drawn(tw_draper *d, const tw_stem *stem)
{
    d->waypoints.count = stem->start;
    for (uint32_t i = 0; i < d->stations.count; i++)
        if (!TW_PUSH(d->job, &d->waypoints, (tw_waypoint){.at = d->stations.items[i].at, i}))
            return false;
    return true;
}

static bool add_pins(tw_draper *d, uint32_t *next, uint32_t past)
{
    for (; *next < past; ++*next) {
        const tw_station *station = &d->stations.items[*next];
        if (station->is_pinned &&
            !TW_PUSH(d->job, &d->waypoints, (tw_waypoint){station->at, *next, .is_pinned = true}))
            return false;
    }
    return true;
}

/* Whatever short cuts the path took, the line has each pinned station, once and in order. */
static bool restore_pins(tw_draper *d, const tw_stem *stem)
{
    size_t sought = d->waypoints.count;
    uint32_t next = 0;
    for (size_t i = stem->start; i < sought; i++) {
        tw_waypoint point = d->waypoints.items[i];
        if (!add_pins(d, &next, point.station))
            return false;
        bool is_passed = false;
        for (uint32_t k = point.station; k < next || k == point.station; k++)
            is_passed |= d->stations.items[k].is_pinned;
        if (!is_passed && !TW_PUSH(d->job, &d->waypoints, point))
            return false;
    }
    if (!add_pins(d, &next, (uint32_t)d->stations.count))
        return false;
    size_t count = d->waypoints.count - sought;
    memmove(d->waypoints.items + stem->start, d->waypoints.items + sought,
            count * sizeof(tw_waypoint));
    d->waypoints.count = stem->start + count;
    return true;
}

/* Makes the members from `first` up to `past` begin in order, by pushing them away from one. */
static void spread_members(tw_stem_reach *members, uint32_t first, uint32_t from, uint32_t past)
{
    for (uint32_t i = from + 1; i < past && members[i].waypoint <= members[i - 1].waypoint; i++)
        members[i].waypoint = members[i - 1].waypoint + 1;
    for (uint32_t i = from; i > first && members[i - 1].waypoint >= members[i].waypoint; i--)
        members[i - 1].waypoint = members[i].waypoint - 1;
}

static bool join_host(tw_draper *d, const tw_stem *stem, uint32_t junction)
{
    assert(junction < stem->start); /* a host is drawn before those that join it */
    tw_stem_reach *below = &d->members.items[stem->joins];
    const tw_stem *host = &d->stems.items[below->stem];
    below->waypoint = junction;
    below->is_fixed = true;
    spread_members(d->members.items, host->first, stem->joins, host->first + host->count);

    tw_vec at = d->waypoints.items[junction].at;
    if (tw_equal(d->waypoints.items[d->waypoints.count - 1].at, at))
        return true;
    while (d->waypoints.count > stem->start + 1 &&
           !d->waypoints.items[d->waypoints.count - 1].is_pinned &&
           tw_distance(d->waypoints.items[d->waypoints.count - 1].at, at) < d->cell_m)
        d->waypoints.count--;
    return TW_PUSH(d->job, &d->waypoints,
                   (tw_waypoint){at, (uint32_t)d->stations.count - 1, .is_free = true});
}

/* Halves every segment until each reach can have one. */
static bool make_room(tw_draper *d, const tw_stem *stem)
{
    for (size_t last; (last = d->waypoints.count - 1 - stem->start) < stem->count;) {
        if (!TW_RESERVE(d->job, &d->waypoints, last))
            return false;
        tw_waypoint *line = &d->waypoints.items[stem->start];
        for (size_t i = last; i > 0; i--) {
            line[2 * i] = line[i];
            line[2 * i - 1] = line[i];
            line[2 * i - 1].at = tw_lerp(line[i - 1].at, line[i].at, 0.5);
        }
        d->waypoints.count += last;
    }
    return true;
}

static double sigma_cells(const tw_draper *d, const tw_waypoint *point)
{
    double sigma_m = tw_max(SIGMA_TEXELS * d->terrain->grid.texel_m, SIGMA_WIDTHS * point->width_m);
    return tw_max(SIGMA_CELLS, tw_min(sigma_m, d->corridor_m / 2) / d->cell_m);
}

/* The drawn line gives way on either side of a stretch that has left it. */
static void free_neighbours(const tw_draper *d, tw_waypoint *line, size_t count)
{
    for (int way = 0; way < 2; way++) {
        double left = 0;
        for (size_t i = 0; i < count; i++) {
            tw_waypoint *point = &line[way ? count - 1 - i : i];
            left = point->moved_m > 0 ? 3 * sigma_cells(d, point) : left - 1;
            point->is_free |= left > 0 && !point->is_pinned;
        }
    }
}

static bool turns_too_tightly(const tw_waypoint *b)
{
    tw_vec in = tw_sub(b[0].at, b[-1].at);
    tw_vec out = tw_sub(b[1].at, b[0].at);
    double turn = tw_distance(tw_unit(in), tw_unit(out));
    return turn * LEAST_RADIUS_WIDTHS * b->width_m > (tw_length(in) + tw_length(out)) / 2;
}

/* One pass of the weights 1, 2, 1 adds half a cell squared to sigma squared. */
static bool relax(const tw_draper *d, tw_waypoint *line, size_t count, int pass)
{
    bool any = false;
    bool was_tight = false;
    bool is_tight = count > 2 && turns_too_tightly(&line[1]);
    tw_vec before = line[0].at;
    for (size_t i = 1; i + 1 < count; i++) {
        tw_vec here = line[i].at;
        double sigma = sigma_cells(d, &line[i]);
        bool next_is_tight = i + 2 < count && turns_too_tightly(&line[i + 1]);
        if (line[i].is_free &&
            (pass < 2 * sigma * sigma || was_tight || is_tight || next_is_tight)) {
            line[i].at = tw_lerp(here, tw_lerp(before, line[i + 1].at, 0.5), 0.5);
            any = true;
        }
        before = here;
        was_tight = is_tight;
        is_tight = next_is_tight;
    }
    return any;
}

static float distance_to_drawn_m(const tw_draper *d, const tw_waypoint *point)
{
    const tw_station *stations = d->stations.items;
    double least_m = INFINITY;
    for (uint32_t i = point->station > NEAR_STATIONS ? point->station - NEAR_STATIONS : 0;
         i < point->station + NEAR_STATIONS && i + 1 < d->stations.count; i++)
        least_m =
            tw_min(least_m, tw_segment_distance(stations[i].at, stations[i + 1].at, point->at));
    return (float)least_m;
}

static void smooth(const tw_draper *d, tw_stem *stem)
{
    tw_waypoint *line = &d->waypoints.items[stem->start];
    size_t count = stem->end - stem->start + 1;
    for (size_t i = 0; i < count; i++) {
        line[i].width_m = d->stations.items[line[i].station].width_m;
        line[i].moved_m = line[i].is_free ? (float)d->cell_m : 0;
    }
    free_neighbours(d, line, count);
    for (int pass = 0; pass < MOST_PASSES && relax(d, line, count, pass);)
        pass++;
    stem->box = TW_EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        line[i].moved_m = line[i].is_free ? distance_to_drawn_m(d, &line[i]) : 0;
        stem->box = tw_box_add(stem->box, line[i].at);
    }
}

/* Each reach begins abreast of where it did, until a tributary chooses a better place. */
static void share_out(const tw_draper *d, const tw_stem *stem)
{
    assert(stem->end - stem->start >= stem->count);
    uint32_t at = stem->start;
    for (uint32_t i = 0; i < stem->count; i++) {
        tw_stem_reach *member = &d->members.items[stem->first + i];
        while (at < stem->end - (stem->count - i) &&
               d->waypoints.items[at].station < member->station)
            at++;
        member->is_fixed = d->waypoints.items[at].is_pinned;
        member->waypoint = at++;
    }
}

bool tw_draper_move_stem(tw_draper *d, tw_stem *stem)
{
    bool may_move = d->corridor_m >= LEAST_CORRIDOR_CELLS * d->cell_m;
    bool joins = stem->joins != TW_NOWHERE;
    uint32_t junction = joins ? d->members.items[stem->joins].waypoint : TW_NOWHERE;
    stem->start = (uint32_t)d->waypoints.count;
    if (!list_stations(d, stem, may_move ? d->cell_m : INFINITY) ||
        (may_move && !seek(d, stem, &junction)) ||
        (d->waypoints.count < stem->start + 2 && !keep_as_drawn(d, stem)) ||
        !restore_pins(d, stem) || (joins && !join_host(d, stem, junction)) || !make_room(d, stem))
        return false;
    stem->end = (uint32_t)d->waypoints.count - 1;
    smooth(d, stem);
    share_out(d, stem);
    for (uint32_t i = stem->start; i <= stem->end; i++) {
        tw_waypoint *point = &d->waypoints.items[i];
        const tw_station *station = &d->stations.items[point->station];
        point->drawn_m = station->along_m;
        point->pin =
            point->is_pinned && tw_equal(point->at, station->at) ? station->point : TW_NOWHERE;
    }
    return true;
}
