/* Lines are trusted to run downstream, unless they begin in the sea, or a basin with no loop in it
 * can't be right as it is drawn. */
#include "sources/rivers/junctions.h"

/* A reach carries at most this many times what flows into it, and a headwater at most this much. */
static const double MOST_GAIN = 1.5;
static const double MOST_HEADWATER_M3S = 10;

/* Fewer splits than this may be a delta, however few joins there are. */
enum {
    SPLITS_OF_A_REVERSED_BASIN = 3
};

/* A junction's mark. */
enum {
    UNSEEN,
    SEEN,
    DRAINED
};

/* Lists the junctions that can be reached from one, nearest first, marking each with `mark`. With
 * `drain`, it turns every line to flow towards that one. */
static bool explore(const tw_junctions *g, uint32_t from, uint8_t *marks, uint8_t mark, bool drain,
                    tw_indices *found)
{
    found->count = 0;
    marks[from] = mark;
    bool ok = TW_PUSH(g->job, found, from);
    for (size_t next = 0; ok && next < found->count; next++) {
        uint32_t junction = found->items[next];
        for (uint32_t i = junction; ok && tw_is_at(g, junction, i); i++) {
            uint32_t tip = g->tips[i].tip;
            uint32_t beyond = g->junction_of[tip ^ 1];
            if (marks[beyond] == mark)
                continue;
            marks[beyond] = mark;
            if (drain)
                tw_row_of(g, tip)->reversed = tip % 2 == 0;
            ok = TW_PUSH(g->job, found, beyond);
        }
    }
    return ok;
}

static bool has_free_far_end(const tw_junctions *g, uint32_t tip)
{
    uint32_t beyond = g->junction_of[tip ^ 1];
    return !tw_is_at(g, beyond, beyond + 1);
}

/* Where nothing flows out, a lone line that carries a little more than a branched river brings is
 * that river's outlet. */
static bool hides_outlet(const tw_junctions *g, uint32_t junction, tw_junction_flows flows)
{
    bool lone = false;
    bool branched = false;
    for (uint32_t i = junction; flows.outflows == 0 && tw_is_at(g, junction, i); i++) {
        uint32_t tip = g->tips[i].tip;
        double own_m3s = tw_row_rank(tw_row_of(g, tip));
        double others_m3s = flows.inflow_rank - own_m3s;
        bool is_free = has_free_far_end(g, tip);
        lone |= is_free && own_m3s > tw_max(others_m3s, MOST_HEADWATER_M3S) &&
                own_m3s < MOST_GAIN * others_m3s;
        branched |= !is_free;
    }
    return lone && branched;
}

typedef struct {
    size_t lines, joins, splits;
    size_t heads, heads_in_sea, ends_in_sea;
    bool impossible; /* a split gives out more in one branch than it takes in, or the like */
    bool is_trusted; /* its dataset is known to draw downstream */
} basin_shape;

static basin_shape shape_of(const tw_junctions *g, const tw_indices *junctions)
{
    basin_shape shape = {0};
    for (size_t i = 0; i < junctions->count; i++) {
        uint32_t junction = junctions->items[i];
        tw_junction_flows f = tw_flows_at(g, junction);
        shape.lines += f.outflows;
        shape.joins += f.inflows > 1;
        shape.splits += f.outflows > 1;
        shape.heads += f.inflows == 0;
        shape.heads_in_sea += f.inflows == 0 && tw_is_in_sea(g, junction);
        shape.ends_in_sea += f.outflows == 0 && tw_is_in_sea(g, junction);
        shape.is_trusted |= tw_row_of(g, g->tips[junction].tip)->uncut;
        /* Only a discharge adds up: an arm may well be wider than the river above it. */
        shape.impossible |= f.outflows > 1 &&
                            (f.inflows == 0 ||
                             g->table->rows.items[f.largest_outflow].discharge_m3s > f.inflow_rank);
        shape.impossible |= hides_outlet(g, junction, f);
    }
    return shape;
}

/* The free end of the largest line. Between equals, one in the sea, and else one that is an outlet
 * as the basin is drawn. */
static uint32_t outlet_of(const tw_junctions *g, const tw_indices *junctions, bool drawn_upstream)
{
    uint32_t best = junctions->items[0];
    double most = -1;
    for (size_t i = 0; i < junctions->count; i++) {
        uint32_t junction = junctions->items[i];
        uint32_t tip = g->tips[junction].tip;
        double favour = tw_flows_out(g, tip) == drawn_upstream ? 1.01 : 1;
        double rank = tw_max(tw_row_rank(tw_row_of(g, tip)), 1e-9) *
                      (tw_is_in_sea(g, junction) ? 1.02 * favour : favour);
        if (!tw_is_at(g, junction, junction + 1) && rank > most) {
            most = rank;
            best = junction;
        }
    }
    return best;
}

static void turn_all(const tw_junctions *g, const tw_indices *junctions)
{
    for (size_t k = 0; k < junctions->count; k++)
        for (uint32_t i = junctions->items[k]; tw_is_at(g, junctions->items[k], i); i++)
            tw_row_of(g, g->tips[i].tip)->reversed = true;
}

/* Follows the lines from a head in the sea to the first place where others meet them. A coarse
 * coast may drown a true spring, so they are turned only if water has no other way out of there,
 * or with `is_delta`. */
static void turn_from_sea(const tw_junctions *g, uint32_t head, bool is_delta)
{
    size_t count = 0;
    uint32_t junction = head;
    tw_junction_flows f = tw_flows_at(g, head);
    for (; f.outflows == 1 && f.inflows == (count > 0); count++) {
        junction = g->junction_of[2 * (size_t)f.largest_outflow + 1];
        f = tw_flows_at(g, junction);
    }
    if (tw_is_in_sea(g, junction) || (f.outflows > 0 && !is_delta))
        return;
    for (f = tw_flows_at(g, head); count-- > 0;) {
        uint32_t row = f.largest_outflow;
        f = tw_flows_at(g, g->junction_of[2 * (size_t)row + 1]);
        g->table->rows.items[row].reversed = true;
    }
}

bool tw_junctions_turn_downstream(const tw_junctions *g)
{
    uint8_t *marks = TW_NEW(g->job, uint8_t, g->tip_count);
    tw_indices basin = {0};
    for (uint32_t i = 0; marks && i < g->tip_count; i++) {
        if (!tw_is_junction(g, i) || marks[i] != UNSEEN)
            continue;
        if (!explore(g, i, marks, SEEN, false, &basin))
            return false;
        basin_shape shape = shape_of(g, &basin);
        bool begins_in_sea = shape.heads_in_sea > 0 && shape.ends_in_sea == 0;
        bool drawn_upstream = shape.splits >= SPLITS_OF_A_REVERSED_BASIN &&
                              shape.splits > 2 * shape.joins &&
                              (shape.ends_in_sea == 0 || shape.heads_in_sea > 0);
        uint32_t outlet = outlet_of(g, &basin, drawn_upstream);
        bool must_drain =
            shape.impossible || drawn_upstream || (begins_in_sea && tw_is_in_sea(g, outlet));
        if (begins_in_sea && shape.heads_in_sea == shape.heads) {
            turn_all(g, &basin);
        } else if (must_drain && shape.lines + 1 == basin.count && !shape.is_trusted) {
            if (!explore(g, outlet, marks, DRAINED, true, &basin))
                return false;
        } else {
            for (size_t k = 0; shape.heads_in_sea > 0 && k < basin.count; k++)
                if (tw_is_in_sea(g, basin.items[k]))
                    turn_from_sea(g, basin.items[k], shape.ends_in_sea > 0 && !shape.is_trusted);
        }
    }
    return marks != NULL;
}
