/* What an area may hold besides water: imagery, towns, roads and buildings. Each is optional,
 * and in the area's frame. The records are stored as they stand (docs/format.md). */
#pragma once

#include "runtime/area/land_use.h"

enum {
    TW_MAX_IMAGERY_SIDE = 2048,
};

/* More people than there are. */
#define TW_MAX_POPULATION 1e10

/* The picture covers exactly the area, north row first. */
typedef struct {
    uint32_t columns, rows;
} tw_imagery_header;

/* sRGB. It is always a colour of land: where the source showed water, it is the nearest land's. */
typedef struct {
    uint8_t red, green, blue;
    uint8_t known; /* 255 within the source, falling to 0 beyond its edge */
} tw_imagery_pixel;

typedef struct {
    tw_vec at;
    double population;
} tw_town;

/* At about the density of inner Bangkok, with a fringe. */
static inline double tw_town_radius_m(double population)
{
    static const double PEOPLE_PER_KM2 = 15000;
    return 1000 * sqrt(population / (M_PI * PEOPLE_PER_KM2)) + 350;
}

typedef enum {
    TW_STREET, /* of any size; the only sort that houses are built along */
    TW_RAILWAY,
    TW_PATH,
} tw_road_sort;

/* One straight piece of a road. Pieces that join have exactly the same position there. */
typedef struct {
    tw_vec from, to;
    float width_m;
    uint32_t is_main;   /* main roads bridge rivers; the others stop at the bank */
    uint32_t sort;      /* a tw_road_sort */
    uint32_t is_bridge; /* it is part of a deck, whether over water or land */
} tw_road;

/* Burj Khalifa is 828 m. */
#define TW_MAX_BUILDING_M 2000.0

typedef enum {
    TW_ROOF_UNKNOWN,
    TW_ROOF_FLAT,
    TW_ROOF_PITCHED,
} tw_roof;

/* Buildings take up the rings of their outlines in order: each its walls, and then its courtyards.
 * The rings may run either way. */
typedef struct {
    uint32_t ring_count;
    float height_m; /* from the lowest ground to the top of the roof; 0 if it isn't known */
    uint32_t roof;  /* a tw_roof */
} tw_building;

typedef struct {
    tw_imagery_header imagery;        /* section GRND; zero if there is no picture */
    TW_LIST(tw_imagery_pixel) pixels; /* section GPIX */
    TW_LIST(tw_town) towns;           /* section TOWN */
    tw_rings town_outlines;           /* sections TWPT and TWRG; merged, so filled even-odd */
    TW_LIST(tw_road) roads;           /* sections ROAD and TRCK */
    tw_land_use_map land_use;
    TW_LIST(tw_town) globe_towns;   /* section GTWN; the built-in ones, which are never a loss */
    TW_LIST(tw_building) buildings; /* section BLDG */
    tw_rings building_outlines;     /* sections BLPT and BLRG */
} tw_map_features;

/* The towns that were given, and then the built-in ones. */
static inline size_t tw_town_count(const tw_map_features *map_features)
{
    return map_features->towns.count + map_features->globe_towns.count;
}

/* One of those. */
static inline const tw_town *tw_town_at(const tw_map_features *map_features, size_t index)
{
    size_t given = map_features->towns.count;
    return index < given ? &map_features->towns.items[index]
                         : &map_features->globe_towns.items[index - given];
}

/* Unpacks and checks the area's map features, into the job's memory. */
bool tw_area_load_map_features(tw_job *job, const tw_area *area, tw_map_features *map_features);
