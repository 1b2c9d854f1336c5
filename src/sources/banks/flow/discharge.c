/* What arrives at a junction leaves it, shared by the claims of the reaches below. */
#include "runtime/network/topology.h"
#include "sources/banks/flow/splice.h"
#include "sources/hydraulics.h"

/* A line may graze a bank, and its ribbon then has no width. No channel is taken to narrow to less
 * than this share of its mean. */
static const double NARROWEST_SHARE = 0.2;

/* A stem that has under this share of the usual water for its width is fed by streams that the
 * survey lacks, and is made up to the usual. */
static const double STARVED_SHARE = 0.25;

/* A short cut is steeper than the river, but is taken to be no more than this many times so. */
static const double STEEPEST = 9;

/* A tributary begins at its dead end with this share of its water, and gains the rest as its basin
 * would grow, with the square of the distance: up to its first junction, or this far at most. */
static const double SPRING_SHARE = 0.01, GATHERING_M = 5000;

/* A wide canal may carry next to nothing, and still has this share of the usual depth. */
static const double LEAST_DEPTH_SHARE = 0.5;

/* A channel that is handed more than suits its width is deeper, rather than faster than this many
 * times the usual. */
static const double MOST_HASTE = 2;

/* A reach's water: that which comes of the drawn rivers' figures, and that which is a guess. */
typedef struct {
    double given_m3s, guessed_m3s;
} water;

typedef struct {
    const tw_waters *waters;
    const tw_spliced *junctions;
    tw_network *network;
    water *carried;     /* by reach */
    double *claims_m3s; /* by reach that is an arm */
} sharer;

static double width_at(const tw_reach *reach, const tw_point *point)
{
    return tw_max(point->width_m, NARROWEST_SHARE * reach->width_m);
}

/* That of a channel as hard to pass as the reach, which its narrows decide. */
static double usual_m3s(const sharer *s, uint32_t reach)
{
    const tw_point *points = tw_reach_head(s->network, reach);
    double length_m = 0;
    double resistance = 0;
    for (uint32_t i = 1; i < s->network->reaches.items[reach].count; i++) {
        tw_vec middle = tw_lerp(points[i - 1].at, points[i].at, 0.5);
        double width_m = tw_max(-2 * tw_waters_distance(s->waters, middle, NULL),
                                width_at(&s->network->reaches.items[reach], &points[i]));
        double step_m = tw_max(tw_distance(points[i - 1].at, points[i].at), 1e-3);
        length_m += step_m;
        resistance += step_m / tw_usual_discharge_m3s(width_m);
    }
    return length_m / resistance;
}

/* What leaves a junction, given what arrives. */
static water water_at(const sharer *s, uint32_t junction, double given_out_m3s)
{
    const tw_buckets *arriving = &s->junctions->arriving;
    water sum = {0};
    double given_in_m3s = 0;
    double excess_m3s = 0; /* over the drawn rivers' own figures, by what arms take and bring */
    for (uint32_t i = arriving->starts[junction]; i < arriving->starts[junction + 1]; i++) {
        water in = s->carried[arriving->members[i]];
        double given_m3s = s->junctions->spans[arriving->members[i]].given_m3s;
        sum.given_m3s += in.given_m3s;
        sum.guessed_m3s += in.guessed_m3s;
        given_in_m3s += given_m3s;
        excess_m3s += in.given_m3s - given_m3s;
    }
    if (given_out_m3s == 0)
        return sum;
    if (excess_m3s < 0 && given_out_m3s < given_in_m3s)
        excess_m3s *= given_out_m3s / given_in_m3s;
    /* A drawn river's figure already counts the tributaries that weren't drawn, so they add
     * nothing to it, unless they are the greater water. */
    return (water){tw_max(given_out_m3s, sum.guessed_m3s) + excess_m3s, 0};
}

static void share_junction(const sharer *s, uint32_t junction)
{
    const tw_buckets *leaving = &s->junctions->leaving;
    const uint32_t *reaches = &leaving->members[leaving->starts[junction]];
    uint32_t count = leaving->starts[junction + 1] - leaving->starts[junction];
    const tw_span *spans = s->junctions->spans;
    double given_m3s = 0;
    double arms_claim_m3s = 0;
    double stem_m3s = 0;
    for (uint32_t i = 0; i < count; i++) {
        const tw_arm *arm = spans[reaches[i]].arm;
        given_m3s += spans[reaches[i]].given_m3s;
        if (!arm)
            continue;
        /* A current grows with the slope, but real water only with its root. */
        double own_m3s = usual_m3s(s, reaches[i]);
        double slope = arm->is_stem ? 1 : tw_min(arm->current_m3s / own_m3s, STEEPEST);
        s->claims_m3s[reaches[i]] = own_m3s * sqrt(slope);
        arms_claim_m3s += s->claims_m3s[reaches[i]];
        /* A stem may begin at a narrow place. Its current is the usual for all of its length. */
        stem_m3s += arm->is_stem ? tw_clamp(arm->current_m3s, own_m3s, own_m3s / STARVED_SHARE) : 0;
    }
    double drawn_claim_m3s = 0;
    for (uint32_t i = 0; i < count && arms_claim_m3s > 0; i++)
        drawn_claim_m3s += spans[reaches[i]].arm ? 0 : usual_m3s(s, reaches[i]);

    water all = water_at(s, junction, given_m3s);
    if (given_m3s == 0 && all.given_m3s + all.guessed_m3s < STARVED_SHARE * arms_claim_m3s &&
        stem_m3s > all.given_m3s + all.guessed_m3s)
        all.guessed_m3s = stem_m3s - all.given_m3s;
    double claims_m3s = arms_claim_m3s + drawn_claim_m3s;
    double drawn_share = arms_claim_m3s > 0 ? drawn_claim_m3s / claims_m3s : 1;
    for (uint32_t i = 0; i < count; i++) {
        const tw_span *span = &spans[reaches[i]];
        double share = span->arm ? s->claims_m3s[reaches[i]] / claims_m3s
                                 : drawn_share * span->given_m3s / given_m3s;
        s->carried[reaches[i]] = (water){all.given_m3s * share, all.guessed_m3s * share};
    }
}

/* A reach that has too little water for the least speed still quickens in its narrows. */
static void set_speed(const tw_reach *reach, tw_point *points, uint32_t i, double discharge_m3s)
{
    double least_m2s = TW_MIN_SPEED_MPS * reach->width_m;
    double speed_mps =
        tw_max(discharge_m3s / points[i].depth_m, least_m2s) / width_at(reach, &points[i]);
    tw_points_set_flow(points, reach->count, i,
                       tw_clamp(speed_mps, TW_MIN_SPEED_MPS, TW_MAX_SPEED_MPS));
}

static double least_depth_m(const tw_reach *reach, double discharge_m3s)
{
    double most_mps = tw_max(MOST_HASTE * tw_usual_speed_mps(discharge_m3s), TW_MIN_SPEED_MPS);
    return discharge_m3s / (most_mps * tw_max(reach->width_m, 1));
}

static void fill_arm(const tw_arm *arm, tw_reach *reach, tw_point *points, double discharge_m3s)
{
    double depth_m =
        tw_max(tw_usual_depth_m(discharge_m3s),
               LEAST_DEPTH_SHARE * tw_usual_depth_m(tw_usual_discharge_m3s(reach->width_m)));
    depth_m = tw_max(depth_m, least_depth_m(reach, discharge_m3s));
    reach->discharge_m3s = (float)discharge_m3s;
    double gathering_m = tw_min(tw_points_length_m(points, reach->count), GATHERING_M);
    double passed_m = 0;
    for (uint32_t i = 0; i < reach->count; i++) {
        passed_m += tw_distance(points[i - (i > 0)].at, points[i].at);
        double along = arm->is_blind && passed_m < gathering_m ? passed_m / gathering_m : 1;
        points[i].discharge_m3s = (float)(discharge_m3s * tw_mix(SPRING_SHARE, 1, along * along));
        points[i].depth_m = (float)depth_m;
        set_speed(reach, points, i, points[i].discharge_m3s);
    }
}

/* A discharge that wasn't known stays 0. */
static void rescale_drawn(tw_reach *reach, tw_point *points, double given_m3s, double discharge_m3s)
{
    double ratio = discharge_m3s / given_m3s;
    double deepening = tw_usual_depth_m(discharge_m3s) / tw_usual_depth_m(given_m3s);
    if (fabs(ratio - 1) < 1e-6)
        return;
    double least_m = ratio > 1 ? least_depth_m(reach, discharge_m3s) : 0;
    reach->discharge_m3s *= (float)ratio;
    for (uint32_t i = 0; i < reach->count; i++) {
        points[i].discharge_m3s *= (float)ratio;
        points[i].depth_m = (float)tw_max(points[i].depth_m * deepening, least_m);
        set_speed(reach, points, i, discharge_m3s);
    }
}

bool tw_discharge_share(tw_job *job, const tw_waters *waters, const tw_spliced *junctions,
                        tw_network *network)
{
    sharer s = {waters, junctions, network, TW_NEW(job, water, network->reaches.count),
                TW_NEW(job, double, network->reaches.count)};
    bool *is_shared = TW_NEW(job, bool, junctions->leaving.count);
    tw_indices sorted;
    if (!s.carried || !s.claims_m3s || !is_shared ||
        !tw_network_sort_downstream(job, network, &sorted))
        return false;
    for (size_t i = 0; i < sorted.count; i++) {
        uint32_t index = sorted.items[i];
        const tw_span *span = &junctions->spans[index];
        if (!is_shared[span->head])
            share_junction(&s, span->head);
        is_shared[span->head] = true;
        tw_reach *reach = &network->reaches.items[index];
        double discharge_m3s = s.carried[index].given_m3s + s.carried[index].guessed_m3s;
        if (span->arm)
            fill_arm(span->arm, reach, tw_reach_head(network, index), discharge_m3s);
        else
            rescale_drawn(reach, tw_reach_head(network, index), span->given_m3s, discharge_m3s);
    }
    return true;
}
