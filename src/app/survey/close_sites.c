/* The sites of an area with heights, each found as a distance along a reach. */
#include "app/survey/survey.h"
#include "runtime/base/search.h"

/* A shore is found to this. */
static const double SHORE_TOLERANCE_M = 0.02;

/* A line that wavers along a shore meets it many times within one probe. */
static const double SAME_JOIN_M = 10;

typedef struct {
    tw_job *job;
    const tw_courses *courses;
    tw_sites *sites;
    bool has_sea;
} finder;

static bool add_site(const finder *f, tw_site_kind kind, size_t reach, double along_m, size_t fall)
{
    const tw_area *area = f->courses->area;
    tw_reach_info info = {.size = sizeof info};
    tw_area_reach(area, reach, &info);
    tw_survey_site site = {.kind = kind,
                           .reach_id = info.id,
                           .at = tw_course_at(f->courses, reach, along_m).at,
                           .reach = reach,
                           .fall = fall,
                           .along_m = along_m};
    return tw_kind_at(area, site.at.x, site.at.y) == TW_OUTSIDE || TW_PUSH(f->job, f->sites, site);
}

static bool add_join(const finder *f, tw_site_kind kind, size_t reach, double along_m)
{
    for (size_t i = f->sites->count; i-- > 0 && f->sites->items[i].reach == reach;)
        if (f->sites->items[i].kind == kind && along_m - f->sites->items[i].along_m < SAME_JOIN_M)
            return true;
    return add_site(f, kind, reach, along_m, 0);
}

/* The river runs from water of one kind at `from_m` into another by `to_m`. */
static bool add_crossing(const finder *f, size_t reach, tw_kind from, tw_kind to, double from_m,
                         double to_m)
{
    if (from == to || from == TW_SEA)
        return true;
    double at_m;
    TW_BISECT(at_m, from_m, to_m, SHORE_TOLERANCE_M,
              tw_still_water_at(f->courses, tw_course_at(f->courses, reach, at_m).at) != from);
    tw_site_kind kind = from == TW_LAKE ? TW_SITE_LAKE_OUTFLOW
                        : to == TW_LAKE ? TW_SITE_LAKE_INFLOW
                                        : TW_SITE_MOUTH;
    return add_join(f, kind, reach, to_m);
}

static tw_kind water_promised_by(const finder *f, tw_end end)
{
    if (end == TW_END_SEA || (end == TW_END_STRANDED && f->has_sea))
        return TW_SEA;
    return end == TW_END_LAKE ? TW_LAKE : TW_RIVER;
}

/* An end that claims to be in a lake or the sea is a site even if it isn't. */
static bool add_shores(const finder *f, size_t reach, tw_end end)
{
    tw_reach_point point = {.size = sizeof point};
    tw_area_reach_point(f->courses->area, reach, 0, &point);
    tw_vec before = {point.x_m, point.y_m};
    tw_kind water =
        f->courses->reaches[reach].drains_lake ? TW_LAKE : tw_still_water_at(f->courses, before);
    double along_m = 0;
    for (size_t i = 0; tw_area_reach_point(f->courses->area, reach, i, &point); i++) {
        tw_vec at = {point.x_m, point.y_m};
        tw_kind next = tw_still_water_at(f->courses, at);
        if (!add_crossing(f, reach, water, next, along_m, along_m + tw_distance(before, at)))
            return false;
        along_m += tw_distance(before, at);
        before = at;
        water = next;
    }
    return water != TW_RIVER ||
           add_crossing(f, reach, water, water_promised_by(f, end), along_m, along_m);
}

static bool add_confluences(const finder *f, size_t reach_count)
{
    bool *has_tributary = TW_NEW(f->job, bool, reach_count);
    bool ok = has_tributary != NULL;
    tw_reach_info reach = {.size = sizeof reach};
    for (size_t i = 0; ok && tw_area_reach(f->courses->area, i, &reach); i++)
        if (reach.next >= 0 && f->courses->reaches[reach.next].above != (int64_t)i)
            has_tributary[reach.next] = true;
    for (size_t i = 0; ok && i < reach_count; i++)
        ok = !has_tributary[i] || add_site(f, TW_SITE_CONFLUENCE, i, 0, 0);
    return ok;
}

bool tw_survey_find_close_sites(tw_job *job, const tw_area *area, tw_sites *sites)
{
    tw_courses courses;
    if (!tw_courses_open(job, area, &courses))
        return false;
    finder f = {job, &courses, sites, false};
    for (size_t i = 0; i < courses.shores.rings.count; i++)
        f.has_sea |= courses.shores.rings.items[i].tag == TW_SEA;
    tw_reach_info reach = {.size = sizeof reach};
    size_t count = 0;
    for (; tw_area_reach(area, count, &reach); count++)
        if (!add_shores(&f, count, reach.end))
            return false;
    tw_fall_info fall = {.size = sizeof fall};
    for (size_t i = 0; tw_area_fall(area, i, &fall); i++)
        if (!add_site(&f, TW_SITE_FALL, fall.reach, fall.along_m + fall.run_m, i))
            return false;
    return add_confluences(&f, count);
}
