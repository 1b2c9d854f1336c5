#include "sources/banks/mask_outlines.h"

#include "runtime/base/sort.h"
#include "runtime/geo/contour.h"
#include "runtime/geo/polyline.h"

#include <string.h>

/* In cells: how far a line may pass on the wrong side of a cell's middle, and how far leaving out
 * points may then move it. */
static const double SLACK = 0.12, TOLERANCE = 0.12;

enum {
    /* An outline is smoothed over 2, 4, 8 and 16 of its points to each side. The last takes the
     * stairs out of a slope of 1 in 20. */
    LEAST_RADIUS = 2,
    MOST_RADIUS = 16,
    /* Points on every so many rows and columns are always kept, so that which others are doesn't
     * depend on where a ring begins. */
    ANCHOR_CELLS = 64,
    LONE_CELL_CROSSINGS = 4,
};

/* Where an outline passes between two cells. */
typedef struct {
    tw_vec at, inward; /* half way between their middles, and the way to the inner one */
    tw_vec tried, best;
    uint32_t misfits; /* of `tried`, up to and including this one */
    bool is_kept;
} crossing;

/* An outline that passes just west of a cell. Those of a row are linked, the latest first. */
typedef struct {
    uint32_t column, polygon, next;
} passage;

typedef struct {
    tw_job *job;
    const tw_cell_mask *mask;
    tw_contour contour;
    TW_LIST(crossing) ring;

    TW_LIST(passage) passages; /* the first is unused, so that 0 ends a list */
    uint32_t *latest;          /* by row */
    uint32_t *polygon_at;      /* by column, in the row in hand; 0 where no outline has passed */
    tw_rings traced;           /* tagged by polygon, in the order found */
} tracer;

static double value_at(const void *grid, tw_grid_node node)
{
    /* The inside counts double, so it wins where cells touch at a corner. */
    const tw_cell_mask *mask = grid;
    return mask->cells[(size_t)node.y * mask->columns + (size_t)node.x] ? 2 : -1;
}

/* ---- Smoothing ------------------------------------------------------------------------------ */

/* The weighted parabola through the crossings round each one. Unlike a mean, it doesn't shrink
 * bends. */
static void fit(crossing *ring, size_t count, size_t radius)
{
    double weights[MOST_RADIUS + 1];
    double moments[3] = {1, 0, 0};
    for (size_t k = 1; k <= radius; k++) {
        double squared = (double)(k * k);
        double taper = 1 - squared / (double)((radius + 1) * (radius + 1));
        weights[k] = taper;
        moments[0] += 2 * taper;
        moments[1] += 2 * taper * squared;
        moments[2] += 2 * taper * squared * squared;
    }
    for (size_t k = 1; k <= radius; k++)
        weights[k] *= (moments[2] - moments[1] * (double)(k * k)) /
                      (moments[0] * moments[2] - moments[1] * moments[1]);
    for (size_t i = 0; i < count; i++) {
        tw_vec at = ring[i].at;
        tw_vec shift = {0, 0};
        for (size_t k = 1; k <= radius; k++) {
            tw_vec before = ring[i >= k ? i - k : i + count - k].at;
            tw_vec after = ring[i + k < count ? i + k : i + k - count].at;
            shift =
                tw_add(shift, tw_scale(tw_add(tw_sub(before, at), tw_sub(after, at)), weights[k]));
        }
        ring[i].tried = tw_add(at, shift);
    }
}

/* Counts the crossings at which the fit leaves either cell on the wrong side. */
static void count_misfits(crossing *ring, size_t count)
{
    for (size_t i = 0, misfits = 0; i < count; i++) {
        tw_vec ahead = tw_sub(ring[(i + 1) % count].tried, ring[(i + count - 1) % count].tried);
        tw_vec normal = tw_left(tw_unit(ahead));
        double room = fabs(tw_dot(normal, ring[i].inward)) / 2 + SLACK;
        tw_vec moved = tw_sub(ring[i].tried, ring[i].at);
        misfits += fabs(tw_dot(normal, moved)) > room || tw_length(moved) > 1;
        ring[i].misfits = (uint32_t)misfits;
    }
}

/* Each point takes the widest fit that agrees with the cells round it. So corners and narrow tips
 * stay, while a long side becomes straight. */
static void smooth(crossing *ring, size_t count)
{
    for (size_t radius = LEAST_RADIUS; radius <= MOST_RADIUS && 4 * radius < count; radius *= 2) {
        fit(ring, count, radius);
        count_misfits(ring, count);
        for (size_t i = 0; i < count; i++) {
            size_t from = (i + count - radius / 2 - 1) % count;
            size_t to = (i + radius / 2) % count;
            if (ring[to].misfits + (to < from ? ring[count - 1].misfits : 0) == ring[from].misfits)
                ring[i].best = ring[i].tried;
        }
    }
}

/* ---- Thinning ------------------------------------------------------------------------------- */

static bool comes_before(tw_vec a, tw_vec b)
{
    return a.y != b.y ? a.y < b.y : a.x < b.x;
}

/* Douglas and Peucker's method, between each anchor and the next. */
static bool thin(tracer *t)
{
    crossing *ring = t->ring.items;
    size_t count = t->ring.count;
    size_t start = 0;
    for (size_t i = 0; i < count; i++) {
        tw_vec at = ring[i].at;
        ring[i].is_kept = fmod(at.x, ANCHOR_CELLS) == 0.5 || fmod(at.y, ANCHOR_CELLS) == 0.5;
        ring[i].is_kept |= fmod(at.x, ANCHOR_CELLS) == 0.5 - ANCHOR_CELLS ||
                           fmod(at.y, ANCHOR_CELLS) == 0.5 - ANCHOR_CELLS;
        if (ring[i].is_kept > ring[start].is_kept ||
            (!ring[start].is_kept && comes_before(at, ring[start].at)))
            start = i;
    }
    ring[start].is_kept = true;
    for (size_t from = start; from < start + count;) {
        size_t to = from + 1;
        size_t farthest = from;
        double most = TOLERANCE;
        while (!ring[to % count].is_kept)
            to++;
        for (size_t i = from + 1; i < to; i++) {
            double off = tw_segment_distance(ring[from % count].best, ring[to % count].best,
                                             ring[i % count].best);
            farthest = off > most ? i : farthest;
            most = tw_max(most, off);
        }
        ring[farthest % count].is_kept = true;
        from = farthest == from ? to : from;
    }
    for (size_t i = 0; i < count; i++)
        if (ring[i].is_kept && !TW_PUSH(t->job, &t->traced.points, ring[i].best))
            return false;
    return true;
}

/* ---- Tracing -------------------------------------------------------------------------------- */

static bool trace(tracer *t, tw_grid_node in, tw_grid_node out, uint32_t polygon)
{
    t->ring.count = 0;
    if (!tw_contour_follow(t->job, &t->contour, in, out))
        return false;
    for (size_t i = 0; i < t->contour.crossings.count; i++) {
        tw_crossing c = t->contour.crossings.items[i];
        tw_vec inward = {c.in.x - c.out.x, c.in.y - c.out.y};
        tw_vec at = {(c.in.x + c.out.x + 1) / 2.0, (c.in.y + c.out.y + 1) / 2.0};
        at = tw_add(at, t->mask->origin);
        if (!TW_PUSH(t->job, &t->ring, (crossing){at, inward, .best = at}))
            return false;
        passage p = {(uint32_t)(c.in.x > c.out.x ? c.in.x : c.out.x), polygon, t->latest[c.in.y]};
        if (c.in.y != c.out.y)
            continue;
        if (c.in.y == in.y)
            t->polygon_at[p.column] = polygon;
        t->latest[c.in.y] = (uint32_t)t->passages.count;
        if (!TW_PUSH(t->job, &t->passages, p))
            return false;
    }
    if (t->ring.count <= LONE_CELL_CROSSINGS)
        return true;
    smooth(t->ring.items, t->ring.count);
    return thin(t) && tw_rings_close(t->job, &t->traced, polygon);
}

/* A hole is first met at the end of a run of cells, and belongs with the outline that began it. */
static bool trace_all(tracer *t)
{
    const tw_cell_mask *mask = t->mask;
    uint32_t polygon_count = 0;
    for (int y = 1; y < (int)mask->rows - 1; y++) {
        const uint8_t *row = mask->cells + (size_t)y * mask->columns;
        memset(t->polygon_at, 0, mask->columns * sizeof *t->polygon_at);
        for (uint32_t i = t->latest[y]; i != 0; i = t->passages.items[i].next)
            t->polygon_at[t->passages.items[i].column] = t->passages.items[i].polygon;
        uint32_t around = 0;
        for (int x = 1; x < (int)mask->columns; x++) {
            if (!row[x] == !row[x - 1])
                continue;
            tw_grid_node west = {x - 1, y};
            tw_grid_node east = {x, y};
            if (!t->polygon_at[x] &&
                !(row[x] ? trace(t, east, west, ++polygon_count) : trace(t, west, east, around)))
                return false;
            around = t->polygon_at[x];
        }
    }
    return true;
}

static int by_polygon(const void *first, const void *second)
{
    const tw_ring *a = first;
    const tw_ring *b = second;
    return a->tag != b->tag ? TW_COMPARE(a->tag, b->tag) : TW_COMPARE(a->first, b->first);
}

bool tw_mask_outlines(tw_job *job, const tw_cell_mask *mask, tw_rings *rings)
{
    tw_job scratch = tw_job_child(job);
    tracer t = {&scratch,
                mask,
                {value_at, mask, .joins_saddles = true},
                .latest = TW_NEW(&scratch, uint32_t, mask->rows),
                .polygon_at = TW_NEW(&scratch, uint32_t, mask->columns)};
    bool ok =
        t.latest && t.polygon_at && TW_PUSH(&scratch, &t.passages, (passage){0}) && trace_all(&t);
    TW_SORT(&t.traced.rings, by_polygon);
    const tw_ring *traced = t.traced.rings.items;
    for (uint32_t i = 0, tag = 0; ok && i < t.traced.rings.count; i++) {
        if (i == 0 || traced[i].tag != traced[i - 1].tag)
            tag = (uint32_t)rings->rings.count;
        ok =
            tw_rings_add(job, rings, &t.traced.points.items[traced[i].first], traced[i].count, tag);
    }
    return tw_job_end_child(&scratch, job) && ok;
}
