/* What a level takes from its parent: whole lines, with two more points in each edge. Their beds
 * lie between those of the edge's ends, so a river runs downhill without the ground ever being
 * asked. */
#include "runtime/network/topology.h"
#include "sources/generate/drainage/drainage.h"

/* By level: the most that a new point leaves the line, as a share of the edge. The last levels are
 * gentler, since none comes after to round their corners off. */
static const double MEANDER[] = {0, 0.2, 0.21, 0.21, 0.2, 0.16, 0.09};

/* A tributary's last edge has this share of that, so that it keeps clear of the river that it
 * joins. */
static const double JOINING_FREEDOM = 0.35;

/* By level: how unevenly an edge's drop is shared out. That makes pools and steps, and so falls. */
static const double STEPPING[] = {0, 0.15, 0.25, 0.4, 0.6, 0.6, 0.2};

typedef struct {
    const tw_level *parent;
    tw_level *level;
    uint32_t *new_points, *new_lakes; /* by the parent's index */
} heir;

static bool drains_more(const void *lines, uint32_t a, uint32_t b)
{
    const tw_river_point *points = lines;
    return points[a].catchment_m2 > points[b].catchment_m2;
}

void tw_rivers_find_mains(const tw_river_points *rivers)
{
    tw_river_point *points = rivers->items;
    for (size_t i = 0; i < rivers->count; i++)
        points[i].main = TW_NONE;
    for (uint32_t i = 0; i < rivers->count; i++)
        if (points[i].next != TW_NONE)
            tw_main_stem_add(&points[points[i].next].main, i, drains_more, points);
}

/* A point as far beyond `end` as `other` is, on the way to `beyond`; or straight on, with none. */
static tw_vec steer(const tw_river_points *rivers, tw_vec other, tw_vec end, uint32_t beyond)
{
    tw_vec way = tw_sub(beyond == TW_NONE ? tw_lerp(other, end, 2) : rivers->items[beyond].at, end);
    return tw_add(end, tw_scale(tw_unit(way), tw_distance(other, end)));
}

/* It slides down this level's height noise. A river can't turn within its own floor. */
static tw_vec place_between(const heir *h, uint32_t index, double t)
{
    const tw_river_points *rivers = &h->parent->rivers;
    const tw_river_point *from = &rivers->items[index];
    const tw_river_point *to = &rivers->items[from->next];
    tw_vec at =
        tw_catmull_rom(steer(rivers, to->at, from->at, from->main), from->at, to->at,
                       steer(rivers, from->at, to->at, to->main == index ? to->next : TW_NONE), t);
    tw_vec span = tw_sub(to->at, from->at);
    double floor_m = tw_floor_m(from);
    double freedom = tw_smoothstep(2 * floor_m, 9 * floor_m + 1, tw_length(span)) *
                     (to->main == index ? 1 : JOINING_FREEDOM);
    tw_vec aside = tw_scale(tw_left(span), MEANDER[h->level->index] * freedom);
    double fall = tw_level_noise(h->level->seed, h->level->index, tw_sub(at, aside)) -
                  tw_level_noise(h->level->seed, h->level->index, tw_add(at, aside));
    return tw_add(at, tw_scale(aside, tw_clamp(1.6 * fall, -1, 1)));
}

/* A river is at a lake's level from far enough out that no finer shore can pass it. */
static bool is_pooled(const heir *h, const tw_river_point *point, uint32_t lake)
{
    double margin_m = 0.7 * h->level->hex.spacing_m + tw_floor_m(point) + 4 * TW_USUAL_TILE_M;
    return lake != TW_NONE &&
           tw_pool_beyond_m(&h->level->lakes.items[lake], h->level->index, point->at) < margin_m;
}

/* `p` is the edge's four points. */
static void share_lakes(const heir *h, tw_river_point p[4])
{
    if (p[0].lake != TW_NONE && p[0].lake == p[3].lake)
        return;
    bool leaving = is_pooled(h, &p[2], p[0].lake);
    bool arriving = is_pooled(h, &p[1], p[3].lake);
    p[1].lake = leaving || is_pooled(h, &p[1], p[0].lake) ? p[0].lake
                : arriving                                ? p[3].lake
                                                          : TW_NONE;
    p[2].lake = leaving                                      ? p[0].lake
                : arriving || is_pooled(h, &p[2], p[3].lake) ? p[3].lake
                                                             : TW_NONE;
    for (int k = 1; k < 3; k++)
        p[k].is_outflow = p[k].lake != TW_NONE && p[k].lake == p[0].lake;
}

static void share_drop(const heir *h, tw_river_point p[4])
{
    const tw_level *level = h->level;
    double from_m = p[0].lake == TW_NONE ? p[0].bed_m : level->lakes.items[p[0].lake].lowest_m;
    double to_m = p[3].lake == TW_NONE ? p[3].bed_m : level->lakes.items[p[3].lake].highest_m;
    double sums[4] = {0};
    for (int k = 1; k < 4; k++) {
        double hardness =
            tw_level_noise(~level->seed, level->index, tw_scale(tw_add(p[k - 1].at, p[k].at), 1.5));
        double weight = tw_max(1 + STEPPING[level->index] * 1.5 * hardness, 0.1);
        sums[k] = sums[k - 1] +
                  (p[k].lake != TW_NONE && p[k].lake == p[k - 1].lake ? 1e-9 : weight * weight);
    }
    for (int k = 1; k < 3; k++)
        p[k].bed_m = (float)tw_max(tw_mix(from_m, to_m, sums[k] / sums[3]), to_m);
}

static bool refine_edge(const heir *h, uint32_t index)
{
    tw_river_points *rivers = &h->level->rivers;
    uint32_t from = h->new_points[index];
    uint32_t to = h->new_points[h->parent->rivers.items[index].next];
    tw_river_point p[4] = {rivers->items[from], rivers->items[from], rivers->items[from],
                           rivers->items[to]};
    p[1].at = place_between(h, index, 1.0 / 3);
    p[2].at = place_between(h, index, 2.0 / 3);
    share_lakes(h, p);
    share_drop(h, p);
    rivers->items[from].next = (uint32_t)rivers->count;
    p[1].next = (uint32_t)rivers->count + 1;
    p[2].next = to;
    return TW_PUSH(h->level->job, rivers, p[1]) && TW_PUSH(h->level->job, rivers, p[2]);
}

static bool inherit_lakes(const heir *h, tw_box kept)
{
    tw_level *level = h->level;
    for (size_t i = 0; i < h->parent->lakes.count; i++) {
        tw_pool lake = h->parent->lakes.items[i];
        double reach_m = 2 * tw_pool_reach_m(&lake) + 2 * h->parent->hex.spacing_m + 200;
        bool is_near = tw_box_holds(tw_box_grow(kept, reach_m), lake.at);
        h->new_lakes[i] = is_near ? (uint32_t)level->lakes.count : TW_NONE;
        tw_pool_breach(&lake, level->seed, level->index);
        if (is_near && !TW_PUSH(level->job, &level->lakes, lake))
            return false;
    }
    return true;
}

static bool inherit_points(const heir *h, tw_box kept)
{
    tw_river_points *rivers = &h->level->rivers;
    for (size_t i = 0; i < h->parent->rivers.count; i++) {
        tw_river_point point = h->parent->rivers.items[i];
        bool is_near = tw_box_holds(kept, point.at) &&
                       (point.lake == TW_NONE || h->new_lakes[point.lake] != TW_NONE);
        h->new_points[i] = is_near ? (uint32_t)rivers->count : TW_NONE;
        point.next = TW_NONE;
        point.lake = point.lake == TW_NONE ? TW_NONE : h->new_lakes[point.lake];
        if (is_near && !TW_PUSH(h->level->job, rivers, point))
            return false;
    }
    return true;
}

/* Whatever the window, points keep their order, so sums over them come out the same. */
bool tw_level_inherit_rivers(const tw_level *parent, tw_box kept, tw_level *level)
{
    heir h = {parent, level, TW_NEW(level->job, uint32_t, parent->rivers.count),
              TW_NEW(level->job, uint32_t, parent->lakes.count)};
    tw_rivers_find_mains(&parent->rivers);
    bool ok = h.new_points && h.new_lakes && inherit_lakes(&h, kept) && inherit_points(&h, kept);
    for (uint32_t i = 0; ok && i < parent->rivers.count; i++) {
        uint32_t next = parent->rivers.items[i].next;
        ok = next == TW_NONE || h.new_points[i] == TW_NONE || h.new_points[next] == TW_NONE ||
             refine_edge(&h, i);
    }
    tw_release(level->job, h.new_points);
    return ok;
}
