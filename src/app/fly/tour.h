/* Places to look from: a tour down the largest river, and the named views. */
#pragma once

#include "render/render.h"

typedef struct {
    tw_line river; /* the stretch that is followed, in even steps downstream */
    double step_m;
    double scale; /* of heights and speeds: 1 for the full tour, less for a short river */
    const tw_area *area;
    const tw_ground *ground; /* for the caller to set, if the area has heights */
    uint32_t seed;           /* of the scenery that is drawn */
    bool in_world;
} tw_tour;

/* An area with no river gets a straight flight over its middle. */
bool tw_tour_plan(tw_job *job, const tw_area *area, tw_tour *tour);

#define TW_TOUR_S 80.0

/* The camera that far into the tour. */
tw_camera tw_tour_camera(const tw_tour *tour, double time_s);

typedef enum {
    TW_VIEW_CITY,
    TW_VIEW_PLAIN,
    TW_VIEW_MOUTH,
    TW_VIEW_FALL,
} tw_view;

extern const char *const TW_VIEW_NAMES[]; /* ends in NULL */

/* In an area that holds Bangkok these are fixed; elsewhere they are taken along the tour. */
tw_camera tw_view_camera(const tw_area *area, const tw_tour *tour, tw_view view);

/* False of the fall, if the area has none. Only the others may then be asked for. */
bool tw_has_view(const tw_tour *tour, tw_view view);

/* The part of tw_view_camera for an area that has heights. */
tw_camera tw_outlook(const tw_tour *tour, tw_view view);
