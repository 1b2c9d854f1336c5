/* Finding where a survey looks. Flat land is photographed from afar, so there the field decides
 * what is lake or sea, and a site is at a point of the line. Terrain is photographed from close by,
 * so there the outlines decide, and a site is on the shore itself. */
#include "app/survey/survey.h"
#include "runtime/area/area.h"
#include "runtime/base/search.h"

const char *const TW_SITE_NAMES[] = {"mouth",        "confluence", "lake_inflow",
                                     "lake_outflow", "fall",       "bank"};

/* A flat picture's side, in widths of the river, and of the widest that meets it. */
static const double SIDE_WIDTHS = 12, SIDE_WIDEST = 5;

/* On terrain a shore is found to the first of these, and joins within the second are one. */
static const double SHORE_TOLERANCE_M = 0.02, SAME_JOIN_M = 10;

/* Surveyed banks are looked at in so many places, evenly spaced, but no closer than one picture. */
static const double MOST_BANK_SITES = 24, BANK_SIDE_M = 300;

enum {
    SEA_SEARCH_SIDE = 128
};

typedef struct {
    tw_job *job;
    tw_courses courses;
    tw_sites *sites;
    bool on_terrain, has_sea;
} finder;

static tw_survey_site site_at_point(const finder *f, size_t reach, size_t index, double along_m)
{
    tw_reach_point point = {.size = sizeof point};
    tw_area_reach_point(f->courses.area, reach, index, &point);
    tw_vec at = {point.x_m, point.y_m};
    return (tw_survey_site){.reach = reach,
                            .along_m = along_m,
                            .at = at,
                            .side_m = SIDE_WIDTHS * point.width_m,
                            .overrun_to = at};
}

/* A line that wavers along a shore meets it many times in one picture, which is one site. */
static bool add_site(const finder *f, tw_site_kind kind, tw_survey_site site)
{
    site.kind = kind;
    site.reach_id = tw_reach_of(f->courses.area, site.reach).id;
    if (f->on_terrain && kind != TW_SITE_BANK)
        site.at = tw_course_at(&f->courses, site.reach, site.along_m).at;
    site.on_terrain = f->on_terrain;
    tw_area_to_lat_lon(f->courses.area, site.at.x, site.at.y, &site.degrees.y, &site.degrees.x);
    bool is_shore = kind != TW_SITE_CONFLUENCE && kind != TW_SITE_FALL && kind != TW_SITE_BANK;
    for (size_t i = 0; is_shore && i < f->sites->count; i++) {
        const tw_survey_site *other = &f->sites->items[i];
        if (other->kind == kind && other->reach_id == site.reach_id &&
            (f->on_terrain
                 ? other->reach == site.reach && site.along_m - other->along_m < SAME_JOIN_M
                 : tw_distance(other->at, site.at) < site.side_m / 3))
            return true;
    }
    return tw_kind_at(f->courses.area, site.at.x, site.at.y) == TW_OUTSIDE ||
           TW_PUSH(f->job, f->sites, site);
}

/* Dry land counts as river here: that is what the survey is to find. */
static tw_kind water_at(const finder *f, tw_vec at)
{
    if (f->on_terrain)
        return tw_still_water_at(&f->courses, at);
    tw_kind kind = tw_kind_at(f->courses.area, at.x, at.y);
    return kind == TW_LAND ? TW_RIVER : kind;
}

/* The river runs from water of one kind at `from_m` into another by the site. */
static bool add_crossing(const finder *f, tw_kind from, tw_kind to, double from_m,
                         tw_survey_site site)
{
    bool enters = from == TW_RIVER && (to == TW_LAKE || to == TW_SEA);
    bool leaves = from == TW_LAKE && (to == TW_RIVER || (to == TW_SEA && f->on_terrain));
    if (!enters && !leaves)
        return true;
    if (f->on_terrain) {
        double at_m;
        TW_BISECT(at_m, from_m, site.along_m, SHORE_TOLERANCE_M,
                  water_at(f, tw_course_at(&f->courses, site.reach, at_m).at) != from);
    }
    tw_site_kind entry = to == TW_LAKE ? TW_SITE_LAKE_INFLOW : TW_SITE_MOUTH;
    return add_site(f, leaves ? TW_SITE_LAKE_OUTFLOW : entry, site);
}

static bool add_shores(const finder *f, size_t index, const tw_reach_info *reach)
{
    tw_survey_site here = site_at_point(f, index, 0, 0);
    tw_survey_site before = here;
    bool starts_in_lake = f->on_terrain && f->courses.reaches[index].drains_lake;
    tw_kind water = starts_in_lake ? TW_LAKE : water_at(f, here.at);
    for (size_t i = 0; i < reach->point_count; i++) {
        before = here;
        here = site_at_point(f, index, i, before.along_m);
        here.along_m += tw_distance(before.at, here.at);
        tw_kind next = water_at(f, here.at);
        if (!add_crossing(f, water, next, before.along_m, here))
            return false;
        water = next;
    }
    /* An end that claims to be in a lake or the sea is a site even if it isn't. */
    if (reach->end == TW_END_LAKE)
        return add_crossing(f, water, TW_LAKE, here.along_m, here);
    bool is_stranded = reach->end == TW_END_STRANDED && f->has_sea;
    if (is_stranded)
        here.overrun_to =
            tw_add(here.at, tw_scale(tw_unit(tw_sub(here.at, before.at)), here.side_m / 3));
    /* On flat land a river may cross a lagoon, and so meet the sea long before its mouth. */
    bool is_mouth =
        (is_stranded || reach->end == TW_END_SEA) && (water == TW_RIVER || !f->on_terrain);
    return !is_mouth || add_site(f, TW_SITE_MOUTH, here);
}

static bool add_confluence(const finder *f, size_t index)
{
    const tw_course_reach *reach = &f->courses.reaches[index];
    tw_survey_site site = site_at_point(f, index, 0, 0);
    double width_m = tw_course_at(&f->courses, index, 0).width_m;
    site.side_m = tw_max(SIDE_WIDTHS * reach->narrowest_inflow_m, SIDE_WIDEST * width_m);
    return reach->inflow_count < 2 || add_site(f, TW_SITE_CONFLUENCE, site);
}

/* Of an edge of the shores, if it is in the area and is the bank of some reach; otherwise 0. */
static double bank_length_m(const tw_area *area, uint32_t edge)
{
    const tw_network *network = &area->network;
    const tw_vec *ends = &network->shores.points.items[edge];
    const tw_ring *ring = tw_rings_find(&network->shores, edge);
    bool counts = edge + 1 < ring->first + ring->count &&
                  network->banks.items[edge].kind == TW_RIVER &&
                  network->banks.items[edge].segment != TW_NO_SEGMENT &&
                  tw_box_holds(tw_grid_box(&area->header.grid), ends[0]);
    return counts ? tw_distance(ends[0], ends[1]) : 0;
}

static bool add_banks(const finder *f)
{
    const tw_area *area = f->courses.area;
    const tw_network *network = &area->network;
    double total_m = 0;
    for (uint32_t i = 0; i < network->banks.count; i++)
        total_m += bank_length_m(area, i);
    double spacing_m = tw_max(total_m / MOST_BANK_SITES, BANK_SIDE_M);
    double ahead_m = spacing_m / 2;
    for (uint32_t i = 0; i < network->banks.count; i++) {
        const tw_vec *ends = &network->shores.points.items[i];
        double length_m = bank_length_m(area, i);
        while (ahead_m < length_m) {
            tw_survey_site site = {.reach =
                                       network->points.items[network->banks.items[i].segment].reach,
                                   .at = tw_lerp(ends[0], ends[1], ahead_m / length_m),
                                   .to_water = tw_left(tw_unit(tw_sub(ends[1], ends[0]))),
                                   .side_m = BANK_SIDE_M};
            site.overrun_to = site.at;
            if (!add_site(f, TW_SITE_BANK, site))
                return false;
            ahead_m += spacing_m;
        }
        ahead_m -= length_m;
    }
    return true;
}

/* In an area baked with no sea, a mouth has nothing to miss. */
static bool has_sea(const finder *f, const tw_area_info *info)
{
    const tw_rings *shores = &f->courses.area->network.shores;
    bool found = false;
    for (size_t i = 0; f->on_terrain && i < shores->rings.count; i++)
        found |= shores->rings.items[i].tag == TW_SEA;
    for (int row = 0; !f->on_terrain && row < SEA_SEARCH_SIDE; row++)
        for (int column = 0; !found && column < SEA_SEARCH_SIDE; column++) {
            tw_vec at = {((column + 0.5) / SEA_SEARCH_SIDE - 0.5) * info->columns * info->texel_m,
                         ((row + 0.5) / SEA_SEARCH_SIDE - 0.5) * info->rows * info->texel_m};
            found = water_at(f, at) == TW_SEA;
        }
    return found;
}

bool tw_survey_find_sites(tw_job *job, const tw_area *area, tw_sites *sites)
{
    tw_area_info info = tw_info_of(area);
    finder f = {.job = job, .sites = sites, .on_terrain = info.has_heights};
    bool ok = tw_courses_open(job, area, &f.courses);
    f.has_sea = ok && has_sea(&f, &info);
    tw_reach_info reach = {.size = sizeof reach};
    for (size_t i = 0; ok && tw_area_reach(area, i, &reach); i++)
        ok = add_shores(&f, i, &reach);
    tw_fall_info fall = {.size = sizeof fall};
    for (size_t i = 0; ok && tw_area_fall(area, i, &fall); i++) {
        tw_survey_site site = {
            .reach = fall.reach, .fall = i, .along_m = fall.along_m + fall.run_m};
        ok = add_site(&f, TW_SITE_FALL, site);
    }
    for (size_t i = 0; ok && i < info.reach_count; i++)
        ok = add_confluence(&f, i);
    return ok && add_banks(&f);
}
