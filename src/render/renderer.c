#include "render/draw/patterns.h"
#include "render/sky/sky.h"
#include "render/state.h"

const tw_style TW_DEFAULT_STYLE = {.river_color = {0x25, 0x72, 0x70},
                                   .sea_color = {0x1A, 0x56, 0x8C},
                                   .sun_heading_deg = 235,
                                   .sun_height_deg = 46,
                                   .cloud_cover = 0.35};

const uint8_t TW_SILTY_COLOR[3] = {0x94, 0x7C, 0x46};

/* A model must be gone before the tiles are too coarse to hold it, so its least size is at least
 * TW_LEAST_MODEL_PIXELS times the coarseness. */
static const tw_quality_settings QUALITIES[] = {
    [TW_QUALITY_LOW] = {"#define QUALITY 0\n", 1.5, 3, 5.5, 16, 0.45, 32, 0.35, 64, true},
    [TW_QUALITY_MEDIUM] = {"#define QUALITY 1\n", 1.5, 1.8, 4.5, 6, 1, 64, 0.1, 1024, false},
    [TW_QUALITY_HIGH] = {"#define QUALITY 2\n", 1.4, 1.4, 2.3, 2.6, 1, 64, 0.04, INFINITY, false},
};

tw_renderer *tw_renderer_open(tw_job *job, tw_subject subject, tw_quality quality)
{
    assert(quality < TW_COUNT(QUALITIES));
    tw_renderer *r = TW_NEW(job, tw_renderer, 1);
    if (!r)
        return NULL;
    r->drawing = (tw_drawing){.job = job,
                              .quality = &QUALITIES[quality],
                              .in_world = subject.world != NULL,
                              .is_software = tw_gpu_is_software(),
                              .grain = tw_grain_texture(job, QUALITIES[quality].is_cheap),
                              .clouds = tw_cloud_texture(job, QUALITIES[quality].is_cheap)};
    glGenBuffers(1, &r->frame_uniforms);
    glGenVertexArrays(1, &r->drawing.empty_array);
    r->loader = tw_loader_open(job);
    r->cache = r->loader ? tw_tile_cache_open(job, r->loader, &QUALITIES[quality]) : NULL;
    r->alone.area = subject.area;
    if (r->cache && subject.world)
        r->world = tw_world_view_open(job, r->loader, subject, tw_tile_cache_forget, r->cache);
    else if (r->cache)
        tw_area_view_open(job, subject.seed, &r->alone);
    if (job->error.status == TW_OK)
        return r;
    tw_renderer_close(r);
    return NULL;
}

void tw_renderer_close(tw_renderer *renderer)
{
    if (!renderer)
        return;
    tw_drawing *d = &renderer->drawing;
    tw_loader_close(renderer->loader);
    tw_tile_cache_close(renderer->cache);
    tw_world_view_close(renderer->world);
    tw_forget_programs(d);
    tw_target_close(&renderer->mirror);
    glDeleteTextures(4, (GLuint[]){d->grain, d->clouds, d->stone, d->sprites});
    glDeleteBuffers(1, &renderer->frame_uniforms);
    glDeleteVertexArrays(1, &d->empty_array);
    tw_boats_close(&renderer->boats);
    tw_shown_water_close(&renderer->water);
    tw_area_view_close(&renderer->alone);
}

/* ---- Choosing what to draw ------------------------------------------------------------------ */

static tw_lens lens_for(const tw_shot *shot, const tw_camera *camera)
{
    tw_lens lens = tw_lens_of(camera, shot->width, shot->height);
    if (shot->fov_deg > 0)
        tw_lens_zoom(&lens, shot->fov_deg);
    tw_lens_roll(&lens, shot->roll_deg);
    return lens;
}

static void sight_area(tw_renderer *r)
{
    tw_drawing *d = &r->drawing;
    d->lens = lens_for(&d->shot, &d->shot.camera);
    d->sightings[0] = (tw_sighting){&r->alone, d->lens, {1, 0}};
    d->sighting_count = 1;
    d->range_m = INFINITY;
}

/* A finished picture waits for every area that it can show, and a hasty one for those beneath. */
static double wait_m(const tw_shot *shot)
{
    if (shot->haste == 0)
        return -1;
    return shot->haste > 1 ? 0 : tw_horizon_m(tw_max(shot->camera.altitude_m, 0));
}

/* Each area is drawn in its own frame, moved and turned so that the eye is where it should be.
 * Frames then agree exactly under the eye, and to under a pixel in the distance. */
static void sight_world(tw_renderer *r)
{
    tw_drawing *d = &r->drawing;
    const tw_shot *shot = &d->shot;
    tw_camera rolled = tw_roll_to(&r->rolling, shot->camera);
    d->lens = lens_for(shot, &rolled);
    tw_world_view_look(r->world, shot->camera.at, wait_m(shot), &r->around);
    for (size_t i = 0; i < r->around.view_count; i++) {
        const tw_area_view *view = r->around.views[i];
        tw_camera camera = tw_camera_in_area(view->area, shot->camera);
        d->sightings[i] = (tw_sighting){view, lens_for(shot, &camera),
                                        tw_clockwise(rolled.heading_deg - camera.heading_deg)};
    }
    d->sighting_count = r->around.view_count;
    d->range_m = r->around.range_m;
}

static bool choose_and_load(tw_renderer *r)
{
    tw_drawing *d = &r->drawing;
    if (d->in_world)
        sight_world(r);
    else
        sight_area(r);
    d->sun = tw_sun_of(&d->shot.style, r->rolling.north_deg);
    d->floor_m = tw_min(r->alone.range.low_m, d->shot.camera.altitude_m - 1);
    return tw_select_tiles(d, r->cache, &r->tiles) && tw_shown_water_update(d, &r->water) &&
           tw_boats_update(d, &r->boats);
}

/* ---- Drawing it ----------------------------------------------------------------------------- */

bool tw_renderer_draw(tw_renderer *renderer, const tw_shot *shot)
{
    tw_drawing *d = &renderer->drawing;
    if (shot->style.is_silty != d->shot.style.is_silty ||
        shot->style.omitted != d->shot.style.omitted)
        tw_forget_programs(d);
    d->shot = *shot;
    if (!choose_and_load(renderer))
        return false;
    tw_gl_bind_texture(TW_UNIT_GRAIN, d->grain);
    tw_gl_bind_texture(TW_UNIT_CLOUD, d->clouds);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glDepthFunc(GL_LEQUAL);
    if (!tw_draw_mirror(renderer))
        return false;
    glViewport(0, 0, (GLsizei)shot->width, (GLsizei)shot->height);
    tw_upload_frame_uniforms(renderer);
    glClear(GL_DEPTH_BUFFER_BIT);
    /* Trees that come first spare the ground behind them, but its water is then unknown. */
    if (d->quality->is_cheap)
        tw_draw_sprites(d, &renderer->tiles);
    tw_draw_ground(d, &renderer->tiles);
    tw_draw_sky(d);
    tw_hand_over(d);
    if (!d->quality->is_cheap)
        tw_draw_sprites(d, &renderer->tiles);
    tw_draw_models(d, &renderer->tiles);
    tw_draw_boats(d, &renderer->boats);
    glDisable(GL_CULL_FACE);
    glDepthMask(GL_FALSE);
    tw_draw_rivers(d, &renderer->water);
    tw_draw_clouds(d);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
    return tw_gpu_check(d->job, "drawing") && d->job->error.status == TW_OK;
}

const tw_surroundings *tw_renderer_surroundings(const tw_renderer *renderer)
{
    return &renderer->around;
}

void tw_renderer_visit_drawn(const tw_renderer *renderer, tw_thing_visitor *visit, void *user)
{
    tw_visit_drawn_models(&renderer->drawing, &renderer->tiles, visit, user);
}
