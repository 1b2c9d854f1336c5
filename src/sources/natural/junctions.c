/* Junctions: a tributary swings round to point down its host, and the corners between them are
 * rounded. It is turned about the junction, and ever less farther up. */
#include "runtime/base/search.h"
#include "sources/natural/shaper.h"

/* The angle between the two, and the most that a line is turned to get it. */
static const double ANGLE = 38 * TW_RADIANS_PER_DEGREE, MOST_TURN = 75 * TW_RADIANS_PER_DEGREE;

/* Past the host's bank the turn fades, over the greater of these: so many of the tributary's sizes,
 * and so many times the length that is in the host. */
static const double FADE_SIZES = 8, FADE_ENTRIES = 3;

/* A turn that doesn't fit is tried again at this share, so many times. */
static const double RETREAT = 0.7;
enum {
    TRIES = 5
};

/* A turned line keeps this far from its host for each metre above where they touch. */
static const double PARTING_SLOPE = 0.25;

/* A fillet begins where the other's bank is so many of the tributary's widths off. The land comes
 * to a point upstream, as it does in nature, and is well rounded downstream. */
static const double SHARP_FILLET_WIDTHS = 0.5, BLUNT_FILLET_WIDTHS = 1.3;

/* Each river draws a little more than its half, so that the two overlap. */
static const double MOST_FILLET_SHARE = 0.4;

/* The host's banks wander on past a mouth of this length, and the tributary follows. */
static const double MOUTH_ENTRIES = 2;

typedef struct {
    tw_transects line; /* the end of the tributary that may change */
    tw_transects host; /* the stretch that it may come near */
    tw_transect *at;   /* of the host */
    double entry_m;    /* the length that touches the host, at that angle */
    double length_m;   /* of `line` */
    double wanted_m;   /* which it would be with nothing in the way */
} junction;

static double to_end_m(const junction *j, const tw_transect *t)
{
    return j->line.items[j->line.count - 1].along_m - t->along_m;
}

/* From a place to a line's bank; negative in its water. */
static double to_bank_m(tw_transects line, tw_vec p)
{
    double least_m = INFINITY;
    tw_vec from = tw_transect_middle(line.items);
    for (const tw_transect *a = line.items; a + 1 < line.items + line.count; a++) {
        tw_vec to = tw_transect_middle(a + 1);
        double along = tw_nearest_along(from, to, p);
        double width_m =
            tw_mix(a[0].width_m + a[0].widening_m, a[1].width_m + a[1].widening_m, along);
        least_m = tw_min(least_m, tw_distance(p, tw_lerp(from, to, along)) - width_m / 2);
        from = to;
    }
    return least_m;
}

/* The transects within some way of one, along its stem. */
static tw_transects stretch_round(tw_transects stem, tw_transect *middle, double most_m)
{
    tw_transect *first = middle;
    tw_transect *last = middle;
    for (double way_m = 0; first > stem.items && way_m < most_m; first--)
        way_m += tw_distance(first[-1].at, first->at);
    for (double way_m = 0; last + 1 < stem.items + stem.count && way_m < most_m; last++)
        way_m += tw_distance(last->at, last[1].at);
    return (tw_transects){first, (size_t)(last - first) + 1};
}

/* False if the stem is no tributary of the rule's, or has too little of its own to change. */
static bool find_junction(const tw_shaper *s, const tw_natural_stem *stem, junction *j)
{
    tw_transects line = tw_stem_transects(s, stem);
    tw_transect *end = &line.items[line.count - 1];
    if (stem->host == TW_NO_REACH || !end->is_ruled)
        return false;
    const tw_natural_reach *host = &s->reaches[stem->host];
    tw_transect *at = j->at = &s->transects.items[host->head];
    j->entry_m = (tw_transect_unit_m(at) + end->size_m) / 2 / sin(ANGLE);
    j->wanted_m = j->entry_m + tw_max(FADE_SIZES * end->size_m, FADE_ENTRIES * j->entry_m);
    j->host = stretch_round(tw_stem_transects(s, &s->stems.items[host->stem]), at, 2 * j->wanted_m);
    tw_transect *top = end - 1;
    while (!top->is_fixed && !top->is_junction && top->is_ruled &&
           end->along_m - top->along_m < j->wanted_m)
        top--;
    j->line = (tw_transects){top, (size_t)(end - top) + 1};
    j->length_m = tw_min(to_end_m(j, top), j->wanted_m);
    return j->length_m > MOUTH_ENTRIES * j->entry_m;
}

void tw_mark_junction(const tw_shaper *s, const tw_natural_stem *stem)
{
    junction j;
    if (!find_junction(s, stem, &j)) {
        if (stem->host != TW_NO_REACH)
            s->transects.items[s->reaches[stem->host].head].is_fixed = true;
        return;
    }
    for (tw_transect *t = j.line.items; t < j.line.items + j.line.count; t++)
        if (to_end_m(&j, t) < MOUTH_ENTRIES * j.entry_m)
            t->mouth_on = s->reaches[stem->host].stem + 1;
}

static tw_vec turned(const junction *j, const tw_transect *t, double turn)
{
    double up = tw_clamp((to_end_m(j, t) - j->entry_m) / (j->length_m - j->entry_m), 0, 1);
    turn *= (1 - up) * (1 - up) * (1 - up) * (1 + 3 * up);
    return tw_add(j->at->at, tw_turn(tw_sub(t->at, j->at->at), (tw_vec){cos(turn), sin(turn)}));
}

static bool fits(const junction *j, double turn)
{
    for (const tw_transect *t = j->line.items + 1; t + 1 < j->line.items + j->line.count; t++) {
        tw_vec at = turned(j, t, turn);
        double past_m = to_end_m(j, t) - j->entry_m;
        double dry_m = to_bank_m(j->host, at);
        if (dry_m > 0 && tw_distance(at, t->at) > t->room_m)
            return false;
        if (past_m > 0 && dry_m < PARTING_SLOPE * past_m + (past_m > j->entry_m) * t->width_m / 2 &&
            dry_m < to_bank_m(j->host, t->at))
            return false;
    }
    return true;
}

/* From the junction towards the place on a line that is so far above it. */
static tw_vec way_up(const tw_transect *t, const tw_transect *top, double way_m)
{
    tw_vec start = t->at;
    for (; t > top; t--) {
        double step_m = tw_distance(t[-1].at, t->at);
        if (step_m >= way_m)
            return tw_sub(tw_lerp(t->at, t[-1].at, way_m / step_m), start);
        way_m -= step_m;
    }
    return tw_sub(t->at, start);
}

void tw_turn_into_host(const tw_shaper *s, const tw_natural_stem *stem)
{
    junction j;
    if (!find_junction(s, stem, &j))
        return;
    tw_transect *end = &j.line.items[j.line.count - 1];
    tw_measure_room(s, stem, j.line, j.host, j.wanted_m / end->size_m / 2);
    tw_vec own = way_up(end, j.line.items, j.entry_m);
    tw_vec host = way_up(j.at, j.host.items, j.entry_m);
    double angle = atan2(tw_cross(own, host), tw_dot(own, host));
    double turn = tw_clamp(fabs(angle) - ANGLE, 0, MOST_TURN * j.length_m / j.wanted_m);
    turn = copysign(turn, angle);
    for (int tries = 1; turn != 0 && !fits(&j, turn); tries++)
        turn *= tries < TRIES ? RETREAT : 0;
    for (tw_transect *t = j.line.items + 1; turn != 0 && t < end; t++)
        t->move = tw_sub(turned(&j, t, turn), t->at);
}

void tw_follow_host(const tw_shaper *s, const tw_natural_stem *stem)
{
    junction j;
    if (!find_junction(s, stem, &j)) {
        if (stem->host == TW_NO_REACH)
            return;
        /* Even so, it must end on its host. */
        tw_transect *end = &s->transects.items[stem->first + stem->count - 1];
        tw_vec middle = tw_transect_middle(&s->transects.items[s->reaches[stem->host].head]);
        end->move = tw_sub(middle, end->at);
        end->at = middle;
        return;
    }
    tw_transect *end = &j.line.items[j.line.count - 1];
    tw_vec move = tw_sub(tw_transect_middle(j.at), end->at);
    for (tw_transect *t = j.line.items + 1; t <= end; t++) {
        tw_vec own = tw_scale(move, tw_smoothstep(MOUTH_ENTRIES * j.entry_m, 0, to_end_m(&j, t)));
        t->at = tw_add(t->at, own);
        t->move = tw_add(t->move, own);
    }
    end->at = tw_transect_middle(j.at);
}

/* How far a bank must move out to meet the fillet: the parabola on which the roots of the distances
 * to the two banks have a constant sum. */
static double fillet_m(tw_transects other, tw_vec bank, tw_vec out, double unit_m)
{
    double apart_m = to_bank_m(other, bank);
    if (apart_m >= BLUNT_FILLET_WIDTHS * unit_m)
        return 0;
    double probe_m = unit_m / 4;
    double gain = (to_bank_m(other, tw_add(bank, tw_scale(out, probe_m))) - apart_m) / probe_m;
    double size_m =
        unit_m * tw_mix(SHARP_FILLET_WIDTHS, BLUNT_FILLET_WIDTHS, tw_smoothstep(-0.5, 0.5, gain));
    double low_m = 0;
    double high_m = MOST_FILLET_SHARE * size_m;
    double out_m;
    TW_BISECT(out_m, low_m, high_m, 1e-3,
              sqrt(out_m) + sqrt(tw_max(apart_m + gain * out_m, 0)) > sqrt(size_m));
    return low_m * tw_smoothstep(-2 * unit_m, -0.6 * unit_m, apart_m);
}

/* Finds the fillets along one bank of a line whose room is measured. `side` is 1 for the left. */
static void find_fillets(const tw_shaper *s, tw_transects line, double side, tw_transects other,
                         double unit_m, double *out_m)
{
    double *wanted_m = s->series[TW_COUNT(s->series) - 1];
    const tw_transect *t = line.items;
    for (size_t i = 0; i < line.count; i++) {
        double moved_m = side * t[i].shift_m + t[i].widening_m / 2;
        tw_vec out = tw_scale(t[i].left, side);
        tw_vec bank = tw_add(t[i].at, tw_scale(out, t[i].width_m / 2 + moved_m));
        double room_m =
            i == 0 || i + 1 == line.count ? 0 : tw_min(t[i].room_m, t[i].room_m - moved_m);
        wanted_m[i] = room_m > 0 ? tw_min(fillet_m(other, bank, out, unit_m), room_m) : 0;
    }
    /* A ribbon is a row of discs, and each must fit within that outline. */
    for (size_t i = 0; i < line.count; i++) {
        double radius_m = (t[i].width_m + t[i].widening_m + wanted_m[i]) / 2;
        out_m[i] = wanted_m[i];
        for (size_t k = 0; out_m[i] > 0 && k < line.count; k++) {
            double off_m = t[k].along_m - t[i].along_m;
            if (fabs(off_m) < radius_m)
                out_m[i] = tw_min(out_m[i], wanted_m[k] + radius_m -
                                                sqrt(radius_m * radius_m - off_m * off_m));
        }
    }
}

static bool move_bank(tw_transects line, double side, const double *out_m)
{
    bool is_any = false;
    for (size_t i = 0; i < line.count; i++) {
        line.items[i].shift_m += side * out_m[i] / 2;
        line.items[i].widening_m += out_m[i];
        is_any |= out_m[i] > 0;
    }
    return is_any;
}

void tw_round_junction(const tw_shaper *s, const tw_natural_stem *stem)
{
    junction j;
    if (!find_junction(s, stem, &j))
        return;
    tw_transect *end = &j.line.items[j.line.count - 1];
    const tw_natural_stem *host_stem = &s->stems.items[s->reaches[stem->host].stem];
    double unit_m = tw_min(tw_transect_unit_m(end), j.at->width_m);
    double near_m = j.entry_m + 3 * BLUNT_FILLET_WIDTHS * unit_m;
    tw_transects own = stretch_round(j.line, end, near_m);
    tw_transects host = stretch_round(j.host, j.at, near_m);
    tw_measure_room(s, stem, own, j.host, 1);
    find_fillets(s, own, 1, host, unit_m, s->series[0]);
    find_fillets(s, own, -1, host, unit_m, s->series[1]);
    if (host_stem->is_ruled) {
        tw_vec up = way_up(end, j.line.items, j.entry_m);
        double side = tw_dot(up, j.at->left) > 0 ? 1 : -1;
        tw_measure_room(s, host_stem, host, j.line, 1);
        find_fillets(s, host, side, own, unit_m, s->series[2]);
        move_bank(host, side, s->series[2]);
    }
    bool is_any = move_bank(own, 1, s->series[0]);
    is_any |= move_bank(own, -1, s->series[1]);
    s->counts->junctions += is_any && tw_box_holds(s->input->area, j.at->at);
}
