/* Marching squares, one outline at a time. */
#include "runtime/geo/contour.h"

/* Two rounds leave corners of a few degrees. */
enum {
    ROUNDINGS = 2
};

typedef struct {
    int x, y;
} node;

typedef struct {
    tw_job *job;
    const float *values;
    int columns;
    bool *passed; /* by node: an outline has been traced between it and its western neighbour */
    tw_line line;
} tracer;

static size_t index_of(const tracer *t, node n)
{
    return (size_t)n.y * (size_t)t->columns + (size_t)n.x;
}

static double value_at(const tracer *t, node n)
{
    return t->values[index_of(t, n)];
}

static tw_vec crossing(const tracer *t, node in, node out)
{
    double along = value_at(t, in) / (value_at(t, in) - value_at(t, out));
    return tw_lerp((tw_vec){in.x, in.y}, (tw_vec){out.x, out.y}, along);
}

/* Moves a pair of nodes that straddles the outline across the square ahead of it. Inner nodes that
 * touch only at a corner stay apart. */
static void advance(const tracer *t, node *in, node *out)
{
    node ahead = {in->y - out->y, out->x - in->x};
    node next_in = {in->x + ahead.x, in->y + ahead.y};
    node next_out = {out->x + ahead.x, out->y + ahead.y};
    if (value_at(t, next_in) <= 0) {
        *out = next_in;
    } else if (value_at(t, next_out) > 0) {
        *in = next_out;
    } else {
        *in = next_in;
        *out = next_out;
    }
}

static bool follow(tracer *t, node start)
{
    node in = start;
    node out = {in.x - 1, in.y};
    t->line.count = 0;
    do {
        t->passed[index_of(t, in)] |= out.x < in.x;
        if (!TW_PUSH(t->job, &t->line, crossing(t, in, out)))
            return false;
        advance(t, &in, &out);
    } while (in.x != start.x || in.y != start.y || out.x >= in.x);
    return true;
}

static double area_of(const tw_line *line)
{
    double twice = 0;
    for (size_t i = 0; i < line->count; i++)
        twice += tw_cross(line->items[i], line->items[(i + 1) % line->count]);
    return fabs(twice) / 2;
}

/* Chaikin's corner cutting, in place and so from the end. */
static bool cut_corners(tw_job *job, tw_line *line)
{
    size_t count = line->count;
    if (!TW_RESERVE(job, line, count))
        return false;
    tw_vec next = line->items[0];
    for (size_t i = count; i-- > 0;) {
        tw_vec here = line->items[i];
        line->items[2 * i] = tw_lerp(here, next, 0.25);
        line->items[2 * i + 1] = tw_lerp(here, next, 0.75);
        next = here;
    }
    line->count += count;
    return true;
}

bool tw_line_round_corners(tw_job *job, tw_line *line)
{
    for (int i = 0; i < ROUNDINGS; i++)
        if (!cut_corners(job, line))
            return false;
    return true;
}

static bool keep(tracer *t, tw_rings *rings)
{
    bool ok = tw_line_round_corners(t->job, &t->line);
    for (size_t i = 0; ok && i < t->line.count; i++)
        ok = TW_PUSH(t->job, &rings->points, t->line.items[i]);
    return ok && tw_rings_close(t->job, rings, 0);
}

bool tw_contour_trace(tw_job *job, const float *values, int columns, int rows, double least_area,
                      tw_rings *rings)
{
    tracer t = {job, values, columns, TW_NEW(job, bool, (size_t)columns *(size_t)rows), {0}};
    bool ok = t.passed != NULL;
    for (node n = {0, 1}; n.y < rows; n.y++)
        for (n.x = 1; ok && n.x < columns; n.x++)
            if (value_at(&t, n) > 0 && value_at(&t, (node){n.x - 1, n.y}) <= 0 &&
                !t.passed[index_of(&t, n)])
                ok = follow(&t, n) && (area_of(&t.line) < least_area || keep(&t, rings));
    tw_release(job, t.line.items);
    tw_release(job, t.passed);
    return ok;
}
