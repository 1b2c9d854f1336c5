/* Segments, and lines that are made of them. */
#pragma once

#include "runtime/geo/vec.h"

/* The least box that holds a-b. */
static inline tw_box tw_segment_box(tw_vec a, tw_vec b)
{
    return tw_box_add((tw_box){a, a}, b);
}

/* The vector to p from the nearest point of a-b. */
static inline tw_vec tw_from_segment(tw_vec a, tw_vec b, tw_vec p)
{
    return tw_sub(p, tw_lerp(a, b, tw_nearest_along(a, b, p)));
}

/* From p to the nearest point of a-b. */
static inline double tw_segment_distance(tw_vec a, tw_vec b, tw_vec p)
{
    return tw_length(tw_from_segment(a, b, p));
}

/* The x at which a-b crosses the line at y; infinite if it doesn't. An end on the line counts as
 * south of it, so that an outline through a corner there crosses once. */
static inline double tw_segment_x_at(tw_vec a, tw_vec b, double y)
{
    return (a.y > y) != (b.y > y) ? tw_mix(a.x, b.x, (y - a.y) / (b.y - a.y)) : INFINITY;
}

/* The nearest so far of some edges that have the inside on their left. */
typedef struct {
    double rank;   /* infinite at first; then about the distance squared */
    uint32_t edge; /* its first point */
    tw_vec away;   /* from it */
    bool is_inside;
} tw_nearest_edge;

/* Takes an edge if it is nearer to p. Edges that meet at the nearest corner are equally near, but
 * may disagree on the side that p is on. The one that faces p most squarely is right, and wins. */
static inline void tw_try_edge(tw_nearest_edge *best, const tw_vec *points, uint32_t edge, tw_vec p)
{
    const double facing_bonus = 1e-9;
    const tw_vec *ends = &points[edge];
    tw_vec away = tw_from_segment(ends[0], ends[1], p);
    double squared = tw_dot(away, away);
    if (squared * (1 - facing_bonus) >= best->rank)
        return;
    tw_vec span = tw_sub(ends[1], ends[0]);
    double aside = tw_cross(tw_unit(span), away);
    double rank = squared - facing_bonus * aside * aside;
    if (rank < best->rank)
        *best = (tw_nearest_edge){rank, edge, away, tw_cross(span, away) > 0};
}

/* The index of the far end of the first segment within `tolerance` of p; 0 if there is none. */
uint32_t tw_line_touches(const tw_vec *points, uint32_t count, tw_vec p, double tolerance);

/* Two rounds of Chaikin's corner cutting, on a closed line whose first point isn't repeated. */
bool tw_line_round_corners(tw_job *job, tw_line *line);
