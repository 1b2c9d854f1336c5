/* The uniforms that every shader shares. */
#include "render/sky/sky.h"
#include "render/state.h"

#include <cglm/cam.h>

/* Ripples drift for this long, then fade as another set takes over, so they never stretch. */
static const double RIPPLE_CYCLE_S = 4;

/* The Frame block of shaders/render/common.glsl, which explains it. In this order, std140 has no
 * padding. */
typedef struct {
    // clang-format off
    mat4 eye_to_clip;
    struct { vec2 from, to; } gaps[TW_MOST_GAPS];
    vec3 right;       float pixel_angle;
    vec3 up;          float least_model_pixels;
    vec3 forward;     float texel_side;
    vec3 sun;         float cloud_scale;
    vec3 eye;         float cloud_threshold;
    vec3 river_color; float second_ripples_share;
    vec3 sea_color;   int32_t shows_mask;
    vec3 sunlight;    float haze_glow;
    vec3 skylight;    float sky_steepness;
    vec3 haze_light;  float horizon_dip;
    vec3 zenith;      float sun_run;
    // clang-format on
    vec2 eye_in_clouds, true_north;
    float first_ripples_drift, second_ripples_drift;
    float near_plane, floor_height, cloud_base, water_clock, sheet_range, mirror_height;
    int32_t in_mirror;
    float parallel_curvature, world_range, widest_fade;
    int32_t gap_count, padding[3];
} frame_block;

static void set_vec2(vec2 to, tw_vec v)
{
    to[0] = (float)v.x;
    to[1] = (float)v.y;
}

static void set_vec3(vec3 to, tw_vec3 v, double scale)
{
    glm_vec3_copy((vec3){(float)(v.x * scale), (float)(v.y * scale), (float)(v.z * scale)}, to);
}

/* The shaders light colours as their squares, which is near enough to linear light. */
static void set_color(vec3 to, const uint8_t color[3])
{
    for (int c = 0; c < 3; c++)
        to[c] = (float)pow(color[c] / 255.0, 2);
}

static double fraction(double value)
{
    return value - floor(value);
}

/* The shaders work depth out for themselves, so the planes given here don't matter. */
static void set_lens(const tw_lens *lens, double floor_m, frame_block *block)
{
    double altitude_m = lens->camera.altitude_m - floor_m;
    vec3 above;
    mat4 view;
    mat4 projection;
    set_vec3(above, lens->up, 1);
    set_vec3(block->right, lens->right, lens->half_width);
    set_vec3(block->up, lens->up, lens->half_height);
    set_vec3(block->forward, lens->forward, 1);
    set_vec3(block->eye, (tw_vec3){lens->camera.at.x, lens->camera.at.y, altitude_m}, 1);
    block->pixel_angle = (float)lens->pixel_angle;
    glm_look((vec3){0, 0, 0}, block->forward, above, view);
    glm_perspective((float)(2 * atan(lens->half_height)), (float)lens->width / (float)lens->height,
                    1, (float)TW_EARTH_RADIUS_M, projection);
    glm_mat4_mul(projection, view, block->eye_to_clip);
}

static void set_mix(vec3 to, tw_vec3 a, tw_vec3 b, double share, double scale)
{
    set_vec3(to,
             (tw_vec3){tw_mix(a.x, b.x, share), tw_mix(a.y, b.y, share), tw_mix(a.z, b.z, share)},
             scale);
}

/* Each colour goes from dusk's to noon's. The sky darkens as the air above the eye thins. */
static void set_light(tw_vec3 sun, frame_block *block)
{
    double day = tw_smoothstep(-0.05, 0.55, sun.z);
    double height_m = block->eye[2];
    double thin = height_m / (height_m + 14e3);
    set_vec3(block->sun, sun, 1);
    set_mix(block->sunlight, (tw_vec3){1.25, 0.62, 0.28}, (tw_vec3){1, 0.95, 0.86}, day,
            tw_smoothstep(-0.03, 0.1, sun.z));
    set_mix(block->skylight, (tw_vec3){0.15, 0.16, 0.24}, (tw_vec3){0.26, 0.305, 0.36}, day, 1);
    set_mix(block->haze_light, (tw_vec3){0.3, 0.29, 0.37}, (tw_vec3){0.53, 0.67, 0.79}, day, 1);
    set_mix(block->zenith, (tw_vec3){0.035, 0.19, 0.55}, (tw_vec3){0, 0.04, 0.24}, thin,
            tw_mix(0.3, 1, day));
    block->haze_glow = (float)tw_mix(0.42, 0.2, day);
    block->sky_steepness = (float)tw_mix(4, 9, thin);
    block->horizon_dip = (float)(tw_horizon_m(height_m) / TW_EARTH_RADIUS_M);
    block->sun_run = (float)(1 / tw_max(sun.z, 0.15));
}

/* Gaps are given in metres along the eye's own parallel and meridian. Those past the horizon are
 * left out, since every vertex is measured against each. */
static void set_world(const tw_renderer *renderer, frame_block *block)
{
    const tw_surroundings *around = &renderer->around;
    const tw_camera *camera = &renderer->drawing.shot.camera;
    tw_vec degree_m = tw_metres_per_degree(camera->at.y);
    double summit_m = 0;
    for (size_t i = 0; i < around->view_count; i++)
        summit_m = tw_max(summit_m, around->views[i]->range.high_m);
    double sight_m =
        tw_horizon_m(camera->altitude_m - renderer->drawing.floor_m) + tw_horizon_m(summit_m);
    for (size_t i = 0; i < around->gap_count; i++) {
        tw_box gap = {tw_mul(around->gaps[i].min, degree_m), tw_mul(around->gaps[i].max, degree_m)};
        if (tw_length(tw_box_nearest(gap, (tw_vec){0, 0})) < sight_m + around->fade_m) {
            set_vec2(block->gaps[block->gap_count].from, gap.min);
            set_vec2(block->gaps[block->gap_count++].to, gap.max);
        }
    }
    set_vec2(block->true_north, tw_heading_vector(renderer->rolling.north_deg));
    block->parallel_curvature =
        (float)(sin(camera->at.y * TW_RADIANS_PER_DEGREE) * TW_RADIANS_PER_DEGREE / degree_m.x);
    block->world_range = (float)around->range_m;
    block->widest_fade = (float)around->fade_m;
}

/* Time is wrapped here, in doubles, so that it is as exact after a day as at first. */
void tw_upload_frame_uniforms(const tw_renderer *renderer)
{
    const tw_drawing *d = &renderer->drawing;
    const tw_style *style = &d->shot.style;
    const tw_area_info *info =
        renderer->around.view_count ? &renderer->around.views[0]->info : &renderer->alone.info;
    tw_vec in_clouds = tw_eye_in_clouds(d);
    double phase = fraction(d->shot.time_s / RIPPLE_CYCLE_S);
    frame_block block = {
        .least_model_pixels = (float)d->quality->least_model_pixels,
        .texel_side = (float)info->texel_m,
        .shows_mask = style->overlay == TW_OVERLAY_MASK,
        .eye_in_clouds = {(float)fraction(in_clouds.x), (float)fraction(in_clouds.y)},
        .cloud_scale = (float)(1 / TW_CLOUD_PERIOD_M),
        .cloud_threshold = (float)(style->cloud_cover > 0 ? 0.66 - 0.42 * style->cloud_cover : 2),
        .first_ripples_drift = (float)((phase - 0.5) * RIPPLE_CYCLE_S),
        .second_ripples_drift = (float)((fraction(phase + 0.5) - 0.5) * RIPPLE_CYCLE_S),
        .second_ripples_share = (float)fabs(2 * phase - 1),
        .near_plane = (float)tw_near_plane_m(d, &renderer->tiles),
        .floor_height = (float)d->floor_m,
        .cloud_base = (float)(tw_cloud_base_m(d) - d->floor_m),
        .water_clock = (float)fraction(d->shot.time_s / TW_SHEET_PERIOD_S),
        .sheet_range = (float)renderer->water.rivers.whole_m,
        .mirror_height = (float)(isnan(d->mirror_m) ? TW_EARTH_RADIUS_M : d->mirror_m - d->floor_m),
        .in_mirror = d->in_mirror};
    set_lens(&d->lens, d->floor_m, &block);
    set_light(d->sun, &block);
    set_color(block.river_color, style->river_color);
    set_color(block.sea_color, style->sea_color);
    if (d->in_world)
        set_world(renderer, &block);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->frame_uniforms);
    glBufferData(GL_UNIFORM_BUFFER, sizeof block, &block, GL_STREAM_DRAW);
}
