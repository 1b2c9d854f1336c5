/* The cheapest path along a corridor. Its head is free to move aside, and so is its end: along its
 * host, or within the water that it was drawn to. */
#include "runtime/base/heap.h"
#include "runtime/geo/d8.h"
#include "sources/drape/draper.h"

/* What a metre of path costs on the very floor, and what moving an end by a metre does. The second
 * is the greater, or every river would shrink. */
static const double LENGTH_M = 0.5, END_M = 0.75;

/* For each metre of the drawn line that a path leaves out, as it would by cutting off a meander. */
static const double SKIP_M = 6;

/* On the inside of a bend, a step passes more of the line than its own length. */
static const double FREE_STEP_CELLS = 3;

/* For each metre of a straight line to a host that the corridor doesn't reach. */
static const double LEAP_M = 10000;

/* A junction moves by no more than this many corridors: one across its host, and one along. */
static const double JUNCTION_CORRIDORS = 1.5;

/* A path under this share of the drawn line's length has shrunk into a hollow, to which both its
 * ends could move. */
static const double LEAST_LENGTH_SHARE = 0.5;

static const tw_station *last_station(const tw_draper *d)
{
    return &d->stations.items[d->stations.count - 1];
}

static double remaining_m(const tw_draper *d, const tw_lattice_square *square)
{
    return last_station(d)->along_m - d->stations.items[square->station].along_m;
}

/* From a square to the stem's drawn end, by way of a waypoint. */
static double detour_m(const tw_corridor *c, const tw_lattice_square *square, uint32_t waypoint)
{
    tw_vec at = c->draper->waypoints.items[waypoint].at;
    return tw_distance(tw_lattice_square_at(c, square), at) +
           tw_distance(at, last_station(c->draper)->at);
}

static void keep_nearer_goal(const tw_corridor *c, tw_lattice_square *square, uint32_t waypoint)
{
    if (square->goal == TW_NOWHERE ||
        detour_m(c, square, waypoint) < detour_m(c, square, square->goal))
        square->goal = waypoint;
}

/* Junctions keep their order and stay out of surveyed water, and each reach keeps a segment. */
static void mark_goals(const tw_corridor *c, uint32_t joins)
{
    const tw_draper *d = c->draper;
    const tw_stem_reach *members = d->members.items;
    const tw_stem *host = &d->stems.items[members[joins].stem];
    uint32_t above = joins;
    uint32_t below = joins;
    uint32_t past = host->first + host->count;
    while (above > host->first && !members[above].is_fixed)
        above--;
    while (below < past && !members[below].is_fixed)
        below++;
    uint32_t last = (below < past ? members[below].waypoint : host->end) - (below - joins);
    uint32_t first = members[joins].waypoint;
    while (first > members[above].waypoint + (joins - above) &&
           !d->waypoints.items[first - 1].is_pinned)
        first--;
    for (uint32_t i = first; i <= last && (i == first || !d->waypoints.items[i].is_pinned); i++)
        if (tw_distance(d->waypoints.items[i].at, last_station(d)->at) <=
            JUNCTION_CORRIDORS * d->corridor_m)
            tw_corridor_visit(c, i, d->cell_m, keep_nearer_goal);
}

/* A river that goes on beyond the area must not begin or end inside it. */
static bool may_move_end(const tw_corridor *c, const tw_lattice_square *square, tw_vec drawn)
{
    tw_box area = c->draper->area;
    return tw_lattice_square_is_on_line(c, square) ||
           (square->away_m <= c->end_slack_m &&
            (tw_box_holds(area, drawn) || !tw_box_holds(area, tw_lattice_square_at(c, square))));
}

static double cost_to_begin(const tw_corridor *c, const tw_lattice_square *square)
{
    const tw_station *stations = c->draper->stations.items;
    return stations[square->station].along_m <= c->draper->cell_m &&
                   may_move_end(c, square, stations->at)
               ? END_M * tw_distance(tw_lattice_square_at(c, square), stations->at) +
                     SKIP_M * stations[square->station].along_m
               : INFINITY;
}

static double cost_to_join(const tw_corridor *c, const tw_lattice_square *square, uint32_t joins)
{
    const tw_draper *d = c->draper;
    if (square->goal != TW_NOWHERE)
        return END_M * detour_m(c, square, square->goal) + SKIP_M * remaining_m(d, square);
    tw_vec junction = d->waypoints.items[d->members.items[joins].waypoint].at;
    return LEAP_M * (d->cell_m + tw_distance(tw_lattice_square_at(c, square), junction) +
                     remaining_m(d, square));
}

static double cost_to_end(const tw_corridor *c, const tw_stem *stem,
                          const tw_lattice_square *square)
{
    const tw_draper *d = c->draper;
    if (stem->joins != TW_NOWHERE)
        return cost_to_join(c, square, stem->joins);
    tw_vec at = tw_lattice_square_at(c, square);
    tw_vec drawn = last_station(d)->at;
    if (remaining_m(d, square) > d->cell_m || !may_move_end(c, square, drawn))
        return INFINITY;
    tw_end end =
        d->network->reaches.items[d->members.items[stem->first + stem->count - 1].reach].end;
    uint32_t water = end == TW_END_SEA ? TW_IN_SEA : tw_draper_water_at(d, drawn);
    return tw_lattice_square_is_on_line(c, square) || tw_draper_water_at(d, at) == water
               ? END_M * tw_distance(at, drawn) + SKIP_M * remaining_m(d, square)
               : INFINITY;
}

/* Crowding is paid on leaving a square, so a tributary may touch its host for nothing. */
static double cost_to_step(const tw_draper *d, const tw_lattice_square *from,
                           const tw_lattice_square *to)
{
    double length_m = d->cell_m * (from->x != to->x && from->y != to->y ? M_SQRT2 : 1);
    double passed_m = fabs(remaining_m(d, from) - remaining_m(d, to));
    return length_m * (LENGTH_M + (from->cost_m + to->cost_m) / 2 + from->crowding_m) +
           SKIP_M * tw_max(passed_m - FREE_STEP_CELLS * d->cell_m, 0);
}

static bool relax(const tw_corridor *c, tw_heap *heap, tw_lattice_square *square, uint32_t from,
                  double total_m2)
{
    if (!((float)total_m2 < square->total_m2))
        return true;
    square->total_m2 = (float)total_m2;
    square->from = from;
    return tw_heap_push(c->job, heap, tw_key_of_float(square->total_m2),
                        (uint32_t)(square - c->squares.items));
}

static bool step_from(const tw_corridor *c, tw_heap *heap, uint32_t index)
{
    const tw_lattice_square *square = &c->squares.items[index];
    for (int d = 0; d < TW_DIRECTIONS; d++) {
        tw_lattice_square *next =
            tw_corridor_square(c, square->x + TW_STEP_X[d], square->y + TW_STEP_Y[d]);
        if (next && !next->is_done &&
            !relax(c, heap, next, index, square->total_m2 + cost_to_step(c->draper, square, next)))
            return false;
    }
    return true;
}

/* Dijkstra's search. `last` is TW_NOWHERE if there is no path. */
static bool search(const tw_corridor *c, const tw_stem *stem, uint32_t *last)
{
    tw_heap heap = {0};
    bool ok = true;
    *last = TW_NOWHERE;
    for (size_t i = 0; ok && i < c->squares.count; i++) {
        tw_lattice_square *square = &c->squares.items[i];
        square->is_done = false;
        square->total_m2 = INFINITY;
        ok = relax(c, &heap, square, TW_NOWHERE, cost_to_begin(c, square));
    }
    double best_m2 = INFINITY;
    for (uint32_t key; ok && heap.count > 0;) {
        uint32_t index = tw_heap_pop(&heap, &key);
        tw_lattice_square *square = &c->squares.items[index];
        if (square->total_m2 >= best_m2)
            break;
        if (square->is_done)
            continue;
        square->is_done = true;
        double whole_m2 = square->total_m2 + cost_to_end(c, stem, square);
        *last = whole_m2 < best_m2 ? index : *last;
        best_m2 = tw_min(best_m2, whole_m2);
        ok = step_from(c, &heap, index);
    }
    return ok;
}

static bool has_shrunk(const tw_corridor *c, uint32_t last)
{
    const tw_lattice_square *squares = c->squares.items;
    double length_m = c->draper->cell_m; /* which the lattice may take off the ends */
    for (const tw_lattice_square *s = &squares[last]; s->from != TW_NOWHERE; s = &squares[s->from])
        length_m +=
            tw_distance(tw_lattice_square_at(c, s), tw_lattice_square_at(c, &squares[s->from]));
    return length_m < LEAST_LENGTH_SHARE * last_station(c->draper)->along_m;
}

static bool add_stations(tw_draper *d, uint32_t first, uint32_t last)
{
    for (uint32_t i = first; i <= last; i++)
        if (!TW_PUSH(d->job, &d->waypoints, (tw_waypoint){.at = d->stations.items[i].at, i}))
            return false;
    return true;
}

/* Where the path keeps to the drawn line, it takes that line's own points. `next` is the station
 * after the last that was taken, or TW_NOWHERE once the path has left the line. */
static bool add_square(const tw_corridor *c, tw_draper *d, const tw_lattice_square *square,
                       uint32_t *next)
{
    if (!tw_lattice_square_is_on_line(c, square)) {
        *next = TW_NOWHERE;
        return TW_PUSH(
            d->job, &d->waypoints,
            (tw_waypoint){tw_lattice_square_at(c, square), square->station, .is_free = true});
    }
    uint32_t first = *next == TW_NOWHERE ? square->station : *next;
    *next = first > square->station ? first : square->station + 1;
    return add_stations(d, first, square->station);
}

static bool follow(const tw_corridor *c, tw_draper *d, const tw_stem *stem, uint32_t last)
{
    tw_indices path = {0};
    for (uint32_t i = last; i != TW_NOWHERE; i = c->squares.items[i].from)
        if (!TW_PUSH(c->job, &path, i))
            return false;
    uint32_t next = 0;
    while (path.count > 0)
        if (!add_square(c, d, &c->squares.items[path.items[--path.count]], &next))
            return false;
    uint32_t goal = c->squares.items[last].goal;
    bool ends_as_drawn =
        stem->joins == TW_NOWHERE ||
        (goal != TW_NOWHERE && tw_equal(d->waypoints.items[goal].at, last_station(d)->at));
    return !ends_as_drawn || add_stations(d, next, (uint32_t)d->stations.count - 1);
}

bool tw_corridor_seek(tw_corridor *c, tw_draper *d, const tw_stem *stem, uint32_t *junction)
{
    uint32_t last = TW_NOWHERE;
    if (stem->joins != TW_NOWHERE)
        mark_goals(c, stem->joins);
    c->end_slack_m = INFINITY;
    bool ok = search(c, stem, &last);
    /* If it shrinks, its ends are held ever closer to the drawn ones. */
    while (ok && last != TW_NOWHERE && c->end_slack_m >= d->cell_m && has_shrunk(c, last)) {
        c->end_slack_m = tw_min(c->end_slack_m, d->corridor_m) / 2;
        ok = search(c, stem, &last);
    }
    if (!ok)
        return false;
    if (last != TW_NOWHERE && c->squares.items[last].goal != TW_NOWHERE)
        *junction = c->squares.items[last].goal;
    return last == TW_NOWHERE || follow(c, d, stem, last);
}
