#include "sources/shapes/faces.h"

static const double LEAST_LENGTH_M = 10;

/* Of the turn that ends a run: 10 degrees. */
static const double STRAIGHT_COSINE = 0.985;

typedef struct {
    const tw_vec *points;
    uint32_t corners;
    tw_vec scale;
} outline;

static tw_vec edge_m(const outline *o, uint32_t edge)
{
    const tw_vec *ends = &o->points[edge % o->corners];
    return tw_mul(tw_sub(ends[1], ends[0]), o->scale);
}

static bool goes_straight_on(tw_vec run, tw_vec edge)
{
    return tw_dot(run, edge) >= STRAIGHT_COSINE * sqrt(tw_dot(run, run) * tw_dot(edge, edge));
}

/* The way from a corner to where the outline first lies `distance_m` from it. */
static tw_vec way_along(const outline *o, uint32_t corner, bool forward, double distance_m)
{
    tw_vec way = {0, 0};
    for (uint32_t i = 0; i < o->corners && tw_dot(way, way) < distance_m * distance_m; i++)
        way = forward ? tw_add(way, edge_m(o, corner + i))
                      : tw_sub(way, edge_m(o, corner + o->corners - 1 - i));
    return way;
}

static bool is_blunt_end(const outline *o, const tw_face *face, tw_vec run)
{
    uint32_t last = face->first + face->edge_count;
    if (tw_cross(edge_m(o, face->first + o->corners - 1), run) <= 0 ||
        tw_cross(run, edge_m(o, last)) <= 0)
        return false;
    tw_vec one = way_along(o, face->first, false, face->length_m);
    tw_vec other = way_along(o, last, true, face->length_m);
    tw_vec inward = tw_left(tw_unit(run));
    return tw_dot(tw_unit(one), inward) > 0.4 && tw_dot(tw_unit(other), inward) > 0.4 &&
           tw_dot(tw_unit(one), tw_unit(other)) > 0.5;
}

bool tw_faces_find(tw_job *job, const tw_vec *ring, uint32_t count, tw_vec scale, tw_faces *faces)
{
    outline o = {ring, count - 1, scale};
    uint32_t start = 1;
    while (start < o.corners && goes_straight_on(edge_m(&o, start - 1), edge_m(&o, start)))
        start++;
    faces->count = 0;
    for (uint32_t first = start, end; first < start + o.corners; first = end) {
        tw_vec run = edge_m(&o, first);
        for (end = first + 1; end < start + o.corners && goes_straight_on(run, edge_m(&o, end));)
            run = tw_add(run, edge_m(&o, end++));
        tw_face face = {.first = first % o.corners,
                        .edge_count = end - first,
                        .from = ring[first % o.corners],
                        .to = ring[end % o.corners],
                        .length_m = tw_length(run)};
        if (face.length_m < LEAST_LENGTH_M)
            continue;
        face.is_blunt_end = is_blunt_end(&o, &face, run);
        if (!TW_PUSH(job, faces, face))
            return false;
    }
    return true;
}
