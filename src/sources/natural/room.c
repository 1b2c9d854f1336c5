/* How far each bank may move, so that no two waters come to touch and none leaves its valley. */
#include "sources/natural/shaper.h"

/* Of the land between two waters, each may take this much. */
static const double GAP_SHARE = 0.4;

/* But a river has this much beside the mouth of its own tributary, which it touches already. */
static const double MOUTH_ROOM_SIZES = 0.45;

/* A river is in its own way where the way round is this much longer than the way across. */
static const double LOOP_RATIO = 1.4;

/* A bank may move as far as takes it this far up the valley's side. A river's own slope counts
 * several times, which leaves none to rapids and falls. */
static const double CLIMB_M = 6, FALL_WEIGHT = 4;

/* Room grows by at most this for each metre along the river, and its corners are rounded. */
static const double ROOM_SLOPE = 0.3, ROUNDING_SIZES = 0.5;

/* Transects that share one search of the trees. */
enum {
    BATCH = 8
};

bool tw_shaper_index_lines(tw_shaper *s)
{
    tw_release(s->job, s->lines.items);
    s->lines = (tw_box_tree){0};
    for (size_t i = 0; i < s->stems.count; i++) {
        uint32_t last = s->stems.items[i].first + s->stems.items[i].count - 1;
        for (uint32_t first = s->stems.items[i].first; first < last; first += TW_SEGMENTS_A_LEAF) {
            tw_box_node leaf = tw_leaf_of_line(first, last);
            for (uint32_t k = first; k <= first + leaf.count; k++) {
                leaf.box = tw_box_add(leaf.box, s->transects.items[k].at);
                leaf.margin = tw_max(leaf.margin, s->transects.items[k].width_m / 2);
            }
            if (!TW_PUSH(s->job, &s->lines, leaf))
                return false;
        }
    }
    return tw_box_tree_build(s->job, &s->lines);
}

static double room_on_ground_m(const tw_shaper *s, const tw_transect *t)
{
    const float *side_slopes = s->input->side_slopes;
    if (!side_slopes)
        return INFINITY;
    uint32_t i = t->point - !tw_is_segment(s->network, t->point);
    const tw_point *a = &s->network->points.items[i];
    double run_m = tw_max(tw_distance(a[0].at, a[1].at) / t->stretch, 1);
    double slope = tw_max(tw_max(side_slopes[i], side_slopes[i + 1]),
                          FALL_WEIGHT * (a[0].height_m - a[1].height_m) / run_m);
    return slope > 0 ? CLIMB_M * t->stretch / slope : INFINITY;
}

/* A few transects of one stem, whose room is being lowered to suit what a search finds. */
typedef struct {
    const tw_natural_stem *stem;
    tw_transect *first, *end;
    tw_box box;
    tw_box_search search;
} batch;

/* Of the water that may still lower any room. */
static double reach_of(const batch *b)
{
    double reach_m = -INFINITY;
    for (const tw_transect *t = b->first; t < b->end; t++)
        if (t->inland_room_m > 0)
            reach_m = tw_max(reach_m, t->inland_room_m / GAP_SHARE + t->width_m / 2);
    return reach_m;
}

static bool holds(tw_transects line, const tw_transect *t)
{
    return line.count > 0 && t >= line.items && t < line.items + line.count;
}

static bool loops_back(const tw_transect *a, const tw_transect *b)
{
    tw_vec across = tw_scale(tw_sub(a->at, b->at), LOOP_RATIO);
    return (a->along_m - b->along_m) * (a->along_m - b->along_m) > tw_dot(across, across);
}

static bool heads_along(const tw_transect *a, tw_vec heading)
{
    return LOOP_RATIO * tw_dot(tw_sub(a[1].at, a[0].at), heading) >= a[1].along_m - a[0].along_m;
}

/* The stretch round a batch that keeps so nearly to one heading that none of it loops back. */
static tw_transects straight_round(const batch *b, tw_transects own, double most_m)
{
    tw_vec heading = tw_unit(tw_sub(b->end[-1].at, b->first->at));
    tw_transect *first = b->first;
    tw_transect *last = b->first;
    while (last + 1 < own.items + own.count && heads_along(last, heading) &&
           last->along_m < b->end[-1].along_m + most_m)
        last++;
    while (first > own.items && heads_along(first - 1, heading) &&
           first->along_m > b->first->along_m - most_m)
        first--;
    return (tw_transects){first, last + 1 < b->end ? 0 : (size_t)(last - first) + 1};
}

static void heed_lines(const tw_shaper *s, batch *b, tw_transects ignored)
{
    tw_box_search_begin(&b->search, &s->lines, b->box, reach_of(b));
    tw_transects own = tw_stem_transects(s, b->stem);
    tw_transects straight = straight_round(b, own, 2 * b->search.reach);
    for (uint32_t i; tw_box_search_next(&b->search, &i);) {
        const tw_transect *other = &s->transects.items[i];
        if (holds(straight, other) || holds(ignored, other))
            continue;
        bool is_own = holds(own, other);
        bool is_mouth = other->mouth_on == b->stem - s->stems.items + 1;
        for (tw_transect *t = b->first; t < b->end; t++) {
            if (is_own && !loops_back(t, other))
                continue;
            double gap_m = tw_segment_distance(other[0].at, other[1].at, t->at) -
                           (t->width_m + tw_max(other[0].width_m, other[1].width_m)) / 2;
            double least_m = is_mouth ? MOUTH_ROOM_SIZES * t->size_m : 0;
            t->inland_room_m = tw_min(t->inland_room_m, tw_max(GAP_SHARE * gap_m, least_m));
        }
        if (!is_own)
            b->search.reach = reach_of(b);
    }
}

/* Returns whether any is near. */
static bool heed_shores(const tw_shaper *s, batch *b)
{
    bool is_any = false;
    tw_box_search_begin(&b->search, &s->shores.edges, b->box, reach_of(b));
    for (uint32_t edge; tw_box_search_next(&b->search, &edge); is_any = true) {
        const tw_vec *ends = &s->network->shores.points.items[edge];
        bool is_sea = tw_shore_kind(s->network, edge) == TW_SEA;
        for (tw_transect *t = b->first; t < b->end; t++) {
            double *room_m = is_sea ? &t->room_m : &t->inland_room_m;
            double gap_m = tw_segment_distance(ends[0], ends[1], t->at) - t->width_m / 2;
            *room_m = tw_min(*room_m, GAP_SHARE * gap_m);
        }
        b->search.reach = reach_of(b);
    }
    return is_any;
}

void tw_measure_room(const tw_shaper *s, const tw_natural_stem *stem, tw_transects part,
                     tw_transects ignored, double most_sizes)
{
    batch b = {stem, .end = part.items};
    bool is_inland = false; /* the last transect was on land, and far from any shore */
    for (size_t left = part.count; left > 0; left -= (size_t)(b.end - b.first)) {
        b.first = b.end;
        b.end += left < BATCH ? left : BATCH;
        b.box = TW_EMPTY_BOX;
        for (tw_transect *t = b.first; t < b.end; t++) {
            double most_m = tw_min(most_sizes * t->size_m, room_on_ground_m(s, t));
            t->room_m = t->inland_room_m = t->is_ruled && !t->is_fixed ? most_m : 0;
            b.box = tw_box_add(b.box, t->at);
        }
        bool is_by_shore = heed_shores(s, &b);
        for (tw_transect *t = b.first; t < b.end; t++) {
            if (t->inland_room_m <= 0 || (is_inland && !is_by_shore)) {
                is_inland &= t->inland_room_m > 0;
                continue;
            }
            tw_kind kind = tw_shore_index_kind(&s->shores, t->at);
            is_inland = kind == TW_LAND && !is_by_shore;
            t->room_m *= kind == TW_LAND;
            t->inland_room_m *= kind == TW_LAND || kind == TW_SEA;
        }
        heed_lines(s, &b, ignored);
        for (tw_transect *t = b.first; t < b.end; t++) {
            t->inland_room_m = tw_max(t->inland_room_m, 0);
            t->room_m = tw_clamp(t->room_m, 0, t->inland_room_m);
        }
    }
}

/* No value is raised. */
static void ease(const tw_shaper *s, tw_transects line, double *room_m)
{
    const tw_transect *t = line.items;
    for (size_t i = 1; i < line.count; i++)
        room_m[i] =
            tw_min(room_m[i], room_m[i - 1] + ROOM_SLOPE * (t[i].along_m - t[i - 1].along_m));
    for (size_t i = line.count - 1; i > 0; i--)
        room_m[i - 1] =
            tw_min(room_m[i - 1], room_m[i] + ROOM_SLOPE * (t[i].along_m - t[i - 1].along_m));
    tw_series_blur(s, line, ROUNDING_SIZES, room_m);
    for (size_t i = 0; i < line.count; i++) /* less the most that blurring adds */
        room_m[i] -= ROOM_SLOPE * ROUNDING_SIZES * t[i].size_m / 2;
}

void tw_find_room(const tw_shaper *s, const tw_natural_stem *stem, tw_transects line,
                  double most_sizes)
{
    tw_transect *t = line.items;
    tw_measure_room(s, stem, line, (tw_transects){0}, most_sizes);
    double *room_m = s->series[0];
    double *inland_room_m = s->series[1];
    for (size_t i = 0; i < line.count; i++) {
        room_m[i] = t[i].room_m;
        inland_room_m[i] = t[i].inland_room_m;
    }
    /* A line that ends in the sea is fixed there, but may be as wide as it likes. */
    if (line.count > 2 && room_m[line.count - 2] == 0)
        inland_room_m[line.count - 1] = t[line.count - 1].inland_room_m =
            inland_room_m[line.count - 2];
    ease(s, line, room_m);
    ease(s, line, inland_room_m);
    for (size_t i = 0; i < line.count; i++) {
        t[i].room_m = tw_clamp(room_m[i], 0, t[i].room_m);
        t[i].inland_room_m = tw_clamp(inland_room_m[i], 0, t[i].inland_room_m);
    }
}
