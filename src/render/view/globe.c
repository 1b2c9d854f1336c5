#include "render/view/globe.h"

#include "runtime/geo/frame.h"

/* About 100 m. */
static const double NORTHWARD_STEP_DEG = 1e-3;

double tw_north_in_area(const tw_area *area, tw_vec place)
{
    tw_vec south;
    tw_vec north;
    tw_area_to_xy(area, place.y - NORTHWARD_STEP_DEG, place.x, &south.x, &south.y);
    tw_area_to_xy(area, place.y + NORTHWARD_STEP_DEG, place.x, &north.x, &north.y);
    return tw_heading_of(tw_sub(north, south));
}

tw_camera tw_camera_on_globe(const tw_area *area, tw_camera in_area)
{
    tw_camera camera = in_area;
    tw_area_to_lat_lon(area, in_area.at.x, in_area.at.y, &camera.at.y, &camera.at.x);
    camera.heading_deg -= tw_north_in_area(area, camera.at);
    return camera;
}

tw_camera tw_camera_in_area(const tw_area *area, tw_camera on_globe)
{
    tw_camera camera = on_globe;
    tw_area_to_xy(area, on_globe.at.y, on_globe.at.x, &camera.at.x, &camera.at.y);
    camera.heading_deg += tw_north_in_area(area, on_globe.at);
    return camera;
}

tw_vec tw_place_moved(tw_vec place, tw_vec by_m)
{
    tw_vec moved = tw_add(place, tw_div(by_m, tw_metres_per_degree(place.y)));
    return (tw_vec){tw_longitude_near(moved.x, 0), moved.y};
}

tw_vec tw_clockwise(double degrees)
{
    return (tw_vec){cos(degrees * TW_RADIANS_PER_DEGREE), -sin(degrees * TW_RADIANS_PER_DEGREE)};
}

tw_camera tw_roll_to(tw_rolling_frame *frame, tw_camera on_globe)
{
    tw_vec place = on_globe.at;
    if (!frame->begun)
        *frame = (tw_rolling_frame){true, place, tw_mul(place, tw_metres_per_degree(place.y)), 0};
    tw_vec step = {tw_longitude_near(place.x - frame->place.x, 0), place.y - frame->place.y};
    double lat = frame->place.y + step.y / 2;
    /* Meridians lean together towards the pole. */
    double lean_deg = -step.x * sin(lat * TW_RADIANS_PER_DEGREE);
    tw_vec step_m = tw_mul(step, tw_metres_per_degree(lat));
    frame->at = tw_add(frame->at, tw_turn(step_m, tw_clockwise(frame->north_deg + lean_deg / 2)));
    frame->north_deg += lean_deg;
    frame->place = place;
    return (tw_camera){frame->at, on_globe.altitude_m, on_globe.heading_deg + frame->north_deg,
                       on_globe.pitch_deg};
}
