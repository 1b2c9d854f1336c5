/* The lines of a landform: a biased random walk, and what stands in for one that doesn't arrive. */
#include "sources/generate/landform/landform.h"

#include <stdlib.h>

/* A slope is paces aside for each pace ahead. A step turns this share of the way to the slope that
 * it wants, and strays by up to this much. */
static const double MOST_SLOPE = 1.1, TURN_SHARE = 0.3, STRAY = 0.22;

/* It wants the slope that would meet its aim in this many steps. */
static const double FORESIGHT = 6;

/* Its aim lies within this slope of both ends. */
static const double FUNNEL = 0.7;

/* Its last step may be this many paces out of line. */
static const double NEAR_ENOUGH = 2;

static int count_steps(const tw_scape *s, const tw_walk *walk)
{
    return (int)ceil(fabs(tw_dot(tw_sub(walk->to, walk->from), s->heading)) / s->pace);
}

static tw_vec place_step(const tw_scape *s, const tw_walk *walk, double share, double aside)
{
    return tw_add(tw_lerp(walk->from, walk->to, share),
                  tw_scale(tw_left(s->heading), aside * s->pace));
}

static double room_at(double step, int steps)
{
    return FUNNEL * tw_max(tw_min(step, steps - step), 0);
}

static bool is_stop(const tw_scape *s, const tw_walk *walk, tw_vec at)
{
    return tw_tile_is(s->tiles[tw_scape_tile(s, at)], walk->stop_at);
}

typedef struct {
    double aside, slope;
    double side, aim;
    int turns_at;
} walker;

static void steer(tw_scape *s, const tw_walk *walk, int step, int steps, walker *w)
{
    if (step >= w->turns_at) {
        w->aim = walk->lane + w->side * walk->sway * tw_scape_between(s, 0.3, 1);
        w->side = -w->side;
        w->turns_at = step + (int)(walk->bend * tw_scape_between(s, 0.6, 1.4));
    }
    double foresight = tw_min(FORESIGHT, (steps - step) / 2.0 + 1);
    double room = room_at(step + foresight, steps);
    double wanted = (tw_clamp(w->aim, -room, room) - w->aside) / foresight;
    w->slope = tw_mix(w->slope, tw_clamp(wanted, -MOST_SLOPE, MOST_SLOPE), TURN_SHARE) +
               tw_scape_between(s, -STRAY, STRAY);
    w->aside += w->slope;
}

bool tw_scape_walk(tw_scape *s, const tw_walk *walk, tw_line *line, bool *arrived)
{
    int steps = count_steps(s, walk);
    walker w = {.side = walk->side};
    s->walks++;
    *arrived = false;
    line->count = 0;
    if (!TW_PUSH(s->job, line, walk->from))
        return false;
    for (int step = 1; !*arrived && step <= (s->tires ? steps / 4 : steps); step++) {
        steer(s, walk, step, steps, &w);
        bool is_home = step == steps && fabs(w.aside) <= NEAR_ENOUGH;
        tw_vec at = is_home ? walk->to : place_step(s, walk, (double)step / steps, w.aside);
        if (fabs(tw_scape_bearings(s, at).y) > s->breadth / 2)
            break;
        if (!TW_PUSH(s->job, line, at))
            return false;
        *arrived = is_home || is_stop(s, walk, at);
    }
    return true;
}

bool tw_scape_bresenham(tw_scape *s, const tw_walk *walk, tw_line *line)
{
    tw_vec at = {rint(walk->from.x), rint(walk->from.y)};
    tw_vec goal = {rint(walk->to.x), rint(walk->to.y)};
    int across = abs((int)(goal.x - at.x));
    int down = abs((int)(goal.y - at.y));
    int error = across - down;
    s->fall_backs++;
    line->count = 0;
    for (int step = 0;; step++) {
        bool is_last = tw_equal(at, goal) || is_stop(s, walk, at);
        if ((is_last || step % (int)ceil(s->pace) == 0) && !TW_PUSH(s->job, line, at))
            return false;
        if (is_last)
            return true;
        bool goes_across = 2 * error > -down;
        bool goes_down = 2 * error < across;
        at.x += goes_across ? copysign(1, goal.x - at.x) : 0;
        at.y += goes_down ? copysign(1, goal.y - at.y) : 0;
        error += goes_down * across - goes_across * down;
    }
}

bool tw_scape_meander(tw_scape *s, const tw_walk *walk, double phase, tw_line *line)
{
    int steps = count_steps(s, walk);
    double half_wave = 1.2 * walk->bend;
    s->fall_backs++;
    line->count = 0;
    for (int step = 0; step <= steps; step++) {
        /* Rounded, because the last bit of a sine differs between maths libraries. */
        double wave = rint(1024 * sin(M_PI * step / half_wave + phase)) / 1024;
        double room = room_at(step, steps);
        double aside = tw_clamp(walk->lane + wave * walk->sway, -room, room);
        if (!TW_PUSH(s->job, line, place_step(s, walk, (double)step / steps, aside)))
            return false;
    }
    return true;
}

void tw_line_ease(tw_line *line, int passes)
{
    for (int pass = 0; pass < passes; pass++) {
        tw_vec before = line->items[0];
        for (tw_vec *p = line->items + 1; p + 1 < line->items + line->count; p++) {
            tw_vec eased = tw_lerp(*p, tw_lerp(before, p[1], 0.5), 0.5);
            before = *p;
            *p = eased;
        }
    }
}
