/* Towns and roads for land that was generated or traced, which is otherwise wild. */
#include "io/file/credit.h"
#include "sources/features/map_features.h"

/* Of the places that are tried for a town, along the area's longer side. */
static const double SITES_A_SIDE = 96;

/* A site is judged by the land within the first reach, and its slope across the second. */
static const double SITE_REACH_M = 450, SLOPE_SPAN_M = 20;
static const double EASY_SLOPE = 0.12, HARD_SLOPE = 0.3;

/* Less of that land than this is too little to build on. */
static const double LEAST_ROOM = 0.1;

/* A hamlet is left to the scenery. */
static const double LEAST_PEOPLE = 1000;
enum {
    MOST_TOWNS = 12
};

typedef struct {
    tw_vec at;
    double ease;  /* 1 on dry, level land, and 0 where nothing can be built */
    double water; /* the discharge of the largest river in its square */
    double height_m, appeal;
} site;

typedef struct {
    tw_grid grid;
    site *sites;
    size_t count;
} survey;

static double height_at(const tw_scene *scene, tw_vec at)
{
    const tw_terrain *terrain = &scene->terrain;
    at = tw_box_nearest(tw_grid_box(&terrain->grid), at);
    return tw_terrain_sample(terrain, tw_grid_from_metres(&terrain->grid, at));
}

static site site_at(const tw_scene *scene, const tw_ring_index *shores, tw_vec at)
{
    double height_m = height_at(scene, at);
    tw_vec rise = {height_at(scene, (tw_vec){at.x + SLOPE_SPAN_M, at.y}) - height_m,
                   height_at(scene, (tw_vec){at.x, at.y + SLOPE_SPAN_M}) - height_m};
    double slope = tw_length(rise) / SLOPE_SPAN_M;
    bool is_land = !isnan(slope) && !tw_ring_index_find(shores, at);
    return (site){at, is_land ? tw_smoothstep(HARD_SLOPE, EASY_SLOPE, slope) : 0,
                  .height_m = height_m};
}

static bool survey_land(tw_job *job, const tw_scene *scene, survey *s)
{
    tw_vec size = tw_scale(tw_grid_box(&scene->grid).max, 2);
    double step_m = tw_max(size.x, size.y) / SITES_A_SIDE;
    s->grid = (tw_grid){(uint32_t)tw_max(size.x / step_m, 1), (uint32_t)tw_max(size.y / step_m, 1),
                        step_m};
    s->sites = TW_NEW(job, site, (size_t)s->grid.columns * s->grid.rows);
    tw_ring_index shores;
    if (!s->sites || !tw_ring_index_build(job, &scene->network.shores, &shores))
        return false;
    for (uint32_t y = 0; y < s->grid.rows; y++)
        for (uint32_t x = 0; x < s->grid.columns; x++)
            s->sites[s->count++] =
                site_at(scene, &shores, tw_grid_to_metres(&s->grid, (tw_vec){x, y}));
    for (size_t i = 0; i < scene->network.points.count; i++) {
        const tw_point *point = &scene->network.points.items[i];
        tw_vec cell = tw_grid_from_metres(&s->grid, point->at);
        site *near =
            &s->sites[(size_t)tw_clamp(cell.y + 0.5, 0, s->grid.rows - 1) * s->grid.columns +
                      (size_t)tw_clamp(cell.x + 0.5, 0, s->grid.columns - 1)];
        near->water = tw_max(near->water, point->discharge_m3s);
    }
    return true;
}

/* The share of the land round a site that can be built on. What is off the area can't. */
static double room_round(const survey *s, int column, int row)
{
    int reach = (int)tw_clamp(round(SITE_REACH_M / s->grid.texel_m), 1, SITES_A_SIDE / 8);
    double sum = 0;
    for (int y = row - reach; y <= row + reach; y++)
        for (int x = column - reach; x <= column + reach; x++)
            if (x >= 0 && y >= 0 && x < (int)s->grid.columns && y < (int)s->grid.rows)
                sum += s->sites[(size_t)y * s->grid.columns + (size_t)x].ease;
    return sum / ((2 * reach + 1) * (2 * reach + 1));
}

/* People want room, a large river, and low ground. */
static void judge_sites(const survey *s)
{
    double most_water = 1e-9;
    double lowest_m = INFINITY;
    double highest_m = -INFINITY;
    for (const site *at = s->sites; at < s->sites + s->count; at++) {
        if (at->ease == 0)
            continue;
        most_water = tw_max(most_water, at->water);
        lowest_m = tw_min(lowest_m, at->height_m);
        highest_m = tw_max(highest_m, at->height_m);
    }
    for (size_t i = 0; i < s->count; i++) {
        site *at = &s->sites[i];
        double room = room_round(s, (int)(i % s->grid.columns), (int)(i / s->grid.columns));
        if (at->ease > 0 && room >= LEAST_ROOM)
            at->appeal = room * (0.3 + sqrt(at->water / most_water)) *
                         (1 - 0.7 * (at->height_m - lowest_m) / (highest_m - lowest_m + 1));
    }
}

/* As in most countries, the nth town has an nth of the largest's people. Each takes the best site
 * that is well clear of those before it. */
static bool found_towns(tw_job *job, const survey *s, double population, tw_scene *scene)
{
    size_t first = scene->map_features.towns.count;
    double shares = 0;
    for (int rank = 1; rank <= MOST_TOWNS; rank++) {
        site *best = s->sites;
        for (site *at = s->sites; at < s->sites + s->count; at++)
            best = at->appeal > best->appeal ? at : best;
        double people = population / (shares + 1.0 / rank) / rank;
        if (best->appeal == 0 || (rank > 1 && people < LEAST_PEOPLE))
            break;
        shares += 1.0 / rank;
        if (!TW_PUSH(job, &scene->map_features.towns,
                     (tw_town){tw_network_round(best->at), 1.0 / rank}))
            return false;
        double clear_m = tw_max(3 * tw_town_radius_m(people), SITES_A_SIDE / 8 * s->grid.texel_m);
        for (site *at = s->sites; at < s->sites + s->count; at++)
            at->appeal = tw_distance(at->at, best->at) < clear_m ? 0 : at->appeal;
    }
    for (size_t i = first; i < scene->map_features.towns.count; i++) {
        tw_town *town = &scene->map_features.towns.items[i];
        town->population = round(town->population * population / shares);
    }
    return shares > 0 || tw_warn(job, "no land is level and dry enough for a town");
}

static bool people_land(tw_job *job, double population, tw_scene *scene)
{
    assert(scene->terrain.heights);
    survey s = {0};
    if (!survey_land(job, scene, &s))
        return false;
    judge_sites(&s);
    return found_towns(job, &s, population, scene);
}

static bool read_files(tw_job *job, const tw_settlers *settlers, tw_scene *scene)
{
    tw_import import = {.inputs = settlers->inputs,
                        .frame = tw_frame_at(scene->center),
                        .is_off_earth = !scene->on_earth,
                        .area = tw_grid_box(&scene->grid)};
    tw_map_features *map_features = &scene->map_features;
    tw_strings credits = {0};
    if (!scene->on_earth && settlers->roads)
        return tw_fail(job, TW_ERROR_ARGUMENT,
                       "%s: this land has no place on Earth for its roads to lie in. Leave out "
                       "`roads`, and they are generated.",
                       settlers->roads);
    bool ok = tw_credits_add(job, scene->credits, &credits) &&
              (!settlers->towns || TW_PUSH(job, &import.towns, settlers->towns)) &&
              (!settlers->roads || TW_PUSH(job, &import.roads, settlers->roads)) &&
              tw_import_towns(job, &import, map_features, &credits) &&
              tw_import_roads(job, &import, map_features, &credits);
    scene->credits = ok ? tw_credits_text(job, &credits) : NULL;
    return scene->credits != NULL;
}

bool tw_settlers_check(tw_job *job, const tw_settlers *settlers)
{
    return (settlers->population >= 0 && settlers->population <= TW_MAX_POPULATION) ||
           tw_fail(job, TW_ERROR_ARGUMENT, "`population` is %g. Give a number from 0 to %.0f.",
                   settlers->population, TW_MAX_POPULATION);
}

bool tw_scene_settle(tw_job *job, const tw_settlers *settlers, tw_scene *scene)
{
    bool has_files = settlers->towns || settlers->roads;
    if (has_files || settlers->population > 0)
        scene->climate.is_wild = false;
    return (!has_files || read_files(job, settlers, scene)) &&
           (settlers->population == 0 || people_land(job, settlers->population, scene));
}
