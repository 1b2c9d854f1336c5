/* Cutting the stems into reaches again. A junction moves to where its tributary now ends, and takes
 * with it the cut between two reaches. Where it can't, as another has that cut or lies between, the
 * reach there is cut in two. */
#include "runtime/base/search.h"
#include "runtime/base/sort.h"
#include "sources/banks/channels/stems.h"
#include "sources/hydraulics.h"

/* The least part of a segment that a junction leaves to each reach beside it. */
static const double LEAST_PLACES = 1.0 / 64;

typedef struct {
    tw_place place;
    uint32_t reach; /* the drawn one that begins here; TW_NO_REACH for more of the one above */
    bool is_fixed;
    tw_vec at;
    uint32_t made;      /* the new reach that begins here */
    uint32_t first_arm; /* the first stem that does, plus one */
} cut;

/* A stem's first is its head, and after that come its reaches' in order. Its tail has none. */
typedef TW_LIST(cut) cuts;

typedef struct {
    tw_stems *stems;
    tw_job *job; /* the network's */
    tw_network *network;
    tw_channels *channels;
    cuts *cuts_of;      /* by stem */
    uint32_t *next_arm; /* by stem: the next that begins at the same cut, plus one */
    uint32_t *rank;     /* by drawn reach: its index in tw_stems.reaches */
    uint32_t *mouth_of; /* by drawn reach: its index in the drawn mouths, plus one */
} cutter;

static tw_place end_of(const tw_channel_stem *stem)
{
    return (double)stem->line.count - 1;
}

static tw_place place_along(const tw_channel_stem *stem, double along_m)
{
    const tw_stem_point *line = stem->line.items;
    size_t i;
    TW_SEARCH(i, stem->line.count - 1, line[i].along_m < along_m);
    /* A reach of one segment or less would begin at a vertex that the survey didn't give it. */
    if (i == 0 || line[i].along_m <= along_m)
        return (double)i;
    return (double)i - (line[i].along_m - along_m) / (line[i].along_m - line[i - 1].along_m);
}

static bool begin_cuts(cutter *c, uint32_t index)
{
    const tw_stems *stems = c->stems;
    const tw_channel_stem *stem = &stems->all.items[index];
    for (uint32_t k = 0; k < stem->count; k++) {
        uint32_t reach = stems->reaches.items[stem->first + k];
        c->rank[reach] = stem->first + k;
        tw_place place = k > 0 ? place_along(stem, stems->head_along_m[reach]) : 0;
        if (!TW_PUSH(stems->job, &c->cuts_of[index], (cut){place, reach, .is_fixed = k == 0}))
            return false;
    }
    return true;
}

/* The places between which a reach's cut may go and still leave room for its neighbours. */
static void find_room(const tw_channel_stem *stem, const cut *list, size_t k, tw_place room[2])
{
    size_t above = k - 1;
    size_t below = k + 1;
    while (!list[above].is_fixed)
        above--;
    while (below < stem->count && !list[below].is_fixed)
        below++;
    tw_place low = list[above].place;
    tw_place high = below < stem->count ? list[below].place : end_of(stem);
    double least = tw_min(LEAST_PLACES, (high - low) / (double)(below - above));
    room[0] = low + least * (double)(k - above);
    room[1] = high - least * (double)(below - k);
}

/* Settles where an end lies on the stem that it meets. One that `keeps_order` stays at its own
 * junction, however far that is, since passing a split might close a circle. */
static bool settle(cutter *c, tw_meeting *meeting, tw_vec end, bool keeps_order)
{
    tw_channel_stem *other = &c->stems->all.items[meeting->stem];
    cuts *list = &c->cuts_of[meeting->stem];
    size_t k = meeting->reach == TW_NO_REACH ? 0 : c->rank[meeting->reach] - other->first;
    cut *own = k > 0 ? &list->items[k] : NULL;
    tw_place place = own ? own->place : 0;
    if (!own || !tw_equal(tw_stem_point_at(&other->line, place).at, end)) {
        if (!tw_stem_index(c->stems->job, other))
            return false;
        tw_stem_nearest(other, end, INFINITY, &place);
    }
    if (own && !own->is_fixed) {
        tw_place room[2];
        find_room(other, list->items, k, room);
        own->is_fixed = keeps_order || (place >= room[0] && place <= room[1]);
        if (own->is_fixed)
            own->place = place = tw_clamp(place, room[0], room[1]);
    }
    if (own && own->is_fixed && (keeps_order || fabs(place - own->place) < LEAST_PLACES)) {
        meeting->place = own->place;
        return true;
    }
    meeting->place = tw_clamp(place, LEAST_PLACES, end_of(other) - LEAST_PLACES);
    assert(list->items || list->capacity == 0);
    return TW_PUSH(c->stems->job, list, (cut){meeting->place, TW_NO_REACH, .is_fixed = true});
}

static bool settle_all(cutter *c)
{
    const tw_stems *stems = c->stems;
    bool ok = true;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; ok && i < stems->order.count; i++) {
            tw_channel_stem *stem = &stems->all.items[stems->order.items[i]];
            if (pass == 0 && stem->head.stem != TW_NO_STEM)
                ok = settle(c, &stem->head, stem->line.items[0].at, true);
            if (!ok || stem->tail.stem == TW_NO_STEM)
                continue;
            bool keeps_order = stem->is_braided && stem->tail.reach != TW_NO_REACH &&
                               stems->all.items[stem->tail.stem].has_split;
            if (keeps_order == (pass == 0))
                ok = settle(c, &stem->tail, tw_stem_tail(stem)->at, keeps_order);
        }
    }
    return ok;
}

static int by_place(const void *first, const void *second)
{
    const cut *a = first;
    const cut *b = second;
    return a->place != b->place ? TW_COMPARE(a->place, b->place) : TW_COMPARE(a->reach, b->reach);
}

/* Moves the cuts that junctions have passed, and puts all in order, with one at each place. */
static void order_cuts(const tw_channel_stem *stem, cuts *list)
{
    cut *all = list->items;
    for (size_t above = 0, below; above + 1 < stem->count; above = below) {
        for (below = above + 1; below < stem->count && !all[below].is_fixed;)
            below++;
        tw_place high = below < stem->count ? all[below].place : end_of(stem);
        double least = tw_min(0.5, (high - all[above].place) / (double)(below - above));
        for (size_t k = above + 1; k < below; k++)
            all[k].place = tw_clamp(all[k].place, all[k - 1].place + least,
                                    high - least * (double)(below - k));
    }
    TW_SORT(list, by_place);
    size_t kept = 0;
    for (size_t k = 0; k < list->count; k++) {
        if (all[k].reach == TW_NO_REACH && all[k].place == all[kept - 1].place)
            continue;
        all[k].at = tw_stem_point_at(&stem->line, all[k].place).at;
        if (all[k].reach == TW_NO_REACH)
            all[k].reach = all[kept - 1].reach;
        all[kept++] = all[k];
    }
    list->count = kept;
}

static cut *cut_at(const cutter *c, const tw_meeting *meeting)
{
    const cuts *list = &c->cuts_of[meeting->stem];
    size_t k;
    TW_SEARCH(k, list->count, list->items[k].place < meeting->place);
    assert(k > 0 && k < list->count);
    return &list->items[k];
}

/* For a stem with no discharge: that of a usual river as wide as it typically is. */
static double usual_discharge_m3s(const tw_channel_stem *stem)
{
    double area_m2 = 0;
    double length_m = 0;
    for (const tw_stem_point *v = stem->line.items + 1; v <= tw_stem_tail(stem); v++) {
        double step_m = v->across_m > 0 ? tw_distance(v[-1].at, v->at) : 0;
        area_m2 += step_m * v->across_m;
        length_m += step_m;
    }
    return length_m > 0 ? tw_usual_discharge_m3s(area_m2 / length_m) : stem->size_m3s;
}

static void count_segment(const cutter *c, const tw_stem_point *a, const tw_stem_point *b)
{
    tw_channel_counts *counts = &c->channels->counts;
    if (!tw_box_holds(c->stems->input->area, tw_lerp(a->at, b->at, 0.5)))
        return;
    double length_m = tw_distance(a->at, b->at);
    if (a->across_m > 0 && b->across_m > 0) {
        counts->moved_m += length_m;
        counts->farthest_m = tw_max(counts->farthest_m, b->moved_m);
    } else if (a->is_bridge || b->is_bridge) {
        counts->bridged_m += length_m;
        counts->gaps += a->across_m > 0;
    } else {
        counts->left_m += length_m;
    }
}

/* Adds the reach from a cut to the place `to`, which lies at `end`. */
static bool add_reach(const cutter *c, const tw_channel_stem *stem, const cut *from, tw_place to,
                      tw_vec end, double usual_m3s)
{
    tw_network *network = c->network;
    const tw_network *drawn = c->stems->drawn;
    tw_reach reach = drawn->reaches.items[from->reach];
    size_t before = (size_t)from->place;
    uint32_t count = (uint32_t)tw_max(ceil(to) - (double)before + 1, 2);
    if (!TW_RESERVE(c->job, &network->points, count))
        return false;
    tw_point *points = &network->points.items[network->points.count];
    const tw_point *old = &drawn->points.items[reach.first];
    double discharge_m3s = reach.discharge_m3s > 0 ? reach.discharge_m3s : usual_m3s;
    float depth_m = (float)tw_usual_depth_m(discharge_m3s);
    bool is_same = count == reach.count;
    double length_m = 0;
    double surveyed_m = 0;
    double surveyed_m2 = 0;
    tw_stem_point last;
    for (uint32_t i = 0; i < count; i++) {
        tw_place place = i + 1 == count ? to : tw_max((double)(before + i), from->place);
        tw_stem_point v = tw_stem_point_at(&stem->line, place);
        v.at = i == 0 ? from->at : (i + 1 == count ? end : v.at);
        is_same = is_same && v.point != TW_NO_POINT && tw_equal(v.at, old[i].at);
        points[i] = (tw_point){v.at,
                               .width_m = v.width_m,
                               .depth_m = depth_m,
                               .discharge_m3s = reach.discharge_m3s,
                               .blend = v.blend,
                               .reach = (uint32_t)network->reaches.count};
        for (uint32_t k = v.first_claim; k < v.end_claim; k++)
            c->channels->point_of[c->stems->claims.items[k]] = (uint32_t)network->points.count + i;
        if (i > 0) {
            count_segment(c, &last, &v);
            double step_m = tw_distance(last.at, v.at);
            length_m += step_m;
            surveyed_m += v.across_m > 0 ? step_m : 0;
            surveyed_m2 += v.across_m * step_m;
        }
        last = v;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (is_same) {
            points[i].depth_m = old[i].depth_m;
            points[i].flow_x_mps = old[i].flow_x_mps;
            points[i].flow_y_mps = old[i].flow_y_mps;
            continue;
        }
        double speed_mps = discharge_m3s / tw_max((double)points[i].width_m * depth_m, 1e-6);
        tw_points_set_flow(points, count, i,
                           tw_clamp(speed_mps, TW_MIN_SPEED_MPS, TW_MAX_SPEED_MPS));
    }
    if (surveyed_m > length_m / 2)
        reach.width_m = (float)(surveyed_m2 / surveyed_m);
    reach.first = (uint32_t)network->points.count;
    reach.count = count;
    reach.end = TW_END_JOIN;
    reach.in_area =
        is_same ? reach.in_area : tw_points_meet_box(points, count, c->stems->input->area, 0);
    network->points.count += count;
    return TW_PUSH(c->job, &network->reaches, reach);
}

static bool add_links(const cutter *c, const cut *to)
{
    uint32_t from = (uint32_t)c->network->reaches.count - 1;
    bool ok = TW_PUSH(c->job, &c->network->links, (tw_link){from, to->made});
    for (uint32_t arm = to->first_arm; ok && arm--; arm = c->next_arm[arm])
        ok = TW_PUSH(c->job, &c->network->links, (tw_link){from, c->cuts_of[arm].items[0].made});
    return ok;
}

/* An end that has moved may have left the water that it was named for. */
static tw_end end_as_it_lies(const tw_waters *waters, const tw_channel_stem *stem)
{
    const tw_stem_point *tail = tw_stem_tail(stem);
    if (stem->end != TW_END_SEA && stem->end != TW_END_LAKE)
        return stem->end;
    uint32_t edge = 0;
    double distance_m = tw_waters_distance(waters, tail->at, &edge);
    if (stem->end == TW_END_SEA && !tw_stem_is_rough(stem) && distance_m < INFINITY &&
        waters->kinds[edge] != TW_SEA)
        return TW_END_SINK; /* in a canal or a river, which leads to the sea from far inland */
    if (tail->point != TW_NO_POINT)
        return stem->end;
    uint32_t tag = distance_m < 1 ? tw_rings_find(&waters->shores, edge)->tag : TW_LAND;
    if (stem->end == TW_END_SEA)
        return tag == TW_SEA ? TW_END_SEA : TW_END_EDGE;
    return tag == TW_LAKE ? TW_END_LAKE : TW_END_SINK;
}

/* Whether a stem runs in real water all the way from where it passes p. */
static bool is_surveyed_below(const tw_channel_stem *stem, tw_vec p)
{
    const tw_stem_point *nearest = stem->line.items;
    for (const tw_stem_point *v = nearest; v <= tw_stem_tail(stem); v++)
        nearest = tw_distance(v->at, p) < tw_distance(nearest->at, p) ? v : nearest;
    for (const tw_stem_point *v = nearest; v <= tw_stem_tail(stem); v++)
        if (v->across_m == 0)
            return false;
    return true;
}

static bool add_free_end(const cutter *c, const tw_channel_stem *stem, uint32_t drawn_reach)
{
    tw_network *network = c->network;
    uint32_t last = (uint32_t)network->reaches.count - 1;
    tw_end end = end_as_it_lies(c->stems->input->waters, stem);
    network->reaches.items[last].end = end;
    if (end != TW_END_SEA && end != TW_END_STRANDED)
        return true;
    tw_mouth mouth = {.at = tw_stem_tail(stem)->at};
    if (c->mouth_of[drawn_reach])
        mouth = c->stems->drawn->mouths.items[c->mouth_of[drawn_reach] - 1];
    mouth.reach = last;
    mouth.reaches_sea = end == TW_END_SEA;
    if (is_surveyed_below(stem, mouth.at))
        mouth.extended_m = 0;
    return TW_PUSH(c->job, &network->mouths, mouth);
}

static bool add_stem(const cutter *c, uint32_t index)
{
    const tw_channel_stem *stem = &c->stems->all.items[index];
    const cuts *list = &c->cuts_of[index];
    double usual_m3s = usual_discharge_m3s(stem);
    const cut *junction = stem->tail.stem != TW_NO_STEM ? cut_at(c, &stem->tail) : NULL;
    bool ok = true;
    for (size_t k = 0; ok && k < list->count; k++) {
        cut from = list->items[k];
        if (k == 0 && stem->head.stem != TW_NO_STEM)
            from.at = cut_at(c, &stem->head)->at;
        bool is_last = k + 1 == list->count;
        const cut *to = is_last ? junction : &list->items[k + 1];
        ok = add_reach(c, stem, &from, is_last ? end_of(stem) : to->place,
                       to ? to->at : tw_stem_tail(stem)->at, usual_m3s) &&
             (to ? add_links(c, to) : add_free_end(c, stem, from.reach));
    }
    return ok;
}

bool tw_stems_cut(tw_stems *stems, tw_job *job, tw_network *network, tw_channels *channels)
{
    const tw_network *drawn = stems->drawn;
    const tw_indices *order = &stems->order;
    cutter c = {stems,
                job,
                network,
                channels,
                TW_NEW(stems->job, cuts, stems->all.count),
                TW_NEW(stems->job, uint32_t, stems->all.count),
                TW_NEW(stems->job, uint32_t, drawn->reaches.count),
                TW_NEW(stems->job, uint32_t, drawn->reaches.count)};
    bool ok = c.cuts_of && c.next_arm && c.rank && c.mouth_of;
    for (uint32_t i = 0; ok && i < drawn->mouths.count; i++)
        c.mouth_of[drawn->mouths.items[i].reach] = i + 1;
    for (size_t i = 0; ok && i < order->count; i++)
        ok = begin_cuts(&c, order->items[i]);
    if (!ok || !settle_all(&c))
        return false;
    uint32_t made = 0;
    for (size_t i = 0; i < order->count; i++) {
        cuts *list = &c.cuts_of[order->items[i]];
        order_cuts(&stems->all.items[order->items[i]], list);
        for (size_t k = 0; k < list->count; k++)
            list->items[k].made = made++;
    }
    for (size_t i = order->count; i-- > 0;) {
        uint32_t index = order->items[i];
        if (stems->all.items[index].head.stem == TW_NO_STEM)
            continue;
        cut *split = cut_at(&c, &stems->all.items[index].head);
        c.next_arm[index] = split->first_arm;
        split->first_arm = index + 1;
    }
    for (size_t i = 0; ok && i < order->count; i++)
        ok = add_stem(&c, order->items[i]);
    return ok;
}
