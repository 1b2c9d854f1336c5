/* What an area may hold besides water: imagery, towns and roads. Each is optional,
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

/* One straight piece of a road. */
typedef struct {
    tw_vec from, to;
    float width_m;
    uint32_t is_main; /* main roads bridge rivers; the others stop at the bank */
} tw_road;

typedef struct {
    tw_imagery_header imagery;        /* section GRND; zero if there is no picture */
    TW_LIST(tw_imagery_pixel) pixels; /* section GPIX */
    TW_LIST(tw_town) towns;           /* section TOWN */
    tw_rings town_outlines;           /* sections TWPT and TWRG; merged, so filled even-odd */
    TW_LIST(tw_road) roads;           /* section ROAD */
    tw_land_use_map land_use;
} tw_map_features;

/* Unpacks and checks the area's map features, into the job's memory. */
bool tw_area_load_map_features(tw_job *job, const tw_area *area, tw_map_features *map_features);
