/* Surveying a world, an area at a time. */
#include "app/survey/survey.h"
#include "runtime/geo/frame.h"
#include "sources/cut/cut.h"

/* Neighbours' lines agree far more closely than this. */
static const double SAME_PLACE_M = 10;

/* How far apart two areas may put one site. On flat land each finds a shore by its own field. */
static double doubt_m(const tw_survey_site *site)
{
    bool is_shore = site->kind != TW_SITE_CONFLUENCE && site->kind != TW_SITE_BANK;
    return is_shore && !site->on_terrain ? site->side_m / 3 : SAME_PLACE_M;
}

/* Cells come row by row from the south, so only the last of the list can be a neighbour's. */
static bool is_listed(const tw_sites *sites, const tw_cell_info *cell, const tw_survey_site *site)
{
    double least_lat = cell->south - 2 * (cell->north - cell->south);
    for (size_t i = sites->count; i-- > 0 && sites->items[i].degrees.y > least_lat;) {
        const tw_survey_site *other = &sites->items[i];
        tw_vec at = {tw_longitude_near(other->degrees.x, site->degrees.x), other->degrees.y};
        if (other->cell != site->cell && other->kind == site->kind &&
            other->reach_id == site->reach_id &&
            tw_earth_distance(at, site->degrees) < doubt_m(site))
            return true;
    }
    return false;
}

/* A site that is so near a border that either cell might hold it goes to the first that finds it.
 */
static bool is_wanted(const tw_sites *sites, const tw_cell_info *cell, const tw_survey_site *site)
{
    double depth_m = tw_depth_in_cell_m(cell, site->degrees);
    return depth_m > 2 * doubt_m(site) ||
           (depth_m > -doubt_m(site) && !is_listed(sites, cell, site));
}

static bool add_cell(tw_job *job, tw_world *world, const tw_cell_info *cell, tw_sites *sites)
{
    tw_cell_info *kept = TW_NEW(job, tw_cell_info, 1);
    const tw_area *area =
        kept ? tw_world_take(world, cell->center_lat, cell->center_lon, &job->error) : NULL;
    if (!area)
        return false;
    *kept = *cell;
    tw_job scratch = tw_job_child(job);
    tw_sites found = {0};
    bool ok = tw_survey_find_sites(&scratch, area, &found);
    for (size_t i = 0; ok && i < found.count; i++) {
        found.items[i].cell = kept;
        ok = !is_wanted(sites, cell, &found.items[i]) || TW_PUSH(job, sites, found.items[i]);
    }
    tw_world_give_back(world, area);
    return tw_job_end_child(&scratch, job) && ok;
}

bool tw_survey_find_world_sites(tw_job *job, tw_world *world, tw_sites *sites)
{
    tw_cell_info cell = {.size = sizeof cell};
    for (size_t i = 0; tw_world_cell(world, i, &cell); i++)
        if (cell.state != TW_CELL_OPEN_SEA && !add_cell(job, world, &cell, sites))
            return false;
    return true;
}

bool tw_survey_inspect_world(tw_job *job, tw_world *world, const char *folder, tw_sites *sites)
{
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < sites->count; first = end) {
        const tw_cell_info *cell = sites->items[first].cell;
        while (end < sites->count && sites->items[end].cell == cell)
            end++;
        const tw_area *area = tw_world_take(world, cell->center_lat, cell->center_lon, &job->error);
        ok = area && tw_survey_inspect(job, area, folder,
                                       &(tw_sites){&sites->items[first], end - first, 0});
        tw_world_give_back(world, area);
    }
    return ok;
}
