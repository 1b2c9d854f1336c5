#include "app/fly/pilot.h"

#include "runtime/geo/polyline.h"

#include <stdarg.h>
#include <stdio.h>

static const double NOTICE_S = 3, SUN_DEG_PER_S = 35;

/* The craft banks by most of the first angle in a turn at the second rate. It needs to be flying
 * this many of its heights a second for that: one that hovers only yaws. */
static const double MOST_ROLL_DEG = 24, FULL_TURN_DEG_PER_S = 16, BANKING_HEIGHTS_PER_S = 0.3;
static const double ROLL_LAG_S = 0.45;

/* Slower than these, the picture is as good as still. */
static const double RESTING_HEIGHTS_PER_S = 0.002, RESTING_DEG = 0.01;

tw_pilot tw_pilot_of(const tw_area *area, const tw_tour *tour, const tw_shot *start)
{
    double cover = start->style.cloud_cover;
    return (tw_pilot){.flight = {.area = area, .ground = tour->ground, .camera = start->camera},
                      .home = area,
                      .tour = tour,
                      .style = start->style,
                      .time_s = start->time_s,
                      .tour_s = -1,
                      .cloud_cover = cover > 0 ? cover : TW_DEFAULT_STYLE.cloud_cover,
                      .notice_until_s = -INFINITY};
}

void tw_pilot_notify(tw_pilot *pilot, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(pilot->notice, sizeof pilot->notice, format, arguments);
    va_end(arguments);
    pilot->notice_until_s = pilot->time_s + NOTICE_S;
}

static void jump_to(tw_pilot *pilot, tw_camera camera)
{
    const tw_world *world = pilot->flight.world;
    pilot->flight = (tw_flight){.area = pilot->home,
                                .world = world,
                                .ground = pilot->tour->ground,
                                .camera = world ? tw_camera_on_globe(pilot->home, camera) : camera};
}

static void go_to_view(tw_pilot *pilot, tw_view view)
{
    if (!tw_has_view(pilot->tour, view)) {
        tw_pilot_notify(pilot, "This area has no waterfall");
        return;
    }
    pilot->tour_s = -1;
    pilot->roll_deg = 0;
    jump_to(pilot, tw_view_camera(pilot->home, pilot->tour, view));
}

static void toggle_overlay(tw_style *style, tw_overlay overlay)
{
    style->overlay = style->overlay == overlay ? TW_OVERLAY_NONE : overlay;
}

static void act(tw_pilot *pilot, tw_action action)
{
    switch (action) {
    case TW_ACTION_VIEW_CITY:
    case TW_ACTION_VIEW_PLAIN:
    case TW_ACTION_VIEW_MOUTH:
    case TW_ACTION_VIEW_FALL:
        go_to_view(pilot, (tw_view)(action - TW_ACTION_VIEW_CITY));
        break;
    case TW_ACTION_WALK:
        pilot->tour_s = -1;
        tw_flight_toggle_walking(&pilot->flight);
        if (pilot->flight.state == TW_WALKING)
            pilot->flight.camera.pitch_deg = 0;
        break;
    case TW_ACTION_TOUR:
        pilot->tour_s = pilot->tour_s < 0 ? 0 : -1;
        break;
    case TW_ACTION_LAND:
        pilot->tour_s = -1;
        tw_flight_land(&pilot->flight);
        break;
    case TW_ACTION_HELP:
        pilot->help = !pilot->help;
        pilot->display_hidden = false;
        break;
    case TW_ACTION_DISPLAY:
        pilot->display_hidden = !pilot->display_hidden;
        break;
    case TW_ACTION_FIELD:
    case TW_ACTION_MASK:
        toggle_overlay(&pilot->style,
                       action == TW_ACTION_FIELD ? TW_OVERLAY_FIELD : TW_OVERLAY_MASK);
        break;
    case TW_ACTION_CLOUDS:
        pilot->style.cloud_cover = pilot->style.cloud_cover > 0 ? 0 : pilot->cloud_cover;
        break;
    default: /* the window's or the viewer's */
        break;
    }
}

static bool takes_over(const tw_controls *c)
{
    return c->forward != 0 || c->rightward != 0 || c->upward != 0 || c->climb != 0 ||
           c->turn != 0 || c->tilt != 0 || c->turn_deg != 0 || c->tilt_deg != 0;
}

static void move(tw_pilot *pilot, const tw_controls *controls, double seconds)
{
    if (pilot->tour_s < 0 || pilot->tour_s > TW_TOUR_S || takes_over(controls)) {
        pilot->tour_s = -1;
        tw_flight_step(&pilot->flight, controls, seconds);
    } else {
        jump_to(pilot, tw_tour_camera(pilot->tour, pilot->tour_s));
        pilot->tour_s += seconds;
    }
}

static void feel_motion(tw_pilot *pilot, tw_camera before, double seconds)
{
    const tw_flight *flight = &pilot->flight;
    const tw_camera *now = &flight->camera;
    double run_m =
        flight->world ? tw_earth_distance(before.at, now->at) : tw_distance(before.at, now->at);
    double turn_deg = remainder(now->heading_deg - before.heading_deg, 360);
    pilot->speed_mps = hypot(run_m, now->altitude_m - before.altitude_m) / seconds;
    double pace = pilot->speed_mps / tw_max(tw_flight_height_m(flight), TW_EYE_M);
    double roll_deg = MOST_ROLL_DEG * tanh(turn_deg / seconds / FULL_TURN_DEG_PER_S) *
                      tw_min(pace / BANKING_HEIGHTS_PER_S, 1) * (flight->state == TW_FLYING);
    double rolled_deg = (roll_deg - pilot->roll_deg) * (1 - exp(-seconds / ROLL_LAG_S));
    pilot->roll_deg += rolled_deg;
    bool rests =
        pace < RESTING_HEIGHTS_PER_S &&
        fabs(turn_deg) + fabs(now->pitch_deg - before.pitch_deg) + fabs(rolled_deg) < RESTING_DEG;
    pilot->rested_s = rests ? pilot->rested_s + seconds : 0;
}

void tw_pilot_step(tw_pilot *pilot, const tw_user_input *input, double seconds)
{
    tw_style *style = &pilot->style;
    pilot->time_s += seconds;
    pilot->flight.refused = TW_LAND;
    for (int action = 0; action < TW_ACTION_COUNT; action++)
        if (input->actions >> action & 1)
            act(pilot, (tw_action)action);
    tw_camera before = pilot->flight.camera;
    bool begins_tour = pilot->tour_s == 0;
    move(pilot, &input->controls, seconds);
    if (seconds > 0 && !begins_tour)
        feel_motion(pilot, before, seconds);
    style->sun_heading_deg += input->sun.x * SUN_DEG_PER_S * seconds;
    style->sun_height_deg =
        tw_clamp(style->sun_height_deg + input->sun.y * SUN_DEG_PER_S * seconds, 0, 90);
    if (pilot->flight.refused == TW_OUTSIDE)
        tw_pilot_notify(pilot, "Can't land outside the area");
    else if (pilot->flight.refused != TW_LAND)
        tw_pilot_notify(pilot, "Can't land on the %s", tw_kind_name(pilot->flight.refused));
}
