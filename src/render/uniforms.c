/* The uniforms that every shader shares: the Frame block of shaders/render/common.glsl. */
#include "render/state.h"

#include <cglm/cam.h>

static const double CLOUD_PERIOD_M = 56e3;
static const tw_vec WIND_MPS = {5, 2};

/* Keeps most of the cloud off the river in the three named views. */
static const tw_vec CLOUDS_AT_START_M = {2400, 3400};

/* Ripples drift for this long, then fade as another set takes over, so they never stretch. */
static const double RIPPLE_CYCLE_S = 4;

/* As in shaders/render/common.glsl, and the least gap over a summit. */
static const double CLOUD_BASE_M = 1900, CLOUD_CLEARANCE_M = 1200;

typedef struct {
    mat4 eye_to_clip;
    vec4 right, up, forward, sun, eye, area, river, sea, weather, clock;
    vec4 globe, reach, gaps[TW_MOST_GAPS];
    vec4 land, ocean, streams;
} frame_block;

static void set(vec4 to, double x, double y, double z, double w)
{
    glm_vec4_copy((vec4){(float)x, (float)y, (float)z, (float)w}, to);
}

static void set_vector(vec4 to, tw_vec3 v, double scale, double w)
{
    set(to, v.x * scale, v.y * scale, v.z * scale, w);
}

/* The shaders light colours as their squares, which is near enough to linear light. */
static void set_color(vec4 to, const uint8_t color[3])
{
    set(to, pow(color[0] / 255.0, 2), pow(color[1] / 255.0, 2), pow(color[2] / 255.0, 2), 0);
}

/* Only models test depth against each other, so the near plane can keep just clear of the tallest.
 */
static void set_projection(const tw_lens *lens, frame_block *block)
{
    double altitude_m = lens->camera.altitude_m;
    double near_m =
        tw_max(tw_clamp(0.03 * altitude_m, 0.3, 4), 0.4 * (altitude_m - TW_TALLEST_MODEL_M));
    vec4 ahead;
    vec4 above;
    mat4 view;
    mat4 projection;
    set_vector(ahead, lens->forward, 1, 0);
    set_vector(above, lens->up, 1, 0);
    glm_look((vec3){0, 0, 0}, ahead, above, view);
    glm_perspective((float)(2 * atan(TW_HALF_VIEW)), (float)lens->width / (float)lens->height,
                    (float)near_m, (float)TW_EARTH_RADIUS_M, projection);
    glm_mat4_mul(projection, view, block->eye_to_clip);
}

static double fraction(double value)
{
    return value - floor(value);
}

/* Gaps are given in metres along the eye's own parallel and meridian. Those past the horizon are
 * left out, since every vertex is measured against each. */
static void set_surroundings(const tw_renderer *renderer, frame_block *block)
{
    const tw_surroundings *around = &renderer->around;
    const tw_camera *camera = &renderer->shot.camera;
    tw_vec degree_m = tw_metres_per_degree(camera->at.y);
    size_t count = 0;
    for (size_t i = 0; i < around->gap_count; i++) {
        tw_box gap = {tw_mul(around->gaps[i].min, degree_m), tw_mul(around->gaps[i].max, degree_m)};
        if (tw_length(tw_box_nearest(gap, (tw_vec){0, 0})) <
            tw_horizon_m(camera->altitude_m) + around->fade_m)
            set(block->gaps[count++], gap.min.x, gap.min.y, gap.max.x, gap.max.y);
    }
    tw_vec north = tw_heading_vector(renderer->rolling.north_deg);
    double bend = sin(camera->at.y * TW_RADIANS_PER_DEGREE) * TW_RADIANS_PER_DEGREE / degree_m.x;
    set(block->globe, north.x, north.y, bend, 0);
    set(block->reach, around->range_m, around->fade_m, (double)count, 0);
}

double tw_cloud_base_m(const tw_renderer *renderer)
{
    const tw_terrain_view *country = renderer->alone.country;
    return country ? tw_max(country->floor_m + CLOUD_BASE_M, country->summit_m + CLOUD_CLEARANCE_M)
                   : CLOUD_BASE_M;
}

/* The haze and the horizon go by the height over the country's floor, which must be positive. */
static void set_country(const tw_renderer *renderer, frame_block *block)
{
    const tw_terrain_view *country = &renderer->country;
    double altitude_m = renderer->lens.camera.altitude_m;
    double floor_m = tw_min(country->floor_m, altitude_m - 1);
    block->eye[2] = (float)(altitude_m - floor_m);
    set(block->land, floor_m, country->snow_line_m, country->tree_line_m, 0);
    set(block->ocean, country->has_sea ? country->info.sea_level_m : -TW_EARTH_RADIUS_M,
        country->is_island, tw_cloud_base_m(renderer) - floor_m, country->snow_lower_on_ridges_m);
    set(block->streams, fraction(renderer->shot.time_s / TW_SHEET_PERIOD_S),
        renderer->rivers.whole_m, tw_sprite_range_m(renderer),
        renderer->quality->undergrowth_share);
}

/* All that depends on time is wrapped here, in doubles, so it is as exact after a day as at first.
 */
void tw_upload_frame(const tw_renderer *renderer)
{
    const tw_lens *lens = &renderer->lens;
    const tw_shot *shot = &renderer->shot;
    const tw_area_info *info =
        renderer->around.sheet_count ? &renderer->around.sheets[0]->info : &renderer->alone.info;
    tw_vec at = lens->camera.at;
    tw_vec half = tw_half_size_m(info);
    tw_vec in_clouds =
        tw_scale(tw_sub(at, tw_add(CLOUDS_AT_START_M, tw_scale(WIND_MPS, shot->time_s))),
                 1 / CLOUD_PERIOD_M);
    double phase = fraction(shot->time_s / RIPPLE_CYCLE_S);
    frame_block block = {0};
    set_projection(lens, &block);
    set_vector(block.right, lens->right, lens->half_width, 0);
    set_vector(block.up, lens->up, TW_HALF_VIEW, 0);
    set_vector(block.forward, lens->forward, 1, lens->pixel_angle);
    set_vector(block.sun, renderer->sun, 1, 0);
    set(block.eye, at.x, at.y, lens->camera.altitude_m, renderer->quality->least_model_pixels);
    set(block.area, half.x, half.y, shot->style.overlay, info->texel_m);
    set_color(block.river, shot->style.river_color);
    set_color(block.sea, shot->style.sea_color);
    set(block.weather, fraction(in_clouds.x), fraction(in_clouds.y), 1 / CLOUD_PERIOD_M,
        shot->style.cloud_cover > 0 ? 0.66 - 0.42 * shot->style.cloud_cover : 2);
    set(block.clock, (phase - 0.5) * RIPPLE_CYCLE_S, (fraction(phase + 0.5) - 0.5) * RIPPLE_CYCLE_S,
        fabs(2 * phase - 1), 0);
    if (renderer->atlas)
        set_surroundings(renderer, &block);
    if (renderer->alone.country)
        set_country(renderer, &block);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->frame_buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof block, &block, GL_STREAM_DRAW);
}

static void set_sheet(GLuint program, const tw_shown_tile *square)
{
    const tw_sighting *sighting = square->sighting;
    double side_m = square->box.max.x - square->box.min.x;
    tw_box drawn = tw_box_move(sighting->sheet->drawn, tw_scale(square->box.min, -1));
    tw_gl_set(program, "turn", sighting->turn.x, sighting->turn.y, 0, 0);
    tw_gl_set(program, "drawn", drawn.min.x / side_m, drawn.min.y / side_m, drawn.max.x / side_m,
              drawn.max.y / side_m);
}

void tw_set_shown_tile(const tw_renderer *renderer, GLuint program, const tw_shown_tile *square)
{
    tw_box whole = square->source->box;
    double whole_m = whole.max.x - whole.min.x;
    double side_m = square->box.max.x - square->box.min.x;
    const tw_sighting *sighting = square->sighting;
    tw_vec from_eye = tw_turn(tw_sub(square->box.min, sighting->lens.camera.at), sighting->turn);
    tw_vec corner = tw_add(renderer->lens.camera.at, from_eye);
    tw_vec part = tw_scale(tw_sub(square->box.min, whole.min), 1 / whole_m);
    tw_gl_set(program, "square", from_eye.x, from_eye.y, side_m, whole_m);
    tw_gl_set(program, "part", part.x, part.y, side_m / whole_m, square->source->water_side);
    tw_gl_set(program, "pattern", fraction(corner.x / TW_PATTERN_PERIOD_M),
              fraction(corner.y / TW_PATTERN_PERIOD_M), side_m / TW_PATTERN_PERIOD_M, 0);
    if (renderer->atlas)
        set_sheet(program, square);
}
