/* From the shaped transects back to a network. Each reach is cut into runs at the ends of islands.
 * A run beside an island is two reaches, the larger first, and any other is one. */
#include "sources/natural/shaper.h"

typedef struct {
    uint32_t first;  /* of the new reaches */
    uint32_t island; /* as a transect's */
} run;

typedef struct {
    const tw_shaper *s;
    tw_job *keeper;
    tw_network *made;
    TW_LIST(run) runs;
    uint32_t *first_run; /* by old reach, and one past the last */
    uint32_t *new_point; /* by old point */
} redrawer;

static bool is_changed(const tw_transect *t)
{
    return t->shift_m != 0 || t->widening_m != 0 || t->move.x != 0 || t->move.y != 0 || t->island;
}

/* The point of an old reach at a transect. Two reaches that meet have one each. */
static tw_point drawn_point(const redrawer *r, uint32_t reach, const tw_transect *t)
{
    if (t == &r->s->transects.items[r->s->reaches[reach].tail])
        return *tw_reach_tail(r->s->network, reach);
    const tw_point *a = &r->s->network->points.items[t->point];
    tw_point point = *a;
    if (t->share > 0) {
        point.height_m = (float)tw_mix(a[0].height_m, a[1].height_m, t->share);
        point.width_m = (float)tw_mix(a[0].width_m, a[1].width_m, t->share);
        point.blend = (float)tw_mix(a[0].blend, a[1].blend, t->share);
    }
    return point;
}

static tw_lane lane_at(const tw_transect *t, const tw_islet *island, bool is_left)
{
    double width_m = t->width_m + t->widening_m;
    return island ? tw_islet_lane(island, t, is_left) : (tw_lane){t->shift_m, width_m, width_m};
}

static tw_vec middle_of(const tw_transect *t, const tw_islet *island, bool is_left)
{
    return tw_add(t->at, tw_scale(t->left, lane_at(t, island, is_left).shift_m));
}

/* The water follows the new line, and runs faster where it is narrower. */
static void reshape(tw_point *point, const tw_transect *t, const tw_islet *island, bool is_left)
{
    tw_lane lane = lane_at(t, island, is_left);
    point->at = tw_network_round(middle_of(t, island, is_left));
    point->width_m *= (float)(lane.width_m / t->width_m);
    tw_vec flow = {point->flow_x_mps, point->flow_y_mps};
    double speed_mps = tw_length(flow) * t->width_m / lane.wet_m;
    if (!t->is_fixed)
        flow = tw_sub(middle_of(t + 1, island, is_left), middle_of(t - 1, island, is_left));
    flow = tw_scale(tw_unit(flow), tw_clamp(speed_mps, TW_MIN_SPEED_MPS, TW_MAX_SPEED_MPS));
    point->flow_x_mps = (float)flow.x;
    point->flow_y_mps = (float)flow.y;
}

/* Adds one ribbon over the transects from `first` to `last`. */
static bool add_lane(redrawer *r, uint32_t old, const tw_transect *first, const tw_transect *last,
                     const tw_islet *island, bool is_left)
{
    const tw_shaper *s = r->s;
    tw_network *made = r->made;
    float share = !island ? 1 : (float)(is_left ? island->left_share : 1 - island->left_share);
    if (!TW_RESERVE(r->keeper, &made->points, (size_t)(last - first) + 1))
        return false;
    tw_point *points = &made->points.items[made->points.count];
    uint32_t count = 0;
    bool is_any_changed = false;
    for (const tw_transect *t = first; t <= last; t++) {
        bool is_new = is_changed(t) || (!t->is_fixed && (is_changed(t - 1) || is_changed(t + 1)));
        if (t->share > 0 && !is_new)
            continue;
        tw_point point = drawn_point(r, old, t);
        if (is_new)
            reshape(&point, t, island, is_left);
        point.discharge_m3s *= share;
        point.reach = (uint32_t)made->reaches.count;
        if (t->share == 0 && share >= 0.5F && t < &s->transects.items[s->reaches[old].tail])
            r->new_point[t->point] = (uint32_t)made->points.count + count;
        if (t < last && share >= 0.5F && is_changed(t) && tw_box_holds(s->input->area, t->at))
            s->counts->shaped_m += t[1].along_m - t->along_m;
        is_any_changed |= is_changed(t);
        points[count++] = point;
    }
    tw_reach reach = s->network->reaches.items[old];
    reach.first = (uint32_t)made->points.count;
    reach.count = count;
    reach.width_m *= share;
    reach.discharge_m3s *= share;
    bool is_whole = first == &s->transects.items[s->reaches[old].head];
    if (last < &s->transects.items[s->reaches[old].tail]) {
        reach.end = TW_END_JOIN;
        is_whole = false;
    }
    if (is_any_changed || !is_whole)
        reach.in_area =
            (reach.in_area && is_whole) || tw_points_meet_box(points, count, s->input->area, 0);
    made->points.count += count;
    return TW_PUSH(r->keeper, &made->reaches, reach);
}

static bool add_runs(redrawer *r, uint32_t old)
{
    const tw_shaper *s = r->s;
    const tw_transect *tail = &s->transects.items[s->reaches[old].tail];
    r->first_run[old] = (uint32_t)r->runs.count;
    for (const tw_transect *first = &s->transects.items[s->reaches[old].head], *last = first;
         first < tail; first = last) {
        while (last < tail && last->island == first->island)
            last++;
        const tw_islet *island = first->island ? &s->islands.items[first->island - 1] : NULL;
        bool is_left_larger = island && island->left_share >= 0.5;
        if (!TW_PUSH(s->job, &r->runs, (run){(uint32_t)r->made->reaches.count, first->island}) ||
            !add_lane(r, old, first, last, island, is_left_larger) ||
            (island && !add_lane(r, old, first, last, island, !is_left_larger)))
            return false;
    }
    const tw_reach *reach = &s->network->reaches.items[old];
    for (uint32_t i = reach->first + 1; i < reach->first + reach->count; i++)
        if (r->new_point[i] == 0) /* it was passed over */
            r->new_point[i] = r->new_point[i - 1];
    r->new_point[reach->first + reach->count - 1] = (uint32_t)r->made->points.count - 1;
    return true;
}

/* From one lane of a run. Beside one island each keeps to its own side. */
static bool link_to(const redrawer *r, run from, uint32_t lane, run to)
{
    for (uint32_t k = 0; k <= (to.island != 0); k++)
        if ((!from.island || from.island != to.island || k == lane) &&
            !TW_PUSH(r->keeper, &r->made->links, (tw_link){from.first + lane, to.first + k}))
            return false;
    return true;
}

static bool link_runs(const redrawer *r, uint32_t old)
{
    tw_links below = tw_network_links_from(r->s->network, old);
    const run *runs = r->runs.items;
    bool ok = true;
    for (uint32_t i = r->first_run[old]; i < r->first_run[old + 1]; i++) {
        bool is_last = i + 1 == r->first_run[old + 1];
        for (uint32_t lane = 0; lane <= (runs[i].island != 0); lane++)
            for (size_t k = 0; ok && k < (is_last ? below.count : 1); k++)
                ok = link_to(r, runs[i], lane,
                             runs[is_last ? r->first_run[below.items[k].to] : i + 1]);
    }
    return ok;
}

static uint32_t head_piece(const redrawer *r, uint32_t old)
{
    return r->runs.items[r->first_run[old]].first;
}

static uint32_t tail_piece(const redrawer *r, uint32_t old)
{
    return r->runs.items[r->first_run[old + 1] - 1].first;
}

/* All that names a reach or a point. */
static void renumber(const redrawer *r)
{
    tw_network *made = r->made;
    for (size_t i = 0; i < made->mouths.count; i++)
        made->mouths.items[i].reach = tail_piece(r, made->mouths.items[i].reach);
    for (size_t i = 0; i < made->inflows.count; i++)
        made->inflows.items[i].from = tail_piece(r, made->inflows.items[i].from);
    for (size_t i = 0; i < made->lakes.count; i++)
        if (made->lakes.items[i].outflow != TW_NO_REACH)
            made->lakes.items[i].outflow = head_piece(r, made->lakes.items[i].outflow);
    for (size_t i = 0; i < made->banks.count; i++)
        if (made->banks.items[i].segment != TW_NO_SEGMENT)
            made->banks.items[i].segment = r->new_point[made->banks.items[i].segment];
    for (size_t i = 0; i < made->falls.count; i++) {
        tw_fall *fall = &made->falls.items[i];
        const uint32_t *points = &r->new_point[r->s->network->reaches.items[fall->reach].first];
        fall->reach = made->points.items[points[fall->lip]].reach;
        assert(made->points.items[points[fall->foot]].reach == fall->reach); /* it has no room */
        fall->lip = points[fall->lip] - made->reaches.items[fall->reach].first;
        fall->foot = points[fall->foot] - made->reaches.items[fall->reach].first;
    }
}

bool tw_shaper_redraw(const tw_shaper *s, tw_job *keeper, tw_network *made)
{
    const tw_network *old = s->network;
    *made = (tw_network){.mouths = old->mouths,
                         .shores = old->shores,
                         .banks = old->banks,
                         .lakes = old->lakes,
                         .inflows = old->inflows,
                         .falls = old->falls,
                         .sea_level_m = old->sea_level_m};
    redrawer r = {s, keeper, made, .first_run = TW_NEW(s->job, uint32_t, old->reaches.count + 1),
                  .new_point = TW_NEW(s->job, uint32_t, old->points.count)};
    bool ok = r.first_run && r.new_point && TW_RESERVE(keeper, &made->points, s->transects.count);
    for (uint32_t i = 0; ok && i < old->reaches.count; i++)
        ok = add_runs(&r, i);
    if (!ok)
        return false;
    r.first_run[old->reaches.count] = (uint32_t)r.runs.count;
    for (uint32_t i = 0; ok && i < old->reaches.count; i++)
        ok = link_runs(&r, i);
    renumber(&r);
    return ok;
}
