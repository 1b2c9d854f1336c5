/* The level of the water beside each point of the shores.
 *
 * A river's bank has that of the centre line that it looks out on. What lies between two such
 * stretches of a ring is a dock or a dead end, and has the level of its mouth. */
#include "runtime/base/sort.h"
#include "runtime/geo/polyline.h"
#include "sources/drape/draper.h"

/* A bank looks out on a line whose ribbon is within its own width of it, and this much more. */
static const double SIGHT_M = 50;

/* A line is in another's water if it is in a ribbon this many times as wide as its own. */
static const double HOST_WIDTHS = 1.5;

/* A dead end may be a stream that no line follows, and climb. It does so only this far from its
 * mouth, no more steeply than this, and stays this far under the ground, which may be trees. */
static const double DOCK_M = 300, STEEPEST_DEAD_END = 0.15, UNDER_GROUND_M = 3;

/* A point of a dead end's banks. */
typedef struct {
    double away_m; /* from its mouth; it comes first, for sorting */
    float ground_m;
    uint32_t point;
} dead_end_point;

typedef struct {
    const tw_draper *d;
    tw_network *network;
    tw_box_tree lines; /* of the segments that touch the water */
    TW_LIST(dead_end_point) dead_end;
} bank_leveller;

/* One may span a pool with both its ends on the shore, where only rounding makes them wet or dry.
 */
static bool touches_water(const tw_draper *d, uint32_t segment)
{
    const tw_point *a = &d->network->points.items[segment];
    return d->soundings[segment].water != TW_ON_LAND ||
           d->soundings[segment + 1].water != TW_ON_LAND ||
           tw_edge_tree_meets(&d->edges, &d->network->shores, a[0].at, a[1].at);
}

static bool index_lines(bank_leveller *l)
{
    for (uint32_t i = 0; i < l->network->points.count; i++) {
        if (!tw_is_segment(l->network, i) || !touches_water(l->d, i))
            continue;
        const tw_point *a = &l->network->points.items[i];
        tw_box_node leaf = {tw_segment_box(a[0].at, a[1].at),
                            tw_max(a[0].width_m, a[1].width_m) / 2, i, 1};
        if (!TW_PUSH(l->d->job, &l->lines, leaf))
            return false;
    }
    return tw_box_tree_build(l->d->job, &l->lines);
}

typedef struct {
    uint32_t segment; /* or TW_NO_SEGMENT */
    tw_vec at;
    double gap_m, width_m, height_m; /* the first is from the ribbon, and negative in it */
} abreast;

/* On the nearest ribbon within `reach_m` that is at least that wide, or else the deepest round p.
 */
static abreast find_abreast(const bank_leveller *l, tw_vec p, double reach_m, double least_width_m)
{
    abreast best = {.segment = TW_NO_SEGMENT};
    tw_box_search search;
    tw_box_search_begin(&search, &l->lines, (tw_box){p, p}, reach_m);
    for (uint32_t i; tw_box_search_next(&search, &i);) {
        const tw_point *a = &l->network->points.items[i];
        double t = tw_nearest_along(a[0].at, a[1].at, p);
        tw_vec at = tw_lerp(a[0].at, a[1].at, t);
        double width_m = tw_mix(a[0].width_m, a[1].width_m, t);
        double gap_m = tw_distance(p, at) - width_m / 2;
        if (gap_m < search.reach && width_m >= least_width_m) {
            search.reach = gap_m;
            best = (abreast){i, at, gap_m, width_m, tw_mix(a[0].height_m, a[1].height_m, t)};
        }
    }
    return best;
}

/* A tributary that runs aslant across its host's water falls with that water. */
static bool lie_on_hosts(const bank_leveller *l)
{
    for (size_t i = 0; i < l->network->points.count; i++) {
        tw_point *point = &l->network->points.items[i];
        if (l->d->soundings[i].water != TW_IN_CHANNEL)
            continue;
        abreast host = find_abreast(l, point->at, 0, HOST_WIDTHS * point->width_m);
        if (host.segment == TW_NO_SEGMENT)
            continue;
        /* A line that narrows lies in the round end of its own wider part. */
        tw_vec away = tw_sub(point->at, host.at);
        const tw_point *a = &l->network->points.items[host.segment];
        if (a->reach != point->reach &&
            fabs(tw_dot(tw_unit(away), tw_unit(tw_sub(a[1].at, a[0].at)))) < 0.5)
            point->height_m = fmaxf(point->height_m, (float)host.height_m);
    }
    return tw_draper_back_up(l->d);
}

static bool is_in_sight(const bank_leveller *l, tw_vec from, tw_vec to)
{
    const tw_vec sight[] = {tw_lerp(from, to, 0.01), to};
    tw_vec span = tw_sub(sight[1], sight[0]);
    tw_box_search search;
    tw_box_search_begin(&search, &l->d->edges, tw_box_of(sight, 2), 0);
    search.line = sight;
    for (uint32_t i; tw_box_search_next(&search, &i);) {
        const tw_vec *ends = &l->network->shores.points.items[i];
        tw_vec edge = tw_sub(ends[1], ends[0]);
        if (tw_cross(span, tw_sub(ends[0], to)) * tw_cross(span, tw_sub(ends[1], to)) < 0 &&
            tw_cross(edge, tw_sub(sight[0], ends[0])) * tw_cross(edge, tw_sub(to, ends[0])) < 0)
            return false;
    }
    return true;
}

/* NaN for a river's edge. */
static float still_level_m(const tw_draper *d, uint32_t edge)
{
    uint32_t water = d->water_of[edge];
    if (water < d->stills.count)
        return d->stills.items[water].level_m;
    return water == TW_IN_SEA ? d->network->sea_level_m : NAN;
}

/* Leaves NaN where a river's bank looks out on no line. True if any has a level. */
static bool level_open_banks(const bank_leveller *l, tw_ring ring)
{
    bool any = false;
    for (uint32_t k = 0, edges = ring.count - 1; k < edges; k++) {
        tw_bank *bank = &l->network->banks.items[ring.first + k];
        tw_vec at = l->network->shores.points.items[ring.first + k];
        bank->height_m = still_level_m(l->d, ring.first + k);
        if (isnan(bank->height_m))
            bank->height_m = still_level_m(l->d, ring.first + (k + edges - 1) % edges);
        bool has_line = bank->segment != TW_NO_SEGMENT;
        abreast line = has_line || isnan(bank->height_m) ? find_abreast(l, at, INFINITY, 0)
                                                         : (abreast){.segment = TW_NO_SEGMENT};
        bank->segment = has_line ? line.segment : TW_NO_SEGMENT;
        if (isnan(bank->height_m) && line.segment != TW_NO_SEGMENT &&
            line.gap_m <= line.width_m + SIGHT_M && is_in_sight(l, at, line.at))
            bank->height_m = (float)line.height_m;
        any |= !isnan(bank->height_m);
    }
    return any;
}

/* The level is a function of the distance from the mouth, so that both banks have it. It follows
 * the lowest ground farther on, so a bridge or a roof lifts nothing. */
static void climb_dead_end(const bank_leveller *l, double mouth_m, double level_for_m)
{
    dead_end_point *points = l->dead_end.items;
    TW_SORT(&l->dead_end, tw_double_compare);
    for (size_t i = l->dead_end.count; i-- > 1;)
        points[i - 1].ground_m = fminf(points[i - 1].ground_m, points[i].ground_m);
    double rise_m = 0;
    for (size_t i = 1; i < l->dead_end.count; i++) {
        double run_m = points[i].away_m - tw_max(points[i - 1].away_m, level_for_m);
        double room_m = fmax(points[i].ground_m - UNDER_GROUND_M - mouth_m, rise_m);
        rise_m = tw_min(room_m, rise_m + STEEPEST_DEAD_END * tw_max(run_m, 0));
        l->network->banks.items[points[i].point].height_m += (float)rise_m;
    }
}

/* Fills in the points of a ring that lie between two with levels, counted from its first. */
static bool level_dead_end(bank_leveller *l, tw_ring ring, uint32_t from, uint32_t to)
{
    uint32_t edges = ring.count - 1;
    const tw_vec *at = &l->network->shores.points.items[ring.first];
    tw_bank *banks = &l->network->banks.items[ring.first];
    tw_bank ends[] = {banks[from % edges], banks[to % edges]};
    tw_vec mouth = tw_lerp(at[from % edges], at[to % edges], 0.5);
    l->dead_end.count = 0;
    for (uint32_t i = from + 1; i < to; i++) {
        uint32_t k = i % edges;
        /* By the nearer end of the mouth, so that the far end has one level. */
        double before_m = tw_distance(at[k], at[from % edges]);
        double share = before_m / (before_m + tw_distance(at[k], at[to % edges]) + 1e-9);
        banks[k].height_m = (float)tw_mix(ends[0].height_m, ends[1].height_m, share);
        if (banks[k].segment != TW_NO_SEGMENT)
            banks[k].segment = ends[share > 0.5].segment;
        dead_end_point point = {tw_distance(at[k], mouth), (float)tw_draper_ground_m(l->d, at[k]),
                                ring.first + k};
        if (!TW_PUSH(l->d->job, &l->dead_end, point))
            return false;
    }
    climb_dead_end(l, tw_max(ends[0].height_m, ends[1].height_m),
                   DOCK_M + tw_distance(mouth, at[from % edges]));
    return true;
}

static bool level_dead_ends(bank_leveller *l, tw_ring ring)
{
    const tw_bank *banks = &l->network->banks.items[ring.first];
    uint32_t edges = ring.count - 1;
    uint32_t start = 0;
    while (isnan(banks[start].height_m))
        start++;
    for (uint32_t from = start, to; from < start + edges; from = to) {
        for (to = from + 1; isnan(banks[to % edges].height_m);)
            to++;
        if (to > from + 1 && !level_dead_end(l, ring, from, to))
            return false;
    }
    return true;
}

/* Water that no line runs through is all one dead end, from the lowest point of its outline. */
static void level_lowest_point(const bank_leveller *l, tw_ring ring)
{
    uint32_t lowest = ring.first;
    double lowest_m = NAN;
    for (uint32_t i = ring.first; i + 1 < ring.first + ring.count; i++) {
        double ground_m = tw_draper_ground_m(l->d, l->network->shores.points.items[i]);
        lowest = !isnan(ground_m) && !(ground_m >= lowest_m) ? i : lowest;
        lowest_m = fmin(lowest_m, ground_m);
    }
    l->network->banks.items[lowest].height_m =
        isnan(lowest_m) ? l->network->sea_level_m : (float)lowest_m;
}

/* An island that no line passes takes the levels of the outline round it. */
static void level_island(const bank_leveller *l, tw_ring ring, tw_ring outline)
{
    const tw_vec *points = l->network->shores.points.items;
    tw_bank *banks = l->network->banks.items;
    for (uint32_t i = ring.first; i + 1 < ring.first + ring.count; i++) {
        tw_box_search search;
        tw_box_search_begin(&search, &l->d->edges, (tw_box){points[i], points[i]}, INFINITY);
        for (uint32_t k; tw_box_search_next(&search, &k);) {
            double away_m = tw_distance(points[i], points[k]);
            if (k - outline.first < outline.count && away_m < search.reach) {
                search.reach = away_m;
                banks[i].height_m = banks[k].height_m;
            }
        }
    }
}

bool tw_draper_level_banks(tw_draper *d)
{
    tw_network *network = d->network;
    if (network->banks.count == 0)
        return true;
    bank_leveller l = {d, .network = network};
    bool ok = index_lines(&l) && lie_on_hosts(&l);
    const tw_ring *outline = NULL;
    for (size_t r = 0; ok && r < network->shores.rings.count; r++) {
        const tw_ring *ring = &network->shores.rings.items[r];
        if (!outline || tw_ring_area_m2(&network->shores, *ring) > 0)
            outline = ring;
        bool has_level = level_open_banks(&l, *ring);
        if (!has_level && ring == outline)
            level_lowest_point(&l, *ring);
        else if (!has_level)
            level_island(&l, *ring, *outline);
        ok = level_dead_ends(&l, *ring);
        tw_bank *banks = &network->banks.items[ring->first];
        banks[ring->count - 1].height_m = banks->height_m;
        banks[ring->count - 1].segment = banks->segment;
    }
    return ok;
}
