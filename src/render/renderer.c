#include "render/draw/patterns.h"
#include "render/sky/sky.h"
#include "render/state.h"

const tw_style TW_DEFAULT_STYLE = {.river_color = {0x25, 0x72, 0x70},
                                   .sea_color = {0x1A, 0x56, 0x8C},
                                   .sun_heading_deg = 235,
                                   .sun_height_deg = 46,
                                   .cloud_cover = 0.35};

/* A model must be gone before the tiles are too coarse to hold it, so its least size is at least
 * TW_LEAST_MODEL_PIXELS times the coarseness. */
static const tw_quality_settings QUALITIES[] = {
    [TW_QUALITY_LOW] = {1.5, 5.5, "#define QUALITY 0\n", 34, 230, 0.45, 128, 0.15, true},
    [TW_QUALITY_MEDIUM] = {1.5, 4.5, "#define QUALITY 1\n", 9, 1100, 1, 512, 0, false},
    [TW_QUALITY_HIGH] = {1.4, 2.3, "#define QUALITY 2\n", 6.5, 2600, 1, INFINITY, 0, false},
};

/* Flat land can't hide anything that stands on it, nor the ocean anything of an island. Each takes
 * one depth, behind all that is solid and before the sky, so there is nothing for it to fight with.
 */
static const double SOLID_DEPTH = 0.99998, FLAT_DEPTH = 0.99999;

static void open_area(tw_job *job, const tw_area *area, uint32_t seed, tw_renderer *r)
{
    tw_drawing *d = &r->drawing;
    r->alone = (tw_area_view){.area = area, .info = tw_info_of(area)};
    if (!r->alone.info.has_heights) {
        r->alone.scenery = tw_scenery_open(area, seed, &job->error);
    } else if (tw_terrain_view_open(job, area, seed, &r->terrain)) {
        d->terrain = r->alone.terrain = &r->terrain;
        r->terrain.slack = d->quality->slack;
        d->stone = tw_stone_texture(job);
        for (int i = 0; i < 2 && d->quality->is_unfiltered; i++) {
            glBindTexture(GL_TEXTURE_2D, i ? d->stone : d->grain);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        }
    }
    tw_vec half = tw_half_size_m(&r->alone.info);
    r->alone.drawn = (tw_box){tw_scale(half, -1), half};
}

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
                              .grain = tw_grain_texture(job),
                              .clouds = tw_cloud_texture(job)};
    glGenBuffers(1, &r->frame_uniforms);
    glGenBuffers(1, &r->drawing.index_buffer);
    glGenVertexArrays(1, &r->drawing.empty_array);
    r->loader = tw_loader_open(job);
    r->cache = r->loader ? tw_tile_cache_open(job, r->loader) : NULL;
    if (r->cache && subject.world)
        r->world = tw_world_view_open(job, r->loader, subject, tw_tile_cache_forget, r->cache);
    else if (r->cache)
        open_area(job, subject.area, subject.seed, r);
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
    for (size_t i = 0; i < TW_PROGRAM_COUNT; i++)
        glDeleteProgram(d->programs[i]);
    glDeleteTextures(4, (GLuint[]){d->grain, d->clouds, d->stone, d->sprites});
    glDeleteBuffers(2, (GLuint[]){renderer->frame_uniforms, d->index_buffer});
    glDeleteVertexArrays(1, &d->empty_array);
    tw_scenery_close(renderer->alone.scenery);
    tw_shown_water_close(&renderer->water);
    tw_terrain_view_close(&renderer->terrain);
}

/* ---- Choosing what to draw ------------------------------------------------------------------ */

static void sight_area(tw_renderer *r, tw_selection *selection)
{
    tw_drawing *d = &r->drawing;
    d->lens = tw_lens_of(&d->shot.camera, d->shot.width, d->shot.height);
    r->sightings[0] = (tw_sighting){&r->alone, d->lens, {1, 0}};
    selection->sighting_count = 1;
    selection->range_m = INFINITY;
}

/* A finished picture waits for every area that it can show, and a hasty one for those beneath. */
static double wait_m(const tw_shot *shot)
{
    if (shot->haste == 0)
        return -1;
    return shot->haste > 1 ? 0 : tw_horizon_m(shot->camera.altitude_m);
}

/* Each area is drawn in its own frame, moved and turned so that the eye is where it should be.
 * Frames then agree exactly under the eye, and to under a pixel in the distance. */
static void sight_world(tw_renderer *r, tw_selection *selection)
{
    const tw_shot *shot = &r->drawing.shot;
    tw_camera rolled = tw_roll_to(&r->rolling, shot->camera);
    r->drawing.lens = tw_lens_of(&rolled, shot->width, shot->height);
    tw_world_view_look(r->world, shot->camera.at, wait_m(shot), &r->around);
    for (size_t i = 0; i < r->around.view_count; i++) {
        const tw_area_view *view = r->around.views[i];
        tw_camera camera = tw_camera_in_area(view->area, shot->camera);
        r->sightings[i] = (tw_sighting){view, tw_lens_of(&camera, shot->width, shot->height),
                                        tw_clockwise(rolled.heading_deg - camera.heading_deg)};
    }
    selection->sighting_count = r->around.view_count;
    selection->range_m = r->around.range_m;
}

static bool choose_and_load(tw_renderer *r)
{
    tw_drawing *d = &r->drawing;
    double coarseness = d->terrain ? d->quality->cell_pixels : d->quality->coarseness;
    tw_selection selection = {.sightings = r->sightings,
                              .coarseness = coarseness * tw_max(d->shot.haste, 1),
                              .sun = tw_sun_of(&d->shot.style, 0),
                              .wait = d->shot.haste > 0};
    if (d->in_world)
        sight_world(r, &selection);
    else
        sight_area(r, &selection);
    d->sun = tw_sun_of(&d->shot.style, r->rolling.north_deg);
    if (!d->terrain)
        return tw_select_flat_tiles(d->job, r->cache, &selection, &r->tiles);
    return tw_select_terrain_tiles(d->job, r->cache, &selection, &r->tiles) &&
           tw_shown_water_update(d, &r->water);
}

/* ---- Drawing it ----------------------------------------------------------------------------- */

static void draw_flat_passes(tw_drawing *d, const tw_shown_tiles *tiles)
{
    glDepthRange(FLAT_DEPTH, FLAT_DEPTH);
    tw_draw_flat(d, tiles);
    tw_draw_sky(d);
    tw_hand_over(d);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDepthRange(0, SOLID_DEPTH);
    tw_draw_models(d, tiles);
}

static void draw_terrain_passes(tw_drawing *d, const tw_shown_tiles *tiles, tw_shown_water *water)
{
    tw_gl_bind_texture(TW_UNIT_STONE, d->stone);
    glDepthRange(0, SOLID_DEPTH);
    tw_draw_terrain(d, tiles);
    glDepthRange(FLAT_DEPTH, FLAT_DEPTH);
    tw_draw_ocean(d, water);
    glDepthMask(GL_FALSE);
    tw_draw_sky(d);
    glDepthRange(0, SOLID_DEPTH);
    glDisable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    tw_draw_rivers(d, water);
    glDepthMask(GL_TRUE);
}

bool tw_renderer_draw(tw_renderer *renderer, const tw_shot *shot)
{
    tw_drawing *d = &renderer->drawing;
    d->shot = *shot;
    if (!choose_and_load(renderer))
        return false;
    glViewport(0, 0, (GLsizei)shot->width, (GLsizei)shot->height);
    tw_upload_frame_uniforms(renderer);
    tw_gl_bind_texture(TW_UNIT_GRAIN, d->grain);
    tw_gl_bind_texture(TW_UNIT_CLOUD, d->clouds);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glDisable(GL_BLEND);
    glDepthFunc(GL_LEQUAL);
    glClear(GL_DEPTH_BUFFER_BIT);
    if (d->terrain)
        draw_terrain_passes(d, &renderer->tiles, &renderer->water);
    else
        draw_flat_passes(d, &renderer->tiles);
    tw_draw_clouds(d);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    return tw_gpu_check(d->job, "drawing") && d->job->error.status == TW_OK;
}

const tw_surroundings *tw_renderer_surroundings(const tw_renderer *renderer)
{
    return &renderer->around;
}

size_t tw_renderer_planted_trees(const tw_renderer *renderer)
{
    return tw_count_planted_trees(&renderer->drawing, &renderer->tiles);
}

void tw_renderer_visit_drawn(const tw_renderer *renderer, tw_thing_visitor *visit, void *user)
{
    tw_visit_drawn_models(&renderer->drawing, &renderer->tiles, visit, user);
}
