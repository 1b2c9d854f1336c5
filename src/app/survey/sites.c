#include "app/survey/survey.h"

const char *const TW_SITE_NAMES[] = {"mouth", "confluence", "lake_inflow", "lake_outflow", "fall"};

/* A picture's side, in widths of the river, and of the widest that meets it. */
static const double SIDE_WIDTHS = 12, SIDE_WIDEST = 5;

enum {
    SEA_SEARCH_SIDE = 128
};

typedef struct {
    tw_job *job;
    const tw_area *area;
    tw_sites *sites;
    bool has_sea;
} finder;

static tw_vec position_of(const tw_reach_point *point)
{
    return (tw_vec){point->x_m, point->y_m};
}

/* A line that wavers along a shore meets it many times in one picture. */
static bool add_site(const finder *f, tw_survey_site site)
{
    for (size_t i = 0; i < f->sites->count && site.kind != TW_SITE_CONFLUENCE; i++) {
        const tw_survey_site *other = &f->sites->items[i];
        if (other->kind == site.kind && other->reach_id == site.reach_id &&
            tw_distance(other->at, site.at) < site.side_m / 3)
            return true;
    }
    return tw_kind_at(f->area, site.at.x, site.at.y) == TW_OUTSIDE ||
           TW_PUSH(f->job, f->sites, site);
}

static tw_survey_site site_at(tw_site_kind kind, const tw_reach_info *reach,
                              const tw_reach_point *point)
{
    return (tw_survey_site){.kind = kind,
                            .reach_id = reach->id,
                            .at = position_of(point),
                            .side_m = SIDE_WIDTHS * point->width_m,
                            .overrun_to = position_of(point)};
}

/* Dry ground counts as river here: that is what the survey is to find. */
static tw_kind still_water_at(const finder *f, const tw_reach_point *point)
{
    tw_kind kind = tw_kind_at(f->area, point->x_m, point->y_m);
    return kind == TW_LAND ? TW_RIVER : kind;
}

static bool add_crossing(const finder *f, const tw_reach_info *reach, const tw_reach_point *point,
                         tw_kind from, tw_kind to)
{
    if (from == TW_RIVER && (to == TW_SEA || to == TW_LAKE))
        return add_site(f,
                        site_at(to == TW_SEA ? TW_SITE_MOUTH : TW_SITE_LAKE_INFLOW, reach, point));
    return from != TW_LAKE || to != TW_RIVER ||
           add_site(f, site_at(TW_SITE_LAKE_OUTFLOW, reach, point));
}

static bool add_end(const finder *f, const tw_reach_info *reach, const tw_reach_point *before,
                    const tw_reach_point *last)
{
    if (reach->end == TW_END_LAKE)
        return add_crossing(f, reach, last, still_water_at(f, last), TW_LAKE);
    tw_survey_site site = site_at(TW_SITE_MOUTH, reach, last);
    /* A river may cross a lagoon, and so meet the sea long before its mouth. */
    if (reach->end == TW_END_SEA)
        return add_site(f, site);
    site.overrun_to =
        tw_add(site.at, tw_scale(tw_unit(tw_sub(site.at, position_of(before))), site.side_m / 3));
    return reach->end != TW_END_STRANDED || !f->has_sea || add_site(f, site);
}

static bool add_shores(const finder *f, size_t index, const tw_reach_info *reach)
{
    tw_reach_point before = {.size = sizeof before};
    tw_reach_point point = before;
    tw_area_reach_point(f->area, index, 0, &point);
    for (size_t i = 1; i < reach->point_count; i++) {
        before = point;
        tw_area_reach_point(f->area, index, i, &point);
        if (!add_crossing(f, reach, &point, still_water_at(f, &before), still_water_at(f, &point)))
            return false;
    }
    return add_end(f, reach, &before, &point);
}

typedef struct {
    uint32_t count;
    double narrowest_m;
} inflows;

static bool add_confluence(const finder *f, size_t index, const tw_reach_info *reach, inflows in)
{
    tw_reach_point start = {.size = sizeof start};
    tw_area_reach_point(f->area, index, 0, &start);
    tw_survey_site site = site_at(TW_SITE_CONFLUENCE, reach, &start);
    site.side_m = tw_max(SIDE_WIDTHS * in.narrowest_m, SIDE_WIDEST * start.width_m);
    return in.count < 2 || add_site(f, site);
}

/* In an area baked with no sea, a mouth has nothing to miss. */
static bool has_sea(const tw_area *area, const tw_area_info *info)
{
    for (int row = 0; row < SEA_SEARCH_SIDE; row++)
        for (int column = 0; column < SEA_SEARCH_SIDE; column++)
            if (tw_kind_at(
                    area, ((column + 0.5) / SEA_SEARCH_SIDE - 0.5) * info->columns * info->texel_m,
                    ((row + 0.5) / SEA_SEARCH_SIDE - 0.5) * info->rows * info->texel_m) == TW_SEA)
                return true;
    return false;
}

bool tw_survey_find_sites(tw_job *job, const tw_area *area, tw_sites *sites)
{
    tw_area_info info = {.size = sizeof info};
    tw_area_describe(area, &info);
    if (info.has_heights)
        return tw_survey_find_close_sites(job, area, sites);
    finder f = {job, area, sites, has_sea(area, &info)};
    inflows *in = TW_NEW(job, inflows, info.reach_count);
    bool ok = in != NULL;
    tw_reach_info reach = {.size = sizeof reach};
    for (size_t i = 0; ok && tw_area_reach(area, i, &reach); i++) {
        if (reach.next >= 0) {
            inflows *next = &in[reach.next];
            next->narrowest_m =
                next->count++ ? tw_min(next->narrowest_m, reach.width_m) : reach.width_m;
        }
        ok = add_shores(&f, i, &reach);
    }
    for (size_t i = 0; ok && tw_area_reach(area, i, &reach); i++)
        ok = add_confluence(&f, i, &reach, in[i]);
    return ok;
}
