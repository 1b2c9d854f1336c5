/* The ground on either side of a drawn line, and what it would cost the river to run there.
 *
 * A square's cost is its height, plus a charge for its distance from the line and for any ridge on
 * the way. The least across the corridor is then taken off, so that a valley's floor is free
 * whatever its height, and no path gains much by being short. */
#include "runtime/base/heap.h"
#include "sources/drape/draper.h"

enum {
    PAGE = 32,          /* squares a side */
    FLOOR_STATIONS = 2, /* either way, since a station may be nearest to few squares or none */
};

/* A line moves a kilometre only to ground that is 10 m lower, so it stays put on a flood plain. */
static const double PULL = 0.01;

/* About the noise of satellite heights on open ground. No line moves to gain less. */
static const double NOISE_M = 2;

/* Ground behind a ridge counts as no lower than the hollow before it, unless it is lower by this
 * many times the ridge's height. */
static const double RIDGE_WEIGHT = 4;

/* Where a line crosses a step in its valley aslant, the top and the foot lie abreast. Ground that
 * is no higher than the floor a little upstream costs at most this, or the path would shun the top.
 */
static const double UPPER_FLOOR_M = 15;

/* For running beside a river that has its place already, and for crossing it. */
static const double BESIDE_M = 30, ACROSS_M = 3000;

static bool is_in_lattice(const tw_corridor *c, int32_t x, int32_t y)
{
    return x >= 0 && y >= 0 && x < c->columns * PAGE && y < c->rows * PAGE;
}

static uint32_t **page_of(const tw_corridor *c, int32_t x, int32_t y)
{
    return &c->pages[(size_t)(y / PAGE) * (size_t)c->columns + (size_t)(x / PAGE)];
}

/* A page holds each square's index plus one. */
static size_t slot_of(int32_t x, int32_t y)
{
    return (size_t)y % PAGE * PAGE + (size_t)x % PAGE;
}

tw_lattice_square *tw_corridor_square(const tw_corridor *c, int32_t x, int32_t y)
{
    const uint32_t *page = is_in_lattice(c, x, y) ? *page_of(c, x, y) : NULL;
    return page && page[slot_of(x, y)] ? &c->squares.items[page[slot_of(x, y)] - 1] : NULL;
}

static tw_lattice_square *add_square(tw_corridor *c, tw_lattice_square square)
{
    assert(is_in_lattice(c, square.x, square.y));
    uint32_t **page = page_of(c, square.x, square.y);
    if (!*page)
        *page = TW_NEW(c->job, uint32_t, (size_t)PAGE * PAGE);
    if (!*page || !TW_PUSH(c->job, &c->squares, square))
        return NULL;
    (*page)[slot_of(square.x, square.y)] = (uint32_t)c->squares.count;
    return &c->squares.items[c->squares.count - 1];
}

static tw_vec in_cells(const tw_corridor *c, tw_vec at)
{
    return tw_scale(tw_sub(at, c->origin), 1 / c->draper->cell_m);
}

/* Slides along the line for as long as that comes nearer. */
static void find_station(const tw_corridor *c, tw_lattice_square *square)
{
    const tw_station *stations = c->draper->stations.items;
    tw_vec at = tw_lattice_square_at(c, square);
    double away_m = tw_distance(at, stations[square->station].at);
    for (int way = -1; way <= 1; way += 2) {
        for (uint32_t i = square->station + (uint32_t)way;
             i < c->draper->stations.count && tw_distance(at, stations[i].at) < away_m;
             i += (uint32_t)way) {
            away_m = tw_distance(at, stations[i].at);
            square->station = i;
        }
    }
    square->away_m = (float)away_m;
}

static bool queue_square(tw_corridor *c, tw_heap *heap, tw_lattice_square offered)
{
    tw_lattice_square *known = tw_corridor_square(c, offered.x, offered.y);
    if (known && (known->is_done || known->station == offered.station))
        return true;
    find_station(c, &offered);
    bool is_held = offered.away_m > c->draper->stations.items[offered.station].slack_m &&
                   !tw_lattice_square_is_on_line(c, &offered);
    if (is_held || offered.away_m > c->draper->corridor_m ||
        (known && known->away_m <= offered.away_m))
        return true;
    if (known)
        *known = offered;
    else
        known = add_square(c, offered);
    return known && tw_heap_push(c->job, heap, tw_key_of_float(offered.away_m),
                                 (uint32_t)(known - c->squares.items));
}

static bool queue_around(tw_corridor *c, tw_heap *heap, tw_lattice_square middle)
{
    for (int32_t y = middle.y - 1; y <= middle.y + 1; y++)
        for (int32_t x = middle.x - 1; x <= middle.x + 1; x++)
            if (!queue_square(c, heap,
                              (tw_lattice_square){x, y, middle.station, .goal = TW_NOWHERE}))
                return false;
    return true;
}

/* A ridge is as high as the lesser of its two sides. */
static void measure_ridge(tw_lattice_square *square, const tw_lattice_square *from)
{
    square->low_m = square->crest_m = square->ground_m;
    if (!from || isnan(from->ground_m))
        return;
    square->ridge_m = fmaxf(from->ridge_m, from->crest_m - fmaxf(from->low_m, square->ground_m));
    square->hollow_m = square->ridge_m > from->ridge_m ? from->low_m : from->hollow_m;
    if (square->ground_m > from->low_m) {
        square->low_m = from->low_m;
        square->crest_m = fmaxf(from->crest_m, square->ground_m);
    }
}

/* The square before this one on the straight way out from the line. NULL on the line itself. */
static const tw_lattice_square *inward_of(const tw_corridor *c, const tw_lattice_square *square)
{
    tw_vec to_line =
        tw_sub(c->draper->stations.items[square->station].at, tw_lattice_square_at(c, square));
    double longer_m = tw_max(fabs(to_line.x), fabs(to_line.y));
    if (tw_lattice_square_is_on_line(c, square))
        return NULL;
    const tw_lattice_square *inward =
        tw_corridor_square(c, square->x + (int32_t)rint(to_line.x / longer_m),
                           square->y + (int32_t)rint(to_line.y / longer_m));
    return inward && inward->is_done ? inward : NULL;
}

/* Voids and still water take the last height on the way out, so that they draw no river. */
static void price(const tw_corridor *c, tw_lattice_square *square)
{
    const tw_draper *d = c->draper;
    const tw_lattice_square *from = inward_of(c, square);
    double line_m = d->stations.items[square->station].ground_m;
    tw_vec at = tw_lattice_square_at(c, square);
    double ground_m = isnan(line_m) ? NAN : tw_draper_ground_m(d, at);
    if (!isnan(line_m) && (isnan(ground_m) || tw_draper_water_at(d, at) != TW_ON_LAND))
        ground_m = from && !isnan(from->ground_m) ? from->ground_m : line_m;
    square->ground_m = (float)ground_m;
    measure_ridge(square, from);
    double cost_m = tw_lattice_square_is_on_line(c, square) ? 0 : NOISE_M + PULL * square->away_m;
    if (!isnan(line_m))
        cost_m += tw_clamp(square->hollow_m, ground_m,
                           ground_m + RIDGE_WEIGHT * tw_max(square->ridge_m - 2 * NOISE_M, 0));
    square->cost_m = (float)cost_m;
}

static bool spread(tw_corridor *c)
{
    tw_heap heap = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < c->draper->stations.count; i++) {
        tw_vec at = in_cells(c, c->draper->stations.items[i].at);
        tw_lattice_square middle = {
            .x = (int32_t)rint(at.x), .y = (int32_t)rint(at.y), .station = i};
        ok = queue_around(c, &heap, middle);
    }
    for (uint32_t key; ok && heap.count > 0;) {
        tw_lattice_square *square = &c->squares.items[tw_heap_pop(&heap, &key)];
        if (square->is_done)
            continue;
        square->is_done = true;
        price(c, square);
        ok = queue_around(c, &heap, *square);
    }
    return ok;
}

static double floor_near(const tw_draper *d, uint32_t index)
{
    const tw_station *stations = d->stations.items;
    double floor_m = INFINITY;
    for (uint32_t i = index > FLOOR_STATIONS ? index - FLOOR_STATIONS : 0;
         i <= index + FLOOR_STATIONS && i < d->stations.count; i++)
        if (!isnan(stations[i].ground_m) == !isnan(stations[index].ground_m))
            floor_m = tw_min(floor_m, stations[i].floor_m);
    return floor_m;
}

static float highest_floor_above(const tw_draper *d, uint32_t index)
{
    const tw_station *stations = d->stations.items;
    float highest_m = -INFINITY;
    for (uint32_t i = index;
         i-- > 0 && stations[index].along_m - stations[i].along_m < d->corridor_m;)
        if (!isnan(stations[i].ground_m) && isfinite(stations[i].floor_m))
            highest_m = fmaxf(highest_m, stations[i].floor_m);
    return isnan(stations[index].ground_m) ? -INFINITY : highest_m;
}

static void subtract_floor(const tw_corridor *c)
{
    tw_station *stations = c->draper->stations.items;
    tw_lattice_square *end = c->squares.items + c->squares.count;
    for (const tw_lattice_square *s = c->squares.items; s < end; s++)
        stations[s->station].floor_m = fminf(stations[s->station].floor_m, s->cost_m);
    for (uint32_t i = 0; i < c->draper->stations.count; i++)
        stations[i].upper_floor_m = highest_floor_above(c->draper, i);
    for (tw_lattice_square *s = c->squares.items; s < end; s++)
        s->cost_m = (float)tw_min(s->cost_m - floor_near(c->draper, s->station),
                                  UPPER_FLOOR_M +
                                      tw_max(s->cost_m - stations[s->station].upper_floor_m, 0));
}

void tw_corridor_visit(const tw_corridor *c, uint32_t waypoint, double radius_m,
                       tw_lattice_square_visitor *visit)
{
    tw_vec at = in_cells(c, c->draper->waypoints.items[waypoint].at);
    double radius = radius_m / c->draper->cell_m;
    tw_box box = tw_box_overlap(tw_box_grow((tw_box){at, at}, radius),
                                (tw_box){{0, 0}, {c->columns * PAGE, c->rows * PAGE}});
    if (tw_box_is_empty(box))
        return;
    for (int32_t y = (int32_t)ceil(box.min.y); y <= box.max.y; y++) {
        for (int32_t x = (int32_t)ceil(box.min.x); x <= box.max.x; x++) {
            tw_lattice_square *square = tw_corridor_square(c, x, y);
            if (square && tw_distance(at, (tw_vec){x, y}) <= radius)
                visit(c, square, waypoint);
        }
    }
}

/* Two rivers that both lie as they were drawn have no quarrel. */
static void crowd(const tw_corridor *c, tw_lattice_square *square, uint32_t waypoint)
{
    const tw_waypoint *other = &c->draper->waypoints.items[waypoint];
    bool is_across = tw_distance(tw_lattice_square_at(c, square), other->at) <= c->draper->cell_m;
    if (other->is_free || !tw_lattice_square_is_on_line(c, square))
        square->crowding_m = (float)tw_max(square->crowding_m, is_across ? ACROSS_M : BESIDE_M);
}

static void mark_other_rivers(const tw_corridor *c, const tw_stem *stem, tw_box box)
{
    const tw_draper *d = c->draper;
    double own_m = d->stations.items[d->stations.count - 1].width_m;
    for (const tw_stem *other = d->stems.items; other < stem; other++) {
        for (uint32_t i = other->start; tw_boxes_meet(box, other->box) && i <= other->end; i++) {
            double clear_m = (own_m + d->waypoints.items[i].width_m) / 2 + 2 * d->cell_m;
            tw_corridor_visit(c, i, tw_min(clear_m, d->corridor_m), crowd);
        }
    }
}

bool tw_corridor_price(tw_job *job, const tw_draper *d, const tw_stem *stem, tw_corridor *c)
{
    tw_box box = TW_EMPTY_BOX;
    for (size_t i = 0; i < d->stations.count; i++)
        box = tw_box_add(box, d->stations.items[i].at);
    box = tw_box_grow(box, d->corridor_m + 3 * d->cell_m);
    *c = (tw_corridor){.job = job, .draper = d, .origin = box.min};
    tw_vec size = in_cells(c, box.max);
    c->columns = (int32_t)(size.x / PAGE) + 1;
    c->rows = (int32_t)(size.y / PAGE) + 1;
    c->pages = TW_NEW(job, uint32_t *, (size_t)c->columns * (size_t)c->rows);
    if (!c->pages || !spread(c))
        return false;
    subtract_floor(c);
    mark_other_rivers(c, stem, box);
    return true;
}
