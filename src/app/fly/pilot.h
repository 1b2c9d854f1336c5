/* What the user's input does to the craft and the look, with no drawing. */
#pragma once

#include "app/fly/tour.h"
#include "app/fly/window.h"

typedef struct {
    tw_flight flight;
    const tw_area *home; /* that the tour and the named views are in */
    const tw_tour *tour;
    tw_style style;
    double time_s;
    double speed_mps, roll_deg; /* as the last step moved and turned it */
    double rested_s;            /* since the camera last moved */
    double tour_s;              /* how far into the tour; negative when flying freely */
    double cloud_cover;         /* to go back to */
    bool help, display_hidden;
    char notice[160];
    double notice_until_s;
} tw_pilot;

/* One that is flying freely, with the shot's camera, style and time. */
tw_pilot tw_pilot_of(const tw_area *area, const tw_tour *tour, const tw_shot *start);

/* Acts on the input, and moves on by that long. */
void tw_pilot_step(tw_pilot *pilot, const tw_user_input *input, double seconds);

/* Shows a message for a few seconds. */
void tw_pilot_notify(tw_pilot *pilot, const char *format, ...) TW_PRINTF(2);
