#include "render/sky/sky.h"

static const tw_vec WIND_MPS = {5, 2};

/* Keeps most of the cloud off the river in the three named views. */
static const tw_vec CLOUDS_AT_START_M = {2400, 3400};

/* Over the floor, and over a summit. Away from a world's mountains they come down at this slope. */
static const double CLOUD_BASE_M = 1900, CLOUD_CLEARANCE_M = 1200, CLOUD_SLOPE = 0.03;

/* From nearer than this beneath them, a flat layer would be seen edge on. */
static const double NEAR_CLOUDS_M = 350;

/* A low sun's shadows are cut short, so that a tile needn't look far for what casts them. */
static const double LONGEST_SHADOW = 2.2; /* in heights */

tw_vec3 tw_sun_of(const tw_style *style, double north_deg)
{
    tw_camera facing = {.heading_deg = style->sun_heading_deg + north_deg,
                        .pitch_deg = style->sun_height_deg};
    return tw_lens_of(&facing, 1, 1).forward;
}

tw_vec tw_shadow_offset(tw_vec3 sun, double height_m)
{
    tw_vec away = {-sun.x, -sun.y};
    return tw_scale(away, height_m / tw_max(sun.z, tw_length(away) / LONGEST_SHADOW));
}

double tw_cloud_base_m(const tw_drawing *d)
{
    double base_m = d->floor_m + CLOUD_BASE_M;
    for (const tw_sighting *s = d->sightings; s < d->sightings + d->sighting_count; s++) {
        tw_vec eye = s->lens.camera.at;
        double away_m = tw_distance(eye, tw_box_nearest(s->view->drawn, eye));
        base_m = tw_max(base_m, s->view->range.high_m + CLOUD_CLEARANCE_M - CLOUD_SLOPE * away_m);
    }
    return base_m;
}

tw_vec tw_eye_in_clouds(const tw_drawing *d)
{
    tw_vec blown_m = tw_add(CLOUDS_AT_START_M, tw_scale(WIND_MPS, d->shot.time_s));
    return tw_scale(tw_sub(d->lens.camera.at, blown_m), 1 / TW_CLOUD_PERIOD_M);
}

static void cover_screen(tw_drawing *d, tw_program_name name)
{
    glBindVertexArray(d->empty_array);
    if (tw_use_program(d, name, TW_LEVEL))
        glDrawArrays(GL_TRIANGLES, 0, 3);
}

void tw_draw_sky(tw_drawing *d)
{
    cover_screen(d, TW_PROGRAM_SKY);
}

/* From below, clouds lie behind everything; from above, before it. */
void tw_draw_clouds(tw_drawing *d)
{
    if (!(d->shot.style.cloud_cover > 0) || d->shot.style.overlay != TW_OVERLAY_NONE)
        return;
    double over_m = d->lens.camera.altitude_m - tw_cloud_base_m(d);
    bool is_flat = d->quality->is_cheap && (over_m < -NEAR_CLOUDS_M || over_m > 3 * NEAR_CLOUDS_M);
    glDepthFunc(over_m < 0 ? GL_LEQUAL : GL_ALWAYS);
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    cover_screen(d, is_flat ? TW_PROGRAM_FLAT_CLOUDS : TW_PROGRAM_CLOUDS);
}
