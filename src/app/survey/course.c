#include "app/survey/course.h"

#include "render/render.h"
#include "runtime/area/area.h"

/* A line may cross a lake and end at a corner of its shore. Both were rounded to a millimetre. */
static const double ON_SHORE_M = 0.002;

static tw_survey_point point_of(const tw_area *area, size_t reach, size_t index)
{
    tw_reach_point point = {.size = sizeof point};
    tw_area_reach_point(area, reach, index, &point);
    return (tw_survey_point){.at = {point.x_m, point.y_m}, .width_m = point.width_m};
}

static bool is_wider(const void *area, uint32_t a, uint32_t b)
{
    return tw_reach_of(area, a).width_m > tw_reach_of(area, b).width_m;
}

static void measure_reach(const tw_courses *c, size_t index)
{
    tw_reach_info reach = tw_reach_of(c->area, index);
    for (size_t i = 1; i < reach.point_count; i++)
        c->reaches[index].length_m +=
            tw_distance(point_of(c->area, index, i - 1).at, point_of(c->area, index, i).at);
    if (reach.next < 0)
        return;
    tw_course_reach *next = &c->reaches[reach.next];
    uint32_t other = tw_main_stem_add(&next->above, (uint32_t)index, is_wider, c->area);
    /* The two arms of one reach, below a natural island, are no confluence. */
    if (other != TW_NO_REACH &&
        tw_reach_of(c->area, other).id == tw_reach_of(c->area, next->above).id &&
        reach.id == tw_reach_of(c->area, (size_t)reach.next).id)
        return;
    if (next->inflow_count++ == 0 || reach.width_m < next->narrowest_inflow_m)
        next->narrowest_inflow_m = reach.width_m;
}

bool tw_courses_open(tw_job *job, const tw_area *area, tw_courses *courses)
{
    tw_area_info info = tw_info_of(area);
    *courses =
        (tw_courses){.area = area, .reaches = TW_NEW(job, tw_course_reach, info.reach_count)};
    if (!courses->reaches)
        return false;
    for (size_t i = 0; i < info.reach_count; i++)
        courses->reaches[i].above = TW_NO_REACH;
    for (size_t i = 0; i < info.reach_count; i++)
        measure_reach(courses, i);
    tw_lake_info lake = {.size = sizeof lake};
    for (size_t i = 0; tw_area_lake(area, i, &lake); i++)
        if (lake.outflow >= 0)
            courses->reaches[lake.outflow].drains_lake = true;
    return true;
}

tw_kind tw_still_water_at(const tw_courses *courses, tw_vec at)
{
    tw_nearest shore = tw_true_shore(courses->area, at, 1);
    return shore.bank_m < ON_SHORE_M ? shore.kind : TW_RIVER;
}

/* Past either end, the nearest segment that has a length carries on. */
static tw_survey_point point_along(const tw_area *area, size_t reach, double along_m)
{
    size_t count = tw_reach_of(area, reach).point_count;
    tw_survey_point from = point_of(area, reach, 0);
    tw_survey_point found = from;
    for (size_t i = 1; i < count; i++) {
        tw_survey_point to = point_of(area, reach, i);
        double length_m = tw_distance(from.at, to.at);
        if (length_m == 0)
            continue;
        found.at = tw_lerp(from.at, to.at, along_m / length_m);
        found.width_m = tw_mix(from.width_m, to.width_m, tw_clamp(along_m / length_m, 0, 1));
        along_m -= length_m;
        if (along_m <= 0)
            break;
        from = to;
    }
    return found;
}

tw_survey_point tw_course_at(const tw_courses *courses, size_t reach, double along_m)
{
    const tw_course_reach *reaches = courses->reaches;
    while (along_m < 0 && reaches[reach].above != TW_NO_REACH) {
        reach = reaches[reach].above;
        along_m += reaches[reach].length_m;
    }
    tw_reach_info info = tw_reach_of(courses->area, reach);
    while (along_m > reaches[reach].length_m && info.next >= 0) {
        along_m -= reaches[reach].length_m;
        reach = (size_t)info.next;
        info = tw_reach_of(courses->area, reach);
    }
    tw_survey_point point = point_along(courses->area, reach, along_m);
    point.past_end = along_m < 0 || along_m > reaches[reach].length_m;
    point.should_reach = along_m < 0 ? reaches[reach].drains_lake
                                     : info.end == TW_END_LAKE || info.end == TW_END_SEA ||
                                           info.end == TW_END_STRANDED;
    return point;
}
