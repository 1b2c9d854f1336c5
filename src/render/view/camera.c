#include "render/view/camera.h"

tw_vec tw_heading_vector(double heading_deg)
{
    return (tw_vec){sin(heading_deg * TW_RADIANS_PER_DEGREE),
                    cos(heading_deg * TW_RADIANS_PER_DEGREE)};
}

double tw_heading_of(tw_vec direction)
{
    return atan2(direction.x, direction.y) / TW_RADIANS_PER_DEGREE;
}

tw_camera tw_camera_facing(tw_vec at, double height_m, tw_vec3 target)
{
    tw_vec way = tw_sub((tw_vec){target.x, target.y}, at);
    return (tw_camera){at, height_m, tw_heading_of(way),
                       atan2(target.z - height_m, tw_length(way)) / TW_RADIANS_PER_DEGREE};
}

tw_lens tw_lens_of(const tw_camera *camera, uint32_t width, uint32_t height)
{
    assert(width > 0 && height > 0);
    tw_vec ahead = tw_heading_vector(camera->heading_deg);
    double rise = sin(camera->pitch_deg * TW_RADIANS_PER_DEGREE);
    double run = cos(camera->pitch_deg * TW_RADIANS_PER_DEGREE);
    return (tw_lens){.camera = *camera,
                     .width = width,
                     .height = height,
                     .forward = {ahead.x * run, ahead.y * run, rise},
                     .right = {ahead.y, -ahead.x, 0},
                     .up = {-ahead.x * rise, -ahead.y * rise, run},
                     .half_width = TW_HALF_VIEW * width / height,
                     .half_height = TW_HALF_VIEW,
                     .pixel_angle = 2 * TW_HALF_VIEW / height};
}

void tw_lens_zoom(tw_lens *lens, double fov_deg)
{
    assert(fov_deg > 0 && fov_deg < 180);
    lens->half_height = tan(fov_deg / 2 * TW_RADIANS_PER_DEGREE);
    lens->pixel_angle = 2 * lens->half_height / lens->height;
    lens->half_width = lens->pixel_angle * lens->width / 2;
}

static tw_vec3 weighed(tw_vec3 a, double of_a, tw_vec3 b, double of_b)
{
    return (tw_vec3){a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b};
}

void tw_lens_roll(tw_lens *lens, double roll_deg)
{
    tw_vec top = tw_heading_vector(roll_deg);
    tw_vec3 right = lens->right;
    lens->right = weighed(right, top.y, lens->up, -top.x);
    lens->up = weighed(right, top.x, lens->up, top.y);
}

static double dot3(tw_vec3 a, tw_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* Right, up and ahead of the eye. */
static tw_vec3 in_view(const tw_lens *lens, tw_vec offset, double z_m)
{
    tw_vec3 p = {offset.x, offset.y, z_m - lens->camera.altitude_m};
    return (tw_vec3){dot3(p, lens->right), dot3(p, lens->up), dot3(p, lens->forward)};
}

static double drop_m(tw_vec offset)
{
    return tw_dot(offset, offset) / (2 * TW_EARTH_RADIUS_M);
}

tw_vec tw_lens_project(const tw_lens *lens, tw_vec at, double height_m)
{
    tw_vec offset = tw_sub(at, lens->camera.at);
    tw_vec3 p = in_view(lens, offset, height_m - drop_m(offset));
    double pixel_m = p.z > 0 ? p.z * lens->pixel_angle : NAN;
    return (tw_vec){lens->width / 2.0 + p.x / pixel_m, lens->height / 2.0 - p.y / pixel_m};
}

static tw_vec offset_to_box(const tw_lens *lens, tw_box box)
{
    return tw_sub(tw_box_nearest(box, lens->camera.at), lens->camera.at);
}

double tw_lens_distance_m(const tw_lens *lens, tw_box box, double low_m, double high_m)
{
    double eye_m = lens->camera.altitude_m;
    return hypot(tw_length(offset_to_box(lens, box)), eye_m - tw_clamp(eye_m, low_m, high_m));
}

double tw_horizon_m(double height_m)
{
    return sqrt(2 * TW_EARTH_RADIUS_M * height_m);
}

bool tw_lens_sees(const tw_lens *lens, tw_box box, double low_m, double high_m)
{
    tw_vec nearest = offset_to_box(lens, box);
    unsigned beyond = ~0U; /* a bit for each side of the picture that every corner is beyond */
    for (int k = 0; k < 8; k++) {
        tw_vec corner = tw_box_corner(box, k);
        tw_vec offset = tw_sub(corner, lens->camera.at);
        tw_vec3 p =
            in_view(lens, offset, k & 4 ? high_m - drop_m(nearest) : low_m - drop_m(offset));
        double across = p.z * lens->half_width;
        double above = p.z * lens->half_height;
        beyond &= (p.x > across ? 1U : 0) | (-p.x > across ? 2U : 0) | (p.y > above ? 4U : 0) |
                  (-p.y > above ? 8U : 0);
    }
    return beyond == 0;
}
