/* One cell's pieces of a world's rivers. Lines are cut where they were drawn, and not where they
 * were moved to, since only there are two cells sure to agree. */
#include "sources/drape/world.h"

#include <stdlib.h>

/* Borders are moved by this much, a third of a metre, so that none runs through a point that was
 * drawn at round degrees. */
static const tw_vec BORDER_SHIFT_DEG = {3.1e-6, 2.7e-6};

/* A lake is known by its farthest point this way, in which no drawn shore runs square. */
static const tw_vec OUTERMOST = {0.0137, -1};

/* A cell's land has this many spot heights a side, each the mean of this many samples a side. */
enum {
    SPOTS_ACROSS = 8,
    SAMPLES_A_SPOT = 8,
};

/* A stretch of a drawn reach that is in the cell. */
typedef struct {
    uint32_t reach;
    double from_m, to_m; /* infinite at the reach's own ends */
} stretch;

typedef struct {
    tw_draper *d;
    tw_box box;
    tw_laid_cell *cell;
    TW_LIST(stretch) stretches;
} cutter;

/* Shares of the way along a segment. It is empty unless the first is the less. */
typedef struct {
    double from, to;
} span;

/* The part of a-b that is in the box. */
static span clip(tw_box box, tw_vec a, tw_vec b)
{
    tw_vec low = tw_div(tw_sub(box.min, a), tw_sub(b, a));
    tw_vec high = tw_div(tw_sub(box.max, a), tw_sub(b, a));
    return (span){fmax(0, fmax(fmin(low.x, high.x), fmin(low.y, high.y))),
                  fmin(1, fmin(fmax(low.x, high.x), fmax(low.y, high.y)))};
}

static bool mark(tw_laid_cell *cell, tw_laid_marks *marks, tw_vec degrees, size_t item)
{
    return TW_PUSH(&cell->job, marks, (tw_laid_mark){degrees, (uint32_t)item});
}

static bool find_stretches(cutter *c, uint32_t reach)
{
    tw_laid_cell *cell = c->cell;
    const tw_point *points = tw_reach_head(c->d->network, reach);
    tw_vec b = tw_frame_unproject(&cell->frame, points->at);
    bool is_inside = tw_box_holds(c->box, b);
    stretch s = {reach, -INFINITY, INFINITY};
    double along_m = 0;
    for (uint32_t i = 1; i < c->d->network->reaches.items[reach].count; i++) {
        tw_vec a = b;
        b = tw_frame_unproject(&cell->frame, points[i].at);
        double length_m = tw_distance(points[i - 1].at, points[i].at);
        span t = clip(c->box, a, b);
        if (!is_inside && t.from < t.to) {
            s = (stretch){reach, along_m + t.from * length_m, INFINITY};
            if (!mark(cell, &cell->entries, tw_lerp(a, b, t.from), c->stretches.count))
                return false;
            is_inside = true;
        }
        if (is_inside && !tw_box_holds(c->box, b)) {
            s.to_m = along_m + t.to * length_m;
            if (!mark(cell, &cell->exits, tw_lerp(a, b, t.to), c->stretches.count) ||
                !TW_PUSH(c->d->job, &c->stretches, s))
                return false;
            is_inside = false;
        }
        along_m += length_m;
    }
    return !is_inside || TW_PUSH(c->d->job, &c->stretches, s);
}

/* Where a new line first comes abreast of a place on the drawn one, counted in its points. */
static double find_abreast(const float *drawn_m, uint32_t count, double along_m)
{
    uint32_t i = 0;
    while (i < count && drawn_m[i] <= along_m)
        i++;
    if (i == 0 || i == count)
        return i - (i > 0);
    return i - (drawn_m[i] - along_m) / (drawn_m[i] - drawn_m[i - 1]);
}

static bool add_point(const cutter *c, const tw_reach *reach, double place)
{
    tw_laid_cell *cell = c->cell;
    uint32_t i = reach->first + (uint32_t)place;
    const tw_point *a = &c->d->network->points.items[i];
    tw_point point = *a;
    if (place > floor(place)) {
        point.at = tw_lerp(a[0].at, a[1].at, place - floor(place));
        point.width_m = (float)tw_mix(a[0].width_m, a[1].width_m, place - floor(place));
    }
    point.reach = (uint32_t)cell->pieces.reaches.count;
    return TW_PUSH(&cell->job, &cell->pieces.points, point) &&
           TW_PUSH(&cell->job, &cell->side_slopes, tw_side_slope(c->d->terrain, &point)) &&
           TW_PUSH(&cell->job, &cell->soundings, c->d->soundings[i]);
}

static bool add_piece(const cutter *c, stretch s)
{
    tw_network *pieces = &c->cell->pieces;
    const tw_reach *reach = &c->d->network->reaches.items[s.reach];
    const float *drawn_m = &c->d->drawn_m.items[reach->first];
    double from = find_abreast(drawn_m, reach->count, s.from_m);
    double to = find_abreast(drawn_m, reach->count, s.to_m);
    tw_reach piece = *reach;
    piece.first = (uint32_t)pieces->points.count;
    piece.end = isinf(s.to_m) && reach->end != TW_END_JOIN ? reach->end : TW_END_EDGE;
    bool ok = add_point(c, reach, from);
    for (uint32_t i = (uint32_t)from + 1; ok && i < to; i++)
        ok = add_point(c, reach, i);
    ok = ok && add_point(c, reach, to);
    piece.count = (uint32_t)pieces->points.count - piece.first;
    return ok && TW_PUSH(&c->cell->job, &pieces->reaches, piece);
}

/* The junctions and mouths that were drawn in the cell. */
static bool link_pieces(const cutter *c)
{
    const tw_network *network = c->d->network;
    tw_network *pieces = &c->cell->pieces;
    uint32_t *heads = TW_NEW(c->d->job, uint32_t, network->reaches.count); /* pieces, plus one */
    uint32_t *tails = TW_NEW(c->d->job, uint32_t, network->reaches.count);
    if (!heads || !tails)
        return false;
    for (uint32_t i = 0; i < c->stretches.count; i++) {
        stretch s = c->stretches.items[i];
        heads[s.reach] = isinf(s.from_m) ? i + 1 : heads[s.reach];
        tails[s.reach] = isinf(s.to_m) ? i + 1 : 0;
    }
    for (size_t i = 0; i < network->links.count; i++) {
        tw_link link = {tails[network->links.items[i].from], heads[network->links.items[i].to]};
        if (link.from && link.to &&
            !TW_PUSH(&c->cell->job, &pieces->links, (tw_link){link.from - 1, link.to - 1}))
            return false;
    }
    for (size_t i = 0; i < network->mouths.count; i++) {
        tw_mouth mouth = network->mouths.items[i];
        mouth.reach = tails[mouth.reach] - 1;
        if (mouth.reach != TW_NO_REACH && !TW_PUSH(&c->cell->job, &pieces->mouths, mouth))
            return false;
    }
    return true;
}

/* A lake that crosses the border is known there. One that only a neighbour's area overlaps is whole
 * in both, and is known by its outermost point. */
static bool mark_shores(const cutter *c)
{
    const tw_draper *d = c->d;
    tw_laid_cell *cell = c->cell;
    const tw_rings *shores = &d->network->shores;
    for (uint32_t i = 0; i < d->stills.count; i++)
        if (!mark(cell, &cell->shores, (tw_vec){0, 90}, i) ||
            !TW_PUSH(&cell->job, &cell->stills, d->stills.items[i]))
            return false;
    for (size_t r = 0; r < shores->rings.count; r++) {
        tw_ring ring = shores->rings.items[r];
        tw_vec b = tw_frame_unproject(&cell->frame, shores->points.items[ring.first]);
        for (uint32_t i = ring.first; i + 1 < ring.first + ring.count; i++) {
            tw_vec a = b;
            b = tw_frame_unproject(&cell->frame, shores->points.items[i + 1]);
            uint32_t water = d->water_of[i];
            span t = clip(c->box, a, b);
            if (water < d->stills.count &&
                tw_dot(tw_sub(a, cell->shores.items[water].degrees), OUTERMOST) > 0)
                cell->shores.items[water].degrees = a;
            if (water == TW_IN_CHANNEL || t.from >= t.to)
                continue;
            if ((t.from > 0 && !mark(cell, &cell->shores, tw_lerp(a, b, t.from), water)) ||
                (t.to < 1 && !mark(cell, &cell->shores, tw_lerp(a, b, t.to), water)))
                return false;
        }
    }
    return true;
}

static bool take_spot_heights(const cutter *c)
{
    tw_laid_cell *cell = c->cell;
    tw_vec step = tw_scale(tw_sub(c->box.max, c->box.min), 1.0 / (SPOTS_ACROSS * SAMPLES_A_SPOT));
    double land = 0;
    double voids = 0;
    for (int i = 0; i < SPOTS_ACROSS * SPOTS_ACROSS; i++) {
        tw_spot_height sum = {{0, 0}, 0};
        double count = 0;
        for (int k = 0; k < SAMPLES_A_SPOT * SAMPLES_A_SPOT; k++) {
            div_t spot = div(i, SPOTS_ACROSS);
            div_t sample = div(k, SAMPLES_A_SPOT);
            tw_vec steps = {spot.rem * SAMPLES_A_SPOT + sample.rem + 0.5,
                            spot.quot * SAMPLES_A_SPOT + sample.quot + 0.5};
            tw_vec degrees = tw_add(c->box.min, tw_mul(step, steps));
            tw_vec at = tw_frame_project(&cell->frame, degrees);
            double ground_m = tw_draper_ground_m(c->d, at);
            if (tw_draper_water_at(c->d, at) == TW_IN_SEA) {
                cell->has_sea |= !isnan(ground_m);
                continue;
            }
            land++;
            voids += isnan(ground_m) != 0;
            count += !isnan(ground_m);
            if (!isnan(ground_m))
                sum = (tw_spot_height){tw_add(sum.at, degrees), sum.height_m + ground_m};
        }
        if (count > 0 &&
            !TW_PUSH(&cell->job, &cell->spots,
                     (tw_spot_height){tw_scale(sum.at, 1 / count), sum.height_m / count}))
            return false;
    }
    cell->void_share = land > 0 ? voids / land : 0;
    return true;
}

bool tw_laid_cell_make(tw_draper *d, tw_box degrees, tw_laid_cell *cell)
{
    cutter c = {d, tw_box_move(degrees, BORDER_SHIFT_DEG), .cell = cell};
    bool ok = true;
    for (uint32_t i = 0; ok && i < d->network->reaches.count; i++)
        ok = find_stretches(&c, i);
    ok = ok && tw_draper_lay_lines(d, d->job);
    for (size_t i = 0; ok && i < c.stretches.count; i++)
        ok = add_piece(&c, c.stretches.items[i]);
    cell->moved = d->draped->moved;
    return ok && link_pieces(&c) && mark_shores(&c) && take_spot_heights(&c);
}
