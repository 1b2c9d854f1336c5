/* The roads and buildings that came with an area: finding those near a place, visiting them, and
 * telling where they leave nothing to be generated. */
#pragma once

#include "runtime/scenery/scenery.h"

/* Houses line a given street this far back from its middle. */
#define TW_FRONTAGE_M 100.0

/* The part of a given road that lies on the ground, or one span of it. */
struct tw_way {
    tw_vec from, to;
    uint32_t road;
    bool is_span;
    float deck_m[2], arch_m[2]; /* at its start and its end, as heights and as in a tw_thing */
};

/* Files the roads, cuts them at the water, and raises their bridges. */
bool tw_given_roads_open(tw_scenery *scenery);

/* Gives every span its heights. */
bool tw_decks_raise(tw_scenery *scenery);

/* Visits their paving and their bridges, and the houses along them. */
void tw_visit_given_roads(tw_visit *visit);

/* Visits the lots on both sides of one of them, if it is a street. */
void tw_visit_frontage(tw_visit *visit, uint32_t index);

/* True if a road may touch the quad. */
bool tw_given_roads_meet(const tw_scenery *scenery, const tw_quad *quad);

/* True of a road that houses may be built along. */
static inline bool tw_road_has_frontage(const tw_road *road)
{
    return road->sort != TW_RAILWAY && road->sort != TW_PATH && !road->is_bridge;
}

/* To the middle of the nearest such street, or `limit_m` if that is less. */
double tw_street_distance_m(const tw_scenery *scenery, tw_vec at, double limit_m);

/* From 0, where the data has at most the main roads, to 1 amid its lesser streets. */
double tw_streets_known(const tw_scenery *scenery, tw_vec at);

/* Files the buildings, but for those in the water. */
bool tw_given_buildings_open(tw_scenery *scenery);

/* Visits those. */
void tw_visit_given_buildings(tw_visit *visit);

/* How many have their own box within `reach_m` of this one. It stops counting at `most`. */
uint32_t tw_given_buildings_near(const tw_scenery *scenery, tw_box box, double reach_m,
                                 uint32_t most);

/* With so many within this reach, a place's buildings have been mapped, and none is made up. */
#define TW_AMONG_GIVEN 12
#define TW_AMONG_GIVEN_M 200.0

/* From 0, away from them, to 1 where that is surely so. */
double tw_among_given(const tw_scenery *scenery, tw_vec at);

/* The ground that they cover within a few lots of a point, of which the nearer counts for more. It
 * stops counting at `most_m2`. */
double tw_given_crowding_m2(const tw_scenery *scenery, tw_vec at, double most_m2);

/* True if a road or a building may be within `reach_m` of the box. */
bool tw_anything_given_near(const tw_scenery *scenery, tw_box box, double reach_m);

/* How built up the land would be beside a given street: in a town, in a village, or not at all. */
double tw_roadside_town(const tw_scenery *scenery, tw_vec at, const tw_land_cover *land);

/* True if the data would have had any house that stood in a village here. */
bool tw_villages_known(const tw_scenery *scenery, tw_vec at);

/* What becomes of a cover among given streets and buildings, and in the gaps between them. */
tw_land_cover tw_land_cover_among_given(const tw_scenery *scenery, tw_vec at, tw_land_cover land);
