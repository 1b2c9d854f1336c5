#include "app/fly/flight.h"

#include "runtime/geo/cells.h"

/* The ground that the craft needs dry, and how low it hovers where it can't have that. */
static const double CRAFT_RADIUS_M = 6, HOVER_M = 8;

static const double CRUISE_HEIGHTS_PER_S = 0.9, CLIMB_HEIGHTS_PER_S = 0.9, FAST = 3.5;
static const double LEAST_HEIGHT_FOR_SPEED_M = 25;
static const double TURN_DEG_PER_S = 65, LAG_S = 0.18;

/* A jog, since a true walk feels slow on a screen. */
static const double WALK_MPS = 3;

/* In the frame of the area beneath, which there must be. */
static tw_vec place_in_area(const tw_flight *flight)
{
    return (flight->world ? tw_camera_in_area(flight->area, flight->camera) : flight->camera).at;
}

static double surface_m(const tw_flight *flight)
{
    return flight->ground ? tw_surface_m(flight->area, flight->ground, place_in_area(flight)) : 0;
}

double tw_flight_height_m(const tw_flight *flight)
{
    return flight->camera.altitude_m - surface_m(flight);
}

/* TW_LAND if the craft can stand here. Otherwise what is in the way. */
static tw_kind obstacle(const tw_flight *flight)
{
    if (!flight->area)
        return TW_OUTSIDE;
    tw_vec at = place_in_area(flight);
    tw_footprint craft = {
        .size = sizeof craft, .x_m = at.x, .y_m = at.y, .radius_m = CRAFT_RADIUS_M};
    if (tw_is_dry(flight->area, &craft))
        return TW_LAND;
    tw_water water = {.size = sizeof water};
    if (tw_water_at(flight->area, at.x, at.y, &water) == TW_LAND)
        tw_water_at(flight->area, at.x + water.bank_x * (water.bank_m + 1),
                    at.y + water.bank_y * (water.bank_m + 1), &water);
    return water.kind == TW_LAND ? TW_OUTSIDE : water.kind;
}

bool tw_flight_land(tw_flight *flight)
{
    flight->refused = obstacle(flight);
    if (flight->refused == TW_LAND && flight->state == TW_FLYING)
        flight->state = TW_LANDING;
    return flight->refused == TW_LAND;
}

static void steer(tw_camera *camera, const tw_controls *controls, double seconds)
{
    double heading_deg =
        camera->heading_deg + controls->turn_deg + controls->turn * TURN_DEG_PER_S * seconds;
    camera->heading_deg = heading_deg - 360 * floor(heading_deg / 360);
    camera->pitch_deg =
        tw_clamp(camera->pitch_deg + controls->tilt_deg + controls->tilt * TURN_DEG_PER_S * seconds,
                 -90, 90);
}

static void descend(tw_flight *flight, double seconds)
{
    tw_camera *camera = &flight->camera;
    flight->velocity = (tw_vec3){0};
    double height_m =
        tw_max(tw_flight_height_m(flight) * exp(-1.6 * seconds) - 2 * seconds, TW_LANDED_M);
    camera->altitude_m = surface_m(flight) + height_m;
    camera->pitch_deg = tw_mix(camera->pitch_deg, 0, 1 - exp(-0.7 * seconds));
    if (height_m == TW_LANDED_M)
        flight->state = TW_LANDED;
}

/* The craft may stray a little past the area's edge, to look back at it. A named view may put it
 * further out, and then it stays there. */
static tw_vec move_near_area(const tw_area *area, tw_vec from, tw_vec by)
{
    tw_area_info info = tw_info_of(area);
    tw_vec limit = {0.75 * info.columns * info.texel_m, 0.75 * info.rows * info.texel_m};
    return tw_box_nearest(tw_box_add((tw_box){tw_scale(limit, -1), limit}, from), tw_add(from, by));
}

static bool is_in_world(const tw_world *world, tw_vec place)
{
    tw_cell_info cell = {.size = sizeof cell};
    return tw_world_cell_at(world, place.y, place.x, &cell) && cell.state != TW_CELL_OUTSIDE;
}

/* The craft slides along the world's edge. A named view may put it outside, and then it is free to
 * come back. */
static tw_vec move_in_world(const tw_world *world, tw_vec from, tw_vec by_m)
{
    const tw_vec tries[] = {by_m, {by_m.x, 0}, {0, by_m.y}};
    for (size_t i = 0; i < TW_COUNT(tries); i++) {
        tw_vec to = tw_place_moved(from, tries[i]);
        if (is_in_world(world, to) ||
            (!is_in_world(world, from) && fabs(to.y) <= tw_max(fabs(from.y), TW_POLAR_LIMIT_DEG)))
            return to;
    }
    return from;
}

static void move_by(tw_flight *flight, tw_vec by_m)
{
    tw_vec *at = &flight->camera.at;
    *at = flight->world ? move_in_world(flight->world, *at, by_m)
                        : move_near_area(flight->area, *at, by_m);
}

static void accelerate(tw_flight *flight, const tw_controls *controls, double seconds)
{
    tw_vec ahead = tw_heading_vector(flight->camera.heading_deg);
    double pace = controls->fast ? FAST : 1;
    tw_vec wish = tw_scale(
        tw_sub(tw_scale(ahead, controls->forward), tw_scale(tw_left(ahead), controls->rightward)),
        CRUISE_HEIGHTS_PER_S * pace);
    double response = 1 - exp(-seconds / LAG_S);
    tw_vec3 *v = &flight->velocity;
    *v = (tw_vec3){tw_mix(v->x, wish.x, response), tw_mix(v->y, wish.y, response),
                   tw_mix(v->z, controls->upward * CLIMB_HEIGHTS_PER_S * pace, response)};
}

/* The craft keeps its level, until rising ground lifts it. */
static void fly(tw_flight *flight, const tw_controls *controls, double seconds)
{
    accelerate(flight, controls, seconds);
    const tw_vec3 *v = &flight->velocity;
    double was_over_m = surface_m(flight);
    double height_m = flight->camera.altitude_m - was_over_m;
    double stride_m = tw_max(height_m, LEAST_HEIGHT_FOR_SPEED_M) * seconds;
    double floor_m = tw_min(tw_max(height_m, TW_EYE_M), HOVER_M);
    move_by(flight, tw_scale((tw_vec){v->x, v->y}, stride_m));
    double over_m = surface_m(flight);
    height_m = tw_clamp(height_m * exp(controls->climb) + v->z * stride_m + (was_over_m - over_m),
                        floor_m, TW_CEILING_M);
    flight->camera.altitude_m = over_m + height_m;
    if (height_m <= HOVER_M && controls->upward < 0)
        tw_flight_land(flight);
}

/* There is no ground to stand on outside the area. */
static void stand(tw_flight *flight)
{
    if (!flight->world) {
        tw_area_info info = tw_info_of(flight->area);
        flight->camera.at = tw_held_inside(&info, flight->camera.at);
    }
    flight->camera.altitude_m = surface_m(flight) + TW_EYE_M;
}

static void walk(tw_flight *flight, const tw_controls *controls, double seconds)
{
    accelerate(flight, controls, seconds);
    move_by(flight, tw_scale((tw_vec){flight->velocity.x, flight->velocity.y},
                             WALK_MPS / CRUISE_HEIGHTS_PER_S * seconds));
    stand(flight);
}

void tw_flight_toggle_walking(tw_flight *flight)
{
    flight->state = flight->state == TW_WALKING ? TW_FLYING : TW_WALKING;
    flight->velocity = (tw_vec3){0};
    if (flight->state == TW_WALKING)
        stand(flight);
}

void tw_flight_step(tw_flight *flight, const tw_controls *controls, double seconds)
{
    steer(&flight->camera, controls, seconds);
    if (controls->upward > 0 || controls->climb > 0)
        flight->state = TW_FLYING;
    if (flight->state == TW_LANDING)
        descend(flight, seconds);
    else if (flight->state == TW_FLYING)
        fly(flight, controls, seconds);
    else if (flight->state == TW_WALKING)
        walk(flight, controls, seconds);
}
