/* Smoothing the staircase away, a whole stem at a time. Parents go first, and each tributary is
 * pinned to its parent's smoothed line. */
#include "runtime/base/search.h"
#include "sources/rivers/rivers.h"

#include <assert.h>

/* A quarter of HydroRIVERS' 460 m stair; less for light smoothing, which must see its own scale. */
static const double MAX_STEP_M = 115, MIN_STEP_M = 10;

/* The Gaussian is cut off here, where it is under a 2,900th of its peak. */
static const double KERNEL_SIGMAS = 4;

/* A gigabyte of network. */
enum {
    MAX_COURSE_POINTS = 20000000
};

typedef struct {
    tw_job *job;
    tw_rivers *rivers;
    const tw_ring_index *sea;
    const tw_river_rules *rules;
    double sigma_m, step_m;       /* of the stem in hand */
    bool heeds_width;             /* it is smoothed more where it is wide */
    tw_indices stem;              /* its rivers, from the lowest up */
    TW_LIST(tw_course_point) raw; /* its line, resampled */
} smoother;

/* A river can't turn within its own width, so wide ones are smoothed more. */
static double sigma_for(double smooth_m, double width_m)
{
    return smooth_m > 0 ? tw_max(smooth_m, width_m / 2) : 0;
}

static double step_for(double smooth_m)
{
    return smooth_m > 0 ? tw_clamp(smooth_m / 4, MIN_STEP_M, MAX_STEP_M) : MAX_STEP_M;
}

double tw_smoothing_reach_m(double smooth_m, double widest_m)
{
    /* Once along a tributary to its junction, and once along the parent from there. */
    return 2 * KERNEL_SIGMAS * sigma_for(smooth_m, widest_m) + TW_BLEND_LENGTH_M;
}

/* Adds evenly spaced points after the line's first, up to and including its last. They depend on
 * this line alone, and not on how much of the stem was read. */
static bool resample(smoother *s, const tw_vec *line, uint32_t count, double width_m)
{
    double total_m = 0;
    for (uint32_t i = 1; i < count; i++)
        total_m += tw_earth_distance(line[i - 1], line[i]);
    size_t pieces = (size_t)tw_max(round(total_m / s->step_m), 1);
    if (!TW_RESERVE(s->job, &s->raw, pieces))
        return false;
    double passed_m = 0;
    size_t next = 1;
    for (uint32_t i = 1; i < count; i++) {
        double length_m = tw_earth_distance(line[i - 1], line[i]);
        for (; next < pieces; next++) {
            double t = (total_m * (double)next / (double)pieces - passed_m) / length_m;
            if (!(t < 1))
                break;
            s->raw.items[s->raw.count++] =
                (tw_course_point){tw_lerp(line[i - 1], line[i], t), width_m, 0};
        }
        passed_m += length_m;
    }
    return TW_PUSH(s->job, &s->raw, (tw_course_point){line[count - 1], width_m, 0});
}

/* With no smoothing, each segment is resampled alone, which keeps the corners. */
static bool add_river(smoother *s, tw_river *river)
{
    assert(river->drawn.count >= 2);
    const tw_vec *line = &s->rivers->drawn.items[river->drawn.first];
    if (s->raw.count == 0 &&
        !TW_PUSH(s->job, &s->raw, (tw_course_point){line[0], river->width_m, 0}))
        return false;
    size_t joint = s->raw.count - 1;
    s->raw.items[joint].width_m = (s->raw.items[joint].width_m + river->width_m) / 2;
    uint32_t run = s->sigma_m > 0 ? river->drawn.count - 1 : 1;
    for (uint32_t i = 0; i + 1 < river->drawn.count; i += run)
        if (!resample(s, line + i, run + 1, river->width_m))
            return false;
    river->course = (tw_point_span){(uint32_t)(s->rivers->courses.count + joint),
                                    (uint32_t)(s->raw.count - joint)};
    return true;
}

/* Past its ends, the line carries on as its own image through the end point. A symmetric kernel
 * then leaves the ends where they are. */
static tw_course_point continued(const tw_course_point *raw, ptrdiff_t last, ptrdiff_t i)
{
    if (i >= 0 && i <= last)
        return raw[i];
    tw_vec offset = {0, 0};
    double sign = 1;
    while (i < 0 || i > last) {
        ptrdiff_t end = i < 0 ? 0 : last;
        offset = tw_add(offset, tw_scale(raw[end].at, 2 * sign));
        i = 2 * end - i;
        sign = -sign;
    }
    return (tw_course_point){tw_add(offset, tw_scale(raw[i].at, sign)), raw[i].width_m, 0};
}

static tw_course_point blur(const smoother *s, ptrdiff_t center, double sigma_m)
{
    const tw_course_point *raw = s->raw.items;
    ptrdiff_t last = (ptrdiff_t)s->raw.count - 1;
    double sigma = sigma_m / s->step_m;
    /* Each weight is the last times a ratio that shrinks by a constant factor. */
    double ratio = sigma > 0 ? exp(-0.5 / (sigma * sigma)) : 0;
    double shrink = ratio * ratio;
    double weight = 1;
    double total = 1;
    tw_course_point sum = raw[center];
    ptrdiff_t radius = (ptrdiff_t)(KERNEL_SIGMAS * sigma);
    for (ptrdiff_t k = 1; k <= radius; k++) {
        weight *= ratio;
        ratio *= shrink;
        tw_course_point before = continued(raw, last, center - k);
        tw_course_point after = continued(raw, last, center + k);
        sum.at = tw_add(sum.at, tw_scale(tw_add(before.at, after.at), weight));
        sum.width_m += (before.width_m + after.width_m) * weight;
        total += 2 * weight;
    }
    bool is_end = center == 0 || center == last;
    return (tw_course_point){is_end ? raw[center].at : tw_scale(sum.at, 1 / total),
                             sum.width_m / total, INFINITY};
}

static tw_course_point smooth_point(const smoother *s, size_t i)
{
    tw_course_point point = blur(s, (ptrdiff_t)i, s->sigma_m);
    double sigma_m = sigma_for(s->sigma_m, point.width_m);
    return s->heeds_width && sigma_m > s->sigma_m ? blur(s, (ptrdiff_t)i, sigma_m) : point;
}

/* The share of the way from a dry point to one in the sea at which the shore lies. */
static double shore_between(const tw_ring_index *sea, tw_vec dry, tw_vec wet)
{
    double low = 0;
    double high = 1;
    double t;
    TW_BISECT(t, low, high, 1.0 / 1024, tw_ring_index_find(sea, tw_lerp(dry, wet, t)));
    return high;
}

static void pass_on_distance(const tw_ring_index *sea, const tw_course_point *from,
                             tw_course_point *to)
{
    if (from->to_sea_m >= TW_BLEND_LENGTH_M || to->to_sea_m == 0)
        return;
    double share = from->to_sea_m == 0 ? shore_between(sea, to->at, from->at) : 1;
    to->to_sea_m =
        tw_min(to->to_sea_m, from->to_sea_m + share * tw_earth_distance(from->at, to->at));
}

/* A line may enter the sea long before it ends, and may leave it again. */
static void measure_to_sea(const tw_ring_index *sea, tw_course_point *course, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (tw_ring_index_find(sea, course[i].at))
            course[i].to_sea_m = 0;
    for (size_t i = count - 1; i > 0; i--)
        pass_on_distance(sea, &course[i], &course[i - 1]);
    for (size_t i = 1; i < count; i++)
        pass_on_distance(sea, &course[i - 1], &course[i]);
}

/* The river above in the same stem. Lines that are smoothed differently are stems apart. */
static uint32_t stem_above(const smoother *s, uint32_t index)
{
    const tw_river *kept = s->rivers->kept.items;
    uint32_t main = tw_river_if_drawn(s->rivers, kept[index].main);
    return main != TW_NO_RIVER && tw_river_smooth_m(s->rules, &kept[main]) ==
                                      tw_river_smooth_m(s->rules, &kept[index])
               ? main
               : TW_NO_RIVER;
}

static bool resample_stem(smoother *s, uint32_t lowest)
{
    tw_river *kept = s->rivers->kept.items;
    s->stem.count = s->raw.count = 0;
    s->sigma_m = tw_river_smooth_m(s->rules, &kept[lowest]);
    s->step_m = step_for(s->sigma_m);
    s->heeds_width = s->rules->smooth_is_given || tw_river_is_coarse(&kept[lowest]);
    for (uint32_t i = lowest; i != TW_NO_RIVER; i = stem_above(s, i))
        if (!TW_PUSH(s->job, &s->stem, i))
            return false;
    for (size_t i = s->stem.count; i-- > 0;)
        if (!add_river(s, &kept[s->stem.items[i]]))
            return false;
    return true;
}

static bool smooth_stem(smoother *s, uint32_t lowest)
{
    tw_rivers *rivers = s->rivers;
    if (!resample_stem(s, lowest) || !TW_RESERVE(s->job, &rivers->courses, s->raw.count))
        return false;
    size_t last = s->raw.count - 1;
    const tw_river *river = &rivers->kept.items[lowest];
    double end_to_sea_m = river->end == TW_END_SEA ? 0 : INFINITY;
    if (tw_river_if_drawn(rivers, river->next) != TW_NO_RIVER) {
        assert(rivers->kept.items[river->next].course.count > 0);
        tw_course_point junction =
            rivers->courses.items[rivers->kept.items[river->next].course.first];
        s->raw.items[last].at = junction.at;
        end_to_sea_m = junction.to_sea_m;
    }
    tw_course_point *course = &rivers->courses.items[rivers->courses.count];
    for (size_t i = 0; i <= last; i++)
        course[i] = smooth_point(s, i);
    course[last].to_sea_m = end_to_sea_m;
    measure_to_sea(s->sea, course, s->raw.count);
    rivers->courses.count += s->raw.count;
    return true;
}

/* Walks down to the first river that has its course, noting where each stem on the way ends. */
static bool find_unsmoothed_stems(const smoother *s, uint32_t index, tw_indices *lowest)
{
    const tw_river *kept = s->rivers->kept.items;
    while (index != TW_NO_RIVER && kept[index].course.count == 0) {
        uint32_t next = tw_river_if_drawn(s->rivers, kept[index].next);
        if ((next == TW_NO_RIVER || stem_above(s, next) != index) &&
            !TW_PUSH(s->job, lowest, index))
            return false;
        index = next;
    }
    return true;
}

/* Smoothing has moved the junction that a branch leaves from. Its first reach bends to follow. */
static void pin_branch(tw_rivers *rivers, const tw_river *branch)
{
    tw_course_point *course = &rivers->courses.items[branch->course.first];
    tw_vec split = rivers->courses.items[rivers->kept.items[branch->twin].course.first].at;
    tw_vec shift = tw_sub(split, course->at);
    course->at = split;
    for (uint32_t i = 1; i + 1 < branch->course.count; i++)
        course[i].at =
            tw_add(course[i].at, tw_scale(shift, tw_smoothstep(branch->course.count - 1, 0, i)));
}

/* Counts before any is made, so that a refusal costs neither time nor memory. */
static bool check_point_count(const smoother *s)
{
    double most = 0;
    for (size_t i = 0; i < s->rivers->kept.count; i++) {
        tw_point_span drawn = s->rivers->kept.items[i].drawn;
        double sigma_m = tw_river_smooth_m(s->rules, &s->rivers->kept.items[i]);
        for (uint32_t k = 1; k < drawn.count; k++) {
            const tw_vec *point = &s->rivers->drawn.items[drawn.first + k];
            most += tw_earth_distance(point[-1], *point) / step_for(sigma_m);
        }
        most += sigma_m > 0 && drawn.count > 0 ? 2 : drawn.count;
    }
    return most <= MAX_COURSE_POINTS ||
           tw_fail(s->job, TW_ERROR_LIMIT,
                   "the rivers need over %d points. Raise `min_width_m`, or lower `size_m`.",
                   MAX_COURSE_POINTS);
}

bool tw_rivers_smooth(tw_job *job, tw_rivers *rivers, const tw_ring_index *sea,
                      const tw_river_rules *rules)
{
    smoother s = {.job = job, .rivers = rivers, .sea = sea, .rules = rules};
    if (!check_point_count(&s))
        return false;
    tw_indices lowest = {0};
    for (uint32_t i = 0; i < rivers->kept.count; i++) {
        if (!find_unsmoothed_stems(&s, tw_river_if_drawn(rivers, i), &lowest))
            return false;
        while (lowest.count > 0)
            if (!smooth_stem(&s, lowest.items[--lowest.count]))
                return false;
    }
    for (const tw_river *river = rivers->kept.items;
         river < rivers->kept.items + rivers->kept.count; river++)
        if (river->course.count > 0 && river->main == TW_NO_RIVER &&
            tw_river_if_drawn(rivers, river->twin) != TW_NO_RIVER)
            pin_branch(rivers, river);
    return true;
}
