/* The outlines of an area with surveyed banks: its shores as they are, united with its ribbons. */
#include "export/outlines.h"
#include "runtime/area/area.h"
#include "sources/shapes/merge.h"

/* A chord of this angle misses its arc by a two-hundredth of the radius. */
static const double ARC_STEP_RAD = 0.2;

/* A ribbon that overruns its banks by less than this is taken to lie within them. */
static const double OVERRUN_M = 0.25;

/* A ring that is smaller may collapse when its corners are rounded. */
static const double LEAST_AREA_M2 = 0.01;

/* A line that is straight in metres is bent in degrees, by a millimetre in this length. */
static const double LONGEST_EDGE_M = 200;

/* Polygons are merged in degrees. This puts the area on the equator at about its own size, and
 * loses no bit. */
static const double DEGREES_A_METRE = 0x1p-17;

static void scale(tw_line *line, double factor)
{
    for (size_t i = 0; i < line->count; i++)
        line->items[i] = tw_scale(line->items[i], factor);
}

static bool is_within_banks(const tw_area *area, const tw_point *a)
{
    for (int k = 0; k <= 2; k++) {
        double half_m = tw_mix(a[0].width_m, a[1].width_m, k / 2.0) / 2;
        tw_vec at = tw_lerp(a[0].at, a[1].at, k / 2.0);
        if (tw_true_shore(area, at, half_m + OVERRUN_M).bank_m > tw_min(OVERRUN_M - half_m, 0))
            return false;
    }
    return true;
}

/* The right side of a ribbon where it turns at `p`, from one unit heading to another. On the inside
 * of a bend it goes by way of the centre line, and so loops over water that it already holds. */
static bool add_turn(tw_job *job, tw_line *outline, const tw_point *p, tw_vec from, tw_vec to)
{
    double angle =
        tw_equal(from, tw_scale(to, -1)) ? M_PI : atan2(tw_cross(from, to), tw_dot(from, to));
    tw_vec spoke = tw_scale(tw_left(from), -p->width_m / 2);
    int steps = angle > 0 ? (int)ceil(angle / ARC_STEP_RAD) : 1;
    bool ok = true;
    for (int i = 0; ok && i <= steps; i++) {
        tw_vec turn = {cos(angle * i / steps), sin(angle * i / steps)};
        ok = (angle >= 0 || i == 0 || TW_PUSH(job, outline, p->at)) &&
             TW_PUSH(job, outline, tw_add(p->at, tw_turn(spoke, turn)));
    }
    return ok;
}

/* Down one side of the points from `first` to `last`, and back up the other. */
static bool add_ribbon(tw_job *job, const tw_point *first, const tw_point *last, tw_rings *polygons)
{
    tw_vec heading = tw_unit(tw_sub(first->at, first[1].at));
    bool ok = true;
    for (const tw_point *p = first; ok && p < last; p++) {
        tw_vec next = tw_unit(tw_sub(p[1].at, p->at));
        ok = add_turn(job, &polygons->points, p, heading, next);
        heading = next;
    }
    for (const tw_point *p = last; ok && p > first; p--) {
        tw_vec next = tw_unit(tw_sub(p[-1].at, p->at));
        ok = add_turn(job, &polygons->points, p, heading, next);
        heading = next;
    }
    return ok && tw_rings_close(job, polygons, (uint32_t)polygons->rings.count + 1);
}

/* The shores are one polygon, and each run of a ribbon that is outside them another. */
static bool list_polygons(tw_job *job, const tw_area *area, tw_rings *polygons)
{
    const tw_network *network = &area->network;
    bool ok = true;
    for (size_t i = 0; ok && i < network->shores.rings.count; i++) {
        tw_ring ring = network->shores.rings.items[i];
        ok = tw_rings_add(job, polygons, &network->shores.points.items[ring.first], ring.count, 0);
    }
    const tw_point *points = network->points.items;
    for (size_t first = 0, last = 0; ok && first < network->points.count; first = ++last) {
        while (tw_is_segment(network, last) && !tw_equal(points[last].at, points[last + 1].at) &&
               !is_within_banks(area, &points[last]))
            last++;
        ok = last == first || add_ribbon(job, &points[first], &points[last], polygons);
    }
    return ok;
}

bool tw_outlines_unite(const tw_export *export, tw_rings *rings)
{
    tw_job *job = export->job;
    tw_rings polygons = {0};
    tw_rings united = {0};
    tw_vec corner = tw_scale(tw_grid_box(&export->area->header.grid).max, DEGREES_A_METRE);
    tw_merge merge = {.polygons = &polygons,
                      .source = export->area->file.name,
                      .window = {tw_scale(corner, -1), corner}};
    bool ok = list_polygons(job, export->area, &polygons);
    scale(&polygons.points, DEGREES_A_METRE);
    ok = ok && tw_polygons_merge(job, &merge, &united);
    scale(&united.points, 1 / DEGREES_A_METRE);
    uint32_t outer = 0;
    for (uint32_t r = 0; ok && r < united.rings.count; r++) {
        tw_ring ring = united.rings.items[r];
        double area_m2 = tw_ring_area_m2(&united, ring);
        if (fabs(area_m2) < LEAST_AREA_M2)
            continue;
        outer = area_m2 > 0 ? (uint32_t)rings->rings.count : outer;
        const tw_vec *corners = &united.points.items[ring.first];
        for (const tw_vec *at = corners; ok && at + 1 < corners + ring.count; at++) {
            int parts = (int)ceil(tw_distance(at[0], at[1]) / LONGEST_EDGE_M);
            for (int k = 0; ok && k < parts; k++)
                ok = TW_PUSH(job, &rings->points, tw_lerp(at[0], at[1], (double)k / parts));
        }
        ok = ok && tw_rings_close(job, rings, outer);
    }
    return ok;
}
