/* From a network to stems of transects, and which of them are the rule's. */
#include "runtime/base/search.h"
#include "runtime/base/sort.h"
#include "runtime/network/topology.h"
#include "sources/natural/shaper.h"

static const double EARTH_RADIUS_M = 6371e3;

/* Transects are close enough to draw the head of an island, but a narrow river's are sparser, since
 * each costs the field time. */
static const double STEP_SIZES = 0.24, LEAST_STEP_M = 39;

/* Nearly all segments are between these lengths, and count as the middle one. Were their own
 * lengths to count, the rounding in two areas would now and then cut one differently. */
static const double SHORT_SEGMENT_M = 43, USUAL_SEGMENT_M = 115, LONG_SEGMENT_M = 190;

typedef struct {
    const tw_river *river;
    size_t point_count; /* that the network has of it */
} source;

typedef TW_LIST(source) sources;

static int by_id(const void *a, const void *b)
{
    const tw_river *p = ((const source *)a)->river;
    const tw_river *q = ((const source *)b)->river;
    return p->id != q->id ? TW_COMPARE(p->id, q->id) : TW_COMPARE(p, q);
}

/* Two files may use one id, and a survey may have changed the reach's size. So the likest wins. */
static source *source_of(const sources *all, const tw_reach *reach)
{
    size_t i;
    TW_SEARCH(i, all->count, all->items[i].river->id < reach->id);
    source *best = NULL;
    double least = INFINITY;
    for (; i < all->count && all->items[i].river->id == reach->id; i++) {
        const tw_river *river = all->items[i].river;
        double unlike = fabs(river->width_m - reach->width_m) +
                        fabs(river->discharge_m3s - reach->discharge_m3s);
        if (unlike < least) {
            least = unlike;
            best = &all->items[i];
        }
    }
    return best;
}

static bool find_rivers(tw_shaper *s, sources *all)
{
    const tw_rivers *rivers = s->input->rivers;
    for (size_t i = 0; i < rivers->kept.count; i++)
        if (rivers->kept.items[i].course.count > 0 && !rivers->kept.items[i].covered &&
            !TW_PUSH(s->job, all, (source){&rivers->kept.items[i], 0}))
            return false;
    TW_SORT(all, by_id);
    for (size_t i = 0; i < s->network->reaches.count; i++) {
        source *from = source_of(all, &s->network->reaches.items[i]);
        if (!from)
            continue;
        from->point_count += s->network->reaches.items[i].count;
        const tw_river *river = from->river;
        if (!river->is_measured && !river->is_waterway && tw_river_stray_m(rivers, river) > 0)
            s->reaches[i].river = river;
    }
    return true;
}

static tw_transect transect_at(tw_vec at, double width_m)
{
    double stretch = 1 + at.x * at.x / (2 * EARTH_RADIUS_M * EARTH_RADIUS_M);
    return (tw_transect){
        .at = at,
        .stretch = stretch,
        .width_m = stretch * width_m,
        .size_m = stretch * tw_clamp(width_m, TW_NATURAL_LEAST_SIZE_M, TW_NATURAL_MOST_SIZE_M)};
}

static tw_transect transect_of_point(const tw_shaper *s, uint32_t index)
{
    const tw_point *point = &s->network->points.items[index];
    tw_transect t = transect_at(point->at, point->width_m);
    t.point = index;
    t.is_ruled = s->reaches[point->reach].river != NULL;
    if (t.is_ruled) {
        tw_vec angles = tw_scale(tw_frame_unproject(s->input->frame, t.at), TW_RADIANS_PER_DEGREE);
        t.earth_m[0] = EARTH_RADIUS_M * cos(angles.y) * cos(angles.x);
        t.earth_m[1] = EARTH_RADIUS_M * cos(angles.y) * sin(angles.x);
        t.earth_m[2] = EARTH_RADIUS_M * sin(angles.y);
    }
    return t;
}

static size_t count_pieces(const tw_transect *a, const tw_transect *b)
{
    double length_m = tw_distance(a->at, b->at) / a->stretch;
    if (!b->is_ruled || length_m < SHORT_SEGMENT_M)
        return 1;
    double step_m = tw_max(STEP_SIZES * a->size_m / a->stretch, LEAST_STEP_M);
    return (size_t)ceil((length_m < LONG_SEGMENT_M ? USUAL_SEGMENT_M : length_m) / step_m);
}

/* Adds those after the last, up to and including `b`. They depend on this segment alone, and not
 * on how much of the stem the area holds. */
static bool add_segment(tw_shaper *s, tw_transect b)
{
    const tw_transect a = s->transects.items[s->transects.count - 1];
    size_t pieces = count_pieces(&a, &b);
    const tw_vec extra = s->network->points.items[a.point + 1].at;
    double extra_share = b.point == a.point + 1 ? 1 : tw_nearest_along(a.at, b.at, extra);
    if (!TW_RESERVE(s->job, &s->transects, pieces + 1))
        return false;
    for (size_t i = 1; i < pieces; i++) {
        double share = (double)i / (double)pieces;
        tw_transect t = transect_at(tw_lerp(a.at, b.at, share),
                                    tw_mix(a.width_m / a.stretch, b.width_m / b.stretch, share));
        for (int k = 0; k < 3; k++)
            t.earth_m[k] = tw_mix(a.earth_m[k], b.earth_m[k], share);
        t.point = a.point + (share > extra_share);
        t.share = (float)(share > extra_share ? (share - extra_share) / (1 - extra_share)
                                              : share / extra_share);
        t.is_ruled = true;
        s->transects.items[s->transects.count++] = t;
    }
    s->transects.items[s->transects.count++] = b;
    return true;
}

/* An area with banks may add a point near the end of a reach, for its flow to turn at. A neighbour
 * with none doesn't, so it must be passed over. Returns it, counted from the first; or 0. */
static uint32_t find_extra_point(const tw_shaper *s, uint32_t index)
{
    const tw_river *river = s->reaches[index].river;
    if (!river || s->input->side_slopes ||
        s->network->reaches.items[index].count != river->course.count + 1)
        return 0;
    const tw_point *points = tw_reach_head(s->network, index);
    const tw_course_point *course = &s->input->rivers->courses.items[river->course.first];
    for (uint32_t i = river->course.count; i > 1; i--) {
        tw_vec at = tw_network_round(tw_frame_project(s->input->frame, course[i - 2].at));
        if (!tw_equal(points[i - 1].at, at))
            return tw_equal(points[i - 2].at, at) ? i - 1 : 0;
    }
    return 0;
}

static bool add_reach(tw_shaper *s, uint32_t index, tw_natural_stem *stem)
{
    const tw_reach *reach = &s->network->reaches.items[index];
    tw_transect head = transect_of_point(s, reach->first);
    if (s->transects.count > stem->first) /* it takes the place of the tail above */
        head.is_ruled &= s->transects.items[--s->transects.count].is_ruled;
    s->reaches[index].stem = (uint32_t)s->stems.count;
    s->reaches[index].head = (uint32_t)s->transects.count;
    bool ok = TW_PUSH(s->job, &s->transects, head);
    uint32_t extra = find_extra_point(s, index);
    for (uint32_t i = 1; ok && i < reach->count; i++)
        ok = i == extra || add_segment(s, transect_of_point(s, reach->first + i));
    s->reaches[index].tail = (uint32_t)s->transects.count - 1;
    stem->is_ruled |= s->reaches[index].river != NULL;
    stem->last_reach = index;
    return ok;
}

static bool end_stem(tw_shaper *s, tw_natural_stem stem)
{
    stem.count = (uint32_t)s->transects.count - stem.first;
    tw_transects line = tw_stem_transects(s, &stem);
    line.items[0].is_fixed = line.items[line.count - 1].is_fixed = true;
    if (stem.is_ruled)
        tw_transects_settle(line);
    return TW_PUSH(s->job, &s->stems, stem);
}

static bool add_stems(tw_shaper *s)
{
    const tw_network *network = s->network;
    const tw_kin *kin =
        tw_network_kin(s->job, network, tw_reach_carries_more, tw_reach_carries_more);
    if (!kin)
        return false;
    for (uint32_t top = 0; top < network->reaches.count; top++) {
        if (kin[top].main != TW_NO_REACH)
            continue;
        tw_natural_stem stem = {.first = (uint32_t)s->transects.count, .host = top};
        do {
            if (!add_reach(s, stem.host, &stem))
                return false;
            stem.host = kin[stem.last_reach].next;
        } while (stem.host != TW_NO_REACH && kin[stem.host].main == stem.last_reach);
        if (!end_stem(s, stem))
            return false;
    }
    for (size_t i = 0; i < network->links.count; i++) {
        tw_transect *tail = &s->transects.items[s->reaches[network->links.items[i].from].tail];
        tw_transect *head = &s->transects.items[s->reaches[network->links.items[i].to].head];
        bool is_split = tw_network_links_from(network, network->links.items[i].from).count > 1;
        head->is_junction |= tail != head;
        head->is_fixed |= is_split;
    }
    return true;
}

/* A rough river may have moved on to an exact line, and replaced it. With that line in its way, it
 * has no room there. */
static bool add_replaced_line(tw_shaper *s, const tw_river *river)
{
    tw_natural_stem stem = {(uint32_t)s->transects.count, 0, TW_NO_REACH, TW_NO_REACH, false};
    const tw_course_point *course = &s->input->rivers->courses.items[river->course.first];
    for (uint32_t i = 0; i < river->course.count; i++)
        if (!TW_PUSH(s->job, &s->transects,
                     transect_at(tw_frame_project(s->input->frame, course[i].at), 0)))
            return false;
    return end_stem(s, stem);
}

bool tw_shaper_cut_transects(tw_shaper *s)
{
    sources all = {0};
    s->reaches = TW_NEW(s->job, tw_natural_reach, s->network->reaches.count);
    bool ok = s->reaches && find_rivers(s, &all) &&
              TW_RESERVE(s->job, &s->transects, 2 * s->network->points.count) && add_stems(s);
    for (size_t i = 0; ok && i < all.count; i++) {
        const tw_river *river = all.items[i].river;
        if (river->is_waterway && all.items[i].point_count < river->course.count)
            ok = add_replaced_line(s, river);
    }
    return ok;
}
