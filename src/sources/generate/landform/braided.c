/* Channels that part and meet round bars, in a valley of crags.
 *
 * Each strand is one walk, and all take their steps abreast. Strands that touch at a step are
 * knotted there, and a channel is a run of steps that the same strands take together. Each strand
 * carries its own water all the way, so discharge can't help but add up. */
#include "sources/generate/landform/landform.h"

#include <string.h>

enum {
    LEAST_STRANDS = 2,
    MOST_STRANDS = 4,
    EASINGS = 6,
};

/* In paces. The trunk is the single channel at each end, and runs on beyond the map. */
static const double LANE = 6.5, SWAY = 8.5, BEND = 14, STRAND_HALF = 1.05, TRUNK = 2, OVERRUN = 6;
static const double VALLEY_HALF = 21, VALLEY_SIDE = 14, SHORE = 2.5;
static const double LEAST_STRAND_HALF_TILES = 1;

/* Strands part only once they are this many times as far apart as when they met. */
static const double PARTING = 1.25;

typedef struct {
    tw_vec at;
    unsigned knot; /* a bit for each strand that is here, its own included */
} stitch;

typedef struct {
    tw_scape *scape;
    unsigned count;
    double half_width; /* of a flow of 1 */
    double flows[MOST_STRANDS];
    TW_LIST(stitch) strands[MOST_STRANDS];
} braid;

static stitch *stitch_at(const braid *b, unsigned strand, size_t step)
{
    return &b->strands[strand].items[step];
}

static size_t step_count(const braid *b)
{
    return b->strands[0].count;
}

static double flow_of(const braid *b, unsigned knot)
{
    double flow = 0;
    for (unsigned k = 0; k < b->count; k++)
        flow += knot >> k & 1 ? b->flows[k] : 0;
    return flow;
}

static double half_width_of(const braid *b, unsigned knot)
{
    return b->half_width * sqrt(flow_of(b, knot));
}

static bool add_stitch(braid *b, unsigned strand, tw_vec at)
{
    return TW_PUSH(b->scape->job, &b->strands[strand], (stitch){at, 1U << strand});
}

static bool walk_strand(braid *b, unsigned k, bool meanders, tw_line *line)
{
    tw_scape *s = b->scape;
    double end = s->length / 2 - TRUNK * s->pace;
    double beyond = s->length / 2 + OVERRUN * s->pace;
    tw_walk walk = {.from = tw_scape_place(s, -end, 0),
                    .to = tw_scape_place(s, end, 0),
                    .lane = LANE * (k - (b->count - 1) / 2.0),
                    .sway = SWAY,
                    .bend = BEND,
                    .side = k % 2 ? -1 : 1};
    bool arrived = false;
    bool ok = (meanders || tw_scape_walk(s, &walk, line, &arrived)) &&
              (arrived || tw_scape_meander(s, &walk, M_PI * k, line));
    b->strands[k].count = 0;
    ok = ok && add_stitch(b, k, tw_scape_place(s, -beyond, 0));
    for (size_t i = 0; ok && i < line->count; i++)
        ok = add_stitch(b, k, line->items[i]);
    return ok && add_stitch(b, k, tw_scape_place(s, beyond, 0));
}

static bool touch(const braid *b, unsigned one, unsigned other, size_t step)
{
    double gap = tw_distance(stitch_at(b, one, step)->at, stitch_at(b, other, step)->at);
    bool were_knotted = step > 0 && stitch_at(b, one, step - 1)->knot >> other & 1;
    return gap < (half_width_of(b, 1U << one) + half_width_of(b, 1U << other)) *
                     (were_knotted ? PARTING : 1);
}

static void tie(const braid *b, size_t step, unsigned knot)
{
    for (unsigned k = 0; k < b->count; k++)
        if (knot >> k & 1)
            stitch_at(b, k, step)->knot = knot;
}

static void tie_knots(const braid *b, size_t step)
{
    for (unsigned one = 0; one < b->count; one++)
        for (unsigned other = 0; other < one; other++)
            if (touch(b, one, other, step))
                tie(b, step, stitch_at(b, one, step)->knot | stitch_at(b, other, step)->knot);
}

/* Each strand goes to the middle of its knot, weighed by flow. */
static void tighten(const braid *b, size_t step)
{
    tw_vec sums[MOST_STRANDS] = {{0}};
    for (unsigned k = 0; k < b->count; k++)
        for (unsigned other = 0; other < b->count; other++)
            if (stitch_at(b, k, step)->knot >> other & 1)
                sums[k] = tw_add(sums[k], tw_scale(stitch_at(b, other, step)->at, b->flows[other]));
    for (unsigned k = 0; k < b->count; k++)
        stitch_at(b, k, step)->at = tw_scale(sums[k], 1 / flow_of(b, stitch_at(b, k, step)->knot));
}

/* Takes out the kinks that knotting leaves, and holds the trunks' ends. */
static void ease(const braid *b)
{
    for (size_t step = 2; step + 2 < step_count(b); step++) {
        for (unsigned k = 0; k < b->count; k++) {
            stitch *here = stitch_at(b, k, step);
            here->at = tw_lerp(here->at, tw_lerp(here[-1].at, here[1].at, 0.5), 0.5);
        }
        tighten(b, step);
    }
}

/* The strands that go with this one from a step to the next. */
static unsigned company(const stitch *here)
{
    return here[0].knot & here[1].knot;
}

static bool is_junction(const stitch *here)
{
    return company(here - 1) != here->knot || company(here) != here->knot;
}

static bool draw_line(tw_job *job, const stitch *from, const stitch *to, tw_line *line)
{
    for (const stitch *p = from; p <= to; p++)
        if (!TW_PUSH(job, line, p->at))
            return false;
    return true;
}

/* A channel is laid by the first of its strands. */
static bool lay_channels(const braid *b, unsigned k)
{
    const stitch *last = stitch_at(b, k, step_count(b) - 1);
    for (const stitch *from = stitch_at(b, k, 0), *to; from < last; from = to) {
        for (to = from + 1; to < last && !is_junction(to);)
            to++;
        unsigned strands = company(from);
        if (strands & ((1U << k) - 1))
            continue;
        tw_channel channel = {{0}, half_width_of(b, strands), flow_of(b, strands), TW_END_EDGE};
        if (!draw_line(b->scape->job, from, to, &channel.line) ||
            !tw_scape_add_channel(b->scape, channel))
            return false;
    }
    return true;
}

/* Begins the map afresh, with water, and sand where that surrounds it. */
static bool weave(braid *b, bool meanders, bool *has_bar)
{
    tw_scape *s = b->scape;
    memset(s->tiles, TW_TILE_EMPTY, tw_scape_count(s));
    s->channels.count = 0;
    tw_line line = {0};
    for (unsigned k = 0; k < b->count; k++)
        if (!walk_strand(b, k, meanders, &line))
            return false;
    for (size_t step = 0; step < step_count(b); step++)
        tie_knots(b, step);
    for (size_t step = 0; step < step_count(b); step++)
        tighten(b, step);
    for (int i = 0; i < EASINGS; i++)
        ease(b);
    for (unsigned k = 0; k < b->count; k++)
        if (!lay_channels(b, k))
            return false;
    *has_bar = tw_scape_fill_enclosed(s, TW_ANY_EMPTY, TW_TILE_SAND) > 0;
    return true;
}

static void raise_valley(tw_scape *s)
{
    uint32_t seed = tw_scape_draw(s);
    for (uint32_t i = 0; i < tw_scape_count(s); i++) {
        tw_vec at = tw_scape_centre(s, i);
        double aside = fabs(tw_scape_bearings(s, at).y) / s->pace;
        double lift = tw_min((aside - VALLEY_HALF) / VALLEY_SIDE, 0.5);
        if (s->tiles[i] == TW_TILE_EMPTY)
            s->tiles[i] = (uint8_t)tw_scape_crag(s, seed, at, lift);
    }
}

bool tw_scape_braided(tw_scape *s)
{
    tw_scape_head(s, tw_scape_draw(s) % 8);
    braid b = {.scape = s,
               .count = LEAST_STRANDS + tw_scape_draw(s) % (MOST_STRANDS - LEAST_STRANDS + 1),
               .half_width = tw_max(STRAND_HALF * s->pace, LEAST_STRAND_HALF_TILES)};
    for (unsigned k = 0; k < b.count; k++)
        b.flows[k] = 1 + 0.25 * (tw_scape_draw(s) % 4);
    bool has_bar;
    if (!weave(&b, false, &has_bar) || !(has_bar || weave(&b, true, &has_bar)))
        return false;
    tw_scape_dilate(s, TW_ANY_WATER, TW_ANY_EMPTY, SHORE * s->pace, TW_TILE_FLOOR);
    raise_valley(s);
    tw_scape_fill_pockets(s, stitch_at(&b, 0, 1)->at, TW_ANY_OPEN, TW_TILE_ROUGH_WALL);
    return true;
}
