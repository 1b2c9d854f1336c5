/* What the given roads and buildings say of the land round them. Data that has a place's streets or
 * buildings also says where it has none, and nothing is invented there. */
#include "runtime/scenery/given.h"

/* So many buildings within this reach are no stray landmarks: the place has been mapped. */
static const uint32_t MAPPED_BUILDINGS = 40;
static const double MAPPED_REACH_M = 1200;

/* The thin rim of a town is only guessed from its population, and is no surer than a village. */
static const double SURE_TOWN = 0.35;

static const double VILLAGE_SIZE_M = 1100, GROVES = 0.65;

/* How built up the land is by a few houses, in a street of them, and in the gaps between. */
static const double SUBURB_M2 = 300, SUBURB_TOWN = 0.23, CROWDED_M2 = 1300, CROWDED_TOWN = 0.55;
static const double GARDEN_TOWN = 0.12;

/* A town whose streets are known ends this far from them. A city has alleys that few maps show. */
static const double TOWN_ENDS_M = 1.2 * TW_FRONTAGE_M, CITY_ENDS_M = 220, FADES_IN_M = 40;

bool tw_anything_given_near(const tw_scenery *scenery, tw_box box, double reach_m)
{
    tw_box_search search;
    tw_box_search_begin(&search, &scenery->road_tree, box, reach_m);
    for (uint32_t i; tw_box_search_next(&search, &i);) {
        const tw_road *road = &scenery->map_features.roads.items[i];
        if (tw_box_meets_segment(tw_box_grow(box, reach_m * M_SQRT1_2), road->from, road->to))
            return true;
    }
    return tw_given_buildings_near(scenery, box, reach_m, 1) > 0;
}

bool tw_villages_known(const tw_scenery *scenery, tw_vec at)
{
    return tw_given_buildings_near(scenery, (tw_box){at, at}, MAPPED_REACH_M, MAPPED_BUILDINGS) ==
           MAPPED_BUILDINGS;
}

double tw_roadside_town(const tw_scenery *scenery, tw_vec at, const tw_land_cover *land)
{
    if (land->use != TW_USE_UNKNOWN || land->town >= SURE_TOWN)
        return land->town;
    tw_noise_point spot = tw_noise_point_at(scenery, at);
    double luck = tw_noise_point_noise(&spot, scenery->seed + 31, VILLAGE_SIZE_M);
    double village = tw_smoothstep(0.3, 0.5, luck) * land->farmed * (1 - land->forest);
    double town = tw_max(land->town, TW_VILLAGE_TOWN * village);
    return town > 0 && !tw_villages_known(scenery, at) ? town : 0;
}

static tw_land_cover among_streets(const tw_scenery *scenery, tw_vec at, tw_land_cover land)
{
    double ends_m = tw_mix(TOWN_ENDS_M, CITY_ENDS_M, tw_smoothstep(0.5, 0.9, land.town));
    double by_street =
        tw_smoothstep(ends_m, ends_m - FADES_IN_M, tw_street_distance_m(scenery, at, ends_m));
    double known = by_street < 1 && land.town > 0 ? tw_streets_known(scenery, at) : 0;
    /* A gap in a city is not farmed: it is gardens, groves and waste land. */
    double gap = known * tw_smoothstep(0.25, 0.6, land.town);
    double roadside = by_street > 0 ? tw_roadside_town(scenery, at, &land) : 0;
    land.town = tw_mix(land.town * (1 - known), roadside, by_street);
    land.farmed *= 1 - gap;
    if (gap > 0)
        land.forest = tw_mix(land.forest, GROVES * land.trees * tw_woods_at(scenery, at, 0), gap);
    return land;
}

/* What they leave of a town is gardens. */
static tw_land_cover among_buildings(const tw_scenery *scenery, tw_vec at, tw_land_cover land)
{
    double crowd_m2 = tw_given_crowding_m2(scenery, at, CROWDED_M2);
    double built = tw_max(SUBURB_TOWN * tw_smoothstep(SUBURB_M2 / 4, SUBURB_M2, crowd_m2),
                          CROWDED_TOWN * crowd_m2 / CROWDED_M2);
    double mapped = land.town > 0 || built > 0 ? tw_among_given(scenery, at) : 0;
    double in_town = mapped * tw_smoothstep(0, TW_VILLAGE_TOWN, tw_max(land.town, built));
    land.gardens = mapped < 1 ? 0 : in_town * (1 - built / CROWDED_TOWN);
    land.farmed *= 1 - in_town;
    land.town = tw_max(tw_mix(land.town, tw_min(land.town, GARDEN_TOWN), mapped), built);
    return land;
}

tw_land_cover tw_land_cover_among_given(const tw_scenery *scenery, tw_vec at, tw_land_cover land)
{
    if (land.use == TW_USE_UNKNOWN && scenery->road_tree.count > 0)
        land = among_streets(scenery, at, land);
    if ((land.use == TW_USE_UNKNOWN || land.use == TW_USE_TOWN) && scenery->building_count > 0)
        land = among_buildings(scenery, at, land);
    return land;
}
