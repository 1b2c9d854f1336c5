#include "io/osm/outlines.h"

#include "runtime/base/sort.h"

/* About a kilometre. Few of a shore's segments are longer. */
static const double SHORT_OF_SIDE_DEG = 0.01;

/* End 2 * i is the first point of line i, and 2 * i + 1 its last. */
#define NO_END UINT32_MAX

typedef struct {
    tw_vec place; /* to be sorted by */
    uint32_t end;
} placed_end;

static tw_vec end_at(const tw_rings *lines, uint32_t end)
{
    tw_ring line = lines->rings.items[end / 2];
    return lines->points.items[line.first + (end % 2 ? line.count - 1 : 0)];
}

static int by_place(const void *first, const void *second)
{
    const placed_end *a = first;
    const placed_end *b = second;
    if (!tw_equal(a->place, b->place))
        return a->place.x != b->place.x ? TW_COMPARE(a->place.x, b->place.x)
                                        : TW_COMPARE(a->place.y, b->place.y);
    return TW_COMPARE(a->end, b->end);
}

static size_t first_unused(const tw_rings *lines)
{
    const tw_ring *all = lines->rings.items;
    size_t count = lines->rings.count;
    return count ? all[count - 1].first + all[count - 1].count : 0;
}

static bool add_point(tw_job *job, tw_rings *lines, tw_vec at)
{
    size_t count = lines->points.count;
    return (count > first_unused(lines) && tw_equal(at, lines->points.items[count - 1])) ||
           TW_PUSH(job, &lines->points, at);
}

/* Adds the points of a line, from one of its ends to the other. */
static bool add_from(tw_job *job, const tw_rings *lines, uint32_t end, tw_rings *to)
{
    tw_ring line = lines->rings.items[end / 2];
    for (uint32_t i = 0; i < line.count; i++)
        if (!add_point(job, to,
                       lines->points.items[line.first + (end % 2 ? line.count - 1 - i : i)]))
            return false;
    return true;
}

bool tw_lines_end(tw_job *job, tw_rings *lines)
{
    uint32_t first = (uint32_t)first_unused(lines);
    uint32_t count = (uint32_t)lines->points.count - first;
    lines->points.count -= count == 1;
    return count < 2 || TW_PUSH(job, &lines->rings, (tw_ring){first, count, 0});
}

/* ---- Joining -------------------------------------------------------------------------------- */

/* The ends of some lines, and which is to be joined to which. */
typedef struct {
    placed_end *loose; /* those of the lines that aren't closed, in order of place */
    size_t loose_count;
    uint32_t *partner; /* by end; a closed line's are each other's */
    bool *is_taken;    /* by line */
} pairing;

/* Anticlockwise from the south-west corner, with 1 for each side. */
static double round_box(tw_box box, tw_vec at)
{
    tw_vec share = tw_div(tw_sub(at, box.min), tw_sub(box.max, box.min));
    return at.y == box.min.y   ? share.x
           : at.x == box.max.x ? 1 + share.y
           : at.y == box.max.y ? 3 - share.x
                               : 4 - share.y;
}

/* With a box, the ends are in order round it. */
static bool begin_pairing(tw_job *job, const tw_rings *lines, const tw_box *box, pairing *p)
{
    size_t count = lines->rings.count;
    *p = (pairing){TW_NEW(job, placed_end, 2 * count), 0, TW_NEW(job, uint32_t, 2 * count),
                   TW_NEW(job, bool, count)};
    if (!p->loose || !p->partner || !p->is_taken)
        return false;
    for (uint32_t end = 0; end < 2 * count; end++) {
        tw_vec at = end_at(lines, end);
        bool is_closed = tw_equal(at, end_at(lines, end ^ 1));
        p->partner[end] = is_closed ? end ^ 1 : NO_END;
        if (!is_closed)
            p->loose[p->loose_count++] =
                (placed_end){box ? (tw_vec){round_box(*box, at), 0} : at, end};
    }
    qsort(p->loose, p->loose_count, sizeof *p->loose, by_place);
    return true;
}

static void pair(const pairing *p, uint32_t a, uint32_t b)
{
    p->partner[a] = b;
    p->partner[b] = a;
}

static void end_pairing(tw_job *job, const pairing *p)
{
    tw_release(job, p->loose);
    tw_release(job, p->partner);
    tw_release(job, p->is_taken);
}

/* Adds the lines that follow one another from an end. */
static bool add_chain(tw_job *job, const tw_rings *lines, const pairing *p, uint32_t end,
                      tw_rings *to)
{
    for (; end != NO_END && !p->is_taken[end / 2]; end = p->partner[end ^ 1]) {
        p->is_taken[end / 2] = true;
        if (!add_from(job, lines, end, to))
            return false;
    }
    return true;
}

bool tw_lines_join(tw_job *job, const tw_rings *lines, bool may_turn, tw_rings *joined)
{
    pairing p;
    bool ok = begin_pairing(job, lines, NULL, &p);
    for (size_t i = 0; ok && i < p.loose_count; i++) {
        placed_end a = p.loose[i];
        for (size_t k = i + 1;
             k < p.loose_count && p.partner[a.end] == NO_END && tw_equal(a.place, p.loose[k].place);
             k++)
            if (p.partner[p.loose[k].end] == NO_END && (may_turn || (a.end ^ p.loose[k].end) & 1))
                pair(&p, a.end, p.loose[k].end);
    }
    /* First from the ends that stay loose; what is left then is closed. */
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t end = 0; ok && end < 2 * lines->rings.count; end += may_turn ? 1 : 2)
            if (pass == 1 || p.partner[end] == NO_END)
                ok = add_chain(job, lines, &p, end, joined) && tw_lines_end(job, joined);
    end_pairing(job, &p);
    return ok;
}

bool tw_lines_close_straight(tw_job *job, const tw_rings *lines, tw_rings *rings)
{
    pairing p;
    bool ok = begin_pairing(job, lines, NULL, &p);
    /* Ends that are each other's nearest are paired. Going from an end to its nearest, and on to
     * that one's, finds two such. */
    for (size_t count = p.loose_count, at = 0, from = 0; ok && count > 0;) {
        size_t nearest = from != at ? from : (at + 1) % count;
        for (size_t i = 0; i < count; i++)
            if (i != at && tw_distance(p.loose[i].place, p.loose[at].place) <
                               tw_distance(p.loose[nearest].place, p.loose[at].place))
                nearest = i;
        if (nearest != from) {
            from = at;
            at = nearest;
            continue;
        }
        pair(&p, p.loose[at].end, p.loose[from].end);
        p.loose[at > from ? at : from] = p.loose[--count];
        p.loose[at > from ? from : at] = p.loose[--count];
        at = from = 0;
    }
    for (uint32_t i = 0; ok && i < lines->rings.count; i++)
        ok = p.is_taken[i] ||
             (add_chain(job, lines, &p, 2 * i, rings) && tw_rings_close(job, rings, 0));
    end_pairing(job, &p);
    return ok;
}

/* ---- In a box ------------------------------------------------------------------------------- */

static tw_vec carried_out(tw_box box, tw_vec at)
{
    tw_box past = tw_box_grow(box, 2 * TW_OFF_GRID_DEG);
    const tw_vec beyond[] = {
        {past.min.x, at.y}, {past.max.x, at.y}, {at.x, past.min.y}, {at.x, past.max.y}};
    tw_vec best = beyond[0];
    for (size_t i = 1; i < TW_COUNT(beyond); i++)
        best = tw_distance(at, beyond[i]) < tw_distance(at, best) ? beyond[i] : best;
    return tw_box_holds(box, at) && tw_distance(at, best) < SHORT_OF_SIDE_DEG ? best : at;
}

bool tw_lines_carry_out(tw_job *job, const tw_rings *lines, tw_box box, tw_rings *carried)
{
    for (uint32_t i = 0; i < lines->rings.count; i++) {
        bool is_loose = !tw_line_is_closed(lines, lines->rings.items[i]);
        if ((is_loose && !add_point(job, carried, carried_out(box, end_at(lines, 2 * i)))) ||
            !add_from(job, lines, 2 * i, carried) ||
            (is_loose && !add_point(job, carried, carried_out(box, end_at(lines, 2 * i + 1)))) ||
            !tw_lines_end(job, carried))
            return false;
    }
    return true;
}

/* Moves `a` along the segment until it is in the box, if the segment meets that. */
static tw_vec enter_box(tw_box box, tw_vec a, tw_vec b)
{
    double x = tw_clamp(a.x, box.min.x, box.max.x);
    if (x != a.x)
        a = (tw_vec){x, tw_mix(a.y, b.y, (x - a.x) / (b.x - a.x))};
    double y = tw_clamp(a.y, box.min.y, box.max.y);
    if (y != a.y)
        a = (tw_vec){tw_mix(a.x, b.x, (y - a.y) / (b.y - a.y)), y};
    return tw_box_nearest(box, a);
}

bool tw_lines_clip(tw_job *job, const tw_rings *lines, tw_box box, tw_rings *pieces)
{
    for (size_t k = 0; k < lines->rings.count; k++) {
        tw_ring line = lines->rings.items[k];
        const tw_vec *points = &lines->points.items[line.first];
        uint32_t segments = line.count - 1;
        /* A ring is begun outside, so that no piece is cut where the ring happens to begin. */
        uint32_t start = 0;
        while (tw_line_is_closed(lines, line) && start < segments &&
               tw_box_holds(box, points[start]))
            start++;
        for (uint32_t i = 0; i < segments; i++) {
            tw_vec a = points[(start + i) % segments];
            tw_vec b = points[(start + i) % segments + 1];
            if (!tw_box_meets_segment(box, a, b))
                continue;
            if (!add_point(job, pieces, enter_box(box, a, b)) ||
                !add_point(job, pieces, enter_box(box, b, a)) ||
                (!tw_box_holds(box, b) && !tw_lines_end(job, pieces)))
                return false;
        }
        if (!tw_lines_end(job, pieces))
            return false;
    }
    return true;
}

bool tw_pieces_span_box(const tw_rings *pieces, tw_box box)
{
    for (uint32_t end = 0; end < 2 * pieces->rings.count; end++) {
        tw_vec at = end_at(pieces, end);
        if (at.x != box.min.x && at.x != box.max.x && at.y != box.min.y && at.y != box.max.y &&
            !tw_equal(at, end_at(pieces, end ^ 1)))
            return false;
    }
    return true;
}

/* Adds the corners that lie between two places round the box, which may be past 4 or below 0. */
static bool add_corners(tw_job *job, tw_box box, double from, double to, tw_rings *rings)
{
    static const int ANTICLOCKWISE[] = {0, 1, 3, 2};
    int step = to > from ? 1 : -1;
    for (int k = (int)(step > 0 ? floor(from) : ceil(from)) + step; (to - k) * step > 0; k += step)
        if (!add_point(job, rings, tw_box_corner(box, ANTICLOCKWISE[(k + 4) % 4])))
            return false;
    return true;
}

bool tw_pieces_close_in_box(tw_job *job, const tw_rings *pieces, tw_box box, bool holds_corner,
                            tw_rings *rings)
{
    pairing p;
    /* By end: how far round the box its partner lies. */
    double *arcs = TW_NEW(job, double, 2 * pieces->rings.count);
    bool ok = begin_pairing(job, pieces, &box, &p) && arcs;
    /* Round the box, every other arc between two ends is filled. */
    for (size_t i = holds_corner; ok && i < p.loose_count; i += 2) {
        placed_end a = p.loose[i];
        placed_end b = p.loose[(i + 1) % p.loose_count];
        pair(&p, a.end, b.end);
        arcs[a.end] = b.place.x - a.place.x + (i + 1 == p.loose_count ? 4 : 0);
        arcs[b.end] = -arcs[a.end];
    }
    if (ok && holds_corner && p.loose_count == 0)
        ok = add_corners(job, box, -1, 4, rings) && tw_rings_close(job, rings, 0);
    for (uint32_t i = 0; ok && i < pieces->rings.count; i++) {
        if (p.is_taken[i])
            continue;
        for (uint32_t end = 2 * i; ok && !p.is_taken[end / 2]; end = p.partner[end ^ 1]) {
            p.is_taken[end / 2] = true;
            double from = round_box(box, end_at(pieces, end ^ 1));
            ok = add_from(job, pieces, end, rings) &&
                 add_corners(job, box, from, from + arcs[end ^ 1], rings);
        }
        ok = ok && tw_rings_close(job, rings, 0);
    }
    end_pairing(job, &p);
    tw_release(job, arcs);
    return ok;
}
