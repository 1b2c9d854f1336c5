/* Keeping buildings out of the water. In a town of canals most walls are drawn on the bank itself,
 * or a little over it, so those are set back. Only a building that this can't save is dropped. */
#include "runtime/place/dry.h"
#include "sources/features/map_features.h"

#include <string.h>

/* Well over the rounding of positions. */
static const double CLEARANCE_M = 0.01;

/* A wall moves if it is wet after that share is trimmed from each end. So those that only end at
 * the water stay, if that will do. */
typedef struct {
    double by_m, trimmed;
} attempt;

static const attempt ATTEMPTS[] = {{0.05, 0.4}, {0.05, 0},  {0.5, 0.4},
                                   {0.5, 0},    {1.5, 0.4}, {1.5, 0}};

/* Walls that meet at an angle with a smaller sine than this are in line. */
static const double IN_LINE = 0.25;

/* An edge of a shore, or a segment of a river with half its width. */
typedef struct {
    tw_vec from, to;
    double reach_m;
} water_line;

typedef struct {
    TW_LIST(water_line) lines;
    tw_box_tree tree;
    tw_ring_index shores;
} waters;

/* One building. Its rings are runs of the points. */
typedef struct {
    const tw_vec *points;
    const tw_ring *rings;
    uint32_t ring_count;
} footprint;

static bool add_line(tw_job *job, waters *w, tw_box near, water_line line)
{
    tw_box_node leaf = {tw_box_add((tw_box){line.from, line.from}, line.to), line.reach_m,
                        (uint32_t)w->lines.count, 1};
    return !tw_boxes_meet(near, tw_box_grow(leaf.box, leaf.margin)) ||
           (TW_PUSH(job, &w->lines, line) && TW_PUSH(job, &w->tree, leaf));
}

static bool index_waters(tw_job *job, const tw_network *network, tw_box near, waters *w)
{
    bool ok = tw_ring_index_build(job, &network->shores, &w->shores);
    for (size_t i = 0; ok && i < network->points.count; i++) {
        const tw_point *p = &network->points.items[i];
        if (tw_is_segment(network, i))
            ok = add_line(job, w, near,
                          (water_line){p[0].at, p[1].at,
                                       tw_min(p[0].width_m, p[1].width_m) / 2 + CLEARANCE_M});
    }
    for (size_t i = 0; i < network->shores.rings.count; i++) {
        tw_ring ring = network->shores.rings.items[i];
        const tw_vec *points = &network->shores.points.items[ring.first];
        for (uint32_t k = 1; ok && k < ring.count; k++)
            ok = add_line(job, w, near, (water_line){points[k - 1], points[k], CLEARANCE_M});
    }
    return ok && tw_box_tree_build(job, &w->tree);
}

static tw_shape shape_of(const tw_vec *points, size_t count)
{
    return (tw_shape){&points->x, count, .turn = {1, 0}};
}

/* From `ends[0]` to `ends[1]`. */
static bool wall_is_wet(const waters *w, const tw_vec *ends)
{
    tw_shape wall = shape_of(ends, 2);
    tw_box_search search;
    tw_box_search_begin(&search, &w->tree, tw_box_of(ends, 2), 0);
    for (uint32_t i; tw_box_search_next(&search, &i);) {
        const water_line *line = &w->lines.items[i];
        if (tw_shape_gap_m(&wall, line->from, line->to) < line->reach_m)
            return true;
    }
    return tw_ring_index_find(&w->shores, ends[0]) != NULL;
}

static bool is_under_roof(const footprint *f, tw_vec at)
{
    bool is_under = false;
    for (const tw_ring *ring = f->rings; ring < f->rings + f->ring_count; ring++) {
        tw_shape shape = shape_of(&f->points[ring->first], ring->count);
        is_under ^= tw_shape_distance(&shape, at) < 0;
    }
    return is_under;
}

/* A pond in a courtyard doesn't count. */
static bool is_wet(const waters *w, const footprint *f)
{
    const tw_vec *walls = &f->points[f->rings->first];
    tw_box_search search;
    tw_box_search_begin(&search, &w->tree, tw_box_of(walls, f->rings->count), 0);
    bool is_near = false;
    for (uint32_t i; tw_box_search_next(&search, &i); is_near = true)
        if (is_under_roof(f, w->lines.items[i].from))
            return true;
    for (const tw_ring *ring = f->rings; is_near && ring < f->rings + f->ring_count; ring++)
        for (uint32_t k = 0; k + 1 < ring->count; k++)
            if (wall_is_wet(w, &f->points[ring->first + k]))
                return true;
    return tw_ring_index_find(&w->shores, *walls) != NULL;
}

/* How a corner moves when its two walls move along their normals by those lengths. */
static tw_vec corner_shift(tw_vec before, double before_m, tw_vec after, double after_m)
{
    double sine = tw_cross(before, after);
    if (fabs(sine) < IN_LINE)
        return tw_scale(tw_add(before, after), tw_max(before_m, after_m) / 2);
    return (tw_vec){(before_m * after.y - after_m * before.y) / sine,
                    (after_m * before.x - before_m * after.x) / sine};
}

/* Moves the wet walls of a ring to their left, or if `inward` is -1 their right. False if that
 * turns any wall round. */
static bool set_back(const waters *w, const tw_vec *drawn, uint32_t count, double inward, attempt a,
                     tw_vec *moved)
{
    tw_vec before = {0, 0};
    double before_m = 0;
    for (uint32_t k = 0; k < count; k++) {
        const tw_vec *wall = &drawn[k > 0 ? k - 1 : count - 2];
        tw_vec along = tw_unit(tw_sub(wall[1], wall[0]));
        tw_vec after = {-inward * along.y, inward * along.x};
        const tw_vec part[] = {tw_lerp(wall[0], wall[1], a.trimmed),
                               tw_lerp(wall[1], wall[0], a.trimmed)};
        double after_m = wall_is_wet(w, part) ? a.by_m : 0;
        if (k > 0)
            moved[k - 1] =
                tw_network_round(tw_add(*wall, corner_shift(before, before_m, after, after_m)));
        before = after;
        before_m = after_m;
    }
    moved[count - 1] = moved[0];
    for (uint32_t k = 1; k < count; k++)
        if (!(tw_dot(tw_sub(moved[k], moved[k - 1]), tw_sub(drawn[k], drawn[k - 1])) > 0))
            return false;
    return true;
}

/* `drawn` and `outlines` have the same rings. Returns whether the building, in the second, is dry.
 */
static bool make_dry(const waters *w, const tw_rings *drawn, const footprint *f, tw_rings *outlines)
{
    for (size_t step = 0; step < TW_COUNT(ATTEMPTS); step++) {
        bool is_sound = true;
        for (const tw_ring *ring = f->rings; ring < f->rings + f->ring_count; ring++) {
            bool has_roof_on_left = (tw_ring_area_m2(drawn, *ring) > 0) == (ring == f->rings);
            is_sound &= set_back(w, &drawn->points.items[ring->first], ring->count,
                                 has_roof_on_left ? 1 : -1, ATTEMPTS[step],
                                 &outlines->points.items[ring->first]);
        }
        if (is_sound && !is_wet(w, f))
            return true;
    }
    return false;
}

bool tw_buildings_keep_dry(tw_job *job, const tw_network *network, tw_map_features *map_features,
                           tw_building_counts *counts)
{
    size_t count = map_features->buildings.count;
    if (count == 0)
        return true;
    tw_job scratch = tw_job_child(job);
    tw_rings *outlines = &map_features->building_outlines;
    tw_rings drawn = *outlines;
    drawn.points.items = TW_NEW(&scratch, tw_vec, drawn.points.count);
    bool *is_dropped = TW_NEW(&scratch, bool, count);
    waters w = {0};
    bool ok = drawn.points.items && is_dropped &&
              index_waters(&scratch, network,
                           tw_box_of(outlines->points.items, outlines->points.count), &w);
    if (ok)
        memcpy(drawn.points.items, outlines->points.items, drawn.points.count * sizeof(tw_vec));
    footprint f = {outlines->points.items, outlines->rings.items, 0};
    for (size_t i = 0; ok && i < count; i++, f.rings += f.ring_count) {
        f.ring_count = map_features->buildings.items[i].ring_count;
        if (!is_wet(&w, &f))
            continue;
        is_dropped[i] = !make_dry(&w, &drawn, &f, outlines);
        counts->set_back += !is_dropped[i];
    }
    counts->in_water += ok ? tw_buildings_drop(map_features, is_dropped) : 0;
    return tw_job_end_child(&scratch, job) && ok;
}
